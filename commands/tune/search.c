/* A schedule takes the lead only if it is right, and beats the leader in two races. At the end the
 * leader has to beat the default afresh, since the best of many noisy times is partly luck. */
#include "tune/search.h"

#include "data/message.h"
#include "trial/execute.h"
#include "trial/sizing.h"
#include "trial/suite.h"
#include "tune/candidates.h"
#include "tune/course.h"
#include "tune/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FINAL_RACES = 3 };

#define LEAST_GAIN 1.04
#define SMALL_SCALE (1.0 / 128)
#define WORST_WHEN_SMALL 0.9 /* the speed on a small call, of the default's */
#define RACE_SECONDS 0.08

typedef struct runner {
    choices schedule;
    build made;
} runner;

typedef struct searcher {
    const subject *s;
    const ir_module *module;
    target_id id;
    arena *memory;
    double race_seconds;
    course large;
    course small; /* if the user has left the size open */
    request bare;
    subject unbound;
    suite checks; /* made when the first schedule needs it */
    candidates known;
    runner usual;
    runner leader; /* it has no code while the default leads */
    double speedup;
    search_result *result;
} searcher;

static runner compile(const searcher *self, choices schedule) {
    runner made = {schedule, {0}};
    for (uint32_t i = 0; i < schedule.count; i++)
        schedule.sets[i].offered = 0;
    generate_options options = self->s->asked->generate;
    options.choices = &made.schedule;
    made.made = build_kernel(self->memory, self->module, self->s->kernel, options, self->id);
    candidate_trim(&made.schedule);
    return made;
}

static const runner *leader_of(const searcher *self) {
    return self->leader.made.code ? &self->leader : &self->usual;
}

static bool is_strict(const searcher *self) {
    return self->s->asked->generate.math == MATH_STRICT;
}

static double speedup_over(const searcher *self, course *where, const runner *challenger,
                           const runner *holder) {
    return race_speedup(
        course_race(where, challenger->made.entry, holder->made.entry, self->race_seconds));
}

/* A saved schedule serves any arguments, so the user's, which may be large, play no part here. */
static void make_checks(searcher *self) {
    self->bare = *self->s->asked;
    self->bare.binding_count = 0;
    self->bare.shape = (sk_shape){0};
    subject_open(&self->unbound, &self->bare, self->s->kernel);
    suite_make(&self->checks, &self->unbound);
}

static bool passes_checks(searcher *self, const runner *challenger) {
    if (!self->checks.s)
        make_checks(self);
    const suite_verdict found = suite_judge(&self->checks, challenger->made.entry, is_strict(self));
    if (found.total.kind != VERDICT_DIFFERENT)
        return true;
    progress_clear();
    MESSAGE_WARNING(NULL, "with %s, '%s' is wrong on %s: %s, with %s",
                    candidate_text(self->memory, &challenger->schedule), self->s->kernel->name,
                    targets[self->id].name, found.total.reason, found.line);
    self->result->wrong++;
    return false;
}

/* The speed over the leader's if it takes the lead, or else 0. */
static double challenge(searcher *self, const runner *challenger) {
    if (!course_agrees(&self->large, challenger->made.entry, is_strict(self))) {
        self->result->wrong++;
        return 0;
    }
    double gain = speedup_over(self, &self->large, challenger, leader_of(self));
    if (gain >= LEAST_GAIN)
        gain = fmin(gain, speedup_over(self, &self->large, challenger, leader_of(self)));
    if (!(gain >= LEAST_GAIN) ||
        (self->small.call.line &&
         !(speedup_over(self, &self->small, challenger, &self->usual) >= WORST_WHEN_SMALL)))
        return 0;
    return passes_checks(self, challenger) ? gain : 0;
}

static void try_schedule(searcher *self, choices schedule) {
    const char *wanted = candidate_text(self->memory, &schedule);
    runner challenger = compile(self, schedule);
    const bool is_new = strcmp(wanted, candidate_text(self->memory, &challenger.schedule)) == 0 ||
                        candidates_note(&self->known, &challenger.schedule);
    const double gain = challenger.made.code && is_new ? challenge(self, &challenger) : 0;
    self->result->tried += is_new;
    program_free(gain > 0 ? self->leader.made.code : challenger.made.code);
    if (gain > 0) {
        self->leader = challenger;
        self->speedup *= gain;
    }
}

/* Gives false if the tuning file has no choices for it. */
static bool find_saved(const searcher *self, choices *saved) {
    *saved = candidate_copy(self->memory, &self->usual.schedule);
    bool has_any = false;
    for (choice_set *set = saved->sets; set && set < saved->sets + saved->count; set++) {
        const choice_set *old =
            choices_find(self->s->asked->generate.choices, set->kernel, self->id);
        *set = old ? *old : *set;
        has_any |= set->given != 0;
    }
    return has_any;
}

static void climb(searcher *self, progress *bar) {
    choices next;
    candidates_note(&self->known, &self->usual.schedule);
    if (find_saved(self, &next) && candidates_note(&self->known, &next))
        try_schedule(self, next);
    while (!progress_is_over(bar)) {
        progress_show(bar, self->result->tried, self->speedup);
        self->result->is_complete =
            !candidates_next(&self->known, &leader_of(self)->schedule, &next);
        if (self->result->is_complete)
            break;
        try_schedule(self, next);
    }
    progress_clear();
}

/* The figures are those of the leader's worst race. */
static void confirm(searcher *self) {
    search_result *result = self->result;
    const runner *leader = leader_of(self);
    race worst = {0};
    for (int i = 0; i < (leader == &self->usual ? 1 : FINAL_RACES); i++) {
        const race last = course_race(&self->large, leader->made.entry, self->usual.made.entry,
                                      self->race_seconds);
        worst = i == 0 || race_speedup(last) < race_speedup(worst) ? last : worst;
    }
    result->is_faster = leader != &self->usual && race_speedup(worst) >= LEAST_GAIN;
    result->best = result->is_faster ? leader->schedule : self->usual.schedule;
    result->usual_seconds = worst.holder_seconds;
    result->seconds = result->is_faster ? worst.seconds : worst.holder_seconds;
    result->arguments = arena_format(self->memory, "%s", self->large.call.line);
}

/* What a pipeline calls may have been tuned by itself. That stays, unless it slows the pipeline. */
static bool keeps_saved(searcher *self) {
    choices saved;
    if (self->result->is_faster || !find_saved(self, &saved) || !self->s->kernel->pipeline)
        return false;
    const runner old = compile(self, saved);
    const bool is_harmless =
        old.made.code && speedup_over(self, &self->large, &old, &self->usual) * LEAST_GAIN >= 1;
    program_free(old.made.code);
    return is_harmless;
}

static int prepare(searcher *self) {
    self->usual = compile(self, (choices){.memory = self->memory});
    if (!self->usual.made.code) {
        fprintf(stderr, "%s\n", self->usual.made.problem);
        return EXIT_FAILURE;
    }
    const double scale = sizing_scale(self->id);
    const int status = course_open(&self->large, self->s, &self->usual.made, scale);
    return status == EXIT_SUCCESS && subject_is_scalable(self->s)
               ? course_open(&self->small, self->s, &self->usual.made, scale * SMALL_SCALE)
               : status;
}

int search_run(const subject *s, const ir_module *module, target_id id, double seconds,
               search_result *result) {
    arena *memory = s->asked->owner;
    *result = (search_result){0};
    searcher self = {.s = s,
                     .module = module,
                     .id = id,
                     .memory = memory,
                     .race_seconds = fmin(RACE_SECONDS, seconds / 40),
                     .known = {.memory = memory, .dice = s->asked->seed},
                     .speedup = 1,
                     .result = result};
    progress bar = progress_start(
        arena_format(memory, "%s on %s", s->kernel->name, targets[id].name), seconds);
    progress_show(&bar, 0, 1);
    const int muted = execute_mute(s->uses.prints);
    const int status = prepare(&self);
    if (status == EXIT_SUCCESS) {
        climb(&self, &bar);
        confirm(&self);
        result->keeps_saved = keeps_saved(&self);
    }
    execute_unmute(muted);
    suite_release(&self.checks);
    subject_close(&self.unbound);
    course_close(&self.small);
    course_close(&self.large);
    program_free(self.leader.made.code);
    program_free(self.usual.made.code);
    return status;
}
