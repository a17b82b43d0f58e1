/* The header that programs include, and the spellings that the generated C shares with it. */
#ifndef STREAMCC_EMIT_HEADER_H
#define STREAMCC_EMIT_HEADER_H

#include "base/text.h"
#include "ir/module.h"

/* An element's type in C: "float", "uint8_t", "sk_float4", "Body". */
const char *header_c_type(arena *owner, const ir_element *element);

/* The constant that gives its sk_type: "SK_FLOAT4", "SK_TYPE_Body". */
const char *header_type_constant(arena *owner, const ir_element *element);

/* Tells structs apart by name, by members, and by the scalars within those. */
uint32_t header_layout_hash(arena *owner, const ir_element *element);

/* Appends `sk_status name(parameters)`, with no semicolon. `names` has one for each parameter. */
void header_prototype(text *out, const ir_kernel *kernel, const char *prefix,
                      const char *const *names);

/* Appends the whole header. It is valid C99 and C++, and does not depend on the targets. */
void header_write(text *out, const ir_module *module, const char *prefix);

#endif
