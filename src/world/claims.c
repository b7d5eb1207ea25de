/* Claims. An agent holds one until its running action stops, or while it is its purpose's. An
 * object's are in its ring, oldest first. */
#include "base/strict.h"

#include "world/state.h"

ut_relation *ut_find_claim(const ut_world *world, uint32_t slot, uint64_t claim, ut_entity object) {
    ut_relation_key key = {UT_RELATION_CLAIM, slot, claim, object};
    return ut_relations_find(&world->relations, key);
}

void ut_take_claim(ut_world *world, uint32_t slot, uint64_t claim, ut_entity object,
                   uint32_t capacity) {
    UT_ASSERT((world->agents[slot].running.sources || ut_find_purpose(world, slot)) &&
              capacity > 0);
    ut_relate(world, (ut_relation_key){UT_RELATION_CLAIM, slot, claim, object})->number = capacity;
}

/* A holder counts no more rivals than its claim was granted with, so that an agent who is forced in
 * beyond the capacity does not drive it out. */
uint32_t ut_rivals(const ut_world *world, uint32_t slot, uint64_t claim, ut_entity object) {
    uint32_t holders = ut_relations_holders(&world->relations, claim, object);
    if (holders == 0 || !world->agents[slot].relations)
        return holders;
    const ut_relation *own = ut_find_claim(world, slot, claim, object);
    return own ? (holders < own->number ? holders : own->number) - 1 : holders;
}

ut_claim_age ut_claim_age_of(const ut_world *world, uint32_t slot) {
    return (ut_claim_age){world->agents[slot].running.started, world->schedules[slot].place, slot};
}

bool ut_seems_older(const void *a, const void *b) {
    const ut_claim_age *first = a, *second = b;
    return first->started != second->started ? first->started < second->started
                                             : first->place < second->place;
}

ut_status ut_world_claim(ut_world *world, ut_agent agent, ut_entity object, const char *claim,
                         uint32_t capacity, bool *granted, ut_error *error) {
    if (granted)
        *granted = false;
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    if (!claim || !granted || object == UT_NONE)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_world_claim needs an object, a name and granted");
    uint64_t name = ut_name_key(claim);
    *granted = ut_find_claim(world, agent.slot, name, object) != NULL;
    if (*granted || !world->agents[agent.slot].running.sources ||
        ut_rivals(world, agent.slot, name, object) >= capacity)
        return UT_OK;
    if (!ut_make_room(world, 0, UT_RELATIONS_PER_PUT))
        return ut_out_of_memory(error);
    ut_take_claim(world, agent.slot, name, object, capacity);
    *granted = true;
    return UT_OK;
}

ut_status ut_world_release(ut_world *world, ut_agent agent, ut_entity object, const char *claim,
                           bool *released, ut_error *error) {
    if (released)
        *released = false;
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    if (!claim || object == UT_NONE)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_release needs an object and a name");
    ut_relation *held = ut_find_claim(world, agent.slot, ut_name_key(claim), object);
    if (!held || ut_is_action_claim(world, held->key) || ut_is_purpose_claim(world, held->key))
        return UT_OK;
    ut_unrelate(world, held);
    if (released)
        *released = true;
    return UT_OK;
}

/* An agent that holds several claims on an object is listed for the oldest. */
static bool is_holders_oldest(const ut_world *world, const ut_relation *claim) {
    UT_EACH_RELATION (other, ut_agent_relations(world, claim->key.slot))
        if (other->key.kind == UT_RELATION_CLAIM && other->key.object == claim->key.object)
            return other == claim;
    return false;
}

uint32_t ut_world_holders(ut_world *world, ut_entity object, const char *claim, ut_entity *holders,
                          uint32_t capacity) {
    if (!world)
        return 0;
    /* A callback may be on any thread, and no result may depend on that. */
    if (!ut_world_is_busy(world))
        world->saves_claim_order = true;
    const uint64_t name = claim ? ut_name_key(claim) : 0;
    uint32_t count = 0;
    UT_EACH_RELATION (relation, ut_relations_about(&world->relations, object)) {
        if (relation->key.kind != UT_RELATION_CLAIM ||
            (claim ? relation->key.name != name : !is_holders_oldest(world, relation)))
            continue;
        if (holders && count < capacity)
            holders[count] = world->agents[relation->key.slot].entity;
        count++;
    }
    return count;
}
