/* Entering and leaving groups. An agent that runs an action is in just that action's groups, and
 * one whose action has ended stays in them until it is given something else. */
#include "world/state.h"

static const ut_group *innermost_group(const ut_world *world, uint32_t slot) {
    const ut_agent_state *agent = &world->agents[slot];
    return agent->group == UT_NONE ? NULL : &agent->sources->brain->groups[agent->group];
}

uint32_t ut_world_group_at(const ut_world *world, uint32_t slot, uint32_t depth) {
    const ut_group *inner = innermost_group(world, slot);
    return inner && depth <= inner->depth ? inner->nesting[depth] : UT_NONE;
}

static void leave_innermost(ut_world *world, uint32_t slot, ut_reason reason) {
    ut_queue_group_event(world, slot, UT_LEAVE, world->agents[slot].group, reason);
    world->agents[slot].group = innermost_group(world, slot)->parent;
}

static uint32_t count_shared(const ut_world *world, uint32_t slot, const ut_brain *brain,
                             uint32_t group) {
    const ut_group *own = world->agents[slot].sources->brain->groups;
    uint32_t depth = 0;
    for (; group != UT_NONE && depth <= brain->groups[group].depth; depth++) {
        const uint32_t present = ut_world_group_at(world, slot, depth);
        if (present == UT_NONE ||
            own[present].key != brain->groups[brain->groups[group].nesting[depth]].key)
            break;
    }
    return depth;
}

uint32_t ut_leave_groups(ut_world *world, uint32_t slot, const ut_brain *brain, uint32_t group,
                         ut_reason reason) {
    if (world->agents[slot].group == UT_NONE)
        return 0;
    const uint32_t kept = count_shared(world, slot, brain, group);
    for (const ut_group *inner; (inner = innermost_group(world, slot)) && inner->depth >= kept;) {
        ut_start_group_timer(world, slot, inner);
        leave_innermost(world, slot, reason);
    }
    return kept;
}

void ut_cancel_groups(ut_world *world, uint32_t slot) {
    ut_leave_groups(world, slot, NULL, UT_NONE, UT_CANCELLED);
}

void ut_leave_groups_without_timers(ut_world *world, uint32_t slot, ut_reason reason) {
    while (world->agents[slot].group != UT_NONE)
        leave_innermost(world, slot, reason);
}

void ut_queue_entries(ut_world *world, uint32_t slot, uint32_t kept) {
    for (uint32_t group; (group = ut_world_group_at(world, slot, kept)) != UT_NONE; kept++)
        ut_queue_group_event(world, slot, UT_ENTER, group, UT_DONE);
}
