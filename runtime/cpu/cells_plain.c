/* The functions of cells.h in the 16-byte vectors that every CPU has. */

#define CELLS_NAME cells_plain
#define CELLS_BYTES 16
#define CELLS_NARROWER NULL
#define CELLS_TARGET
#define CELLS_EVEN 0, 2, 4, 6
#define CELLS_ODD 1, 3, 5, 7
#define CELLS_LONG_EVEN 0, 2
#define CELLS_LONG_ODD 1, 3

#include "cpu/cells_vector.h"
