/* Hot reload. Timers and claims are kept by name already; only running actions, purposes and groups
 * need moving. */
#include "base/strict.h"

#include "world/state.h"

/* A duration that an input gives is known only at a start. */
static bool can_move_end(const ut_action *from, const ut_action *to) {
    return !to->timed || from->timed || ut_is_constant(to->duration);
}

static double moved_end(const ut_running *running, const ut_action *from, const ut_action *to) {
    if (!to->timed)
        return UT_INFINITY;
    if (!from->timed)
        return running->started + to->duration.value;
    if (ut_is_constant(from->duration) && ut_is_constant(to->duration))
        return running->ends + (to->duration.value - from->duration.value);
    return running->ends;
}

/* False if the action now needs a claim that is taken. */
static bool move_claim(ut_world *world, uint32_t slot, const ut_action *from, const ut_action *to) {
    ut_entity target = world->agents[slot].running.target;
    if (to->claim_key == from->claim_key)
        return true;
    if (to->claim) {
        uint32_t capacity = ut_is_constant(to->capacity) && to->capacity.value < UINT32_MAX
                                ? (uint32_t)to->capacity.value
                                : 1;
        if (ut_rivals(world, slot, to->claim_key, target) >= capacity)
            return false;
        ut_take_claim(world, slot, to->claim_key, target, capacity);
    }
    ut_relation *held = ut_find_claim(world, slot, from->claim_key, target);
    if (held && !ut_is_purpose_claim(world, held->key))
        ut_unrelate(world, held);
    return true;
}

/* Whether the running action goes on as that action of the new sources. */
static bool carry_on(ut_world *world, uint32_t slot, const ut_sources *sources, uint32_t action) {
    ut_running *running = &world->agents[slot].running;
    const ut_action *from = ut_running_action(running), *to = sources->brain->actions[action];
    if (ut_targets_points(running->sources, running->action) !=
            ut_targets_points(sources, action) ||
        !can_move_end(from, to) || !move_claim(world, slot, from, to))
        return false;
    ut_set_end(world, slot, moved_end(running, from, to));
    if (to->varies.commit != UT_NONE && from->varies.commit == UT_NONE)
        ut_set_commit(world, slot, from->commit);
    running->sources = sources;
    running->action = action;
    return true;
}

/* Whether the running action goes on when its agent gets the new sources. */
static bool move_action(ut_world *world, uint32_t slot, const ut_sources *sources) {
    const ut_running *running = &world->agents[slot].running;
    if (ut_runs_advert(running))
        return sources->brain->adverts;
    uint64_t name = ut_running_action(running)->key;
    ut_activity activity = ut_find_activity(world, sources, name, running->target);
    return activity.sources == sources && carry_on(world, slot, sources, activity.action);
}

static bool have_same_actions(const ut_brain *a, const ut_brain *b) {
    bool same = a->action_count == b->action_count;
    for (uint32_t i = 0; same && i < a->action_count; i++)
        same = a->actions[i]->key == b->actions[i]->key;
    return same;
}

static ut_status swap_adverts(ut_world *world, const ut_sources *from, const ut_sources *to,
                              ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_sources_check(to, error));
    if (!have_same_actions(from->brain, to->brain))
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "an offered brain can be swapped only for one with the same action names");
    size_t running = 0;
    for (uint32_t i = 0; i < world->order_count; i++)
        running += world->agents[world->order[i]].running.sources == from;
    ut_note_brain(world, to);
    if (!ut_make_room_for_changes(world, running, running, 2 * running))
        return ut_out_of_memory(error);
    ut_begin_stops(world);
    for (uint32_t i = 0; i < to->brain->action_count; i++)
        ut_record_arrival(world, to, i);
    UT_EACH_RELATION (relation, ut_relations_owned(&world->relations, world->advert_ring))
        if (relation->as.advert.sources == from)
            relation->as.advert.sources = to;
    world->adverts_changed = true;
    for (uint32_t i = 0; i < world->order_count; i++) {
        uint32_t slot = world->order[i];
        const ut_running *at = &world->agents[slot].running;
        if (at->sources == from && !carry_on(world, slot, to, at->action))
            ut_stop(world, slot, UT_CANCELLED);
        ut_move_purpose(world, slot, world->agents[slot].sources);
    }
    return ut_status_of_result(world, error);
}

/* Compares addresses only, since sources that the world does not use may have been destroyed. */
static bool is_advertised(ut_world *world, const ut_sources *sources) {
    UT_EACH_RELATION (relation, ut_relations_owned(&world->relations, world->advert_ring))
        if (relation->as.advert.sources == sources)
            return true;
    return false;
}

/* In the order added. */
static bool list_agents_of(ut_world *world, const ut_sources *from, uint32_t **slots,
                           uint32_t *count) {
    uint32_t capacity = 0;
    ut_arena_reset(&world->call_arena);
    for (uint32_t slot = 0; (slot = ut_world_next_of_brain(world, from, slot)) != 0;) {
        if (!ut_arena_reserve(&world->call_arena, slots, &capacity, (size_t)*count + 1,
                              sizeof slot))
            return false;
        (*slots)[(*count)++] = slot;
    }
    return ut_sort_slots(world, *slots, *count);
}

static bool make_room_to_move(ut_world *world, const uint32_t *slots, uint32_t count,
                              const ut_sources *to) {
    size_t events = 0, relations = 0;
    ut_note_brain(world, to);
    for (uint32_t i = 0; i < count; i++) {
        const ut_agent_state *agent = &world->agents[slots[i]];
        if (agent->running.sources) {
            events++;
            relations += agent->running.target != UT_NONE ? 2 : ut_stop_is_noted(agent);
        }
    }
    return ut_make_room_for_changes(world, count, events, relations) &&
           ut_index_reserve(&world->by_sources, &world->allocator, 1);
}

/* For an agent between two actions: the innermost of its groups that the new brain has. */
static uint32_t surviving_group(const ut_agent_state *agent, const ut_brain *to) {
    const ut_group *groups = agent->sources->brain->groups;
    uint32_t found = UT_NONE;
    for (uint32_t g = agent->group; g != UT_NONE && found == UT_NONE; g = groups[g].parent)
        found = ut_brain_find(to, UT_NAME_GROUP, groups[g].key);
    return found;
}

static void move_agent(ut_world *world, uint32_t slot, const ut_sources *to) {
    ut_agent_state *agent = &world->agents[slot];
    uint32_t group = UT_NONE;
    ut_move_purpose(world, slot, to);
    if (!agent->running.sources)
        group = surviving_group(agent, to->brain);
    else if (move_action(world, slot, to))
        group = ut_running_action(&agent->running)->group;
    else
        ut_stop(world, slot, UT_CANCELLED);
    const uint32_t kept = ut_leave_groups(world, slot, to->brain, group, UT_CANCELLED);
    if (world->has_varying_timers)
        ut_keep_cooldowns(world, slot, to->brain);
    ut_leave_brain(world, slot);
    ut_join_brain(world, slot, to);
    agent->group = group;
    ut_queue_entries(world, slot, kept);
}

ut_status ut_world_swap(ut_world *world, const ut_sources *from, const ut_sources *to,
                        ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    if (!to)
        return ut_check_agent_sources(to, error);
    if (from && to->brain->offered && from->brain->offered)
        return swap_adverts(world, from, to, error);
    UT_RETURN_UNLESS_OK(ut_check_agent_sources(to, error));
    if (from == to)
        return UT_OK;
    if (!ut_world_next_of_brain(world, from, 0) && is_advertised(world, from))
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "a brain that is advertised can be swapped only for another offered brain");
    uint32_t *slots = NULL, count = 0;
    if (!list_agents_of(world, from, &slots, &count) ||
        !make_room_to_move(world, slots, count, to) ||
        (count > 0 && !ut_record_swap(world, from, to)))
        return ut_out_of_memory(error);
    ut_begin_stops(world);
    for (uint32_t i = 0; i < count; i++)
        move_agent(world, slots[i], to);
    return ut_status_of_result(world, error);
}

ut_status ut_world_set_brain(ut_world *world, ut_agent agent, const ut_sources *sources,
                             ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    UT_RETURN_UNLESS_OK(ut_check_agent_sources(sources, error));
    if (sources == world->agents[agent.slot].sources)
        return UT_OK;
    if (!make_room_to_move(world, &agent.slot, 1, sources))
        return ut_out_of_memory(error);
    ut_record_arrival(world, sources, UT_NONE);
    ut_begin_stops(world);
    move_agent(world, agent.slot, sources);
    return ut_status_of_result(world, error);
}
