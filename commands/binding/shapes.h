/* Finds the shapes that a command line leaves open. */
#ifndef STREAMCC_COMMANDS_BINDING_SHAPES_H
#define STREAMCC_COMMANDS_BINDING_SHAPES_H

#include "binding/arguments.h"

/* Replaces each of the arguments' `shapes` that has rank 0, and sets the domain. `chosen` is that
 * of -shape, and `matrix_rows` counts those of a sparse input, if there is one. False after a
 * message. */
bool shapes_complete(arguments *bound, sk_shape chosen, size_t matrix_rows, sk_shape *shapes);

#endif
