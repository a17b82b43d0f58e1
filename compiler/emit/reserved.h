/* Names that are free in a kernel but mean something in C, C++, CUDA or OpenCL C. */
#ifndef STREAMCC_EMIT_RESERVED_H
#define STREAMCC_EMIT_RESERVED_H

#include "base/arena.h"

#include <stdbool.h>

/* Why no function or type in a header can have this name, as in "is a C or C++ keyword", or null if
 * one can. */
const char *reserved_export_reason(const char *name);

/* Whether a struct's member cannot have this name in a header, for C or for C++. */
bool reserved_as_member(const char *name);

/* Whether a program may well have defined this name as a macro before it includes a header. */
bool reserved_by_convention(const char *name);

/* Whether a variable cannot safely have this name in generated code, in any of its languages. */
bool reserved_in_generated_code(const char *name);

/* A name like this one that is reserved nowhere: "class_" for "class", "v_sk_x_" for "sk_x".
 * Adding a suffix is not always enough, since some names are reserved by how they start. */
const char *reserved_escape(arena *owner, const char *name);

#endif
