/* The log of -explain. A pass reaches it through the place of any node, so it is passed to none.
 * Without -explain no place has a log, and each function here returns at once. */
#ifndef STREAMCC_IR_REMARKS_H
#define STREAMCC_IR_REMARKS_H

#include "base/text.h"
#include "ir/module.h"

/* In the order in which those of one line are shown. docs/explain.md describes each. */
#define REMARK_KINDS(X)                                                                            \
    X(TILE, "tile")                                                                                \
    X(WHY, "why")                                                                                  \
    X(VARIANTS, "variants")                                                                        \
    X(FUSED, "fused")                                                                              \
    X(UNFUSED, "unfused")                                                                          \
    X(QUEUED, "queued")                                                                            \
    X(WAITS, "waits")                                                                              \
    X(UNIFORM, "uniform")                                                                          \
    X(DIVERGES, "diverges")                                                                        \
    X(SELECT, "select")                                                                            \
    X(UNROLLED, "unrolled")                                                                        \
    X(SPLIT, "split")                                                                              \
    X(CONTIGUOUS, "contiguous")                                                                    \
    X(BROADCAST, "broadcast")                                                                      \
    X(STRIDED, "strided")                                                                          \
    X(GATHER, "gather")                                                                            \
    X(SCATTER, "scatter")                                                                          \
    X(STAGED, "staged")                                                                            \
    X(LOCAL, "local")                                                                              \
    X(UPDATE, "update")                                                                            \
    X(REDUCE, "reduce")                                                                            \
    X(PUSH, "push")                                                                                \
    X(SERIAL, "serial")                                                                            \
    X(MATH, "math")                                                                                \
    X(BORDER, "border")                                                                            \
    X(CHECK, "check")                                                                              \
    X(HINT, "hint")

#define REMARK_ID(id, word) REMARK_##id,
typedef enum remark_kind { REMARK_KINDS(REMARK_ID) } remark_kind;
#undef REMARK_ID

typedef struct remark {
    uint32_t section;
    uint32_t targets; /* bit t for target_id t */
    remark_kind kind;
    const ir_place *place;
    const char *subject; /* the user's name for what it is about, or "" */
    const char *text;
} remark;

/* A kernel or a pipeline that remarks are kept for. Those that passes make for themselves have
 * none.
 */
typedef struct remark_section {
    const char *name;
    const ir_function *body;
    const ir_place *place;
    const char *fused_for; /* the pipeline whose calls the kernel stands for, or null */
    uint32_t param_count;  /* passes may add more, which the user does not know */
    uint32_t targets;
} remark_section;

typedef struct remark_file {
    const char *path;
    const char *text; /* each line ends in '\n' */
} remark_file;

/* From this offset on, a printed function does the work of a line, or with null, of none. */
typedef struct remark_mark {
    size_t offset;
    const ir_place *place;
} remark_mark;

typedef struct remark_code {
    const char *kernel;
    const char *name;
    uint32_t target; /* TARGET_COUNT for the host's code, which serves them all */
    const char *text;
    const remark_mark *marks;
    uint32_t mark_count;
} remark_code;

/* Starts with `memory` and `wanted` set. It points into the module, and is read while that lasts.
 */
struct remarks {
    arena *memory;
    uint32_t wanted; /* the targets */
    remark *items;
    uint32_t count;
    remark_section *sections;
    uint32_t section_count;
    remark_file *files;
    uint32_t file_count;
    bool keeps_code; /* the printer adds to `codes` */
    remark_code *codes;
    uint32_t code_count;
    /* What new remarks are about. With no targets, they are dropped. */
    uint32_t section;
    uint32_t targets;
};

static inline remarks *remarks_at(const ir_place *place) {
    return place ? place->remarks : NULL;
}

/* Whether a remark at this place would be kept. */
static inline bool remarks_are_open(const ir_place *place) {
    return remarks_at(place) && place->remarks->targets;
}

void remarks_add_file(remarks *log, const char *path, const char *content);
uint32_t remarks_file_of(const remarks *log, const ir_place *place); /* an index into `files` */
void remarks_add_section(const ir_kernel *kernel, const char *fused_for, uint32_t targets);

/* What follows is about this kernel, on those of the targets that are wanted. With none, or for a
 * kernel that has no section, it is dropped. Returns whether it is kept. */
bool remarks_enter(const ir_kernel *kernel, uint32_t targets);

static inline void remarks_leave(const ir_kernel *kernel) {
    remarks_enter(kernel, 0);
}

/* For work that may be thrown away: the second takes back all that was said since the first. */
uint32_t remarks_checkpoint(const ir_place *place);
void remarks_take_back(const ir_place *place, uint32_t checkpoint);

/* `subject` may be null. Repeats are merged when the log is shown. */
void remarks_say(const ir_place *place, remark_kind kind, const char *subject, const char *format,
                 ...) __attribute__((format(printf, 4, 5)));

/* Only so much of a line is searched or shown, which keeps a long one from costing its square. */
enum { REMARKS_LONGEST_LINE = 200 };

/* Where a line next has the first `length` bytes of a name as a word, from `from` on; or null. */
const char *remarks_find_word(const ir_place *place, const char *from, const char *name,
                              size_t length);

const char *remarks_word(remark_kind kind);

#endif
