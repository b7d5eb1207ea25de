/* A tick: hand out its jobs, then carry out their proposals one by one. ut_world_decide is the same
 * with one agent, and no time passing. */
#include "base/strict.h"

#include "world/state.h"

static void begin_deciding(ut_world *world, double dt, uint32_t alone, void *context) {
    world->tick.dt = dt;
    world->tick.context = context;
    world->tick.alone = alone;
    world->tick.result = (ut_tick_result){.faults = world->tick.result.faults};
    ut_arena_reset(&world->tick.arena);
    if (world->recorder)
        ut_trace_followed(world, alone);
    if (alone)
        ut_make_lone_job(world);
    else
        ut_make_jobs(world);
    for (uint32_t i = 0; i < world->worker_count; i++)
        ut_begin_world_call(world, world->workers[i].scratch, context);
    world->phase = UT_PHASE_JOBS;
}

ut_status ut_tick_begin(ut_world *world, double dt, void *context, uint32_t *jobs,
                        ut_error *error) {
    if (jobs)
        *jobs = 0;
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    if (!ut_is_time_span(dt))
        return ut_fail(error, UT_BAD_ARGUMENT, "tick: dt must be from 0 to 1e15, got %g", dt);
    ut_assert_consistent(world);
    world->ticks++;
    world->now += dt;
    ut_arena_free(&world->save_arena);
    begin_deciding(world, dt, 0, context);
    if (jobs)
        *jobs = world->tick.job_count;
    return UT_OK;
}

static ut_status check_ticking(const ut_world *world, ut_error *error) {
    if (!world || world->phase == UT_PHASE_IDLE)
        return ut_fail(error, UT_BAD_ARGUMENT, "no tick is under way; call ut_tick_begin first");
    return world->phase == UT_PHASE_JOBS ? UT_OK : ut_world_ready(world, error);
}

uint32_t ut_world_find_jobs(ut_world *world, bool (*test)(const ut_sources *sources),
                            const uint32_t **jobs) {
    UT_ASSERT(world->phase == UT_PHASE_JOBS);
    ut_tick *tick = &world->tick;
    uint32_t count = 0, *found = ut_take(&tick->arena, tick->job_count, sizeof *found);
    /* With nobody due, `adverts` is not brought up to date, and its sources may be gone. */
    bool adverts_pass = tick->job_count > 0, passes = false;
    for (uint32_t i = 0; adverts_pass && i < world->advert_count; i++)
        adverts_pass = test(world->adverts[i].sources);
    for (uint32_t i = 0; found && i < tick->job_count; i++) {
        const ut_job *job = &tick->jobs[i];
        if (i == 0 || job->sources != job[-1].sources)
            passes = test(job->sources) && (adverts_pass || !job->sources->brain->adverts);
        if (passes && !job->traced)
            found[count++] = i;
    }
    *jobs = found;
    return count;
}

ut_status ut_check_job(const char *caller, uint32_t job, uint32_t jobs, uint32_t worker,
                       uint32_t workers, ut_error *error) {
    if (job < jobs && worker < workers)
        return UT_OK;
    return ut_fail(error, UT_BAD_ARGUMENT,
                   "%s: got job %lu and worker %lu, but there are %lu jobs and %lu workers", caller,
                   (unsigned long)job, (unsigned long)worker, (unsigned long)jobs,
                   (unsigned long)workers);
}

ut_status ut_tick_job(ut_world *world, uint32_t job, uint32_t worker, ut_error *error) {
    UT_RETURN_UNLESS_OK(check_ticking(world, error));
    UT_RETURN_UNLESS_OK(ut_check_job("ut_tick_job", job, world->tick.job_count, worker,
                                     world->worker_count, error));
    if (world->workers[worker].working)
        return ut_fail(error, UT_BUSY, "ut_tick_job: worker %lu is in the middle of another job",
                       (unsigned long)worker);
    world->workers[worker].working = true;
    ut_run_job(world, &world->tick.jobs[job], world->workers[worker].scratch);
    world->workers[worker].working = false;
    return UT_OK;
}

static bool reserve_fault(ut_world *world) {
    ut_tick *tick = &world->tick;
    return ut_grow(&world->allocator, &tick->result.faults, &tick->fault_capacity,
                   (size_t)tick->result.fault_count + 1, sizeof(ut_agent_fault));
}

void ut_note_fault(ut_world *world, uint32_t slot, const ut_fault *fault) {
    ut_tick_result *result = &world->tick.result;
    if (reserve_fault(world))
        result->faults[result->fault_count++] = (ut_agent_fault){slot, *fault};
    else
        result->out_of_memory = true;
    ut_queue_event(world, slot, UT_FAULT, UT_ERROR);
}

static void carry_out_change(ut_world *world, uint32_t slot, ut_proposal *proposal,
                             uint32_t capacity) {
    ut_agent_state *agent = &world->agents[slot];
    const ut_brain *brain = agent->sources->brain;
    const ut_activity next = ut_numbered_activity(world, agent->sources, proposal->choice);
    const uint32_t group = ut_group_of(brain, proposal->choice.action);
    ut_stop_by_decision(world, slot, proposal->target_lost ? UT_TARGET_LOST : UT_REPLACED);
    const uint32_t groups_kept = ut_leave_groups(world, slot, brain, group, UT_REPLACED);
    agent->group = group;
    if (!next.sources)
        return;
    const ut_action *action = next.sources->brain->actions[next.action];
    ut_start(world, slot,
             (ut_running){next.sources, next.action, next.target, proposal->choice.score,
                          ut_take_progress(world, slot, action, next.target), world->now,
                          world->now - world->tick.dt + proposal->as.times.duration});
    if (action->varies.commit != UT_NONE)
        ut_set_commit(world, slot, proposal->as.times.commit);
    if (action->claim)
        ut_take_claim(world, slot, action->claim_key, next.target, capacity);
    if (proposal->kind == UT_PROPOSAL_FORCE) {
        world->schedules[slot].flags |= UT_AGENT_RUNS_FORCED;
        world->tick.result.has_forced = true;
    }
    proposal->kind = UT_PROPOSAL_STARTED;
    proposal->as.started.slot = slot;
    proposal->as.started.groups_kept = groups_kept;
}

/* After its action has changed, so that a claim passes from the purpose to the action without a
 * gap. */
static void change_purpose(ut_world *world, uint32_t slot, const ut_grant *grant) {
    const ut_activity next =
        ut_numbered_activity(world, world->agents[slot].sources, grant->purpose);
    const uint64_t claim = next.sources ? next.sources->brain->actions[next.action]->claim_key : 0;
    ut_drop_purpose(world, slot);
    if (next.sources)
        ut_take_purpose(world, slot, next, grant->purpose.score,
                        world->now + grant->purpose_commit);
    if (claim)
        ut_take_claim(world, slot, claim, next.target, grant->purpose_capacity);
}

/* The events of `starts` agents are owed already. */
static bool make_room_for(ut_world *world, const ut_proposal *proposal, const ut_grant *grant,
                          uint32_t starts) {
    const size_t for_purpose = grant->changes_purpose ? 2 * UT_RELATIONS_PER_PUT : 0;
    const size_t owed = (size_t)starts * (1 + world->group_depth);
    return (proposal->kind != UT_PROPOSAL_FAULT || reserve_fault(world)) &&
           ut_make_room_for_changes(world, 1, owed + 2,
                                    UT_STOP_RELATIONS + UT_START_RELATIONS + for_purpose);
}

static void carry_out(ut_world *world, uint32_t slot, ut_proposal *proposal, uint32_t starts) {
    ut_grant grant = {.capacity = 1};
    if (proposal->kind == UT_PROPOSAL_CLAIM)
        ut_settle_claim(proposal, &grant);
    if (proposal->kind != UT_PROPOSAL_NO_MEMORY && make_room_for(world, proposal, &grant, starts))
        ut_drop_force(world, slot);
    else
        proposal->kind = UT_PROPOSAL_NO_MEMORY;
    switch ((ut_proposal_kind)proposal->kind) {
    case UT_PROPOSAL_FORCE:
        carry_out_change(world, slot, proposal, grant.capacity);
        ut_drop_purpose(world, slot);
        return;
    case UT_PROPOSAL_CHANGE:
        carry_out_change(world, slot, proposal, grant.capacity);
        break;
    case UT_PROPOSAL_KEEP:
        world->agents[slot].running.score = proposal->choice.score;
        break;
    case UT_PROPOSAL_FAULT:
        ut_note_fault(world, slot, proposal->as.fault);
        ut_stop(world, slot, UT_ERROR);
        ut_drop_purpose(world, slot);
        return;
    case UT_PROPOSAL_NO_MEMORY:
        world->schedules[slot].flags |= UT_AGENT_WOKEN;
        world->tick.result.out_of_memory = true;
        return;
    case UT_PROPOSAL_CLAIM:
    case UT_PROPOSAL_STARTED:
        UT_ASSERT(false);
    }
    if (grant.changes_purpose)
        change_purpose(world, slot, &grant);
}

/* All the stops come before all the starts. */
static void carry_all_out(ut_world *world) {
    ut_tick *tick = &world->tick;
    uint32_t starts = 0;
    for (uint32_t i = 0; i < tick->count; i++) {
        ut_proposal *proposal = &tick->proposals[i];
        if (proposal->kind == UT_PROPOSAL_KEEP && !world->forcing) {
            world->agents[tick->slots[i]].running.score = proposal->choice.score;
            continue;
        }
        carry_out(world, tick->slots[i], proposal, starts);
        starts += proposal->kind == UT_PROPOSAL_STARTED;
    }
    for (uint32_t i = 0; starts > 0; i++) {
        if (tick->proposals[i].kind == UT_PROPOSAL_STARTED) {
            if (world->group_depth > 0)
                ut_queue_entries(world, tick->slots[i], tick->proposals[i].as.started.groups_kept);
            ut_queue_event(world, tick->slots[i], UT_START, UT_DONE);
            starts--;
        }
    }
}

static void end_durations(ut_world *world) {
    for (uint32_t i = 0; i < world->order_count; i++) {
        if (!ut_expired(world->now, world->schedules[world->order[i]].next_update))
            continue;
        if (ut_make_room_for_changes(world, 1, 1, UT_STOP_RELATIONS))
            ut_stop(world, world->order[i], UT_DONE);
        else
            world->tick.result.out_of_memory = true;
    }
}

ut_status ut_tick_end(ut_world *world, ut_error *error) {
    UT_RETURN_UNLESS_OK(check_ticking(world, error));
    for (uint32_t i = 0; i < world->worker_count; i++)
        if (world->workers[i].working)
            return ut_fail(error, UT_BUSY, "ut_tick_end: a job is still running; wait for it");
    world->phase = UT_PHASE_CALLBACKS;
    for (uint32_t i = 0; i < world->tick.job_count; i++)
        ut_run_job(world, &world->tick.jobs[i], world->workers[0].scratch);
    carry_all_out(world);
    if (world->recorder)
        ut_record_tick(world);
    ut_dequeue_decided(world);
    for (uint32_t i = 0; i < world->worker_count; i++)
        ut_call_end(world->workers[i].scratch);
    if (world->durations && !world->tick.alone)
        end_durations(world);
    world->phase = UT_PHASE_IDLE;
    ut_assert_consistent(world);
    world->tick.result.has_events = world->event_count > 0;
    return ut_status_of_result(world, error);
}

void ut_begin_stops(ut_world *world) {
    world->tick.context = world->context;
    world->tick.result = (ut_tick_result){.faults = world->tick.result.faults};
}

ut_status ut_status_of_result(ut_world *world, ut_error *error) {
    const ut_tick_result *result = &world->tick.result;
    if (result->out_of_memory)
        return ut_out_of_memory(error);
    return result->fault_count ? ut_fault_describe(&result->faults[0].fault, true, error) : UT_OK;
}

ut_status ut_world_tick(ut_world *world, double dt, void *context, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_tick_begin(world, dt, context, NULL, error));
    return ut_tick_end(world, error);
}

ut_status ut_world_decide(ut_world *world, ut_agent agent, void *context, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    if (ut_is_paused(world, agent.slot))
        return UT_OK;
    world->saves_claim_order = true;
    begin_deciding(world, 0, agent.slot, context);
    return ut_tick_end(world, error);
}

uint32_t ut_world_next_forced(const ut_world *world, uint32_t *cursor) {
    while (world->tick.result.has_forced && *cursor < world->tick.count) {
        const ut_proposal *proposal = &world->tick.proposals[(*cursor)++];
        if (proposal->kind == UT_PROPOSAL_STARTED &&
            world->schedules[proposal->as.started.slot].flags & UT_AGENT_RUNS_FORCED)
            return proposal->as.started.slot;
    }
    return 0;
}

const ut_tick_result *ut_world_tick_result(const ut_world *world) {
    return &world->tick.result;
}
