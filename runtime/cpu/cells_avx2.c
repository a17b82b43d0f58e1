/* The functions of cells.h for AVX2. */
#include "cpu/cells.h"

#ifdef __x86_64__
#define CELLS_NAME cells_avx2
#define CELLS_BYTES 32
#define CELLS_NARROWER (&cells_plain)
#define CELLS_TARGET __attribute__((target("avx2")))
#define CELLS_EVEN 0, 2, 4, 6, 8, 10, 12, 14
#define CELLS_ODD 1, 3, 5, 7, 9, 11, 13, 15
#define CELLS_LONG_EVEN 0, 2, 4, 6
#define CELLS_LONG_ODD 1, 3, 5, 7

#include "cpu/cells_vector.h"
#endif
