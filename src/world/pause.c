/* Pausing. A paused agent's time is that of its pause, and when it is resumed, every time that it
 * remembers is moved on by the time that it has missed. So the others pay nothing for it. */
#include "base/strict.h"

#include "world/state.h"

void ut_pause(ut_world *world, uint32_t slot, double time) {
    ut_relate(world, (ut_relation_key){UT_RELATION_PAUSED, slot, 0, UT_NONE})->as.timer.at = time;
    world->schedules[slot].next_update = UT_INFINITY;
    if (ut_dequeue(world, slot))
        world->schedules[slot].flags |= UT_AGENT_WOKEN;
}

/* In this order, rounding cannot put a time that is past in the future. */
static void move_on(double *time, double from, double to) {
    if (to > from)
        *time = to - (from - *time);
}

static void resume_agent(ut_world *world, uint32_t slot) {
    ut_agent_state *agent = &world->agents[slot];
    ut_schedule *schedule = &world->schedules[slot];
    const double from = ut_agent_time(world, slot), to = world->now;
    ut_unrelate(world, ut_find_own(world, UT_RELATION_PAUSED, slot, 0));
    UT_EACH_RELATION (relation, ut_agent_relations(world, slot))
        if (relation->key.kind == UT_RELATION_STOPPED || relation->key.kind == UT_RELATION_BARRED ||
            relation->key.kind == UT_RELATION_FAILED)
            move_on(&relation->as.timer.at, from, to);
    ut_relation *purpose = ut_find_purpose(world, slot);
    if (purpose)
        move_on(&purpose->as.purpose.committed_until, from, to);
    world->forcing |= (schedule->flags & UT_AGENT_FORCE_PENDING) != 0;
    move_on(&agent->epoch_started, from, to);
    if (agent->interval > 0 && !(schedule->flags & UT_AGENT_NEW))
        move_on(&schedule->next_decision, from, to);
    if (agent->running.sources) {
        move_on(&agent->running.started, from, to);
        move_on(&agent->running.ends, from, to);
        ut_set_end(world, slot, agent->running.ends);
    }
}

ut_status ut_world_set_paused(ut_world *world, ut_agent agent, bool paused, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    if (paused == ut_is_paused(world, agent.slot))
        return UT_OK;
    if (paused && !ut_make_room(world, 0, 1))
        return ut_out_of_memory(error);
    if (paused)
        ut_pause(world, agent.slot, world->now);
    else
        resume_agent(world, agent.slot);
    ut_record_pause(world, agent.slot);
    return UT_OK;
}

bool ut_world_is_paused(const ut_world *world, ut_agent agent) {
    return ut_check_agent(world, agent, NULL) == UT_OK && ut_is_paused(world, agent.slot);
}

double ut_world_agent_time(const ut_world *world, uint32_t slot) {
    return ut_agent_time(world, slot);
}
