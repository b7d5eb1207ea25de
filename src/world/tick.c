/* A tick: pick the agents, let jobs propose, then carry the proposals out one by one. */
#include "base/strict.h"

#include "world/world.h"

ut_status ut_tick_begin(ut_world *world, double dt, void *context, uint32_t *jobs,
                        ut_error *error) {
    if (jobs)
        *jobs = 0;
    ut_status status = ut_world_ready(world, error);
    if (status != UT_OK)
        return status;
    if (!ut_is_finite(dt) || dt < 0 || dt > UT_MAX_NUMBER)
        return ut_fail(error, UT_BAD_ARGUMENT, "tick: dt must be from 0 to 1e15, got %g", dt);
    world->now += dt;
    world->dt = dt;
    world->fault_count = 0;
    ut_arena_free(&world->save_arena);
    ut_arena_reset(&world->tick_arena);
    ut_schedule(world);
    for (uint32_t i = 0; i < world->workers; i++)
        ut_world_call(world, world->hands[i].scratch, context);
    world->phase = UT_TICKING;
    if (jobs)
        *jobs = world->job_count;
    return UT_OK;
}

static ut_status check_ticking(const ut_world *world, ut_error *error) {
    if (!world || world->phase == UT_IDLE)
        return ut_fail(error, UT_BAD_ARGUMENT, "no tick is under way; call ut_tick_begin first");
    return world->phase == UT_TICKING ? UT_OK : ut_world_ready(world, error);
}

ut_status ut_tick_job(ut_world *world, uint32_t job, uint32_t worker, ut_error *error) {
    ut_status status = check_ticking(world, error);
    if (status != UT_OK)
        return status;
    if (job >= world->job_count || worker >= world->workers)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_tick_job: got job %lu and worker %lu, but there are %lu jobs and %lu "
                       "workers",
                       (unsigned long)job, (unsigned long)worker, (unsigned long)world->job_count,
                       (unsigned long)world->workers);
    ut_worker *hand = &world->hands[worker];
    if (hand->working)
        return ut_fail(error, UT_BUSY, "ut_tick_job: worker %lu is in the middle of another job",
                       (unsigned long)worker);
    hand->working = true;
    if (!world->jobs[job].done)
        ut_run_job(world, &world->jobs[job], hand->scratch);
    hand->working = false;
    return UT_OK;
}

static void fail(ut_world *world, uint32_t slot, const ut_fault *fault) {
    world->faults[world->fault_count++] = (ut_agent_fault){slot, *fault};
    ut_notify(world, slot, UT_FAULT, UT_ERROR);
    ut_stop(world, slot, UT_ERROR);
}

/* The decision has been made, so unlike other stops a lost target leaves draws and turn alone. */
static void give_way(ut_world *world, uint32_t slot, bool lost) {
    if (!world->members[slot].doing)
        return;
    ut_stop(world, slot, UT_REPLACED);
    if (lost)
        world->events[world->event_count - 1].reason = UT_TARGET_LOST;
}

static void change(ut_world *world, uint32_t slot, ut_turn *turn, uint32_t capacity) {
    ut_member *member = &world->members[slot];
    ut_activity activity = ut_numbered_activity(world, member->sources, turn->choice);
    give_way(world, slot, turn->lost);
    if (!activity.sources)
        return;
    ut_start(world, slot, activity, world->now - world->dt + turn->as.duration);
    member->score = turn->choice.score;
    if (ut_running(member)->claim)
        ut_take_claim(world, slot, ut_running(member)->claim_key, activity.target, capacity);
    if (turn->outcome == UT_TURN_FORCE)
        world->agendas[slot].flags |= UT_AGENT_PINNED;
    turn->outcome = UT_TURN_STARTED;
}

/* `starts` events are owed already. */
static bool make_room_for(ut_world *world, const ut_turn *turn, uint32_t starts) {
    if (turn->outcome == UT_TURN_FAULT &&
        !ut_grow(&world->allocator, &world->faults, &world->fault_capacity,
                 (size_t)world->fault_count + 1, sizeof(ut_agent_fault)))
        return false;
    return ut_make_room(world, (size_t)starts + 2, UT_STOP_RECORDS + UT_START_RECORDS);
}

static void carry_out(ut_world *world, uint32_t number, uint32_t starts) {
    ut_turn *turn = &world->turns[number];
    uint32_t slot = world->queue[number], capacity = 1;
    if (turn->outcome == UT_TURN_RACE)
        ut_settle_race(world, number, &capacity);
    if (turn->outcome == UT_TURN_VOID || !make_room_for(world, turn, starts)) {
        world->agendas[slot].flags |= UT_AGENT_WOKEN;
        world->starved = true;
        return;
    }
    ut_record *force = ut_pending_force(world, slot);
    if (force)
        ut_forget(world, force);
    if (turn->outcome == UT_TURN_KEEP)
        world->members[slot].score = turn->choice.score;
    else if (turn->outcome == UT_TURN_FAULT)
        fail(world, slot, turn->as.fault);
    else
        change(world, slot, turn, capacity);
}

static void carry_all_out(ut_world *world) {
    uint32_t starts = 0;
    for (uint32_t number = 0; number < world->turn_count; number++) {
        const ut_turn *turn = &world->turns[number];
        if (turn->outcome == UT_TURN_KEEP && !world->forcing) {
            world->members[world->queue[number]].score = turn->choice.score;
            continue;
        }
        carry_out(world, number, starts);
        starts += turn->outcome == UT_TURN_STARTED;
    }
    for (uint32_t number = 0; starts > 0; number++) {
        if (world->turns[number].outcome == UT_TURN_STARTED) {
            ut_notify(world, world->queue[number], UT_START, UT_DONE);
            starts--;
        }
    }
}

static void end_durations(ut_world *world) {
    for (uint32_t i = 0; i < world->order_count; i++) {
        if (!ut_reached(world, world->agendas[world->order[i]].alarm))
            continue;
        if (ut_make_room(world, 1, UT_STOP_RECORDS))
            ut_stop(world, world->order[i], UT_DONE);
        else
            world->starved = true;
    }
}

ut_status ut_tick_end(ut_world *world, ut_error *error) {
    ut_status status = check_ticking(world, error);
    if (status != UT_OK)
        return status;
    for (uint32_t i = 0; i < world->workers; i++)
        if (world->hands[i].working)
            return ut_fail(error, UT_BUSY, "ut_tick_end: a job is still running; wait for it");
    world->phase = UT_BUSY_INSIDE;
    for (uint32_t i = 0; i < world->job_count; i++)
        if (!world->jobs[i].done)
            ut_run_job(world, &world->jobs[i], world->hands[0].scratch);
    carry_all_out(world);
    ut_close_turns(world);
    if (world->durations)
        end_durations(world);
    for (uint32_t i = 0; i < world->workers; i++)
        ut_call_end(world->hands[i].scratch);
    world->phase = UT_IDLE;
    if (world->starved)
        return ut_out_of_memory(error);
    return world->fault_count ? ut_fault_describe(&world->faults[0].fault, true, error) : UT_OK;
}

ut_status ut_world_tick(ut_world *world, double dt, void *context, ut_error *error) {
    ut_status status = ut_tick_begin(world, dt, context, NULL, error);
    return status == UT_OK ? ut_tick_end(world, error) : status;
}
