/* Moves rows from the ranks that hold them to those that want them. Halos, collected arrays,
 * results and copies all go this way. */
#ifndef STREAMRT_SPREAD_EXCHANGE_H
#define STREAMRT_SPREAD_EXCHANGE_H

#include "spread/sheet.h"

/* Set the first two members and zero the rest. The sheets must last until it has finished. */
typedef struct exchange {
    sk_ranks *ranks;
    struct device *where; /* the rows end up there, or on the host for null */
    struct parcel *parcels;
    uint32_t count;
    uint32_t room;
    bool has_traffic; /* between any two ranks */
    bool has_started;
} exchange;

/* Does all that can fail before the messages start. No two ranks hold the same row, unless all do.
 * Wanted rows may reach past the last, and then wrap around. With `to` and `from` the same sheet,
 * it fetches a halo. */
sk_status exchange_add(exchange *self, const sheet *to, holding wanted, const sheet *from,
                       holding held);

/* Outside a pipeline, this makes an agreement even if nothing moves. */
sk_status exchange_start(exchange *self);

/* Lets messages proceed that wait for this rank's attention. */
sk_status exchange_advance(exchange *self);

/* Waits for all messages. If `status` is SK_OK it puts the rows in place, and else returns that.
 * Every exchange ends so. */
sk_status exchange_finish(exchange *self, sk_status status);

/* Starts it unless `status` is a failure, and finishes it. */
sk_status exchange_run(exchange *self, sk_status status);

/* The largest span within `all`, around its middle, that `is_local` accepts; or an empty one. */
typedef bool exchange_test(void *state, span rows);
span exchange_find_inner(span all, exchange_test *is_local, void *state);

#endif
