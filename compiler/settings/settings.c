/* Checks each option's value, and records it. */
#include "settings/settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static size_t identifier_length(const char *string) {
    if (*string >= '0' && *string <= '9')
        return 0;
    return strspn(string, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

static uint32_t target_set(const char *name) {
    for (uint32_t id = 0; id < TARGET_COUNT; id++)
        if (strcmp(name, targets[id].name) == 0)
            return 1U << id;
    return strcmp(name, "cpu") == 0 ? TARGET_CPU_SET : 0;
}

static const char *unknown_target(arena *owner, const char *name) {
    text message = {.owner = owner};
    text_format(&message, "unknown target '%s'; the targets are cpu", name);
    for (uint32_t id = 0; id < TARGET_COUNT; id++)
        text_format(&message, ", %s", targets[id].name);
    return text_string(&message);
}

static const char *add_targets(settings_reader *self, const char *list) {
    for (char *rest = arena_format(self->owner, "%s", list); rest;) {
        const char *name = strsep(&rest, ",");
        const uint32_t set = target_set(name);
        if (!set)
            return unknown_target(self->owner, name);
        self->generate->targets |= set;
    }
    return NULL;
}

static const char *set_prefix(settings_reader *self, const char *prefix) {
    if (prefix[identifier_length(prefix)] != '\0')
        return arena_format(self->owner, "the prefix '%s' cannot start a C name", prefix);
    self->generate->prefix = prefix;
    return NULL;
}

static const char *add_define(settings_reader *self, const char *definition) {
    const size_t length = identifier_length(definition);
    if (length == 0 || !strchr("=(", definition[length]))
        return arena_format(self->owner, "-D takes NAME or NAME=VALUE, not '%s'", definition);
    ARENA_PUSH(self->owner, self->defines, self->front->define_count, definition);
    return NULL;
}

static const char *set_math(settings_reader *self, math_mode mode) {
    math_mode *current = &self->generate->math;
    if (*current != MATH_DEFAULT && *current != mode)
        return "-strict and -fast exclude each other";
    *current = mode;
    return NULL;
}

const char *settings_apply(settings_reader *self, setting which, const char *value) {
    switch (which) {
    case SETTING_TARGET:
        return add_targets(self, value);
    case SETTING_PREFIX:
        return set_prefix(self, value);
    case SETTING_DEFINE:
        return add_define(self, value);
    case SETTING_INCLUDE:
        ARENA_PUSH(self->owner, self->include_dirs, self->front->include_dir_count, value);
        return NULL;
    case SETTING_CHECK:
        self->front->check = true;
        return NULL;
    default:
        return set_math(self, which == SETTING_STRICT ? MATH_STRICT : MATH_FAST);
    }
}

static const char *read_environment(arena *owner, generate_options *generate) {
    const char *verify = getenv("STREAMCC_VERIFY");
    generate->verify = verify && *verify && strcmp(verify, "0") != 0;

    const char *seed = getenv("STREAMCC_SCHEDULE_SEED");
    if (!seed)
        return NULL;
    errno = 0;
    generate->schedule_seed = strtoull(seed, NULL, 10);
    if (errno || seed[strspn(seed, "0123456789")] != '\0')
        return arena_format(owner, "STREAMCC_SCHEDULE_SEED must be a 64-bit number, not '%s'",
                            seed);
    return NULL;
}

const char *settings_finish(settings_reader *self) {
    self->front->include_dirs = self->include_dirs;
    self->front->defines = self->defines;
    if (!self->generate->targets)
        self->generate->targets = TARGET_CPU_SET;
    if (!self->generate->prefix)
        self->generate->prefix = "";
    return read_environment(self->owner, self->generate);
}
