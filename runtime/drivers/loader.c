/* Fills a table of function pointers from a shared library. */
#include "drivers/loader.h"

#include "core/error.h"

#include <dlfcn.h>
#include <string.h>

sk_status loader_load(const char *library, const loader_symbol *symbols, size_t count,
                      void *table) {
    void *const handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (handle == NULL) {
        return ERROR_SET(SK_ERROR_TARGET, "%s", dlerror());
    }
    for (size_t index = 0; index < count; index++) {
        void *const function = dlsym(handle, symbols[index].name);
        if (function == NULL) {
            dlclose(handle);
            return ERROR_SET(SK_ERROR_TARGET, "%s is too old: it has no %s", library,
                             symbols[index].name);
        }
        memcpy((char *)table + symbols[index].offset, &function, sizeof function);
    }
    return SK_OK;
}
