/* Claims. An agent holds one until its running action stops. */
#include "world/state.h"

ut_relation *ut_find_claim(const ut_world *world, uint32_t slot, uint64_t claim, ut_entity object) {
    ut_relation_key key = {UT_RELATION_CLAIM, slot, claim, object};
    return ut_relations_find(&world->relations, key);
}

void ut_take_claim(ut_world *world, uint32_t slot, uint64_t claim, ut_entity object,
                   uint32_t capacity) {
    UT_ASSERT(world->agents[slot].running.sources && capacity > 0);
    ut_relate(world, (ut_relation_key){UT_RELATION_CLAIM, slot, claim, object})->number = capacity;
}

/* A holder counts no more rivals than its claim was granted with, so that an agent who is forced in
 * beyond the capacity does not drive it out. */
uint32_t ut_rivals(const ut_world *world, uint32_t slot, uint64_t claim, ut_entity object) {
    uint32_t holders = ut_relations_holders(&world->relations, claim, object);
    if (holders == 0 || !world->agents[slot].running.sources)
        return holders;
    const ut_relation *own = ut_find_claim(world, slot, claim, object);
    return own ? (holders < own->number ? holders : own->number) - 1 : holders;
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
