/* Memory for arrays, and shapes as text. */
#include "data/array.h"

#include "base/text.h"
#include "data/message.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

size_t array_bytes(const array *self) {
    size_t bytes;
    return __builtin_mul_overflow(shape_count(self->shape), self->element->size, &bytes) ? SIZE_MAX
                                                                                         : bytes;
}

bool array_allocate(array *self, sk_shape shape) {
    array_release(self);
    self->shape = shape;
    const size_t size = array_bytes(self) ? array_bytes(self) : 1;
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        arena scratch = {0};
        message_print("error", NULL, "there is not enough memory for %s elements of type %s",
                      shape_text(&scratch, shape), self->element->name);
        arena_release(&scratch);
        return false;
    }
    madvise(mapping, size, MADV_HUGEPAGE);
    *self = (array){self->element, shape, mapping, mapping, size};
    return true;
}

bool array_copy(array *to, const array *from) {
    to->element = from->element;
    if (!array_allocate(to, from->shape))
        return false;
    memcpy(to->data, from->data, array_bytes(from));
    return true;
}

void array_release(array *self) {
    if (self->mapping)
        munmap(self->mapping, self->mapping_size);
    *self = (array){.element = self->element};
}

/* ---- Shapes ---- */

/* Gives what follows the extent, or null if there is none. */
static const char *read_extent(const char *string, size_t *extent) {
    if (!isdigit((unsigned char)*string))
        return NULL;
    char *end;
    unsigned __int128 value = strtoull(string, &end, 10);
    if (*end == 'e' && isdigit((unsigned char)end[1])) {
        for (unsigned long zeros = strtoul(end + 1, &end, 10); zeros && value && value <= INT64_MAX;
             zeros--)
            value *= 10;
    } else if (*end == 'k' || *end == 'M') {
        value <<= *end++ == 'k' ? 10 : 20;
    }
    *extent = (size_t)value;
    return value <= INT64_MAX ? end : NULL;
}

bool shape_parse(const char *string, sk_shape *shape) {
    sk_shape found = {0};
    do {
        string = found.rank < IR_AXES ? read_extent(string, &found.extent[found.rank++]) : NULL;
        if (string && !*string) {
            *shape = found;
            return true;
        }
    } while (string && strchr("xX,", *string++));
    return false;
}

const char *shape_text(arena *owner, sk_shape shape) {
    text out = {.owner = owner};
    for (int i = 0; i < shape.rank; i++)
        text_format(&out, "%s%zu", i ? "x" : "", shape.extent[i]);
    return text_string(&out);
}

const char *shape_subscripts(arena *owner, const size_t *extents, int rank, size_t index) {
    const char *subscripts = "";
    for (int i = rank; i-- > 0; index /= extents[i])
        subscripts = arena_format(owner, "[%zu]%s", index % extents[i], subscripts);
    return subscripts;
}

const char *shape_position_text(arena *owner, sk_shape shape, size_t index) {
    return shape_subscripts(owner, shape.extent, shape.rank, index);
}

size_t shape_product(const size_t *extents, int rank) {
    size_t count = 1;
    for (int i = 0; i < rank; i++)
        if (__builtin_mul_overflow(count, extents[i], &count))
            count = SIZE_MAX;
    return count;
}

size_t shape_count(sk_shape shape) {
    return shape_product(shape.extent, shape.rank);
}

size_t shape_extent(sk_shape shape, int axis) {
    return axis < shape.rank ? shape.extent[shape.rank - 1 - axis] : 1;
}

bool shape_equal(sk_shape left, sk_shape right) {
    for (int axis = 0; axis < IR_AXES; axis++)
        if (shape_extent(left, axis) != shape_extent(right, axis))
            return false;
    return true;
}
