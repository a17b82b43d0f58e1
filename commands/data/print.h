/* Shows results to a person. */
#ifndef STREAMCC_COMMANDS_DATA_PRINT_H
#define STREAMCC_COMMANDS_DATA_PRINT_H

#include "data/array.h"

#include <stdio.h>

/* A shape of rank 0 is one value. Unless `whole`, the middle of each long dimension is left out. */
void print_array(FILE *out, const char *name, const array *contents, bool whole);

#endif
