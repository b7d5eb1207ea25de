/*
 * Hands a Lua world's jobs to the host's threads. Worker 0 of the world has Lua's allocator and is
 * kept for jobs that call Lua; the host's worker n is the world's n + 1, and has the host's.
 */
#include "host/host.h"

struct ut_lua_tick {
    ut_world *world;
    const uint32_t *jobs; /* The world's number for each. */
    uint32_t count, workers;
};

ut_status ut_lua_set_jobs(ut_lua_host *host, uint32_t workers, ut_lua_jobs_fn *run, void *user,
                          ut_error *error) {
    ut_status status = ut_host_ready(host, "ut_lua_set_jobs", error);
    if (status != UT_OK)
        return status;
    if (run && (workers < 1 || workers >= UT_MAX_WORKERS))
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_lua_set_jobs: workers must be from 1 to %d, got %lu", UT_MAX_WORKERS - 1,
                       (unsigned long)workers);
    host->run = run;
    host->run_user = user;
    host->workers = workers;
    return UT_OK;
}

/* The tick has begun, so a new worker joins the call that the others are in. */
static bool hire(const ut_lua_host *host, ut_world *world) {
    uint32_t before = world->workers;
    bool hired = ut_world_hire(world, host->workers + 1, &host->allocator);
    for (uint32_t i = before; i < world->workers; i++)
        ut_world_call(world, world->hands[i].scratch, NULL);
    return hired;
}

void ut_dismiss_workers(ut_world *world) {
    for (; world->phase == UT_IDLE && world->workers > 1; world->workers--)
        ut_scratch_destroy(world->hands[world->workers - 1].scratch);
}

/* A traced job is left out, since its report may read inputs that no action uses. */
static uint32_t list_native_jobs(const ut_world *world, uint32_t count, uint32_t *jobs) {
    bool native_adverts = true, native = false;
    for (uint32_t i = 0; native_adverts && i < world->advert_count; i++)
        native_adverts = ut_is_all_native(world->adverts[i].sources->user);
    const ut_sources *last = NULL;
    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ut_job *job = &world->jobs[i];
        if (job->sources != last)
            native = ut_is_all_native(job->sources->user) &&
                     (native_adverts || !job->sources->brain->adverts);
        last = job->sources;
        if (native && !job->trace)
            jobs[listed++] = i;
    }
    return listed;
}

/* Short of memory, it leaves the jobs to the end of the tick. */
void ut_offer_jobs(ut_lua_patron *patron, ut_world *world, uint32_t jobs) {
    const ut_lua_host *host = (ut_lua_host *)patron;
    uint32_t *native = host->run && jobs ? ut_take(&world->tick_arena, jobs, sizeof *native) : NULL;
    ut_lua_tick tick = {world, native, native ? list_native_jobs(world, jobs, native) : 0,
                        host->workers};
    if (tick.count > 0 && hire(host, world))
        host->run(host->run_user, &tick, tick.count);
}

ut_status ut_lua_tick_job(ut_lua_tick *tick, uint32_t job, uint32_t worker, ut_error *error) {
    if (!tick)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_tick_job: tick must not be NULL");
    if (job >= tick->count || worker >= tick->workers)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_lua_tick_job: got job %lu and worker %lu, but there are %lu jobs and "
                       "%lu workers",
                       (unsigned long)job, (unsigned long)worker, (unsigned long)tick->count,
                       (unsigned long)tick->workers);
    return ut_tick_job(tick->world, tick->jobs[job], worker + 1, error);
}
