/* Memory accesses on a device. Those of one region that lie side by side in an aligned window of
 * memory become one. A window is only ever used whole, so nothing more is touched than before. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/arrays.h"
#include "passes/device.h"
#include "passes/scatter.h"
#include "passes/sum.h"

#include <stdlib.h>

enum { FARTHEST_OFFSET = 1 << 20, DEEPEST_SUM = 8 };

typedef struct window {
    int64_t offset;
    uint32_t count;
    uint32_t filled;
    ir_node *values[DEVICE_MOST_PACKED]; /* that were loaded, or are to be stored */
} window;

/* One scalar that is read or written. It lies `offset` scalars past the element whose x is the
 * terms of `root`. */
typedef struct access {
    const ir_node *node;
    uint32_t rank;
    ir_kind kind;
    sum root;
    int64_t offset;
    window *shared;
} access;

typedef struct packer {
    arena memory;
    const ir_kernel *kernel;
    pack_rules rules;
    access **by_id; /* one for a READ, and one for each field for a WRITE_AT */
    access **all;
    uint32_t count;
} packer;

static const ir_element *element_of(const packer *p, const ir_node *node) {
    return p->kernel->params[node->detail.param].element;
}

static bool may_be_view(const packer *p, const ir_node *node) {
    return p->rules.takes_views && p->kernel->params[node->detail.param].rank == 0;
}

/* ---- Finding the windows ---- */

static access describe(const packer *p, const ir_node *node, uint32_t rank, uint32_t index) {
    const ir_element *element = element_of(p, node);
    const int64_t later = index / element->field_count;
    const ir_field *field = &element->fields[index %= element->field_count];
    const ir_kind kind = node->op == IR_PUT ? scatter_stored_kind(element, index) : field->kind;
    const int64_t size = ir_kind_size(kind);
    const sum root = may_be_view(p, node)
                         ? (sum){.count = 1, .terms = {node->operands[0]}}
                         : sum_of(node->operands[0], FARTHEST_OFFSET / element->size, SUM_EXACT);
    const int64_t offset = (field->offset + (root.constant + later) * element->size) / size;
    return (access){node, rank, kind, root, offset, NULL};
}

static bool writes(const ir_node *node) {
    return node->op == IR_WRITE_AT || node->op == IR_PUT;
}

static void collect(const ir_node *node, void *state) {
    packer *p = state;
    if (node->op != IR_READ && !writes(node))
        return;
    const bool reads = node->op == IR_READ;
    const uint32_t count = reads ? 1 : node->operand_count - IR_AXES;
    access *own = p->by_id[node->id] = ARENA_ARRAY(&p->memory, access, count);
    for (uint32_t i = 0; i < count; i++) {
        own[i] = reads ? describe(p, node, node->operand_count, node->detail.index)
                       : describe(p, node, IR_AXES, i);
        ARENA_PUSH(&p->memory, p->all, p->count, &own[i]);
    }
}

static int order_of(int64_t x, int64_t y) {
    return (x > y) - (x < y);
}

/* Stores to a scatter array keep their order, so each has windows of its own. */
static int64_t sequence_of(const access *at) {
    return at->node->op == IR_PUT ? at->node->id : 0;
}

/* Zero for two accesses that differ in nothing but their offsets. */
static int compare_places(const access *x, const access *y) {
    const int64_t keys[][2] = {{(intptr_t)x->node->region, (intptr_t)y->node->region},
                               {x->node->op, y->node->op},
                               {x->node->detail.param, y->node->detail.param},
                               {sequence_of(x), sequence_of(y)},
                               {x->kind, y->kind},
                               {x->root.count, y->root.count},
                               {x->root.negative, y->root.negative}};
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(keys) && !order; i++)
        order = order_of(keys[i][0], keys[i][1]);
    for (uint32_t i = 0; i < x->root.count && !order; i++)
        order = order_of(x->root.terms[i]->id, y->root.terms[i]->id);
    for (uint32_t axis = 1; axis < x->rank && !order; axis++)
        order = order_of(x->node->operands[axis]->id, y->node->operands[axis]->id);
    return order;
}

static int compare_accesses(const void *first, const void *second) {
    const access *x = *(access *const *)first;
    const access *y = *(access *const *)second;
    const int order = compare_places(x, y);
    return order                    ? order
           : x->offset != y->offset ? order_of(x->offset, y->offset)
                                    : order_of(x->node->id, y->node->id);
}

/* The largest power of two, up to the widest access, that divides a number. */
static uint32_t power_in(uint64_t value) {
    return 1U << __builtin_ctzll(value | DEVICE_WIDEST_ACCESS);
}

static uint32_t known_factor(const ir_node *node, uint32_t depth) {
    if (ir_is_const(node))
        return power_in(node->detail.bits);
    if (node->op == IR_CONVERT && ir_is_integer(node->operands[0]->type.kind))
        return known_factor(node->operands[0], depth);
    if (node->op == IR_AND && ir_is_const(node->operands[1]))
        return power_in(node->operands[1]->detail.bits);
    const ir_node *loop = node->op == IR_ARGUMENT ? node->region->owner : NULL;
    if (loop && loop->op == IR_FOR && node->detail.index == 0 && depth < DEEPEST_SUM)
        return power_in(loop->detail.index | known_factor(loop->operands[0], depth + 1));
    if (depth == DEEPEST_SUM || (node->op != IR_ADD && node->op != IR_SUB && node->op != IR_MUL))
        return 1;
    const uint64_t x = known_factor(node->operands[0], depth + 1);
    const uint64_t y = known_factor(node->operands[1], depth + 1);
    return power_in(node->op == IR_MUL ? x * y : x | y);
}

static uint32_t alignment_of(const packer *p, const access *at) {
    uint64_t factors = p->rules.alignments && at->root.count ? 0 : 1;
    for (uint32_t i = 0; i < at->root.count; i++)
        factors |= known_factor(at->root.terms[i], 0);
    return power_in(factors * element_of(p, at->node)->size);
}

/* Whether the sorted access `index` is among the `count` scalars from `start` on. */
static bool lies_within(const packer *p, uint32_t index, const access *start, uint32_t count) {
    return index < p->count && compare_places(start, p->all[index]) == 0 &&
           p->all[index]->offset < start->offset + count;
}

/* The scalars of the window that the sorted accesses make from `first` on. Several reads may be of
 * the same scalar. */
static uint32_t window_length(const packer *p, uint32_t first) {
    const access *start = p->all[first];
    const uint32_t alignment = alignment_of(p, start);
    uint32_t run = 1;
    for (uint32_t i = first + 1; run < DEVICE_MOST_PACKED && lies_within(p, i, start, run + 1); i++)
        run = (uint32_t)(p->all[i]->offset - start->offset) + 1;
    uint32_t length = 1;
    while (2 * length <= run && 2 * length * ir_kind_size(start->kind) <= alignment &&
           start->offset % (2 * length) == 0)
        length *= 2;
    return length;
}

static void find_windows(packer *p) {
    if (p->count)
        qsort(p->all, p->count, sizeof(access *), compare_accesses);
    for (uint32_t first = 0; first < p->count;) {
        const access *start = p->all[first];
        window *shared = ARENA_NEW(&p->memory, window);
        *shared = (window){.offset = start->offset, .count = window_length(p, first)};
        const uint32_t bytes = shared->count * ir_kind_size(start->kind);
        const uint32_t param = start->node->detail.param;
        if (bytes > power_in(element_of(p, start->node)->size) &&
            bytes > p->rules.alignments[param])
            p->rules.alignments[param] = (uint8_t)bytes;
        while (lies_within(p, first, start, shared->count))
            p->all[first++]->shared = shared;
    }
}

/* ---- Addresses ---- */

/* Terms that change least often are added first, so that the builder can lift them out of loops.
 * Among the others y comes last, since that is all in which the rows of a tile differ. */
static ir_node *add_terms(ir_builder *b, ir_node *address, ir_node **terms) {
    static const uint32_t order[IR_AXES] = {3, 2, 0, 1};
    ir_node *offset = NULL;
    for (uint32_t depth = 0; depth <= b->region->depth; depth++) {
        for (uint32_t i = 0; i < IR_AXES; i++) {
            ir_node *term = terms[order[i]];
            if (term && term->region->depth == depth)
                offset = offset ? ir_exact(b, IR_ADD, offset, term) : term;
        }
    }
    return offset ? ir_binary(b, IR_OFFSET, address, offset) : address;
}

static ir_node *resized(ir_builder *b, uint32_t param, uint32_t axis, ir_node *position) {
    ir_node *scale = ir_launch_input(b, IR_INPUT_SCALE, param, axis);
    return ir_with_int(b, IR_SHR, ir_exact(b, IR_MUL, ir_convert(b, IR_I64, position), scale), 32);
}

/* On the way the terms may wrap, though they end close to the subscript. */
static ir_node *address_of(ir_rewriter *r, const access *at) {
    const packer *p = r->state;
    ir_builder *b = r->b;
    const uint32_t param = at->node->detail.param;
    const ir_role role = p->kernel->params[param].role;
    const ir_kind kind = p->rules.kind;
    const arrays known = {.kernel = p->kernel, .any_step = may_be_view(p, at->node)};
    ir_node *terms[IR_AXES] = {0};
    for (uint32_t axis = 0; axis < at->rank; axis++) {
        ir_node *subscript =
            axis ? ir_mapped(r, at->node->operands[axis]) : sum_build_terms(r, &at->root, kind);
        if (known.any_step && role == IR_ROLE_IN && axis < 2)
            subscript = resized(b, param, axis, subscript);
        terms[axis] =
            ir_exact(b, IR_MUL, ir_convert(b, kind, subscript),
                     ir_convert(b, kind, arrays_stride(b, &known, param, at->kind, axis)));
    }
    const ir_space space =
        role == IR_ROLE_IN || role == IR_ROLE_GATHER ? IR_SOURCE : IR_DESTINATION;
    ir_node *data =
        ir_input_of(b, (ir_type){(uint8_t)at->kind, 1, (uint8_t)space}, IR_INPUT_DATA, param, 0);
    return arrays_offset(b, add_terms(b, data, terms), at->shared->offset);
}

/* ---- Loads and stores ---- */

void pack_load(ir_builder *b, ir_node *address, uint32_t count, ir_node **values) {
    const ir_type scalar = ir_scalar(ir_value_kind(address->type.kind));
    if (count == 1) {
        values[0] = ir_make(b, IR_LOAD, scalar, IR_NO_DETAIL, IR_LIST(address));
        return;
    }
    const ir_type type = {address->type.kind, (uint8_t)count, IR_VALUE};
    ir_node *packed = ir_make(b, IR_LOAD_PACKED, type, IR_NO_DETAIL, IR_LIST(address));
    for (uint32_t i = 0; i < count; i++)
        values[i] = ir_make(b, IR_MEMBER, scalar, (ir_detail){.index = i}, IR_LIST(packed));
}

void pack_store(ir_builder *b, ir_node *address, uint32_t count, ir_node *const *values) {
    ir_make(b, count == 1 ? IR_STORE : IR_STORE_PACKED, ir_scalar(IR_VOID), IR_NO_DETAIL,
            ir_join(b, &address, 1, values, count), 1 + count);
}

static bool copy_from_memory(ir_rewriter *r, const ir_node *copy) {
    const packer *p = r->state;
    const access *at = p->by_id[copy->operands[1]->id];
    ir_node *from = arrays_offset(r->b, address_of(r, at), at->offset - at->shared->offset);
    ir_make(r->b, IR_COPY, copy->type, IR_NO_DETAIL,
            IR_LIST(ir_mapped(r, copy->operands[0]), from));
    return true;
}

/* A window is loaded for the first of its reads, and stored for the last of its writes. */
static bool visit(ir_rewriter *r, const ir_node *node) {
    const packer *p = r->state;
    const access *at = p->by_id[node->id];
    if (node->op == IR_READ) {
        if (!at->shared->values[0] && at->shared->count == 1)
            at->shared->values[0] =
                ir_make(r->b, IR_LOAD, node->type, (ir_detail){.kind = node->detail.kind},
                        IR_LIST(address_of(r, at)));
        else if (!at->shared->values[0])
            pack_load(r->b, address_of(r, at), at->shared->count, at->shared->values);
        return ir_map(r, node, at->shared->values[at->offset - at->shared->offset]);
    }
    if (node->op == IR_COPY)
        return copy_from_memory(r, node);
    for (uint32_t i = IR_AXES; writes(node) && i < node->operand_count; i++, at++) {
        window *shared = at->shared;
        shared->values[at->offset - shared->offset] =
            ir_bitcast(r->b, ir_value_kind(at->kind), ir_mapped(r, node->operands[i]));
        if (++shared->filled == shared->count)
            pack_store(r->b, address_of(r, at), shared->count, shared->values);
    }
    return writes(node);
}

ir_function *pass_pack(const ir_function *source, const ir_kernel *kernel, pack_rules rules) {
    packer p = {.kernel = kernel, .rules = rules};
    p.by_id = ARENA_ARRAY(&p.memory, access *, source->node_count);
    ir_walk(source->body, collect, &p);
    find_windows(&p);
    ir_function *result = ir_rewrite(source, visit, &p);
    arena_release(&p.memory);
    return result;
}
