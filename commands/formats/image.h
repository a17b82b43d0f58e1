/* PNG images. */
#ifndef STREAMCC_COMMANDS_FORMATS_IMAGE_H
#define STREAMCC_COMMANDS_FORMATS_IMAGE_H

#include "formats/format.h"

/* Grey, grey with alpha, colour, or colour with alpha. */
enum { IMAGE_MOST_CHANNELS = 4 };

static inline bool image_has_alpha(size_t channels) {
    return channels % 2 == 0;
}

bool image_read(reading *input);

#endif
