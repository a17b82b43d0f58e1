/* Turns an array into the samples of an image, and encodes them with libpng. */
#include "data/message.h"
#include "formats/image.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

static const ir_element byte_element = {.name = "uchar", .size = 1};

/* The values that become black and white. */
typedef struct range {
    double low;
    double high;
} range;

typedef struct picture {
    const writing *output;
    ir_field field; /* of each number, at offset 0 */
    size_t rows;
    size_t columns;
    size_t channels;
    uint32_t white;
    range usual; /* of the type; alpha always has it */
    range colour;
    bool stretches;
} picture;

/* ---- What is asked for ---- */

static bool read_range(picture *self) {
    const char *part = self->output->part;
    const size_t length = strcspn(part, ":");
    number low;
    number high;
    self->stretches = strcmp(part, "auto") == 0;
    if (!*part || self->stretches)
        return true;
    if (!part[length] || !number_parse(part, length, &low) ||
        !number_parse(part + length + 1, strlen(part + length + 1), &high) ||
        !isfinite((double)(high - low)) || (double)low == (double)high)
        return MESSAGE_ERROR(self->output->path,
                             "after its name an image takes :auto or :BLACK:WHITE, not ':%s'",
                             part);
    self->colour = (range){(double)low, (double)high};
    return true;
}

static bool describe(const writing *output, picture *self) {
    const ir_element *element = output->contents->element;
    const sk_shape shape = output->contents->shape;
    const ir_field *field = element->fields;
    const uint32_t white = field->kind == IR_U16 ? UINT16_MAX : UINT8_MAX;
    const range usual = {0, ir_is_real(field->kind) || field->is_bool ? 1 : white};
    *self = (picture){output,
                      *field,
                      shape.extent[0],
                      shape.extent[1],
                      element->field_count * (shape.rank == 3 ? shape.extent[2] : 1),
                      white,
                      usual,
                      usual,
                      false};
    if (shape.rank < 2 || shape.rank > 3 || self->channels > IMAGE_MOST_CHANNELS ||
        shape_count(shape) == 0 || self->rows > PNG_UINT_31_MAX ||
        self->columns > PNG_UINT_31_MAX || !format_is_uniform(element))
        return MESSAGE_ERROR(output->path,
                             "an image is ROWSxCOLUMNS pixels, each 1 to 4 numbers of one type, "
                             "but '%s' is %s %s",
                             output->name, element->name, shape_text(output->owner, shape));
    return read_range(self);
}

static bool accepts_image(const writing *output) {
    picture ignored;
    return describe(output, &ignored);
}

/* ---- Samples ---- */

static inline double value_at(const picture *self, size_t index, size_t size) {
    const void *data = self->output->contents->data;
    return self->field.kind == IR_F32
               ? ((const float *)data)[index]
               : (double)number_load(&self->field, (const char *)data + index * size);
}

static bool is_alpha(const picture *self, size_t channel) {
    return image_has_alpha(self->channels) && channel + 1 == self->channels;
}

static range finite_range(const picture *self) {
    const size_t count = self->rows * self->columns;
    const size_t size = ir_kind_size(self->field.kind);
    double low = INFINITY;
    double high = -INFINITY;
#pragma omp parallel for reduction(min : low) reduction(max : high) if (count > 65536)
    for (size_t pixel = 0; pixel < count; pixel++) {
        for (size_t i = 0; i < self->channels && !is_alpha(self, i); i++) {
            const double value = value_at(self, pixel * self->channels + i, size);
            low = isfinite(value) && value < low ? value : low;
            high = isfinite(value) && value > high ? value : high;
        }
    }
    return low < high ? (range){low, high} : low == high ? (range){low, INFINITY} : self->usual;
}

/* Gives the index of the first number that is NaN, or outside a range that nobody chose. */
static size_t make_samples(const picture *self, uint8_t *samples) {
    const size_t count = self->rows * self->columns;
    const size_t size = ir_kind_size(self->field.kind);
    const double white = self->white;
    size_t first = SIZE_MAX;
#pragma omp parallel for reduction(min : first) if (count > 65536)
    for (size_t pixel = 0; pixel < count; pixel++) {
        for (size_t i = 0, index = pixel * self->channels; i < self->channels; i++, index++) {
            const range scale = is_alpha(self, i) ? self->usual : self->colour;
            const double level =
                (value_at(self, index, size) - scale.low) / (scale.high - scale.low) * white + 0.5;
            const uint32_t sample = level >= white ? self->white : level > 0 ? (uint32_t)level : 0;
            if (self->white > UINT8_MAX)
                samples[2 * index] = (uint8_t)(sample >> 8);
            samples[self->white > UINT8_MAX ? 2 * index + 1 : index] = (uint8_t)sample;
            if (!(level >= 0 && level <= white + 1) && index < first &&
                (isnan(level) || !*self->output->part || is_alpha(self, i)))
                first = index;
        }
    }
    return first;
}

static void warn_of_clipping(const picture *self, size_t index) {
    const writing *output = self->output;
    const array *contents = output->contents;
    const size_t size = ir_kind_size(self->field.kind);
    const char *value =
        number_text(output->owner, &self->field, (const char *)contents->data + index * size);
    const char *position =
        shape_position_text(output->owner, contents->shape, index / contents->element->field_count);
    if (isnan(value_at(self, index, size)))
        MESSAGE_WARNING(output->path, "%s%s is nan, which is drawn as 0", output->name, position);
    else
        MESSAGE_WARNING(
            output->path,
            "%s%s is %s, and what lies outside 0 to %g is clipped; %s:auto scales it instead",
            output->name, position, value, self->usual.high, output->path);
}

/* ---- Encoding ---- */

/* A failed write has left its reason in errno. */
static void fail(png_structp png, const char *message) {
    (void)message;
    png_longjmp(png, 1);
}

static bool encode(const picture *self, png_structp png, png_infop info, FILE *file,
                   const uint8_t *samples) {
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    const size_t size = self->white > UINT8_MAX ? 2 : 1;
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (png_uint_32)self->columns, (png_uint_32)self->rows, 8 * (int)size,
                 types[self->channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* After filtering, a search for more than runs takes most of the time and gains little. */
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (size_t row = 0; row < self->rows; row++)
        png_write_row(png, samples + row * self->columns * self->channels * size);
    png_write_end(png, NULL);
    return true;
}

static bool write_samples(const picture *self, FILE *file, const uint8_t *samples) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, NULL);
    png_infop info = png_create_info_struct(png);
    const bool done = info && encode(self, png, info, file, samples);
    const int reason = errno;
    png_destroy_write_struct(&png, &info);
    errno = reason;
    return done;
}

static bool write_image(FILE *file, const void *content) {
    picture self;
    array samples = {.element = &byte_element};
    if (!describe(content, &self))
        return false;
    if (number_greatest(&self.field) == UINT8_MAX && !*self.output->part)
        return write_samples(&self, file, self.output->contents->data);
    if (!array_allocate(&samples, sk_shape4(self.rows, self.columns, self.channels,
                                            self.white > UINT8_MAX ? 2 : 1)))
        return false;
    if (self.stretches)
        self.colour = finite_range(&self);
    const size_t clipped = make_samples(&self, samples.data);
    if (clipped != SIZE_MAX)
        warn_of_clipping(&self, clipped);
    const bool done = write_samples(&self, file, samples.data);
    array_release(&samples);
    return done;
}

const format png_format = {.read = image_read, .accepts = accepts_image, .write = write_image};
