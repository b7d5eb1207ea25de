/* Who is in a world: adding, finding and removing agents. */
#include "base/strict.h"

#include "base/sort.h"
#include "world/state.h"

ut_status ut_check_agent_sources(const ut_sources *sources, ut_error *error) {
    if (!sources)
        return ut_fail(error, UT_BAD_ARGUMENT, "an agent's sources must not be NULL");
    if (sources->brain->offered)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "an offered brain cannot run an agent; give it to ut_world_advertise");
    return ut_sources_check(sources, error);
}

static uint32_t hash_of_entity(ut_entity entity) {
    return (uint32_t)ut_mix(entity);
}

uint32_t ut_slot_of(const ut_world *world, ut_entity entity) {
    uint32_t hash = hash_of_entity(entity), cursor = hash, slot = 0;
    do
        slot = ut_index_next(&world->by_entity, hash, &cursor);
    while (slot && world->agents[slot].entity != entity);
    return slot;
}

ut_agent ut_world_agent(const ut_world *world, uint64_t slot) {
    if (slot == 0 || slot > world->last_slot)
        return (ut_agent){0, 0};
    return (ut_agent){(uint32_t)slot, world->agents[slot].generation};
}

ut_agent ut_world_find(const ut_world *world, ut_entity entity) {
    return ut_world_agent(world, world ? ut_slot_of(world, entity) : 0);
}

bool ut_world_refers_to(const ut_world *world, ut_entity entity) {
    return ut_slot_of(world, entity) || ut_relations_about(&world->relations, entity).next;
}

void ut_reclaim_slots(ut_world *world) {
    if (world->removed_count == 0)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->queue_count; i++)
        if (!ut_is_removed(world, world->queue[i]))
            world->queue[kept++] = world->queue[i];
    world->queue_count = kept;
    if (world->event_count > 0)
        return;
    kept = 0;
    for (uint32_t i = 0; i < world->order_count; i++) {
        uint32_t slot = world->order[i];
        if (ut_is_removed(world, slot)) {
            world->schedules[slot].place = world->spare_slot;
            world->spare_slot = slot;
        } else {
            world->schedules[slot].place = kept;
            world->order[kept++] = slot;
        }
    }
    world->order_count = kept;
    world->removed_count = 0;
}

static bool is_earlier_place(const void *a, const void *b) {
    return *(const uint32_t *)a < *(const uint32_t *)b;
}

bool ut_sort_slots(ut_world *world, uint32_t *slots, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        slots[i] = world->schedules[slots[i]].place;
    const bool sorted = ut_sort(&world->call_arena, slots, count, sizeof *slots, is_earlier_place);
    for (uint32_t i = 0; i < count; i++)
        slots[i] = world->order[slots[i]];
    return sorted;
}

ut_agent_def ut_default_agent_def(const ut_sources *sources, ut_entity entity) {
    return (ut_agent_def){.sources = sources, .entity = entity, .id = entity};
}

ut_status ut_check_interval(ut_entity entity, double interval, ut_error *error) {
    if (ut_is_time_span(interval))
        return UT_OK;
    return ut_fail(error, UT_BAD_DEFINITION, "agent %lu: interval must be from 0 to 1e15, got %g",
                   (unsigned long)entity, interval);
}

static ut_status check_agent_def(const ut_world *world, const ut_agent_def *def, ut_error *error) {
    if (!def || def->entity == UT_NONE)
        return ut_fail(error, UT_BAD_ARGUMENT, "an agent needs a definition and an entity");
    UT_RETURN_UNLESS_OK(ut_check_interval(def->entity, def->interval, error));
    if (ut_slot_of(world, def->entity))
        return ut_fail(error, UT_BAD_ARGUMENT, "agent %lu is already in the world; remove it first",
                       (unsigned long)def->entity);
    if (world->by_entity.count >= UT_MAX_AGENTS)
        return ut_fail(error, UT_BAD_ARGUMENT, "a world holds at most %d agents", UT_MAX_AGENTS);
    return ut_check_agent_sources(def->sources, error);
}

static bool reserve_agent(ut_world *world) {
    const ut_allocator *from = &world->allocator;
    size_t slots = (size_t)world->last_slot + (world->spare_slot ? 1 : 2);
    return ut_grow(from, &world->agents, &world->agent_capacity, slots, sizeof(ut_agent_state)) &&
           ut_grow(from, &world->schedules, &world->schedule_capacity, slots,
                   sizeof(ut_schedule)) &&
           ut_grow(from, &world->order, &world->order_capacity, slots, sizeof(uint32_t)) &&
           ut_grow(from, &world->queue, &world->queue_capacity, slots, sizeof(uint32_t)) &&
           ut_index_reserve(&world->by_entity, from, 1) &&
           ut_index_reserve(&world->by_sources, from, 1);
}

/* Multiples of the golden ratio spread evenly over 0..1, however many agents come. */
void ut_stagger(ut_world *world, uint32_t slot) {
    ut_schedule *schedule = &world->schedules[slot];
    schedule->next_decision =
        (double)(world->staggered++ * UINT64_C(0x9E3779B97F4A7C15) >> 11) * 0x1p-53;
    schedule->flags |= UT_AGENT_WOKEN | UT_AGENT_NEW;
}

ut_status ut_world_add(ut_world *world, const ut_agent_def *def, ut_agent *agent, ut_error *error) {
    if (agent)
        *agent = (ut_agent){0, 0};
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    UT_RETURN_UNLESS_OK(check_agent_def(world, def, error));
    if (world->removed_count > world->order_count / 2 && world->event_count == 0)
        ut_reclaim_slots(world);
    if (!reserve_agent(world))
        return ut_out_of_memory(error);

    uint32_t slot = world->spare_slot, generation = 1;
    if (slot) {
        world->spare_slot = world->schedules[slot].place;
        generation = world->agents[slot].generation + 1;
    } else {
        slot = ++world->last_slot;
    }
    world->agents[slot] = (ut_agent_state){.entity = def->entity,
                                           .generation = generation,
                                           .id = def->id,
                                           .interval = def->interval,
                                           .epoch_started = UT_INFINITY,
                                           .running = UT_NOT_RUNNING,
                                           .group = UT_NONE};
    ut_note_brain(world, def->sources);
    ut_record_arrival(world, def->sources, UT_NONE);
    ut_join_brain(world, slot, def->sources);
    world->schedules[slot] = (ut_schedule){.next_update = UT_INFINITY, .place = world->order_count};
    if (def->interval > 0)
        ut_stagger(world, slot);
    world->order[world->order_count++] = slot;
    ut_index_add(&world->by_entity, hash_of_entity(def->entity), slot);
    if (agent)
        *agent = (ut_agent){slot, generation};
    return UT_OK;
}

ut_status ut_world_remove(ut_world *world, ut_entity entity, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    uint32_t slot = ut_slot_of(world, entity);
    ut_begin_stops(world);
    if (!ut_lose_target(world, entity, false, 0))
        return ut_out_of_memory(error);
    if (slot) {
        ut_stop_without_timers(world, slot, UT_REMOVED);
        ut_leave_groups_without_timers(world, slot, UT_REMOVED);
        ut_unrelate_all(world, ut_agent_relations(world, slot));
        ut_index_remove(&world->by_entity, hash_of_entity(entity), slot);
        ut_leave_brain(world, slot);
        world->schedules[slot].flags = UT_AGENT_REMOVED;
        world->removed_count++;
    }
    ut_unrelate_all(world, ut_relations_about(&world->relations, entity));
    if (slot && world->recorder)
        ut_record_removal(world, slot);
    return ut_status_of_result(world, error);
}
