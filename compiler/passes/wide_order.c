/* What moves values between instances: the zips of a tree, and pushes, which close up the lanes
 * that have an element. */
#include "passes/ordered.h"
#include "passes/wide.h"

#include <string.h>

/* With fewer lanes than this, no instruction set has a way to close them up. */
enum { FEWEST_COMPRESSED = 8 };

wide wide_zip(vectorizer *v, const ir_node *node) {
    const uint32_t lanes = wide_type(v, node->type.kind).lanes;
    const uint32_t count = wide_count(v, lanes);
    ir_node **x = wide_parts(v, wide_of(v, node->operands[0]), lanes);
    ir_node **y = wide_parts(v, wide_of(v, node->operands[1]), lanes);
    ir_node **both = ir_join(v->b, x, count, y, count);
    ir_node **parts = wide_new_parts(v, lanes);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t zipped = node->detail.index * count + i;
        ir_node *pair[2] = {x[zipped / 2], y[zipped / 2]};
        if (node->op == IR_ZIP)
            wide_pack(v->b, pair, 2);
        parts[i] = node->op == IR_ZIP
                       ? pair[zipped % 2]
                       : wide_unpack(v->b, both + (size_t)2 * i, 2, node->detail.index);
    }
    return (wide){.parts = parts};
}

/* ---- Pushes ---- */

typedef struct pusher {
    vectorizer *v;
    uint32_t param;
    const ir_element *element;
    uint32_t most;
    wide counts;  /* 0 in a lane that is not active */
    wide *values; /* the fields of each element */
    ir_node *cursor;
    ir_kind kind; /* where it compresses: of an element's scalars in memory, and how many */
    uint32_t width;
} pusher;

static ir_node *address_at(const pusher *p, ir_kind kind, ir_node *place) {
    return arrays_element(p->v->b, p->v->known, p->param, kind, &place, 1);
}

static void advance(pusher *p, ir_node *count) {
    p->cursor = ir_exact(p->v->b, IR_ADD, p->cursor, ir_convert(p->v->b, IR_I64, count));
}

/* An element of fields that differ goes as units of one size. */
static bool prepare_to_compress(pusher *p) {
    const ir_element *element = p->element;
    const bool is_dense = scatter_is_dense(element);
    p->kind = is_dense ? element->fields[0].kind : wide_unit_kind(element);
    p->width = element->size / ir_kind_size(p->kind);
    if (p->v->lanes < FEWEST_COMPRESSED || p->width > WIDE_MOST_JOINED)
        return false;
    const wide *fields = p->values;
    p->values = is_dense ? p->values : ARENA_ARRAY(&p->v->memory, wide, (size_t)p->most * p->width);
    for (size_t i = 0; !is_dense && i < p->most; i++)
        memcpy(p->values + i * p->width,
               wide_units(p->v, element, fields + i * element->field_count),
               p->width * sizeof(wide));
    return true;
}

static void store_compressed(pusher *p, ir_node *mask, ir_node **fields) {
    ir_builder *b = p->v->b;
    const uint32_t count = p->width;
    for (uint32_t i = 0; i < count; i++)
        fields[i] =
            ir_make(b, IR_COMPRESS, fields[i]->type, IR_NO_DETAIL, IR_LIST(fields[i], mask));
    wide_pack(b, fields, count);
    for (uint32_t i = 0; i < count; i++)
        ir_make(b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(arrays_offset(b, address_at(p, p->kind, p->cursor),
                                      (int64_t)i * fields[i]->type.lanes),
                        fields[i]));
    advance(p, ir_make(b, IR_TALLY, ir_scalar(IR_I32), IR_NO_DETAIL, IR_LIST(mask)));
}

/* Which lanes have an element, once each instance's elements lie side by side. */
static void find_masks(const pusher *p, uint32_t part, ir_type type, ir_node **masks) {
    vectorizer *v = p->v;
    if (p->most == 1) {
        const wide zero = wide_uniform(ir_int(v->b, IR_I32, 0));
        masks[0] = wide_parts(v, wide_binary(v, IR_NE, p->counts, zero), type.lanes)[part];
        return;
    }
    const ir_kind kind = type.lanes < v->lanes ? IR_I64 : IR_I32;
    ir_node *counts = wide_parts(v, wide_convert(v, kind, p->counts), type.lanes)[part];
    for (uint32_t i = 0; i < p->most; i++)
        masks[i] = ir_with_int(v->b, IR_SUB, counts, i + 1);
    wide_pack(v->b, masks, p->most);
    for (uint32_t i = 0; i < p->most; i++)
        masks[i] = ir_binary(v->b, IR_LE, ir_const(v->b, counts->type, 0), masks[i]);
}

static void push_registers(pusher *p) {
    vectorizer *v = p->v;
    const uint32_t count = p->width;
    const ir_type type = wide_type(v, ir_value_kind(p->kind));
    for (uint32_t part = 0; part < wide_count(v, type.lanes); part++) {
        ir_node *masks[WIDE_MOST_JOINED] = {0};
        ir_node *registers[WIDE_MOST_JOINED][WIDE_MOST_JOINED] = {{0}};
        find_masks(p, part, type, masks);
        for (uint32_t field = 0; field < count; field++) {
            ir_node *zipped[WIDE_MOST_JOINED] = {0};
            for (uint32_t i = 0; i < p->most; i++)
                zipped[i] = ir_bitcast(
                    v->b, type.kind, wide_parts(v, p->values[i * count + field], type.lanes)[part]);
            wide_pack(v->b, zipped, p->most);
            for (uint32_t i = 0; i < p->most; i++)
                registers[i][field] = zipped[i];
        }
        for (uint32_t i = 0; i < p->most; i++)
            store_compressed(p, masks[i], registers[i]);
    }
}

static void push_lane(pusher *p, uint32_t first, ir_node *lane) {
    ir_builder *b = p->v->b;
    const uint32_t count = p->element->field_count;
    for (uint32_t i = 0; i < p->most * count; i++) {
        const ir_field *field = &p->element->fields[i % count];
        const uint32_t offset = i / count * p->element->size + field->offset;
        ir_make(b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(arrays_offset(b, address_at(p, field->kind, p->cursor),
                                      offset / ir_kind_size(field->kind)),
                        wide_extract(p->v, p->values[i], first, lane)));
    }
    advance(p, wide_extract(p->v, p->counts, first, lane));
}

/* Half a register at a time, which lies within one part of a value of any width. */
static void push_lanes(pusher *p) {
    ir_builder *b = p->v->b;
    const uint32_t lanes = p->v->lanes / 2;
    for (uint32_t first = 0; first < p->v->width; first += lanes) {
        if (p->v->lanes < FEWEST_COMPRESSED) {
            for (uint32_t lane = 0; lane < lanes; lane++)
                push_lane(p, first, ir_int(b, IR_I32, lane));
            continue;
        }
        ir_node *const *arguments = ir_body(ir_open_for(b, ir_int(b, IR_I32, 0),
                                                        ir_int(b, IR_I32, lanes), 1, &p->cursor, 1))
                                        ->arguments;
        arguments[0]->name = "lane";
        p->cursor = arguments[1];
        push_lane(p, first, arguments[0]);
        p->cursor = ir_close(b, &p->cursor, 1)->control->results[0];
    }
}

void wide_push(vectorizer *v, const ir_node *node) {
    ir_builder *b = v->b;
    pusher p = {.v = v,
                .param = node->detail.param,
                .element = v->known->kernel->params[node->detail.param].element,
                .counts = wide_select(v, v->mask, wide_of(v, node->operands[0]),
                                      wide_uniform(ir_int(b, IR_I32, 0))),
                .values = ARENA_ARRAY(&v->memory, wide, node->operand_count)};
    p.most = (node->operand_count - 1) / p.element->field_count;
    for (uint32_t i = 1; i < node->operand_count; i++)
        p.values[i - 1] = wide_of(v, node->operands[i]);
    ir_node *counter = pushes_counter(b, p.param);
    p.cursor = ir_make(b, IR_LOAD, ir_scalar(IR_I64), IR_NO_DETAIL, IR_LIST(counter));
    (prepare_to_compress(&p) ? push_registers : push_lanes)(&p);
    ir_make(b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL, IR_LIST(counter, p.cursor));
}
