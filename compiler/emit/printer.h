/* The one C printer, for C, CUDA and OpenCL C. What differs between them is mostly in the headers
 * of operations that the printed code calls. */
#ifndef STREAMCC_EMIT_PRINTER_H
#define STREAMCC_EMIT_PRINTER_H

#include "base/text.h"
#include "emit/names.h"
#include "emit/sink.h"
#include "ir/module.h"
#include "ir/remarks.h"
#include "passes/plan.h"

/* One source file. It starts with `out`, `math` and `names`. */
typedef struct source_unit {
    text *out;
    math_mode math;
    name_scope names;
    struct unit_global *globals; /* the tables and functions that it has defined */
    uint32_t global_count;
    struct unit_kernel *kernels; /* whose descriptors it has defined */
    uint32_t kernel_count;
    code_sink *sink; /* unless it is null, the text is of no use */
    size_t counted_bytes;
    uint32_t counted_lines;
    const char *file_name;
    const device_entry *entry; /* that the next FUNCTION_ENTRY is */
    bool portable;             /* it has code for several architectures */
} source_unit;

/* Appends a function, after the tables and functions that it needs. Returns its name, which is like
 * `wanted`. `comment` may be null. */
const char *print_function(source_unit *unit, const ir_kernel *kernel, const ir_function *code,
                           target_id id, function_role role, const char *wanted,
                           const char *comment);

/* In a portable unit, what stands between these two is compiled only on a target's architecture. */
void print_open_guard(const source_unit *unit, target_id id, text *out);
void print_close_guard(const source_unit *unit, target_id id, text *out);

/* A pipeline's steps are numbered by their places, with a new number wherever the line changes. */
typedef struct step_places {
    const ir_place *last;
    uint32_t count;
} step_places;

/* Takes each STEP and QUERY, in order. */
uint32_t print_number_step(step_places *places, const ir_node *node);

/* ---- What the printer's files share ---- */

typedef struct printer {
    source_unit *unit;
    text *out;
    const ir_kernel *kernel;
    target_id id;
    const target *machine;
    function_role role;
    arena memory;
    name_scope scope;
    const char **names; /* by id; null for a node that is printed where it is used */
    bool *inlined;
    uint32_t *uses;
    const char **fold_names; /* on a device that folds */
    bool skips_to_fold;
    const char **slot_names; /* of a pipeline */
    step_places places;
    int indent;
    const ir_place *place;
    remark_mark *marks; /* for -explain=html */
    uint32_t mark_count;
} printer;

/* inlining.c: decides which nodes become part of their user's expression. */
void print_choose_inlined(printer *p, const ir_function *code);

/* naming.c. The name may be null. What only prepares, as an address does, quotes no source. */
const char *print_wanted_name(printer *p, const ir_node *node);
bool print_only_prepares(const ir_node *node);

/* expression.c */
const char *print_kind_name(ir_kind kind);
void print_type(printer *p, ir_type type); /* ends in a space or a star */
void print_value(printer *p, const ir_node *node);
void print_definition(printer *p, const ir_node *node);
void print_list(printer *p, ir_node *const *values, uint32_t count);
void print_store(printer *p, const ir_node *node);

/* statement.c */
const char *print_claim(printer *p, const ir_node *node);
void print_region(printer *p, const ir_region *region);
void print_indent(printer *p);
void print_line(printer *p, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* exits.c: whether a condition that leaves a loop is to be printed within SK_HIDE. */
bool print_hides_exit(const printer *p, const ir_node *condition);

/* device.c */
void print_entry(printer *p, const ir_function *code, const char *name);
void print_packed(printer *p, const ir_node *node);          /* a LOAD_PACKED or a MEMBER */
void print_group_statement(printer *p, const ir_node *node); /* STORE_PACKED, BARRIER or TEAM */
void print_leave(printer *p, const ir_node *fail);
void print_catch(printer *p, const ir_node *branch);

/* scatter.c: declares what a function's ENQUEUEs use. */
void print_tails(printer *p, const ir_function *code);

/* scatter.c: an ENQUEUE, an ATOMIC, a STORE_LANES, or a STORE_PACKED on a CPU. */
void print_scatter_statement(printer *p, const ir_node *node);

/* pipeline.c */
void print_slots(printer *p, const ir_function *code);
void print_step(printer *p, const ir_node *node);
void print_query(printer *p, const ir_node *node);
void print_reach(printer *p, const ir_function *code);

/* inputs.c */
const char *print_input_name(printer *p, const ir_node *input);
void print_input(printer *p, const ir_node *input);
bool print_is_parameter(const ir_node *node); /* of a device's entry */
/* Those, with the kernel's own first, and then null. Each group has a line of the entry's head. */
const ir_node **print_parameters(const ir_function *code, arena *memory);
uint32_t print_parameter_group(const ir_node *input);
ir_kind print_stored_kind(const ir_kernel *kernel, const ir_node *input);

/* function.c: the name of a table, a function or a kernel, or null if the unit has not defined it.
 */
void print_add_global(source_unit *unit, const void *object, const char *name);
const char *print_global(const source_unit *unit, const void *object);

#endif
