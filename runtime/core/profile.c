/* Each thread tallies its current call, and adds that to a table of the process at the end. */
#include "core/profile.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamrt/dynamic.h>
#include <string.h>
#include <time.h>

typedef struct tally {
    uint64_t calls;
    double seconds;
    double bytes;
    double part_seconds[PROFILE_COST_COUNT];
    double part_bytes[PROFILE_COST_COUNT];
} tally;

/* The name is a copy, since its module may be unloaded before the end. */
typedef struct row {
    struct row *next; /* one that has taken no more time */
    tally sum;
    const char *target;
    char function[];
} row;

bool profile_is_on;

static _Thread_local tally current;
static row *rows;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Machine code may be made on any of a call's threads, and on several at once. */
static struct {
    int threads;
    double since;
    double seconds; /* in which at least one thread did */
} compiling;

double profile_clock(void) {
    struct timespec now = {0};
    if (profile_is_on) {
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void sk_profile_setup(bool begins) {
    if (!profile_is_on) {
        return;
    }
    pthread_mutex_lock(&lock);
    const double now = profile_clock();
    compiling.seconds += compiling.threads > 0 ? now - compiling.since : 0;
    compiling.since = now;
    compiling.threads += begins ? 1 : -1;
    pthread_mutex_unlock(&lock);
}

void profile_begin(void) {
    if (profile_is_on) {
        pthread_mutex_lock(&lock);
        current =
            (tally){.seconds = -profile_clock(), .part_seconds[PROFILE_SETUP] = -compiling.seconds};
        pthread_mutex_unlock(&lock);
    }
}

void profile_charge(profile_cost cost, double start, size_t bytes) {
    if (profile_is_on) {
        current.part_seconds[cost] += profile_clock() - start;
        current.part_bytes[cost] += (double)bytes;
    }
}

/* Unlinks the row of a function, or makes one. */
static row *take_row(const char *function, const char *target) {
    for (row **link = &rows; *link != NULL; link = &(*link)->next) {
        row *const found = *link;
        if (strcmp(found->function, function) == 0 && strcmp(found->target, target) == 0) {
            *link = found->next;
            return found;
        }
    }
    row *const made = calloc(1, sizeof *made + strlen(function) + 1);
    if (made != NULL) {
        made->target = target;
        memcpy(made->function, function, strlen(function) + 1);
    }
    return made;
}

static void add_to_row(row *own, double seconds, size_t bytes) {
    own->sum.calls++;
    own->sum.seconds += seconds;
    own->sum.bytes += (double)bytes;
    for (int cost = 0; cost < PROFILE_COST_COUNT; cost++) {
        own->sum.part_seconds[cost] += current.part_seconds[cost];
        own->sum.part_bytes[cost] += current.part_bytes[cost];
    }
    row **link = &rows;
    while (*link != NULL && (*link)->sum.seconds > own->sum.seconds) {
        link = &(*link)->next;
    }
    own->next = *link;
    *link = own;
}

void profile_end(const char *function, const char *target, size_t bytes) {
    if (!profile_is_on) {
        return;
    }
    const double seconds = current.seconds + profile_clock();
    pthread_mutex_lock(&lock);
    current.part_seconds[PROFILE_SETUP] += compiling.seconds;
    row *const own = take_row(function, target);
    if (own != NULL) {
        add_to_row(own, seconds, bytes);
    }
    pthread_mutex_unlock(&lock);
}

/* ---- The report ---- */

/* With three decimals and a point, whatever the locale. */
static void print_figure(double value) {
    const uint64_t thousandths = value > 0 ? (uint64_t)(1000 * value + 0.5) : 0;
    fprintf(stderr, " %8" PRIu64 ".%03" PRIu64, thousandths / 1000, thousandths % 1000);
}

static double transfer_seconds(const tally *sum) {
    return sum->part_seconds[PROFILE_UPLOAD] + sum->part_seconds[PROFILE_DOWNLOAD];
}

static double run_seconds(const tally *sum) {
    return sum->seconds - transfer_seconds(sum) - sum->part_seconds[PROFILE_SETUP];
}

/* A fused kernel has the names of all its parts. */
static int width_of_names(void) {
    size_t width = 20;
    for (const row *own = rows; own != NULL; own = own->next)
        width = strlen(own->function) > width ? strlen(own->function) : width;
    return (int)width;
}

static void print_row(const row *own, int width) {
    const tally *const sum = &own->sum;
    fprintf(stderr, "%-*s %-7s %8" PRIu64, width, own->function, own->target, sum->calls);
    print_figure(1e3 * run_seconds(sum));
    print_figure(1e3 * transfer_seconds(sum));
    print_figure(1e3 * sum->part_seconds[PROFILE_SETUP]);
    print_figure(1e-6 * sum->bytes);
    print_figure(1e-6 * sum->part_bytes[PROFILE_UPLOAD]);
    print_figure(1e-6 * sum->part_bytes[PROFILE_DOWNLOAD]);
    fputc('\n', stderr);
}

static void report(void) {
    double running = 0;
    double moving = 0;
    pthread_mutex_lock(&lock);
    const int width = width_of_names();
    if (rows != NULL) {
        fprintf(stderr, "%-*s %-7s %8s %12s %12s %12s %12s %12s %12s\n", width, "streamrt profile",
                "target", "calls", "run ms", "transfer ms", "setup ms", "streams MB", "upload MB",
                "download MB");
    }
    for (const row *own = rows; own != NULL; own = own->next) {
        print_row(own, width);
        running += run_seconds(&own->sum);
        moving += transfer_seconds(&own->sum);
    }
    pthread_mutex_unlock(&lock);
    if (moving > running) {
        fputs("Transfers took longer than the kernels. Owned streams stay on the device.\n",
              stderr);
    }
}

/* A child reports only its own calls. */
static void in_child(void) {
    pthread_mutex_init(&lock, NULL);
    rows = NULL;
}

__attribute__((constructor)) static void read_environment(void) {
    const char *const setting = getenv("SK_PROFILE");
    profile_is_on = setting != NULL && setting[0] != '\0' && strcmp(setting, "0") != 0;
    if (profile_is_on) {
        pthread_atfork(NULL, NULL, in_child);
        atexit(report);
    }
}
