/* The comment that opens a generated file, and tells a reader the way around it. */
#ifndef STREAMCC_EMIT_GUIDE_H
#define STREAMCC_EMIT_GUIDE_H

#include "base/text.h"

typedef enum guide_kind { GUIDE_C, GUIDE_DEVICE, GUIDE_SPU } guide_kind;

void guide_put(text *out, guide_kind kind, const char *source_name);

#endif
