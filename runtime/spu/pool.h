/* The SPEs of the process. Each has a context and a thread, both made once. */
#ifndef STREAMRT_SPU_POOL_H
#define STREAMRT_SPU_POOL_H

#include <streamrt/spu/host.h>

/* An SPE cuts the box of a fold into leaves itself, so it is given room for so many. */
#define SPU_LEAVES_PER_JOB 32

/* How many can be used. `detail`, unless it is null, says so in words, or tells why none can. */
int spu_count(const char **detail);

/* A request may keep its SPE until an earlier job of the same launch has had one. Two such launches
 * could fill all SPEs with those that wait, so they stand between these calls. */
void spu_begin_alone(void);
void spu_end_alone(void);

typedef struct spu_order {
    const sk_spu_program *program;
    void *job;
    uint32_t size;
    void (*serve)(const struct spu_order *order, uint32_t request);
} spu_order;

/* Waits for a free SPE, has it run the job, and serves its requests until it is done. Returns null,
 * or a lasting text that says what went wrong. */
const char *spu_run_job(const spu_order *order);

#endif
