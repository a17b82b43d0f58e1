/* Reads the command line. */
#include "driver/options.h"

#include "settings/settings.h"

#include <getopt.h>
#include <string.h>

enum {
    OPERAND = 1, /* getopt's code for an argument that is not an option */
    OPTION_TARGET = 256,
    OPTION_PREFIX,
    OPTION_MD,
    OPTION_MF,
    OPTION_STRICT,
    OPTION_FAST,
    OPTION_CHECK,
    OPTION_UNTUNED,
    OPTION_EXPLAIN,
    OPTION_EMIT,
    OPTION_VERSION
};

static const char short_options[] = "-:ho:I:D:";

static const struct option long_options[] = {
    {"target", required_argument, NULL, OPTION_TARGET},
    {"prefix", required_argument, NULL, OPTION_PREFIX},
    {"MD", no_argument, NULL, OPTION_MD},
    {"MF", required_argument, NULL, OPTION_MF},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"fast", no_argument, NULL, OPTION_FAST},
    {"check", no_argument, NULL, OPTION_CHECK},
    {"untuned", no_argument, NULL, OPTION_UNTUNED},
    {"explain", optional_argument, NULL, OPTION_EXPLAIN},
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

void options_print_help(FILE *out) {
    fputs("usage: streamcc FILE.sk [OPTION...]   write FILE.sk.h, FILE.sk.c and device sources\n"
          "       streamcc run|verify|bench|tune FILE.sk ...\n"
          "                                      run kernels with no host program; each has -help\n"
          "       streamcc targets               list what this machine can run\n"
          "\n"
          "  -target=LIST   targets, with commas between them (default: cpu)\n"
          "                   cpu      sse, avx2 and avx512, chosen at run time; on AArch64, neon\n"
          "                   scalar   plain C, for debuggers\n"
          "                   cuda     also writes FILE.sk.cu\n"
          "                   opencl   also writes FILE.sk.cl\n"
          "                   spu      also writes FILE.sk.spu.c, for the Cell\n"
          "  -o DIR         write into DIR (default: the current folder)\n"
          "  -prefix=P      put P before the name of each exported function\n"
          "  -I DIR         search DIR for #include files\n"
          "  -D NAME[=V]    define a macro\n"
          "  -MD            also write FILE.sk.d, a make rule that lists the files read\n"
          "  -MF FILE       write that rule to FILE\n"
          "  -strict        give the same bits on every target\n"
          "  -fast          allow approximations, and assume finite values\n"
          "  -check         also report colliding stores, division by zero and the first NaN made\n"
          "  -untuned       ignore FILE.sk.tune, which 'streamcc tune' writes\n"
          "  -explain       also print what the compiler decided, line by line, and why\n"
          "  -explain=html  write that to FILE.sk.html, beside the code for each target\n"
          "  -emit=ast|ir   print the syntax tree or the IR, and write no files\n"
          "  -emit=llvm     print the LLVM IR that the JIT runs, and write no files\n"
          "  -help, -version\n"
          "\n"
          "Options take one dash or two. The exit status is 1 for a fault in the input, and 2 for\n"
          "wrong usage. To build a program:\n"
          "  cc -O2 main.c FILE.sk.c $(pkg-config --cflags --libs streamrt)\n",
          out);
}

typedef struct parser {
    arena *owner;
    options *result;
    settings_reader settings;
    const char **operands;
    uint32_t operand_count;
} parser;

/* ---- Single options. Each returns null, or what is wrong. ---- */

static const char *set_emit(parser *self, const char *form) {
    if (strcmp(form, "ast") == 0)
        self->result->action = ACTION_PRINT_AST;
    else if (strcmp(form, "ir") == 0)
        self->result->action = ACTION_PRINT_IR;
    else if (strcmp(form, "llvm") == 0)
        self->result->action = ACTION_PRINT_LLVM;
    else
        return arena_format(self->owner, "-emit takes ast, ir or llvm, not '%s'", form);
    return NULL;
}

static const char *set_explain(parser *self, const char *form) {
    if (form && strcmp(form, "html") != 0)
        return arena_format(self->owner, "-explain takes html or nothing, not '%s'", form);
    self->result->explain = form ? EXPLAIN_HTML : EXPLAIN_TEXT;
    return NULL;
}

static const char *apply(parser *self, int code, const char *value) {
    options *result = self->result;
    switch (code) {
    case OPTION_TARGET:
        return settings_apply(&self->settings, SETTING_TARGET, value);
    case OPTION_PREFIX:
        return settings_apply(&self->settings, SETTING_PREFIX, value);
    case 'D':
        return settings_apply(&self->settings, SETTING_DEFINE, value);
    case OPTION_STRICT:
        return settings_apply(&self->settings, SETTING_STRICT, value);
    case OPTION_FAST:
        return settings_apply(&self->settings, SETTING_FAST, value);
    case OPTION_EXPLAIN:
        return set_explain(self, value);
    case OPTION_EMIT:
        return set_emit(self, value);
    case 'o':
        result->output_folder = value;
        return *value ? NULL : "-o needs a folder";
    case OPTION_MF:
        result->write_dependencies = true;
        result->dependency_path = value;
        return *value ? NULL : "-MF needs a file";
    case OPTION_MD:
        result->write_dependencies = true;
        return NULL;
    case OPTION_CHECK:
        return settings_apply(&self->settings, SETTING_CHECK, value);
    case OPTION_UNTUNED:
        result->untuned = true;
        return NULL;
    case 'I':
        return settings_apply(&self->settings, SETTING_INCLUDE, value);
    default:
        ARENA_PUSH(self->owner, self->operands, self->operand_count, value);
        return NULL;
    }
}

/* ---- The whole line ---- */

/* getopt would take the -c of a C compiler for -check, and -s for -strict. */
static bool is_abbreviated(const char *argument, const struct option *option) {
    return strcspn(argument + strspn(argument, "-"), "=") != strlen(option->name);
}

static bool asks_only_for_text(const options *result) {
    return result->action == ACTION_HELP || result->action == ACTION_VERSION;
}

static const char *read_arguments(parser *self, int count, char **arguments) {
    const char *problem = NULL;
    while (!problem && !asks_only_for_text(self->result)) {
        const char *argument = arguments[optind];
        int index = -1;
        const int code = getopt_long_only(count, arguments, short_options, long_options, &index);
        if (code == -1)
            break;
        if (code == '?' || (index >= 0 && is_abbreviated(argument, &long_options[index])))
            problem = arena_format(self->owner, "unknown option '%s'", argument);
        else if (code == ':')
            problem = arena_format(self->owner, "option '%s' needs a value", argument);
        else if (code == 'h' || code == OPTION_VERSION)
            self->result->action = code == 'h' ? ACTION_HELP : ACTION_VERSION;
        else
            problem = apply(self, code, optarg);
    }
    for (int i = optind; i < count; i++)
        apply(self, OPERAND, arguments[i]);
    return problem;
}

static const char *read_operands(parser *self, int argument_count) {
    if (self->operand_count == 0)
        return "no kernel file was given";
    if (strcmp(self->operands[0], "targets") == 0) {
        self->result->action = ACTION_LIST_TARGETS;
        return argument_count > 2 ? "'targets' takes no arguments" : NULL;
    }
    if (self->operand_count > 1)
        return arena_format(self->owner, "expected one kernel file, but got '%s' and '%s'",
                            self->operands[0], self->operands[1]);
    self->result->front.path = self->operands[0];
    return NULL;
}

const char *options_parse(arena *owner, int count, char **arguments, options *result) {
    *result = (options){0};
    parser self = {
        .owner = owner,
        .result = result,
        .settings = {.owner = owner, .front = &result->front, .generate = &result->generate}};
    const char *problem = read_arguments(&self, count, arguments);
    if (problem || asks_only_for_text(result))
        return problem;

    if (result->explain && result->action != ACTION_COMPILE)
        return "-explain and -emit exclude each other";
    result->front.want_ast = result->action == ACTION_PRINT_AST;
    problem = read_operands(&self, count);
    return problem ? problem : settings_finish(&self.settings);
}
