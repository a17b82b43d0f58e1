/* The trees of the reference. A node has a value for each of the kernel's folds. */
#include "ir/results.h"

#include "ir/arith.h"

#include <math.h>
#include <string.h>

typedef struct reducer {
    arena memory;
    const ir_kernel *kernel;
    const ir_launch *launch;
    const uint64_t *terms;
    size_t width;
    ir_combiner *combine;
    void *state;
    uint64_t *arguments;
    bool sound;
} reducer;

static const ir_field *field_of(const reducer *r, size_t fold) {
    const ir_fold *own = &r->kernel->folds[fold];
    return &r->kernel->params[own->param].element->fields[own->field];
}

/* `out` may be either of the others. */
static void join(reducer *r, uint64_t *out, const uint64_t *left, const uint64_t *right) {
    const ir_fold *folds = r->kernel->folds;
    size_t count = 0;
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < r->width; i++)
            if (folds[i].op == IR_COMBINED)
                r->arguments[count++] = (side ? right : left)[i];
    r->sound = r->sound && (count == 0 || r->combine(r->state, r->arguments));
    const uint64_t *combined = r->arguments;
    for (size_t i = 0; i < r->width; i++)
        out[i] = folds[i].op == IR_COMBINED
                     ? *combined++
                     : ir_combine(folds[i].op, field_of(r, i)->kind, left[i], right[i]);
}

static void store(const reducer *r, uint32_t param, const int64_t *position, const uint64_t *node) {
    for (size_t i = 0; i < r->width; i++)
        if (r->kernel->folds[i].param == param)
            ir_store_field(field_of(r, i), ir_element_at(&r->launch->arrays[param], position),
                           node[i]);
}

/* ---- Reductions ---- */

static void find_identities(reducer *r, uint32_t param, uint64_t *node) {
    for (size_t i = 0; i < r->width; i++) {
        const ir_op op = r->kernel->folds[i].op;
        const ir_kind kind = field_of(r, i)->kind;
        r->sound = r->sound && (op != IR_COMBINED || r->kernel->folds[i].param != param);
        node[i] = ir_is_real(kind) && (op == IR_MIN || op == IR_MAX)
                      ? ir_bits_of_real(kind, op == IR_MIN ? INFINITY : -INFINITY)
                      : ir_fold_start(op, kind);
    }
}

/* By a tree of neighbours, in which a node with no partner moves up unchanged. */
static void reduce_to_first(reducer *r, uint64_t *nodes, size_t count) {
    for (size_t step = 1; step < count; step *= 2)
        for (size_t i = 0; i + step < count; i += 2 * step)
            join(r, nodes + i * r->width, nodes + i * r->width, nodes + (i + step) * r->width);
}

static void collect_box(const reducer *r, const int64_t *box, const int64_t *at, uint64_t *nodes) {
    int64_t within[IR_AXES] = {0};
    do {
        int64_t instance = 0;
        for (uint32_t axis = IR_AXES; axis-- > 0;)
            instance = instance * r->launch->domain[axis] + at[axis] * box[axis] + within[axis];
        memcpy(nodes, r->terms + (size_t)instance * r->width, r->width * sizeof *nodes);
        nodes += r->width;
    } while (ir_next_position(within, box));
}

/* Each element of the result takes one box of the domain. */
static void reduce(reducer *r, uint32_t param) {
    const int64_t *extent = r->launch->arrays[param].extent;
    if (ir_position_count(extent) == 0)
        return;
    int64_t box[IR_AXES];
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        box[axis] = r->launch->domain[axis] / extent[axis];
    const size_t count = (size_t)ir_position_count(box);
    uint64_t *nodes = ARENA_ARRAY(&r->memory, uint64_t, (count + 1) * r->width);
    int64_t at[IR_AXES] = {0};
    do {
        if (count > 0)
            collect_box(r, box, at, nodes);
        else
            find_identities(r, param, nodes);
        reduce_to_first(r, nodes, count);
        if (r->sound)
            store(r, param, at, nodes);
    } while (ir_next_position(at, extent));
}

/* ---- Scans ---- */

/* Node i becomes the largest whole subtree that ends with term i. Those that precede a term are
 * joined from the left, and the term comes last. */
static void scan(reducer *r) {
    const size_t width = r->width;
    const size_t count = (size_t)ir_position_count(r->launch->domain);
    uint64_t *nodes = arena_copy(&r->memory, r->terms, count * width, sizeof *nodes);
    for (size_t step = 1; step < count; step *= 2)
        for (size_t i = 2 * step - 1; i < count; i += 2 * step)
            join(r, nodes + i * width, nodes + (i - step) * width, nodes + i * width);
    uint64_t *prefix = ARENA_ARRAY(&r->memory, uint64_t, width);
    int64_t at[IR_AXES] = {0};
    for (size_t i = 0; i < count; i++, ir_next_position(at, r->launch->domain)) {
        const size_t earlier = i & (i - 1);
        if (earlier > 0)
            join(r, nodes + (i - 1) * width, nodes + (earlier - 1) * width,
                 nodes + (i - 1) * width);
        if (i > 0)
            join(r, prefix, nodes + (i - 1) * width, r->terms + i * width);
        for (size_t fold = 0; fold < width; fold++)
            if (r->kernel->folds[fold].field == 0)
                store(r, r->kernel->folds[fold].param, at, i > 0 ? prefix : r->terms);
    }
}

bool ir_write_results(const ir_kernel *kernel, const ir_launch *launch, const uint64_t *terms,
                      ir_combiner *combine, void *state) {
    reducer r = {{0}, kernel, launch, terms, kernel->fold_count, combine, state, NULL, true};
    r.arguments = ARENA_ARRAY(&r.memory, uint64_t, 2 * r.width);
    if (kernel->scans)
        scan(&r);
    for (size_t i = 0; i < r.width && !kernel->scans; i++)
        if (kernel->folds[i].field == 0)
            reduce(&r, kernel->folds[i].param);
    arena_release(&r.memory);
    return r.sound;
}
