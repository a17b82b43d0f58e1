/* What a kernel may assume of its launches. Everything follows from names, so that a kernel can be
 * moved to another file, or lose parameters, and still get the same shapes and data. */
#ifndef STREAMCC_TESTS_RANDOM_CONVENTIONS_H
#define STREAMCC_TESTS_RANDOM_CONVENTIONS_H

#include "dice.h"

#include <stdio.h>

/* The int parameter of this name is a loop's length: small, and not negative. */
#define LENGTH_NAME "n"

/* A gather array whose name starts with this letter reaches MARGIN past the domain on every axis.
 * If it has one or two dimensions, it also reaches that far past the length. */
#define ROOMY_LETTER 'c'
enum { MARGIN = 4 };

/* The name of a scatter array starts with this. */
#define SCATTER_LETTER 's'

/* A kernel with this in its name is run only by its pipeline. */
#define STAGE_MARK "_makes_"

/* A pipeline is launched as the kernel in it is: k17_piped as k17. */
static inline dice dice_of_kernel(uint64_t seed, const char *kernel_name) {
    char stem[32] = "k";
    const bool has_seed = sscanf(kernel_name, "k%30[0-9]", stem + 1) == 1;
    return dice_named((dice){seed}, has_seed ? stem : kernel_name);
}

/* Chance alone seldom gives the forms of kernel that have schedules of their own. */
typedef enum style {
    STYLE_FREE,
    STYLE_STENCIL,
    STYLE_PRODUCT, /* has one loop over the length and no other, so the length may be great */
    STYLE_COMPONENTS
} style;

static inline style kernel_style(const char *kernel_name) {
    dice d = dice_of_kernel(UINT64_MAX, kernel_name);
    const uint32_t roll = dice_below(&d, 100);
    return roll < 66   ? STYLE_FREE
           : roll < 81 ? STYLE_STENCIL
           : roll < 95 ? STYLE_PRODUCT
                       : STYLE_COMPONENTS;
}

/* The ways in which a kernel may keep an order. It has a set of them, which is mostly empty. */
enum { ORDER_SCANS = 1, ORDER_COMBINES = 2, ORDER_PUSHES = 4 };

static inline uint32_t kernel_order(const char *kernel_name) {
    static const uint32_t sets[] = {1, 1, 2, 2, 3, 4, 4, 4, 5, 6, 7};
    dice d = dice_of_kernel(UINT64_MAX - 1, kernel_name);
    return dice_percent(&d, 15) ? DICE_PICK(&d, sets) : 0;
}

static inline uint32_t domain_rank(const char *kernel_name) {
    static const uint32_t ranks[] = {1, 1, 1, 2, 2, 2, 2, 2, 3, 4};
    dice d = dice_of_kernel(0, kernel_name);
    const uint32_t rank = DICE_PICK(&d, ranks);
    return rank == 1 && kernel_style(kernel_name) == STYLE_PRODUCT && dice_percent(&d, 50) ? 2
                                                                                           : rank;
}

#endif
