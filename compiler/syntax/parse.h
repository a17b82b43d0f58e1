/* From tokens to the syntax tree. */
#ifndef STREAMCC_SYNTAX_PARSE_H
#define STREAMCC_SYNTAX_PARSE_H

#include "syntax/ast.h"
#include "syntax/diagnostics.h"

/* Reports each syntax error, and goes on after it. The symbols of built-in types must have
 * `names_type` set. Returns false where it had to give up, so that the tree is of no use. */
bool parse_file(symbol_table *symbols, token_list tokens, diagnostics *d, ast_declarations *file);

/* Takes out, in place, what the grammar should not see: host code and Brook+'s attributes. Those
 * are errors, except that a Brook file may include headers full of what no kernel needs. */
void parse_remove_host_code(token_list *tokens, bool brook, diagnostics *d);

#endif
