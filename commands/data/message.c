/* Prints messages in the form of the compiler's diagnostics. */
#include "data/message.h"

#include <stdarg.h>
#include <stdio.h>

void message_print(const char *severity, const char *place, const char *format, ...) {
    va_list args;
    va_start(args, format);
    fprintf(stderr, "%s: %s: ", place ? place : "streamcc", severity);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
}
