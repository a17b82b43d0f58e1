/* The functions of cells.h for AVX-512. */
#include "cpu/cells.h"

#ifdef __x86_64__
#define CELLS_NAME cells_avx512
#define CELLS_BYTES 64
#define CELLS_NARROWER (&cells_avx2)
#define CELLS_TARGET __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq")))
#define CELLS_EVEN 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define CELLS_ODD 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define CELLS_LONG_EVEN 0, 2, 4, 6, 8, 10, 12, 14
#define CELLS_LONG_ODD 1, 3, 5, 7, 9, 11, 13, 15

#include "cpu/cells_vector.h"
#endif
