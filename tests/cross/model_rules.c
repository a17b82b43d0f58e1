/* The model must catch each broken rule. Every case is an SPE program, run in a process of its own.
 */
#define _DEFAULT_SOURCE
#include "spe_model.h"
#include "spu/api.h"
#include "spu_mfcio.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

SPE_API(SPE_DECLARE)

enum { SIZE = 32768, WRONG_DATA = 3 };

static _Alignas(128) char memory[SIZE];
static spe_context *context;

#define AT(offset) ((uintptr_t)memory + (offset))

static void wait_for(uint32_t tags) {
    mfc_write_tag_mask(tags);
    mfc_read_tag_status_all();
}

static void keeps_the_rules(char *store) {
    uint32_t *const list = (void *)(store + 1024);
    memcpy(list, (uint32_t[]){16, (uint32_t)AT(256), 4, (uint32_t)AT(36)}, 16);
    mfc_getl(store, AT(0), list, 16, 1, 0, 0);
    wait_for(1U << 1);
    mfc_put(store, AT(512), 16, 2, 0, 0);
    mfc_getf(store, AT(512), 16, 2, 0, 0);
    wait_for(1U << 2);
    if (memcmp(store, memory + 256, 16) != 0 || memcmp(store + 20, memory + 36, 4) != 0)
        _exit(WRONG_DATA);
}

static void reads_before_the_wait(char *store) {
    mfc_get(store, AT(0), 16, 0, 0, 0);
    wait_for(1U << 1);
    const bool arrived = memcmp(store, memory, 16) == 0;
    wait_for(1U << 0);
    _exit(arrived ? EXIT_SUCCESS : WRONG_DATA);
}

static void writes_before_the_wait(char *store) {
    mfc_put(store, AT(0), 16, 0, 0, 0);
    store[3] = 1;
    wait_for(1);
}

static void refills_before_the_wait(char *store) {
    mfc_put(store, AT(0), 32, 0, 0, 0);
    mfc_get(store + 16, AT(64), 16, 0, 0, 0);
}

static void never_waits(char *store) {
    mfc_put(store, AT(0), 16, 7, 0, 0);
}

static void answers_before_the_wait(char *store) {
    mfc_put(store, AT(0), 16, 7, 0, 0);
    spu_write_out_mbox(0);
}

static void puts_in_no_order(char *store) {
    mfc_put(store, AT(0), 16, 0, 0, 0);
    mfc_putf(store + 16, AT(0), 16, 1, 0, 0);
}

static void changes_a_list(char *store) {
    uint32_t *const list = (void *)(store + 1024);
    memcpy(list, (uint32_t[]){16, (uint32_t)AT(0)}, 8);
    mfc_getl(store, AT(0), list, 8, 0, 0, 0);
    list[1] += 16;
    wait_for(1);
}

static void starts_off_a_quadword(char *store) {
    mfc_get(store + 4, AT(4), 16, 0, 0, 0);
}

static void differs_in_low_bits(char *store) {
    mfc_get(store, AT(4), 4, 0, 0, 0);
}

static void moves_twelve_bytes(char *store) {
    mfc_put(store, AT(0), 12, 0, 0, 0);
}

static void moves_too_much(char *store) {
    mfc_get(store, AT(0), 16400, 0, 0, 0);
}

static void leaves_the_store(char *store) {
    mfc_get(store + SIZE - 16, AT(0), 16384, 0, 0, 0);
}

static void uses_tag_32(char *store) {
    mfc_get(store, AT(0), 16, 32, 0, 0);
}

static void overruns_the_stack(char *store) {
    volatile char deep[256 << 10];
    deep[0] = store[0];
    wait_for((uint32_t)deep[0]);
    store[0] = deep[0];
}

static void overruns_the_mailbox(char *store) {
    spe_in_mbox_write(context, (unsigned *)(void *)store, 5, SPE_MBOX_ALL_BLOCKING);
}

static const struct rule {
    void (*program)(char *store);
    int status;
    const char *words;
} rules[] = {{keeps_the_rules, EXIT_SUCCESS, ""},
             {reads_before_the_wait, WRONG_DATA, ""},
             {writes_before_the_wait, SPE_MODEL_BROKEN_RULE, "a buffer was written while tag 0"},
             {refills_before_the_wait, SPE_MODEL_BROKEN_RULE, "a buffer that tag 0 has in flight"},
             {never_waits, SPE_MODEL_BROKEN_RULE, "the program ends with tag 7 not waited for"},
             {answers_before_the_wait, SPE_MODEL_BROKEN_RULE, "a message is posted with tag 7"},
             {puts_in_no_order, SPE_MODEL_BROKEN_RULE, "in flight in no order"},
             {changes_a_list, SPE_MODEL_BROKEN_RULE, "a list was written"},
             {starts_off_a_quadword, SPE_MODEL_BROKEN_RULE, "a misaligned transfer of 16 bytes"},
             {differs_in_low_bits, SPE_MODEL_BROKEN_RULE, "a misaligned transfer of 4 bytes"},
             {moves_twelve_bytes, SPE_MODEL_BROKEN_RULE, "no transfer has 12 bytes"},
             {moves_too_much, SPE_MODEL_BROKEN_RULE, "no transfer has 16400 bytes"},
             {leaves_the_store, SPE_MODEL_BROKEN_RULE, "16384 bytes overruns the local store"},
             {uses_tag_32, SPE_MODEL_BROKEN_RULE, "there is no tag 32"},
             {overruns_the_stack, SPE_MODEL_BROKEN_RULE, "the stack overruns the local store"},
             {overruns_the_mailbox, SPE_MODEL_BROKEN_RULE, "overrun the inbound mailbox"}};

static const struct rule *chosen;

static int program(unsigned long long id, unsigned long long argp, unsigned long long envp) {
    _Alignas(128) char store[SIZE] = {0};
    (void)id, (void)argp, (void)envp;
    chosen->program(store);
    return 0;
}

static _Noreturn void run_chosen(void) {
    spe_model_image image = {program, &(int){0}};
    spe_program_handle handle = {sizeof handle, &image, NULL};
    unsigned entry = SPE_DEFAULT_ENTRY;
    spe_stop_info stop;
    context = spe_context_create(0, NULL);
    spe_program_load(context, &handle);
    spe_context_run(context, &entry, 0, NULL, NULL, &stop);
    _exit(stop.stop_reason == SPE_EXIT ? stop.result.code : EXIT_FAILURE);
}

static bool ends_as_expected(void) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    if (fork() == 0) {
        dup2(ends[1], STDERR_FILENO);
        run_chosen();
    }
    close(ends[1]);
    int status = 0;
    char said[256] = "";
    const bool ended = wait(&status) > 0 && read(ends[0], said, sizeof said - 1) >= 0;
    close(ends[0]);
    if (ended && WIFEXITED(status) && WEXITSTATUS(status) == chosen->status &&
        strstr(said, chosen->words))
        return true;
    printf("case %td ended with status %#x, and said: %s\n", chosen - rules, (unsigned)status,
           said);
    fflush(stdout);
    return false;
}

int main(void) {
    bool passed = true;
    for (size_t i = 0; i < sizeof memory; i++)
        memory[i] = (char)(i % 101);
    for (chosen = rules; chosen < rules + sizeof rules / sizeof *rules; chosen++)
        passed &= ends_as_expected();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
