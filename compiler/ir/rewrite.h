/* Copies one function into another through a builder, which is how every pass works.
 *
 * A pass looks at each node in turn, and either builds something else for it or lets it be copied.
 * What the builder does on the way is folding, value numbering and hoisting. */
#ifndef STREAMCC_IR_REWRITE_H
#define STREAMCC_IR_REWRITE_H

#include "ir/build.h"

typedef struct ir_rewriter ir_rewriter;

/* Returns false to have the node copied. */
typedef bool ir_visitor(ir_rewriter *r, const ir_node *node);

struct ir_rewriter {
    ir_builder *b;
    ir_node **map; /* by the id of an old node: the new value */
    ir_visitor *visit;
    void *state;
    arena scratch;
};

/* The whole of a pass: a new function made from `source`. `visit` may be null. */
ir_function *ir_rewrite(const ir_function *source, ir_visitor *visit, void *state);

/* Rewrites a whole function into the builder's current region, and returns its yields. */
ir_node **ir_inline(ir_builder *b, const ir_function *source, ir_node *const *arguments,
                    ir_visitor *visit, void *state);

ir_rewriter ir_rewriter_start(ir_builder *b, const ir_function *source, ir_visitor *visit,
                              void *state);
void ir_rewriter_end(ir_rewriter *r);

ir_node *ir_mapped(ir_rewriter *r, const ir_node *old);
ir_node **ir_mapped_list(ir_rewriter *r, ir_node *const *old, uint32_t count);

/* Makes `value` stand for `old`, and hands on its name. Returns true, for visitors. */
bool ir_map(ir_rewriter *r, const ir_node *old, ir_node *value);
void ir_map_list(ir_rewriter *r, ir_node *const *old, ir_node *const *values, uint32_t count);

/* Rewrites a region's nodes into the builder's current region, and returns its yields. */
ir_node **ir_rewrite_region(ir_rewriter *r, const ir_region *region);

/* Offers one node to the visitor, and copies it if that declines. */
void ir_rewrite_node(ir_rewriter *r, const ir_node *node);

/* Copies one node. The nodes within it are still visited. */
void ir_copy_node(ir_rewriter *r, const ir_node *node);

/* Opens an IF like `old`. */
void ir_reopen_if(ir_rewriter *r, const ir_node *old);

/* Opens a loop of the same kind as `old`, with its bounds and other initial values, and maps its
 * counter. Returns the new carried arguments. */
ir_node **ir_reopen_loop(ir_rewriter *r, const ir_node *old, ir_node *const *initials,
                         uint32_t count);

#endif
