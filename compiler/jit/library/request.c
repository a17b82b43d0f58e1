/* Reads options from one string. getopt will not do: its state belongs to the host program. */
#include "jit/library/request.h"

#include <ctype.h>
#include <string.h>

enum { OPTION_NAME = SETTING_CHECK + 1, OPTION_EAGER };

typedef struct option {
    const char *name;
    int code; /* a setting, or one of those above */
    bool takes_value;
} option;

static const option known[] = {{"target", SETTING_TARGET, true}, {"D", SETTING_DEFINE, true},
                               {"I", SETTING_INCLUDE, true},     {"strict", SETTING_STRICT, false},
                               {"fast", SETTING_FAST, false},    {"check", SETTING_CHECK, false},
                               {"name", OPTION_NAME, true},      {"eager", OPTION_EAGER, false}};

typedef struct reader {
    settings_reader settings;
    jit_request *result;
    const char *rest;
    bool has_open_quote;
} reader;

/* Quotes of either kind keep spaces within a word. Gives null at the end. */
static const char *next_word(reader *self) {
    while (isspace((unsigned char)*self->rest))
        self->rest++;
    if (!*self->rest)
        return NULL;
    text word = {.owner = self->settings.owner};
    char quote = 0;
    for (; *self->rest && (quote || !isspace((unsigned char)*self->rest)); self->rest++) {
        if (quote ? *self->rest == quote : *self->rest == '"' || *self->rest == '\'')
            quote = (char)(quote ? 0 : *self->rest);
        else
            text_append(&word, self->rest, 1);
    }
    self->has_open_quote = quote != 0;
    return text_string(&word);
}

/* Sets `value` if the word has one: after a single letter, or after an equals sign. */
static bool matches(const option *candidate, const char *word, const char **value) {
    const size_t length = strlen(candidate->name);
    if (strncmp(word, candidate->name, length) != 0)
        return false;
    const char *rest = word + length;
    const bool has_value = candidate->takes_value && (length == 1 ? *rest != '\0' : *rest == '=');
    *value = has_value ? rest + (length > 1) : NULL;
    return has_value || !*rest;
}

static const char *apply(reader *self, int code, const char *value) {
    if (code == OPTION_NAME) {
        self->result->front.path = value;
        return value && *value ? NULL : "-name needs a name";
    }
    if (code == OPTION_EAGER) {
        self->result->eager = true;
        return NULL;
    }
    return settings_apply(&self->settings, (setting)code, value);
}

static const char *read_option(reader *self, const char *word) {
    arena *owner = self->settings.owner;
    for (size_t i = 0; i < COUNT_OF(known) && word[0] == '-'; i++) {
        const char *value = NULL;
        if (!matches(&known[i], word + 1 + (word[1] == '-'), &value))
            continue;
        if (known[i].takes_value && !value)
            value = next_word(self);
        if (known[i].takes_value && !value)
            return arena_format(owner, "option '%s' needs a value", word);
        return apply(self, known[i].code, value);
    }
    text message = {.owner = owner};
    text_format(&message, "unknown option '%s'; the options are", word);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        text_format(&message, "%s -%s", i ? "," : "", known[i].name);
    return text_string(&message);
}

const char *jit_request_read(arena *owner, const char *options, jit_request *result) {
    *result = (jit_request){.front.path = "source"};
    reader self = {
        .settings = {.owner = owner, .front = &result->front, .generate = &result->generate},
        .result = result,
        .rest = options};
    const char *problem = NULL;
    for (const char *word = NULL; !problem && (word = next_word(&self));)
        problem = read_option(&self, word);
    if (self.has_open_quote)
        return "a quote in the options is not closed";
    return problem ? problem : settings_finish(&self.settings);
}
