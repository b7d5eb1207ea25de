/* A workload's agents in a world, ticked on one thread or two. */
#include "workload.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct shift {
    ut_world *world;
    uint32_t jobs;
    atomic_uint next;
} shift;

static void take_jobs(shift *self, uint32_t worker) {
    for (uint32_t job; (job = atomic_fetch_add(&self->next, 1)) < self->jobs;)
        ut_tick_job(self->world, job, worker, NULL);
}

static void *help(void *self) {
    take_jobs(self, 1);
    return NULL;
}

ut_status bench_world_open(bench_core *core, const bench_workload *workload, ut_error *error) {
    ut_world_def def = ut_default_world_def();
    def.workers = 2;
    ut_status status = ut_world_create(&def, NULL, &core->world, error);
    for (ut_entity i = 0; status == UT_OK && i < workload->agents.count; i++) {
        ut_agent_def agent = ut_default_agent_def(core->sources, i);
        status = ut_world_add(core->world, &agent, NULL, error);
    }
    return status;
}

/* Starting the second thread is part of the time, which a game's pool would save. */
ut_status bench_world_tick(bench_core *core, const bench_workload *workload, bool helped,
                           ut_error *error) {
    shift self = {.world = core->world};
    ut_status status = ut_tick_begin(core->world, 1, NULL, &self.jobs, error);
    if (status != UT_OK)
        return status;
    pthread_t helper;
    helped = helped && pthread_create(&helper, NULL, help, &self) == 0;
    take_jobs(&self, 0);
    if (helped)
        pthread_join(helper, NULL);
    status = ut_tick_end(core->world, error);
    for (ut_event event; ut_world_events(core->world, &event, 1) > 0;)
        if (event.type == UT_START)
            workload->choices[event.entity] =
                (ut_choice){event.activity.action, event.activity.target, 0};
    return status;
}
