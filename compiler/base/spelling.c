/* Edit distance, in which swapping two neighbours is one edit and a change of case is half. */
#include "base/spelling.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 48, EDIT = 2 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t replacement_cost(const char *a, const char *b) {
    if (*a == *b)
        return 0;
    return strncasecmp(a, b, 1) == 0 ? EDIT / 2 : EDIT;
}

static size_t distance_between(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = EDIT * (i + j);
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + EDIT,
                               cost[i - 1][j - 1] + replacement_cost(&a[i - 1], &b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + EDIT);
        }
    }
    return cost[a_length][b_length];
}

/* Up to a third of a word may be wrong, and any word's case. */
spelling spelling_start(const char *written) {
    return (spelling){.written = written, .distance = EDIT * (strlen(written) / 3) + EDIT};
}

void spelling_consider(spelling *search, const char *word) {
    const size_t written_length = strlen(search->written);
    const size_t length = strlen(word);
    const size_t gap = length + written_length - 2 * least(length, written_length);
    if (length > LONGEST_WORD || written_length > LONGEST_WORD || EDIT * gap >= search->distance)
        return;
    const size_t distance = distance_between(search->written, written_length, word, length);
    if (distance > 0 && distance < search->distance) {
        search->best = word;
        search->distance = distance;
    }
}
