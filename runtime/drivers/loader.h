/* Loads a driver's library when it is first needed, so that programs start on machines without. */
#ifndef STREAMRT_DRIVERS_LOADER_H
#define STREAMRT_DRIVERS_LOADER_H

#include <streamrt.h>

/* A function's name, and the offset of its pointer in a table. */
typedef struct loader_symbol {
    const char *name;
    size_t offset;
} loader_symbol;

/* An API is a macro that applies its argument to each of its functions. With these two it gives
 * the members of a table, and their symbols. */
#define LOADER_MEMBER(table, result, name, parameters) result(*name) parameters;
#define LOADER_SYMBOL(table, result, name, parameters) {#name, offsetof(table, name)},

/* Fills in the table. The library stays loaded for good. */
sk_status loader_load(const char *library, const loader_symbol *symbols, size_t count, void *table);

#endif
