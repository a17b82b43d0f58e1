/* Shows the remarks of -explain, as text or as a page. */
#ifndef STREAMCC_EMIT_REPORT_H
#define STREAMCC_EMIT_REPORT_H

#include "ir/remarks.h"

/* The remarks in the order of the source, with repeats merged: a `subject` may list several names.
 * They are in the log's memory. */
typedef struct remark_list {
    remark *items;
    uint32_t count;
} remark_list;

remark_list report_merge(const remarks *log);

/* "blur", or "blur_x_blur_y, fused for unsharp". */
const char *report_title(const remarks *log, uint32_t section);

/* Such as "cpu, cuda"; or "" for all that are wanted. */
const char *report_targets(const remarks *log, const remark *item);

void report_text(const remarks *log, text *out);

/* page.c: one HTML file that needs no other. The log must have kept the code. */
void report_page(const remarks *log, text *out);

#endif
