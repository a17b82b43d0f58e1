/* Tells whether a kernel is still the one that was tuned. */
#ifndef STREAMCC_SYNTAX_FINGERPRINT_H
#define STREAMCC_SYNTAX_FINGERPRINT_H

#include "syntax/token.h"

/* A hash of the declaration that holds `name`, and of the earlier ones that it mentions, however
 * indirectly. Comments, spacing and other kernels do not count. Tuning files hold it, so it must
 * be the same in every release. */
uint64_t fingerprint_of(token_list tokens, const token *name);

/* Adds a string and its ending to such a hash, which starts as FINGERPRINT_START. */
uint64_t fingerprint_add(uint64_t hash, const char *string);

#define FINGERPRINT_START UINT64_C(0xcbf29ce484222325)

#endif
