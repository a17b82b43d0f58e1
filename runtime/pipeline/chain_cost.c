/* Chooses a chain's length and tiles, from shapes alone: a fold at its end adds tile by tile, and
 * must give the same bits on any number of threads. Any other choice would be right too. */
#include "core/integer.h"
#include "cpu/cache.h"
#include "cpu/launch.h"
#include "pipeline/chain.h"

#include <math.h>

/* Below this, the arrays of a call stay in the cores' own caches as it is. */
#define SMALLEST_CHAINED ((size_t)4 << 20)

/* What a core moves in a cycle, from its own cache and from beyond. */
#define NEAR_BYTES_PER_CYCLE 24.0F
#define SHARED_CACHE_BYTES_PER_CYCLE 64.0F
#define MEMORY_BYTES_PER_CYCLE 10.0F
#define OPERATIONS_PER_CYCLE 3.0F

#define RANKS_PER_CACHE 8 /* a guess at how many share the last one */

#define FEWEST_TILES 16
#define WORTH_OF_NO_TEMPORARY 0.15F /* as a share of the time */
#define WIDEST_ROW 1024.0F
#define FEWEST_ROWS 16
#define SHARE_OF_CACHE 0.7F
#define LARGE_TILE 4 /* times that, for a chain whose small tiles would be mostly surface */
#define LARGE_TILE_IN_VOLUME 7
#define MOST_CORNER_GROWTH 3

/* Beside the cost of an instance: what one around a tile costs, and what tiles add to each. */
#define COST_OF_SURFACE 1.5F
#define COST_OF_TILES 0.1F

/* ---- Stages ---- */

/* A process is taken to have two cores, and a rank one. */
bool chain_may_pay(const sk_run *run, const queued_call *call) {
    size_t bytes = 0;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const queued_argument *const argument = &call->arguments[param];
        const value *const v = argument->after != NULL ? argument->after : argument->before;
        bytes += v != NULL ? route_bytes(&v->outline.way) : 0;
    }
    return bytes >=
           SMALLEST_CHAINED / 2 * (size_t)integer_max(run->ranks ? run->ranks->count : 0, 2);
}

static int64_t count_bytes(const chain_stage *stage) {
    int64_t bytes = 0;
    for (uint32_t param = 0; param < stage->call.kernel->param_count; param++) {
        const sk_stream *const stream = stage->operands[param].stream;
        bytes += stream != NULL ? (int64_t)route_bytes(&stream->way) : 0;
    }
    return bytes;
}

float chain_stage_cycles(const chain *self, const chain_stage *stage) {
    return fmaxf((float)cpu_estimate_work(&stage->call, self->target) / OPERATIONS_PER_CYCLE,
                 (float)count_bytes(stage) / NEAR_BYTES_PER_CYCLE) /
           (float)stage->call.count;
}

/* ---- Tiles ---- */

static bool is_first_reader(const chain *self, uint32_t index, uint32_t param) {
    const value *const source = self->stages[index].queued->arguments[param].before;
    for (uint32_t earlier = 0; earlier <= index; earlier++) {
        const queued_call *const call = self->stages[earlier].queued;
        for (uint32_t other = 0; other < (earlier < index ? call->kernel->param_count : param);
             other++) {
            if (call->arguments[other].before == source) {
                return false;
            }
        }
    }
    return true;
}

/* What a stage reads from memory for the first time, and writes there. */
static float count_traffic(const chain *self, uint32_t index) {
    const chain_stage *const stage = &self->stages[index];
    size_t bytes = 0;
    for (uint32_t param = 0; param < stage->call.kernel->param_count; param++) {
        const queued_argument *const argument = &stage->queued->arguments[param];
        if (argument->before != NULL && stage->reads[param] == CHAIN_NONE &&
            is_first_reader(self, index, param)) {
            bytes += route_bytes(&argument->before->outline.way);
        }
        if (stage->writes[param] != CHAIN_NONE && self->products[stage->writes[param]].is_kept) {
            bytes += route_bytes(&argument->after->outline.way);
        }
    }
    return (float)bytes;
}

/* What the whole chain would take if it were one tile: its scratch, and what else it reads. */
static float count_footprint(const chain *self) {
    float areas[CHAIN_MOST_PRODUCTS] = {0};
    float bytes = 0;
    for (const chain_product *p = self->products; p < self->products + self->product_count; p++) {
        if (p->area != CHAIN_NONE) {
            areas[p->area] = fmaxf(areas[p->area], (float)route_bytes(&p->value->outline.way));
        }
    }
    for (uint32_t area = 0; area < self->area_count; area++) {
        bytes += areas[area];
    }
    for (uint32_t index = 0; index < self->length; index++) {
        bytes += count_traffic(self, index) / 2;
    }
    return bytes;
}

static const chain_stage *largest_stage(const chain *self) {
    const chain_stage *largest = self->stages;
    for (const chain_stage *stage = self->stages; stage < self->stages + self->length; stage++) {
        largest = stage->call.count >= largest->call.count ? stage : largest;
    }
    return largest;
}

/* How much of each stage the tiles cover. */
static float covered_part(const chain *self) {
    return self->ranks == NULL ? 1
                               : (float)span_length(self->share) /
                                     (float)self->stages[0].call.frame.extent[self->axis];
}

size_t chain_traffic(const chain *self) {
    size_t bytes = 0;
    for (uint32_t index = 0; index < self->length; index++) {
        bytes += (size_t)(count_traffic(self, index) * covered_part(self));
    }
    return bytes;
}

/* Rows stay long enough to stream, and the other sides are about equal, for the least surface. */
void chain_choose_tiles(chain *self) {
    const launch *const call = &largest_stage(self)->call;
    int64_t extent[4];
    for (int axis = 0; axis < 4; axis++) {
        extent[axis] = self->ranks != NULL && axis == self->axis ? span_length(self->share)
                                                                 : call->frame.extent[axis];
    }
    const float share = (float)self->scratch_size * SHARE_OF_CACHE / count_footprint(self);
    float volume = fmaxf((float)call->count * fminf(share, covered_part(self) / FEWEST_TILES), 1);
    const float cross_section = (float)layout_count(extent) / (float)extent[0];
    const float width = fmaxf(fminf(WIDEST_ROW, volume / FEWEST_ROWS), volume / cross_section);
    self->tiles[0] = integer_clamp((int64_t)((float)extent[0] / width + 0.5F), 1, extent[0]);
    volume /= (float)extent[0] / (float)self->tiles[0];
    int sides = (extent[1] > 1) + (extent[2] > 1) + (extent[3] > 1);
    bool is_cut[4] = {true, extent[1] == 1, extent[2] == 1, extent[3] == 1};
    self->tiles[1] = self->tiles[2] = self->tiles[3] = 1;
    for (; sides > 0; sides--) {
        int shortest = 0;
        for (int axis = 1; axis < 4; axis++) {
            if (!is_cut[axis] && (shortest == 0 || extent[axis] < extent[shortest])) {
                shortest = axis;
            }
        }
        const float side = powf(fmaxf(volume, 1), 1.0F / (float)sides);
        self->tiles[shortest] =
            integer_clamp((int64_t)ceilf((float)extent[shortest] / side), 1, extent[shortest]);
        volume /= (float)extent[shortest] / (float)self->tiles[shortest];
        is_cut[shortest] = true;
    }
}

/* ---- The length ---- */

/* The cycles for each stage that go into traffic, and into computing things twice. */
static float estimate_waste(const chain *self, float bytes_per_cycle) {
    const int64_t *const tiles = self->tiles;
    const int64_t middle[4] = {tiles[0] / 2, tiles[1] / 2, tiles[2] / 2, tiles[3] / 2};
    sk_box boxes[CHAIN_MOST_STAGES];
    sk_box corners[CHAIN_MOST_STAGES];
    chain_find_boxes(self, middle, boxes);
    chain_find_boxes(self, (int64_t[4]){0}, corners);
    float waste = 0;
    for (uint32_t index = 0; index < self->length; index++) {
        const chain_stage *const stage = &self->stages[index];
        const sk_box own = chain_own_box(self, index, middle);
        const int64_t volume = integer_max(chain_volume(&boxes[index]),
                                           chain_volume(&corners[index]) / MOST_CORNER_GROWTH);
        const float growth = (float)volume / (float)integer_max(chain_volume(&own), 1);
        waste += (fmaxf(growth - 1, 0) * COST_OF_SURFACE + (self->length > 1 ? COST_OF_TILES : 0)) *
                     stage->cycles * (float)stage->call.count +
                 fmaxf(growth, 1) * count_traffic(self, index) / bytes_per_cycle;
        if (self->scratch_size > (size_t)cache_near_size()) {
            waste += fmaxf((float)count_bytes(stage) / SHARED_CACHE_BYTES_PER_CYCLE,
                           COST_OF_TILES * stage->cycles * (float)stage->call.count);
        }
    }
    return waste / (float)self->length;
}

/* A long loop keeps to the same few arrays. Where they fit the shared cache with room to spare, the
 * arithmetic hides their traffic. */
static float traffic_speed(const chain *self) {
    const int64_t bytes = (int64_t)((double)count_bytes(self->stages) *
                                    fminf(covered_part(self) * RANKS_PER_CACHE, 1));
    if (self->length == CHAIN_MOST_STAGES && bytes <= cache_last_size() / 2) {
        return INFINITY;
    }
    return bytes < cache_last_size() ? SHARED_CACHE_BYTES_PER_CYCLE : MEMORY_BYTES_PER_CYCLE;
}

/* What a stage both feeds and leaves behind is copied from scratch, to memory that must first be
 * read. That can cost more than the chain saves beside running its own stages one by one. */
static bool loses_by_copies(const chain *self, float bytes_per_cycle) {
    float copied = 0;
    float saved = 0;
    for (const chain_product *p = self->products; p < self->products + self->product_count; p++) {
        const float bytes = (float)route_bytes(&p->value->outline.way);
        copied += p->is_kept && self->stages[p->stage].feeds ? bytes : 0;
    }
    for (uint32_t index = 0; index < self->length; index++) {
        saved += (float)count_bytes(&self->stages[index]) - count_traffic(self, index);
    }
    return copied > 0 &&
           copied * (1 / bytes_per_cycle + 2 / NEAR_BYTES_PER_CYCLE) > saved / bytes_per_cycle;
}

/* A chain of all the calls that could join it leaves no temporary, which is worth some time. */
uint32_t chain_choose_length(chain *self, sk_run *run) {
    const uint32_t most = self->length;
    const float speed = traffic_speed(self);
    float allowance = 0;
    for (uint32_t index = 0; most < CHAIN_MOST_STAGES && index < most; index++) {
        const chain_stage *const stage = &self->stages[index];
        allowance += WORTH_OF_NO_TEMPORARY * stage->cycles * (float)stage->call.count / (float)most;
    }
    const size_t factor = self->stages[0].call.extent[2] > 1 ? LARGE_TILE_IN_VOLUME : LARGE_TILE;
    const size_t sizes[] = {(size_t)cache_near_size(), factor * (size_t)cache_near_size()};
    uint32_t best = 1;
    size_t best_size = sizes[0];
    float least = INFINITY;
    for (uint32_t length = most; length > 0; length -= 1 + length / 6) {
        chain_cut(self, run, length);
        if (loses_by_copies(self, speed)) {
            continue;
        }
        for (int large = 0; large < 2; large++) {
            self->scratch_size = sizes[large];
            chain_choose_tiles(self);
            const float waste = estimate_waste(self, speed) - (length == most ? allowance : 0);
            best = waste < least ? length : best;
            best_size = waste < least ? sizes[large] : best_size;
            least = fminf(waste, least);
        }
    }
    self->scratch_size = best_size;
    return best;
}
