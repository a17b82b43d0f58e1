/* Each function is two symbols. Its own name is ORC's stub, which on its first call looks up the
 * other, and so has it compiled. Threads that call it meanwhile wait. */
#include "jit/engine.h"

#include "jit/symbols.h"
#include "jit/worker.h"

#include <stdio.h>
#include <streamrt/dynamic.h>

typedef struct body {
    engine *owner;
    translation job;
    LLVMMemoryBufferRef object;
} body;

static const LLVMJITSymbolFlags callable = {
    LLVMJITSymbolGenericFlagsExported | LLVMJITSymbolGenericFlagsCallable, 0};

static bool succeeded(engine *self, LLVMErrorRef error) {
    const char *problem = error ? llvm_take_error(self->memory, error) : NULL;
    self->problem = self->problem ? self->problem : problem;
    return !error;
}

/* It takes no memory. A thread that comes second finds a problem all the same. */
static void note_late(engine *self, const char *problem) {
    const char *none = NULL;
    atomic_compare_exchange_strong(&self->late_problem, &none, "some code could not be made");
    if (atomic_flag_test_and_set(&self->is_late_taken))
        return;
    snprintf(self->late_text, sizeof self->late_text, "%s", problem);
    self->late_problem = self->late_text;
}

static void take_late_error(void *state, LLVMErrorRef error) {
    char *message = llvm.GetErrorMessage(error);
    note_late(state, message);
    llvm.DisposeErrorMessage(message);
}

static void note_if_failed(engine *self, LLVMErrorRef error) {
    if (error)
        take_late_error(self, error);
}

/* Stands in for a function that could not be compiled. */
static uint64_t do_nothing(void) {
    return 0;
}

/* ---- The whole ---- */

void engine_open(engine *self) {
    if (!succeeded(self, llvm.OrcCreateLLJIT(&self->jit, NULL)))
        return;
    LLVMOrcExecutionSessionRef session = llvm.OrcLLJITGetExecutionSession(self->jit);
    const char *triple = llvm.OrcLLJITGetTripleString(self->jit);
    llvm.OrcExecutionSessionSetErrorReporter(session, take_late_error, self);
    if (!succeeded(self, llvm.OrcCreateLocalLazyCallThroughManager(
                             triple, session, (uintptr_t)do_nothing, &self->trampolines)))
        return;
    self->stubs = llvm.OrcCreateLocalIndirectStubsManager(triple);
    for (size_t i = 0; i < jit_symbol_count; i++)
        engine_add_address(self, jit_symbols[i].name, (uintptr_t)jit_symbols[i].function);
}

/* The managers hold names from the session's pool, so they go first. */
void engine_close(engine *self) {
    if (self->stubs)
        llvm.OrcDisposeIndirectStubsManager(self->stubs);
    if (self->trampolines)
        llvm.OrcDisposeLazyCallThroughManager(self->trampolines);
    if (self->jit)
        note_if_failed(self, llvm.OrcDisposeLLJIT(self->jit));
}

/* ---- Symbols ---- */

static LLVMOrcSymbolStringPoolEntryRef intern(const engine *self, const char *name) {
    return llvm.OrcLLJITMangleAndIntern(self->jit, name);
}

static void define(engine *self, LLVMOrcMaterializationUnitRef unit) {
    if (!succeeded(self, llvm.OrcJITDylibDefine(llvm.OrcLLJITGetMainJITDylib(self->jit), unit)))
        llvm.OrcDisposeMaterializationUnit(unit);
}

void engine_add_address(engine *self, const char *name, uintptr_t address) {
    if (self->problem)
        return;
    LLVMOrcCSymbolMapPair pair = {intern(self, name), {address, callable}};
    define(self, llvm.OrcAbsoluteSymbols(&pair, 1));
}

static void make_object(void *state) {
    body *own = state;
    /* LLVM reports from within its own frames, which running out of memory must not skip. */
    arena_alloc(own->job.problem->owner, 1, 1);
    own->object = translate_to_object(&own->job);
}

static void materialise(void *state, LLVMOrcMaterializationResponsibilityRef duty) {
    body *own = state;
    ledger taken = {0};
    arena memory = {0};
    text problem = {.owner = &memory};
    own->job.problem = &problem;
    worker_hold_forks();
    sk_profile_setup(true);
    const char *obstacle = worker_run(&taken, make_object, own);
    if (own->object) {
        llvm.OrcObjectLayerEmit(llvm.OrcLLJITGetObjLinkingLayer(own->owner->jit), duty,
                                own->object);
    } else {
        if (obstacle)
            own->owner->lacked_memory = true;
        note_late(own->owner, obstacle ? obstacle : text_string(&problem));
        llvm.OrcMaterializationResponsibilityFailMaterialization(duty);
        llvm.OrcDisposeMaterializationResponsibility(duty);
    }
    sk_profile_setup(false);
    worker_allow_forks();
    rescue_settle(&taken);
}

/* A body lives in the arena, and no other definition can replace it. */
static void discard(void *state, LLVMOrcJITDylibRef library, LLVMOrcSymbolStringPoolEntryRef name) {
    (void)state, (void)library, (void)name;
}

static void forget(void *state) {
    (void)state;
}

uintptr_t engine_add_function(engine *self, const sink_function *function) {
    if (self->problem)
        return 0;
    body *own = ARENA_NEW(self->memory, body);
    const char *name = arena_format(self->memory, "%s.body", function->name);
    ARENA_PUSH(self->memory, self->bodies, self->body_count, name);
    *own = (body){self, {function, self->names, name, self->verify, NULL}, NULL};
    LLVMOrcCSymbolFlagsMapPair symbol = {intern(self, name), callable};
    define(self, llvm.OrcCreateCustomMaterializationUnit(name, own, &symbol, 1, NULL, materialise,
                                                         discard, forget));
    LLVMOrcCSymbolAliasMapPair stub = {intern(self, function->name),
                                       {intern(self, name), callable}};
    define(self, llvm.OrcLazyReexports(self->trampolines, self->stubs,
                                       llvm.OrcLLJITGetMainJITDylib(self->jit), &stub, 1));
    LLVMOrcExecutorAddress address = 0;
    succeeded(self, llvm.OrcLLJITLookup(self->jit, &address, function->name));
    return address;
}

void engine_compile(engine *self, uint32_t number) {
    LLVMOrcExecutorAddress address = 0;
    note_if_failed(self, llvm.OrcLLJITLookup(self->jit, &address, self->bodies[number]));
}
