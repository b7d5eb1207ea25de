/* What objects offer. The records are the truth; the scorer's lists are made from them when they
 * have changed, so advertising costs no compilation and no search. */
#include "base/sort.h"
#include "world/world.h"

ut_record *ut_find_advert(const ut_world *world, ut_entity object, uint64_t name) {
    return ut_records_find(&world->records, (ut_record_key){UT_RECORD_ADVERT, 0, name, object});
}

ut_activity ut_find_activity(const ut_world *world, const ut_sources *sources, uint64_t name,
                             ut_entity target) {
    const ut_brain *brain = sources->brain;
    for (uint32_t i = 0; i < brain->action_count; i++)
        if (brain->actions[i].key == name && brain->actions[i].targeted == (target != UT_NONE))
            return ut_activity_of(sources, i, target);
    const ut_record *record = brain->adverts ? ut_find_advert(world, target, name) : NULL;
    if (!record)
        return ut_activity_of(NULL, UT_NONE, UT_NONE);
    return ut_activity_of(record->as.advert.sources, record->as.advert.action, target);
}

uint32_t ut_activity_number(const ut_world *world, const ut_brain *brain, ut_activity activity) {
    if (!activity.sources || !activity.sources->brain->offered)
        return activity.action;
    uint64_t name = activity.sources->brain->actions[activity.action].key;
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
    ut_walk walk = ut_walk_from(&world->records, UT_BY_OWNER, world->advert_ring);
    for (ut_record *record; (record = ut_walk_next(&walk)) != NULL;) {
        ut_advert advert = {record->as.advert.sources, record->as.advert.action, NULL, 0};
        ut_memo_value *number =
            ut_memo_at(&numbers, arena, (uintptr_t)advert.sources, advert.action);
        if (!number || !ut_arena_reserve(arena, &world->adverts, &capacity,
                                         (size_t)world->advert_count + 1, sizeof advert))
            return false;
        if (number->index == 0) {
            world->adverts[world->advert_count] = advert;
            number->index = ++world->advert_count;
            world->adverts_claim |= advert.sources->brain->actions[advert.action].claim != NULL;
        }
        record->number = (uint32_t)number->index - 1;
        world->adverts[record->number].count++;
    }
    return true;
}

static bool list_objects(ut_world *world) {
    ut_arena *arena = &world->advert_arena;
    ut_entity **ends = ut_take(arena, world->advert_count, sizeof *ends);
    for (uint32_t i = 0; ends && i < world->advert_count; i++)
        world->adverts[i].objects = ends[i] =
            ut_take(arena, world->adverts[i].count, sizeof(ut_entity));
    if (!ends || arena->failed)
        return false;
    ut_walk walk = ut_walk_from(&world->records, UT_BY_OWNER, world->advert_ring);
    for (ut_record *record; (record = ut_walk_next(&walk)) != NULL;)
        *ends[record->number]++ = record->key.object;
    return true;
}

bool ut_refresh_adverts(ut_world *world) {
    if (!world->adverts_changed)
        return true;
    ut_arena_reset(&world->advert_arena);
    world->advert_count = 0;
    world->adverts_claim = false;
    world->adverts_changed = !number_adverts(world) || !list_objects(world);
    return !world->adverts_changed;
}

static bool is_earlier(const void *a, const void *b) {
    return *(const uint32_t *)a < *(const uint32_t *)b;
}

static bool is_at_advert(const ut_member *member, uint64_t name) {
    return member->doing->brain->offered && (name == 0 || ut_running(member)->key == name);
}

bool ut_lose_target(ut_world *world, ut_entity object, bool only_adverts, uint64_t name) {
    ut_arena *arena = &world->call_arena;
    uint32_t *places = NULL, count = 0, capacity = 0;
    ut_arena_reset(arena);
    ut_walk walk =
        ut_walk_from(&world->records, UT_BY_OBJECT, ut_records_about(&world->records, object));
    for (const ut_record *record; (record = ut_walk_next(&walk)) != NULL;) {
        if (record->key.kind != UT_RECORD_TARGET)
            continue;
        const ut_member *member = &world->members[record->key.slot];
        /* An agent that is its own target stops as removed, not as having lost itself. */
        if (only_adverts ? !is_at_advert(member, name) : member->entity == object)
            continue;
        if (!ut_arena_reserve(arena, &places, &capacity, (size_t)count + 1, sizeof *places))
            return false;
        places[count++] = world->agendas[record->key.slot].place;
    }
    if ((count > 1 && !ut_sort(arena, places, count, sizeof *places, is_earlier)) ||
        !ut_make_room(world, (size_t)count + 1, (size_t)count + UT_RECORDS_PER_PUT))
        return false;
    for (uint32_t i = 0; i < count; i++)
        ut_stop(world, world->order[places[i]], UT_TARGET_LOST);
    return true;
}

ut_status ut_world_advertise(ut_world *world, ut_entity object, const ut_sources *sources,
                             uint32_t action, ut_error *error) {
    ut_status status = ut_world_ready(world, error);
    if (status != UT_OK)
        return status;
    if (object == UT_NONE || !sources || !sources->brain->offered)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "an advert needs an object and the sources of a brain that is offered");
    if (action >= sources->brain->action_count)
        return ut_fail(error, UT_BAD_ARGUMENT, "the offered brain has no action %lu",
                       (unsigned long)action);
    if ((status = ut_sources_check(sources, error)) != UT_OK)
        return status;
    ut_record_key key = {UT_RECORD_ADVERT, 0, sources->brain->actions[action].key, object};
    ut_record *record = ut_records_find(&world->records, key);
    if (record && record->as.advert.sources == sources)
        return UT_OK;
    if (record ? !ut_lose_target(world, object, true, key.name)
               : !ut_make_room(world, 0, UT_RECORDS_PER_PUT))
        return ut_out_of_memory(error);
    record = ut_records_put(&world->records, key, &world->advert_ring);
    record->as.advert.sources = sources;
    record->as.advert.action = action;
    world->adverts_changed = true;
    return UT_OK;
}

ut_status ut_world_withdraw(ut_world *world, ut_entity object, const char *action,
                            ut_error *error) {
    ut_status status = ut_world_ready(world, error);
    if (status != UT_OK)
        return status;
    uint64_t name = action ? ut_name_key(action) : 0;
    if (!ut_lose_target(world, object, true, name))
        return ut_out_of_memory(error);
    ut_records *records = &world->records;
    ut_walk walk = ut_walk_from(records, UT_BY_OBJECT, ut_records_about(records, object));
    for (ut_record *record; (record = ut_walk_next(&walk)) != NULL;)
        if (record->key.kind == UT_RECORD_ADVERT && (name == 0 || record->key.name == name))
            ut_forget(world, record);
    return UT_OK;
}
