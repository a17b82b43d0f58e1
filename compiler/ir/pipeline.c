/* The names of a pipeline's actions. */
#include "ir/pipeline.h"

const char *ir_action_name(ir_action action) {
    static const char *const names[IR_ACTION_COUNT] = {
        "box",  "stride", "reshape", "transpose", "resize", "grid", "new",    "call",
        "swap", "assign", "clear",   "apart",     "drop",   "give", "extent", "field"};
    return names[action];
}
