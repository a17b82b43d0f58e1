/* Finds NVRTC, and turns CUDA source into an image that the driver loads. */
#include "cuda/compile.h"

#include "core/error.h"
#include "drivers/ptx.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define OLDEST_MAJOR 11
#define NEWER_MAJORS 3

/* The compiler has already fused what may be fused, in the same way for every instance. The
 * default dialect of CUDA 11's NVRTC has no braced initialisers. */
static const char *const fixed_options[] = {"--std=c++17",      "--fmad=false",
                                            "--ftz=false",      "--prec-div=true",
                                            "--prec-sqrt=true", "--disable-warnings"};
#define FIXED_OPTION_COUNT (sizeof fixed_options / sizeof fixed_options[0])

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

static sk_status explain_absence(cuda_compiler *compiler, int architecture) {
    const int driver_major = compiler->driver_version / 1000;
    for (int major = driver_major + 1; major <= driver_major + NEWER_MAJORS; major++) {
        if (load_version(compiler, major)) {
            return ERROR_SET(SK_ERROR_TARGET,
                             "the driver, for CUDA %d.%d, is older than NVRTC %d: update the "
                             "driver, or set CUDA_HOME to a toolkit of CUDA %d",
                             driver_major, compiler->driver_version % 1000 / 10, major,
                             driver_major);
        }
    }
    return ERROR_SET(SK_ERROR_TARGET,
                     "found no libnvrtc for sm_%d from CUDA 11.2 up to the driver's CUDA %d; "
                     "install the CUDA toolkit, or set CUDA_HOME",
                     architecture, driver_major);
}

/* The path of the library that was loaded, or an empty one. */
static const char *library_path(const cuda_compiler *compiler) {
    void *address = NULL;
    Dl_info library;
    memcpy(&address, &compiler->api.nvrtcVersion, sizeof address);
    return dladdr(address, &library) != 0 ? library.dli_fname : "";
}

/* NVRTC opens this by its name alone, which finds it off the library path only if it is loaded. */
static void load_builtins(const cuda_compiler *compiler) {
    const char *const library = library_path(compiler);
    const char *const slash = strrchr(library, '/');
    int major = 0;
    int minor = 0;
    char path[PATH_MAX];
    compiler->api.nvrtcVersion(&major, &minor);
    snprintf(path, sizeof path, "%.*slibnvrtc-builtins.so.%d.%d",
             slash ? (int)(slash + 1 - library) : 0, library, major, minor);
    dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

sk_status cuda_compiler_open(cuda_compiler *compiler, int driver_version, int architecture) {
    compiler->driver_version = driver_version;
    for (int major = driver_version / 1000; major >= OLDEST_MAJOR; major--) {
        if (load_version(compiler, major) && choose_architecture(compiler, architecture)) {
            load_builtins(compiler);
            return SK_OK;
        }
    }
    return explain_absence(compiler, architecture);
}

/* nvrtcVersion does not tell one patch release from another, but the library's size does. */
static long long library_size(const cuda_compiler *compiler) {
    struct stat status;
    return stat(library_path(compiler), &status) == 0 ? (long long)status.st_size : 0;
}

void cuda_describe_compiler(const cuda_compiler *compiler, char *text, size_t capacity) {
    int major = 0;
    int minor = 0;
    compiler->api.nvrtcVersion(&major, &minor);
    snprintf(text, capacity, "driver %d, NVRTC %d.%d of %lld bytes, for %d, " PTX_MENDING ",",
             compiler->driver_version, major, minor, library_size(compiler),
             compiler->architecture);
    for (size_t option = 0; option < FIXED_OPTION_COUNT; option++) {
        const size_t length = strlen(text);
        snprintf(text + length, capacity - length, " %s", fixed_options[option]);
    }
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

static sk_status compile_program(const cuda_compiler *compiler, const device_source *source,
                                 void *program, memory_block *image) {
    const cuda_compiler_api *const api = &compiler->api;
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s_%d",
             compiler->is_exact ? "sm" : "compute", compiler->architecture);
    const char *options[1 + FIXED_OPTION_COUNT] = {architecture};
    memcpy(options + 1, fixed_options, sizeof fixed_options);
    const int error =
        api->nvrtcCompileProgram(program, sizeof options / sizeof options[0], options);
    if (error != 0) {
        ERROR_TRY(
            fetch(compiler, program, api->nvrtcGetProgramLogSize, api->nvrtcGetProgramLog, image));
        return ERROR_SET(SK_ERROR_DEVICE, "NVRTC cannot compile %s (%s): %s", source->name,
                         api->nvrtcGetErrorString(error), (const char *)image->data);
    }
    bool is_mended = false;
    ERROR_TRY(fetch(compiler, program, api->nvrtcGetPTXSize, api->nvrtcGetPTX, image));
    ERROR_TRY(ptx_mend(image, &is_mended));
    if (is_mended || !compiler->is_exact) {
        return SK_OK;
    }
    memory_release(image);
    return fetch(compiler, program, api->nvrtcGetCUBINSize, api->nvrtcGetCUBIN, image);
}

sk_status cuda_compile(const cuda_compiler *compiler, const device_source *source,
                       memory_block *image) {
    *image = (memory_block){0};
    void *program = NULL;
    const int error =
        compiler->api.nvrtcCreateProgram(&program, source->text, "module.cu", 0, NULL, NULL);
    if (error != 0) {
        return ERROR_SET(SK_ERROR_DEVICE, "%s", compiler->api.nvrtcGetErrorString(error));
    }
    const sk_status status = compile_program(compiler, source, program, image);
    compiler->api.nvrtcDestroyProgram(&program);
    return status;
}
