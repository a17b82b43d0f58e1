/* Tiles for a GPU. */
#include "passes/schedule.h"

/* More instances for a thread spread its set-up and its reads, but leave fewer threads. */
schedule schedule_for_device(const survey *s) {
    if (!s->hot->owner)
        return s->rows_overlap ? (schedule){.columns = 1, .rows = 4}
                               : (schedule){.columns = 4, .rows = 1};
    if (s->shared[0] && s->shared[1] && !s->diverges)
        return (schedule){.columns = 4, .rows = 4};
    return (schedule){.columns = 1, .rows = 1};
}
