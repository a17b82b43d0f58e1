/* The text of each thread's latest failure, and the process's error handler. */
#include "core/error.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <streamrt/dynamic.h>
#include <string.h>

typedef struct error_handler {
    sk_error_handler *function;
    void *context;
} error_handler;

static _Thread_local char draft[ERROR_CAPACITY];
static _Thread_local char published[ERROR_CAPACITY];

static error_handler handler;
static pthread_mutex_t handler_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_handler(void) {
    pthread_mutex_lock(&handler_lock);
}

static void unlock_handler(void) {
    pthread_mutex_unlock(&handler_lock);
}

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(lock_handler, unlock_handler, unlock_handler);
}

void error_draft(const char *format, ...) {
    char text[ERROR_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* A compiler's log, or the source of a condition, may span lines. */
    for (char *letter = text; *letter != '\0'; letter++) {
        if ((unsigned char)*letter < ' ') {
            *letter = ' ';
        }
    }
    memcpy(draft, text, strlen(text) + 1);
}

const char *error_drafted(void) {
    return draft;
}

sk_status error_publish(const char *function, sk_status status) {
    if (status == SK_OK) {
        return SK_OK;
    }
    error_draft("%s: %s", function, draft);
    memcpy(published, draft, sizeof published);

    lock_handler();
    const error_handler current = handler;
    unlock_handler();
    if (current.function != NULL) {
        current.function(status, published, current.context);
    } else {
        fprintf(stderr, "streamrt: %s\n", published);
    }
    return status;
}

sk_status sk_report(const char *function, sk_status status, const char *message) {
    return error_publish(function, ERROR_SET(status, "%s", message));
}

const char *sk_last_error(void) {
    return published;
}

void sk_set_error_handler(sk_error_handler *function, void *context) {
    lock_handler();
    handler = (error_handler){function, context};
    unlock_handler();
}
