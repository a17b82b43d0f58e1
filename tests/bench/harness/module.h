/* Loads the problems and the peers, which lie in folders beside the program. */
#ifndef STREAMCC_BENCH_MODULE_H
#define STREAMCC_BENCH_MODULE_H

typedef struct module {
    void *handle;          /* null if it is missing */
    char why_missing[256]; /* the loader's words */
} module;

/* Opens FOLDER/NAME.so, which then stays loaded. */
module module_open(const char *folder, const char *name);

/* A symbol of the module or of a library that it uses, or null. */
void *module_find(const module *self, const char *symbol);

#endif
