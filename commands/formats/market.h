/* Sparse matrices that have been read, and are kept for their other parts. */
#ifndef STREAMCC_COMMANDS_FORMATS_MARKET_H
#define STREAMCC_COMMANDS_FORMATS_MARKET_H

struct sparse_matrix;

/* Takes the whole list, or null. */
void market_release(struct sparse_matrix *matrices);

#endif
