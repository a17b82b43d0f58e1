/* Damages the project's kernel files at random. Each must then get an error, or give sound IR.
 *
 * MUTATION_ROUNDS and MUTATION_SEED in the environment choose a longer or another run. */
#include "support.h"

#include "syntax/token.h"

#include <stdlib.h>

enum { DEFAULT_ROUNDS = 25, MOST_EDITS = 3 };

static const char *const patterns[] = {"tests/lang/*/*.[sb][kr]", "samples/*/*.sk",
                                       "tests/diagnostics/cases/*.[sb][kr]"};

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *given = getenv(name);
    return given ? strtoull(given, NULL, 10) : otherwise;
}

/* Knuth's linear congruential generator. */
static uint32_t below(uint64_t *state, uint32_t limit) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 33) % limit;
}

/* A token of the same class often keeps the file well formed, and so gets past the parser. */
static const token *replacement_for(uint64_t *state, token_list tokens, const token *old) {
    const bool any_class = below(state, 4) == 0;
    for (;;) {
        const token *t = &tokens.items[below(state, tokens.count)];
        if (any_class || t->class == old->class)
            return t;
    }
}

static const char *mutated(uint64_t *state, const char *source) {
    symbol_table symbols = {.memory = &test_memory};
    const source_file *file = source_from_text(&test_memory, "", source, strlen(source));
    const token_list tokens = token_scan(&symbols, file);
    const token *t = &tokens.items[below(state, tokens.count)];
    const char *rest = file->bytes + t->offset + t->length;
    const char *inserted = token_text(replacement_for(state, tokens, t));
    switch (below(state, 12)) {
    case 0:
        inserted = "";
        break;
    case 1:
        rest = file->bytes + t->offset;
        break;
    case 2:
        inserted = FORMAT("%c", (int)(1 + below(state, UINT8_MAX)));
        break;
    case 3:
        rest = file->bytes + tokens.items[below(state, tokens.count)].offset;
        break;
    default:
        break;
    }
    return FORMAT("%.*s%s %s", (int)t->offset, file->bytes, inserted, rest);
}

/* Check reports the last mark before a crash or a hang, which here reads PATH:SEED. */
static bool survives(const char *path, uint64_t round) {
    uint64_t state = round;
    const char *source = read_file(path);
    for (uint32_t edits = 1 + below(&state, MOST_EDITS); edits > 0; edits--)
        source = mutated(&state, source);
    _mark_point(path, (int)round);
    const front_options options = {
        .path = path, .source = source, .check = round % 2, .want_ast = round % 4 == 0};
    const bool compiled = compile_with(&options).compiled;
    arena_release(&test_memory);
    return compiled;
}

START_TEST(damaged_files_never_crash) {
    const uint64_t seed = setting("MUTATION_SEED", 0);
    const uint64_t rounds = setting("MUTATION_ROUNDS", DEFAULT_ROUNDS);
    glob_t files;
    ck_assert_int_eq(glob(patterns[_i], 0, NULL, &files), 0);
    uint32_t refused = 0;
    for (size_t i = 0; i < files.gl_pathc; i++)
        for (uint64_t round = seed; round < seed + rounds; round++)
            refused += !survives(files.gl_pathv[i], round);
    globfree(&files);
    ck_assert_uint_gt(refused, 0);
}

TCase *mutation_tests(void) {
    TCase *group = tcase_create("mutation");
    tcase_add_loop_test(group, damaged_files_never_crash, 0, COUNT_OF(patterns));
    return group;
}
