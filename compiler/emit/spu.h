/* A module's program for the SPEs, and what the C file needs to call it. */
#ifndef STREAMCC_EMIT_SPU_H
#define STREAMCC_EMIT_SPU_H

#include "emit/printer.h"
#include "passes/spu.h"

/* Zero it, and set `unit` as for any source. */
typedef struct spu_source {
    source_unit unit;
    text kernels; /* the rows of the table of kernels */
    uint32_t kernel_count;
    uint32_t local_bytes; /* the most that a variant has */
    uint32_t data_bytes;  /* likewise, of the least buffers that it can do with */
    uint32_t code_bytes;
    uint32_t table_bytes; /* of all kernels */
    const void **tables;
    uint32_t table_count;
    const ir_place *refused; /* of the kernel that did not fit */
} spu_source;

void spu_start(spu_source *spu, source_unit *c);

/* If the SPU cannot run a kernel that has these variants, sets the planner's problem. */
void spu_admit(spu_source *spu, planner *passes, const plan *shared, const variant *variants,
               uint32_t count);

/* Takes the names of the variants in the program, and replaces them with those of functions in the
 * C file that call them. */
void spu_put_kernel(spu_source *spu, source_unit *c, const plan *shared, const variant *variants,
                    const char **names, uint32_t count);

/* Both of those for a function of an sk_tree. Returns its name in the C file. */
const char *spu_put_climb(spu_source *spu, source_unit *c, planner *passes, const plan *shared,
                          tree_way climb, const ir_function *code, const char *name);

/* `symbol` names the embedded program. */
void spu_finish(spu_source *spu, source_unit *c, const char *symbol);

/* "my_blur_sk_spu" for blur.sk with the prefix my_. */
const char *spu_symbol(arena *memory, const char *prefix, const char *file_name);

/* ---- spu_dialect.c ---- */

/* Prints a node that the SPU spells in its own way. Returns false for any other. */
bool spu_print_definition(printer *p, const ir_node *node);

void spu_print_send(printer *p, const ir_node *node);

/* spu-gcc truncates a decimal float, and its long has 32 bits. */
void spu_literal(text *out, ir_kind kind, uint64_t bits);

#endif
