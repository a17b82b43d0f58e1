/* From a source file to the tokens that the parser sees. */
#ifndef STREAMCC_SYNTAX_PREPROCESS_H
#define STREAMCC_SYNTAX_PREPROCESS_H

#include "syntax/diagnostics.h"

typedef struct preprocess_options {
    const char *const *include_dirs;
    uint32_t include_dir_count;
    const char *const *defines; /* each "NAME" or "NAME=VALUE" */
    uint32_t define_count;
    bool brook; /* an #include that is not found is passed over */
} preprocess_options;

typedef struct preprocessed {
    token_list tokens;
    const char **included; /* each file once */
    uint32_t included_count;
    bool usable; /* there was no error */
} preprocessed;

preprocessed preprocess(symbol_table *symbols, source_file *file, const preprocess_options *options,
                        diagnostics *d);

#endif
