/* The program behind `streamcc run`, `verify`, `bench` and `tune`. Like streamcc, it never calls
 * setlocale. */
#include "commands.h"
#include "data/message.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&run_command, &verify_command, &bench_command,
                                          &tune_command};

static const command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
    return NULL;
}

/* With no -target, a command may use any. */
static void take_tuning(request *asked, text *messages) {
    if (!asked->untuned)
        asked->tuning = tuning_file_read(asked->owner, asked->front.path);
    asked->generate.choices = tuning_select(&asked->tuning, asked->compiled,
                                            asked->targets_given ? asked->generate.targets : ~0U,
                                            asked->generate.math, messages);
}

static int compile_and_perform(request *asked) {
    text messages = {.owner = asked->owner};
    front_result front = {0};
    bool ready = front_compile(&asked->front, &messages, &front);
    asked->compiled = &front;
    if (ready)
        take_tuning(asked, &messages);
    fputs(text_string(&messages), stderr);
    if (ready && front.module.kernel_count == 0)
        ready = MESSAGE_ERROR(asked->front.path, "it has no kernel that the host can call");
    const int status = ready ? asked->command->perform(asked, &front.module) : EXIT_FAILURE;
    front_release(&front);
    asked->compiled = NULL;
    return status;
}

static int serve(request *asked, char **arguments) {
    const char *problem = request_parse(asked, arguments);
    if (problem) {
        message_print("error", NULL, "%s\nFor usage, run 'streamcc %s -help'.", problem,
                      asked->command->name);
        return EXIT_USAGE;
    }
    if (!asked->wants_help)
        return compile_and_perform(asked);
    printf("%s%s", asked->command->help, request_shared_help);
    return EXIT_SUCCESS;
}

int main(int count, char **arguments) {
    arena memory = {0};
    request asked = {.owner = &memory, .command = count > 1 ? find_command(arguments[1]) : NULL};
    if (!asked.command) {
        message_print("error", NULL, "this program is a part of streamcc; run 'streamcc -help'");
        return EXIT_USAGE;
    }
    const int status = serve(&asked, arguments + 2);
    arena_release(&memory);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        message_print("error", NULL, "cannot write the output: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return status;
}
