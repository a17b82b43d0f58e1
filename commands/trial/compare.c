/* Finds where results differ, and says so in the terms of the source. */
#include "trial/compare.h"

#include "ir/arith.h"

#include <inttypes.h>
#include <math.h>

uint32_t extent_rank(const int64_t *extent) {
    uint32_t rank = IR_AXES;
    while (rank > 1 && extent[rank - 1] == 1)
        rank--;
    return rank;
}

sk_shape extent_as_shape(const int64_t *extent, uint32_t rank) {
    sk_shape shape = {.rank = (int)rank};
    for (uint32_t i = 0; i < rank; i++)
        shape.extent[i] = (size_t)extent[rank - 1 - i];
    return shape;
}

/* ---- Values ---- */

double compare_number(const ir_field *field, uint64_t bits) {
    return ir_is_real(field->kind) ? ir_real_of_bits(field->kind, bits)
           : field->kind == IR_U64 ? (double)bits
                                   : (double)ir_int_of_bits(ir_value_kind(field->kind), bits);
}

double compare_typical(const ir_element *element, const ir_array *array) {
    const int64_t count = ir_position_count(array->extent);
    int64_t at[IR_AXES] = {0};
    double sum = 0;
    for (int64_t i = 0; i < count; i++, ir_next_position(at, array->extent)) {
        for (const ir_field *f = element->fields; f < element->fields + element->field_count; f++) {
            const double value = compare_number(f, ir_load_field(f, ir_element_at(array, at)));
            sum += isfinite(value) ? fabs(value) : 0;
        }
    }
    return sum / fmax(1, (double)count * element->field_count);
}

static bool is_same(const scalar_pair *pair) {
    return pair->got == pair->wanted || (isnan(compare_number(pair->field, pair->got)) &&
                                         isnan(compare_number(pair->field, pair->wanted)));
}

bool compare_arrays(const ir_param *param, const ir_array *got, const ir_array *wanted,
                    difference_visitor *visit, void *state) {
    scalar_pair pair = {.param = param, .extent = got->extent};
    for (int64_t left = ir_position_count(got->extent); left > 0; left--) {
        for (uint32_t i = 0; i < param->element->field_count; i++, pair.number++) {
            pair.field = &param->element->fields[i];
            pair.got = ir_load_field(pair.field, ir_element_at(got, pair.at));
            pair.wanted = ir_load_field(pair.field, ir_element_at(wanted, pair.at));
            if (!is_same(&pair) && !visit(state, &pair))
                return false;
        }
        ir_next_position(pair.at, got->extent);
    }
    return true;
}

void compare_print_place(text *out, const scalar_pair *pair) {
    const bool is_one =
        pair->param->role == IR_ROLE_REDUCE || pair->param->role == IR_ROLE_PUSH_COUNT;
    text_put(out, pair->param->name);
    for (uint32_t axis = is_one ? 0 : extent_rank(pair->extent); axis-- > 0;)
        text_format(out, "[%" PRId64 "]", pair->at[axis]);
    if (*pair->field->suffix)
        text_format(out, ".%s", pair->field->suffix + 1);
}

static void print_value(text *out, ir_kind kind, uint64_t bits) {
    if (ir_is_real(kind))
        text_format(out, "%.*g", kind == IR_F32 ? 9 : 17, ir_real_of_bits(kind, bits));
    else if (kind == IR_U64)
        text_format(out, "%" PRIu64, bits);
    else
        text_format(out, "%" PRId64, ir_int_of_bits(ir_value_kind(kind), bits));
}

void compare_print_pair(text *out, const scalar_pair *pair) {
    compare_print_place(out, pair);
    text_put(out, " is ");
    print_value(out, pair->field->kind, pair->got);
    text_put(out, ", not ");
    print_value(out, pair->field->kind, pair->wanted);
}

/* ---- Endings ---- */

bool compare_is_defined(ir_ending ending, ir_role role) {
    return ending == IR_FINISHED ? role_is_destination(role)
                                 : ending == IR_TOO_SHORT && role == IR_ROLE_PUSH_COUNT;
}

void compare_print_outcome(text *out, const ir_outcome *outcome) {
    static const char *const endings[] = {
        [IR_FINISHED] = "the call succeeds",
        [IR_OUT_OF_TURNS] = "the interpreter takes too long",
        [IR_REFUSED] = "the shapes in a step disagree, or what it writes overlaps",
        [IR_NO_SEED] = "a combiner has no element to start from",
        [IR_TOO_SHORT] = "a stream has no room for all that is pushed"};
    const ir_site *site = outcome->site;
    if (outcome->ending != IR_CHECK_FAILED)
        text_put(out, endings[outcome->ending]);
    else if (site->kind == IR_SITE_SUBSCRIPT)
        text_format(out, "on line %u, index %" PRId64 " is outside '%s', whose extent is %" PRId64,
                    site->place->line, outcome->index, site->text, outcome->limit);
    else
        text_format(out, "on line %u, the check of '%s' fails", site->place->line, site->text);
}

/* Where several instances fail, a target may report any of them. */
static bool is_expected(sk_status status, ir_ending ending) {
    switch (ending) {
    case IR_FINISHED:
        return status == SK_OK;
    case IR_CHECK_FAILED:
        return status == SK_ERROR_RANGE || status == SK_ERROR_ASSERT || status == SK_ERROR_CHECK;
    default:
        return status == SK_ERROR_SHAPE || (ending == IR_REFUSED && status == SK_ERROR_ARGUMENT);
    }
}

bool compare_endings(sk_status status, const char *message, const ir_outcome *outcome, text *why) {
    if (is_expected(status, outcome->ending))
        return true;
    if (status != SK_OK) {
        text_format(why, "unexpected error: %s", message);
        return false;
    }
    text_put(why, "the call should fail: ");
    compare_print_outcome(why, outcome);
    return false;
}
