/* Gives the tokens that come out of the preprocessor their places in the source. */
#ifndef STREAMCC_SYNTAX_ALIGN_H
#define STREAMCC_SYNTAX_ALIGN_H

#include "syntax/token.h"

/* Places the tokens of one line of output, which is said to be `line` of the file that `*source`
 * points into. Moves `*source` past what they came from. */
void align_line(token *output, uint32_t count, const token **source, uint32_t line);

#endif
