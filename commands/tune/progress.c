/* The clock of a search, and its bar. */
#include "tune/progress.h"

#include "trial/timer.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { CELLS = 20, LONGEST_LINE = 160 };

static volatile sig_atomic_t caught;
static volatile sig_atomic_t caught_at;

/* `timeout` signals both the process and its group, so a second signal counts only if it is late.
 */
static void note_signal(int number) {
    const sig_atomic_t now = (sig_atomic_t)timer_now();
    if (!caught) {
        caught = number;
        caught_at = now;
    } else if (now > caught_at + 1) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void progress_catch_signals(void) {
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

int progress_signal(void) {
    return caught;
}

progress progress_start(const char *title, double seconds) {
    return (progress){.title = title, .start = timer_now(), .seconds = seconds};
}

bool progress_is_over(const progress *self) {
    return caught || timer_now() - self->start >= self->seconds;
}

void progress_clear(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

/* A line that wrapped could not be written over. */
static int room_on_line(void) {
    struct winsize size = {0};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col - 1
                                                                           : LONGEST_LINE;
}

void progress_show(progress *self, uint32_t tried, double speedup) {
    const double share = fmin(1, (timer_now() - self->start) / self->seconds);
    const bool is_terminal = isatty(STDERR_FILENO);
    if (!is_terminal && (int)(4 * share) <= self->quarters)
        return;
    self->quarters = (int)(4 * share);
    const int full = (int)(share * CELLS);
    char line[LONGEST_LINE];
    snprintf(line, sizeof line, "[%.*s%.*s] %3.0f%%  %u tried, best %.2fx  %s", full,
             "####################", CELLS - full, "--------------------", 100 * share, tried,
             speedup, self->title);
    progress_clear();
    fprintf(stderr, "%.*s%s", room_on_line(), line, is_terminal ? "" : "\n");
}
