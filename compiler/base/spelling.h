/* Finds the known word that a misspelt one was most likely meant to be. */
#ifndef STREAMCC_BASE_SPELLING_H
#define STREAMCC_BASE_SPELLING_H

#include <stddef.h>

typedef struct spelling {
    const char *written;
    const char *best; /* null until a word is close enough */
    size_t distance;  /* what the next word has to beat */
} spelling;

spelling spelling_start(const char *written);

/* Of equally close words, the first is kept. */
void spelling_consider(spelling *search, const char *word);

#endif
