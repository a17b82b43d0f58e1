/* Whether a kernel fits the local store. The kernels of a module share one program, so the largest
 * local arrays take room from the buffers of all, and every table from the code of all. */
#include "emit/spu.h"

#include <inttypes.h>

enum {
    SHORT_CODE = 16 << 10,
    BYTES_PER_RUN = 96, /* for its alignment and its lists */
    BYTES_PER_BUFFER = 288,
    CACHE_BYTES = 17 << 10,
    OUTBOX_BYTES = 5 << 10,
    QUEUE_BYTES = 7424,
    HELD_BYTES = 12 << 10,
    BYTES_PER_PARAM = 320, /* of the job and the driver's tables */
    OTHER_BYTES = 3 << 10
};

typedef struct tally {
    spu_source *spu;
    uint64_t code;
    uint64_t locals;
} tally;

static bool is_new(spu_source *spu, const void *object) {
    for (uint32_t i = 0; i < spu->table_count; i++)
        if (spu->tables[i] == object)
            return false;
    ARENA_PUSH(spu->unit.names.memory, spu->tables, spu->table_count, object);
    return true;
}

static void count_node(const ir_node *node, void *state) {
    tally *sum = state;
    if (node->op == IR_LOCAL)
        sum->locals +=
            (uint64_t)node->detail.index * node->type.lanes * ir_kind_size(node->type.kind);
    if (node->op == IR_TABLE && is_new(sum->spu, node->detail.table))
        sum->spu->table_bytes +=
            node->detail.table->length * ir_kind_size(node->detail.table->kind);
    if (node->op == IR_CALL && is_new(sum->spu, node->detail.callee))
        ir_walk(node->detail.callee->body, count_node, sum);
}

/* The last variant can go one tile at a time, with two buffers for each stream. */
static uint64_t least_data(const plan *shared, const variant *last) {
    const ir_kernel *kernel = last->staging->kernel;
    uint64_t bytes = OTHER_BYTES + (uint64_t)kernel->fold_count * sizeof(uint64_t) +
                     (uint64_t)shared->scatters.queue_count * QUEUE_BYTES +
                     (shared->scatters.queue_count ? HELD_BYTES : 0);
    uint32_t uses = 0;
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const spu_param staged = last->staging->params[i];
        const uint64_t size = kernel->params[i].element ? kernel->params[i].element->size : 0;
        uses |= 1U << staged.use;
        bytes += BYTES_PER_PARAM + (staged.use == SPU_VALUE ? size : 0);
        if (staged.use >= SPU_IN)
            bytes +=
                2 * ((size * last->tile[0] + BYTES_PER_RUN) * staged.spread + BYTES_PER_BUFFER);
    }
    return bytes + (uses >> SPU_CACHED & 1 ? CACHE_BYTES : 0) +
           (uses >> SPU_SENT & 1 ? OUTBOX_BYTES : 0);
}

static bool is_float(const ir_node *node) {
    bool found = node->type.kind == IR_F32;
    for (uint32_t i = 0; i < node->operand_count; i++)
        found |= node->operands[i]->type.kind == IR_F32;
    return found;
}

/* Beyond those that every function is given. The C compiler decides, so this is generous. */
static uint64_t spilled_bytes(uint64_t code) {
    code = code < SPU_CODE_BYTES ? code : SPU_CODE_BYTES;
    return code > SHORT_CODE ? code - SHORT_CODE : 0;
}

static uint32_t at_least(uint32_t before, uint64_t now) {
    return now <= before ? before : now < UINT32_MAX / 2 ? (uint32_t)now : UINT32_MAX / 2;
}

static const char *refusal(spu_source *spu, const plan *shared, const variant *variants,
                           uint32_t count, arena *memory) {
    const char *name = shared->kernel->name;
    if (spu->unit.math == MATH_STRICT && shared->general &&
        ir_contains(shared->general->body, is_float))
        return arena_format(memory,
                            "'%s' uses float, so it cannot be -strict on the SPU, whose floats are "
                            "truncated and have no NaN, infinity or subnormals",
                            name);
    for (uint32_t i = 0; i < count; i++) {
        tally sum = {spu, spu_code_bytes(variants[i].code), 0};
        ir_walk(variants[i].code->body, count_node, &sum);
        spu->code_bytes = at_least(spu->code_bytes, sum.code);
        spu->local_bytes = at_least(spu->local_bytes, sum.locals + spilled_bytes(sum.code));
    }
    spu->data_bytes = at_least(spu->data_bytes, least_data(shared, &variants[count - 1]));
    if (spu->local_bytes + spu->data_bytes > SPU_STACK_BYTES - SPU_FRAME_BYTES)
        return arena_format(
            memory,
            "'%s' does not fit the SPU's local store: with it, the file needs %" PRIu32
            " bytes for local arrays and spills, and %" PRIu32 " for buffers, and there are %d",
            name, spu->local_bytes, spu->data_bytes, SPU_STACK_BYTES - SPU_FRAME_BYTES);
    if (spu->code_bytes + spu->table_bytes > SPU_CODE_BYTES - SPU_DRIVER_BYTES)
        return arena_format(
            memory,
            "'%s' does not fit the SPU's local store: with it, the file needs %" PRIu32
            " bytes for constant tables and about %" PRIu32
            " for its longest function, and there are %d",
            name, spu->table_bytes, spu->code_bytes, SPU_CODE_BYTES - SPU_DRIVER_BYTES);
    return NULL;
}

void spu_admit(spu_source *spu, planner *passes, const plan *shared, const variant *variants,
               uint32_t count) {
    if (passes->problem)
        return;
    passes->problem = refusal(spu, shared, variants, count, passes->memory);
    spu->refused = passes->problem ? shared->kernel->place : NULL;
}
