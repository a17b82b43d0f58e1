/* The vectorizer's remarks: how it moves each array, and what it leaves to one lane at a time. */
#include "passes/explain.h"
#include "passes/wide_access.h"

#include <inttypes.h>

static bool is_read(const access *a) {
    return a->node->op == IR_READ || a->node->op == IR_LOOKUP;
}

static void say_vectors(const access *a, const char *name) {
    const int64_t stride = a->subscripts[0].stride;
    const char *verb = is_read(a) ? "read" : "write";
    const char *moves = is_read(a) ? "loads" : "stores";
    if (stride == 1 || stride == -1)
        remarks_say(a->node->place, REMARK_CONTIGUOUS, name,
                    "neighbouring lanes %s neighbouring elements, by vector %s%s", verb, moves,
                    stride < 0    ? " and shuffles that reverse them"
                    : a->size > 1 ? " and shuffles for the components"
                                  : "");
    else
        remarks_say(a->node->place, REMARK_STRIDED, name,
                    "neighbouring lanes %s elements %" PRId64 " apart, by vector %s and shuffles",
                    verb, stride < 0 ? -stride : stride, moves);
}

void access_explain(const vectorizer *v, const access *a, access_way way) {
    const ir_place *place = a->node->place;
    if (!v->paces || !explain_is_users(v->known->kernel, a->node))
        return;
    const ir_kernel *kernel = v->known->kernel;
    const char *name = explain_array_name(kernel, a->node);
    const char *verb = is_read(a) ? "reads" : "writes";
    if (way == WAY_VECTORS)
        say_vectors(a, name);
    else if (way == WAY_RUNS)
        remarks_say(place, REMARK_STRIDED, name,
                    "each lane %s a short run of its own, and shuffles transpose the runs", verb);
    else if (way == WAY_ROWS)
        remarks_say(
            place, REMARK_STRIDED, name,
            "each lane reads a row of its own, so blocks are loaded by rows and transposed");
    else if (way == WAY_NEAR)
        remarks_say(
            place, is_read(a) ? REMARK_GATHER : REMARK_SCATTER, name, "%s",
            is_read(a)
                ? "one vector load serves lanes whose subscripts are close; else each loads its own"
                : "one vector store serves lanes whose subscripts follow on; else each stores its "
                  "own");
    else if (way == WAY_REMOTE)
        remarks_say(place, REMARK_GATHER, name, "each lane looks up its own element in the cache");
    else
        explain_spread(kernel, a->node, explain_pace_of(v->paces, a->node), "lanes",
                       is_read(a) ? "each lane loads its own element"
                                  : "each lane stores its own element");
}

void wide_explain_node(const vectorizer *v, const ir_node *node) {
    if (!v->paces)
        return;
    if ((node->op == IR_GET || node->op == IR_SET) && wide_varies(v, node->operands[1]))
        remarks_say(node->place, node->op == IR_GET ? REMARK_GATHER : REMARK_SCATTER,
                    explain_local_name(node->operands[0]),
                    "the subscript differs between lanes, so each lane %s its own element",
                    node->op == IR_GET ? "loads" : "stores");
    if (node->op == IR_PRINT)
        remarks_say(node->place, REMARK_SERIAL, "printf", "the lanes print one after another");
    if ((node->op != IR_DIV && node->op != IR_REM) || !ir_is_integer(node->type.kind) ||
        !wide_varies(v, node->operands[1]))
        return;
    remarks_say(node->place, REMARK_SERIAL, NULL,
                "no vector instruction divides integers, and the divisor differs between lanes");
    remarks_say(node->place, REMARK_HINT, NULL,
                "a divisor that all lanes share becomes a multiplication, which is faster");
}
