/* Upload, download, fill, assign and swap. Streams share a storage until one of them is written. */
#include "calls/contents.h"

#include "calls/target.h"
#include "core/distributed.h"
#include "core/error.h"
#include "core/profile.h"
#include "device/residence.h"

#include <pthread.h>

/* ---- Sharing ---- */

/* Whether the stream could take another storage without anybody's noticing. */
static bool is_plain_value(const sk_stream *stream) {
    const storage *const held = stream->storage;
    return held != NULL && !stream->is_view && !stream_is_anchored(stream) &&
           (stream_is_shared(stream) || atomic_load(&held->holders) == 1);
}

static bool may_share(const sk_stream *left, const sk_stream *right) {
    return is_plain_value(left) && is_plain_value(right) &&
           (distributed == NULL || distributed->are_alike(left, right));
}

static void point_at(sk_stream *stream, storage *held) {
    stream->storage = held;
    stream->way.base = held->host.data;
    stream_derive(stream);
}

static void share(sk_stream *to, const sk_stream *from) {
    storage *const old = to->storage;
    storage_hold(from->storage, false);
    point_at(to, from->storage);
    storage_let_go(old, false);
}

/* ---- Copying ---- */

struct device *contents_home(const sk_stream *stream) {
    const unsigned state = stream_state(stream);
    if (state & STORAGE_ON_DEVICE) {
        return residence_device(stream->storage);
    }
    return state & STORAGE_ALL_ZERO ? target_picked_device() : NULL;
}

static struct device *place_for(const sk_stream *stream, struct device *wanted) {
    if (stream_is_anchored(stream)) {
        return stream->storage->device;
    }
    return stream->storage != NULL ? wanted : NULL;
}

static sk_status prepare_host_write(const sk_stream *stream) {
    return stream->is_whole ? SK_OK : stream_read_on_host(stream);
}

/* One of the two is packed, they lie apart, and `to` is not shared. */
static sk_status copy_directly(const sk_stream *to, const sk_stream *from, struct device *where) {
    if (where != NULL) {
        return residence_store(to, from, where);
    }
    ERROR_TRY(prepare_host_write(to));
    const unsigned state = stream_state(from);
    if (!(state & STORAGE_ON_HOST)) {
        ERROR_TRY(residence_download(from, &to->way));
    } else {
        route_copy(&to->way, &from->way);
    }
    stream_wrote_on_host(to);
    return state & STORAGE_ON_DEVICE ? residence_settle(from->storage) : SK_OK;
}

static bool lies_elsewhere(const sk_stream *from, const struct device *where) {
    return where != NULL && stream_is_anchored(from) && from->storage->device != where;
}

static bool may_overlap(const sk_stream *left, const sk_stream *right) {
    const size_t size = sk_type_size(left->type);
    return overlap_spans_meet(left->span, right->span) &&
           (left->is_indirect || right->is_indirect ||
            overlap_between(&left->layout, size, &right->layout, size));
}

static sk_status copy_to_temporary(sk_stream *temporary, const sk_stream *from,
                                   struct device *where) {
    if (spread_of(from) != NULL) {
        return distributed->copy_to_temporary(temporary, from);
    }
    ERROR_TRY(stream_make_temporary(temporary, from));
    return copy_directly(temporary, from, lies_elsewhere(from, where) ? NULL : where);
}

sk_status contents_copy(sk_stream *to, const sk_stream *from, struct device *where) {
    where = place_for(to, where);
    if (to->count == 0) {
        return SK_OK;
    }
    if (spread_of(to) != NULL || spread_of(from) != NULL) {
        return distributed->copy(to, from);
    }
    if (!stream_is_shared(to) && (to->packed || from->packed) && !may_overlap(to, from) &&
        !lies_elsewhere(from, where)) {
        return copy_directly(to, from, where);
    }
    sk_stream between;
    sk_status status = copy_to_temporary(&between, from, where);
    if (status == SK_OK) {
        status = contents_assign(to, &between, where);
    }
    stream_discard(&between);
    return status;
}

sk_status contents_assign(sk_stream *to, const sk_stream *from, struct device *where) {
    if (!may_share(to, from)) {
        return contents_copy(to, from, where);
    }
    share(to, from);
    return SK_OK;
}

static pthread_mutex_t unsharing = PTHREAD_MUTEX_INITIALIZER;

static void in_child(void) {
    pthread_mutex_init(&unsharing, NULL);
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, in_child);
}

/* The stream's value stays the same. The lock lets threads make views of it together. */
sk_status contents_unshare(const sk_stream *stream) {
    sk_status status = SK_OK;
    pthread_mutex_lock(&unsharing);
    if (stream_is_shared(stream)) {
        status = spread_of(stream) != NULL
                     ? distributed->unshare((sk_stream *)stream)
                     : contents_copy((sk_stream *)stream, stream, contents_home(stream));
    }
    pthread_mutex_unlock(&unsharing);
    return status;
}

/* ---- Between a stream and the caller's array ---- */

sk_status contents_check_stream(const sk_stream *stream, bool is_written) {
    if (stream == NULL) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the stream is a null pointer");
    }
    const char *const obstacle = is_written ? stream_write_obstacle(stream) : NULL;
    return obstacle ? ERROR_SET(SK_ERROR_ARGUMENT, "the stream is written, but %s", obstacle)
                    : SK_OK;
}

static sk_status check_transfer(const sk_stream *stream, const void *array, bool is_written) {
    ERROR_TRY(contents_check_stream(stream, is_written));
    return array == NULL && stream->count > 0
               ? ERROR_SET(SK_ERROR_ARGUMENT, "the data is a null pointer")
               : SK_OK;
}

/* Unlike sk_stream_wrap, it takes any alignment. */
static sk_stream wrap_like(const sk_stream *like, const void *data) {
    const size_t size = sk_type_size(like->type);
    const sk_array array = layout_packed((void *)data, like->layout.extent, size);
    sk_stream stream = {
        .type = like->type, .rank = like->rank, .way = route_of_array(&array, size)};
    stream_derive(&stream);
    return stream;
}

static sk_status upload(sk_stream *stream, const void *from) {
    ERROR_TRY(check_transfer(stream, from, true));
    const sk_stream source = wrap_like(stream, from);
    return contents_copy(stream, &source, contents_home(stream));
}

static sk_status download(const sk_stream *stream, void *to) {
    ERROR_TRY(check_transfer(stream, to, false));
    sk_stream destination = wrap_like(stream, to);
    return contents_copy(&destination, stream, NULL);
}

static sk_status fill_directly(const sk_stream *stream, const void *value, struct device *where) {
    if (where != NULL) {
        return residence_fill(stream, value, where);
    }
    ERROR_TRY(prepare_host_write(stream));
    ERROR_TRY(route_fill(&stream->way, value));
    stream_wrote_on_host(stream);
    return SK_OK;
}

sk_status contents_fill(sk_stream *stream, const void *value) {
    ERROR_TRY(check_transfer(stream, value, true));
    if (stream->count == 0) {
        return SK_OK;
    }
    if (spread_of(stream) != NULL) {
        return distributed->fill(stream, value);
    }
    struct device *const where = place_for(stream, contents_home(stream));
    if (!stream_is_shared(stream)) {
        return fill_directly(stream, value, where);
    }
    sk_stream own;
    ERROR_TRY(stream_make_temporary(&own, stream));
    const sk_status status = fill_directly(&own, value, where);
    if (status == SK_OK) {
        share(stream, &own);
    }
    stream_discard(&own);
    return status;
}

sk_status contents_clear(sk_stream *stream) {
    char zeros[stream->way.size];
    memset(zeros, 0, sizeof zeros);
    return contents_fill(stream, zeros);
}

/* ---- Between two streams ---- */

sk_status contents_check_pair(const sk_stream *to, const sk_stream *from, bool both_are_written) {
    ERROR_TRY(contents_check_stream(to, true));
    ERROR_TRY(contents_check_stream(from, both_are_written));
    if (to->type != from->type) {
        return ERROR_SET(SK_ERROR_TYPE, "one stream is of %s, but the other is of %s",
                         stream_describe_type(to->type).text,
                         stream_describe_type(from->type).text);
    }
    if (memcmp(to->layout.extent, from->layout.extent, sizeof to->layout.extent) != 0) {
        return ERROR_SET(SK_ERROR_SHAPE, "one stream has shape %s, but the other has shape %s",
                         stream_describe_shape(to).text, stream_describe_shape(from).text);
    }
    return SK_OK;
}

struct device *contents_meeting_place(const sk_stream *to, const sk_stream *from) {
    const bool stays = to->is_whole && from->storage != NULL;
    return contents_home(stays ? from : to);
}

static sk_status assign(sk_stream *to, const sk_stream *from) {
    ERROR_TRY(contents_check_pair(to, from, false));
    return to == from ? SK_OK : contents_assign(to, from, contents_meeting_place(to, from));
}

/* Both are read before either is written, so that a lack of memory loses nothing. */
static sk_status swap_contents(sk_stream *left, sk_stream *right) {
    struct device *const left_place = place_for(left, contents_meeting_place(left, right));
    struct device *const right_place = place_for(right, contents_meeting_place(right, left));
    sk_stream for_left = {0};
    sk_stream for_right = {0};
    sk_status status = copy_to_temporary(&for_left, right, left_place);
    status = status == SK_OK ? copy_to_temporary(&for_right, left, right_place) : status;
    status = status == SK_OK ? contents_assign(left, &for_left, left_place) : status;
    status = status == SK_OK ? contents_assign(right, &for_right, right_place) : status;
    stream_discard(&for_left);
    stream_discard(&for_right);
    return status;
}

sk_status contents_swap(sk_stream *left, sk_stream *right) {
    ERROR_TRY(contents_check_pair(left, right, true));
    if (left == right || left->count == 0) {
        return SK_OK;
    }
    if (may_share(left, right)) {
        storage *const held = left->storage;
        point_at(left, right->storage);
        point_at(right, held);
        return SK_OK;
    }
    bool overlaps = false;
    ERROR_TRY(stream_find_overlap(left, right, &overlaps));
    return overlaps ? ERROR_SET(SK_ERROR_ARGUMENT, "both streams are written, but they overlap")
                    : swap_contents(left, right);
}

/* ---- The public functions ---- */

static sk_status conclude(const char *function, const sk_stream *stream, const sk_stream *other,
                          sk_status status) {
    const struct spread *const memory = spread_of(spread_of(stream) != NULL ? stream : other);
    status = memory != NULL ? distributed->conclude(memory, status) : status;
    profile_end(function, "", sk_stream_count(stream) * sk_type_size(sk_stream_type(stream)));
    return error_publish(function, status);
}

sk_status sk_stream_upload(sk_stream *stream, const void *from) {
    profile_begin();
    return conclude(__func__, stream, NULL, upload(stream, from));
}

sk_status sk_stream_download(const sk_stream *stream, void *to) {
    profile_begin();
    return conclude(__func__, stream, NULL, download(stream, to));
}

sk_status sk_stream_fill(sk_stream *stream, const void *value) {
    profile_begin();
    return conclude(__func__, stream, NULL, contents_fill(stream, value));
}

sk_status sk_stream_assign(sk_stream *to, const sk_stream *from) {
    profile_begin();
    return conclude(__func__, to, from, assign(to, from));
}

sk_status sk_stream_swap(sk_stream *left, sk_stream *right) {
    profile_begin();
    return conclude(__func__, left, right, contents_swap(left, right));
}
