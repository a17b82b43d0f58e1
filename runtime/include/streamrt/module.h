/* The contract between generated code and the runtime. Programs do not include this file.
 *
 * A module describes each kernel with constant tables, and each generated function hands its
 * arguments to sk_launch. Every array of four is fastest dimension first: x, y, z, w. */
#ifndef STREAMRT_MODULE_H
#define STREAMRT_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <streamrt.h>
#include <streamrt/targets.h>

/* Generated code refuses to compile against another value. */
#define SK_MODULE_ABI 2

/* ---- What a running kernel sees ---- */

/* Element (x, y, z, w) lies at data + x * stride[0] + y * stride[1] + ..., in bytes.
 *
 * stride[0] is the element's size, except in an entry that `takes_views`, and in an input stream,
 * where a broadcast dimension, x included, has stride 0. An empty gather array points at a row of
 * zeros, at least one long, which stands for all its rows. On a device, data and strides are
 * multiples of the largest power of two, up to 16, that divides the element's size. A source never
 * overlaps a destination, except that an input stream may be the very same elements as an output:
 * an instance reads all its inputs before it writes. */
typedef struct sk_array {
    void *data;
    int64_t extent[4]; /* of the caller's stream, also where it is broadcast or resized */
    int64_t stride[4];
} sk_array;

/* The positions from lo up to, and not including, hi. Generated code never gets an empty box. */
typedef struct sk_box {
    int64_t lo[4];
    int64_t hi[4];
} sk_box;

/* A thread's updates of a scatter array, which the runtime has yet to make. Generated code appends
 * up to 16 at a time, and calls `drain` once there are SK_QUEUE_LENGTH or more. */
#define SK_QUEUE_LENGTH 256

typedef struct sk_queue {
    __attribute__((aligned(64))) uint32_t offsets[SK_QUEUE_LENGTH + 16]; /* in scalars */
    union {
        int32_t i32[SK_QUEUE_LENGTH + 16]; /* for narrower integers too */
        uint32_t u32[SK_QUEUE_LENGTH + 16];
        float f32[SK_QUEUE_LENGTH + 16];
        int64_t i64[SK_QUEUE_LENGTH + 16];
        uint64_t u64[SK_QUEUE_LENGTH + 16];
        double f64[SK_QUEUE_LENGTH + 16];
    } terms;
    uint32_t count;
    void (*drain)(struct sk_queue *queue);
    void *state;  /* the runtime's */
    void *direct; /* unless it is null, scalars that the code may also update by itself */
} sk_queue;

typedef struct sk_frame {
    int64_t extent[4];      /* the domain, as it is before any dimensions are merged */
    const sk_array *arrays; /* by parameter; entries of values are not read */
    void *const *args;      /* by parameter, as given to sk_launch */
    void *scratch;          /* as much as the variant asks for, aligned to 64 bytes */
    /* Whether to store outputs past the cache. Each row of the box then starts on a cache line. */
    bool streaming;
    sk_queue *queues; /* on a CPU: one for each of the kernel's updates */
} sk_frame;

/* The first failed check. Device code has the same layout, and claims it by swapping `site`. */
typedef struct sk_fault {
    uint32_t site; /* 0 for none, else 1 + an index into the kernel's sites */
    uint32_t tag;  /* on a device, the launch's SK_INPUT_TAG */
    int64_t index; /* of a subscript */
    int64_t limit;
    int64_t position[4]; /* position[0] is -1 where no single instance is to blame */
} sk_fault;

/* The partial result of one fold. */
typedef union sk_cell {
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} sk_cell;

/* ---- What the compiler says of a kernel ---- */

typedef enum sk_role {
    SK_ROLE_VALUE,         /* the argument points at the value */
    SK_ROLE_IN,            /* from here to SK_ROLE_REDUCE_STREAM the argument is the sk_stream */
    SK_ROLE_OUT,           /* every element is written, none is read */
    SK_ROLE_INOUT,         /* every element is read, then written */
    SK_ROLE_GATHER,        /* any element may be read */
    SK_ROLE_SCATTER,       /* any element may be written */
    SK_ROLE_REDUCE_STREAM, /* each element takes the fold of one box of the domain */
    SK_ROLE_REDUCE,        /* the argument points at the result */
    SK_ROLE_DOMAIN,        /* the argument points at the sk_shape of a kernel with no stream */
    SK_ROLE_VOUT,          /* a stream that is filled from its start, in row-major order */
    SK_ROLE_PUSH_COUNT     /* follows each of those; the argument points at a size_t */
} sk_role;

typedef struct sk_param {
    const char *name;
    const char *type_name; /* as the kernel spells it */
    sk_type type;
    sk_role role;
    uint8_t rank; /* of a gather or scatter array: its extents past this many are 1 */
} sk_param;

typedef enum sk_site_kind {
    SK_SITE_SUBSCRIPT,
    SK_SITE_ASSERT,
    SK_SITE_DIVIDE_BY_ZERO,
    SK_SITE_NAN,
    SK_SITE_COLLISION /* the fault's index is the other instance's claim */
} sk_site_kind;

/* A place in the source that can fail a call. */
typedef struct sk_site {
    sk_site_kind kind;
    const char *file;
    uint32_t line;
    const char *text;  /* the array's name, or the source of the condition or operation */
    uint8_t dimension; /* which subscript, counting from 0 at the left */
    uint8_t rank;
} sk_site;

typedef enum sk_fold_op {
    SK_FOLD_ADD,
    SK_FOLD_MUL,
    SK_FOLD_AND,
    SK_FOLD_OR,
    SK_FOLD_XOR,
    SK_FOLD_MIN, /* of floats: ignores one NaN operand, and keeps the left of equals */
    SK_FOLD_MAX,
    SK_FOLD_COMBINED /* by the kernel's own code: see order.h */
} sk_fold_op;

/* One scalar of a reduce parameter. Types narrower than 32 bits use the cell's i32.
 *
 * A partial result starts as the identity, except that float min and max start as NaN, so that a
 * stream of nothing but NaN gives NaN. Only an empty domain gives their infinite identity. */
typedef struct sk_fold {
    uint16_t param;
    uint32_t offset; /* within the element, in bytes */
    sk_type type;    /* a scalar type */
    sk_fold_op op;
} sk_fold;

/* A scatter array. If the kernel reads it, it does so through a gather array that is bound to the
 * same stream. Such parameters come last, and sk_launch takes no arguments for them. */
typedef struct sk_scatter {
    uint16_t param;
    uint16_t old_values; /* that parameter, or 0 */
    uint32_t claims;     /* for each element: see sk_careful, as for `in_order` */
    bool stores;         /* it takes plain stores, not updates */
    bool in_order;
    bool apart; /* the kernel's `apart` speaks for it */
    /* The rest serves to merge the copies of several ranks. */
    uint32_t grain;         /* the bytes of every store; 0 if they differ */
    const sk_fold *scalars; /* those of an element, if updates go to scalars of several types */
    uint32_t scalar_count;
} sk_scatter;

/* The updates of all the scalars of one type in a scatter array. */
typedef struct sk_update {
    uint16_t param;
    sk_type type; /* a scalar type, not bool */
    sk_fold_op op;
    bool counts; /* each term is 1, and is left out of the queue */
} sk_update;

enum sk_kernel_flag {
    /* No instance knows its position, so dimensions that are contiguous in every stream may be
     * merged. Faults of such a kernel must still be reported in the caller's dimensions. */
    SK_KERNEL_POSITION_FREE = 1 << 0,
    /* Positions or subscripts are ints: no extent may pass 2^31 - 1. */
    SK_KERNEL_INT_EXTENTS = 1 << 1,
    /* Positions pass through indexof's floats: no extent of the domain may pass 2^24. */
    SK_KERNEL_FLOAT_POSITIONS = 1 << 2,
    /* Brook's rule: an input of another size is resized, not refused. */
    SK_KERNEL_RESIZES_INPUTS = 1 << 3,
    SK_KERNEL_USES_DOUBLE = 1 << 5,
    SK_KERNEL_PRINTS = 1 << 6,
    /* Instances must run one at a time, in row-major order. All its code is SK_TARGET_SCALAR's. */
    SK_KERNEL_IN_ORDER = 1 << 16,
    /* The CPU's code stores an element of a scatter array in pieces, so instances that may
     * collide need one thread. */
    SK_KERNEL_MAY_TEAR = 1 << 17,
    SK_KERNEL_UPDATES_LONGS = 1 << 18, /* or doubles */
    /* Instances may differ widely in cost. */
    SK_KERNEL_UNEVEN = 1 << 7
};

/* ---- Code for the CPU ---- */

/* Runs the instances of a box, and folds their terms into partials, one cell for each sk_fold. At
 * a failed check it fills in the fault and returns. */
typedef void sk_box_function(const sk_frame *frame, const sk_box *box, sk_cell *partials,
                             sk_fault *fault);

/* A lane adds up SK_FOLD_RUN vectors of a row, then adds that sum to the box's. For the accuracy of
 * a pairwise sum, a box holds no more than SK_FOLD_RUN such runs, each SK_FOLD_RUN * tile[0] long
 * or cut short by the end of a row. */
#define SK_FOLD_RUN 16

/* One schedule of a kernel. The runtime gives the first variant as much of a box as it can take,
 * and what is left to those after it. The last takes any box. */
typedef struct sk_variant {
    sk_box_function *run;
    uint16_t tile[2]; /* the box's width and height are multiples of these */
    bool interior;    /* the box lies within one that the kernel's `fits` accepts */
    uint16_t
        leftover; /* it also takes a last tile that has this many columns or more; 0 for none */
    uint16_t least_rows; /* a lower box is not worth its while */
    uint16_t
        most_columns; /* it takes no wider box; 0 for any. It suits a whole domain this thin. */
    uint32_t scratch; /* bytes, in which it packs what the rows share; so it likes tall boxes */
    bool (*accepts)(const sk_frame *frame, const sk_box *box); /* unless null, a further test */
    /* Unless it is 0: where so many columns are left after a tile, one more may end with them. That
     * runs some instances again, which is harmless unless an input is an output. */
    uint16_t overlaps_from;
} sk_variant;

/* ---- Code for devices ---- */

/* What the runtime passes for one parameter of a device function. */
typedef enum sk_input_kind {
    SK_INPUT_VALUE,       /* `size` bytes of value `param`, from byte `part` */
    SK_INPUT_DATA,        /* the buffer of array `param`; `part` is an alignment, see below */
    SK_INPUT_OFFSET,      /* int64: the bytes from an OpenCL buffer's start to its array */
    SK_INPUT_EXTENT,      /* int64: of array `param`, in dimension `part` */
    SK_INPUT_STRIDE,      /* int64: likewise, in bytes */
    SK_INPUT_DOMAIN,      /* int64: the domain's extent in dimension `part` */
    SK_INPUT_BOX_LO,      /* int64: the box that this grid covers, in dimension `part` */
    SK_INPUT_BOX_HI,      /* int64 */
    SK_INPUT_INTERIOR_LO, /* int64: a box that `fits` accepts, or an empty one */
    SK_INPUT_INTERIOR_HI, /* int64 */
    SK_INPUT_STEPS,       /* int32: see sk_device_entry */
    SK_INPUT_CUT,         /* int32: the sk_cut `param`, in dimension `part` */
    SK_INPUT_PARTIALS,    /* a buffer of cells: group g writes those from g * fold_count */
    SK_INPUT_FAULT,       /* a buffer that holds an sk_fault */
    SK_INPUT_TAG,         /* uint32: copied to the fault, to tell which launch failed */
    SK_INPUT_SCALE        /* int64: input `param` is read at position * this >> 32, along `part` */
} sk_input_kind;

typedef struct sk_input {
    uint8_t kind; /* an sk_input_kind */
    uint8_t size; /* in bytes; 0 for a buffer */
    uint16_t param;
    uint32_t part;
} sk_input;

/* In device source each entry stands between two lines of its own: the first of these, followed by
 * its name, and the second. The runtime leaves out the entries that it does not need. */
#define SK_ENTRY_BEGIN "\n// entry "
#define SK_ENTRY_END "\n// end of entry"

#define SK_MAX_GROUP 256
#define SK_MAX_ENTRIES 16

/* What the runtime may tell a device's compiler of a launch, as bits of the macro SK_KNOWN. The
 * code is right without. */
enum sk_fact {
    SK_FACT_ONE_ROW = 1 << 0,
    SK_FACT_ONE_PLANE = 1 << 1,
    SK_FACT_INTERIOR = 1 << 2, /* the whole domain is */
    SK_FACT_SETS = 1 << 3
};

/* What a group of gx by gy threads covers of one plane, where gx * gy <= SK_MAX_GROUP. */
typedef enum sk_layout {
    /* gx * tile[0] * steps by gy * tile[1] positions, for any gx and gy. Steps is 1 in a kernel
     * that does not fold, and otherwise up to SK_FOLD_RUN squared. If it neither folds nor updates,
     * a group may have a third dimension too, of planes. */
    SK_LAYOUT_TILES,
    /* One tile, with gx = `threads` and gy = 1. The whole domain must be interior. */
    SK_LAYOUT_BLOCK,
    /* gy * steps positions of a row, each run by a team of gx threads. gx and gy are powers of two.
     */
    SK_LAYOUT_TEAMS_X,
    /* gx * steps positions of a row, each run by a team of gy threads. */
    SK_LAYOUT_TEAMS_Y,
    /* See order.h. */
    SK_LAYOUT_ORDERED,
    /* Tiles, in a group of `threads` that is SK_WINDOW_COLUMNS positions wide. The entry has an
     * interior of its own. */
    SK_LAYOUT_WINDOWS,
    /* For results that are streams. Each box of the domain that they fold is cut into pieces, and a
     * team folds a piece into one **cell**: an element of each result's array. Any gx and gy that
     * are multiples of the team's will do. The grid's third dimension counts planes of cells. */
    SK_LAYOUT_BOXES
} sk_layout;

#define SK_WINDOW_COLUMNS 32

/* How SK_LAYOUT_BOXES cuts one dimension. Along w a piece is always one position. */
typedef enum sk_cut {
    SK_CUT_SIDE,   /* of a box */
    SK_CUT_PIECES, /* of a box */
    SK_CUT_LENGTH, /* of a piece, but for a box's last, which is not empty */
    SK_CUT_TEAM,   /* threads, a power of two; 1 along z */
    SK_CUT_COUNT
} sk_cut;

/* One schedule of a kernel. A launch runs the first entry that suits it; the last suits any.
 *
 * Groups start from the box's low corner, which is a multiple of the tile. The grid's third
 * dimension counts the box's planes, z fastest, and groups are numbered x fastest.
 * In all entries but the last, positions are ints, and the address and the rows of each
 * SK_INPUT_DATA must be multiples of its `part`. */
typedef struct sk_device_entry {
    const char *name;
    const sk_input *inputs;
    uint32_t input_count;
    uint16_t tile[2];
    sk_layout layout;
    uint16_t threads; /* of a block; else the best gx for tiles, or size for teams, or 0 */
    /* The threads for each multiprocessor below which tiles and blocks do not pay, and up to which
     * teams grow. With 0, the entry runs wherever it is right. */
    uint16_t load;
    uint16_t resident; /* the groups for which its registers leave room on each; 0 if not known */
    /* It is only for launches with a stream that has another stride along x, or an input that is
     * resized along x or y. It has tiles. */
    bool takes_views;
    int64_t most_bytes; /* that an array may span */
    /* About how many iterations a team shares. A block that has this needs one for each thread. */
    float (*trips)(const sk_frame *frame);
    /* Unless it is null, it must accept the interior. */
    bool (*accepts)(const sk_frame *frame, const sk_box *box);
    /* Of SK_LAYOUT_WINDOWS: takes the place of the kernel's. */
    bool (*fits)(const sk_frame *frame, const sk_box *box);
} sk_device_entry;

/* ---- Modules ---- */

#define SK_TARGET_ID(id, name, lanes, about) SK_TARGET_##id,
typedef enum sk_target_id { SK_TARGETS(SK_TARGET_ID) SK_TARGET_COUNT } sk_target_id;
#undef SK_TARGET_ID

/* A kernel's code for one target: `variant_count` variants on the CPU, or entries on a device. */
typedef struct sk_code {
    const sk_variant *variants;
    uint32_t variant_count;
    const sk_device_entry *entries;
} sk_code;

typedef enum sk_math_mode { SK_MATH_DEFAULT, SK_MATH_STRICT, SK_MATH_FAST } sk_math_mode;

/* The runtime's, which starts as zeros. */
typedef struct sk_module_state {
    void *device_code;
    uint64_t serial;
} sk_module_state;

typedef struct sk_module {
    const char *name; /* of the source file */
    uint32_t targets; /* bit t is set where the module has code for target t */
    sk_math_mode math;
    uint32_t kernel_count;
    const char *source[SK_TARGET_COUNT]; /* device source, ending in a zero byte */
    sk_module_state *state;
} sk_module;

typedef struct sk_order sk_order;
typedef struct sk_pipeline sk_pipeline;

/* The kernels that run in a kernel's place where it matters which instances collide, unless its
 * `apart` holds. Each takes all its arguments, then a zeroed uint array for each scatter array that
 * has claims, and then the domain, if it has a parameter for that. Any may be null.
 *
 * 1. Each instance raises the claim of whatever it would store to its own number plus 1.
 * 2. The updates of the arrays that are `in_order` are made on the host.
 * 3. Everything else is done, but a store only by the instance whose claim stands. */
#define SK_CAREFUL_STEPS 3
typedef struct sk_careful {
    const struct sk_kernel *steps[SK_CAREFUL_STEPS];
    bool on_cpu; /* or else only on devices */
} sk_careful;

typedef struct sk_kernel {
    const char *name;
    const sk_module *module;
    uint32_t index;       /* within the module */
    uint32_t flags;       /* of sk_kernel_flag */
    uint32_t local_bytes; /* of one instance's local arrays */
    uint32_t idle_values; /* a bit for each value, of the first 32, that only the instances read */
    const sk_param *params;
    uint32_t param_count;
    const sk_site *sites;
    uint32_t site_count;
    const sk_fold *folds;
    uint32_t fold_count;
    const sk_scatter *scatters;
    uint32_t scatter_count;
    const sk_update *updates;
    uint32_t update_count;
    float (*updates_each)(const sk_frame *frame); /* about how many an instance makes */
    /* Whether no two instances write the same element. It takes the whole domain, and may be null.
     */
    bool (*apart)(const sk_frame *frame, const sk_box *box);
    sk_careful careful;
    const sk_order *order;       /* null unless the kernel keeps one: see order.h */
    const sk_pipeline *pipeline; /* null unless it is one, which has no code: see pipeline.h */
    /* The next four run on the host, read no array's data, and may be null.
     * `check` makes the checks that shapes and scalars decide, before anything is written. */
    void (*check)(const sk_frame *frame, sk_fault *fault);
    /* Whether interior code may run on the box. Null accepts every box. */
    bool (*fits)(const sk_frame *frame, const sk_box *box);
    /* About how many scalar operations an instance takes. */
    float (*cost)(const sk_frame *frame);
    /* Widens the box of each gather array, by parameter, to hold all that may be read from within
     * `box`. A kernel that gathers nothing has none. */
    void (*reach)(const sk_frame *frame, const sk_box *box, sk_box *reach);
    sk_code code[SK_TARGET_COUNT];
    /* On a CPU, a fold with a reduce stream may also come as a map, which combines each term with a
     * running value of the instance's own. That has more parameters after the kernel's: for each
     * fold an inout stream of those values, each like the member of sk_cell, and then an int, which
     * unless it is 0 says that they hold nothing yet. Its variants take no scratch. */
    sk_code running[SK_TARGET_COUNT];
} sk_kernel;

typedef enum sk_border { SK_BORDER_CLAMP, SK_BORDER_WRAP, SK_BORDER_MIRROR } sk_border;

/* For a kernel's `reach`: the subscripts from `lo` up to `hi` are used, after the border's rule. */
SK_API void sk_reach_add(const sk_frame *frame, sk_box *reach, uint32_t param, uint32_t axis,
                         sk_border border, int64_t lo, int64_t hi);

/* Runs a kernel. `args` has one entry for each parameter, as its role says. */
SK_API sk_status sk_launch(const sk_kernel *kernel, void *const *args);

#endif
