/* The fields of an sk_type. */
#ifndef STREAMRT_CORE_TYPE_H
#define STREAMRT_CORE_TYPE_H

#include <streamrt.h>

typedef enum type_scalar {
    TYPE_STRUCT,
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_SCALAR_COUNT
} type_scalar;

static inline type_scalar type_scalar_of(sk_type type) {
    return (type_scalar)(type & 0xfU);
}

static inline size_t type_alignment(sk_type type) {
    return type >> 4 & 0xfU;
}

#endif
