/* Failures. The code that meets one drafts its text, and the public function publishes it on the
 * way out, so that the user's handler runs once and under no lock. */
#ifndef STREAMRT_CORE_ERROR_H
#define STREAMRT_CORE_ERROR_H

#include <streamrt.h>

#define ERROR_CAPACITY 1024

/* Returns from the calling function if `call` fails. */
#define ERROR_TRY(call)                                                                            \
    do {                                                                                           \
        const sk_status tried_status = (call);                                                     \
        if (tried_status != SK_OK) {                                                               \
            return tried_status;                                                                   \
        }                                                                                          \
    } while (0)

/* Drafts a message and gives `status`. A macro, so that analysers see which value comes back. */
#define ERROR_SET(status, ...) (error_draft(__VA_ARGS__), (sk_status)(status))

/* Replaces the thread's draft. The arguments may include the old one. */
void error_draft(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));
const char *error_drafted(void);

/* Unless `status` is SK_OK, reports the draft as the failure of `function`. Returns `status`. */
sk_status error_publish(const char *function, sk_status status);

#endif
