/* The temporaries of a careful launch, and the order of its steps. Updates that are made in order
 * go to a copy of their array, so that the last step still finds all its sources unchanged. */
#include "calls/careful.h"

#include "calls/contents.h"
#include "calls/run.h"
#include "core/error.h"
#include "core/layout.h"
#include "core/part.h"

#include <string.h>

typedef struct careful_job {
    const launch *call;
    void **args;
    uint32_t arg_count;
    sk_shape domain;
    sk_stream *temporaries; /* by scatter array */
} careful_job;

static sk_status make_claims(careful_job *job, const sk_scatter *scatter, sk_stream *claims) {
    if ((job->call->part ? job->call->part->whole : job->call)->count > UINT32_MAX) {
        return ERROR_SET(SK_ERROR_SHAPE,
                         "the stores to '%s' are told apart by number, so the domain must have "
                         "fewer than 2^32 positions",
                         job->call->kernel->params[scatter->param].name);
    }
    sk_shape shape = layout_shape(job->call->arrays[scatter->param].extent, 4);
    shape.extent[3] *= scatter->claims;
    job->args[job->arg_count++] = claims;
    return stream_own(claims, SK_UINT, shape, true);
}

static sk_status make_temporaries(careful_job *job) {
    const sk_kernel *const kernel = job->call->kernel;
    for (uint32_t index = 0; index < kernel->scatter_count; index++) {
        const sk_scatter *const scatter = &kernel->scatters[index];
        sk_stream *const temporary = &job->temporaries[index];
        if (scatter->claims > 0) {
            ERROR_TRY(make_claims(job, scatter, temporary));
        } else if (scatter->in_order) {
            ERROR_TRY(stream_make_temporary(temporary, job->args[scatter->param]));
            ERROR_TRY(contents_copy(temporary, job->args[scatter->param], NULL));
            job->args[scatter->param] = temporary;
        }
    }
    return SK_OK;
}

static sk_status run_steps(careful_job *job, sk_target_id target) {
    const launch *const call = job->call;
    const sk_careful *const careful = &call->kernel->careful;
    ERROR_TRY(make_temporaries(job));
    job->args[job->arg_count] = &job->domain;
    for (const sk_kernel *const *step = careful->steps; step < careful->steps + SK_CAREFUL_STEPS;
         step++) {
        if (*step != NULL) {
            const bool on_host = ((*step)->flags & SK_KERNEL_IN_ORDER) != 0;
            ERROR_TRY(launch_run_step(*step, job->args, on_host ? SK_TARGET_SCALAR : target,
                                      call->ranks, call->part));
        }
    }
    for (uint32_t index = 0; index < call->kernel->scatter_count; index++) {
        const sk_scatter *const scatter = &call->kernel->scatters[index];
        if (scatter->in_order) {
            ERROR_TRY(
                contents_assign(call->frame.args[scatter->param], &job->temporaries[index], NULL));
        }
    }
    return SK_OK;
}

sk_status careful_run(const launch *call, sk_target_id target) {
    const sk_kernel *const kernel = call->kernel;
    void *args[kernel->param_count + kernel->scatter_count + 1];
    sk_stream temporaries[kernel->scatter_count];
    memcpy((void *)args, (const void *)call->frame.args, kernel->param_count * sizeof *args);
    memset(temporaries, 0, sizeof temporaries);
    careful_job job = {call, args, kernel->param_count,
                       layout_shape(call->frame.extent, call->rank), temporaries};
    const sk_status status = run_steps(&job, target);
    for (uint32_t index = 0; index < kernel->scatter_count; index++) {
        stream_discard(&temporaries[index]);
    }
    return status;
}
