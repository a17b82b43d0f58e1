/* Chooses a chain's length and tiles, from shapes alone: a fold at its end adds tile by tile, and
 * must give the same bits on any number of threads. */
#include "calls/target.h"
#include "core/error.h"
#include "core/integer.h"
#include "cpu/cache.h"
#include "cpu/launch.h"
#include "pipeline/chain.h"

#include <math.h>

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

static bool has_plain_roles(const sk_kernel *kernel) {
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (kernel->params[param].role == SK_ROLE_SCATTER) {
            return false;
        }
    }
    return kernel->order == NULL && kernel->param_count <= CHAIN_MOST_PARAMS &&
           !(kernel->flags & SK_KERNEL_PRINTS);
}

static int find_product(const chain *self, const value *wanted) {
    for (uint32_t index = self->product_count; wanted != NULL && index-- > 0;) {
        if (self->products[index].value == wanted) {
            return (int)index;
        }
    }
    return CHAIN_NONE;
}

static bool is_usable(const chain_stage *stage, uint32_t param) {
    const launch_operand *const operand = &stage->operands[param];
    const sk_role role = stage->call.kernel->params[param].role;
    value *const old = stage->queued->arguments[param].before;
    if (operand->stream == NULL) {
        return true;
    }
    if (role == SK_ROLE_INOUT && old == NULL) { /* a view, which has no old value apart from it */
        return false;
    }
    if (stage->reads[param] != CHAIN_NONE) {
        return operand->stream->count > 0 &&
               (role == SK_ROLE_GATHER || operand->stream->count == stage->call.count) &&
               !operand->resized;
    }
    return !operand->resized && !operand->stands_in && cpu_takes_in_place(operand->stream) &&
           (old == NULL || cpu_takes_in_place(value_stream(old)));
}

static int64_t count_bytes(const chain_stage *stage) {
    int64_t bytes = 0;
    for (uint32_t param = 0; param < stage->call.kernel->param_count; param++) {
        const sk_stream *const stream = stage->operands[param].stream;
        bytes += stream != NULL ? (int64_t)route_bytes(&stream->way) : 0;
    }
    return bytes;
}

static void add_products(chain *self, chain_stage *stage) {
    for (uint32_t param = 0; param < stage->call.kernel->param_count; param++) {
        stage->writes[param] = CHAIN_NONE;
        if (launch_role_is_output(stage->call.kernel->params[param].role)) {
            stage->writes[param] = (int)self->product_count;
            self->products[self->product_count++] = (chain_product){
                .value = stage->queued->arguments[param].after, .stage = self->length};
        }
    }
}

/* Code that packs its arrays in scratch does that once for a tall box, and not for each tile. */
static bool add_stage(chain *self, queued_call *queued) {
    const sk_kernel *const kernel = queued->kernel;
    chain_stage *const stage = &self->stages[self->length];
    sk_target_id target = SK_TARGET_SCALAR;
    if (queued->is_alone || !has_plain_roles(kernel) ||
        self->product_count + kernel->param_count > CHAIN_MOST_PRODUCTS ||
        target_choose(kernel, &target) != SK_OK || target != self->target ||
        kernel->code[target].variants[0].scratch > 0) {
        return false;
    }
    stage->queued = queued;
    queue_arguments(queued, stage->args);
    launch_start(&stage->call, kernel, stage->args, stage->arrays, stage->operands);
    if (launch_bind(&stage->call) != SK_OK || stage->call.count == 0 ||
        layout_count(stage->call.regions) > 1 ||
        (self->ranks != NULL && !chain_ranks_accept(self, stage))) {
        return false;
    }
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        stage->reads[param] = find_product(self, queued->arguments[param].before);
        if (!is_usable(stage, param)) {
            return false;
        }
    }
    const float count = (float)stage->call.count;
    stage->cycles = fmaxf((float)cpu_estimate_work(&stage->call, target) / OPERATIONS_PER_CYCLE,
                          (float)count_bytes(stage) / NEAR_BYTES_PER_CYCLE) /
                    count;
    add_products(self, stage);
    self->length++;
    return true;
}

/* ---- Scratch ---- */

static void find_readers(chain *self, sk_run *run) {
    for (uint32_t index = 0; index < self->product_count; index++) {
        chain_product *const product = &self->products[index];
        product->last_reader = product->stage;
        product->is_kept =
            product->value->state == VALUE_VIEW ||
            product->value->holders > queue_count_uses(run->queue, self->length, product->value);
    }
    for (uint32_t index = 0; index < self->length; index++) {
        chain_stage *const stage = &self->stages[index];
        stage->feeds = false;
        for (uint32_t param = 0; param < stage->call.kernel->param_count; param++) {
            if (stage->reads[param] != CHAIN_NONE) {
                self->products[stage->reads[param]].last_reader = index;
                self->stages[self->products[stage->reads[param]].stage].feeds = true;
            }
        }
    }
}

static bool updates_in_place(const chain *self, uint32_t index, uint32_t param) {
    const chain_stage *const stage = &self->stages[index];
    const int old = stage->reads[param];
    bool is_free = old != CHAIN_NONE && self->products[old].last_reader == index;
    for (uint32_t other = 0; is_free && other < stage->call.kernel->param_count; other++) {
        is_free = other == param || stage->reads[other] != old;
    }
    return is_free;
}

/* Products take turns in the areas of scratch. `busy` says until which stage each is taken. */
static void choose_area(chain *self, uint32_t index, uint32_t param, uint32_t *busy) {
    const chain_stage *const stage = &self->stages[index];
    chain_product *const product = &self->products[stage->writes[param]];
    product->area = product->follows = CHAIN_NONE;
    if (product->is_kept && !stage->feeds) {
        return;
    }
    uint32_t area = 0;
    if (updates_in_place(self, index, param)) {
        product->follows = stage->reads[param];
        area = (uint32_t)self->products[product->follows].area;
    } else {
        while (area < self->area_count && busy[area] >= index) {
            area++;
        }
    }
    self->area_count += area == self->area_count ? 1 : 0;
    busy[area] = product->last_reader;
    product->area = (int)area;
}

/* ---- Tiles ---- */

static void cut_to_length(chain *self, sk_run *run, uint32_t length) {
    uint32_t busy[CHAIN_MOST_PRODUCTS];
    self->length = length;
    self->product_count = self->area_count = 0;
    for (uint32_t index = 0; index < length; index++) {
        for (uint32_t param = 0; param < self->stages[index].call.kernel->param_count; param++) {
            self->product_count += self->stages[index].writes[param] != CHAIN_NONE;
        }
    }
    find_readers(self, run);
    for (uint32_t index = 0; index < length; index++) {
        for (uint32_t param = 0; param < self->stages[index].call.kernel->param_count; param++) {
            if (self->stages[index].writes[param] != CHAIN_NONE) {
                choose_area(self, index, param, busy);
            }
        }
    }
}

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

/* Rows stay long enough to stream, and the other sides are about equal, for the least surface. */
static void choose_tiles(chain *self) {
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
static uint32_t choose_length(chain *self, sk_run *run) {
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
        cut_to_length(self, run, length);
        if (loses_by_copies(self, speed)) {
            continue;
        }
        for (int large = 0; large < 2; large++) {
            self->scratch_size = sizes[large];
            choose_tiles(self);
            const float waste = estimate_waste(self, speed) - (length == most ? allowance : 0);
            best = waste < least ? length : best;
            best_size = waste < least ? sizes[large] : best_size;
            least = fminf(waste, least);
        }
    }
    self->scratch_size = best_size;
    return best;
}

/* All ranks plan for the first one's share, which is a largest, and take the shortest plan. */
static sk_status settle_length(chain *self, sk_run *run, uint32_t *length, uint32_t *most) {
    if (self->ranks != NULL && self->length > 0) {
        const int64_t *const extent = self->stages[0].call.frame.extent;
        self->axis = sheet_axis(extent);
        self->share = holding_of(holding_even(extent[self->axis], self->ranks->count), 0);
    }
    *length = self->length < 2 ? self->length : choose_length(self, run);
    return self->ranks != NULL ? chain_ranks_take_least(self->ranks, length, most) : SK_OK;
}

sk_status chain_plan(chain *self, sk_run *run) {
    self->target = run->target;
    self->ranks = run->ranks;
    self->length = self->product_count = 0;
    while (self->length < run->queued && self->length < CHAIN_MOST_STAGES &&
           add_stage(self, run->queue[self->length]) &&
           self->stages[self->length - 1].call.kernel->fold_count == 0) {
    }
    uint32_t most = self->length;
    uint32_t length = 0;
    ERROR_TRY(settle_length(self, run, &length, &most));
    if (length < 2) {
        self->length = 0;
        for (uint32_t index = 1; index < most; index++) {
            run->queue[index]->starts_no_chain = run->queue[index]->kernel == run->queue[0]->kernel;
        }
        return SK_OK;
    }
    cut_to_length(self, run, length);
    choose_tiles(self);
    self->traffic = 0;
    for (uint32_t index = 0; index < self->length; index++) {
        self->traffic += (size_t)(count_traffic(self, index) * covered_part(self));
    }
    return SK_OK;
}
