/* Gives the tokens of a file. */
#include "syntax/preprocess.h"

preprocessed preprocess(symbol_table *symbols, const source_file *file,
                        const preprocess_options *options, diagnostics *d) {
    (void)options;
    (void)d;
    return (preprocessed){.tokens = token_scan(symbols, file), .usable = true};
}
