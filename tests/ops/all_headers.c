/* The headers by themselves, as a module for every level of x86 includes them. */
#include <streamrt/ops_avx2.h>
#include <streamrt/ops_avx512.h>
#include <streamrt/ops_sse.h>
