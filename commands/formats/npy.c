/* NumPy arrays. A file that has the kernel's own layout is used where it lies. Any other is
 * converted in one pass, by all threads. */
#include "formats/npy.h"

#include "data/message.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { RUN_RECORDS = 1 << 14, TILE = 64, LARGEST_TILED_RECORD = 8, READ_BYTES = 1 << 24 };

typedef struct conversion {
    reading *input;
    npy_header header; /* with only the scalars that are wanted, in the order of the fields */
    const char *records;
    size_t record_count;
    bool is_flat; /* both sides are packed numbers of one type each */
} conversion;

/* The indices of the first numbers that were rounded, and that did not fit. SIZE_MAX for none. */
typedef struct losses {
    size_t rounded;
    size_t refused;
} losses;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* ---- Which scalars go where ---- */

static uint32_t copy_member(const npy_header *header, const char *name, npy_scalar *to) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < header->scalar_count; i++)
        if (strcmp(header->scalars[i].field.suffix, name) == 0)
            to[count++] = header->scalars[i];
    return count;
}

/* A record that has all the members of the struct may have them in any order, and others. */
static void pick_members(const reading *input, npy_header *header) {
    const ir_element *element = input->result->element;
    npy_scalar *picked = ARENA_ARRAY(input->owner, npy_scalar, header->scalar_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < element->member_count; i++) {
        const uint32_t found = copy_member(header, element->members[i].name, picked + count);
        if (found == 0)
            return;
        count += found;
    }
    if (count == element->field_count) {
        header->scalars = picked;
        header->scalar_count = count;
    }
}

static bool pick_scalars(const reading *input, npy_header *header) {
    if (!*input->part) {
        pick_members(input, header);
        return true;
    }
    header->scalar_count = copy_member(header, input->part, header->scalars);
    return header->scalar_count > 0 ||
           MESSAGE_ERROR(input->path, "its records have no field '%s'", input->part);
}

static bool find_shape(const conversion *self, sk_shape *shape) {
    const ir_element *element = self->input->result->element;
    layout numbers = self->header.shape;
    const uint32_t count = self->header.scalar_count;
    if (count > 1 && count != element->field_count)
        return MESSAGE_ERROR(self->input->path,
                             "each of its items has %u numbers, but type %s has %u", count,
                             element->name, element->field_count);
    const size_t last = numbers.rank > 1 ? numbers.extent[numbers.rank - 1] : element->field_count;
    if (count == 1 && element->field_count > 1 && last != element->field_count)
        return MESSAGE_ERROR(self->input->path, "for type %s its last extent must be %u, not %zu",
                             element->name, element->field_count, last);
    if (count > 1 && numbers.rank == LAYOUT_RANK)
        return MESSAGE_ERROR(self->input->path, "it has 5 dimensions, but a stream has at most 4");
    if (count > 1)
        numbers.extent[numbers.rank++] = count;
    return reading_shape(self->input, numbers, shape);
}

static bool is_same_type(const npy_scalar *scalar, const ir_field *field) {
    return scalar->field.kind == field->kind && !scalar->is_half && !field->is_bool;
}

static bool is_same_layout(const conversion *self) {
    const npy_header *header = &self->header;
    const ir_element *element = self->input->result->element;
    const uint32_t count = header->scalar_count;
    for (uint32_t i = 0; i < element->field_count; i++) {
        const npy_scalar *scalar = &header->scalars[i % count];
        if (!is_same_type(scalar, &element->fields[i]) || scalar->is_swapped ||
            i / count * header->record_size + scalar->field.offset != element->fields[i].offset)
            return false;
    }
    return !header->fortran_order &&
           element->field_count / count * header->record_size == element->size;
}

/* ---- Converting ---- */

static number from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const float fraction = (float)(bits & 1023);
    const float size = exponent == 0   ? fraction * 0x1p-24F
                       : exponent < 31 ? (1024 + fraction) * 0x1p-25F * (float)(1 << exponent)
                       : fraction == 0 ? INFINITY
                                       : NAN;
    return bits >> 15 ? -size : size;
}

static void reverse(char *bytes, size_t size) {
    for (size_t i = 0; i < size / 2; i++) {
        const char first = bytes[i];
        bytes[i] = bytes[size - 1 - i];
        bytes[size - 1 - i] = first;
    }
}

static number load(const npy_scalar *scalar, const char *record) {
    ir_field field = scalar->field;
    char bytes[sizeof(uint64_t)];
    if (scalar->is_swapped) {
        const size_t size = ir_kind_size(field.kind);
        reverse(memcpy(bytes, record + field.offset, size), size);
        record = bytes;
        field.offset = 0;
    }
    const number value = number_load(&field, record);
    return scalar->is_half ? from_half((uint16_t)value) : field.is_bool ? value != 0 : value;
}

static void convert_each(const conversion *self, const char *records, size_t first, size_t count,
                         losses *lost) {
    const npy_header *header = &self->header;
    const array *result = self->input->result;
    const uint32_t width = result->element->field_count;
    size_t index = first * header->scalar_count;
    char *element = array_at(result, index / width);
    uint32_t field = (uint32_t)(index % width);
    for (; count-- > 0; records += header->record_size) {
        for (uint32_t i = 0; i < header->scalar_count; i++, index++) {
            const number_loss loss = number_store(&result->element->fields[field], element,
                                                  load(&header->scalars[i], records));
            size_t *first_lost = loss == LOSS_ROUNDED ? &lost->rounded : &lost->refused;
            if (loss && index < *first_lost)
                *first_lost = index;
            field = field + 1 == width ? 0 : field + 1;
            element += field ? 0 : result->element->size;
        }
    }
}

#define SWAP_EACH(type, swap)                                                                      \
    for (size_t i = 0; i < count; i++) {                                                           \
        type bits;                                                                                 \
        memcpy(&bits, from + i * sizeof bits, sizeof bits);                                        \
        ((type *)to)[i] = swap(bits);                                                              \
    }

static void copy_numbers(void *to, const char *from, size_t count, size_t size, bool swaps) {
    if (!swaps)
        memcpy(to, from, count * size);
    else if (size == 2)
        SWAP_EACH(uint16_t, __builtin_bswap16)
    else if (size == 4)
        SWAP_EACH(uint32_t, __builtin_bswap32)
    else
        SWAP_EACH(uint64_t, __builtin_bswap64)
}

/* NumPy's default type to the kernels' usual one. False if any is infinite. */
static bool narrow_reals(float *to, const char *from, size_t count) {
    int infinite = 0;
    for (size_t i = 0; i < count; i++) {
        double value;
        memcpy(&value, from + i * sizeof value, sizeof value);
        to[i] = (float)value;
        infinite |= fabsf(to[i]) == INFINITY;
    }
    return !infinite;
}

/* Converts records that follow each other, of which `first` is the number in row-major order. */
static void convert_run(const conversion *self, const char *records, size_t first, size_t count,
                        losses *lost) {
    const npy_scalar *scalar = self->header.scalars;
    const array *result = self->input->result;
    const ir_field *field = result->element->fields;
    const size_t size = ir_kind_size(field->kind);
    if (self->is_flat && is_same_type(scalar, field)) {
        copy_numbers((char *)result->data + first * size, records, count, size, scalar->is_swapped);
        return;
    }
    const bool narrows = self->is_flat && scalar->field.kind == IR_F64 && !scalar->is_swapped &&
                         field->kind == IR_F32 && lost->rounded < first;
    if (!narrows || !narrow_reals((float *)result->data + first, records, count))
        convert_each(self, records, first, count, lost);
}

/* Where a record lies in the file, counted in records. */
static size_t stored_index(const npy_header *header, size_t index) {
    if (!header->fortran_order)
        return index;
    size_t stored = 0;
    for (int i = header->shape.rank; i-- > 0; index /= header->shape.extent[i])
        stored = stored * header->shape.extent[i] + index % header->shape.extent[i];
    return stored;
}

/* In Fortran's order the first dimension is the fastest, so a tile's rows share cache lines. */
static void convert_tile(const conversion *self, size_t row, size_t column, losses *lost) {
    const size_t rows = self->header.shape.extent[0];
    const size_t columns = self->record_count / rows;
    const size_t size = self->header.record_size;
    const size_t width = least(TILE, columns - column);
    const size_t height = least(TILE, rows - row);
    char lines[TILE][TILE * LARGEST_TILED_RECORD + TILE];
    for (size_t x = 0; x < width; x++) {
        const char *from = self->records + (stored_index(&self->header, column + x) + row) * size;
        for (size_t y = 0; y < height; y++, from += size) {
            if (size == 4)
                memcpy(lines[y] + x * 4, from, 4);
            else if (size == 8)
                memcpy(lines[y] + x * 8, from, 8);
            else if (size < LARGEST_TILED_RECORD)
                memcpy(lines[y] + x * size, from, size);
            else
                convert_run(self, from, (row + y) * columns + column + x, 1, lost);
        }
    }
    for (size_t y = 0; y < height && size <= LARGEST_TILED_RECORD; y++)
        convert_run(self, lines[y], (row + y) * columns + column, width, lost);
}

static losses convert(const conversion *self) {
    const size_t count = self->record_count;
    const bool tiles = self->header.fortran_order;
    const size_t rows = tiles ? self->header.shape.extent[0] : 1;
    const size_t step = tiles ? TILE : RUN_RECORDS;
    const size_t across = (count / rows + step - 1) / step;
    size_t rounded = SIZE_MAX;
    size_t refused = SIZE_MAX;
#pragma omp parallel for reduction(min : rounded, refused) if (count > 4 * RUN_RECORDS)
    for (size_t task = 0; task < (rows + TILE - 1) / TILE * across; task++) {
        losses lost = {rounded, refused};
        const size_t first = task % across * step;
        if (tiles)
            convert_tile(self, task / across * TILE, first, &lost);
        else
            convert_run(self, self->records + first * self->header.record_size, first,
                        least(step, count - first), &lost);
        rounded = lost.rounded;
        refused = lost.refused;
    }
    return (losses){rounded, refused};
}

static const char *place_of(const conversion *self, size_t record) {
    const layout *shape = &self->header.shape;
    return arena_format(self->input->owner, "%s%s", self->input->path,
                        shape_subscripts(self->input->owner, shape->extent, shape->rank, record));
}

static bool report(const conversion *self, size_t index) {
    const npy_header *header = &self->header;
    const array *result = self->input->result;
    const size_t record = index / header->scalar_count;
    const npy_scalar *scalar = &header->scalars[index % header->scalar_count];
    const number value =
        load(scalar, self->records + stored_index(header, record) * header->record_size);
    const ir_field *field = &result->element->fields[index % result->element->field_count];
    const number_loss loss =
        number_store(field, array_at(result, index / result->element->field_count), value);
    const ir_kind kind = scalar->is_half ? IR_F32 : scalar->field.kind;
    return reading_report(self->input, place_of(self, record), loss,
                          number_value_text(self->input->owner, kind, value), field);
}

/* ---- The whole file ---- */

/* Written pages of a mapping would each be copied at a fault of their own. */
static bool read_plainly(const conversion *self) {
    const array *result = self->input->result;
    const size_t size = array_bytes(result);
    bool failed = false;
#pragma omp parallel for reduction(| : failed) if (size > READ_BYTES)
    for (size_t at = 0; at < size; at += READ_BYTES) {
        const size_t length = least(READ_BYTES, size - at);
        failed |= pread(self->input->descriptor, (char *)result->data + at, length,
                        (off_t)(self->header.data_start + at)) != (ssize_t)length;
    }
    return !failed || MESSAGE_ERROR(self->input->path, "cannot read all of it");
}

static bool check_size(const conversion *self) {
    const size_t size = self->input->size - self->header.data_start;
    const size_t present = size / self->header.record_size;
    if (present < self->record_count)
        return MESSAGE_ERROR(place_of(self, present), "the file is cut short here, at byte %zu",
                             self->input->size);
    if (size > self->record_count * self->header.record_size)
        MESSAGE_WARNING(self->input->path, "it goes on after its array, and the rest is ignored");
    return true;
}

static bool read_npy(reading *input) {
    conversion self = {.input = input};
    npy_header *header = &self.header;
    array *result = input->result;
    sk_shape shape;
    if (!npy_read_header(input, header) || !pick_scalars(input, header))
        return false;
    self.records = input->bytes + header->data_start;
    self.record_count = layout_count(header->shape);
    header->fortran_order &= header->shape.rank > 1 && self.record_count > 0;
    self.is_flat = header->record_size == ir_kind_size(header->scalars->field.kind) &&
                   format_is_uniform(result->element);
    if (!check_size(&self) || !find_shape(&self, &shape))
        return false;
    if (is_same_layout(&self) && !input->is_written &&
        header->data_start % result->element->alignment == 0) {
        *result = (array){result->element, shape, (void *)self.records, (void *)input->bytes,
                          input->size};
        return true;
    }
    if (!array_allocate(result, shape))
        return false;
    if (is_same_layout(&self))
        return read_plainly(&self);
    const losses lost = convert(&self);
    const size_t first = lost.refused != SIZE_MAX ? lost.refused : lost.rounded;
    return first == SIZE_MAX || report(&self, first);
}

static bool write_npy(FILE *file, const void *content) {
    const writing *self = content;
    const text header = npy_make_header(self->owner, self->contents);
    const size_t size = array_bytes(self->contents);
    /* Where it works, this makes writing faster. Where not, writing tells what is wrong. */
    (void)fallocate(fileno(file), FALLOC_FL_KEEP_SIZE, 0, (off_t)(header.length + size));
    return fwrite(header.bytes, 1, header.length, file) == header.length &&
           fwrite(self->contents->data, 1, size, file) == size;
}

const format npy_format = {.read = read_npy, .accepts = format_takes_no_part, .write = write_npy};
