/* The headers by themselves, as a module for every level of this processor includes them. */
#if defined(__aarch64__)
#include <streamrt/ops_neon.h>
#else
#include <streamrt/ops_avx2.h>
#include <streamrt/ops_avx512.h>
#include <streamrt/ops_sse.h>
#endif
