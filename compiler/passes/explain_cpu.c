/* A CPU's tile and variants, and how arrays get to the SPU's local store. */
#include "passes/explain.h"
#include "passes/ordered.h"
#include "passes/spu.h"

static bool is_vector(const ir_node *node) {
    return node->type.lanes > 1;
}

static void say_tile(const variant_job *j) {
    const ir_place *place = j->shared->kernel->place;
    const tile_shape shape = j->variants[0].shape;
    const char *size = tile_words(shape, place->remarks->memory);
    if (shape.vectorized)
        remarks_say(place, REMARK_TILE, NULL, "%s at a time, in vectors of %u lanes", size,
                    j->machine->lanes / j->chosen.value_width);
    else
        remarks_say(place, REMARK_TILE, NULL, "%s at a time, with %s", size,
                    ir_contains(j->variants[0].code->body, is_vector) ? "vectors along a loop"
                                                                      : "no vectors");
}

static void say_why(const variant_job *j) {
    const ir_kernel *kernel = j->shared->kernel;
    const char *why = j->variants[0].shape.components > 1
                          ? "all components are treated alike, so they run as one stream of scalars"
                      : ir_kernel_pushes(kernel) ? "pushes must keep the order of the instances"
                      : !j->variants[0].interior ? "the code is too long to have a faster copy"
                                                 : j->chosen.why;
    if (j->machine->lanes > 1)
        explain_why(j, why);
    if (j->p->math == MATH_STRICT && !j->chosen.lanes_in_loops && !j->p->schedule_seed &&
        schedule_choose(j->shared->interior, j->machine, MATH_DEFAULT, 0, NULL).lanes_in_loops)
        remarks_say(kernel->place, REMARK_HINT, NULL,
                    "without -strict, the lanes could share out the iterations of the main loop");
}

static void say_variants(const variant_job *j) {
    if (j->count > 1 && j->variants[0].interior)
        remarks_say(j->shared->kernel->place, REMARK_VARIANTS, NULL,
                    "%sgeneral code takes the borders and the rest",
                    j->variants[1].interior ? "smaller tiles fill the gaps; " : "");
    for (const variant *v = j->variants; v < j->variants + j->count; v++)
        if (v->shape.joins_rows)
            remarks_say(j->shared->kernel->place, REMARK_VARIANTS, NULL,
                        "rows of up to %u instances are joined into one, to fill the vectors",
                        v->most_columns);
}

static void say_staging(const variant_job *j, const spu_staging *staging) {
    static const char *const words[] = {
        [SPU_IN] = "DMA fetches the next chunk to the local store while this one is worked on",
        [SPU_OUT] = "each chunk is made in the local store, and DMA sends it",
        [SPU_INOUT] = "DMA fetches each chunk to the local store, and sends it back",
        [SPU_WINDOW] = "DMA fetches just the window that a chunk of instances can reach",
        [SPU_CACHED] = "no window is known, so reads go through a software cache",
        [SPU_SENT] = "elements are sent by DMA as they come, and neighbours together",
        [SPU_CARRIED] = NULL};
    const ir_kernel *kernel = j->shared->kernel;
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (words[staging->params[i].use])
            remarks_say(kernel->place, REMARK_STAGED, kernel->params[i].name, "%s",
                        words[staging->params[i].use]);
    if (staging->block)
        remarks_say(kernel->place, REMARK_STAGED, NULL,
                    "the main loop runs in blocks of %u iterations, so that its windows stay small",
                    staging->block);
}

void explain_cpu(const variant_job *j) {
    const ordered_plan *order = j->shared->order;
    if (order && order->only_reads) {
        remarks_take_back(order->kernel->place, j->first_remark);
        remarks_say(
            order->kernel->place, REMARK_TILE, NULL,
            "the terms are the input itself, so the tree reads that, and joins %u at a time",
            order->radix);
    } else {
        say_tile(j);
        say_why(j);
        say_variants(j);
    }
    if (j->variants[0].staging)
        say_staging(j, j->variants[0].staging);
}
