/* The agents of each brain are in a ring, so that a swap costs only its own. An index finds one of
 * them by their sources. */
#include "world/state.h"

static uint32_t hash_of_sources(const ut_sources *sources) {
    return (uint32_t)(ut_address_key(sources) >> 1);
}

/* The slot of the agent that the index has for those sources, or 0. */
static uint32_t first_agent_of(const ut_world *world, const ut_sources *sources) {
    uint32_t hash = hash_of_sources(sources), cursor = hash, slot = 0;
    do
        slot = ut_index_next(&world->by_sources, hash, &cursor);
    while (slot && world->agents[slot].sources != sources);
    return slot;
}

void ut_join_brain(ut_world *world, uint32_t slot, const ut_sources *sources) {
    ut_agent_state *agents = world->agents;
    const uint32_t first = first_agent_of(world, sources);
    if (!first)
        ut_index_add(&world->by_sources, hash_of_sources(sources), slot);
    const uint32_t next = first ? first : slot,
                   previous = first ? agents[first].previous_alike : slot;
    agents[slot].sources = sources;
    agents[slot].next_alike = next;
    agents[slot].previous_alike = previous;
    agents[previous].next_alike = agents[next].previous_alike = slot;
}

void ut_leave_brain(ut_world *world, uint32_t slot) {
    const ut_agent_state *agent = &world->agents[slot];
    world->agents[agent->previous_alike].next_alike = agent->next_alike;
    world->agents[agent->next_alike].previous_alike = agent->previous_alike;
    if (first_agent_of(world, agent->sources) != slot)
        return;
    ut_index_remove(&world->by_sources, hash_of_sources(agent->sources), slot);
    if (agent->next_alike != slot)
        ut_index_add(&world->by_sources, hash_of_sources(agent->sources), agent->next_alike);
}

uint32_t ut_world_next_of_brain(const ut_world *world, const ut_sources *sources, uint32_t slot) {
    const uint32_t first = first_agent_of(world, sources);
    if (!slot)
        return first;
    const uint32_t next = world->agents[slot].next_alike;
    return next == first ? 0 : next;
}
