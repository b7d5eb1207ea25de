/* Hot reload. Timers and claims are kept by name already; only running actions need moving. */
#include "base/strict.h"

#include "world/world.h"

/* A duration that an input gives is known only at a start. */
static bool keeps_time(const ut_action *old, const ut_action *heir) {
    return !heir->timed || old->timed || ut_is_constant(heir->duration);
}

static void retime(ut_world *world, uint32_t slot, const ut_action *old, const ut_action *heir) {
    ut_member *member = &world->members[slot];
    if (!heir->timed)
        member->ends = UT_INFINITY;
    else if (!old->timed)
        member->ends = member->started + heir->duration.value;
    else if (ut_is_constant(old->duration) && ut_is_constant(heir->duration))
        member->ends += heir->duration.value - old->duration.value;
    world->agendas[slot].alarm = world->polled ? -UT_INFINITY : member->ends;
}

/* False if the action now needs a claim that is taken. */
static bool move_claim(ut_world *world, uint32_t slot, const ut_action *old,
                       const ut_action *heir) {
    ut_entity target = world->members[slot].target;
    if (heir->claim_key == old->claim_key)
        return true;
    if (heir->claim) {
        uint32_t capacity = ut_is_constant(heir->capacity) && heir->capacity.value < UINT32_MAX
                                ? (uint32_t)heir->capacity.value
                                : 1;
        if (ut_rivals(world, slot, heir->claim_key, target) >= capacity)
            return false;
        ut_take_claim(world, slot, heir->claim_key, target, capacity);
    }
    ut_record *held = ut_records_find(
        &world->records, (ut_record_key){UT_RECORD_CLAIM, slot, old->claim_key, target});
    if (held)
        ut_forget(world, held);
    return true;
}

/* Whether the running action goes on under the new brain. */
static bool move_action(ut_world *world, uint32_t slot, const ut_sources *to) {
    ut_member *member = &world->members[slot];
    if (member->doing != member->sources)
        return to->brain->adverts;
    const ut_action *old = ut_running(member);
    ut_activity activity = ut_find_activity(world, to, old->key, member->target);
    if (activity.sources != to)
        return false;
    const ut_action *heir = &to->brain->actions[activity.action];
    if (!keeps_time(old, heir) || !move_claim(world, slot, old, heir))
        return false;
    retime(world, slot, old, heir);
    member->doing = to;
    member->action = activity.action;
    return true;
}

static bool is_moving(const ut_world *world, uint32_t slot, const ut_sources *from) {
    return world->members[slot].sources == from && !(world->agendas[slot].flags & UT_AGENT_GONE);
}

ut_status ut_world_swap(ut_world *world, const ut_sources *from, const ut_sources *to,
                        ut_error *error) {
    ut_status status = ut_world_ready(world, error);
    if (status != UT_OK || (status = ut_check_agent_sources(to, error)) != UT_OK || from == to)
        return status;
    size_t events = 0, records = 0;
    for (uint32_t i = 0; i < world->order_count; i++) {
        const ut_member *member = &world->members[world->order[i]];
        if (is_moving(world, world->order[i], from) && member->doing) {
            events++;
            records += member->target != UT_NONE ? 2 : ut_is_remembered(member);
        }
    }
    if (!ut_make_room(world, events, records))
        return ut_out_of_memory(error);
    for (uint32_t i = 0; i < world->order_count; i++) {
        uint32_t slot = world->order[i];
        if (!is_moving(world, slot, from))
            continue;
        if (world->members[slot].doing && !move_action(world, slot, to))
            ut_stop(world, slot, UT_CANCELLED);
        world->members[slot].sources = to;
    }
    return UT_OK;
}
