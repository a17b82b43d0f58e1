/* One rank's share of a launch. It runs as **pieces**: ordinary launches on some of its rows. */
#ifndef STREAMRT_SPREAD_JOB_H
#define STREAMRT_SPREAD_JOB_H

#include "core/launch.h"
#include "spread/exchange.h"

typedef struct job_operand {
    sheet rows;      /* what the pieces use */
    sheet home;      /* the caller's stream, if the pieces write elsewhere */
    sk_stream copy;  /* of a source that an output would overwrite; or a resized view of one */
    sk_stream piece; /* the latest piece's argument */
    holding held;    /* of a source */
    int64_t pushed;
    size_t pushed_by_piece;
    bool is_staged; /* an output that is written elsewhere first */
    bool is_fetched;
    bool collects;
} job_operand;

typedef struct spread_job {
    sk_ranks *ranks;
    launch *call; /* the whole */
    sk_target_id target;
    sk_target_id host; /* for the trees of an ordered kernel */
    struct device *where;
    int axis;
    holding cut;
    span own;
    int64_t row_size; /* in instances */
    job_operand *operands;
    void **args; /* of the next piece */
    exchange sources;
    bool is_relayed;  /* the ranks run one after another, and hand their scatter arrays on */
    bool keeps_terms; /* the pieces leave terms, and trees on the host join them */
    struct job_results *results;
} spread_job;

static inline const sk_param *job_param(const spread_job *job, uint32_t param) {
    return &job->call->kernel->params[param];
}

static inline sk_stream *job_stream(const spread_job *job, uint32_t param) {
    return job->call->frame.args[param];
}

/* Sets the members from `axis` to `row_size`. */
void job_cut(spread_job *job, holding cut);

/* Moves rows to the caller's stream for a parameter, from the ranks that have made them. */
sk_status job_deliver(const spread_job *job, uint32_t param, const sheet *from, holding held);

/* ---- sources.c ---- */

/* Adds the rows of inputs and gather arrays to the job's `sources`. */
sk_status sources_plan(spread_job *job);

/* The rows of the share that need none of them. */
span sources_find_inner(spread_job *job);

void sources_note_arrival(const spread_job *job);

/* The rows of each parameter's stream that a box of a launch reads. They may wrap. */
void sources_find_rows(const launch *call, const sk_box *box, span *rows);

typedef struct source_need {
    const sk_stream *stream; /* null unless it is distributed and not empty */
    const span *wanted;      /* by rank */
    bool collects;           /* every rank wants all of it */
    bool is_here;            /* it was collected before, and has not changed */
} source_need;

/* Sets the last two members of each. */
sk_status sources_skip_collected(sk_ranks *ranks, source_need *needs, uint32_t count);

sk_status sources_fetch(exchange *halos, const sheet *rows, const source_need *need);

/* ---- scatters.c ---- */

sk_status scatters_plan(spread_job *job);

/* In a relay, the first waits for the rank before, and the second lets the next one go. */
sk_status scatters_await_turn(spread_job *job);
sk_status scatters_hand_on(spread_job *job, sk_status status);

sk_status scatters_deliver(spread_job *job);

/* ---- pushes.c ---- */

sk_status pushes_plan(spread_job *job);
void pushes_point(spread_job *job);

/* Takes note of a piece's counts. That the room ran out is no failure yet. */
sk_status pushes_take(spread_job *job, sk_status status);

sk_status pushes_deliver(spread_job *job);

/* ---- results.c ---- */

sk_status results_plan(spread_job *job);
void results_discard(spread_job *job);

/* Whether the pieces may run in any order. */
bool results_allow_any_order(const spread_job *job);

/* Shortens a piece to what the results can take at once. */
span results_limit_piece(const spread_job *job, span rows);

/* Points the next piece's arguments at room for its results. Gives room for its terms, or null. */
char *const *results_point(spread_job *job, span rows);

sk_status results_take(spread_job *job, span rows);
sk_status results_finish_all(spread_job *job);

/* ---- scan.c ---- */

/* Turns the terms in the outputs into prefixes. */
sk_status scan_finish(spread_job *job);

#endif
