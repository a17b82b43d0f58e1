/* A chain whose streams are distributed: which stages may join it, and its halos. */
#include "core/error.h"
#include "pipeline/chain.h"
#include "spread/job.h"
#include "spread/spread.h"

#include <stdlib.h>

#define MOST_SOURCES (CHAIN_MOST_STAGES * CHAIN_MOST_PARAMS)

/* A distributed stream that was made before the chain. */
typedef struct chain_source {
    const sk_stream *stream;
    sheet rows;
    bool collects;
    bool is_fetched;
} chain_source;

typedef struct survey {
    chain *plan;
    const chain_halos *halos;
    span share; /* this rank's */
} survey;

/* ---- Planning ---- */

/* The products are split evenly along their slowest dimension, and so must every domain be. */
bool chain_ranks_accept(const chain *self, const chain_stage *stage) {
    const launch *const call = &stage->call;
    const int64_t *const first = self->stages[0].call.frame.extent;
    const int axis = sheet_axis(first);
    bool accepts = sheet_axis(call->frame.extent) == axis &&
                   call->frame.extent[axis] == first[axis] && first[axis] > 1;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_role role = call->kernel->params[param].role;
        const value *const result = stage->queued->arguments[param].after;
        accepts = accepts && role != SK_ROLE_REDUCE_STREAM &&
                  (!launch_role_is_output(role) ||
                   (result->state != VALUE_VIEW && result->outline.rank == axis + 1));
    }
    return accepts;
}

sk_status chain_ranks_take_least(sk_ranks *ranks, uint32_t *first, uint32_t *second) {
    _Static_assert(2 * CHAIN_MOST_STAGES <= 64, "each length has a bit");
    uint64_t bits = UINT64_C(1) << (integer_max(*first, 1) - 1) |
                    UINT64_C(1) << (integer_max(*second, 1) - 1 + CHAIN_MOST_STAGES);
    ERROR_TRY(ranks_agree(ranks, &bits));
    *first = 1 + (uint32_t)__builtin_ctzll(bits);
    *second = 1 + (uint32_t)__builtin_ctzll(bits >> CHAIN_MOST_STAGES);
    return SK_OK;
}

/* ---- What is read ---- */

/* Null for a product, and for what every rank has. */
static const sk_stream *source_of(const chain_stage *stage, uint32_t param) {
    value *const source = stage->queued->arguments[param].before;
    return source != NULL && stage->reads[param] == CHAIN_NONE && spread_of(value_stream(source))
               ? value_stream(source)
               : NULL;
}

static uint32_t find_source(const chain_halos *halos, const sk_stream *stream) {
    uint32_t index = 0;
    while (index < halos->source_count && halos->sources[index].stream != stream) {
        index++;
    }
    return index;
}

static void want_for_stage(const survey *self, const chain_stage *stage, const sk_box *box,
                           sk_box *wanted) {
    span rows[CHAIN_MOST_PARAMS];
    sources_find_rows(&stage->call, box, rows);
    for (uint32_t param = 0; param < stage->call.kernel->param_count; param++) {
        const sk_stream *const stream = source_of(stage, param);
        if (stream != NULL && span_length(rows[param]) > 0) {
            chain_widen(&wanted[find_source(self->halos, stream)], 0, rows[param].lo,
                        rows[param].hi, holding_for(stream).rows);
        }
    }
}

/* The rows of each source that all stages read for some rows of the last, as x of a box. */
static void find_wanted(const survey *self, span share, sk_box *wanted) {
    chain *const plan = self->plan;
    int64_t tiles[4];
    sk_box boxes[CHAIN_MOST_STAGES];
    sk_box pieces[CHAIN_MOST_PIECES];
    memcpy(tiles, plan->tiles, sizeof tiles);
    memcpy(plan->tiles, (const int64_t[]){1, 1, 1, 1}, sizeof tiles);
    plan->share = share;
    chain_find_boxes(plan, (const int64_t[4]){0}, boxes);
    plan->share = self->share;
    memcpy(plan->tiles, tiles, sizeof tiles);
    memset(wanted, 0, self->halos->source_count * sizeof *wanted);
    for (uint32_t index = 0; index < plan->length; index++) {
        const chain_stage *const stage = &plan->stages[index];
        for (uint32_t piece = chain_unwrap(&boxes[index], stage->call.frame.extent, pieces);
             piece-- > 0;) {
            want_for_stage(self, stage, &pieces[piece], wanted);
        }
    }
}

static bool is_local(void *state, span tiles) {
    const survey *const self = state;
    const chain_halos *const halos = self->halos;
    sk_box wanted[halos->source_count + 1];
    find_wanted(self, chain_tile_rows(self->plan, tiles), wanted);
    for (uint32_t index = 0; index < halos->source_count; index++) {
        if (halos->sources[index].is_fetched &&
            !span_holds(holding_own(halos->sources[index].stream),
                        (span){wanted[index].lo[0], wanted[index].hi[0]})) {
            return false;
        }
    }
    return true;
}

/* ---- Running ---- */

static sk_status list_stage(const chain *plan, const chain_stage *stage, chain_halos *halos) {
    ERROR_TRY(spread_note_call(plan->ranks, stage->call.kernel, stage->args));
    for (uint32_t param = 0; param < stage->call.kernel->param_count; param++) {
        const sk_stream *const stream = source_of(stage, param);
        if (stream != NULL && find_source(halos, stream) == halos->source_count) {
            halos->sources[halos->source_count++] = (chain_source){.stream = stream};
        }
    }
    return SK_OK;
}

/* The table has a span for each rank, source by source. */
static sk_status fetch(const survey *self, chain_halos *halos, span *table) {
    sk_ranks *const ranks = self->plan->ranks;
    const int64_t rows = self->plan->stages[0].call.frame.extent[self->plan->axis];
    sk_box wanted[halos->source_count + 1];
    source_need needs[halos->source_count + 1];
    for (int rank = 0; rank < ranks->count; rank++) {
        find_wanted(self, holding_of(holding_even(rows, ranks->count), rank), wanted);
        for (uint32_t index = 0; index < halos->source_count; index++) {
            span *const list = table + index * (size_t)ranks->count;
            list[rank] = (span){wanted[index].lo[0], wanted[index].hi[0]};
            needs[index] = (source_need){.stream = halos->sources[index].stream, .wanted = list};
        }
    }
    ERROR_TRY(sources_skip_collected(ranks, needs, halos->source_count));
    for (uint32_t index = 0; index < halos->source_count; index++) {
        chain_source *const source = &halos->sources[index];
        *source = (chain_source){source->stream, sheet_of(source->stream), needs[index].collects,
                                 !needs[index].is_here};
        ERROR_TRY(sources_fetch(&halos->rows, &source->rows, &needs[index]));
    }
    return SK_OK;
}

/* A product may take the memory of a source that is used up, which is then not collected. */
static sk_status claim_products(const chain *plan, chain_halos *halos) {
    for (const chain_product *p = plan->products; p < plan->products + plan->product_count; p++) {
        spread *const memory = spread_of(value_stream(p->value));
        if (memory == NULL) {
            continue;
        }
        const sheet own = sheet_of(value_stream(p->value));
        ERROR_TRY(stream_read_on_host(&own.stream));
        stream_wrote_on_host(&own.stream);
        memory->is_collected = false;
        for (uint32_t index = 0; index < halos->source_count; index++) {
            halos->sources[index].collects &= halos->sources[index].rows.memory != memory;
        }
    }
    return SK_OK;
}

sk_status chain_ranks_start(chain *self, chain_halos *halos) {
    sk_ranks *const ranks = self->ranks;
    *halos = (chain_halos){.rows = {.ranks = ranks},
                           .sources = malloc((size_t)MOST_SOURCES * sizeof *halos->sources)};
    if (halos->sources == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    for (uint32_t index = 0; index < self->length; index++) {
        ERROR_TRY(list_stage(self, &self->stages[index], halos));
    }
    const int64_t rows = self->stages[0].call.frame.extent[self->axis];
    self->share = holding_of(holding_even(rows, ranks->count), ranks->rank);
    survey own = {self, halos, self->share};
    span *const table = malloc((halos->source_count + 1) * (size_t)ranks->count * sizeof *table);
    const sk_status status =
        table != NULL ? fetch(&own, halos, table) : ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    free(table);
    ERROR_TRY(status);
    ERROR_TRY(claim_products(self, halos));
    if (halos->rows.count > 0) {
        halos->inner = exchange_find_inner((span){0, self->tiles[self->axis]}, is_local, &own);
    }
    return exchange_start(&halos->rows);
}

sk_status chain_ranks_finish(chain_halos *halos, sk_status status) {
    status = exchange_finish(&halos->rows, status);
    for (uint32_t index = 0; status == SK_OK && index < halos->source_count; index++) {
        if (halos->sources[index].collects) {
            halos->sources[index].rows.memory->is_collected = true;
        }
    }
    free(halos->sources);
    return status;
}
