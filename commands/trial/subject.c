/* Reads the user's files once, and works out which extents follow from them. */
#include "trial/subject.h"

#include "data/message.h"

#include <stdlib.h>
#include <string.h>

static bool is_named(const ir_param *param, const char *name) {
    return !param->hidden && (argument_is_input(param) || argument_is_output(param)) &&
           strcmp(param->name, name) == 0;
}

static int param_named(const ir_kernel *kernel, const char *name) {
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (is_named(&kernel->params[i], name))
            return (int)i;
    return -1;
}

/* The binder has the message for a name that nothing has. */
static int refuse_binding(const request *asked, const ir_kernel *kernel, setting *binding) {
    request alone = *asked;
    alone.bindings = binding;
    alone.binding_count = 1;
    arguments bound;
    const int status = arguments_load(&alone, kernel, &bound);
    arguments_release(&bound);
    return status;
}

int subject_list(const request *asked, const ir_module *module, const ir_kernel ***kernels,
                 uint32_t *count) {
    *count = asked->kernel_count ? asked->kernel_count : module->kernel_count;
    *kernels = ARENA_ARRAY(asked->owner, const ir_kernel *, *count);
    for (uint32_t i = 0; i < *count; i++) {
        (*kernels)[i] = asked->kernel_count ? request_find_kernel(asked, module, asked->kernels[i])
                                            : &module->kernels[i];
        if (!(*kernels)[i])
            return EXIT_USAGE;
    }
    for (uint32_t b = 0; b < asked->binding_count; b++) {
        bool is_taken = false;
        for (uint32_t i = 0; i < *count; i++)
            is_taken |= param_named((*kernels)[i], asked->bindings[b].name) >= 0;
        if (!is_taken)
            return refuse_binding(asked, (*kernels)[*count - 1], &asked->bindings[b]);
    }
    return EXIT_SUCCESS;
}

bool subject_streams(const subject *self, uint32_t param) {
    const param_use *use = &self->uses.params[param];
    const ir_param *own = &self->kernel->params[param];
    return use->is_streamed || (argument_is_stream(own) && !use->rank && !use->is_folded &&
                                !own->brackets && own->role != IR_ROLE_VOUT);
}

/* ---- Binding ---- */

static int load(subject *self) {
    request own = *self->asked;
    own.bindings = NULL;
    own.binding_count = 0;
    for (uint32_t i = 0; i < self->asked->binding_count; i++) {
        const setting *binding = &self->asked->bindings[i];
        const int index = param_named(self->kernel, binding->name);
        if (index < 0)
            continue;
        self->wishes[index].text = binding->text;
        ARENA_PUSH(own.owner, own.bindings, own.binding_count, *binding);
    }
    return arguments_load(&own, self->kernel, &self->loaded);
}

static bool note_wish(wish *own, const argument *item) {
    const source *given = &item->given;
    own->has_contents = given->kind != SOURCE_NONE;
    own->is_loaded = item->contents.data &&
                     (given->kind == SOURCE_FILE || shape_count(item->contents.shape) != 1);
    own->shape = own->is_loaded ? item->contents.shape : given->shape;
    return given->kind != SOURCE_FILE || argument_is_input(item->param) ||
           MESSAGE_ERROR(given->place, "'%s' is an output, and only 'streamcc run' saves those",
                         item->param->name);
}

/* ---- Extents ---- */

static void learn_from_stream(subject *self, sk_shape shape) {
    for (int axis = 0; axis < IR_AXES; axis++)
        if (!self->domain_is_firm || self->domain[axis] == 1)
            self->domain[axis] = (int64_t)shape_extent(shape, axis);
    self->domain_is_firm = true;
}

static void learn_from_array(subject *self, const param_use *use, sk_shape shape) {
    for (uint32_t axis = 0; axis < use->rank; axis++) {
        const span *follows = &use->spans[axis];
        const int64_t extent = (int64_t)shape_extent(shape, (int)axis);
        if (follows->kind == SPAN_POSITION && self->domain[follows->axis] == EXTENT_FREE)
            self->domain[follows->axis] = extent / (follows->stride ? follows->stride : 1);
        if (follows->kind == SPAN_LOOP && self->inner == EXTENT_FREE)
            self->inner = extent;
    }
}

static void learn_extents(subject *self) {
    for (uint32_t i = 0; i < self->loaded.count && !self->asked->shape.rank; i++)
        if (self->wishes[i].shape.rank && subject_streams(self, i))
            learn_from_stream(self, self->wishes[i].shape);
    if (self->asked->shape.rank)
        learn_from_stream(self, self->asked->shape);
    for (uint32_t i = 0; i < self->loaded.count; i++)
        if (self->wishes[i].shape.rank)
            learn_from_array(self, &self->uses.params[i], self->wishes[i].shape);
}

int subject_open(subject *self, const request *asked, const ir_kernel *kernel) {
    *self = (subject){.asked = asked,
                      .kernel = kernel,
                      .uses = uses_of(kernel, asked->owner),
                      .wishes = ARENA_ARRAY(asked->owner, wish, kernel->param_count),
                      .domain = {EXTENT_FREE, EXTENT_FREE, EXTENT_FREE, EXTENT_FREE},
                      .inner = EXTENT_FREE};
    const int status = load(self);
    if (status != EXIT_SUCCESS)
        return status;
    for (uint32_t i = 0; i < self->loaded.count; i++)
        if (!note_wish(&self->wishes[i], &self->loaded.items[i]))
            return EXIT_USAGE;
    learn_extents(self);
    return EXIT_SUCCESS;
}

void subject_close(subject *self) {
    arguments_release(&self->loaded);
}

bool subject_is_scalable(const subject *self) {
    for (uint32_t axis = 0; axis < self->uses.least_rank; axis++)
        if (self->domain[axis] == EXTENT_FREE)
            return true;
    return false;
}
