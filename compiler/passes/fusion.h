/* One kernel that does the work of several calls in a row. The runtime checks, call by call, all
 * that it assumes: see sk_fusion. So a wrong guess here costs only code. */
#ifndef STREAMCC_PASSES_FUSION_H
#define STREAMCC_PASSES_FUSION_H

#include "ir/pipeline.h"
#include "passes/plan.h"

enum { FUSION_NONE = -1, FUSION_MOST_STAGES = 16, FUSION_MOST_LINKS = 96 };

/* One argument of one of the calls. */
typedef struct fusion_link {
    uint32_t stage;
    uint32_t param;
    int32_t maker; /* the earlier link whose stream it reads, or FUSION_NONE */
    int32_t first; /* the first link that reads the same stream from outside; perhaps itself */
    bool is_kept;  /* what it writes is read after the last call */
    const uint64_t *constant; /* the bits of a value's fields, where they are known */
    /* Set by fusion_build: the fused kernel's parameters for what it reads and writes. */
    int32_t before;
    int32_t after;
} fusion_link;

typedef struct fusion_stage {
    const ir_kernel *kernel;
    ir_function *code; /* optimised, with its constants in place; needed only for building */
    uint32_t first_link;
} fusion_stage;

typedef struct fusion {
    fusion_stage stages[FUSION_MOST_STAGES];
    uint32_t stage_count;
    fusion_link links[FUSION_MOST_LINKS];
    uint32_t link_count;
    bool recomputes; /* a stage gathers what another makes; a CPU does better with tiles */
    ir_kernel kernel;
} fusion;

typedef struct fusion_list {
    fusion *items;
    uint32_t count;
} fusion_list;

static inline const ir_param *fusion_param(const fusion *f, uint32_t link) {
    return &f->stages[f->links[link].stage].kernel->params[f->links[link].param];
}

/* Whether a kernel can be a stage, and then whether it only maps and folds. One that does more
 * comes last, with no fold before it, and gathers nothing from another stage. */
bool fusion_takes(const ir_kernel *kernel);
bool fusion_goes_on_after(const ir_kernel *kernel);

/* Makes `kernel`, whose tables go in `memory`. Returns false, with no body, if it grows too large.
 */
bool fusion_build(fusion *f, arena *memory);
void fusion_release(const fusion *f);

#endif
