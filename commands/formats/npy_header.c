/* Reads and writes the start of a .npy file: a signature, a version, a length, and a Python
 * dictionary that gives the type, the order and the shape. */
#include "data/message.h"
#include "formats/npy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char signature[] = "\x93NUMPY";
enum { SIGNATURE_SIZE = 6, DATA_ALIGNMENT = 64, MOST_RECORD_SIZE = 1 << 20, MOST_DEPTH = 64 };
static const char native_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

static const struct {
    const char *code;
    ir_kind kind;
    uint32_t count;
} types[] = {{"i1", IR_I8, 1},  {"u1", IR_U8, 1},  {"i2", IR_I16, 1}, {"u2", IR_U16, 1},
             {"i4", IR_I32, 1}, {"u4", IR_U32, 1}, {"i8", IR_I64, 1}, {"u8", IR_U64, 1},
             {"f4", IR_F32, 1}, {"f8", IR_F64, 1}, {"b1", IR_U8, 1},  {"f2", IR_U16, 1},
             {"c8", IR_F32, 2}, {"c16", IR_F64, 2}};

/* ---- Reading ---- */

typedef struct scanner {
    arena *owner;
    const char *at;
    npy_header *header;
    const char *problem; /* more exact than that the header is damaged, or null */
} scanner;

static bool take(scanner *self, const char *word) {
    self->at += strspn(self->at, " \t\r\n");
    if (strncmp(self->at, word, strlen(word)) != 0)
        return false;
    self->at += strlen(word);
    return true;
}

/* After an item of a list: whether another follows. The caller takes the closing bracket. */
static bool goes_on(scanner *self) {
    return take(self, ",") && take(self, "") && !strchr(")]}", *self->at);
}

static const char *take_string(scanner *self) {
    const char *end = take(self, "'") || take(self, "\"") ? strchr(self->at, self->at[-1]) : NULL;
    if (!end)
        return NULL;
    const char *string = arena_string(self->owner, self->at, (size_t)(end - self->at));
    self->at = end + 1;
    return string;
}

static bool take_shape(scanner *self, layout *shape) {
    *shape = (layout){0};
    if (!take(self, "("))
        return false;
    for (bool more = take(self, "") && *self->at != ')'; more; more = goes_on(self)) {
        if (shape->rank == LAYOUT_RANK)
            self->problem = "it has too many dimensions; a stream has at most 4";
        if (self->problem || !isdigit((unsigned char)*self->at))
            return false;
        char *end;
        shape->extent[shape->rank++] = strtoull(self->at, &end, 10);
        self->at = end + (*end == 'L');
    }
    return take(self, ")");
}

static bool grow_record(scanner *self, size_t bytes) {
    if (bytes > MOST_RECORD_SIZE - self->header->record_size)
        self->problem = "its records are larger than the limit of 1 MiB";
    self->header->record_size += (uint32_t)bytes;
    return !self->problem;
}

static void add_scalar(scanner *self, npy_scalar scalar) {
    ARENA_PUSH(self->owner, self->header->scalars, self->header->scalar_count, scalar);
}

static bool add_simple_type(scanner *self, const char *type, const char *member) {
    const char *code = type + (*type && strchr("<>|=", *type));
    if (*code == 'V' && isdigit((unsigned char)code[1]))
        return grow_record(self, strtoull(code + 1, NULL, 10));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcmp(code, types[i].code) != 0)
            continue;
        const uint32_t size = ir_kind_size(types[i].kind);
        const bool is_swapped = strchr("<>", *type) && *type != native_order && size > 1;
        for (uint32_t j = 0; j < types[i].count && !self->problem; j++) {
            const ir_field field = {types[i].kind, self->header->record_size, member, *code == 'b'};
            add_scalar(self, (npy_scalar){field, strcmp(code, "f2") == 0, is_swapped});
            grow_record(self, size);
        }
        return !self->problem;
    }
    self->problem = arena_format(self->owner,
                                 "its type '%.20s' is none that a kernel has; save it as integers, "
                                 "or as reals of up to 64 bits",
                                 type);
    return false;
}

/* Makes an array of the member that starts at this scalar and offset. */
static bool repeat_member(scanner *self, uint32_t first, uint32_t offset, layout shape) {
    npy_header *header = self->header;
    const size_t count = layout_count(shape);
    const uint32_t end = header->scalar_count;
    const uint32_t size = header->record_size - offset;
    if (count == 0 || size == 0)
        return false;
    for (size_t copy = 1; copy < count; copy++) {
        if (!grow_record(self, size))
            return false;
        for (uint32_t i = first; i < end; i++) {
            npy_scalar scalar = header->scalars[i];
            scalar.field.offset += (uint32_t)copy * size;
            add_scalar(self, scalar);
        }
    }
    return true;
}

static bool take_type(scanner *self, const char *member, int depth);

/* ('name', type) or ('name', type, shape) */
static bool take_member(scanner *self, const char *outer, int depth) {
    const uint32_t first = self->header->scalar_count;
    const uint32_t offset = self->header->record_size;
    const char *name = take(self, "(") ? take_string(self) : NULL;
    if (!name || !take(self, ",") || !take_type(self, depth ? outer : name, depth + 1))
        return false;
    layout shape;
    if (goes_on(self) && !(take_shape(self, &shape) && repeat_member(self, first, offset, shape)))
        return false;
    return take(self, ")");
}

static bool take_type(scanner *self, const char *member, int depth) {
    if (!take(self, "[")) {
        const char *type = take_string(self);
        return type && add_simple_type(self, type, member);
    }
    do
        if (depth == MOST_DEPTH || !take_member(self, member, depth))
            return false;
    while (goes_on(self));
    return take(self, "]");
}

/* Gives a bit for the key, or 0. */
static int take_entry(scanner *self) {
    const char *key = take_string(self);
    if (!key || !take(self, ":"))
        return 0;
    if (strcmp(key, "descr") == 0)
        return take_type(self, "", 0) ? 1 : 0;
    if (strcmp(key, "shape") == 0)
        return take_shape(self, &self->header->shape) ? 2 : 0;
    self->header->fortran_order = take(self, "True");
    return strcmp(key, "fortran_order") == 0 && (self->header->fortran_order || take(self, "False"))
               ? 4
               : 0;
}

static bool take_dictionary(scanner *self) {
    int keys = 0;
    if (!take(self, "{"))
        return false;
    do {
        const int key = take_entry(self);
        if (!key || keys & key)
            return false;
        keys |= key;
    } while (goes_on(self));
    return keys == 7 && take(self, "}") && self->header->scalar_count > 0;
}

/* Gives where the dictionary starts, or 0 after a message. */
static size_t read_prefix(const reading *input, npy_header *header) {
    const unsigned char *bytes = (const unsigned char *)input->bytes;
    const size_t known = input->size < SIGNATURE_SIZE ? input->size : SIGNATURE_SIZE;
    if (memcmp(bytes, signature, known) != 0)
        return MESSAGE_ERROR(input->path, "it is not a .npy file%s",
                             bytes[0] == 'P' ? "; write one with numpy.save, not savez" : "");
    const int version = input->size > SIGNATURE_SIZE ? bytes[SIGNATURE_SIZE] : 1;
    if (version < 1 || version > 3)
        return MESSAGE_ERROR(input->path, "it has version %d, and only 1 to 3 are known", version);
    const size_t start = SIGNATURE_SIZE + 2 + (version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start; start <= input->size && i-- > SIGNATURE_SIZE + 2;)
        length = length << 8 | bytes[i];
    header->data_start = start + length;
    if (header->data_start > input->size)
        return MESSAGE_ERROR(input->path, "it is cut short in its header, at byte %zu",
                             input->size);
    return start;
}

bool npy_read_header(const reading *input, npy_header *header) {
    *header = (npy_header){0};
    const size_t start = read_prefix(input, header);
    if (start == 0)
        return false;
    const char *dictionary =
        arena_string(input->owner, input->bytes + start, header->data_start - start);
    scanner self = {input->owner, dictionary, header, NULL};
    if (take_dictionary(&self))
        return true;
    if (self.problem)
        return MESSAGE_ERROR(input->path, "%s", self.problem);
    return MESSAGE_ERROR(input->path, "its header is damaged at byte %zu",
                         start + (size_t)(self.at - dictionary));
}

/* ---- Writing ---- */

/* A vector's components are one more dimension. */
static void put_width(text *out, const ir_element *element) {
    if (element->member_count == 0 && element->field_count > 1)
        text_format(out, "%u,", element->field_count);
}

static void put_type(text *out, const ir_element *element);

static void put_padding(text *out, uint32_t bytes) {
    if (bytes > 0)
        text_format(out, "('', '|V%u'), ", bytes);
}

/* Gives its size. */
static uint32_t put_member(text *out, const ir_member *member) {
    uint32_t size = member->element->size;
    text_format(out, "('%s', ", member->name);
    put_type(out, member->element);
    text_put(out, ", (");
    for (uint32_t i = 0; i < member->rank; i++) {
        text_format(out, "%u, ", member->lengths[i]);
        size *= member->lengths[i];
    }
    put_width(out, member->element);
    text_put(out, ")), ");
    return size;
}

static void put_type(text *out, const ir_element *element) {
    if (element->member_count == 0) {
        const ir_field *field = element->fields;
        size_t i = 0;
        while (types[i].kind != field->kind)
            i++;
        text_format(out, "'%c%s'", ir_kind_size(field->kind) == 1 ? '|' : native_order,
                    field->is_bool ? "b1" : types[i].code);
        return;
    }
    uint32_t end = 0;
    text_put(out, "[");
    for (uint32_t i = 0; i < element->member_count; i++) {
        put_padding(out, element->members[i].offset - end);
        end = element->members[i].offset + put_member(out, &element->members[i]);
    }
    put_padding(out, element->size - end);
    text_put(out, "]");
}

static text make_dictionary(arena *owner, const array *contents) {
    text out = {.owner = owner};
    text_put(&out, "{'descr': ");
    put_type(&out, contents->element);
    text_put(&out, ", 'fortran_order': False, 'shape': (");
    for (int i = 0; i < contents->shape.rank; i++)
        text_format(&out, "%zu, ", contents->shape.extent[i]);
    put_width(&out, contents->element);
    text_put(&out, "), }");
    return out;
}

text npy_make_header(arena *owner, const array *contents) {
    const text dictionary = make_dictionary(owner, contents);
    const bool is_long = dictionary.length + DATA_ALIGNMENT > UINT16_MAX;
    const size_t start = SIGNATURE_SIZE + 2 + (is_long ? 4 : 2);
    const size_t length =
        (start + dictionary.length) / DATA_ALIGNMENT * DATA_ALIGNMENT + DATA_ALIGNMENT - start;
    text out = {.owner = owner};
    text_put(&out, signature);
    text_append(&out, is_long ? "\2" : "\1", 2);
    for (size_t rest = length; out.length < start; rest >>= 8)
        text_append(&out, &(char){(char)rest}, 1);
    text_format(&out, "%-*s\n", (int)length - 1, text_string(&dictionary));
    return out;
}
