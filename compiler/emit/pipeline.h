/* The C of a pipeline: its steps, and the tables of streamrt/pipeline.h. */
#ifndef STREAMCC_EMIT_PIPELINE_H
#define STREAMCC_EMIT_PIPELINE_H

#include "emit/record.h"
#include "passes/steps.h"

/* Defines the sk_pipeline and gives its address. The unit must know the descriptors of the kernels
 * that it calls, and of its fusions. */
datum pipeline_print(source_unit *c, const ir_kernel *pipeline, const pipeline_plan *planned);

#endif
