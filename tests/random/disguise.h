/* The same elements as a wrapped stream has, in a random view of an owned one. */
#ifndef STREAMCC_TESTS_RANDOM_DISGUISE_H
#define STREAMCC_TESTS_RANDOM_DISGUISE_H

#include "base/text.h"
#include "dice.h"
#include "ir/module.h"

#include <streamrt.h>

typedef struct disguise {
    sk_stream *wrapped;
    sk_stream *whole; /* zero outside the view; null if there is none */
    sk_stream *view;
} disguise;

/* Takes a disguise that has only its wrapped stream, and gives the stream to pass instead. */
sk_stream *disguise_put_on(disguise *self, const ir_param *param, dice launch);

/* Copies a destination back, and frees what was made. Says why if more than the view was written.
 */
void disguise_take_off(disguise *self, const ir_param *param, text *why);

#endif
