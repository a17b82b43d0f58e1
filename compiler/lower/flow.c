/* The graph of dependences, of data and of control alike. */
#include "lower/flow.h"

typedef struct flow_edge {
    uint32_t to;
    struct flow_edge *next;
} flow_edge;

static void connect(flow_graph *graph, const ir_node *source, const ir_node *user) {
    if (ir_is_const(source))
        return;
    flow_edge *pair = ARENA_ARRAY(graph->memory, flow_edge, 2);
    pair[0] = (flow_edge){user->id, graph->edges[FLOW_TO_USERS][source->id]};
    pair[1] = (flow_edge){source->id, graph->edges[FLOW_TO_SOURCES][user->id]};
    graph->edges[FLOW_TO_USERS][source->id] = &pair[0];
    graph->edges[FLOW_TO_SOURCES][user->id] = &pair[1];
}

/* A control node stands or falls with all that passes through it. */
static void connect_control(flow_graph *graph, const ir_node *node) {
    const ir_control *control = node->control;
    for (uint32_t i = 0; i < control->result_count; i++)
        connect(graph, node, control->results[i]);
    for (uint32_t side = 0; side < control->region_count; side++) {
        const ir_region *region = control->regions[side];
        for (uint32_t i = 0; i < region->argument_count; i++)
            connect(graph, node, region->arguments[i]);
        for (uint32_t i = 0; i < region->yield_count; i++)
            connect(graph, region->yields[i], node);
    }
}

static void connect_node(const ir_node *node, void *state) {
    flow_graph *graph = state;
    for (uint32_t i = 0; i < node->operand_count; i++)
        connect(graph, node->operands[i], node);
    if (node->region->owner)
        connect(graph, node->region->owner, node);
    if (node->op == IR_SET)
        connect(graph, node, node->operands[0]);
    if (node->op == IR_EXIT && node->region->owner)
        connect(graph, node, node->region->owner);
    if (node->control)
        connect_control(graph, node);
}

flow_graph flow_analyse(const ir_function *function, arena *memory) {
    const uint32_t count = function->node_count;
    flow_graph graph = {
        memory,
        count,
        {ARENA_ARRAY(memory, flow_edge *, count), ARENA_ARRAY(memory, flow_edge *, count)},
        ARENA_ARRAY(memory, uint32_t, count + 1)};
    ir_walk(function->body, connect_node, &graph);
    return graph;
}

bool *flow_new_set(const flow_graph *graph) {
    return ARENA_ARRAY(graph->memory, bool, graph->node_count);
}

void flow_spread(const flow_graph *graph, flow_way way, const ir_node *from, bool *set) {
    uint32_t count = 0;
    if (!set[from->id])
        graph->pending[count++] = from->id;
    set[from->id] = true;
    while (count > 0) {
        for (const flow_edge *edge = graph->edges[way][graph->pending[--count]]; edge;
             edge = edge->next) {
            if (!set[edge->to])
                graph->pending[count++] = edge->to;
            set[edge->to] = true;
        }
    }
}
