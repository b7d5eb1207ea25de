/* Hot reload. Timers and claims are kept by name already; only running actions need moving. */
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
    if (held)
        ut_unrelate(world, held);
    return true;
}

/* Whether the running action goes on under the new sources. */
static bool move_action(ut_world *world, uint32_t slot, const ut_sources *sources) {
    ut_running *running = &world->agents[slot].running;
    if (ut_runs_advert(running))
        return sources->brain->adverts;
    const ut_action *from = ut_running_action(running);
    ut_activity activity = ut_find_activity(world, sources, from->key, running->target);
    if (activity.sources != sources)
        return false;
    const ut_action *to = &sources->brain->actions[activity.action];
    if (!can_move_end(from, to) || !move_claim(world, slot, from, to))
        return false;
    ut_set_end(world, slot, moved_end(running, from, to));
    running->sources = sources;
    running->action = activity.action;
    return true;
}

ut_status ut_world_swap(ut_world *world, const ut_sources *from, const ut_sources *to,
                        ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    UT_RETURN_UNLESS_OK(ut_check_agent_sources(to, error));
    if (from == to)
        return UT_OK;
    size_t events = 0, relations = 0;
    for (uint32_t i = 0; i < world->order_count; i++) {
        const ut_agent_state *agent = &world->agents[world->order[i]];
        if (agent->sources == from && agent->running.sources) {
            events++;
            relations += agent->running.target != UT_NONE ? 2 : ut_stop_is_noted(agent);
        }
    }
    if (!ut_make_room(world, events, relations))
        return ut_out_of_memory(error);
    for (uint32_t i = 0; i < world->order_count; i++) {
        uint32_t slot = world->order[i];
        if (world->agents[slot].sources != from)
            continue;
        if (world->agents[slot].running.sources && !move_action(world, slot, to))
            ut_stop(world, slot, UT_CANCELLED);
        world->agents[slot].sources = to;
    }
    return UT_OK;
}
