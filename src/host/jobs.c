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
    UT_RETURN_UNLESS_OK(ut_host_ready(host, "ut_lua_set_jobs", error));
    if (run && (workers < 1 || workers >= UT_MAX_WORKERS))
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_lua_set_jobs: workers must be from 1 to %d, got %lu", UT_MAX_WORKERS - 1,
                       (unsigned long)workers);
    host->run = run;
    host->run_user = user;
    host->workers = workers;
    return UT_OK;
}

/* Short of memory, it leaves the jobs to the end of the tick. */
void ut_run_native_jobs(ut_lua_host_interface *base, ut_world *world) {
    const ut_lua_host *host = (ut_lua_host *)base;
    ut_lua_tick tick = {.world = world, .workers = host->workers};
    tick.count = host->run ? ut_world_find_jobs(world, ut_is_all_native, &tick.jobs) : 0;
    if (tick.count > 0 && ut_world_add_workers(world, host->workers + 1, &host->allocator))
        host->run(host->run_user, &tick, tick.count);
}

ut_status ut_lua_tick_job(ut_lua_tick *tick, uint32_t job, uint32_t worker, ut_error *error) {
    if (!tick)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_tick_job: tick must not be NULL");
    UT_RETURN_UNLESS_OK(
        ut_check_job("ut_lua_tick_job", job, tick->count, worker, tick->workers, error));
    return ut_tick_job(tick->world, tick->jobs[job], worker + 1, error);
}
