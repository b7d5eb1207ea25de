/* The timers that a start or a stop begins, and cooldowns as the game reads and sets them. */
#include "base/strict.h"

#include "world/state.h"

/* Where there are adverts, one that asks may be yet to come. A `since` that names nothing asks
 * about every action, and no group. */
static bool may_ask_since(const ut_brain *brain, uint64_t name, bool is_action) {
    for (uint32_t i = 0; !brain->adverts && i < brain->declared_inputs; i++) {
        const ut_brain_input *input = &brain->inputs[i];
        if (input->kind == UT_INPUT_SINCE && (input->action ? input->action == name : is_action))
            return true;
    }
    return brain->adverts;
}

bool ut_stop_is_noted(const ut_agent_state *agent) {
    const ut_action *action = ut_running_action(&agent->running);
    return action->cooldown > 0 || action->varies.cooldown != UT_NONE ||
           may_ask_since(agent->sources->brain, action->key, true);
}

static ut_relation *start_timer(ut_world *world, ut_relation_key key, double span) {
    ut_relation *relation = ut_relate(world, key);
    relation->as.timer = (ut_timer){ut_agent_time(world, key.slot), span};
    relation->number = 0;
    return relation;
}

/* A save has only finite spans, and no clock gets this far. */
static double finite_span(double span) {
    return span < UT_MAX_NUMBER ? span : UT_MAX_NUMBER;
}

static double read_span(ut_world *world, uint32_t slot, const char *group, uint32_t input,
                        ut_fault_kind rule, double constant) {
    double span = 0;
    if (input == UT_NONE)
        return constant;
    return ut_read_now(world, slot, group, input, rule, &span) ? finite_span(span) : 0;
}

static void note_stop(ut_world *world, uint32_t slot, uint64_t name, bool varies, double span) {
    ut_relation *stop =
        start_timer(world, (ut_relation_key){UT_RELATION_STOPPED, slot, name, UT_NONE}, 0);
    if (varies)
        ut_give_span(world, stop, span);
}

/* Both spans are read before either timer starts, so that they see the same `since`. */
void ut_start_timers(ut_world *world, uint32_t slot, ut_reason reason) {
    const ut_agent_state *agent = &world->agents[slot];
    const ut_action *action = ut_running_action(&agent->running);
    const double cooldown =
        read_span(world, slot, NULL, action->varies.cooldown, UT_FAULT_COOLDOWN, 0);
    const double retry_after = reason == UT_FAILED || reason == UT_ERROR
                                   ? read_span(world, slot, NULL, action->varies.retry_after,
                                               UT_FAULT_RETRY_AFTER, action->retry_after)
                                   : 0;
    const ut_relation_key failed = {UT_RELATION_FAILED, slot, action->key, agent->running.target};
    if (ut_stop_is_noted(agent))
        note_stop(world, slot, action->key, action->varies.cooldown != UT_NONE, cooldown);
    if (retry_after > 0)
        start_timer(world, failed, retry_after);
}

void ut_start_group_timer(ut_world *world, uint32_t slot, const ut_group *group) {
    const uint32_t input = group->varies.cooldown;
    const double span = read_span(world, slot, group->name, input, UT_FAULT_COOLDOWN, 0);
    if (group->cooldown > 0 || input != UT_NONE ||
        may_ask_since(world->agents[slot].sources->brain, group->key, false))
        note_stop(world, slot, group->key, input != UT_NONE, span);
}

void ut_set_commit(ut_world *world, uint32_t slot, double span) {
    start_timer(world, (ut_relation_key){UT_RELATION_COMMIT, slot, 0, UT_NONE}, finite_span(span));
}

/* The cooldown of an action or a group, by name. A negative constant if the brain has neither. */
static ut_operand declared_cooldown(const ut_brain *brain, uint64_t name) {
    const uint32_t action = ut_brain_find(brain, UT_NAME_ACTION, name),
                   group = ut_brain_find(brain, UT_NAME_GROUP, name);
    if (action != UT_NONE)
        return (ut_operand){.value = brain->actions[action]->cooldown,
                            .input = brain->actions[action]->varies.cooldown};
    if (group != UT_NONE)
        return (ut_operand){.value = brain->groups[group].cooldown,
                            .input = brain->groups[group].varies.cooldown};
    return ut_number(-1);
}

void ut_keep_cooldowns(ut_world *world, uint32_t slot, const ut_brain *to) {
    UT_EACH_RELATION (stop, ut_agent_relations(world, slot)) {
        if (stop->key.kind != UT_RELATION_STOPPED || stop->number ||
            ut_is_constant(declared_cooldown(to, stop->key.name)))
            continue;
        const double old =
            declared_cooldown(world->agents[slot].sources->brain, stop->key.name).value;
        if (old > 0)
            ut_give_span(world, stop, finite_span(old));
    }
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
    *declared = declared_cooldown(brain, ut_name_key(name)).value;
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
