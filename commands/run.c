/* `streamcc run`: one call of a kernel, from the command line. */
#include "arguments.h"
#include "commands.h"
#include "message.h"

#include <stdlib.h>

static int perform(const request *asked, ir_module *module) {
    const ir_kernel *kernel =
        request_find_kernel(asked, module, asked->kernel_count ? asked->kernels[0] : NULL);
    if (!kernel)
        return EXIT_USAGE;
    arguments bound;
    const int status = arguments_bind(asked, kernel, &bound);
    arguments_release(&bound);
    if (status == EXIT_SUCCESS)
        message_print("error", NULL, "this build cannot run kernels");
    return status ? status : EXIT_FAILURE;
}

const command run_command = {.name = "run", .help = "", .perform = perform};
