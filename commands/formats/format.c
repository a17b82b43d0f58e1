/* Picks a file's format, brings its bytes into memory, and words what all readers report. */
#include "formats/format.h"

#include "data/message.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef WITHOUT_CSV
const format csv_format = {.missing = "libcsv"};
#endif
#ifdef WITHOUT_PNG
const format png_format = {.missing = "libpng"};
#endif

static const struct {
    const char *extension;
    const format *kind;
} formats[] = {{".npy", &npy_format}, {".csv", &csv_format}, {".tsv", &csv_format},
               {".txt", &csv_format}, {".png", &png_format}, {".mtx", &market_format}};

const char format_extensions[] = ".npy, .csv, .tsv, .txt, .png or .mtx";

static const format *format_ending_at(const char *string, size_t length) {
    if (length == 1 && *string == '-')
        return &csv_format;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const size_t size = strlen(formats[i].extension);
        if (length >= size && strncasecmp(string + length - size, formats[i].extension, size) == 0)
            return formats[i].kind;
    }
    return NULL;
}

const format *format_of_path(const char *string, size_t *length) {
    for (size_t end = strlen(string); end > 0; end--) {
        const format *kind =
            !string[end] || string[end] == ':' ? format_ending_at(string, end) : NULL;
        if (kind) {
            *length = end;
            return kind;
        }
    }
    return NULL;
}

const char *format_field_name(const ir_field *field) {
    return field->suffix + (*field->suffix == '_');
}

static bool is_built(const format *kind, const char *path) {
    return !kind->missing ||
           MESSAGE_ERROR(path, "this format was left out, as streamcc was built without %s",
                         kind->missing);
}

bool format_accepts(const format *kind, const writing *self) {
    return is_built(kind, self->path) && kind->accepts(self);
}

/* ---- Opening. Each gives -1, with the reason in errno, if it fails. ---- */

/* A pipe's bytes go to a file in memory, which can be mapped as any other. */
static int drain(int from) {
    const int to = memfd_create("streamcc", MFD_CLOEXEC);
    char block[1 << 16];
    ssize_t length = to < 0 ? -1 : 0;
    while (to >= 0 && (length = read(from, block, sizeof block)) > 0 &&
           write(to, block, (size_t)length) == length) {
    }
    if (length != 0 && to >= 0)
        close(to);
    return length == 0 ? to : -1;
}

static int open_mappable(const char *path) {
    if (strcmp(path, "-") == 0)
        return drain(STDIN_FILENO);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)))
        return descriptor;
    const int copy = drain(descriptor);
    close(descriptor);
    return copy;
}

static bool read_opened(const format *kind, reading *self) {
    const size_t size = (size_t)lseek(self->descriptor, 0, SEEK_END);
    if (size == 0)
        return MESSAGE_ERROR(self->path, "the file is empty");
    void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, self->descriptor, 0);
    if (mapping == MAP_FAILED)
        return MESSAGE_ERROR(self->path, "cannot read it: %s", strerror(errno));
    self->bytes = mapping;
    self->size = size;
    const bool done = kind->read(self);
    if (self->result->mapping != mapping)
        munmap(mapping, size);
    return done;
}

bool format_read(const format *kind, reading *self) {
    if (!is_built(kind, self->path))
        return false;
    self->descriptor = open_mappable(self->path);
    if (self->descriptor < 0)
        return MESSAGE_ERROR(self->path, "cannot read it: %s", strerror(errno));
    const bool done = read_opened(kind, self);
    close(self->descriptor);
    return done;
}

/* ---- For the formats ---- */

bool reading_shape(const reading *self, layout numbers, sk_shape *shape) {
    const ir_element *element = self->result->element;
    if (numbers.rank == 0)
        numbers = (layout){1, {1}};
    size_t *last = &numbers.extent[numbers.rank - 1];
    if (*last % element->field_count != 0)
        return MESSAGE_ERROR(self->path, "an element of type %s takes %u numbers, but %s has %zu",
                             element->name, element->field_count,
                             numbers.rank > 1 ? "a row" : "this", *last);
    *last /= element->field_count;
    if (element->field_count > 1 && *last == 1 && numbers.rank > 1)
        numbers.rank--;
    if (numbers.rank > IR_AXES)
        return MESSAGE_ERROR(self->path, "it has %d dimensions, but a stream has at most 4",
                             numbers.rank);
    *shape = (sk_shape){.rank = numbers.rank};
    memcpy(shape->extent, numbers.extent, (size_t)numbers.rank * sizeof *shape->extent);
    return true;
}

bool reading_report(reading *self, const char *place, number_loss loss, const char *value,
                    const ir_field *field) {
    const char *type = number_type_name(field);
    switch (loss) {
    case LOSS_NO_NUMBER:
        return *value ? MESSAGE_ERROR(place, "'%.40s' is not a number", value)
                      : MESSAGE_ERROR(place, "a number is missing");
    case LOSS_RANGE:
        return MESSAGE_ERROR(place, "%s is outside the range of type %s", value, type);
    case LOSS_FRACTION:
        return MESSAGE_ERROR(place, "%s is not a whole number, as type %s needs", value, type);
    default:
        if (!self->has_warned)
            MESSAGE_WARNING(place, "%s is rounded to type %s, and later numbers may be", value,
                            type);
        self->has_warned = true;
        return true;
    }
}

sk_shape reading_table_shape(const reading *self, size_t rows, size_t columns) {
    const bool is_list = self->rank < 2 && (rows == 1 || columns == 1);
    return is_list ? sk_shape1(rows * columns) : sk_shape2(rows, columns);
}

size_t layout_count(layout numbers) {
    return shape_product(numbers.extent, numbers.rank);
}

bool format_takes_no_part(const writing *self) {
    return !*self->part ||
           MESSAGE_ERROR(self->path, "':%s' means nothing for such an output", self->part);
}

bool format_is_uniform(const ir_element *element) {
    for (const ir_field *field = element->fields + 1;
         field < element->fields + element->field_count; field++)
        if (field->kind != field[-1].kind || field->is_bool != field[-1].is_bool)
            return false;
    return true;
}
