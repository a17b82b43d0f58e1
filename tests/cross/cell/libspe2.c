/* libspe2 and the mailboxes. An SPE program is a function of the process, which runs on the thread
 * that calls spe_context_run.
 *
 *   SPE_MODEL_COUNT=N     the number of SPEs; 6 by default, as on a PlayStation 3
 *   SPE_MODEL_REPORT=1    print the counts when the process ends */
#include "model.h"
#include "spu/api.h"
#include "spu_mfcio.h"

#include <fenv.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { INBOUND_DEPTH = 4, DEFAULT_SPES = 6 };

struct spe_context {
    const spe_model_image *image;
    bool running;
    unsigned inbound[INBOUND_DEPTH];
    int inbound_count;
    unsigned outbound;
    bool outbound_full;
    pthread_cond_t changed;
};

SPE_API(SPE_DECLARE)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static spe_model_counts counts;
static int live_contexts;
static _Thread_local spe_context *own;

void model_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("SPE model: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(SPE_MODEL_BROKEN_RULE);
}

/* ---- Counts ---- */

void model_count(const spe_model_counts *more) {
    pthread_mutex_lock(&lock);
    counts.bytes_in += more->bytes_in;
    counts.bytes_out += more->bytes_out;
    counts.transfers += more->transfers;
    counts.commands += more->commands;
    counts.waits += more->waits;
    counts.covered_waits += more->covered_waits;
    pthread_mutex_unlock(&lock);
}

spe_model_counts spe_model_take_counts(void) {
    pthread_mutex_lock(&lock);
    const spe_model_counts taken = counts;
    counts = (spe_model_counts){0};
    pthread_mutex_unlock(&lock);
    return taken;
}

__attribute__((destructor)) static void report(void) {
    if (getenv("SPE_MODEL_REPORT") == NULL)
        return;
    const spe_model_counts all = spe_model_take_counts();
    printf("%12" PRIu64 "  SPEs\n%12" PRIu64 "  jobs, each answered through a mailbox\n"
           "%12" PRIu64 "  bytes into the local stores\n%12" PRIu64 "  bytes out of them\n"
           "%12" PRIu64 "  transfers, in %" PRIu64 " DMA commands\n"
           "%12" PRIu64 "  waits for input, %" PRIu64 " of them with more input on its way\n",
           all.contexts, all.answers, all.bytes_in, all.bytes_out, all.transfers, all.commands,
           all.waits, all.covered_waits);
}

/* ---- Contexts ---- */

int spe_cpu_info_get(int what, int node) {
    const char *const wanted = getenv("SPE_MODEL_COUNT");
    if (what != SPE_COUNT_USABLE_SPES || node != -1)
        model_fail("spe_cpu_info_get(%d, %d) is not modelled", what, node);
    return wanted ? (int)strtol(wanted, NULL, 10) : DEFAULT_SPES;
}

spe_context *spe_context_create(unsigned flags, void *gang) {
    spe_context *const context = calloc(1, sizeof *context);
    if (flags != 0 || gang != NULL || context == NULL)
        model_fail("this spe_context_create is not modelled");
    pthread_cond_init(&context->changed, NULL);
    pthread_mutex_lock(&lock);
    counts.contexts++;
    if (++live_contexts > spe_cpu_info_get(SPE_COUNT_USABLE_SPES, -1))
        model_fail("there are more contexts than SPEs");
    pthread_mutex_unlock(&lock);
    return context;
}

/* Takes the lock. */
static void require_stopped(const spe_context *context, const char *function) {
    pthread_mutex_lock(&lock);
    if (context->running)
        model_fail("%s on a context that is running", function);
}

int spe_context_destroy(spe_context *context) {
    require_stopped(context, __func__);
    live_contexts--;
    pthread_mutex_unlock(&lock);
    free(context);
    return 0;
}

int spe_program_load(spe_context *context, spe_program_handle *program) {
    require_stopped(context, __func__);
    if (program == NULL || program->handle_size != sizeof *program)
        model_fail("spe_program_load has no program");
    context->image = program->elf_image;
    counts.loads++;
    pthread_mutex_unlock(&lock);
    return 0;
}

/* Tests can expect exact results only of IEEE arithmetic, so by default subnormals count too. */
static void set_arithmetic(bool truncates) {
    fesetround(truncates ? FE_TOWARDZERO : FE_TONEAREST);
#ifdef __ALTIVEC__
    const __vector int flushes = {0, 0, 0, truncates ? 1 << 16 : 0};
    __builtin_altivec_mtvscr(flushes);
#endif
}

/* A program's data is used up by a run, so each needs a load of its own. */
int spe_context_run(spe_context *context, unsigned *entry, unsigned flags, void *argp, void *envp,
                    spe_stop_info *stop) {
    require_stopped(context, __func__);
    const spe_model_image *const image = context->image;
    if (image == NULL || *entry != SPE_DEFAULT_ENTRY || flags != 0)
        model_fail("spe_context_run needs a program that was just loaded, and its default entry");
    context->running = true;
    context->image = NULL;
    pthread_mutex_unlock(&lock);

    own = context;
    dma_start(__builtin_frame_address(0), !(*image->traits & SPE_MODEL_UNOPTIMISED));
    set_arithmetic(*image->traits & SPE_MODEL_TRUNCATING);
    const int code = image->main((uintptr_t)context, (uintptr_t)argp, (uintptr_t)envp);
    dma_end();
    *entry = 0; /* where the program stopped */
    own = NULL;

    pthread_mutex_lock(&lock);
    context->running = false;
    pthread_mutex_unlock(&lock);
    *stop = (spe_stop_info){.stop_reason = SPE_EXIT, .result.code = code & 0xff};
    return 0;
}

/* ---- Mailboxes ---- */

/* The real call would block, which only the SPE's next read could end. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libspe2's. */
int spe_in_mbox_write(spe_context *context, unsigned *words, int count, unsigned behavior) {
    pthread_mutex_lock(&lock);
    if (behavior != SPE_MBOX_ALL_BLOCKING || context->inbound_count + count > INBOUND_DEPTH)
        model_fail("%d words overrun the inbound mailbox", context->inbound_count + count);
    for (int i = 0; i < count; i++)
        context->inbound[context->inbound_count++] = words[i];
    pthread_cond_signal(&context->changed);
    pthread_mutex_unlock(&lock);
    return count;
}

uint32_t spu_read_in_mbox(void) {
    if (own == NULL)
        model_fail("a mailbox is read outside an SPE");
    pthread_mutex_lock(&lock);
    while (own->inbound_count == 0)
        pthread_cond_wait(&own->changed, &lock);
    const unsigned word = own->inbound[0];
    own->inbound_count--;
    for (int i = 0; i < own->inbound_count; i++)
        own->inbound[i] = own->inbound[i + 1];
    pthread_mutex_unlock(&lock);
    return word;
}

/* The PPE takes a message to mean that the results are in memory. */
void spu_write_out_mbox(uint32_t word) {
    dma_require_idle("a message is posted");
    pthread_mutex_lock(&lock);
    while (own->outbound_full)
        pthread_cond_wait(&own->changed, &lock);
    own->outbound = word;
    own->outbound_full = true;
    counts.answers++;
    pthread_mutex_unlock(&lock);
}

int spe_out_mbox_status(spe_context *context) {
    pthread_mutex_lock(&lock);
    const bool full = context->outbound_full;
    pthread_mutex_unlock(&lock);
    return full;
}

int spe_out_mbox_read(spe_context *context, unsigned *words, int count) {
    pthread_mutex_lock(&lock);
    const bool reads = context->outbound_full && count > 0;
    if (reads) {
        words[0] = context->outbound;
        context->outbound_full = false;
        pthread_cond_signal(&context->changed);
    }
    pthread_mutex_unlock(&lock);
    return reads;
}
