/* What depends on what in a function as the front end makes it. A variable is one node of the
 * graph, so all that is ever stored in it reaches all that is ever read from it. */
#ifndef STREAMCC_LOWER_FLOW_H
#define STREAMCC_LOWER_FLOW_H

#include "ir/ir.h"

typedef enum flow_way { FLOW_TO_USERS, FLOW_TO_SOURCES } flow_way;

typedef struct flow_graph {
    arena *memory;
    uint32_t node_count;
    struct flow_edge **edges[2]; /* by flow_way and by id */
    uint32_t *pending;
} flow_graph;

flow_graph flow_analyse(const ir_function *function, arena *memory);

/* A set of nodes, by id, that starts empty. */
bool *flow_new_set(const flow_graph *graph);

/* Adds a node to the set, and all that it leads to. */
void flow_spread(const flow_graph *graph, flow_way way, const ir_node *from, bool *set);

#endif
