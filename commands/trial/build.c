/* What verify, bench and tune do before they run anything. */
#include "trial/build.h"

#include "data/message.h"
#include "data/number.h"

#include <string.h>

enum { LONGEST_SECONDS = 1000000 };

sk_target_info build_describe(target_id id) {
    sk_target_info info;
    for (size_t i = 0; sk_describe_target(i, &info); i++)
        if (strcmp(info.name, targets[id].name) == 0)
            return info;
    return (sk_target_info){targets[id].name, false, "the runtime was built without it"};
}

static void ignore_error(sk_status status, const char *message, void *context) {
    (void)status, (void)message, (void)context;
}

/* `cpu` stands for as many of its levels as there are. */
bool build_pick_targets(const request *asked, uint32_t usual, target_list *picked) {
    if (program_obstacle())
        return MESSAGE_ERROR(NULL, "%s", program_obstacle());
    sk_set_error_handler(ignore_error, NULL);
    const uint32_t named = asked->targets_given ? asked->generate.targets : 0;
    const uint32_t needed =
        (named & TARGET_CPU_SET) == TARGET_CPU_SET ? named & ~TARGET_CPU_SET : named;
    *picked = (target_list){0};
    for (target_id id = 0; id < TARGET_COUNT; id++) {
        if (!((named ? named : usual) >> id & 1))
            continue;
        const sk_target_info info = build_describe(id);
        if (info.available && id != TARGET_SPU)
            picked->ids[picked->count++] = id;
        else if (needed >> id & 1)
            return MESSAGE_ERROR(NULL, "the target %s cannot run here: %s", info.name,
                                 info.available ? "it needs a compiler of its own" : info.detail);
    }
    return true;
}

double build_seconds(const request *asked, const char *option, double usual) {
    const char *given = request_option(asked, option);
    number seconds = usual;
    if (!given ||
        (number_parse(given, strlen(given), &seconds) && seconds > 0 && seconds <= LONGEST_SECONDS))
        return (double)seconds;
    message_print("error", NULL, "-%s takes a number of seconds above 0 and up to %d, not '%s'",
                  option, LONGEST_SECONDS, given);
    return 0;
}

build build_kernel(arena *memory, const ir_module *module, const ir_kernel *kernel,
                   generate_options options, target_id id) {
    if (sk_use_target(targets[id].name) != SK_OK)
        return (build){.problem = arena_format(memory, "%s", sk_last_error())};
    text messages = {.owner = memory};
    options.targets = 1U << id;
    program *code = program_build(module, &options, kernel->name, &messages);
    if (code)
        return (build){code, program_kernel(code, kernel->name), NULL};
    const char *said = text_string(&messages);
    return (build){.problem = arena_string(memory, said, strcspn(said, "\n"))};
}
