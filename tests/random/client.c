/* Starts a server, and sends it the pages of each call. */
#define _GNU_SOURCE
#include "client.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(bool holds) {
    if (!holds)
        raise(SIGSEGV);
}

client client_open(const char *command, const char *library, const char *target) {
    int down[2] = {0};
    int up[2] = {0};
    require(pipe2(down, O_CLOEXEC) == 0 && pipe2(up, O_CLOEXEC) == 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO);
    const char *const words[] = {"sh",   "-c", "eval \"exec $0\" '\"$@\"'", command, library,
                                 target, NULL};
    pid_t server = 0;
    require(posix_spawnp(&server, "sh", &actions, NULL, (char *const *)words, environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
    close(down[0]);
    close(up[1]);
    client self = {.requests = fdopen(down[1], "w"), .replies = fdopen(up[0], "r")};
    int64_t greeting = 0;
    require(fread(&greeting, sizeof greeting, 1, self.replies) == 1);
    self.swaps = greeting != REMOTE_GREETING;
    return self;
}

void client_close(client *self) {
    fclose(self->requests);
    fclose(self->replies);
    wait(NULL);
}

/* ---- Byte order ---- */

static void reverse(char *bytes, size_t size) {
    for (size_t i = 0; i < size / 2; i++) {
        const char first = bytes[i];
        bytes[i] = bytes[size - 1 - i];
        bytes[size - 1 - i] = first;
    }
}

static void swap_numbers(const client *self, void *numbers, size_t size) {
    for (size_t at = 0; self->swaps && at < size; at += sizeof(int64_t))
        reverse((char *)numbers + at, sizeof(int64_t));
}

static void swap_elements(const client *self, const ir_element *element, ir_array array,
                          char *first) {
    int64_t at[IR_AXES] = {0};
    array.data = first;
    for (int64_t left = self->swaps ? ir_position_count(array.extent) : 0; left > 0; left--) {
        for (uint32_t i = 0; i < element->field_count; i++)
            reverse((char *)ir_element_at(&array, at) + element->fields[i].offset,
                    ir_kind_size(element->fields[i].kind));
        ir_next_position(at, array.extent);
    }
}

/* ---- Calls ---- */

static char *pages_of(const launch *run, uint32_t param) {
    return run->buffers[param].mapping + sysconf(_SC_PAGESIZE);
}

static remote_argument describe(const launch *run, uint32_t param) {
    const ir_role role = run->kernel->params[param].role;
    const bool is_domain = role == IR_ROLE_DOMAIN;
    remote_argument a = {.form = is_domain ? REMOTE_DOMAIN : is_stream(role),
                         .writable = role_is_destination(role),
                         .rank = is_domain ? run->rank : run->buffers[param].rank};
    if (!is_domain) {
        a.size = (int64_t)run->buffers[param].mapped - 2 * sysconf(_SC_PAGESIZE);
        a.start = (char *)run->arrays[param].data - pages_of(run, param);
    }
    for (int64_t i = 0; i < a.rank; i++) {
        a.extent[i] = (is_domain ? run->domain : run->arrays[param].extent)[a.rank - 1 - i];
        a.stride[i] = run->arrays[param].stride[a.rank - 1 - i];
    }
    return a;
}

static void send_argument(const client *self, launch *run, uint32_t param) {
    const remote_argument a = describe(run, param);
    remote_argument sent = a;
    swap_numbers(self, &sent, sizeof sent);
    fwrite(&sent, sizeof sent, 1, self->requests);
    if (a.size == 0)
        return;
    char *const copy = arena_copy(&run->memory, pages_of(run, param), (size_t)a.size, 1);
    swap_elements(self, run->kernel->params[param].element, run->arrays[param], copy + a.start);
    fwrite(copy, 1, (size_t)a.size, self->requests);
}

int client_call(client *self, launch *run) {
    const uint32_t count = ir_argument_count(run->kernel);
    remote_request request = {.argument_count = count};
    snprintf(request.kernel, sizeof request.kernel, "%s", run->kernel->name);
    swap_numbers(self, &request, sizeof request.argument_count);
    fwrite(&request, sizeof request, 1, self->requests);
    for (uint32_t param = 0; param < count; param++)
        send_argument(self, run, param);
    require(fflush(self->requests) == 0 &&
            fread(&self->last, sizeof self->last, 1, self->replies) == 1);
    swap_numbers(self, &self->last, sizeof self->last.status);
    for (uint32_t param = 0; param < count; param++) {
        const remote_argument a = describe(run, param);
        if (!a.writable || a.size == 0)
            continue;
        require(fread(pages_of(run, param), (size_t)a.size, 1, self->replies) == 1);
        swap_elements(self, run->kernel->params[param].element, run->arrays[param],
                      run->arrays[param].data);
    }
    return (int)self->last.status;
}
