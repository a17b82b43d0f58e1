/* Reads a command's arguments. The compiler's options go to the compiler's own parser. */
#include "binding/request.h"

#include "base/spelling.h"
#include "data/array.h"
#include "data/message.h"
#include "driver/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char request_shared_help[] =
    "  -shape=SHAPE   of the outputs and generated inputs, as 1000 or ROWSxCOLUMNS\n"
    "  -seed=N        for random inputs (default: 0)\n"
    "  -I DIR, -D NAME[=V], -strict, -fast, -check, -untuned   as when compiling\n"
    "\n"
    "A parameter is bound by name=SOURCE, or name=SOURCE@SHAPE:\n"
    "  a=2.5  v=1,2,3                  a number; a vector, a struct or a short stream\n"
    "  m=1,2,3,4@2x2  x=0.5@1000       a list in a shape; a constant\n"
    "  x=ramp@8  x=ramp:START:STEP     0, 1, 2 ...\n"
    "  x=random  x=random:LOW:HIGH     reals from 0 to 1, or integers from 0 to 99\n"
    "  x=normal  x=normal:MEAN:SD      and zeros, ones, identity\n"
    "  x=sorted:LOW:HIGH  x=extreme    rising at random; with NaN, infinities, limits\n"
    "  x=a.npy  x=a.csv  x=a.png       a file; x=a.csv:price takes one column\n"
    "  A=a.mtx  v=a.mtx:values         Matrix Market, dense or as values, columns, row_start\n";

static const command_option compiler_options[] = {{"target", true, NULL},   {"I", true, NULL},
                                                  {"D", true, NULL},        {"strict", false, NULL},
                                                  {"fast", false, NULL},    {"check", false, NULL},
                                                  {"untuned", false, NULL}, {0}};

static const command_option shared_options[] = {
    {"shape", true, NULL}, {"seed", true, NULL}, {"help", false, NULL}, {"h", false, NULL}, {0}};

typedef struct parser {
    request *result;
    char **next; /* the arguments that are left, which end with null */
    const char *path;
    char **passed; /* on to the compiler */
    uint32_t passed_count;
} parser;

static void pass_on(parser *self, const char *argument) {
    arena *owner = self->result->owner;
    ARENA_PUSH(owner, self->passed, self->passed_count, arena_format(owner, "%s", argument));
}

static const command_option *find_option(const command_option *list, const char *word) {
    for (; list && list->name; list++)
        if (strcspn(word, "=") == strlen(list->name) &&
            strncmp(word, list->name, strlen(list->name)) == 0)
            return list;
    return NULL;
}

static const char *apply_shared(request *result, const char *name, const char *value) {
    if (strcmp(name, "shape") == 0) {
        if (!shape_parse(value, &result->shape))
            return arena_format(result->owner,
                                "-shape takes 1 to 4 extents, as 1000 or 480x640, not '%s'", value);
    } else if (strcmp(name, "seed") == 0) {
        errno = 0;
        result->seed = strtoull(value, NULL, 10);
        if (errno || !*value || value[strspn(value, "0123456789")])
            return arena_format(result->owner, "-seed takes a whole number, not '%s'", value);
    } else {
        result->wants_help = true;
    }
    return NULL;
}

static bool takes_next(const parser *self, const command_option *option) {
    const char *dot = *self->next && **self->next != '-' ? strrchr(*self->next, '.') : NULL;
    return option->ending ? dot && strcmp(dot, option->ending) == 0 : option->takes_value;
}

static const char *read_option(parser *self, const char *argument) {
    request *result = self->result;
    const char *word = argument + (argument[1] == '-' ? 2 : 1);
    if (strchr("DI", argument[1]) && argument[2]) {
        pass_on(self, argument);
        return NULL;
    }
    const command_option *own = find_option(result->command->options, word);
    const command_option *shared = find_option(shared_options, word);
    const command_option *option = own      ? own
                                   : shared ? shared
                                            : find_option(compiler_options, word);
    const char *equals = strchr(word, '=');
    if (!option || (equals && !option->takes_value))
        return arena_format(result->owner, "unknown option '%s'", argument);
    const char *value = equals ? equals + 1 : takes_next(self, option) ? *self->next++ : "";
    if (!value)
        return arena_format(result->owner, "option '%s' needs a value", argument);
    if (own) {
        ARENA_PUSH(result->owner, result->options, result->option_count,
                   ((setting){own->name, value}));
    } else if (shared) {
        return apply_shared(result, shared->name, value);
    } else {
        result->targets_given |= strcmp(option->name, "target") == 0;
        pass_on(self, arena_format(result->owner, "-%s", option->name));
        if (option->takes_value)
            pass_on(self, value);
    }
    return NULL;
}

static const char *read_operand(parser *self, const char *argument) {
    request *result = self->result;
    const char *equals = strchr(argument, '=');
    if (!self->path) {
        self->path = argument;
    } else if (equals) {
        const char *name = arena_string(result->owner, argument, (size_t)(equals - argument));
        ARENA_PUSH(result->owner, result->bindings, result->binding_count,
                   ((setting){name, equals + 1}));
    } else if (result->kernel_count == 0 || result->command->many_kernels) {
        ARENA_PUSH(result->owner, result->kernels, result->kernel_count, argument);
    } else {
        return arena_format(result->owner,
                            "expected name=VALUE, with no spaces in it, but got '%s'", argument);
    }
    return NULL;
}

static const char *ask_compiler(parser *self) {
    request *result = self->result;
    options chosen;
    pass_on(self, "--");
    pass_on(self, self->path);
    ARENA_PUSH(result->owner, self->passed, self->passed_count, NULL);
    const char *problem =
        options_parse(result->owner, (int)self->passed_count - 1, self->passed, &chosen);
    result->front = chosen.front;
    result->front.path = self->path;
    result->generate = chosen.generate;
    result->untuned = chosen.untuned;
    return problem;
}

const char *request_parse(request *self, char **arguments) {
    parser state = {.result = self, .next = arguments};
    const char *problem = NULL;
    bool takes_options = true;
    pass_on(&state, "streamcc");
    while (!problem && *state.next && !self->wants_help) {
        const char *argument = *state.next++;
        if (takes_options && strcmp(argument, "--") == 0)
            takes_options = false;
        else if (takes_options && argument[0] == '-' && argument[1])
            problem = read_option(&state, argument);
        else
            problem = read_operand(&state, argument);
    }
    if (problem || self->wants_help)
        return problem;
    return state.path ? ask_compiler(&state) : "no kernel file was given";
}

const char *request_option(const request *self, const char *name) {
    for (uint32_t i = self->option_count; i-- > 0;)
        if (strcmp(self->options[i].name, name) == 0)
            return self->options[i].text;
    return NULL;
}

const ir_kernel *request_find_kernel(const request *self, const ir_module *module,
                                     const char *name) {
    if (!name && module->kernel_count == 1)
        return module->kernels;
    text names = {.owner = self->owner};
    spelling search = spelling_start(name ? name : "");
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        if (name && strcmp(name, module->kernels[i].name) == 0)
            return &module->kernels[i];
        text_format(&names, "%s%s", i ? ", " : "", module->kernels[i].name);
        spelling_consider(&search, module->kernels[i].name);
    }
    const char *path = self->front.path;
    if (!name)
        message_print("error", path, "name one of its kernels: %s", text_string(&names));
    else if (search.best)
        message_print("error", path, "it has no kernel '%s'; did you mean '%s'?", name,
                      search.best);
    else
        message_print("error", path, "it has no kernel '%s' that the host can call, only %s", name,
                      text_string(&names));
    return NULL;
}
