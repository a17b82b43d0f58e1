/* Counts the holders of each storage. */
#include "core/storage.h"

#include "core/distributed.h"
#include "core/error.h"

#include <stdlib.h>

_Atomic(const distributed_functions *) distributed;

sk_status storage_make(storage **made) {
    *made = calloc(1, sizeof **made);
    return *made ? SK_OK : ERROR_SET(SK_ERROR_MEMORY, "out of memory");
}

void storage_hold(storage *held, bool as_view) {
    atomic_fetch_add(&held->holders, 1);
    atomic_fetch_add(&held->values, as_view ? 0 : 1);
}

void storage_let_go(storage *held, bool as_view) {
    atomic_fetch_sub(&held->values, as_view ? 0 : 1);
    if (atomic_fetch_sub(&held->holders, 1) > 1) {
        return;
    }
    if (held->keeper != NULL) {
        held->keeper->release(held);
    }
    if (held->spread != NULL) {
        distributed->release(held->spread);
    } else if (!held->is_foreign) {
        memory_release(&held->host);
    }
    free(held);
}
