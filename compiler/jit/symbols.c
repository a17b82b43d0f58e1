/* Compiled code gets these by their addresses, since a program may have loaded the runtime where no
 * search by name finds it. The C library's functions are found by name. */
#include "jit/symbols.h"

#include "base/arena.h"

#include <streamrt/ops_scalar.h>
#include <streamrt/order.h>
#include <streamrt/pipeline.h>

/* How a struct is passed depends on the architecture, so steps take shapes by address. */

static void step_shape(sk_shape *shape, const sk_slot *stream) {
    *shape = sk_run_shape(stream);
}

static bool step_box(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent,
                     const sk_shape *origin, const sk_shape *shape) {
    return sk_run_box(run, at, view, parent, *origin, *shape);
}

#define DEFINE_STREAM_STEP(action)                                                                 \
    static bool step_##action(sk_run *run, uint32_t at, sk_slot *stream, const sk_shape *shape) {  \
        return sk_run_##action(run, at, stream, *shape);                                           \
    }

#define DEFINE_VIEW_STEP(action)                                                                   \
    static bool step_##action(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent,            \
                              const sk_shape *shape) {                                             \
        return sk_run_##action(run, at, view, parent, *shape);                                     \
    }

DEFINE_STREAM_STEP(new)
DEFINE_STREAM_STEP(grid)
DEFINE_VIEW_STEP(stride)
DEFINE_VIEW_STEP(reshape)
DEFINE_VIEW_STEP(resize)

#define SYMBOL(name, function)                                                                     \
    { name, (void (*)(void))(function) }
#define OWN(function) SYMBOL(#function, function)
#define WRAPPED(action) SYMBOL("sk_step_" #action, step_##action)
#define DIRECT(action) SYMBOL("sk_step_" #action, sk_run_##action)

const jit_symbol jit_symbols[] = {
    OWN(sk_fail),    OWN(sk_drain),     OWN(sk_reach_add), OWN(sk_run_slot), WRAPPED(shape),
    WRAPPED(box),    WRAPPED(new),      WRAPPED(grid),     WRAPPED(stride),  WRAPPED(reshape),
    WRAPPED(resize), DIRECT(transpose), DIRECT(call),      DIRECT(swap),     DIRECT(assign),
    DIRECT(clear),   DIRECT(apart),     DIRECT(drop),      DIRECT(give),     DIRECT(extent),
    DIRECT(field)};

const size_t jit_symbol_count = COUNT_OF(jit_symbols);
