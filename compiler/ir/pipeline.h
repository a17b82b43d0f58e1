/* Pipelines. The body of one is scalar code for the host, whose STEP and QUERY nodes work on
 * streams. Those are held in numbered slots, of which the first are the parameters. */
#ifndef STREAMCC_IR_PIPELINE_H
#define STREAMCC_IR_PIPELINE_H

#include "ir/module.h"

/* What a step does, with what it is given. streamrt/pipeline.h has a function for each. */
typedef enum ir_action {
    IR_DO_BOX,       /* view, parent, origin, shape */
    IR_DO_STRIDE,    /* view, parent, steps */
    IR_DO_RESHAPE,   /* view, parent, shape */
    IR_DO_TRANSPOSE, /* view, parent */
    IR_DO_RESIZE,    /* view, parent, shape */
    IR_DO_GRID,      /* view, shape */
    IR_DO_NEW,       /* stream, shape: it holds zeros */
    IR_DO_CALL,      /* an argument for each parameter of `kernel` */
    IR_DO_SWAP,      /* two streams */
    IR_DO_ASSIGN,    /* to, from */
    IR_DO_CLEAR,     /* a stream, which is set to zeros */
    IR_DO_APART,     /* two streams, which may not overlap */
    IR_DO_DROP,      /* a stream whose contents are never read again */
    IR_DO_GIVE,      /* a scalar parameter, and its last value */
    IR_ASK_EXTENT,   /* i64: of a stream, along the axis that is the QUERY's `index` */
    IR_ASK_FIELD,    /* that field of a stream's only element */
    IR_ACTION_COUNT
} ir_action;

static inline bool ir_action_makes_view(ir_action action) {
    return action <= IR_DO_GRID;
}

const char *ir_action_name(ir_action action);

typedef enum ir_given_kind {
    IR_GIVEN_STREAM,   /* `slot`; a kernel's scalar result goes to a stream of one element */
    IR_GIVEN_SHAPE_OF, /* `slot` */
    IR_GIVEN_SHAPE,    /* the operands are its i64 extents, slowest first */
    IR_GIVEN_VALUE     /* the operands are the fields of an `element` */
} ir_given_kind;

typedef struct ir_given {
    ir_given_kind kind;
    uint32_t slot;
    uint32_t first; /* among the node's operands */
    uint32_t count;
    const ir_element *element;
} ir_given;

struct ir_step {
    ir_action action;
    const ir_kernel *kernel;
    const ir_given *given;
    uint32_t given_count;
};

typedef struct ir_slot {
    const char *name;
    const ir_element *element;
    uint32_t root; /* the slot whose elements a view has; any other slot is its own root */
} ir_slot;

struct ir_pipeline {
    const ir_slot *slots;
    uint32_t slot_count;
};

static inline bool ir_role_is_source(ir_role role) {
    return role == IR_ROLE_IN || role == IR_ROLE_GATHER;
}

/* Whether a kernel sets every element of the argument, and reads none. */
static inline bool ir_role_replaces(ir_role role) {
    return role == IR_ROLE_OUT || role == IR_ROLE_REDUCE || role == IR_ROLE_REDUCE_STREAM ||
           role == IR_ROLE_PUSH_COUNT;
}

#endif
