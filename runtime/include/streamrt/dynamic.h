/* What the runtime does for modules that are made while the program runs. Programs do not include
 * this file. */
#ifndef STREAMRT_DYNAMIC_H
#define STREAMRT_DYNAMIC_H

#include <streamrt/module.h>

/* Of a set of targets, the devices and the one CPU target that a launch would choose now. */
SK_API uint32_t sk_narrow_targets(uint32_t targets);

/* Waits for the module's calls, and frees its code on devices. Their faults are still reported. */
SK_API void sk_module_release(const sk_module *module);

/* Fails a call of `function`, as the runtime's own do. Returns `status`. */
SK_API sk_status sk_report(const char *function, sk_status status, const char *message);

/* Tells SK_PROFILE that some thread begins or ends making code for a call in progress. */
SK_API void sk_profile_setup(bool begins);

#endif
