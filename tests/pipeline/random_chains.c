/* In a second libstreamrt, these stand in for the cost model of chains. Calls of any size are then
 * chained, in lengths and tiles that are drawn at random, and alike on every rank. */
#include "core/integer.h"
#include "dice.h"
#include "pipeline/chain.h"

enum { MOST_TILES = 4 }; /* along a dimension */

bool __wrap_chain_may_pay(const sk_run *run, const queued_call *call);
uint32_t __wrap_chain_choose_length(chain *self, sk_run *run);
void __wrap_chain_choose_tiles(chain *self);

static _Thread_local dice chance;

bool __wrap_chain_may_pay(const sk_run *run, const queued_call *call) {
    (void)run, (void)call;
    return true;
}

uint32_t __wrap_chain_choose_length(chain *self, sk_run *run) {
    (void)run;
    const uint32_t length = 1 + dice_below(&chance, 2 * (size_t)self->length);
    self->scratch_size = 0;
    return length < self->length ? length : self->length;
}

void __wrap_chain_choose_tiles(chain *self) {
    const int64_t *const extent = self->stages[0].call.frame.extent;
    for (int axis = 0; axis < 4; axis++) {
        const bool is_shared = self->ranks != NULL && axis == self->axis;
        self->tiles[axis] = integer_min(dice_between(&chance, 1, MOST_TILES),
                                        is_shared ? span_length(self->share) : extent[axis]);
    }
}
