/* An action from its start to its stop, and the calls by which a host starts or stops one. */
#include "base/strict.h"

#include "world/state.h"

static bool ends_with_action(const ut_world *world, const ut_relation *relation) {
    return relation->key.kind == UT_RELATION_TARGET || relation->key.kind == UT_RELATION_COMMIT ||
           (relation->key.kind == UT_RELATION_CLAIM && !ut_is_purpose_claim(world, relation->key));
}

void ut_stop_without_timers(ut_world *world, uint32_t slot, ut_reason reason) {
    ut_agent_state *agent = &world->agents[slot];
    ut_schedule *schedule = &world->schedules[slot];
    if (!agent->running.sources)
        return;
    ut_queue_event(world, slot, UT_STOP, reason);
    UT_EACH_RELATION (relation, ut_agent_relations(world, slot)) {
        if (relation->key.kind == UT_RELATION_PURPOSE)
            relation->score = agent->running.score;
        else if (ends_with_action(world, relation) || ut_is_spent(world, relation))
            ut_unrelate(world, relation);
    }
    agent->running = UT_NOT_RUNNING;
    schedule->next_update = UT_INFINITY;
    schedule->flags &= ~(uint32_t)UT_AGENT_RUNS_FORCED;
    if (reason == UT_REPLACED)
        return;
    schedule->flags |= UT_AGENT_WOKEN;
    /* The draws that chose a purpose last for as long as its steps succeed. */
    if (reason != UT_DONE || !(schedule->flags & UT_AGENT_HAS_PURPOSE)) {
        agent->epoch++;
        agent->epoch_started = UT_INFINITY;
    }
}

/* A replacement remembers the progress on this target. Any other stop forgets it on all. */
static void note_progress(ut_world *world, uint32_t slot, ut_reason reason) {
    const ut_running *running = &world->agents[slot].running;
    const ut_action *action = ut_running_action(running);
    const ut_relation_key key = {UT_RELATION_PROGRESS, slot, action->key, running->target};
    if (reason != UT_REPLACED) {
        UT_EACH_RELATION (relation, ut_agent_relations(world, slot))
            if (relation->key.kind == UT_RELATION_PROGRESS && relation->key.name == action->key)
                ut_unrelate(world, relation);
    } else if (action->resume && running->progress > 0) {
        ut_relate(world, key)->number = running->progress;
    }
}

uint32_t ut_take_progress(ut_world *world, uint32_t slot, const ut_action *action,
                          ut_entity target) {
    const ut_relation_key key = {UT_RELATION_PROGRESS, slot, action->key, target};
    ut_relation *remembered = world->has_resume ? ut_relations_find(&world->relations, key) : NULL;
    const uint32_t progress = remembered && action->resume ? remembered->number : 0;
    if (remembered)
        ut_unrelate(world, remembered);
    return progress;
}

static void remember_stop(ut_world *world, uint32_t slot, ut_reason reason) {
    ut_start_timers(world, slot, reason);
    if (world->has_resume)
        note_progress(world, slot, reason);
}

void ut_stop(ut_world *world, uint32_t slot, ut_reason reason) {
    if (world->agents[slot].running.sources)
        remember_stop(world, slot, reason);
    ut_stop_without_timers(world, slot, reason);
}

void ut_stop_by_decision(ut_world *world, uint32_t slot, ut_reason reason) {
    if (!world->agents[slot].running.sources)
        return;
    remember_stop(world, slot, reason);
    ut_stop_without_timers(world, slot, UT_REPLACED);
    world->events[world->event_count - 1].reason = (uint8_t)reason;
}

void ut_set_end(ut_world *world, uint32_t slot, double ends) {
    world->agents[slot].running.ends = ends;
    if (!ut_is_paused(world, slot))
        world->schedules[slot].next_update = world->durations ? ends : -UT_INFINITY;
}

void ut_start(ut_world *world, uint32_t slot, ut_running running) {
    UT_ASSERT(running.sources && !world->agents[slot].running.sources);
    world->agents[slot].running = running;
    ut_set_end(world, slot, running.ends);
    if (running.target != UT_NONE)
        ut_relate(world, (ut_relation_key){UT_RELATION_TARGET, slot, 0, running.target});
}

const ut_running *ut_world_running(const ut_world *world, uint32_t slot) {
    return &world->agents[slot].running;
}

uint32_t ut_world_progress(const ut_world *world, ut_agent agent) {
    const bool is_agent = ut_check_agent(world, agent, NULL) == UT_OK;
    return is_agent ? world->agents[agent.slot].running.progress : 0;
}

ut_status ut_world_set_progress(ut_world *world, ut_agent agent, uint32_t progress,
                                ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    if (world->agents[agent.slot].running.sources)
        world->agents[agent.slot].running.progress = progress;
    return UT_OK;
}

ut_status ut_world_extend(ut_world *world, ut_agent agent, double time, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    if (!ut_is_time_span(time))
        return ut_fail(error, UT_BAD_ARGUMENT, "the time to add must be from 0 to 1e15, got %g",
                       time);
    const ut_running *running = &world->agents[agent.slot].running;
    if (running->sources)
        ut_set_end(world, agent.slot, running->ends + time);
    return UT_OK;
}

ut_relation *ut_pending_force(const ut_world *world, uint32_t slot) {
    return world->schedules[slot].flags & UT_AGENT_FORCE_PENDING
               ? ut_find_kind(world, UT_RELATION_FORCED, slot)
               : NULL;
}

void ut_drop_force(ut_world *world, uint32_t slot) {
    ut_relation *force = ut_pending_force(world, slot);
    if (force)
        ut_unrelate(world, force);
}

ut_status ut_world_force(ut_world *world, ut_agent agent, const char *action, ut_entity target,
                         ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    if (!action)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_force needs the name of an action");
    const ut_sources *sources = world->agents[agent.slot].sources;
    ut_relation_key key = {UT_RELATION_FORCED, agent.slot, ut_name_key(action), target};
    if (!ut_find_activity(world, sources, key.name, target).sources) {
        const char *problem = "is neither the brain's nor advertised to it by the target";
        if (ut_find_action(sources->brain, action) != UT_NONE)
            problem = target == UT_NONE ? "needs a target" : "takes no target";
        else if (ut_brain_find(sources->brain, UT_NAME_GROUP, key.name) != UT_NONE)
            problem = "is a group; force one of its actions";
        return ut_fail(error, UT_BAD_ARGUMENT, "action \"%.200s\" %s", action, problem);
    }
    if (!ut_make_room(world, 0, UT_RELATIONS_PER_PUT))
        return ut_out_of_memory(error);
    ut_drop_force(world, agent.slot);
    ut_relate(world, key);
    return UT_OK;
}

ut_status ut_world_finish(ut_world *world, ut_agent agent, ut_reason reason, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    if (reason != UT_DONE && reason != UT_FAILED && reason != UT_INVALID &&
        reason != UT_CANCELLED && reason != UT_ERROR)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_world_finish: the reason must be UT_DONE, UT_FAILED, UT_INVALID, "
                       "UT_CANCELLED or UT_ERROR, got %d",
                       (int)reason);
    if (!ut_make_room_for_changes(world, 1, 1, UT_STOP_RELATIONS))
        return ut_out_of_memory(error);
    ut_begin_stops(world);
    ut_stop(world, agent.slot, reason);
    if (reason == UT_CANCELLED || reason == UT_ERROR)
        ut_drop_purpose(world, agent.slot);
    if (reason == UT_CANCELLED) {
        ut_drop_force(world, agent.slot);
        ut_cancel_groups(world, agent.slot);
    }
    return ut_status_of_result(world, error);
}
