/* The MFC, as unhelpful as its rules allow. A transfer happens only when its tag is waited for, and
 * until then its part of the local store holds poison. Transfers that no fence orders may not
 * overlap, unless both only read. */
#include "model.h"
#include "spu_mfcio.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { QUADWORD = 16, LARGEST_TRANSFER = 16384, LONGEST_LIST = 2048, TAGS = 32, POISON = 0xdb };

typedef struct transfer {
    int kind;
    char *local;
    char *memory;
    uint32_t size;
    uint32_t tag;
    char *sent; /* what a put's buffer held */
    /* Of an element of a list: where that stands, and what it said. */
    const char *element;
    uint32_t element_words[2];
} transfer;

static _Thread_local struct {
    char *top;
    bool limits_stack;
    transfer *flying;
    size_t count;
    size_t capacity;
    uint32_t mask;
    spe_model_counts counts; /* not yet handed on */
} spu;

void dma_start(char *top, bool limits_stack) {
    spu.limits_stack = limits_stack;
    spu.top = top;
}

static void require_spu(void) {
    const char *const here = __builtin_frame_address(0);
    if (spu.top == NULL)
        model_fail("a channel is used outside an SPE");
    if (spu.limits_stack && here < spu.top - MODEL_STACK_BYTES)
        model_fail("the stack overruns the local store, at %td bytes", spu.top - here);
}

void dma_require_idle(const char *occasion) {
    require_spu();
    if (spu.count > 0)
        model_fail("%s with tag %" PRIu32 " not waited for", occasion, spu.flying[0].tag);
    model_count(&spu.counts);
    spu.counts = (spe_model_counts){0};
}

void dma_end(void) {
    dma_require_idle("the program ends");
    free(spu.flying);
    memset(&spu, 0, sizeof spu);
}

/* ---- Issuing ---- */

static void require_local(const char *local, size_t size) {
    if (local < (const char *)__builtin_frame_address(0) || local > spu.top ||
        size > (size_t)(spu.top - local))
        model_fail("a transfer of %zu bytes overruns the local store", size);
}

static void check_form(const transfer *t) {
    const uintptr_t local = (uintptr_t)t->local;
    const uintptr_t memory = (uintptr_t)t->memory;
    const bool small = t->size < QUADWORD;
    if (t->tag >= TAGS)
        model_fail("there is no tag %" PRIu32, t->tag);
    if (t->size == 0 || t->size > LARGEST_TRANSFER ||
        (small ? t->size & (t->size - 1) : t->size % QUADWORD))
        model_fail("no transfer has %" PRIu32 " bytes", t->size);
    if (memory % (small ? t->size : QUADWORD) != 0 || (local ^ memory) % QUADWORD != 0)
        model_fail("a misaligned transfer of %" PRIu32 " bytes, between %p and %p", t->size,
                   (void *)t->local, (void *)t->memory);
    require_local(t->local, t->size);
}

static bool overlap(const char *a, uint32_t a_size, const char *b, uint32_t b_size) {
    return a < b + b_size && b < a + a_size;
}

/* A get may take in its neighbours' bytes while they are put, to round itself up; so in main memory
 * only two puts conflict. */
static void check_order(const transfer *t, size_t earlier_count) {
    for (const transfer *old = spu.flying; old < spu.flying + spu.count; old++) {
        const bool ordered =
            (t->kind & SPE_MODEL_FENCE) && old->tag == t->tag && old < spu.flying + earlier_count;
        const bool in_store = overlap(t->local, t->size, old->local, old->size);
        if (in_store && !(ordered && !(t->kind & SPE_MODEL_PUT)))
            model_fail("a transfer uses a buffer that tag %" PRIu32 " has in flight", old->tag);
        if (!ordered && (t->kind & old->kind & SPE_MODEL_PUT) &&
            overlap(t->memory, t->size, old->memory, old->size))
            model_fail("two puts to %p are in flight in no order", (void *)t->memory);
    }
}

static void *checked(void *allocation) {
    if (allocation == NULL)
        model_fail("out of memory");
    return allocation;
}

/* `earlier_count` of the transfers in flight are of earlier commands. */
static void issue(transfer t, size_t earlier_count) {
    check_form(&t);
    check_order(&t, earlier_count);
    if (t.kind & SPE_MODEL_PUT)
        t.sent = memcpy(checked(malloc(t.size)), t.local, t.size);
    memset(t.local, POISON, t.size);
    if (spu.count == spu.capacity) {
        spu.capacity = 2 * spu.capacity + 64;
        spu.flying = checked(realloc(spu.flying, spu.capacity * sizeof t));
    }
    spu.flying[spu.count++] = t;
    spu.counts.transfers++;
    *(t.kind & SPE_MODEL_PUT ? &spu.counts.bytes_out : &spu.counts.bytes_in) += t.size;
}

static char *memory_at(uint64_t address) {
    return (char *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

void spe_model_transfer(int kind, volatile void *local, uint64_t address, uint32_t size,
                        uint32_t tag) {
    require_spu();
    spu.counts.commands++;
    issue((transfer){kind, (char *)local, memory_at(address), size, tag, NULL, NULL, {0}},
          spu.count);
}

/* Each element starts on the next quadword of the local store, at its own address's place in it. */
void spe_model_transfer_list(int kind, volatile void *local, uint64_t address,
                             const volatile void *list, uint32_t list_size, uint32_t tag) {
    const size_t earlier_count = spu.count;
    char *next = (char *)local;
    require_spu();
    require_local((const char *)list, list_size);
    if ((uintptr_t)list % 8 != 0 || (uintptr_t)local % QUADWORD != 0)
        model_fail("a misaligned list");
    if (list_size == 0 || list_size % 8 != 0 || list_size / 8 > LONGEST_LIST)
        model_fail("no list has %" PRIu32 " bytes", list_size);
    spu.counts.commands++;
    for (uint32_t at = 0; at < list_size; at += 8) {
        transfer t = {.kind = kind, .tag = tag, .element = (const char *)list + at};
        memcpy(t.element_words, t.element, sizeof t.element_words);
        t.size = t.element_words[0];
        t.memory = memory_at(address >> 32 << 32 | t.element_words[1]);
        t.local = next + t.element_words[1] % QUADWORD;
        next += (t.size + QUADWORD - 1) / QUADWORD * QUADWORD;
        issue(t, earlier_count);
    }
}

/* ---- Waiting ---- */

void mfc_write_tag_mask(uint32_t mask) {
    require_spu();
    spu.mask = mask;
}

static bool is_due(const transfer *t) {
    return spu.mask >> t->tag & 1;
}

static void check_untouched(const transfer *t) {
    if ((unsigned char)t->local[0] != POISON || memcmp(t->local, t->local + 1, t->size - 1) != 0)
        model_fail("a buffer was written while tag %" PRIu32 " had it in flight", t->tag);
    if (t->element && memcmp(t->element, t->element_words, sizeof t->element_words) != 0)
        model_fail("a list was written while tag %" PRIu32 " had it in flight", t->tag);
}

static void complete(const transfer *t) {
    if (t->kind & SPE_MODEL_PUT) {
        memcpy(t->memory, t->sent, t->size);
        memcpy(t->local, t->sent, t->size);
        free(t->sent);
    } else {
        memcpy(t->local, t->memory, t->size);
    }
}

uint32_t mfc_read_tag_status_all(void) {
    require_spu();
    bool gets[2] = {false, false}; /* by whether they are due */
    for (const transfer *t = spu.flying; t < spu.flying + spu.count; t++) {
        gets[is_due(t)] |= !(t->kind & SPE_MODEL_PUT);
        if (is_due(t))
            check_untouched(t);
    }
    size_t kept = 0;
    for (size_t i = 0; i < spu.count; i++) {
        if (is_due(&spu.flying[i]))
            complete(&spu.flying[i]);
        else
            spu.flying[kept++] = spu.flying[i];
    }
    spu.count = kept;
    spu.counts.waits += gets[true];
    spu.counts.covered_waits += gets[true] && gets[false];
    return spu.mask;
}
