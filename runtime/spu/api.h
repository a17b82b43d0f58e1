/* The part of libspe2 that the runtime uses, so that it builds without the library's headers. */
#ifndef STREAMRT_SPU_API_H
#define STREAMRT_SPU_API_H

#include "drivers/loader.h"

#include <limits.h>

#define SPE_LIBRARY "libspe2.so.2"

#define SPE_DEFAULT_ENTRY UINT_MAX
enum { SPE_EXIT = 1, SPE_MBOX_ALL_BLOCKING = 1, SPE_COUNT_USABLE_SPES = 3 };

typedef struct spe_context spe_context;
typedef struct spe_program_handle spe_program_handle;

typedef struct spe_stop_info {
    unsigned stop_reason;
    union {
        int code; /* the exit code, or what the reason calls for */
        void *reserved_pointer;
        unsigned long long reserved_number;
    } result;
    int spu_status;
} spe_stop_info;

#define SPE_API(X)                                                                                 \
    X(spe_api, int, spe_cpu_info_get, (int what, int node))                                        \
    X(spe_api, spe_context *, spe_context_create, (unsigned flags, void *gang))                    \
    X(spe_api, int, spe_context_destroy, (spe_context * context))                                  \
    X(spe_api, int, spe_program_load, (spe_context * context, spe_program_handle * program))       \
    X(spe_api, int, spe_context_run,                                                               \
      (spe_context * context, unsigned *entry, unsigned flags, void *argp, void *envp,             \
       spe_stop_info *stop))                                                                       \
    X(spe_api, int, spe_in_mbox_write,                                                             \
      (spe_context * context, unsigned *words, int count, unsigned behavior))                      \
    X(spe_api, int, spe_out_mbox_status, (spe_context * context))                                  \
    X(spe_api, int, spe_out_mbox_read, (spe_context * context, unsigned *words, int count))

/* For what links with the library, or stands in for it. */
#define SPE_DECLARE(table, result, name, parameters) result name parameters;

typedef struct spe_api {
    SPE_API(LOADER_MEMBER)
} spe_api;

#endif
