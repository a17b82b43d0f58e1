/* The formats of data files, and what their readers share. */
#ifndef STREAMCC_COMMANDS_FORMATS_FORMAT_H
#define STREAMCC_COMMANDS_FORMATS_FORMAT_H

#include "data/array.h"
#include "data/number.h"
#include "driver/outputs.h"

/* A file that is being read into an array. */
typedef struct reading {
    arena *owner;
    const char *path;
    const char *part; /* what follows the path's colon, or "" */
    const char *name; /* of the parameter */
    uint32_t rank;    /* that the parameter is declared with, or 0 for a stream */
    bool is_written;  /* by the kernel */
    int descriptor;
    const char *bytes; /* the whole file, with no zero byte after it */
    size_t size;
    array *result; /* has its element */
    bool has_warned;
    /* A sparse matrix is read once for all its parts. Null at first. */
    struct sparse_matrix **matrices;
    size_t matrix_rows; /* of the matrix that the result is a part of, if it is one */
} reading;

/* An array that is being written to a file. */
typedef struct writing {
    arena *owner;
    const char *path;
    const char *part;
    const char *name;
    const array *contents;
} writing;

typedef struct format {
    const char *missing; /* the package that this build lacked; it then has no functions */
    /* Both give false after a message. `accepts` sees a type and a shape, before the kernel runs.
     */
    bool (*read)(reading *self);
    bool (*accepts)(const writing *self);
    output_writer *write; /* takes a `writing` */
} format;

extern const format npy_format, csv_format, png_format, market_format;
extern const char format_extensions[];

/* Finds the format from a path that may be followed by a colon and more, and the path's length.
 * "-" is CSV on the standard input or output. */
const format *format_of_path(const char *string, size_t *length);

/* Opens the file, and fills in `result`. */
bool format_read(const format *kind, reading *self);
bool format_accepts(const format *kind, const writing *self);

/* ---- For the formats ---- */

enum { LAYOUT_RANK = IR_AXES + 1 };

/* The shape of an array of numbers, whose last dimension holds the fields of elements too. */
typedef struct layout {
    int rank;
    size_t extent[LAYOUT_RANK];
} layout;

/* Both give false after a message. Rounding is a warning, once for each file. */
bool reading_shape(const reading *self, layout numbers, sk_shape *shape);
bool reading_report(reading *self, const char *place, number_loss loss, const char *value,
                    const ir_field *field);

/* A table of one row or one column has rank 1, unless the parameter is declared with more. */
sk_shape reading_table_shape(const reading *self, size_t rows, size_t columns);

/* SIZE_MAX if there are more. */
size_t layout_count(layout numbers);

/* The `accepts` of a format that takes any array. */
bool format_takes_no_part(const writing *self);

/* Whether all its fields have one type, so that it has no padding either. */
bool format_is_uniform(const ir_element *element);

/* A field's name within its element, as "x" or "position_x"; "" if it is the whole. */
const char *format_field_name(const ir_field *field);

#endif
