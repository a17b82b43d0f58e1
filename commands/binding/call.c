/* Makes and frees the streams of a call. */
#include "binding/call.h"

sk_status call_open(call *self, arguments *bound, const sk_kernel *kernel, bool owns_streams) {
    *self = (call){bound, owns_streams, ARENA_ARRAY(bound->owner, void *, bound->count)};
    sk_status status = SK_OK;
    for (uint32_t i = 0; i < bound->count && status == SK_OK; i++) {
        const ir_param *param = bound->items[i].param;
        const array *contents = &bound->items[i].contents;
        const sk_type type = kernel->params[i].type;
        if (!argument_is_stream(param)) {
            self->args[i] = param->role == IR_ROLE_DOMAIN ? &bound->domain : contents->data;
            continue;
        }
        self->args[i] = owns_streams ? sk_stream_new(type, contents->shape)
                                     : sk_stream_wrap(type, contents->shape, contents->data);
        if (!self->args[i])
            status = SK_ERROR_MEMORY;
        else if (owns_streams)
            status = sk_stream_upload(self->args[i], contents->data);
    }
    return status;
}

sk_status call_close(call *self) {
    sk_status status = SK_OK;
    for (uint32_t i = 0; i < self->bound->count; i++) {
        const argument *item = &self->bound->items[i];
        if (!argument_is_stream(item->param) || !self->args[i])
            continue;
        if (status == SK_OK && self->owns_streams && argument_is_output(item->param))
            status = sk_stream_download(self->args[i], item->contents.data);
        const sk_status late = sk_stream_free(self->args[i]);
        status = status == SK_OK ? late : status;
        self->args[i] = NULL;
    }
    return status;
}
