/* The types of the language. Each exists once, but for arrays, so most compare by address. */
#ifndef STREAMCC_TYPES_TYPE_H
#define STREAMCC_TYPES_TYPE_H

#include "ir/ir.h"
#include "syntax/token.h"

/* From SCALAR_INT on, in the order of C's usual conversions. */
typedef enum scalar_kind {
    SCALAR_BOOL,
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_COUNT
} scalar_kind;

enum { MOST_LANES = 4 };

typedef enum type_form {
    TYPE_VOID,
    TYPE_NUMERIC, /* a scalar or a vector, of bool too */
    TYPE_STRUCT,
    TYPE_ARRAY,
    TYPE_GATHER /* a gather array that still lacks subscripts */
} type_form;

typedef struct type type;

typedef struct type_member {
    const token *name;
    const type *type;
    uint32_t offset;
    uint32_t first_scalar;
    uint32_t first_slot;
} type_member;

/* A value is a list of scalars. A variable has a slot for each scalar, except that the elements of
 * an array share their slots. */
struct type {
    type_form form;
    scalar_kind scalar;
    uint32_t lanes;
    uint32_t size;
    uint32_t alignment;
    uint32_t scalar_count;
    uint32_t slot_count;
    const char *name;
    uint32_t depth; /* of arrays and structs within each other */
    uint32_t length;
    const type *element;
    type_member *members;
    uint32_t member_count;
    const token *definition; /* of a struct */
};

extern const type type_void;
extern const type type_gather;

const type *type_numeric(scalar_kind scalar, uint32_t lanes);
const type *type_array(arena *memory, const type *element, uint32_t length);
type *type_struct(arena *memory, const char *name, const token *definition);
void type_add_member(arena *memory, type *owner, const token *name, const type *member_type);
const type_member *type_find_member(const type *owner, const symbol *name);
bool type_same(const type *a, const type *b);

/* The kind of scalar number `index` of a value. */
scalar_kind type_scalar_at(const type *t, uint32_t index);

ir_kind scalar_memory_kind(scalar_kind scalar);
ir_kind scalar_value_kind(scalar_kind scalar);

static inline bool scalar_is_real(scalar_kind scalar) {
    return scalar >= SCALAR_FLOAT;
}

static inline scalar_kind scalar_promoted(scalar_kind scalar) {
    return scalar < SCALAR_INT ? SCALAR_INT : scalar;
}

static inline bool type_is_numeric(const type *t) {
    return t->form == TYPE_NUMERIC;
}

static inline bool type_is_scalar(const type *t) {
    return type_is_numeric(t) && t->lanes == 1;
}

static inline bool type_is_vector(const type *t) {
    return type_is_numeric(t) && t->lanes > 1;
}

static inline bool type_is_real(const type *t) {
    return type_is_numeric(t) && scalar_is_real(t->scalar);
}

static inline const type *type_with_scalar(const type *t, scalar_kind scalar) {
    return type_numeric(scalar, t->lanes);
}

#endif
