/* spe_context_run blocks for as long as a program lasts, so each context has a thread for it. A
 * program stays loaded and waits at its mailbox, until a job of another module needs the SPE. */
#include "spu/pool.h"

#include "core/error.h"
#include "core/integer.h"
#include "core/process.h"
#include "spu/api.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <streamrt/spu/job.h>
#include <time.h>

/* A blade has two chips of eight. */
#define MOST_SPES 16

#define EAGER_POLLS 64
#define NAP_STEP_NS 2000
#define LONGEST_NAP_NS 500000

typedef struct spe {
    spe_context *context;
    sk_spu_program program; /* that it was last told to run */
    atomic_bool running;    /* set to start the program, and cleared when that ends */
    const char *failure;    /* of the last program, or null if it ended as asked */
    bool busy;
} spe;

static struct {
    spe_api api;
    spe spes[MOST_SPES];
    int count;
    char detail[ERROR_CAPACITY];
    pthread_mutex_t alone;
    pthread_mutex_t lock;
    pthread_cond_t freed;
    pthread_cond_t started_or_ended;
} pool = {.alone = PTHREAD_MUTEX_INITIALIZER,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .freed = PTHREAD_COND_INITIALIZER,
          .started_or_ended = PTHREAD_COND_INITIALIZER};

/* ---- The thread of an SPE ---- */

static const char *run_program(const spe *self) {
    unsigned entry = SPE_DEFAULT_ENTRY;
    spe_stop_info stop = {0};
    if (pool.api.spe_context_run(self->context, &entry, 0, NULL, NULL, &stop) < 0 ||
        stop.stop_reason != SPE_EXIT) {
        return "an SPE was stopped by a fault";
    }
    switch (stop.result.code) {
    case SK_SPU_ASKED_TO_END:
        return NULL;
    case SK_SPU_OTHER_MODULE:
        return "the SPE program and its C file come from different runs of streamcc";
    case SK_SPU_NO_ROOM:
        return "the local store is too small for the kernel";
    default:
        return "the SPE program ended with an unknown exit code";
    }
}

static void await_running(spe *self, bool running) {
    pthread_mutex_lock(&pool.lock);
    while (atomic_load(&self->running) != running) {
        pthread_cond_wait(&pool.started_or_ended, &pool.lock);
    }
    pthread_mutex_unlock(&pool.lock);
}

static void set_running(spe *self, bool running) {
    pthread_mutex_lock(&pool.lock);
    atomic_store(&self->running, running);
    pthread_cond_broadcast(&pool.started_or_ended);
    pthread_mutex_unlock(&pool.lock);
}

static void *serve(void *argument) {
    spe *const self = argument;
    (void)process_enter_floats(); /* the PPE formats what an SPE prints on this thread */
    for (;;) {
        await_running(self, true);
        self->failure = run_program(self);
        set_running(self, false);
    }
    return NULL;
}

/* ---- Opening ---- */

static bool open_spe(spe *self) {
    pthread_t thread;
    self->context = pool.api.spe_context_create(0, NULL);
    if (self->context == NULL) {
        return false;
    }
    if (pthread_create(&thread, NULL, serve, self) != 0) {
        pool.api.spe_context_destroy(self->context);
        return false;
    }
    pthread_detach(thread);
    return true;
}

static sk_status load_library(void) {
#if defined(__powerpc64__)
    static const loader_symbol symbols[] = {SPE_API(LOADER_SYMBOL)};
    return loader_load(SPE_LIBRARY, symbols, sizeof symbols / sizeof *symbols, &pool.api);
#else
    return ERROR_SET(SK_ERROR_TARGET, "the processor is not a Cell");
#endif
}

static void open_pool(void) {
    if (load_library() != SK_OK) {
        snprintf(pool.detail, sizeof pool.detail, "%s", error_drafted());
        return;
    }
    const int64_t usable =
        integer_min(pool.api.spe_cpu_info_get(SPE_COUNT_USABLE_SPES, -1), MOST_SPES);
    while (pool.count < usable && open_spe(&pool.spes[pool.count])) {
        pool.count++;
    }
    snprintf(pool.detail, sizeof pool.detail, "a Cell, with %d usable SPE%s", pool.count,
             pool.count == 1 ? "" : "s");
}

int spu_count(const char **detail) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_pool);
    const bool lost = pool.count > 0 && process_lost_threads();
    if (detail != NULL) {
        *detail = lost ? "the SPEs cannot be used in the child of a fork" : pool.detail;
    }
    return lost ? 0 : pool.count;
}

/* ---- Jobs ---- */

void spu_begin_alone(void) {
    pthread_mutex_lock(&pool.alone);
}

void spu_end_alone(void) {
    pthread_mutex_unlock(&pool.alone);
}

static bool runs(const spe *self, const sk_spu_program *program) {
    return atomic_load(&self->running) && self->program.handle == program->handle &&
           self->program.fingerprint == program->fingerprint;
}

/* One that has the program is best, and one that has no other's comes next. */
static spe *find_free(const sk_spu_program *program) {
    spe *found = NULL;
    for (spe *each = pool.spes; each < pool.spes + pool.count; each++) {
        if (!each->busy && runs(each, program)) {
            return each;
        }
        if (!each->busy && (found == NULL || !atomic_load(&each->running))) {
            found = each;
        }
    }
    return found;
}

static spe *acquire(const sk_spu_program *program) {
    spe *found = NULL;
    pthread_mutex_lock(&pool.lock);
    while ((found = find_free(program)) == NULL) {
        pthread_cond_wait(&pool.freed, &pool.lock);
    }
    found->busy = true;
    pthread_mutex_unlock(&pool.lock);
    return found;
}

static void release(spe *self) {
    pthread_mutex_lock(&pool.lock);
    self->busy = false;
    pthread_cond_signal(&pool.freed);
    pthread_mutex_unlock(&pool.lock);
}

static bool write_words(const spe *self, unsigned *words, int count) {
    atomic_thread_fence(memory_order_seq_cst);
    return pool.api.spe_in_mbox_write(self->context, words, count, SPE_MBOX_ALL_BLOCKING) == count;
}

static bool post(const spe *self, const void *job, uint32_t size) {
    const uint64_t address = (uintptr_t)job;
    unsigned words[] = {(unsigned)(address >> 32), (unsigned)address, size};
    return write_words(self, words, 3);
}

/* A read that blocks would never return if the program died, so this polls, ever more slowly. */
static bool await_word(const spe *self, unsigned *word) {
    for (int64_t polls = 0; pool.api.spe_out_mbox_status(self->context) == 0; polls++) {
        if (!atomic_load(&self->running)) {
            return false;
        }
        if (polls < EAGER_POLLS) {
            sched_yield();
        } else {
            const int64_t nap = integer_min((polls - EAGER_POLLS) * NAP_STEP_NS, LONGEST_NAP_NS);
            nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
        }
    }
    const bool answered = pool.api.spe_out_mbox_read(self->context, word, 1) == 1;
    atomic_thread_fence(memory_order_seq_cst);
    return answered;
}

static bool converse(const spe *self, const spu_order *order) {
    unsigned word = SK_SPU_DONE;
    bool works = post(self, order->job, order->size);
    while (works && (works = await_word(self, &word)) && word != SK_SPU_DONE) {
        order->serve(order, word);
        works = write_words(self, &word, 1);
    }
    return works;
}

static const char *exchange(spe *self, const spu_order *order) {
    const sk_spu_program *const program = order->program;
    static const char broken[] = "the mailbox of an SPE does not work";
    if (atomic_load(&self->running) && !runs(self, program)) {
        if (!post(self, NULL, 0)) {
            return broken;
        }
        await_running(self, false);
    }
    if (!atomic_load(&self->running)) {
        self->program = *program;
        if (pool.api.spe_program_load(self->context, program->handle) != 0) {
            return "the SPE program cannot be loaded";
        }
        set_running(self, true);
    }
    if (converse(self, order)) {
        return NULL;
    }
    return atomic_load(&self->running) || self->failure == NULL ? broken : self->failure;
}

const char *spu_run_job(const spu_order *order) {
    spe *const chosen = acquire(order->program);
    const char *const failure = exchange(chosen, order);
    release(chosen);
    return failure;
}
