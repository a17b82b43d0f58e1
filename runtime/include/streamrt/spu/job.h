/* What the PPE and an SPE say to each other. The two have pointers of different sizes, so all of
 * this has fixed widths.
 *
 * The PPE posts three words to the inbound mailbox: the upper and lower halves of a job's address,
 * and its size, which is 0 to end the program. The SPE fetches the job, runs it, puts back its head
 * and its cells, and posts SK_SPU_DONE to the outbound mailbox. Any other word there is a request,
 * which the PPE answers with one word. */
#ifndef STREAMRT_SPU_JOB_H
#define STREAMRT_SPU_JOB_H

#include "../module.h"

#define SK_SPU_QUADWORD 16
#define SK_SPU_LINE 128

/* Why a program ends. */
enum { SK_SPU_ASKED_TO_END, SK_SPU_OTHER_MODULE, SK_SPU_NO_ROOM };

#define SK_SPU_DONE 0U

/* Asks the PPE to drain its queue of this number, in which the SPE has put so many entries; or,
 * with SK_SPU_SINK added, the sk_sink of that parameter. */
#define SK_SPU_SINK 0x8000U

static inline uint32_t sk_spu_request(uint32_t number, uint32_t count) {
    return number << 16 | count;
}

/* One box of one variant. The cells of its folds follow, then an operand for each parameter, then
 * the values. Each of those three parts, and each value, starts on a quadword. */
typedef struct sk_spu_job {
    uint64_t fingerprint;
    uint32_t kernel;
    uint32_t variant;
    uint32_t param_count;
    uint16_t fold_count;
    uint16_t leaf_count; /* sets of cells, one for each fold, which the chunks take in turn */
    uint64_t queues;     /* the address of the PPE's */
    uint64_t queue_size; /* of each */
    sk_fault fault;
    int64_t extent[4];
    sk_box box;
} sk_spu_job;

/* An sk_array. A value's `address` is its place within the job. */
typedef struct sk_spu_operand {
    uint64_t address;
    int64_t extent[4];
    int64_t stride[4];
} sk_spu_operand;

static inline uint32_t sk_spu_round_up(uint32_t bytes, uint32_t unit) {
    return (bytes + unit - 1) & ~(unit - 1);
}

static inline sk_cell *sk_spu_leaf(sk_spu_job *job, size_t number) {
    return (sk_cell *)(job + 1) + number * job->fold_count;
}

/* The size of the part that comes back. */
static inline uint32_t sk_spu_reply_size(uint32_t cell_count) {
    return sk_spu_round_up((uint32_t)(sizeof(sk_spu_job) + cell_count * sizeof(sk_cell)),
                           SK_SPU_QUADWORD);
}

static inline sk_spu_operand *sk_spu_operands(sk_spu_job *job) {
    return (sk_spu_operand *)((char *)job +
                              sk_spu_reply_size((uint32_t)job->fold_count * job->leaf_count));
}

#endif
