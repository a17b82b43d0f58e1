/* Finds NVRTC, and turns CUDA source into an image that the driver loads. */
#include "cuda/compile.h"

#include "core/error.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define OLDEST_MAJOR 11

static const loader_symbol symbols[] = {CUDA_COMPILER_FUNCTIONS(LOADER_SYMBOL, cuda_compiler_api)};

static bool choose_architecture(cuda_compiler *compiler, int wanted) {
    int count = 0;
    if (compiler->api.nvrtcGetNumSupportedArchs(&count) != 0 || count <= 0) {
        return false;
    }
    int known[count];
    if (compiler->api.nvrtcGetSupportedArchs(known) != 0) {
        return false;
    }
    compiler->architecture = 0;
    for (int index = 0; index < count; index++) {
        if (known[index] <= wanted && known[index] > compiler->architecture) {
            compiler->architecture = known[index];
        }
    }
    compiler->is_exact = compiler->architecture == wanted;
    return compiler->architecture > 0;
}

/* Tries the loader's own search first, and then the folders in which toolkits are installed. */
static bool load_version(cuda_compiler *compiler, int major) {
    const char *const homes[] = {"", secure_getenv("CUDA_HOME"), secure_getenv("CUDA_PATH"),
                                 "/usr/local/cuda"};
    for (size_t index = 0; index < sizeof homes / sizeof homes[0]; index++) {
        if (homes[index] == NULL) {
            continue;
        }
        char path[PATH_MAX];
        /* All of CUDA 11 from 11.2 on shares one name. */
        snprintf(path, sizeof path, "%s%slibnvrtc.so.%d%s", homes[index],
                 homes[index][0] ? "/lib64/" : "", major, major == 11 ? ".2" : "");
        if (loader_load(path, symbols, sizeof symbols / sizeof symbols[0], &compiler->api) ==
            SK_OK) {
            return true;
        }
    }
    return false;
}

sk_status cuda_compiler_open(cuda_compiler *compiler, int driver_major, int architecture) {
    for (int major = driver_major; major >= OLDEST_MAJOR; major--) {
        if (load_version(compiler, major) && choose_architecture(compiler, architecture)) {
            return SK_OK;
        }
    }
    return ERROR_SET(SK_ERROR_TARGET,
                     "found no libnvrtc for sm_%d from CUDA 11.2 up to the driver's CUDA %d; "
                     "install the CUDA toolkit, or set CUDA_HOME",
                     architecture, driver_major);
}

/* NVRTC hands out its log and its images alike: a size, then the bytes. */
static sk_status fetch(const cuda_compiler *compiler, void *program,
                       int (*get_size)(void *, size_t *), int (*get)(void *, char *),
                       memory_block *block) {
    size_t size = 0;
    int error = get_size(program, &size);
    if (error == 0) {
        ERROR_TRY(memory_allocate_zeroed(block, size + 1, 1));
        error = get(program, block->data);
    }
    return error ? ERROR_SET(SK_ERROR_DEVICE, "%s", compiler->api.nvrtcGetErrorString(error))
                 : SK_OK;
}

static sk_status compile_program(const cuda_compiler *compiler, const sk_module *module,
                                 void *program, memory_block *image) {
    const cuda_compiler_api *const api = &compiler->api;
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s_%d",
             compiler->is_exact ? "sm" : "compute", compiler->architecture);
    /* The compiler has already fused what may be fused, in the same way for every instance. */
    const char *const options[] = {architecture,      "--fmad=false",     "--ftz=false",
                                   "--prec-div=true", "--prec-sqrt=true", "--disable-warnings"};
    const int error =
        api->nvrtcCompileProgram(program, sizeof options / sizeof options[0], options);
    if (error != 0) {
        ERROR_TRY(
            fetch(compiler, program, api->nvrtcGetProgramLogSize, api->nvrtcGetProgramLog, image));
        return ERROR_SET(SK_ERROR_DEVICE, "NVRTC cannot compile %s (%s): %s", module->name,
                         api->nvrtcGetErrorString(error), (const char *)image->data);
    }
    return compiler->is_exact
               ? fetch(compiler, program, api->nvrtcGetCUBINSize, api->nvrtcGetCUBIN, image)
               : fetch(compiler, program, api->nvrtcGetPTXSize, api->nvrtcGetPTX, image);
}

sk_status cuda_compile(const cuda_compiler *compiler, const sk_module *module,
                       memory_block *image) {
    *image = (memory_block){0};
    void *program = NULL;
    const int error = compiler->api.nvrtcCreateProgram(&program, module->source[SK_TARGET_CUDA],
                                                       "module.cu", 0, NULL, NULL);
    if (error != 0) {
        return ERROR_SET(SK_ERROR_DEVICE, "%s", compiler->api.nvrtcGetErrorString(error));
    }
    const sk_status status = compile_program(compiler, module, program, image);
    compiler->api.nvrtcDestroyProgram(&program);
    return status;
}
