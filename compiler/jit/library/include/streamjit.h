/* Kernels that are compiled while the program runs. Link with `pkg-config --libs streamjit`.
 *
 * Failures are reported as streamrt's are. Any thread may call any of these, but a program must not
 * be freed while another thread uses it. */
#ifndef STREAMJIT_H
#define STREAMJIT_H

#include <streamrt.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sk_program sk_program;

/* Compiles the text of a kernel file. `options` may be null, or have these, with spaces between:
 *
 *   -target=LIST  -D NAME[=V]  -I DIR  -strict  -fast  -check     as for streamcc
 *   -name=FILE    what messages call the source
 *   -eager        make all machine code now; otherwise each call makes what it needs, once
 *
 * Gives null after a failure. sk_last_error then has the first line of each error. */
SK_API sk_program *sk_compile(const char *source, const char *options);

/* The errors and warnings of the calling thread's latest sk_compile, as streamcc would print them,
 * or "". Valid until that thread's next. */
SK_API const char *sk_compile_log(void);

/* Calls a kernel, a reduction, a scan or a pipeline. The arguments are those of its C function, in
 * order: streams and pointers to results as they are, and values and shapes by their addresses. */
SK_API sk_status sk_call(sk_program *program, const char *name, void *const *args, size_t count);

/* The element type of a struct that a parameter uses, for making streams. 0 after a failure. */
SK_API sk_type sk_program_type(const sk_program *program, const char *name);

/* Waits for the program's calls on devices, and frees it. Takes null too. */
SK_API void sk_program_free(sk_program *program);

#ifdef __cplusplus
}
#endif

#endif
