/* Agreements. All have one form, so that any two match, whatever the ranks were about to do. */
#include "spread/ranks.h"

#include "core/error.h"
#include "device/device.h"
#include "spread/spread.h"

#include <stdlib.h>
#include <string.h>

#define DIGEST_FACTOR UINT64_C(0x9e3779b97f4a7c15)

/* A digest that differs between ranks has a bit set in both of its words. */
enum { WORD_DIGEST, WORD_COMPLEMENT, WORD_FLAGS, WORD_FAILED, WORD_COUNT };

sk_ranks *sk_ranks_new(const sk_transport *transport, void *self, int rank, int count) {
    sk_ranks *const ranks = malloc(sizeof *ranks + (size_t)count);
    if (ranks != NULL) {
        *ranks = (sk_ranks){.transport = transport,
                            .self = self,
                            .rank = rank,
                            .count = count,
                            .holders = 1,
                            .statuses = (uint8_t *)(ranks + 1),
                            .spares_are_busy = ATOMIC_FLAG_INIT};
        spread_announce();
    }
    return ranks;
}

void sk_ranks_let_go(sk_ranks *ranks) {
    if (atomic_fetch_sub(&ranks->holders, 1) == 1) {
        spread_free_spares(ranks);
        ranks->transport->close(ranks->self);
        free(ranks);
    }
}

void sk_ranks_set_seat(int seat) {
    device_set_seat(seat);
}

sk_status sk_ranks_fail(const char *function, sk_status status, const char *text) {
    return error_publish(function, ERROR_SET(status, "%s", text));
}

void ranks_note(sk_ranks *ranks, const void *data, size_t size) {
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + done,
               size - done < sizeof word ? size - done : sizeof word);
        const uint64_t product = (ranks->digest + word + 1) * DIGEST_FACTOR;
        ranks->digest = product ^ product >> 32;
    }
}

sk_status ranks_check(sk_ranks *ranks, const char *failure) {
    ranks->has_failed |= failure != NULL;
    return failure == NULL ? SK_OK : ERROR_SET(SK_ERROR_DEVICE, "MPI failed: %s", failure);
}

static sk_status share_failure(sk_ranks *ranks, sk_status status) {
    const uint8_t own = (uint8_t)status;
    ERROR_TRY(ranks_check(ranks, ranks->transport->gather(ranks->self, &own, ranks->statuses, 1)));
    int first = 0;
    bool is_common = true;
    for (int rank = ranks->count; rank-- > 0;) {
        first = ranks->statuses[rank] != SK_OK ? rank : first;
        is_common = is_common && ranks->statuses[rank] != SK_OK;
    }
    char text[ERROR_CAPACITY];
    memcpy(text, error_drafted(), sizeof text);
    ERROR_TRY(
        ranks_check(ranks, ranks->transport->broadcast(ranks->self, text, sizeof text, first)));
    ranks->has_failed = true;
    return is_common ? ERROR_SET(ranks->statuses[first], "%s", text)
                     : ERROR_SET(ranks->statuses[first], "%s (on rank %d)", text, first);
}

static sk_status meet(sk_ranks *ranks, sk_status status, uint64_t *flags) {
    uint64_t words[WORD_COUNT] = {ranks->digest, ~ranks->digest, flags ? *flags : 0,
                                  status != SK_OK};
    ERROR_TRY(ranks_check(ranks, ranks->transport->unite(ranks->self, words, WORD_COUNT)));
    if (words[WORD_FAILED] != 0) {
        return share_failure(ranks, status);
    }
    if ((words[WORD_DIGEST] & words[WORD_COMPLEMENT]) != 0) {
        ranks->has_failed = true;
        return ERROR_SET(SK_ERROR_SHAPE,
                         "the ranks disagree: all must make the same call, with the same shapes, "
                         "views and values");
    }
    if (flags != NULL) {
        *flags = words[WORD_FLAGS];
    }
    return SK_OK;
}

/* The count of agreements is in the digest, which tells them from a conclusion. */
sk_status ranks_agree(sk_ranks *ranks, uint64_t *flags) {
    ranks_note(ranks, "", 1);
    return meet(ranks, SK_OK, flags);
}

sk_status ranks_conclude(sk_ranks *ranks, sk_status status) {
    status = ranks->has_failed ? status : meet(ranks, status, NULL);
    ranks->has_failed = ranks->in_pipeline = false;
    ranks->digest = 0;
    return status;
}

sk_status ranks_pass(sk_ranks *ranks, sk_message *messages, uint32_t count) {
    for (int turn = 0; turn < 2; turn++) {
        for (sk_message *message = messages; message < messages + count; message++) {
            const sk_transport *const way = ranks->transport;
            const char *const failure =
                message->size == 0 ? NULL
                                   : (turn == 0 ? way->start : way->finish)(ranks->self, message);
            ERROR_TRY(ranks_check(ranks, failure));
        }
    }
    return SK_OK;
}
