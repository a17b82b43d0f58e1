/* A kernel that is to be tried, with what the command line settles of its arguments. */
#ifndef STREAMCC_COMMANDS_TRIAL_SUBJECT_H
#define STREAMCC_COMMANDS_TRIAL_SUBJECT_H

#include "binding/arguments.h"
#include "trial/uses.h"

enum { EXTENT_FREE = -1 };

typedef struct wish {
    const char *text; /* as the user wrote it, or null */
    bool has_contents;
    bool is_loaded; /* from a file or a list, which is done once */
    sk_shape shape; /* of rank 0 if it is free */
} wish;

typedef struct subject {
    const request *asked;
    const ir_kernel *kernel;
    kernel_uses uses;
    wish *wishes; /* by parameter */
    arguments loaded;
    int64_t domain[IR_AXES]; /* each may be EXTENT_FREE, as may `inner` */
    bool domain_is_firm;     /* a stream or -shape gives it, and not just a gather array */
    int64_t inner;           /* the length of loops over arrays */
} subject;

/* The kernels that the request names, or else all of them. Returns EXIT_SUCCESS, or the exit status
 * after a message. */
int subject_list(const request *asked, const ir_module *module, const ir_kernel ***kernels,
                 uint32_t *count);

/* Takes those of the request's bindings that the kernel has a parameter for. Returns an exit status
 * likewise. Call subject_close either way. */
int subject_open(subject *self, const request *asked, const ir_kernel *kernel);
void subject_close(subject *self);

/* Whether the command line leaves the size of the domain open. */
bool subject_is_scalable(const subject *self);

/* Whether the parameter's shape goes with the domain's. */
bool subject_streams(const subject *self, uint32_t param);

#endif
