/* Loads LLVM, once for the process. */
#include "jit/llvm.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define SPELL(name) #name
#define SPELL_VALUE(macro) SPELL(macro)

llvm_api llvm;

static char obstacle[512];

static bool find(void *library, const char *name, void *pointer) {
    void *found = dlsym(library, name);
    memcpy(pointer, (void *)&found, sizeof found);
    return found != NULL;
}

static bool find_all(void *library) {
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define LLVM_FUNCTION(name) {"LLVM" #name, offsetof(llvm_api, name)},
#include "jit/llvm.def"
#undef LLVM_FUNCTION
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (!find(library, functions[i].name, (char *)&llvm + functions[i].offset))
            return false;
    return true;
}

/* The parser is for the headers' inline assembly. */
static bool start_native_target(void *library) {
    static const char *const steps[] = {
        SPELL_VALUE(LLVM_NATIVE_TARGETINFO), SPELL_VALUE(LLVM_NATIVE_TARGET),
        SPELL_VALUE(LLVM_NATIVE_TARGETMC), SPELL_VALUE(LLVM_NATIVE_ASMPRINTER),
        SPELL_VALUE(LLVM_NATIVE_ASMPARSER)};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        void (*step)(void) = NULL;
        if (!find(library, steps[i], (void *)&step))
            return false;
        step();
    }
    return true;
}

/* Where the build found it comes first, since the loader may not search there. */
static void load(void) {
    void *library = dlopen(STREAMCC_LLVM_FOLDER "/" STREAMCC_LLVM_NAME, RTLD_LAZY | RTLD_LOCAL);
    library = library ? library : dlopen(STREAMCC_LLVM_NAME, RTLD_LAZY | RTLD_LOCAL);
    if (!library || !find_all(library) || !start_native_target(library))
        snprintf(obstacle, sizeof obstacle, "compiling at run time needs LLVM %d: %s",
                 LLVM_VERSION_MAJOR, dlerror());
}

const char *llvm_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return obstacle[0] ? obstacle : NULL;
}

const char *llvm_take_error(arena *memory, LLVMErrorRef error) {
    char *message = llvm.GetErrorMessage(error);
    const char *copy = arena_format(memory, "%s", message);
    llvm.DisposeErrorMessage(message);
    return copy;
}
