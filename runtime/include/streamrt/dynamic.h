/* What the runtime does for modules that are made while the program runs. Programs do not include
 * this file. */
#ifndef STREAMRT_DYNAMIC_H
#define STREAMRT_DYNAMIC_H

#include <streamrt/module.h>

/* Tells SK_PROFILE that some thread begins or ends making code for a call in progress. */
SK_API void sk_profile_setup(bool begins);

#endif
