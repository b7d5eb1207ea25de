/* The timers that a stop starts, and cooldowns as the game reads and sets them. */
#include "base/strict.h"

#include "world/state.h"

/* Where there are adverts, one that asks may be yet to come. */
bool ut_stop_is_noted(const ut_agent_state *agent) {
    const ut_brain *brain = agent->sources->brain;
    const ut_action *action = ut_running_action(&agent->running);
    if (action->cooldown > 0 || brain->adverts)
        return true;
    for (uint32_t i = 0; i < brain->declared_inputs; i++) {
        const ut_brain_input *input = &brain->inputs[i];
        if (input->kind == UT_INPUT_SINCE && (input->action == 0 || input->action == action->key))
            return true;
    }
    return false;
}

static ut_relation *start_timer(ut_world *world, ut_relation_key key, double span) {
    ut_relation *relation = ut_relate(world, key);
    relation->as.timer = (ut_timer){ut_agent_time(world, key.slot), span};
    return relation;
}

void ut_start_timers(ut_world *world, uint32_t slot, ut_reason reason) {
    const ut_agent_state *agent = &world->agents[slot];
    const ut_action *action = ut_running_action(&agent->running);
    const ut_relation_key stopped = {UT_RELATION_STOPPED, slot, action->key, UT_NONE},
                          failed = {UT_RELATION_FAILED, slot, action->key, agent->running.target};
    if (ut_stop_is_noted(agent))
        start_timer(world, stopped, 0)->number = 0;
    if (action->retry_after > 0 && (reason == UT_FAILED || reason == UT_ERROR))
        start_timer(world, failed, action->retry_after);
}

void ut_give_span(ut_world *world, ut_relation *timer, double span) {
    timer->number = 1;
    timer->as.timer.span = span;
    world->schedules[timer->key.slot].flags |= UT_AGENT_HAS_SPANS;
    world->has_spans = true;
}

static double time_left(const ut_world *world, const ut_relation *timer, double span) {
    const double age = ut_timer_age(world, timer);
    return ut_expired(age, span) ? 0 : span - age;
}

double ut_cooldown_left(const ut_world *world, uint32_t slot, uint64_t name, double declared) {
    const bool has_spans = world->schedules[slot].flags & UT_AGENT_HAS_SPANS;
    if (!world->agents[slot].relations || (declared == 0 && !has_spans))
        return 0;
    const ut_relation *stop = ut_find_own(world, UT_RELATION_STOPPED, slot, name),
                      *bar = has_spans ? ut_find_own(world, UT_RELATION_BARRED, slot, name) : NULL;
    const double own = stop ? time_left(world, stop, stop->number ? stop->as.timer.span : declared)
                            : 0,
                 set = bar ? time_left(world, bar, bar->as.timer.span) : 0;
    return own > set ? own : set;
}

/* Objects may offer different actions under one name, which then has the longest of their spans. */
static double advertised_cooldown(const ut_world *world, uint64_t name) {
    double longest = 0;
    UT_EACH_RELATION (advert, ut_relations_owned(&world->relations, world->advert_ring)) {
        const ut_action *action =
            advert->as.advert.sources->brain->actions[advert->as.advert.action];
        if (action->key == name && action->cooldown > longest)
            longest = action->cooldown;
    }
    return longest;
}

/* Finds the constant that the agent's own brain declares; it is negative for an advert's name. */
static ut_status find_cooldown(const ut_world *world, ut_agent agent, const char *name,
                               double *declared, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_check_agent(world, agent, error));
    if (!name)
        return ut_fail(error, UT_BAD_ARGUMENT, "a cooldown needs the name of an action or a group");
    const ut_brain *brain = world->agents[agent.slot].sources->brain;
    const uint32_t action = ut_find_action(brain, name);
    *declared = action != UT_NONE ? brain->actions[action]->cooldown : -1;
    if (*declared < 0 && !brain->adverts)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "the agent's brain has no action or group \"%.200s\"", name);
    return UT_OK;
}

ut_status ut_world_cooldown(const ut_world *world, ut_agent agent, const char *name, double *left,
                            ut_error *error) {
    double declared = 0;
    if (!left)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_cooldown: left must not be NULL");
    *left = 0;
    UT_RETURN_UNLESS_OK(find_cooldown(world, agent, name, &declared, error));
    const uint64_t key = ut_name_key(name);
    *left = ut_cooldown_left(world, agent.slot, key,
                             declared < 0 ? advertised_cooldown(world, key) : declared);
    return UT_OK;
}

ut_status ut_world_set_cooldown(ut_world *world, ut_agent agent, const char *name, double left,
                                ut_error *error) {
    double declared = 0;
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    UT_RETURN_UNLESS_OK(find_cooldown(world, agent, name, &declared, error));
    if (!ut_is_time_span(left))
        return ut_fail(error, UT_BAD_ARGUMENT, "a cooldown must be from 0 to 1e15, got %g", left);
    if (!ut_make_room(world, 0, 1))
        return ut_out_of_memory(error);
    const ut_relation_key barred = {UT_RELATION_BARRED, agent.slot, ut_name_key(name), UT_NONE};
    ut_relation *stop = ut_find_own(world, UT_RELATION_STOPPED, agent.slot, barred.name);
    if (stop)
        ut_give_span(world, stop, 0);
    ut_give_span(world, start_timer(world, barred, 0), left);
    return UT_OK;
}
