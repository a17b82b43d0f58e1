/* The command line that run, verify, bench and tune share:
 *
 *     streamcc COMMAND FILE [KERNEL...] [name=SOURCE...] [OPTION...] */
#ifndef STREAMCC_COMMANDS_BINDING_REQUEST_H
#define STREAMCC_COMMANDS_BINDING_REQUEST_H

#include "emit/generate.h"
#include "tuning/tuning.h"

#include <streamrt.h>

typedef struct request request;

/* An option that only one command has. */
typedef struct command_option {
    const char *name; /* without its dash */
    bool takes_value;
    const char *ending; /* unless it is null, the value is a file of this kind, or is left out */
} command_option;

typedef struct command {
    const char *name;
    const char *help; /* usage, example and its own options; the shared ones are printed after it */
    const command_option *options; /* ends with a null name */
    bool many_kernels;
    /* Gets the file's module, which has at least one kernel. Returns the exit status. */
    int (*perform)(const request *asked, ir_module *module);
} command;

/* `name=text`, or an option of the command's own, whose text is "" if it takes no value. */
typedef struct setting {
    const char *name;
    const char *text;
} setting;

struct request {
    arena *owner;
    const command *command;
    bool wants_help;
    front_options front;
    generate_options generate;
    bool targets_given; /* if not, generate.targets is the CPU's set */
    bool untuned;
    /* Once the file is compiled. What holds of its tuning is then in generate.choices. */
    const front_result *compiled;
    tuning_file tuning;
    const char **kernels;
    uint32_t kernel_count;
    setting *bindings;
    uint32_t binding_count;
    setting *options;
    uint32_t option_count;
    sk_shape shape; /* of rank 0 if none was given */
    uint64_t seed;
};

/* Reads the arguments that follow the command's name. Returns null, or what is wrong with them. */
const char *request_parse(request *self, char **arguments);

/* The text of the last such option of the command's own, or null. */
const char *request_option(const request *self, const char *name);

/* The kernel of this name or, given null, the module's only one. Null after a message. */
const ir_kernel *request_find_kernel(const request *self, const ir_module *module,
                                     const char *name);

extern const char request_shared_help[];

#endif
