/* Draws the shapes and data of a call, as conventions.h promises them. */
#define _DEFAULT_SOURCE
#include "launch.h"

#include "conventions.h"
#include "ir/arith.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNED_ROW = 4 };

/* ---- Shapes ---- */

static void choose_domain(launch *self, launch_kind kind, dice *d) {
    static const uint32_t large[IR_AXES][IR_AXES][2] = {{{300, 1300}},
                                                        {{141, 200}, {17, 22}},
                                                        {{137, 150}, {11, 13}, {2, 3}},
                                                        {{35, 141}, {5, 10}, {2, 3}, {2, 2}}};
    const uint32_t long_axis = dice_below(d, self->rank);
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        const uint32_t *range = large[self->rank - 1][axis];
        if (axis >= self->rank)
            self->domain[axis] = 1;
        else if (kind == LAUNCH_LARGE)
            self->domain[axis] = dice_between(d, range[0], range[1]);
        else if (kind == LAUNCH_ALIGNED)
            self->domain[axis] = axis == 0 ? ALIGNED_ROW * dice_between(d, 2, 36)
                                           : dice_between(d, 2, axis == 1 ? 20 : 2);
        else if (kind == LAUNCH_ODD && long_axis == 1 && axis < 2) /* short rows */
            self->domain[axis] = axis == 0 ? dice_between(d, 1, 6) : dice_between(d, 9, 50);
        else if (kind == LAUNCH_ODD)
            self->domain[axis] = dice_between(d, 1, axis == 0 ? 70 : 24 / (axis * self->rank));
        else
            self->domain[axis] = axis == long_axis ? dice_below(d, 20) : 1;
    }
    self->length = dice_below(d, kind == LAUNCH_LARGE ? 24 : kind == LAUNCH_THIN ? 300 : 80);
}

/* Loops are run in blocks and rows in bands, each of about a thousand. */
static void stretch_product(launch *self, dice *d) {
    const uint32_t form = dice_below(d, 100);
    if (self->rank != 2 || form >= 35) {
        self->length = dice_below(d, 70);
        return;
    }
    const bool deep = form < 25;
    self->domain[0] = dice_between(d, 65, 75);
    self->domain[1] = deep ? dice_between(d, 13, 26) : dice_between(d, 1030, 1060);
    self->length = deep ? dice_between(d, 1025, 1040) : dice_below(d, 4);
}

/* A CPU keeps an order in blocks of some thousands, and a device in tiles. */
static void stretch_order(launch *self, dice *d) {
    if (ir_contains(self->kernel->body->body, ir_is_loop))
        return;
    const uint32_t axis = self->rank == 1 ? 0 : dice_below(d, 2);
    self->domain[axis] *= 1 + dice_between(d, 17000, 40000) / ir_position_count(self->domain);
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* How far subscripts are likely to go. A factor may be read transposed. */
static int64_t reach_of(const launch *self, const ir_param *gather, uint32_t axis) {
    if (gather->rank > 2)
        return self->domain[axis];
    const int64_t across = self->domain[1 - axis];
    const bool turns = kernel_style(self->kernel->name) == STYLE_PRODUCT && across <= 300;
    return larger(larger(self->domain[axis], self->length), turns ? across : 0);
}

static void choose_gather(const launch *self, const ir_param *param, int64_t *extent, dice *d) {
    const uint32_t form = dice_below(d, 100);
    for (uint32_t axis = 0; axis < param->rank; axis++) {
        const int64_t domain = self->domain[axis];
        const int64_t reach = reach_of(self, param, axis);
        if (param->name[0] == ROOMY_LETTER)
            extent[axis] = reach + MARGIN + 1 + (form < 30 ? dice_below(d, 4) : 0);
        else if (form < 50 && kernel_style(self->kernel->name) != STYLE_PRODUCT)
            extent[axis] = domain;
        else if (form < 75)
            extent[axis] = reach + dice_below(d, 12);
        else
            extent[axis] = dice_below(d, axis == 0 ? 40 : 12) + (form < 90);
    }
}

/* Some have room for a run from each instance, or for the domain transposed. */
static void widen_scatter(const launch *self, uint32_t rank, int64_t *extent, dice *d) {
    const uint32_t form = dice_below(d, 100);
    for (uint32_t axis = 0; axis < rank && form < 60; axis++)
        extent[axis] = self->domain[axis];
    if (form < 40)
        extent[0] *= dice_percent(d, 70) ? 5 : 16;
    else if (form < 60 && rank > 1 && self->domain[0] * self->domain[1] < 10000)
        extent[0] = extent[1] = larger(self->domain[0], self->domain[1]);
}

/* Whether this input alone gives the domain, so that it must not be broadcast. */
static bool gives_domain(const ir_kernel *kernel, const ir_param *input) {
    for (const ir_param *p = kernel->params; p < kernel->params + kernel->param_count; p++)
        if (p->role == IR_ROLE_OUT || p->role == IR_ROLE_INOUT ||
            (p->role == IR_ROLE_IN && p < input))
            return false;
    return true;
}

static int64_t some_divisor(int64_t extent, dice *d) {
    for (int64_t divisor = 2; divisor < extent; divisor++)
        if (extent % divisor == 0 && dice_percent(d, 40))
            return dice_percent(d, 50) ? divisor : extent / divisor;
    return 1;
}

/* Gives the rank. */
static uint32_t choose_extents(const launch *self, const ir_param *param, int64_t *extent,
                               dice *d) {
    const bool single = param->role == IR_ROLE_VALUE || param->role == IR_ROLE_REDUCE ||
                        param->role == IR_ROLE_PUSH_COUNT;
    const bool shrinks =
        param->role == IR_ROLE_REDUCE_STREAM ||
        (param->role == IR_ROLE_IN && dice_percent(d, 25) && !gives_domain(self->kernel, param));
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        const bool one = single || param->rank > 0 || (shrinks && dice_percent(d, 60));
        extent[axis] = one ? 1 : self->domain[axis];
        if (param->role == IR_ROLE_REDUCE_STREAM && dice_percent(d, 40))
            extent[axis] = some_divisor(self->domain[axis], d);
    }
    if (param->role == IR_ROLE_VOUT) /* now and then too short */
        extent[0] = dice_percent(d, 10) ? extent[0] / 3 : extent[0] * 4 + dice_below(d, 3);
    if (param->rank == 0)
        return self->rank;
    choose_gather(self, param, extent, d);
    if (param->name[0] == SCATTER_LETTER)
        widen_scatter(self, param->rank, extent, d);
    return param->rank;
}

/* Gives the size. Some arrays have padded rows. */
static size_t choose_strides(ir_array *array, const ir_element *element, dice *d) {
    const int64_t padding = dice_percent(d, 20) ? dice_between(d, 1, 5) * element->alignment : 0;
    int64_t stride = element->size;
    int64_t size = element->size;
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        array->stride[axis] = stride;
        size += (array->extent[axis] - 1) * stride;
        stride = stride * array->extent[axis] + padding;
    }
    return ir_position_count(array->extent) ? (size_t)size : 0;
}

/* ---- Data ---- */

static uint64_t random_real(ir_kind kind, bool special, dice *d) {
    static const double specials[] = {0,      -0.0,  INFINITY, -INFINITY, NAN,    1e-40,
                                      1e-310, -1e30, 3e38,     0x1p31,    0x1p63, 1e15};
    if (special && dice_percent(d, 4))
        return ir_bits_of_real(kind, DICE_PICK(d, specials));
    if (dice_percent(d, 15))
        return ir_bits_of_real(kind, ((double)dice_below(d, 17) - 6) / 2);
    const double unit = (double)(int64_t)dice_bits(d) * 0x1p-63;
    return ir_bits_of_real(kind, unit * (dice_percent(d, 85) ? 3 : 100));
}

static uint64_t random_integer(ir_kind kind, dice *d) {
    const uint32_t form = dice_below(d, 100);
    if (form < 60)
        return (uint64_t)dice_below(d, 30) - 5;
    if (form < 65) /* beside the ends of the type */
        return (UINT64_C(1) << (8 * ir_kind_size(kind) - 1)) - dice_below(d, 2);
    return dice_bits(d) >> (form < 85 ? 0 : 56);
}

static void fill_element(const launch *self, const ir_element *element, char *at, dice *d) {
    for (uint32_t i = 0; i < element->field_count; i++) {
        const ir_field *field = &element->fields[i];
        ir_store_field(field, at,
                       ir_is_real(field->kind) ? random_real(field->kind, self->special, d)
                                               : random_integer(field->kind, d));
    }
}

/* A field does not tell a bool from a uchar, but the names of the types do. */
static void mend_bools(const ir_element *element, char *at) {
    for (uint32_t i = 0; strncmp(element->name, "bool", 4) == 0 && i < element->size; i++)
        at[i] &= 1;
    for (uint32_t i = 0; i < element->member_count; i++) {
        const ir_member *member = &element->members[i];
        uint32_t count = 1;
        for (uint32_t axis = 0; axis < member->rank; axis++)
            count *= member->lengths[axis];
        for (uint32_t k = 0; k < count; k++)
            mend_bools(member->element, at + member->offset + k * member->element->size);
    }
}

static void fill(const launch *self, const ir_param *param, const ir_array *array, dice *d) {
    int64_t at[IR_AXES] = {0};
    for (int64_t left = ir_position_count(array->extent); left > 0; left--) {
        fill_element(self, param->element, ir_element_at(array, at), d);
        mend_bools(param->element, ir_element_at(array, at));
        ir_next_position(at, array->extent);
    }
    if (param->role == IR_ROLE_VALUE && strcmp(param->name, LENGTH_NAME) == 0)
        ir_store_field(param->element->fields, array->data, (uint64_t)self->length);
}

/* ---- Memory ---- */

static void protect(const buffer *memory, int access) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (memory->mapping == MAP_FAILED ||
        mprotect(memory->mapping + page, memory->mapped - 2 * page, access) != 0) {
        perror("cannot map a buffer");
        abort();
    }
}

/* Gives the first byte, or the last, a neighbour that faults. */
static void *map(buffer *memory, bool at_end) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t usable = (memory->size + page - 1) / page * page;
    memory->mapped = usable + 2 * page;
    memory->mapping = mmap(NULL, memory->mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    protect(memory, PROT_READ | PROT_WRITE);
    memset(memory->mapping + page, 0xa5, usable);
    return memory->mapping + page + (at_end ? usable - memory->size : 0);
}

launch launch_new(const ir_kernel *kernel, launch_kind kind) {
    const dice start = dice_named((dice){2 + (uint64_t)kind}, kernel->name);
    dice d = start;
    launch self = {.kernel = kernel, .rank = domain_rank(kernel->name)};
    self.special = dice_percent(&d, 50);
    self.dice = dice_named(start, "views");
    self.has_views = dice_percent(&self.dice, 35);
    choose_domain(&self, kind, &d);
    if (kind == LAUNCH_LARGE && kernel_style(kernel->name) == STYLE_PRODUCT)
        stretch_product(&self, &d);
    else if (kind == LAUNCH_LARGE && ir_keeps_order(kernel))
        stretch_order(&self, &d);
    self.arrays = ARENA_ARRAY(&self.memory, ir_array, kernel->param_count);
    self.buffers = ARENA_ARRAY(&self.memory, buffer, kernel->param_count);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const ir_param *param = &kernel->params[i];
        if (param->role == IR_ROLE_DOMAIN)
            continue;
        d = dice_named(start, param->name);
        self.buffers[i].rank = choose_extents(&self, param, self.arrays[i].extent, &d);
        if (kind == LAUNCH_ALIGNED && param->rank > 0)
            self.arrays[i].extent[0] += -self.arrays[i].extent[0] & (ALIGNED_ROW - 1);
        self.buffers[i].size = choose_strides(&self.arrays[i], param->element, &d);
        self.arrays[i].data = map(&self.buffers[i], dice_percent(&d, 65));
        fill(&self, param, &self.arrays[i], &d);
        if (!role_is_destination(param->role))
            protect(&self.buffers[i], PROT_READ);
    }
    return self;
}

void launch_release(launch *self) {
    for (uint32_t i = 0; i < self->kernel->param_count; i++)
        if (self->buffers[i].mapping)
            munmap(self->buffers[i].mapping, self->buffers[i].mapped);
    arena_release(&self->memory);
}
