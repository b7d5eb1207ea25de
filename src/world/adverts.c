/* What objects offer. The relations are the truth; the scorer's lists are made from them when they
 * have changed, so advertising costs no compilation and no search. */
#include "world/state.h"

ut_relation *ut_find_advert(const ut_world *world, ut_entity object, uint64_t name) {
    return ut_relations_find(&world->relations,
                             (ut_relation_key){UT_RELATION_ADVERT, 0, name, object});
}

ut_activity ut_find_advertised(const ut_world *world, const ut_sources *sources, uint64_t name,
                               ut_entity target) {
    const ut_relation *found = sources->brain->adverts ? ut_find_advert(world, target, name) : NULL;
    return found ? ut_activity_of(found->as.advert.sources, found->as.advert.action, target)
                 : ut_activity_of(NULL, UT_NONE, UT_NONE);
}

ut_activity ut_find_activity(const ut_world *world, const ut_sources *sources, uint64_t name,
                             ut_entity target) {
    const ut_brain *brain = sources->brain;
    for (uint32_t i = 0; i < brain->action_count; i++)
        if (brain->actions[i]->key == name && brain->actions[i]->targeted == (target != UT_NONE))
            return ut_activity_of(sources, i, target);
    return ut_find_advertised(world, sources, name, target);
}

uint32_t ut_activity_number(const ut_world *world, const ut_brain *brain, ut_activity activity) {
    UT_ASSERT(!world->adverts_changed);
    if (!activity.sources->brain->offered)
        return activity.action;
    uint64_t name = activity.sources->brain->actions[activity.action]->key;
    return brain->action_count + ut_find_advert(world, activity.target, name)->number;
}

ut_activity ut_numbered_activity(const ut_world *world, const ut_sources *sources,
                                 ut_choice choice) {
    if (choice.action == UT_NONE)
        return ut_activity_of(NULL, UT_NONE, UT_NONE);
    if (choice.action < sources->brain->action_count)
        return ut_activity_of(sources, choice.action, choice.target);
    const ut_advert *advert = &world->adverts[choice.action - sources->brain->action_count];
    return ut_activity_of(advert->sources, advert->action, choice.target);
}

/* Numbers the distinct actions by their oldest advert, and counts the objects of each. */
static bool number_adverts(ut_world *world) {
    ut_arena *arena = &world->advert_arena;
    ut_memo numbers = {0};
    uint32_t capacity = 0;
    UT_EACH_RELATION (relation, ut_relations_owned(&world->relations, world->advert_ring)) {
        ut_advert advert = {relation->as.advert.sources, relation->as.advert.action, NULL, 0};
        uint32_t number = ut_memo_number(&numbers, arena, (uintptr_t)advert.sources, advert.action);
        if (!number || !ut_arena_reserve(arena, &world->adverts, &capacity, number, sizeof advert))
            return false;
        if (number > world->advert_count) {
            const ut_action *action = advert.sources->brain->actions[advert.action];
            world->adverts[world->advert_count++] = advert;
            world->adverts_claim |= action->claim != NULL;
            world->adverts_plan |= action->conditions != NULL;
        }
        relation->number = number - 1;
        world->adverts[relation->number].count++;
    }
    return true;
}

static bool list_advertisers(ut_world *world) {
    ut_arena *arena = &world->advert_arena;
    ut_entity **ends = ut_take(arena, world->advert_count, sizeof *ends);
    for (uint32_t i = 0; ends && i < world->advert_count; i++)
        world->adverts[i].objects = ends[i] =
            ut_take(arena, world->adverts[i].count, sizeof(ut_entity));
    if (!ends || arena->failed)
        return false;
    UT_EACH_RELATION (relation, ut_relations_owned(&world->relations, world->advert_ring))
        *ends[relation->number]++ = relation->key.object;
    return true;
}

bool ut_refresh_adverts(ut_world *world) {
    if (!world->adverts_changed)
        return true;
    ut_arena_reset(&world->advert_arena);
    world->advert_count = 0;
    world->adverts_claim = world->adverts_plan = false;
    world->adverts_changed = !number_adverts(world) || !list_advertisers(world);
    return !world->adverts_changed;
}

static bool is_at_advert(const ut_running *running, uint64_t name) {
    return ut_runs_advert(running) && (name == 0 || ut_running_action(running)->key == name);
}

static bool is_lost(const ut_world *world, const ut_relation *relation, bool only_adverts,
                    uint64_t name) {
    if (relation->key.kind == UT_RELATION_PURPOSE)
        return !only_adverts || (relation->number && (name == 0 || relation->key.name == name));
    if (relation->key.kind != UT_RELATION_TARGET)
        return false;
    const ut_agent_state *agent = &world->agents[relation->key.slot];
    /* An agent that is its own target stops as removed, not as having lost itself. */
    return only_adverts ? is_at_advert(&agent->running, name)
                        : agent->entity != relation->key.object;
}

typedef struct slot_list {
    uint32_t *slots, count, capacity;
} slot_list;

bool ut_lose_target(ut_world *world, ut_entity object, bool only_adverts, uint64_t name) {
    ut_arena *arena = &world->call_arena;
    slot_list stopping = {0}, pursuing = {0};
    ut_arena_reset(arena);
    UT_EACH_RELATION (relation, ut_relations_about(&world->relations, object)) {
        slot_list *list = relation->key.kind == UT_RELATION_PURPOSE ? &pursuing : &stopping;
        if (!is_lost(world, relation, only_adverts, name))
            continue;
        if (!ut_arena_reserve(arena, &list->slots, &list->capacity, (size_t)list->count + 1,
                              sizeof *list->slots))
            return false;
        list->slots[list->count++] = relation->key.slot;
    }
    const uint32_t count = stopping.count;
    if (!ut_sort_slots(world, stopping.slots, count) ||
        !ut_make_room_for_changes(world, (size_t)count + 1, (size_t)count + 1,
                                  (size_t)count + UT_RELATIONS_PER_PUT))
        return false;
    for (uint32_t i = 0; i < count; i++)
        ut_stop(world, stopping.slots[i], UT_TARGET_LOST);
    for (uint32_t i = 0; i < pursuing.count; i++)
        ut_lose_purpose(world, pursuing.slots[i]);
    return true;
}

ut_status ut_world_advertise(ut_world *world, ut_entity object, const ut_sources *sources,
                             uint32_t action, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    if (object == UT_NONE || !sources || !sources->brain->offered)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "an advert needs an object and the sources of a brain that is offered");
    if (action >= sources->brain->action_count)
        return ut_fail(error, UT_BAD_ARGUMENT, "the offered brain has no action %lu",
                       (unsigned long)action);
    UT_RETURN_UNLESS_OK(ut_sources_check(sources, error));
    ut_relation_key key = {UT_RELATION_ADVERT, 0, sources->brain->actions[action]->key, object};
    ut_relation *relation = ut_relations_find(&world->relations, key);
    if (relation && relation->as.advert.sources == sources)
        return UT_OK;
    ut_begin_stops(world);
    if (relation ? !ut_lose_target(world, object, true, key.name)
                 : !ut_make_room(world, 0, UT_RELATIONS_PER_PUT))
        return ut_out_of_memory(error);
    ut_note_brain(world, sources);
    ut_record_arrival(world, sources, action);
    relation = ut_relate(world, key);
    relation->as.advert.sources = sources;
    relation->as.advert.action = action;
    return ut_status_of_result(world, error);
}

ut_status ut_world_withdraw(ut_world *world, ut_entity object, const char *action,
                            ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    uint64_t name = action ? ut_name_key(action) : 0;
    ut_begin_stops(world);
    if (!ut_lose_target(world, object, true, name))
        return ut_out_of_memory(error);
    UT_EACH_RELATION (relation, ut_relations_about(&world->relations, object))
        if (relation->key.kind == UT_RELATION_ADVERT && (name == 0 || relation->key.name == name))
            ut_unrelate(world, relation);
    return ut_status_of_result(world, error);
}
