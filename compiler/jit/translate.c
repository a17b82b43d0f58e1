/* Lowers a function, links the operations that it calls, and runs LLVM's passes. */
#include "jit/translate.h"

#include "base/rescue.h"

/* The schedule has already unrolled, vectorized and ordered the code. What is left is to inline the
 * operations, and to fold the constants that they are given. */
static const char passes[] = "always-inline,function(sroa,early-cse,simplifycfg)";

/* Past this, LLVM's usual code generator takes far more than linear time, so its quick one is used.
 */
enum { MOST_OPTIMISED_NODES = 30000 };

/* ---- The operations ---- */

typedef struct bitcode {
    const unsigned char *bytes;
    const size_t *size;
} bitcode;

#define DECLARE_BITCODE(id, name, ...)                                                             \
    extern const unsigned char jit_##name##_bitcode[];                                             \
    extern const size_t jit_##name##_bitcode_size;
#define BITCODE(id, name, ...) [TARGET_##id] = {jit_##name##_bitcode, &jit_##name##_bitcode_size},

DECLARE_BITCODE(SCALAR, scalar, 1)
SK_NATIVE_TARGETS(DECLARE_BITCODE)

static const bitcode operations[TARGET_COUNT] = {BITCODE(SCALAR, scalar, 1)
                                                     SK_NATIVE_TARGETS(BITCODE)};

uint32_t translate_targets(void) {
    uint32_t set = 0;
    for (target_id id = 0; id < TARGET_COUNT; id++)
        set |= operations[id].bytes || targets[id].device ? 1U << id : 0;
    return set;
}

/* Reads only the declarations. Linking then takes just the bodies that are called. */
static LLVMModuleRef open_operations(LLVMContextRef context, target_id id) {
    LLVMMemoryBufferRef buffer = llvm.CreateMemoryBufferWithMemoryRange(
        (const char *)operations[id].bytes, *operations[id].size, "operations", false);
    LLVMModuleRef module = NULL;
    if (llvm.GetBitcodeModuleInContext2(context, buffer, &module))
        return NULL;
    for (LLVMValueRef f = llvm.GetFirstFunction(module); f; f = llvm.GetNextFunction(f))
        if (!llvm.IsDeclaration(f) && llvm.GetLinkage(f) == LLVMExternalLinkage)
            llvm.SetLinkage(f, LLVMLinkOnceODRLinkage);
    return module;
}

static bool link_operations(const lowering *l) {
    if (llvm.LinkModules2(l->module, l->operations))
        return false;
    for (LLVMValueRef f = llvm.GetFirstFunction(l->module); f; f = llvm.GetNextFunction(f))
        if (f != l->function && !llvm.IsDeclaration(f))
            llvm.SetLinkage(f, LLVMInternalLinkage);
    return true;
}

/* ---- The stages. Each gives false after it has written the problem. ---- */

static bool refuse(const translation *job, const char *reason) {
    text_format(job->problem, "internal error in %s: %s", job->source->name, reason);
    return false;
}

/* Takes the message. */
static bool refuse_for(const translation *job, char *message) {
    refuse(job, message);
    llvm.DisposeMessage(message);
    return false;
}

static bool is_sound(const translation *job, LLVMModuleRef module) {
    char *message = NULL;
    if (llvm.VerifyModule(module, LLVMReturnStatusAction, &message))
        return refuse_for(job, message);
    llvm.DisposeMessage(message);
    return true;
}

static bool optimise(const translation *job, LLVMModuleRef module, LLVMTargetMachineRef machine) {
    LLVMPassBuilderOptionsRef options = llvm.CreatePassBuilderOptions();
    LLVMErrorRef error = llvm.RunPasses(module, passes, machine, options);
    llvm.DisposePassBuilderOptions(options);
    return !error || refuse(job, llvm_take_error(job->problem->owner, error));
}

/* Without a handler, LLVM ends the process at an error. */
static void note_diagnostic(LLVMDiagnosticInfoRef info, void *state) {
    if (llvm.GetDiagInfoSeverity(info) == LLVMDSError)
        refuse_for(state, llvm.GetDiagInfoDescription(info));
}

static LLVMModuleRef make_module(const translation *job, LLVMContextRef context,
                                 LLVMTargetMachineRef machine) {
    llvm.ContextSetDiagnosticHandler(context, note_diagnostic, (void *)job);
    lowering l = {.source = job->source,
                  .names = job->names,
                  .machine = &targets[job->source->id],
                  .context = context,
                  .operations = open_operations(context, job->source->id)};
    if (!l.operations)
        return NULL;
    l.module = llvm.ModuleCreateWithNameInContext(job->source->name, context);
    llvm.SetTarget(l.module, llvm.GetTarget(l.operations));
    llvm.SetDataLayout(l.module, llvm.GetDataLayoutStr(l.operations));
    jit_define(&l, job->symbol);
    const bool done = link_operations(&l) && (!l.problem || refuse(job, l.problem)) &&
                      (!job->verify || is_sound(job, l.module)) && optimise(job, l.module, machine);
    arena_release(&l.memory);
    if (!done)
        llvm.DisposeModule(l.module);
    return done ? l.module : NULL;
}

/* Each function names its own instruction set. */
static LLVMTargetMachineRef new_machine(const translation *job) {
    char *triple = llvm.GetDefaultTargetTriple();
    char *message = NULL;
    LLVMTargetRef architecture = NULL;
    LLVMTargetMachineRef machine = NULL;
    const LLVMCodeGenOptLevel level = job->source->code->node_count > MOST_OPTIMISED_NODES
                                          ? LLVMCodeGenLevelNone
                                          : LLVMCodeGenLevelDefault;
    if (llvm.GetTargetFromTriple(triple, &architecture, &message))
        refuse_for(job, message);
    else
        machine = llvm.CreateTargetMachine(architecture, triple, "", "", level, LLVMRelocPIC,
                                           LLVMCodeModelSmall);
    llvm.DisposeMessage(triple);
    return machine;
}

LLVMModuleRef translate_to_module(const translation *job, LLVMContextRef context) {
    LLVMTargetMachineRef machine = new_machine(job);
    if (!machine)
        return NULL;
    LLVMModuleRef module = make_module(job, context, machine);
    llvm.DisposeTargetMachine(machine);
    return module;
}

static void dispose_machine(void *machine) {
    llvm.DisposeTargetMachine(machine);
}

/* Its modules go with it. */
static void dispose_context(void *context) {
    llvm.ContextDispose(context);
}

LLVMMemoryBufferRef translate_to_object(const translation *job) {
    LLVMTargetMachineRef machine = new_machine(job);
    if (!machine)
        return NULL;
    rescue_guard(&(guard){.undo = dispose_machine, .state = machine});
    LLVMContextRef context = llvm.ContextCreate();
    rescue_guard(&(guard){.undo = dispose_context, .state = context});
    llvm.ContextSetDiscardValueNames(context, true);
    LLVMModuleRef module = make_module(job, context, machine);
    LLVMMemoryBufferRef object = NULL;
    char *message = NULL;
    if (module &&
        llvm.TargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object))
        refuse_for(job, message);
    rescue_undo();
    rescue_undo();
    if (object && job->problem->length > 0)
        llvm.DisposeMemoryBuffer(object);
    return job->problem->length > 0 ? NULL : object;
}
