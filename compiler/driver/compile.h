/* One kernel file, from its source to its outputs. */
#ifndef STREAMCC_DRIVER_COMPILE_H
#define STREAMCC_DRIVER_COMPILE_H

#include "driver/options.h"

/* Writes the files, or prints what -emit asks for, and tells whether that went well. Diagnostics
 * go to stderr. */
bool compile_file(arena *owner, const options *chosen);

#endif
