/* One entrant on one row: its copies of the arrays, and calls of its code. */
#include "contender.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The arrays in host memory ---- */

static size_t element_count(const array_plan *array) {
    size_t count = 1;
    for (int i = 0; i < array->shape.rank; i++)
        count *= array->shape.extent[i];
    return count;
}

static size_t byte_count(const array_plan *array) {
    return element_count(array) * sk_type_size(array->type);
}

static bool is_result(const array_plan *array) {
    return array->role != ARRAY_INPUT && array->role != ARRAY_SCRATCH;
}

static numbers numbers_of(const workload *self, int index) {
    const array_plan *array = &self->plan.arrays[index];
    return plan_numbers(array->type, byte_count(array), self->arrays[index]);
}

/* An output gets numbers that no kernel gives, so that one left unwritten is noticed. */
static void fill_array(const workload *self, int index) {
    const array_plan *array = &self->plan.arrays[index];
    const double unlikely = -1e9;
    if (array->role == ARRAY_INPUT || array->role == ARRAY_IN_PLACE)
        data_fill(numbers_of(self, index), (uint64_t)index, array->low, array->high);
    else
        data_fill(numbers_of(self, index), 0, unlikely, unlikely);
}

void workload_open(workload *self) {
    self->plan = self->problem->describe(self->row->size);
    for (int i = 0; i < MOST_ARRAYS && self->plan.arrays[i].role != ARRAY_NONE; i++) {
        const array_plan *array = &self->plan.arrays[i];
        self->array_count++;
        self->arrays[i] = data_allocate(byte_count(array));
        if (is_result(array))
            self->expected[i] = data_allocate(byte_count(array));
        else
            fill_array(self, i);
    }
    if (self->problem->fill)
        self->problem->fill(self->row->size, self->arrays);
}

void workload_close(workload *self) {
    for (int i = 0; i < self->array_count; i++) {
        free(self->arrays[i]);
        free(self->expected[i]);
    }
}

double workload_bytes(const workload *self) {
    size_t bytes = 0;
    for (int i = 0; i < self->array_count; i++) {
        const array_plan *array = &self->plan.arrays[i];
        bytes += byte_count(array) * (array->role == ARRAY_IN_PLACE ? 2 : 1);
    }
    return (double)bytes;
}

/* ---- A contender's copies ---- */

static bool has_own_copy(const contender *self, int index) {
    return self->entrant->on_device && self->work->plan.arrays[index].role != ARRAY_VALUE;
}

static void open_argument(contender *self, int index) {
    const array_plan *array = &self->work->plan.arrays[index];
    argument *own = &self->arguments[index];
    own->data = self->work->arrays[index];
    if (self->device && has_own_copy(self, index))
        own->data = self->device->allocate(byte_count(array));
    else if (has_own_copy(self, index))
        own->stream = sk_stream_new(array->type, array->shape);
    else if (self->entrant->target && array->role != ARRAY_VALUE)
        own->stream = sk_stream_wrap(array->type, array->shape, own->data);
}

static bool upload(const contender *self, int index) {
    const argument *own = &self->arguments[index];
    const void *from = self->work->arrays[index];
    if (!has_own_copy(self, index))
        return true;
    if (!self->device)
        return sk_stream_upload(own->stream, from) == SK_OK;
    self->device->copy(own->data, from, byte_count(&self->work->plan.arrays[index]));
    return true;
}

static bool download(const contender *self, int index) {
    const argument *own = &self->arguments[index];
    void *to = self->work->arrays[index];
    if (!has_own_copy(self, index))
        return true;
    if (!self->device)
        return sk_stream_download(own->stream, to) == SK_OK;
    self->device->copy(to, own->data, byte_count(&self->work->plan.arrays[index]));
    return true;
}

static bool take_over(const contender *self) {
    const bool alone = self->entrant->one_thread || self->work->row->kind == ROW_ONE_THREAD;
    entrant_use_threads(self->entrant, alone ? 1 : self->work->threads);
    return !self->entrant->target || sk_use_target(self->entrant->target) == SK_OK;
}

static bool sits_out(const entrant *entrant, const workload *work) {
    const row_kind kind = work->row->kind;
    return (entrant->one_thread && kind != ROW_SCALING) || (entrant->serial && kind != ROW_SMALL) ||
           (entrant->in_steps && !work->problem->call_in_steps) ||
           (entrant->at_run_time && !work->at_run_time) ||
           (entrant->as_peer && (work->problem->wide || kind == ROW_ONE_THREAD));
}

static void find_function(contender *self) {
    const problem *posed = self->work->problem;
    self->function = module_find(self->module, posed->peer_name);
    self->call = posed->call_peer;
    if (!self->function && posed->library_name) {
        self->function = module_find(self->module, posed->library_name);
        self->call = posed->call_library;
    }
}

bool contender_open(contender *self, const entrant *entrant, workload *work) {
    *self = (contender){.entrant = entrant, .work = work};
    self->module = work->in_double ? &entrant->twice : &entrant->single;
    if (work->problem->wide)
        self->module = &entrant->wide;
    find_function(self);
    self->device = module_find(self->module, "peer_device");
    if ((!entrant->target && !self->function) || sits_out(entrant, work))
        return false;
    take_over(self);
    for (int i = 0; i < work->array_count; i++)
        open_argument(self, i);
    return true;
}

void contender_close(contender *self) {
    void (*forget)(void) = module_find(self->module, "peer_forget");
    if (forget)
        forget();
    for (int i = 0; i < self->work->array_count; i++) {
        sk_stream_free(self->arguments[i].stream);
        if (self->device && has_own_copy(self, i))
            self->device->release(self->arguments[i].data);
    }
}

/* ---- Calls ---- */

static bool call_kernel(const contender *self, long calls) {
    const problem *posed =
        self->entrant->at_run_time ? self->work->at_run_time : self->work->problem;
    for (long i = 0; i < calls; i++)
        if ((self->entrant->in_steps ? posed->call_in_steps : posed->call_kernel)(
                self->work->row->size, self->arguments) != SK_OK)
            return false;
    return sk_sync() == SK_OK;
}

static bool call_peer(const contender *self, long calls) {
    for (long i = 0; i < calls; i++)
        self->call(self->function, self->work->row->size, self->arguments);
    if (self->device)
        self->device->wait();
    return true;
}

double contender_time(const contender *self, long calls) {
    if (!take_over(self))
        return NAN;
    const double start = data_seconds();
    const bool done = self->entrant->target ? call_kernel(self, calls) : call_peer(self, calls);
    return done ? data_seconds() - start : NAN;
}

static bool result_agrees(workload *work, int index) {
    if (work->has_expected)
        return data_agree(numbers_of(work, index), work->expected[index], work->problem->allowed);
    memcpy(work->expected[index], work->arrays[index], byte_count(&work->plan.arrays[index]));
    return true;
}

bool contender_check(const contender *self) {
    workload *work = self->work;
    bool right = take_over(self);
    for (int i = 0; i < work->array_count && right; i++) {
        if (is_result(&work->plan.arrays[i]))
            fill_array(work, i);
        right = upload(self, i);
    }
    const double seconds = right ? contender_time(self, 1) : NAN;
    work->first_call = self->entrant->at_run_time ? seconds : work->first_call;
    right = !isnan(seconds);
    for (int i = 0; i < work->array_count && right; i++)
        if (is_result(&work->plan.arrays[i]))
            right = download(self, i) && result_agrees(work, i);
    work->has_expected |= right;
    return right;
}
