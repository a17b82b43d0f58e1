/* Inputs that need no file. Each number follows from its index alone, so threads share the work. */
#include "binding/source.h"
#include "data/message.h"
#include "data/number.h"
#include "ir/arith.h"
#include "ir/array.h"

#include <math.h>
#include <string.h>

enum { SHARED_COUNT = 65536 }; /* of elements, from which threads pay */

/* A generator's arguments, and what it fills. */
typedef struct recipe {
    number first;
    number second;
    bool has_arguments;
    uint64_t seed;
    const array *result;
} recipe;

/* `index` counts the numbers of all elements. */
typedef number generator_function(const recipe *self, const ir_field *field, size_t index);

/* The finaliser of SplitMix64. */
static uint64_t random_bits(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* From 0 up to, and not including, 1. */
static double random_fraction(uint64_t seed, uint64_t index) {
    return (double)(random_bits(seed, index) >> 11) * 0x1p-53;
}

static number make_ramp(const recipe *self, const ir_field *field, size_t index) {
    (void)field;
    return self->first + self->second * index;
}

/* Each lies between two even steps, and may equal the one before. */
static number make_sorted(const recipe *self, const ir_field *field, size_t index) {
    const size_t count = shape_count(self->result->shape) * self->result->element->field_count;
    const number place = index == 0 ? 0 : (number)index + random_fraction(self->seed, index);
    const number value = self->first + (self->second - self->first) * place / count;
    return ir_is_real(field->kind) ? value : floorl(value);
}

/* Large reals are left out, since whether their sum overflows depends on its order. */
static number make_extreme(const recipe *self, const ir_field *field, size_t index) {
    const uint64_t pick = random_bits(~self->seed, index) % 64;
    const number least = number_least(field);
    const number integers[] = {least, least + 1, number_greatest(field), 0, 1, least < 0 ? -1 : 0};
    if (!ir_is_real(field->kind))
        return integers[pick % COUNT_OF(integers)];
    const number tiny = field->kind == IR_F32 ? 0x1p-140L : 0x1p-1060L;
    const number reals[] = {NAN, INFINITY, -INFINITY, 0, -0.0, 1, -1, tiny};
    return pick < COUNT_OF(reals) ? reals[pick] : 200 * random_fraction(self->seed, index) - 100;
}

static number make_normal(const recipe *self, const ir_field *field, size_t index) {
    const double radius = sqrt(-2 * log(1 - random_fraction(self->seed, 2 * index)));
    const double angle = 2 * M_PI * random_fraction(self->seed, 2 * index + 1);
    const number value = self->first + self->second * (radius * cos(angle));
    return ir_is_real(field->kind) ? value : rintl(value);
}

static number make_identity(const recipe *self, const ir_field *field, size_t index) {
    (void)field;
    const size_t element = index / self->result->element->field_count;
    const size_t columns = shape_extent(self->result->shape, 0);
    return element % columns == element / columns % shape_extent(self->result->shape, 1);
}

static const struct generator {
    const char *name;
    generator_function *make; /* null for the one that has a loop of its own */
    number first;
    number second;
    int fewest_arguments; /* if it is given any; 3 if it takes none */
    const char *usage;
} generators[] = {
    {"ramp", make_ramp, 0, 1, 1, "ramp, ramp:START or ramp:START:STEP"},
    {"random", NULL, 0, 1, 2, "random or random:LOW:HIGH, with LOW below HIGH"},
    {"normal", make_normal, 0, 1, 2, "normal or normal:MEAN:DEVIATION"},
    {"sorted", make_sorted, 0, 100, 2, "sorted or sorted:LOW:HIGH, with LOW below HIGH"},
    {"extreme", make_extreme, 0, 0, 3, "extreme or extreme@SHAPE"},
    {"zeros", make_ramp, 0, 0, 3, "zeros or zeros@SHAPE"},
    {"ones", make_ramp, 1, 0, 3, "ones or ones@SHAPE"},
    {"identity", make_identity, 0, 0, 3, "identity or identity@SHAPE"},
};

static const struct generator *find_generator(const char *name) {
    for (size_t i = 0; i < COUNT_OF(generators); i++)
        if (strcmp(name, generators[i].name) == 0)
            return &generators[i];
    return NULL;
}

bool source_is_generator(const char *name) {
    return find_generator(name) != NULL;
}

static bool read_arguments(const struct generator *kind, const char *part, recipe *self) {
    const size_t length = strcspn(part, ":");
    const char *second = part[length] ? part + length + 1 : NULL;
    return (second ? 2 : 1) >= kind->fewest_arguments && number_parse(part, length, &self->first) &&
           (!second || number_parse(second, strlen(second), &self->second)) &&
           isfinite(self->first) && isfinite(self->second) &&
           ((kind->make && kind->make != make_sorted) || self->first < self->second);
}

/* Gives the index of the first number that its field cannot hold, or SIZE_MAX. */
static size_t fill(const recipe *self, generator_function *make) {
    const ir_element *element = self->result->element;
    const size_t count = shape_count(self->result->shape);
    size_t first_lost = SIZE_MAX;
#pragma omp parallel for reduction(min : first_lost) if (count > SHARED_COUNT)
    for (size_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < element->field_count; j++) {
            const size_t index = i * element->field_count + j;
            const ir_field *field = &element->fields[j];
            const number value = make(self, field, index);
            if (number_store(field, array_at(self->result, i), value) >= LOSS_FRACTION &&
                index < first_lost)
                first_lost = index;
        }
    }
    return first_lost;
}

/* ---- Even random numbers, which are the usual large input, and so avoid long doubles ---- */

/* Each is a fraction of the way from `low` to `high`, or an integer from `first` on. */
typedef struct random_range {
    double low;
    double high;
    uint64_t first;
    uint64_t most_steps;
} random_range;

static bool find_range(const recipe *self, const ir_field *field, const source *generator,
                       random_range *range) {
    const bool is_real = ir_is_real(field->kind);
    const number high = self->has_arguments || is_real ? self->second : field->is_bool ? 2 : 100;
    const number ends[] = {self->first,
                           is_real ? high : self->first + ceill(high - self->first) - 1};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (number_store(&(ir_field){.kind = field->kind, .is_bool = field->is_bool},
                         &(uint64_t){0}, ends[i]) >= LOSS_FRACTION)
            return MESSAGE_ERROR(generator->place,
                                 "an element could be %.19Lg, which does not fit in type %s",
                                 ends[i], number_type_name(field));
    if (is_real)
        *range = (random_range){.low = (double)ends[0], .high = (double)ends[1]};
    else
        *range =
            (random_range){.first = ends[0] < 0 ? (uint64_t)(int64_t)ends[0] : (uint64_t)ends[0],
                           .most_steps = (uint64_t)(ends[1] - ends[0])};
    return true;
}

/* A real that rounds to the high end becomes the low one. */
static uint64_t draw(const random_range *range, ir_kind kind, uint64_t seed, size_t index) {
    if (!ir_is_real(kind)) {
        const unsigned __int128 bits = random_bits(seed, index);
        return range->first + (uint64_t)((bits * range->most_steps + bits) >> 64);
    }
    const double part = random_fraction(seed, index);
    const double value = range->low * (1 - part) + range->high * part;
    const bool is_inside =
        value >= range->low && (kind == IR_F32 ? (float)value : value) < range->high;
    return ir_bits_of_real(kind, is_inside ? value : range->low);
}

static bool fill_randomly(arena *owner, const recipe *self, const source *generator) {
    const ir_element *element = self->result->element;
    const size_t count = shape_count(self->result->shape);
    random_range *ranges = ARENA_ARRAY(owner, random_range, element->field_count);
    for (uint32_t j = 0; j < element->field_count; j++)
        if (!find_range(self, &element->fields[j], generator, &ranges[j]))
            return false;
#pragma omp parallel for if (count > SHARED_COUNT)
    for (size_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < element->field_count; j++)
            ir_store_field(&element->fields[j], array_at(self->result, i),
                           draw(&ranges[j], element->fields[j].kind, self->seed,
                                i * element->field_count + j));
    return true;
}

bool source_generate(arena *owner, const source *generator, uint64_t seed, array *result) {
    const struct generator *kind = find_generator(generator->text);
    recipe self = {kind->first, kind->second, *generator->part != '\0', random_bits(seed, 0),
                   result};
    if (self.has_arguments && !read_arguments(kind, generator->part, &self))
        return MESSAGE_ERROR(generator->place, "write %s", kind->usage);
    if (kind->make == make_ramp && self.first == 0 && self.second == 0)
        return true;
    if (!kind->make)
        return fill_randomly(owner, &self, generator);
    const size_t lost = fill(&self, kind->make);
    if (lost == SIZE_MAX)
        return true;
    const uint32_t width = result->element->field_count;
    const ir_field *field = &result->element->fields[lost % width];
    return MESSAGE_ERROR(generator->place,
                         "element %s would be %.19Lg, which does not fit in type %s",
                         shape_position_text(owner, result->shape, lost / width),
                         kind->make(&self, field, lost), number_type_name(field));
}
