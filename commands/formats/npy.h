/* The header of a NumPy .npy file, of version 1 to 3. */
#ifndef STREAMCC_COMMANDS_FORMATS_NPY_H
#define STREAMCC_COMMANDS_FORMATS_NPY_H

#include "formats/format.h"

/* One number of a record. A complex number is two. */
typedef struct npy_scalar {
    ir_field field; /* its suffix is the name of the outermost member that it is in, or "" */
    bool is_half;   /* the field then has its bits, as IR_U16 */
    bool is_swapped;
} npy_scalar;

typedef struct npy_header {
    layout shape; /* in records */
    bool fortran_order;
    npy_scalar *scalars;
    uint32_t scalar_count;
    uint32_t record_size;
    size_t data_start;
} npy_header;

/* False after a message. */
bool npy_read_header(const reading *input, npy_header *header);

/* All that goes before the array's bytes. */
text npy_make_header(arena *owner, const array *contents);

#endif
