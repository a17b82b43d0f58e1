/* Reads the kernel's parameters from its text, which has one on each line. */
#include "surround.h"

#include "conventions.h"

#include <stdio.h>
#include <string.h>

typedef struct parameter {
    char role[8]; /* empty for a source */
    char type[32];
    char name[32];
    bool is_stream;
    int rank; /* of an array */
} parameter;

typedef struct writer {
    text *out; /* takes the small kernels */
    const char *kernel_name;
    dice dice;
    text head;
    text arrays; /* their calls come first, since they may have shapes of their own */
    text before;
    text arguments;
    text after;
} writer;

static parameter read_parameter(const char *line) {
    parameter p = {0};
    int used = 0;
    sscanf(line, "%31s %31[a-z0-9A-Z_]%n", p.type, p.name, &used);
    if (line[used] == ' ')
        sscanf(line, "%7s %31s %31[a-z0-9_]%n", p.role, p.type, p.name, &used);
    p.is_stream = line[used] == '<';
    for (const char *at = line + used; *at == '['; at += 2)
        p.rank++;
    return p;
}

/* Writes a kernel from `a` to `r`, and a call of it. Numbers may overflow their type there. */
static void put_stage(writer *w, text *calls, const parameter *p, const char *from,
                      const char *to) {
    static const char *const modes[] = {"clamp", "wrap", "mirror", "zero"};
    const char *const name = arena_format(w->out->owner, "%s" STAGE_MARK "%s", w->kernel_name, to);
    const uint32_t rank = p->rank ? (uint32_t)p->rank : domain_rank(w->kernel_name);
    text_format(w->out, "kernel void %s(%s a", name, p->type);
    if (dice_percent(&w->dice, 25)) {
        text_format(w->out, "%.*s : %s, out %s r<>) { r = a", 2 * (int)rank, "[][][][]",
                    DICE_PICK(&w->dice, modes), p->type);
        for (uint32_t axis = rank; axis-- > 0;)
            text_format(w->out, "[instance().%c + %d]", "xyzw"[axis],
                        (int)dice_below(&w->dice, 4) - 2);
    } else {
        text_format(w->out, "<>, out %s r<>) { r = a", p->type);
    }
    const bool is_number = !strstr(p->type, "bool") && !strstr(p->type, w->kernel_name);
    text_put(w->out, is_number && dice_percent(&w->dice, 60) ? "; r *= 3; }\n" : "; }\n");
    text_format(calls, "%s(%s, %s);\n", name, from, to);
}

static const char *role_in_pipeline(const parameter *p) {
    return !*p->role                       ? ""
           : strcmp(p->role, "vout") == 0  ? "inout "
           : strcmp(p->role, "inout") == 0 ? "inout "
                                           : "out ";
}

static void pass(writer *w, const parameter *p) {
    text_format(&w->head, "    %s%s %s%s%.*s,\n", role_in_pipeline(p), p->type, p->name,
                p->is_stream ? "<>" : "", 2 * p->rank, "[][][][]");
    const char *argument = p->name;
    if ((p->is_stream || p->rank) && dice_percent(&w->dice, 65)) {
        argument = arena_format(w->out->owner, "own_%s", p->name);
        text_format(&w->arrays, "%s %s<shape(%s)>;\n", p->type, argument, p->name);
        if (strcmp(role_in_pipeline(p), "out ") != 0)
            put_stage(w, p->rank ? &w->arrays : &w->before, p, p->name, argument);
        if (*p->role)
            put_stage(w, &w->after, p, argument, p->name);
    }
    text_format(&w->arguments, "%s, ", argument);
    if (strcmp(p->role, "vout") == 0) {
        text_put(&w->head, "    out ulong push_count,\n");
        text_put(&w->arguments, "push_count, ");
    }
}

void surround(text *out, const char *kernel_name) {
    const text empty = {.owner = out->owner};
    writer w = {out,   kernel_name, dice_named((dice){3}, kernel_name), empty, empty, empty,
                empty, empty};
    const char *const head = arena_format(out->owner, "void %s(\n", kernel_name);
    const char *line =
        arena_format(out->owner, "%s", strstr(text_string(out), head) + strlen(head));
    for (; strchr(line, '\n')[-1] == ','; line = strchr(line, '\n') + 1) {
        const parameter p = read_parameter(line);
        pass(&w, &p);
    }
    text_format(out, "pipeline void %s_piped(\n%s    int " LENGTH_NAME ")\n{\n", kernel_name,
                text_string(&w.head));
    text_format(out, "%s%s%s(%s" LENGTH_NAME ");\n%s}\n", text_string(&w.arrays),
                text_string(&w.before), kernel_name, text_string(&w.arguments),
                text_string(&w.after));
}
