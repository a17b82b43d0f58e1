/* Binds the calls that could be chained, and gives their products areas of scratch. */
#include "calls/target.h"
#include "core/error.h"
#include "cpu/launch.h"
#include "pipeline/chain.h"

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
    stage->cycles = chain_stage_cycles(self, stage);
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

void chain_cut(chain *self, sk_run *run, uint32_t length) {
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

/* ---- The whole ---- */

/* All ranks plan for the first one's share, which is a largest, and take the shortest plan. */
static sk_status settle_length(chain *self, sk_run *run, uint32_t *length, uint32_t *most) {
    if (self->ranks != NULL && self->length > 0) {
        const int64_t *const extent = self->stages[0].call.frame.extent;
        self->axis = sheet_axis(extent);
        self->share = holding_of(holding_even(extent[self->axis], self->ranks->count), 0);
    }
    *length = self->length < 2 ? self->length : chain_choose_length(self, run);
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
    chain_cut(self, run, length);
    chain_choose_tiles(self);
    self->traffic = chain_traffic(self);
    return SK_OK;
}
