/* Binds in three steps: settings to parameters, then what has a shape of its own, then the rest. */
#include "binding/arguments.h"

#include "base/spelling.h"
#include "binding/shapes.h"
#include "data/message.h"
#include "formats/format.h"
#include "formats/market.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool argument_is_input(const ir_param *param) {
    return param->inout || param->role == IR_ROLE_VALUE || param->role == IR_ROLE_IN ||
           param->role == IR_ROLE_GATHER;
}

bool argument_is_output(const ir_param *param) {
    return param->inout || (!argument_is_input(param) && param->role != IR_ROLE_DOMAIN &&
                            param->role != IR_ROLE_PUSH_COUNT);
}

bool argument_is_stream(const ir_param *param) {
    return param->role != IR_ROLE_VALUE && param->role != IR_ROLE_REDUCE &&
           param->role != IR_ROLE_DOMAIN && param->role != IR_ROLE_PUSH_COUNT;
}

ir_role argument_role(const ir_param *param) {
    if (param->brackets == 0)
        return param->role;
    return argument_is_output(param) ? IR_ROLE_SCATTER : IR_ROLE_GATHER;
}

static bool has_name(const ir_param *param) {
    return argument_is_input(param) || argument_is_output(param);
}

argument *arguments_find(const arguments *self, const char *name) {
    for (argument *item = self->items; item < self->items + self->count; item++)
        if (has_name(item->param) && strcmp(item->param->name, name) == 0)
            return item;
    return NULL;
}

/* ---- Names ---- */

static const char *direction_of(const ir_param *param) {
    if (argument_is_input(param))
        return param->inout ? "inout " : "";
    if (param->role == IR_ROLE_REDUCE || param->role == IR_ROLE_REDUCE_STREAM)
        return "reduce ";
    return param->role == IR_ROLE_VOUT ? "vout " : "out ";
}

static const char *declaration(arena *owner, const ir_param *param) {
    return arena_format(owner, "%s%s %s%.*s%s", direction_of(param), param->element->name,
                        param->name, 2 * (int)param->brackets, "[][][][]",
                        argument_is_stream(param) && !param->brackets ? "<>" : "");
}

static void show_parameters(const arguments *self) {
    text list = {.owner = self->owner};
    for (const argument *item = self->items; item < self->items + self->count; item++)
        if (has_name(item->param))
            text_format(&list, "%s%s", list.length ? ", " : "",
                        declaration(self->owner, item->param));
    message_print("note", NULL, "the parameters are %s(%s)", self->kernel->name,
                  text_string(&list));
}

static bool refuse_name(const arguments *self, const char *name) {
    spelling search = spelling_start(name);
    for (uint32_t i = 0; i < self->count; i++)
        if (has_name(self->items[i].param))
            spelling_consider(&search, self->items[i].param->name);
    message_print("error", NULL, "'%s' has no parameter '%s'%s", self->kernel->name, name,
                  search.best ? arena_format(self->owner, "; did you mean '%s'?", search.best)
                              : "");
    show_parameters(self);
    return false;
}

static bool take_setting(arguments *self, const setting *binding) {
    argument *item = arguments_find(self, binding->name);
    if (!item)
        return refuse_name(self, binding->name);
    if (item->given.place)
        return MESSAGE_ERROR(NULL, "'%s' is given twice%s", binding->name,
                             item->param->inout ? "; to save its result, write -o NAME=FILE" : "");
    source *given = &item->given;
    if (!source_parse(self->owner, binding->name, binding->text, given))
        return false;
    if (given->shape.rank && !argument_is_stream(item->param))
        return MESSAGE_ERROR(given->place, "'%s' is one value, and takes no shape", binding->name);
    if (given->kind != SOURCE_NONE && given->kind != SOURCE_FILE &&
        !argument_is_input(item->param) && argument_role(item->param) != IR_ROLE_SCATTER)
        return MESSAGE_ERROR(given->place, "'%s' is an output; give it a file%s, or leave it out",
                             binding->name, argument_is_stream(item->param) ? " or @SHAPE" : "");
    return true;
}

static bool is_missing(const argument *item) {
    const ir_param *param = item->param;
    if (!argument_is_input(param) || item->given.kind != SOURCE_NONE)
        return false;
    return !param->inout || (argument_role(param) == IR_ROLE_INOUT && !item->given.place);
}

static bool has_all_inputs(const arguments *self) {
    text names = {.owner = self->owner};
    text example = {.owner = self->owner};
    for (const argument *item = self->items; item < self->items + self->count; item++) {
        if (!is_missing(item))
            continue;
        text_format(&names, "%s'%s'", names.length ? ", " : "", item->param->name);
        text_format(&example, " %s=%s", item->param->name,
                    !argument_is_stream(item->param) ? "1"
                    : item->param->brackets > 1      ? "ramp@4x4"
                                                     : "ramp@8");
    }
    if (names.length == 0)
        return true;
    message_print("error", NULL, "nothing is given for %s; try%s", text_string(&names),
                  text_string(&example));
    show_parameters(self);
    return false;
}

/* ---- Contents ---- */

typedef struct binder {
    arguments *result;
    const request *asked;
    struct sparse_matrix *matrices;
    size_t matrix_rows;
} binder;

static bool reads_file(const argument *item) {
    return item->given.kind == SOURCE_FILE && argument_is_input(item->param);
}

static bool read_file(binder *self, argument *item) {
    const ir_param *param = item->param;
    reading input = {.owner = self->result->owner,
                     .path = item->given.text,
                     .part = item->given.part,
                     .name = param->name,
                     .rank = param->brackets,
                     .is_written = param->inout,
                     .result = &item->contents,
                     .matrices = &self->matrices};
    if (!format_read(item->given.format, &input)) {
        if (param->inout && access(input.path, F_OK) != 0)
            message_print("note", NULL,
                          "'%s' is inout, so it starts from that file; to save its "
                          "result, write -o %s=%s",
                          param->name, param->name, input.path);
        return false;
    }
    if (input.matrix_rows)
        self->matrix_rows = input.matrix_rows;
    return true;
}

/* A list of one element stands for a constant. */
static bool is_constant(const argument *item) {
    return item->given.kind == SOURCE_LIST && shape_count(item->contents.shape) == 1;
}

static bool reshape(const arguments *self, argument *item) {
    const source *given = &item->given;
    const size_t count = shape_count(item->contents.shape);
    if (!argument_is_stream(item->param) && count != 1)
        return MESSAGE_ERROR(given->place, "'%s' is one %s, but this has %zu", item->param->name,
                             item->param->element->name, count);
    if (!given->shape.rank || is_constant(item))
        return true;
    if (count != shape_count(given->shape))
        return MESSAGE_ERROR(given->place, "%zu elements of type %s do not fill the shape %s",
                             count, item->param->element->name,
                             shape_text(self->owner, given->shape));
    item->contents.shape = given->shape;
    return true;
}

static bool load(binder *self, argument *item) {
    if (reads_file(item))
        return read_file(self, item) && reshape(self->result, item);
    if (item->given.kind == SOURCE_LIST)
        return source_read_list(self->result->owner, &item->given, &item->contents) &&
               reshape(self->result, item);
    return true;
}

/* Of rank 0 if it has to take one from the others. */
static sk_shape own_shape(const argument *item) {
    if (!argument_is_stream(item->param))
        return sk_shape1(1);
    return item->contents.data && !is_constant(item) ? item->contents.shape : item->given.shape;
}

/* Two parameters with the same generator get different numbers. */
static uint64_t seed_of(const binder *self, const ir_param *param) {
    uint64_t seed = self->asked->seed;
    for (const char *letter = param->name; *letter; letter++)
        seed = seed * 0x100000001b3U + (unsigned char)*letter;
    return seed;
}

static bool fill(const binder *self, argument *item, sk_shape shape) {
    array *contents = &item->contents;
    if (is_constant(item)) {
        const size_t size = contents->element->size;
        const void *value = arena_copy(self->result->owner, contents->data, 1, size);
        if (!array_allocate(contents, shape))
            return false;
        for (size_t i = shape_count(shape); i-- > 0;)
            memcpy(array_at(contents, i), value, size);
        return true;
    }
    return contents->data || (array_allocate(contents, shape) &&
                              (item->given.kind != SOURCE_GENERATOR ||
                               source_generate(self->result->owner, &item->given,
                                               seed_of(self, item->param), contents)));
}

static int bind_contents(binder *self) {
    arguments *result = self->result;
    sk_shape *shapes = ARENA_ARRAY(result->owner, sk_shape, result->count);
    for (uint32_t i = 0; i < result->count; i++)
        shapes[i] = own_shape(&result->items[i]);
    if (!shapes_complete(result, self->asked->shape, self->matrix_rows, shapes))
        return EXIT_USAGE;
    for (uint32_t i = 0; i < result->count; i++)
        if (result->items[i].param->element && !fill(self, &result->items[i], shapes[i]))
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}

static int bind_given(const request *asked, const ir_kernel *kernel, arguments *result,
                      bool completes) {
    const uint32_t count = ir_argument_count(kernel);
    *result =
        (arguments){asked->owner, kernel, ARENA_ARRAY(asked->owner, argument, count), count, {0}};
    for (uint32_t i = 0; i < count; i++)
        result->items[i] =
            (argument){.param = &kernel->params[i], .contents.element = kernel->params[i].element};
    for (uint32_t i = 0; i < asked->binding_count; i++)
        if (!take_setting(result, &asked->bindings[i]))
            return EXIT_USAGE;
    if (completes && !has_all_inputs(result))
        return EXIT_USAGE;
    binder self = {.result = result, .asked = asked};
    bool loaded = true;
    for (uint32_t i = 0; i < count && loaded; i++)
        loaded = load(&self, &result->items[i]);
    const int status = !loaded ? EXIT_FAILURE : completes ? bind_contents(&self) : EXIT_SUCCESS;
    market_release(self.matrices);
    return status;
}

int arguments_bind(const request *asked, const ir_kernel *kernel, arguments *result) {
    return bind_given(asked, kernel, result, true);
}

int arguments_load(const request *asked, const ir_kernel *kernel, arguments *result) {
    return bind_given(asked, kernel, result, false);
}

bool arguments_copy(arguments *to, const arguments *from) {
    *to = *from;
    to->items = arena_copy(from->owner, from->items, from->count, sizeof *from->items);
    bool copied = true;
    for (uint32_t i = 0; i < from->count; i++) {
        to->items[i].contents = (array){0};
        if (copied && from->items[i].contents.data)
            copied = array_copy(&to->items[i].contents, &from->items[i].contents);
    }
    return copied;
}

void arguments_release(arguments *self) {
    for (uint32_t i = 0; i < self->count; i++)
        array_release(&self->items[i].contents);
}
