/* Shows on stderr how far a search has come: as a bar on a terminal, or else as a line now and
 * then. */
#ifndef STREAMCC_COMMANDS_TUNE_PROGRESS_H
#define STREAMCC_COMMANDS_TUNE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    const char *title;
    double start;
    double seconds;
    int quarters; /* that have had their line */
} progress;

progress progress_start(const char *title, double seconds);
bool progress_is_over(const progress *self);
void progress_show(progress *self, uint32_t tried, double speedup);

/* Makes way for other text. */
void progress_clear(void);

/* From here on, SIGINT and SIGTERM only end the time. Another, some seconds later, ends the
 * process. */
void progress_catch_signals(void);

/* The one that was caught, or 0. */
int progress_signal(void);

#endif
