/* Decodes a PNG file with libpng, and fits its pixels to the elements of an array. Samples are
 * taken as they are stored, with no regard to gamma or colour profiles. */
#include "data/message.h"
#include "formats/image.h"

#include <math.h>
#include <png.h>
#include <string.h>

static const ir_element byte_element = {.name = "uchar", .size = 1};

typedef struct decoder {
    reading *input;
    png_structp png;
    png_infop info;
    size_t position; /* in the file */
    size_t rows;
    size_t columns;
    size_t channels;
    uint32_t white; /* 255 or 65535 */
    array samples;  /* the high byte comes first */
} decoder;

/* ---- Decoding ---- */

static void fail(png_structp png, const char *message) {
    const decoder *self = png_get_error_ptr(png);
    message_print("error", self->input->path, "%s, at byte %zu", message, self->position);
    png_longjmp(png, 1);
}

/* libpng warns only of what it has passed over, such as a bad colour profile. */
static void ignore(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static void supply(png_structp png, png_bytep to, size_t size) {
    decoder *self = png_get_io_ptr(png);
    if (size > self->input->size - self->position) {
        self->position = self->input->size;
        png_error(png, "the file is cut short");
    }
    memcpy(to, self->input->bytes + self->position, size);
    self->position += size;
}

static bool decode(decoder *self) {
    png_structp png = self->png;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, self, supply);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, self->info);
    png_set_expand(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, self->info);
    self->rows = png_get_image_height(png, self->info);
    self->columns = png_get_image_width(png, self->info);
    self->channels = png_get_channels(png, self->info);
    self->white = (1U << png_get_bit_depth(png, self->info)) - 1;
    const size_t row_size = png_get_rowbytes(png, self->info);
    if (!array_allocate(&self->samples, sk_shape2(self->rows, row_size)))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < self->rows; row++)
            png_read_row(png, array_at(&self->samples, row * row_size), NULL);
    png_read_end(png, NULL);
    return true;
}

/* ---- From samples to fields ---- */

typedef enum change { CHANGE_GREY, CHANGE_ALPHA, CHANGE_DEPTH, CHANGE_RANGE, CHANGE_COUNT } change;

/* What a sample becomes. */
typedef struct level {
    uint64_t bits;
    bool is_rounded;
    bool is_refused;
} level;

static level *make_levels(const decoder *self) {
    const ir_field *field = self->input->result->element->fields;
    const bool shrinks = field->kind == IR_U8;
    level *levels = ARENA_ARRAY(self->input->owner, level, self->white + 1);
    for (uint32_t sample = 0; sample <= self->white; sample++) {
        number value = sample;
        if (ir_is_real(field->kind) || shrinks)
            value = value * (shrinks ? number_greatest(field) : 1) / self->white;
        levels[sample].is_rounded = shrinks && rintl(value) != value;
        levels[sample].is_refused =
            number_store(field, &levels[sample].bits, shrinks ? rintl(value) : value) == LOSS_RANGE;
    }
    return levels;
}

/* Red, green, blue and alpha. */
static inline void load_pixel(const decoder *self, size_t index, uint32_t *pixel) {
    const size_t size = self->white > UINT8_MAX ? 2 : 1;
    const uint8_t *at = array_at(&self->samples, index * self->channels * size);
    for (size_t i = 0; i < self->channels; i++, at += size)
        pixel[i] = size == 1 ? at[0] : (uint32_t)at[0] << 8 | at[1];
    pixel[3] = image_has_alpha(self->channels) ? pixel[self->channels - 1] : self->white;
    if (self->channels < 3)
        pixel[1] = pixel[2] = pixel[0];
}

static inline void store_bits(char *to, const uint64_t *bits, size_t size) {
    if (size == 4)
        memcpy(to, bits, 4);
    else if (size == 1)
        memcpy(to, bits, 1);
    else
        memcpy(to, bits, size);
}

/* Gives a bit for each change that it had to make. */
static inline unsigned convert_pixel(const decoder *self, const level *levels, size_t index,
                                     size_t size) {
    const array *result = self->input->result;
    const uint32_t width = result->element->field_count;
    uint32_t pixel[IMAGE_MOST_CHANNELS] = {0};
    load_pixel(self, index, pixel);
    unsigned changes = !image_has_alpha(width) && pixel[3] != self->white ? 1U << CHANGE_ALPHA : 0;
    if (width < 3 && (pixel[0] != pixel[1] || pixel[0] != pixel[2])) {
        pixel[0] = (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000;
        changes |= 1U << CHANGE_GREY;
    }
    pixel[1] = pixel[width == 2 ? 3 : 1];
    for (uint32_t i = 0; i < width; i++) {
        const level *found = &levels[pixel[i]];
        store_bits((char *)array_at(result, index) + i * size, &found->bits, size);
        changes |= (unsigned)found->is_rounded << CHANGE_DEPTH | (unsigned)found->is_refused
                                                                     << CHANGE_RANGE;
    }
    return changes;
}

static bool report(const decoder *self, const size_t *firsts) {
    static const char *const messages[] = {[CHANGE_GREY] = "colours are turned to grey for",
                                           [CHANGE_ALPHA] = "transparency is dropped for",
                                           [CHANGE_DEPTH] =
                                               "samples are rounded to the fewer levels of",
                                           [CHANGE_RANGE] = "a sample is outside the range of"};
    const reading *input = self->input;
    for (change kind = 0; kind < CHANGE_COUNT; kind++)
        if (firsts[kind] != SIZE_MAX)
            message_print(
                kind == CHANGE_RANGE ? "error" : "warning",
                arena_format(input->owner, "%s%s", input->path,
                             shape_position_text(input->owner, input->result->shape, firsts[kind])),
                "%s type %s", messages[kind], input->result->element->name);
    return firsts[CHANGE_RANGE] == SIZE_MAX;
}

/* The usual case: each sample of 8 bits goes to a float of its own. */
static bool convert_to_floats(const decoder *self) {
    const array *result = self->input->result;
    if (self->white != UINT8_MAX || result->element->fields->kind != IR_F32 ||
        result->element->field_count != self->channels)
        return false;
    const uint8_t *samples = self->samples.data;
    float *floats = result->data;
    const size_t count = array_bytes(&self->samples);
#pragma omp parallel for if (count > 65536)
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)samples[i] / UINT8_MAX;
    return true;
}

static bool convert(const decoder *self) {
    const level *levels = make_levels(self);
    const size_t size = ir_kind_size(self->input->result->element->fields->kind);
    const size_t count = self->rows * self->columns;
    size_t firsts[CHANGE_COUNT] = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
#pragma omp parallel for reduction(min : firsts[:CHANGE_COUNT]) if (count > 65536)
    for (size_t index = 0; index < count; index++) {
        const unsigned changes = convert_pixel(self, levels, index, size);
        for (change kind = 0; changes >> kind; kind++)
            if (changes >> kind & 1 && index < firsts[kind])
                firsts[kind] = index;
    }
    return report(self, firsts);
}

static bool take_samples(decoder *self) {
    array *result = self->input->result;
    const ir_element *element = result->element;
    const sk_shape shape = sk_shape2(self->rows, self->columns);
    if (element->size != self->channels || element->field_count != self->channels ||
        self->white != UINT8_MAX || number_greatest(element->fields) != UINT8_MAX)
        return array_allocate(result, shape) && (convert_to_floats(self) || convert(self));
    *result = self->samples;
    result->element = element;
    result->shape = shape;
    self->samples = (array){0};
    return true;
}

bool image_read(reading *input) {
    const ir_element *element = input->result->element;
    if (*input->part)
        return MESSAGE_ERROR(input->path, "':%s' means nothing for an image that is read",
                             input->part);
    if (element->field_count > IMAGE_MOST_CHANNELS || !format_is_uniform(element))
        return MESSAGE_ERROR(input->path, "a pixel is 1 to 4 numbers of one type, unlike type %s",
                             element->name);
    decoder self = {.input = input, .samples.element = &byte_element};
    self.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, fail, ignore);
    self.info = png_create_info_struct(self.png);
    const bool done = self.info ? decode(&self) && take_samples(&self)
                                : MESSAGE_ERROR(input->path, "libpng does not start");
    png_destroy_read_struct(&self.png, &self.info, NULL);
    array_release(&self.samples);
    return done;
}
