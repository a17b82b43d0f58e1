/* The whole back end: from a module's IR to the text of its C and device sources. */
#ifndef STREAMCC_EMIT_GENERATE_H
#define STREAMCC_EMIT_GENERATE_H

#include "base/text.h"
#include "emit/sink.h"
#include "ir/module.h"
#include "passes/choices.h"
#include "passes/target.h"

typedef struct generate_options {
    uint32_t targets; /* bit t asks for target_id t */
    math_mode math;
    const char *prefix;      /* of the exported functions; not null */
    const char *header_name; /* as the C source includes it */
    bool verify;             /* run the verifier after every pass */
    uint64_t schedule_seed;  /* for tests: unless it is 0, schedules are drawn at random */
    choices *choices;        /* tuned schedules, or null */
} generate_options;

/* The caller gives each text its arena. Those of targets that were not asked for stay empty. */
typedef struct generate_output {
    text c;
    text cuda;
    text opencl;
    text spu;
    const ir_place *refused; /* of the kernel that the message is about, if it is about one */
} generate_output;

/* Each returns null, or a message, in the module's memory, about a limit or an internal fault. */
const char *generate_sources(ir_module *module, const generate_options *options,
                             generate_output *output);
const char *generate_ir(ir_module *module, const generate_options *options, text *output);

/* The same back end, which gives the tables and the host's code to a sink. Its message is in the
 * sink's memory. The SPU is not among the targets. */
const char *generate_into(const ir_module *module, const generate_options *options,
                          code_sink *sink);

#endif
