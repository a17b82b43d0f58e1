/* Matrices from Matrix Market files. */
#ifndef STREAMCC_COMMANDS_FORMATS_MARKET_H
#define STREAMCC_COMMANDS_FORMATS_MARKET_H

#include "formats/format.h"

/* In compressed rows. A row has each column once, and in rising order. Rows and columns count from
 * 0 here, and from 1 in files and messages. */
typedef struct sparse_matrix {
    const char *path;
    size_t rows;
    size_t columns;
    uint32_t width; /* numbers in a value: 2 if it is complex */
    bool is_dense;  /* the file lists every value */
    bool is_integer;
    array row_start; /* of size_t, with one more than there are rows */
    array column;    /* of uint32_t */
    array values;    /* of `width` doubles */
    struct sparse_matrix *next;
} sparse_matrix;

typedef enum market_symmetry {
    MARKET_GENERAL,
    MARKET_SYMMETRIC,
    MARKET_SKEW_SYMMETRIC,
    MARKET_HERMITIAN
} market_symmetry;

typedef struct market_position {
    uint32_t row;
    uint32_t column;
} market_position;

/* As the file lists them. */
typedef struct market_entries {
    market_symmetry symmetry;
    size_t count;
    array positions;
    array values;
} market_entries;

/* Both give false after a message. Compressing fills in what a symmetric file leaves out, and adds
 * up entries that are listed twice. */
bool market_parse(reading *input, sparse_matrix *matrix);
bool market_compress(const market_entries *listed, sparse_matrix *matrix);

/* Takes a whole list, or null. */
void market_release(sparse_matrix *matrices);

#endif
