/* The options that say how a source is compiled, which the command line and sk_compile share. */
#ifndef STREAMCC_SETTINGS_SETTINGS_H
#define STREAMCC_SETTINGS_SETTINGS_H

#include "emit/generate.h"
#include "lower/front.h"

typedef enum setting {
    SETTING_TARGET,
    SETTING_PREFIX,
    SETTING_DEFINE,
    SETTING_INCLUDE,
    SETTING_STRICT,
    SETTING_FAST,
    SETTING_CHECK
} setting;

/* Starts with the first three, and with both sets of options zeroed. */
typedef struct settings_reader {
    arena *owner;
    front_options *front;
    generate_options *generate;
    const char **include_dirs;
    const char **defines;
} settings_reader;

/* Each of these returns null, or what is wrong. The value must outlast the options. */
const char *settings_apply(settings_reader *self, setting which, const char *value);

/* Adds the defaults, and the two variables of the environment that steer the compiler. */
const char *settings_finish(settings_reader *self);

#endif
