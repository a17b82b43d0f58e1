/* What the files of remarks share. */
#include "passes/explain.h"

#include <stdlib.h>
#include <string.h>

void explain_note_add(explain_notes *notes, const ir_place *place, const char *name,
                      uint64_t seen) {
    if (remarks_at(place))
        ARENA_PUSH(&notes->memory, notes->items, notes->count,
                   ((explain_note){place, name ? name : "", seen}));
}

static int compare_notes(const void *left, const void *right) {
    const explain_note *x = left;
    const explain_note *y = right;
    if (x->place->line != y->place->line)
        return x->place->line < y->place->line ? -1 : 1;
    const int by_file = strcmp(x->place->file, y->place->file);
    return by_file ? by_file : strcmp(x->name, y->name);
}

void explain_notes_end(explain_notes *notes, void (*say)(explain_note note, const void *state),
                       const void *state) {
    if (notes->count)
        qsort(notes->items, notes->count, sizeof *notes->items, compare_notes);
    for (uint32_t i = 0; i < notes->count;) {
        explain_note joined = notes->items[i];
        while (++i < notes->count && compare_notes(&joined, &notes->items[i]) == 0)
            joined.seen |= notes->items[i].seen;
        say(joined, state);
    }
    arena_release(&notes->memory);
}

const char *explain_array_name(const ir_kernel *kernel, const ir_node *access) {
    if (access->op == IR_LOOKUP)
        return access->detail.table->name;
    const ir_param *param = &kernel->params[access->detail.param];
    return param->hidden ? kernel->params[param->origin].name : param->name;
}

const char *explain_local_name(const ir_node *local) {
    const char *name = local->name ? local->name : "";
    for (size_t length = strlen(name); length > 0 && remarks_at(local->place); length--)
        if ((!name[length] || name[length] == '_') &&
            remarks_find_word(local->place, local->place->text, name, length))
            return arena_string(local->place->remarks->memory, name, length);
    return name;
}

bool explain_is_users(const ir_kernel *kernel, const ir_node *access) {
    const remarks *log = remarks_at(access->place);
    if (!log || access->op == IR_LOOKUP)
        return log != NULL;
    const ir_role role = kernel->params[access->detail.param].role;
    return access->detail.param < log->sections[log->section].param_count &&
           role != IR_ROLE_REDUCE && role != IR_ROLE_REDUCE_STREAM;
}

/* A subscript is not staged along with what it picks, so the search ends at a READ. */
void explain_staged(const ir_kernel *kernel, const ir_function *code, const ir_node *const *values,
                    uint32_t count, const char *how) {
    if (!remarks_are_open(kernel->place))
        return;
    arena memory = {0};
    bool *is_seen = ARENA_ARRAY(&memory, bool, code->node_count);
    const ir_node **waiting = NULL;
    uint32_t waiting_count = 0;
    for (uint32_t i = 0; i < count; i++)
        ARENA_PUSH(&memory, waiting, waiting_count, values[i]);
    for (uint32_t at = 0; at < waiting_count; at++) {
        const ir_node *node = waiting[at];
        if (is_seen[node->id] || node->region->depth < values[0]->region->depth)
            continue;
        is_seen[node->id] = true;
        if (node->op == IR_READ)
            remarks_say(node->place, REMARK_STAGED, explain_array_name(kernel, node), "%s", how);
        for (uint32_t i = 0; node->op != IR_READ && i < node->operand_count; i++)
            ARENA_PUSH(&memory, waiting, waiting_count, node->operands[i]);
    }
    arena_release(&memory);
}

void explain_why(const variant_job *j, const char *why) {
    const ir_kernel *kernel = j->shared->kernel;
    const choice_set *tuned = choices_find(j->p->choices, kernel->name, j->id);
    for (choice_id id = 0; id < CHOICE_COUNT; id++)
        why = choice_is_given(tuned, id) ? "the schedule was tuned" : why;
    remarks_say(kernel->place, REMARK_WHY, NULL, "%s",
                j->p->schedule_seed ? "the schedule was drawn at random" : why);
}
