/* The range analysis. Extents and scalars are known only at launch, so its answers are code: nodes
 * of a function for the host, which say between which values each integer stays over a box. */
#ifndef STREAMCC_PASSES_RANGE_H
#define STREAMCC_PASSES_RANGE_H

#include "ir/rewrite.h"
#include "passes/depend.h"

typedef struct range {
    ir_node *lo; /* i64, like hi, which is included; null where nothing useful is known */
    ir_node *hi;
    ir_node *valid;           /* bool: nothing wraps on the way, so the bounds hold */
    const ir_node *inputs[2]; /* the values whose ranges these follow from */
    depend_set sources;
    uint32_t height;
    bool reached; /* some instance does take each bound */
} range;

typedef struct range_analysis {
    ir_builder b;
    /* Its map has the value of each node that the launch alone decides, and null for others. */
    ir_rewriter host;
    const depend_set *sets;
    range *ranges; /* by id */
    bool whole_domain;
} range_analysis;

/* Starts a host function about the box that it is given, or about the whole domain. */
void range_start(range_analysis *a, const ir_function *kernel, bool whole_domain);

/* Ends the function, which yields `result` unless that is null. */
ir_function *range_finish(range_analysis *a, ir_node *result);

/* A launch's value on which all targets agree, or null. */
ir_node *range_value(range_analysis *a, const ir_node *node);

range range_of(range_analysis *a, const ir_node *node);

/* Whether the bounds lie within 0 .. extent - 1. */
ir_node *range_inside(range_analysis *a, range index, ir_node *extent);

#endif
