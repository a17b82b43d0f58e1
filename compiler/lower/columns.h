/* Which inputs of kernels the file's own pipelines broadcast along rows. */
#ifndef STREAMCC_LOWER_COLUMNS_H
#define STREAMCC_LOWER_COLUMNS_H

#include "ir/module.h"

/* Sets `is_column` in the parameters of all the kernels. */
void columns_mark(ir_module *module);

#endif
