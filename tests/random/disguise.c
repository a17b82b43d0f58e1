/* A view is a box of a larger stream, strided, transposed or reshaped, or a shrunken source. */
#include "disguise.h"

#include "trial/compare.h"

#include <stdio.h>
#include <stdlib.h>

static void require(bool succeeded) {
    if (!succeeded) {
        printf("cannot disguise a stream: %s\n", sk_last_error());
        fflush(stdout);
        abort();
    }
}

static sk_stream *replace(sk_stream *old, sk_stream *view) {
    require(view != NULL);
    sk_stream_free(old);
    return view;
}

static sk_shape transposed(sk_shape shape) {
    const size_t columns = shape.extent[shape.rank - 1];
    shape.extent[shape.rank - 1] = shape.extent[shape.rank - 2];
    shape.extent[shape.rank - 2] = columns;
    return shape;
}

static void make_view(disguise *self, sk_shape wanted, dice *d) {
    const bool turns = wanted.rank > 1 && dice_percent(d, 35);
    const bool reshapes = wanted.rank > 1 && dice_percent(d, 10);
    const sk_shape inner = turns != reshapes ? transposed(wanted) : wanted;
    sk_shape whole = inner;
    sk_shape box = inner;
    sk_shape origin = inner;
    sk_shape steps = inner;
    for (int i = 0; i < inner.rank; i++) {
        steps.extent[i] = dice_percent(d, 30) ? dice_between(d, 2, 3) : 1;
        origin.extent[i] = dice_percent(d, 30) ? dice_between(d, 1, 4) : 0;
        box.extent[i] = (inner.extent[i] - 1) * steps.extent[i] + 1;
        whole.extent[i] = origin.extent[i] + box.extent[i] + (dice_percent(d, 30) ? 1 : 0);
    }
    self->whole = replace(NULL, sk_stream_new(sk_stream_type(self->wrapped), whole));
    self->view = replace(NULL, sk_view_box(self->whole, origin, box));
    self->view = replace(self->view, sk_view_stride(self->view, steps));
    if (turns)
        self->view = replace(self->view, sk_view_transpose(self->view));
    if (reshapes)
        self->view = replace(self->view, sk_view_reshape(self->view, wanted));
    require(sk_stream_assign(self->view, self->wrapped) == SK_OK);
}

/* Each element is repeated, and the view picks the first of each run. */
static void make_shrunken(disguise *self, sk_shape wanted, dice *d) {
    sk_shape larger = wanted;
    for (int i = 0; i < wanted.rank; i++)
        larger.extent[i] *=
            dice_percent(d, i + 2 < wanted.rank ? 10 : 70) ? dice_between(d, 2, 3) : 1;
    sk_stream *enlarged = replace(NULL, sk_view_resize(self->wrapped, larger));
    self->whole = replace(NULL, sk_stream_new(sk_stream_type(self->wrapped), larger));
    require(sk_stream_assign(self->whole, enlarged) == SK_OK);
    self->view = replace(enlarged, sk_view_resize(self->whole, wanted));
}

sk_stream *disguise_put_on(disguise *self, const ir_param *param, dice launch) {
    dice d = dice_named(launch, param->name);
    if (sk_stream_count(self->wrapped) == 0 || dice_percent(&d, 25))
        return self->wrapped;
    const bool shrinks = !role_is_destination(param->role) && dice_percent(&d, 25);
    (shrinks ? make_shrunken : make_view)(self, sk_stream_shape(self->wrapped), &d);
    return self->view;
}

static bool is_zero_outside(const disguise *self, arena *memory) {
    const size_t bytes = sk_stream_count(self->whole) * sk_type_size(sk_stream_type(self->whole));
    char *contents = ARENA_ARRAY(memory, char, bytes);
    require(sk_stream_fill(self->view, contents) == SK_OK &&
            sk_stream_download(self->whole, contents) == SK_OK);
    for (size_t i = 0; i < bytes; i++)
        if (contents[i] != 0)
            return false;
    return true;
}

void disguise_take_off(disguise *self, const ir_param *param, text *why) {
    if (self->whole && role_is_destination(param->role)) {
        require(sk_stream_assign(self->wrapped, self->view) == SK_OK);
        if (!is_zero_outside(self, why->owner))
            text_format(why, "elements beside the view of %s were written", param->name);
    }
    sk_stream_free(self->view);
    sk_stream_free(self->whole);
}
