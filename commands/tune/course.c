/* The interpreter is too slow for a call of this size, so the default schedule stands in for it. A
 * false alarm only costs a candidate, so the tolerance is a plain one. */
#include "tune/course.h"

#include "data/message.h"
#include "trial/compare.h"
#include "trial/execute.h"
#include "trial/sizing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_TURNS = 3, MOST_TURNS = 64 };

#define FLOAT_TOLERANCE 1e-3 /* of a typical result */
#define DOUBLE_TOLERANCE 1e-9
#define FAR_BEHIND 1.25
#define QUANTILE 0.2 /* other processes only ever add time, and the very least may be luck */

static sk_status take_results(course *self, const sk_kernel *code, arguments *results) {
    return execute_prepare(results, &self->call.inputs) ? execute_compiled(code, results, true)
                                                        : SK_ERROR_MEMORY;
}

int course_open(course *self, const subject *s, const build *usual, double scale) {
    *self = (course){0};
    const int status = sizing_make(&self->call, s, usual->code, scale);
    if (status != EXIT_SUCCESS)
        return status;
    arguments_release(&self->call.results);
    if (take_results(self, usual->entry, &self->expected) == SK_OK &&
        timer_open(&self->clock, &self->call.inputs, usual->entry) == SK_OK)
        return EXIT_SUCCESS;
    message_print("error", NULL, "%s", sk_last_error());
    message_print("note", NULL, "the arguments were %s; give ones that suit it", self->call.line);
    return EXIT_FAILURE;
}

void course_close(course *self) {
    timer_close(&self->clock);
    arguments_release(&self->expected);
    trial_release(&self->call);
}

static bool is_close(void *state, const scalar_pair *pair) {
    const double *typical = state;
    const double wanted = compare_number(pair->field, pair->wanted);
    const double tolerance = pair->field->kind == IR_F32   ? FLOAT_TOLERANCE
                             : pair->field->kind == IR_F64 ? DOUBLE_TOLERANCE
                                                           : -1;
    return fabs(compare_number(pair->field, pair->got) - wanted) <=
           tolerance * fmax(fmax(*typical, fabs(wanted)), 0x1p-1000);
}

static bool is_never_close(void *state, const scalar_pair *pair) {
    (void)state, (void)pair;
    return false;
}

static bool argument_agrees(const argument *got, const argument *wanted, bool is_strict) {
    const ir_param *param = got->param;
    if (!role_is_destination(param->role) ||
        memcmp(got->contents.data, wanted->contents.data, array_bytes(&got->contents)) == 0)
        return true;
    const ir_array left = execute_view(&got->contents);
    const ir_array right = execute_view(&wanted->contents);
    double typical = compare_typical(param->element, &right);
    return compare_arrays(param, &left, &right, is_strict ? is_never_close : is_close, &typical);
}

/* Of stores that collide, any may win. The interpreter's calls check those. */
static bool may_collide(const ir_param *param, bool is_strict) {
    return !is_strict && param->role == IR_ROLE_SCATTER && param->update == IR_PUT;
}

bool course_agrees(course *self, const sk_kernel *code, bool is_strict) {
    arguments got;
    bool agrees = take_results(self, code, &got) == SK_OK;
    for (uint32_t i = 0; i < got.count && agrees; i++)
        agrees = may_collide(got.items[i].param, is_strict) ||
                 argument_agrees(&got.items[i], &self->expected.items[i], is_strict);
    arguments_release(&got);
    return agrees;
}

race course_race(course *self, const sk_kernel *challenger, const sk_kernel *holder,
                 double seconds) {
    const sk_kernel *const runners[] = {challenger, holder};
    samples times[2] = {0};
    double start = 0;
    for (uint32_t turn = 0; turn < MOST_TURNS; turn++) {
        timer_sample(&self->clock, runners[turn % 2], &times[turn % 2]);
        timer_sample(&self->clock, runners[1 - turn % 2], &times[1 - turn % 2]);
        start = turn == 0 ? timer_now() : start; /* the first may have compiled */
        if (turn > 0 &&
            samples_quantile(&times[0], 0) > FAR_BEHIND * samples_quantile(&times[1], 0))
            break;
        if (turn >= FEWEST_TURNS && timer_now() - start > seconds)
            break;
    }
    self->clock.status = SK_OK;
    return (race){samples_quantile(&times[0], QUANTILE), samples_quantile(&times[1], QUANTILE)};
}
