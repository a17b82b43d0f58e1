/* What the samples and the benchmarks share: inputs, a comparison of results, and a clock. */
#ifndef STREAMCC_SAMPLES_DATA_H
#define STREAMCC_SAMPLES_DATA_H

#include <streamrt.h>

/* `count` packed numbers of one type, integer or real. */
typedef struct numbers {
    sk_type type;
    size_t count;
    void *data;
} numbers;

/* The numbers in an array of elements, which may be vectors of those types. */
numbers data_numbers(sk_type element, size_t element_count, void *data);

/* Memory on a cache line's boundary, for free(). With none left, the program ends. */
void *data_allocate(size_t bytes);

/* Draws evenly from [low, high). One seed always gives the same numbers. */
void data_fill(numbers to, uint64_t seed, double low, double high);

/* How close a result must be. Errors are relative to the largest expected magnitude. */
typedef struct tolerance {
    double error;
    double outliers; /* the share of numbers that may be further off, in a chaotic computation */
} tolerance;

bool data_agree(numbers actual, const void *expected, tolerance allowed);

/* The pattern of a square sparse matrix in compressed rows. */
typedef struct sparsity {
    int rows;
    int per_row; /* on average; rows * per_row is the number of entries */
    int band;    /* how many columns, from the diagonal on, a row's entries fall among */
    bool uneven; /* rows have from none to twice as many entries */
} sparsity;

/* Fills rows + 1 starts, and a column for each entry. */
void data_sparse(sparsity pattern, int *row_start, int *columns);

/* The points of a square or a cube, each of which is coupled to its neighbours. */
typedef struct grid_stencil {
    int side;
    int rank;
    bool has_diagonals;
} grid_stencil;

/* Gives the number of entries of its Laplacian, and unless they are null fills the arrays. */
size_t data_laplacian(grid_stencil grid, double *values, int *columns, int *row_start);

/* Fills complex numbers with exp(-2 pi i k / n), where n is twice as many as there are. */
void data_twiddles(numbers to);

double data_seconds(void);

#endif
