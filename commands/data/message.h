/* What the commands say on stderr. A place is a file, "file:line", an argument, or null for none.
 */
#ifndef STREAMCC_COMMANDS_DATA_MESSAGE_H
#define STREAMCC_COMMANDS_DATA_MESSAGE_H

#include <stdbool.h>

enum { EXIT_USAGE = 2 };

/* The severity is "error", "warning" or "note". */
void message_print(const char *severity, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Both take a place, a format and its arguments. An error is false, for a function to return. */
#define MESSAGE_ERROR(...) (message_print("error", __VA_ARGS__), false)
#define MESSAGE_WARNING(...) message_print("warning", __VA_ARGS__)

#endif
