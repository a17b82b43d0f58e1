#include "drivers/ptx.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

#define MOST_OPERANDS 3
/* Registers whose numbers differ by a multiple of this share their marks, and are mended alike. */
#define MARK_COUNT 16384
#define NO_REGISTER MARK_COUNT
#define COPIES_FOLLOWED 2

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* The marks of a register. */
enum {
    ORDERED = 1, /* it reaches a signed min or max */
    TESTED = 2,  /* it reaches a comparison with zero */
    COUNTED = 4  /* it may be a constant once the assembler has unrolled a loop */
};

/* An instruction with this opcode, and with this third operand unless that is null. */
typedef struct pattern {
    const char *opcode;
    const char *third;
} pattern;

static const struct {
    pattern form;
    uint8_t mark; /* which its sources get */
} uses[] = {{{"min.s32", NULL}, ORDERED},   {{"max.s32", NULL}, ORDERED},
            {{"setp.eq.s32", "0"}, TESTED}, {{"setp.ne.s32", "0"}, TESTED},
            {{"setp.eq.b32", "0"}, TESTED}, {{"setp.ne.b32", "0"}, TESTED}};

static const char *const counting[] = {"mov.u32", "mov.b32", "add.s32",
                                       "sub.s32", "shl.b32", "mul.lo.s32"};

/* The assembler does not see that this permutation changes nothing. */
#define HIDDEN(opcode) "{ " opcode " $0, $1, $2; prmt.b32 $0, $0, 0, 0x3210; }"

/* What the assembler of CUDA 13.0 gets wrong. No form of the source rules these out. */
static const struct {
    pattern form;
    uint8_t marks[MOST_OPERANDS]; /* which its operands must have */
    const char *replacement;      /* in which $0 is the first operand */
} mends[] = {
    /* This shift may become a product with -2^31. The compiler finds one in a[2][1], and in a loop
     * that doubles. */
    {{"shl.b64", "31"},
     {0},
     "{ .reg .b32 low, high; mov.b64 {low, high}, $1; shf.l.wrap.b32 high, low, high, 31; "
     "shl.b32 low, low, 31; mov.b64 $0, {low, high}; }"},
    /* max(max(a, -b), c) loses its sign when it becomes one instruction, and so does min. In an
     * unrolled loop, i - b and i * b may become -b. */
    {{"neg.s32", NULL}, {ORDERED}, "{ not.b32 $0, $1; add.s32 $0, $0, 1; }"},
    {{"sub.s32", NULL}, {ORDERED, COUNTED}, HIDDEN("sub.s32")},
    {{"mul.lo.s32", NULL}, {ORDERED, COUNTED}, HIDDEN("mul.lo.s32")},
    {{"mul.lo.s32", NULL}, {ORDERED, 0, COUNTED}, HIDDEN("mul.lo.s32")},
    /* ((p ? 2 : 0) | (q ? 1 : 0)) == 0 && r becomes p && q && r. */
    {{"or.b32", NULL}, {TESTED}, "{ .reg .b32 odd; xor.b32 odd, $1, $2; or.b32 $0, odd, $1; }"}};

/* ---- Reading ---- */

typedef struct word {
    const char *start;
    size_t size;
} word;

/* The first instruction of a line. Without a semicolon, its words are empty. */
typedef struct instruction {
    word opcode;
    word operands[MOST_OPERANDS];
    const char *end;  /* after the semicolon */
    const char *next; /* the next line */
} instruction;

static bool is(word seen, const char *text) {
    return seen.size == strlen(text) && memcmp(seen.start, text, seen.size) == 0;
}

static bool is_separator(char letter) {
    return letter == ' ' || letter == '\t' || letter == ',';
}

static word read_word(const char **at, const char *end) {
    while (*at < end && is_separator(**at)) {
        ++*at;
    }
    const char *const start = *at;
    while (*at < end && !is_separator(**at)) {
        ++*at;
    }
    return (word){start, (size_t)(*at - start)};
}

static instruction read_line(const char *at, const char *end) {
    const char *const newline = memchr(at, '\n', (size_t)(end - at));
    instruction line = {.next = newline ? newline + 1 : end};
    const char *const semicolon = memchr(at, ';', (size_t)(line.next - at));
    const char *const stop = semicolon ? semicolon : at;
    line.end = stop + 1;
    line.opcode = read_word(&at, stop);
    for (int index = 0; index < MOST_OPERANDS; index++) {
        line.operands[index] = read_word(&at, stop);
    }
    return line;
}

static bool matches(const instruction *line, pattern form) {
    return is(line->opcode, form.opcode) &&
           (form.third == NULL || is(line->operands[2], form.third));
}

/* Where the marks of a 32-bit register, such as %r12, are kept. */
static size_t place_of(word operand) {
    const bool is_register = operand.size > 2 && memcmp(operand.start, "%r", 2) == 0 &&
                             operand.start[2] >= '0' && operand.start[2] <= '9';
    return is_register ? strtoul(operand.start + 2, NULL, 10) % MARK_COUNT : NO_REGISTER;
}

static bool is_counted(word operand, const uint8_t *marks) {
    return operand.size == 0 || operand.start[0] != '%' || (marks[place_of(operand)] & COUNTED);
}

static bool counts(const instruction *line, const uint8_t *marks) {
    for (size_t index = 0; index < LENGTH(counting); index++) {
        if (is(line->opcode, counting[index])) {
            return is_counted(line->operands[1], marks) && is_counted(line->operands[2], marks);
        }
    }
    return false;
}

static void mark_registers(const memory_block *ptx, uint8_t *marks) {
    const char *const end = (const char *)ptx->data + ptx->size;
    for (const char *at = ptx->data; at < end;) {
        const instruction line = read_line(at, end);
        const size_t result = place_of(line.operands[0]);
        const bool is_copy = is(line.opcode, "mov.u32") || is(line.opcode, "mov.b32");
        uint8_t mark = is_copy ? marks[result] & (ORDERED | TESTED) : 0;
        for (size_t use = 0; use < LENGTH(uses); use++) {
            mark |= matches(&line, uses[use].form) ? uses[use].mark : 0;
        }
        marks[result] |= counts(&line, marks) ? COUNTED : 0;
        marks[place_of(line.operands[1])] |= mark;
        marks[place_of(line.operands[2])] |= mark;
        marks[NO_REGISTER] = 0;
        at = line.next;
    }
}

/* ---- Writing ---- */

/* Without a place to write to, it only counts. */
typedef struct output {
    char *to;
    size_t size;
    bool is_changed;
} output;

static void put(output *out, word text) {
    if (out->to != NULL) {
        memcpy(out->to + out->size, text.start, text.size);
    }
    out->size += text.size;
}

static const char *find_replacement(const instruction *line, const uint8_t *marks) {
    for (size_t index = 0; index < LENGTH(mends); index++) {
        bool fits = matches(line, mends[index].form);
        for (int at = 0; fits && at < MOST_OPERANDS; at++) {
            fits = (mends[index].marks[at] & ~marks[place_of(line->operands[at])]) == 0;
        }
        if (fits) {
            return mends[index].replacement;
        }
    }
    return NULL;
}

static void rewrite(const memory_block *ptx, const uint8_t *marks, output *out) {
    const char *const end = (const char *)ptx->data + ptx->size;
    for (const char *at = ptx->data; at < end;) {
        const instruction line = read_line(at, end);
        const char *text = find_replacement(&line, marks);
        if (text != NULL) {
            for (; *text != '\0'; text++) {
                put(out, *text == '$' ? line.operands[*++text - '0'] : (word){text, 1});
            }
            out->is_changed = true;
            at = line.end;
        }
        put(out, (word){at, (size_t)(line.next - at)});
        at = line.next;
    }
}

sk_status ptx_mend(memory_block *ptx, bool *is_changed) {
    uint8_t marks[NO_REGISTER + 1] = {0};
    for (int sweep = 0; sweep <= COPIES_FOLLOWED; sweep++) {
        mark_registers(ptx, marks);
    }
    output counted = {0};
    rewrite(ptx, marks, &counted);
    *is_changed = counted.is_changed;
    if (*is_changed) {
        memory_block mended;
        ERROR_TRY(memory_allocate_zeroed(&mended, counted.size + 1, 1));
        rewrite(ptx, marks, &(output){.to = mended.data});
        memory_release(ptx);
        *ptx = mended;
    }
    return SK_OK;
}

/* ---- The version ---- */

static const char *find(const char *from, const char *end, const char *text) {
    return memmem(from, (size_t)(end - from), text, strlen(text));
}

bool ptx_lower_version(const memory_block *ptx) {
    char *const start = ptx->data;
    const char *const end = start + ptx->size;
    const char *const line = find(start, end, "\n.version ");
    const char *const point = line ? find(line + strlen("\n."), end, ".") : NULL;
    if (point == NULL || point + 1 == end || point[1] <= '0' || point[1] > '9') {
        return false;
    }
    start[point + 1 - start]--;
    return true;
}
