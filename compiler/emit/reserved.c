/* Names that are free in a kernel but mean something in C, C++, CUDA or OpenCL C.
 *
 * Each list is words between spaces. The C library is asked for its own symbols. */
#include "emit/reserved.h"

#include <ctype.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>
#include <string.h>

/* Of C23, C++23 and their GNU dialects. */
static const char keywords[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval"
    " constexpr constinit continue decltype default delete do double dynamic_cast else enum"
    " explicit export extern false float for friend goto if inline int long mutable namespace new"
    " noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename"
    " typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq ";

/* Object-like macros of compilers and of the headers that nearly every program includes. */
static const char macros[] =
    " linux unix i386 errno stdin stdout stderr math_errhandling noreturn NULL EOF BUFSIZ NAN"
    " INFINITY HUGE_VAL HUGE_VALF RAND_MAX EXIT_SUCCESS EXIT_FAILURE SIZE_MAX PTRDIFF_MIN"
    " PTRDIFF_MAX INT_MIN INT_MAX UINT_MAX BYTE_ORDER BIG_ENDIAN LITTLE_ENDIAN STREAMRT_H ";

/* What the C library declares at file scope without a symbol in its shared objects. */
static const char library_names[] =
    " alloca assert at_quick_exit atexit fpclassify isfinite isgreater isgreaterequal isless"
    " islessequal islessgreater isnormal isunordered iszero issubnormal offsetof pthread_atfork"
    " signbit std unreachable va_arg va_copy va_end va_list va_start FILE clock_t div_t double_t"
    " fd_set float_t fpos_t id_t key_t ldiv_t lldiv_t max_align_t mode_t nullptr_t off_t pid_t"
    " ssize_t time_t timer_t timespec timeval tm u_char u_int u_long u_short ";

/* Keywords, types, variables and functions of CUDA and OpenCL C. */
static const char device_names[] =
    " blockDim blockIdx clusterDim clusterIdx dim3 gridDim threadIdx warpSize L_ctermid L_cuserid"
    " L_tmpnam P_tmpdir constant generic global kernel local pipe read_only read_write uniform"
    " write_only complex imaginary vec_step vector pixel all any barrier clamp clz ctz mad max"
    " mem_fence min mul_hi popcount rotate rsqrt rsqrtf ";

/* Types of CUDA and OpenCL C, alone or followed by a width. */
static const char device_scalars[] =
    " bool char double float half int long longlong quad short uchar uint ulong ulonglong ushort ";

static const char *const header_types[] = {"size_t",   "ptrdiff_t", "int[0-9_]*_t", "uint[0-9_]*_t",
                                           "intptr_t", "uintptr_t", "intmax_t",     "uintmax_t"};
static const char *const limit_macros[] = {"INT[0-9]*_MIN", "INT[0-9]*_MAX", "UINT[0-9]*_MAX"};

/* Whole families that belong to the implementation or to streamcc. */
static const char *const owned_prefixes[] = {"__*", "_[A-Z]*", "sk_*", "SK_*", "_mm*"};
static const char *const openmp_prefixes[] = {"omp_*", "GOMP_*"};
static const char *const device_prefixes[] = {
    "as_*",  "atomic*",     "cl_*",   "cles_*",   "CL_*",     "CLK_*",  "convert_*",
    "cuda*", "get_*_[is]*", "make_*", "memory_*", "native_*", "vload*", "vstore*",
    "spu_*", "vec_*",       "si_*",   "mfc_*",    "qword"};

static bool listed(const char *list, const char *name, size_t length) {
    for (const char *word = list + 1; *word;) {
        const char *end = strchr(word, ' ');
        if ((size_t)(end - word) == length && memcmp(word, name, length) == 0)
            return true;
        word = end + 1;
    }
    return false;
}

static bool among(const char *list, const char *name) {
    return strstr(list, name) && listed(list, name, strlen(name));
}

static bool matches_any(const char *const *patterns, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (patterns[i][0] == name[0] && fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

#define MATCHES(patterns, name) matches_any((patterns), COUNT_OF(patterns), (name))

static bool ends_with(const char *name, const char *suffix) {
    const size_t length = strlen(name);
    return length >= strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

/* A search of the math library goes on into the rest of the C library, on which it depends. */
static bool is_library_symbol(const char *name) {
    void *library = dlopen(LIBM_SO, RTLD_LAZY | RTLD_NODELETE);
    if (!library)
        return false;
    const bool found = dlsym(library, name) != NULL;
    dlclose(library);
    return found;
}

static bool is_in_capitals(const char *name) {
    return isupper((unsigned char)name[0]) && !strpbrk(name, "abcdefghijklmnopqrstuvwxyz") &&
           !ends_with(name, "_");
}

static bool is_device_type(const char *name) {
    const size_t letters = strcspn(name, "0123456789");
    return listed(device_scalars, name, letters) &&
           name[letters + strspn(name + letters, "0123456789x")] == '\0';
}

/* Headers have too many macros to list, such as FLT_MAX and M_PI_2f64. All are longer than "DT". */
static bool looks_like_library_macro(const char *name) {
    return (is_in_capitals(name) && strlen(name) > 2) ||
           (strncmp(name, "M_", 2) == 0 && !ends_with(name, "_"));
}

bool reserved_as_member(const char *name) {
    return among(keywords, name) || among(macros, name) || MATCHES(limit_macros, name) ||
           MATCHES(header_types, name) || MATCHES(owned_prefixes, name);
}

bool reserved_by_convention(const char *name) {
    return is_in_capitals(name) || strcmp(name, "complex") == 0;
}

const char *reserved_export_reason(const char *name) {
    if (strcmp(name, "main") == 0)
        return "is where a C program starts";
    if (among(keywords, name))
        return "is a C or C++ keyword";
    if (MATCHES(owned_prefixes, name))
        return name[0] == '_' ? "is reserved for the C compiler" : "is reserved for the runtime";
    if (MATCHES(openmp_prefixes, name))
        return "is reserved for OpenMP";
    if (reserved_as_member(name) || among(library_names, name) || is_library_symbol(name))
        return "is a name in the C library";
    return NULL;
}

bool reserved_in_generated_code(const char *name) {
    return reserved_export_reason(name) || among(device_names, name) || is_device_type(name) ||
           MATCHES(device_prefixes, name) || ends_with(name, "_t") || name[0] == '_' ||
           looks_like_library_macro(name);
}

const char *reserved_escape(arena *owner, const char *name) {
    const char *suffixed = arena_format(owner, "%s_", name);
    return reserved_in_generated_code(suffixed) ? arena_format(owner, "v_%s", suffixed) : suffixed;
}
