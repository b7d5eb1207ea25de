/* Who is in a world: adding, finding and removing agents. */
#include "base/strict.h"

#include "world/world.h"

static ut_status refuse_null(ut_error *error) {
    return ut_fail(error, UT_BAD_ARGUMENT, "the world is NULL; make one with ut_world_create");
}

static ut_status check_handle(const ut_world *world, ut_agent agent, ut_error *error) {
    if (!world)
        return refuse_null(error);
    if (agent.slot == 0 || agent.slot > world->last_slot ||
        world->members[agent.slot].generation != agent.generation ||
        world->agendas[agent.slot].flags & UT_AGENT_GONE)
        return ut_fail(error, UT_STALE, "the agent has been removed, or was never in this world");
    return UT_OK;
}

ut_status ut_world_ready(const ut_world *world, ut_error *error) {
    if (!world)
        return refuse_null(error);
    if (world->phase != UT_IDLE)
        return ut_fail(error, UT_BUSY,
                       "the world is deciding, so it cannot be changed; wait until the tick ends");
    return UT_OK;
}

ut_status ut_agent_ready(const ut_world *world, ut_agent agent, ut_error *error) {
    ut_status status = ut_world_ready(world, error);
    return status == UT_OK ? check_handle(world, agent, error) : status;
}

ut_status ut_check_agent_sources(const ut_sources *sources, ut_error *error) {
    if (!sources)
        return ut_fail(error, UT_BAD_ARGUMENT, "an agent's sources must not be NULL");
    if (sources->brain->offered)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "an offered brain cannot run an agent; give it to ut_world_advertise");
    return ut_sources_check(sources, error);
}

static uint32_t hash_of(ut_entity entity) {
    return (uint32_t)ut_mix(entity);
}

uint32_t ut_slot_of(const ut_world *world, ut_entity entity) {
    uint32_t hash = hash_of(entity), cursor = hash, slot = 0;
    do
        slot = ut_index_next(&world->by_entity, hash, &cursor);
    while (slot && world->members[slot].entity != entity);
    return slot;
}

ut_agent ut_world_find(const ut_world *world, ut_entity entity) {
    uint32_t slot = world ? ut_slot_of(world, entity) : 0;
    return (ut_agent){slot, slot ? world->members[slot].generation : 0};
}

void ut_reclaim_slots(ut_world *world) {
    if (world->gone == 0)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->queue_count; i++)
        if (!(world->agendas[world->queue[i]].flags & UT_AGENT_GONE))
            world->queue[kept++] = world->queue[i];
    world->queue_count = kept;
    if (world->event_count > 0)
        return;
    kept = 0;
    for (uint32_t i = 0; i < world->order_count; i++) {
        uint32_t slot = world->order[i];
        ut_agenda *agenda = &world->agendas[slot];
        if (agenda->flags & UT_AGENT_GONE) {
            agenda->place = world->spare_slot;
            world->spare_slot = slot;
        } else {
            agenda->place = kept;
            world->order[kept++] = slot;
        }
    }
    world->order_count = kept;
    world->gone = 0;
}

ut_agent_def ut_default_agent_def(const ut_sources *sources, ut_entity entity) {
    return (ut_agent_def){.sources = sources, .entity = entity, .id = entity};
}

static ut_status check_def(const ut_world *world, const ut_agent_def *def, ut_error *error) {
    if (!def || def->entity == UT_NONE)
        return ut_fail(error, UT_BAD_ARGUMENT, "an agent needs a definition and an entity");
    if (!ut_is_finite(def->interval) || def->interval < 0 || def->interval > UT_MAX_NUMBER)
        return ut_fail(error, UT_BAD_DEFINITION,
                       "agent %lu: interval must be from 0 to 1e15, got %g",
                       (unsigned long)def->entity, def->interval);
    if (ut_slot_of(world, def->entity))
        return ut_fail(error, UT_BAD_ARGUMENT, "agent %lu is already in the world; remove it first",
                       (unsigned long)def->entity);
    if (world->by_entity.count >= UT_MAX_AGENTS)
        return ut_fail(error, UT_BAD_ARGUMENT, "a world holds at most %d agents", UT_MAX_AGENTS);
    return ut_check_agent_sources(def->sources, error);
}

static bool reserve_agent(ut_world *world) {
    const ut_allocator *allocator = &world->allocator;
    size_t slots = (size_t)world->last_slot + (world->spare_slot ? 1 : 2);
    return ut_grow(allocator, &world->members, &world->member_capacity, slots, sizeof(ut_member)) &&
           ut_grow(allocator, &world->agendas, &world->agenda_capacity, slots, sizeof(ut_agenda)) &&
           ut_grow(allocator, &world->order, &world->order_capacity, slots, sizeof(uint32_t)) &&
           ut_grow(allocator, &world->queue, &world->queue_capacity, slots, sizeof(uint32_t)) &&
           ut_index_reserve(&world->by_entity, allocator, 1);
}

/* Multiples of the golden ratio spread evenly over 0..1, however many agents come. */
static double next_stagger(ut_world *world) {
    return (double)(world->staggered++ * UINT64_C(0x9E3779B97F4A7C15) >> 11) * 0x1p-53;
}

ut_status ut_world_add(ut_world *world, const ut_agent_def *def, ut_agent *agent, ut_error *error) {
    if (agent)
        *agent = (ut_agent){0, 0};
    ut_status status = ut_world_ready(world, error);
    if (status != UT_OK || (status = check_def(world, def, error)) != UT_OK)
        return status;
    if (world->gone > world->order_count / 2 && world->event_count == 0)
        ut_reclaim_slots(world);
    if (!reserve_agent(world))
        return ut_out_of_memory(error);

    uint32_t slot = world->spare_slot, generation = 1;
    if (slot) {
        world->spare_slot = world->agendas[slot].place;
        generation = world->members[slot].generation + 1;
    } else {
        slot = ++world->last_slot;
    }
    world->members[slot] = (ut_member){.sources = def->sources,
                                       .entity = def->entity,
                                       .target = UT_NONE,
                                       .action = UT_NONE,
                                       .generation = generation,
                                       .id = def->id,
                                       .interval = def->interval,
                                       .drawn_at = UT_INFINITY};
    ut_agenda *agenda = &world->agendas[slot];
    *agenda = (ut_agenda){.alarm = UT_INFINITY, .place = world->order_count};
    if (def->interval > 0) {
        agenda->next = next_stagger(world);
        agenda->flags = UT_AGENT_WOKEN | UT_AGENT_FRESH;
    }
    world->order[world->order_count++] = slot;
    ut_index_add(&world->by_entity, hash_of(def->entity), slot);
    if (agent)
        *agent = (ut_agent){slot, generation};
    return UT_OK;
}

ut_status ut_world_remove(ut_world *world, ut_entity entity, ut_error *error) {
    ut_status status = ut_world_ready(world, error);
    if (status != UT_OK)
        return status;
    uint32_t slot = ut_slot_of(world, entity);
    if (!ut_lose_target(world, entity, false, 0))
        return ut_out_of_memory(error);
    if (slot) {
        ut_abandon(world, slot, UT_REMOVED);
        ut_forget_agent(world, slot);
        ut_index_remove(&world->by_entity, hash_of(entity), slot);
        world->agendas[slot].flags = UT_AGENT_GONE;
        world->gone++;
    }
    ut_records *records = &world->records;
    ut_walk walk = ut_walk_from(records, UT_BY_OBJECT, ut_records_about(records, entity));
    for (ut_record *record; (record = ut_walk_next(&walk)) != NULL;)
        ut_forget(world, record);
    return UT_OK;
}

ut_status ut_world_current(const ut_world *world, ut_agent agent, ut_activity *activity,
                           float *score, ut_error *error) {
    ut_status status = check_handle(world, agent, error);
    if (status != UT_OK)
        return status;
    const ut_member *member = &world->members[agent.slot];
    if (activity)
        *activity = ut_activity_of(member->doing, member->action, member->target);
    if (score)
        *score = member->score;
    return UT_OK;
}

ut_status ut_world_wake(ut_world *world, ut_agent agent, ut_error *error) {
    ut_status status = ut_agent_ready(world, agent, error);
    if (status == UT_OK)
        world->agendas[agent.slot].flags |= UT_AGENT_WOKEN;
    return status;
}
