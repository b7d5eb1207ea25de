/* An action from its start to its stop: events, timers, claims, and the host's say in them. */
#include "base/strict.h"

#include "world/world.h"

const char *ut_reason_name(ut_reason reason) {
    static const char *const names[] = {"done",        "failed",    "replaced", "invalid",
                                        "target_lost", "cancelled", "removed",  "error"};
    return (unsigned)reason <= UT_ERROR ? names[reason] : NULL;
}

ut_activity ut_activity_of(const ut_sources *sources, uint32_t action, ut_entity target) {
    if (!sources)
        return (ut_activity){NULL, NULL, UT_NONE, UT_NONE};
    return (ut_activity){sources->brain->actions[action].name, sources, action, target};
}

bool ut_make_room(ut_world *world, size_t events, size_t records) {
    if (world->events_read > world->event_count / 2) {
        world->event_count -= world->events_read;
        memmove(world->events, world->events + world->events_read,
                world->event_count * sizeof(ut_notice));
        world->events_read = 0;
    }
    return ut_grow(&world->allocator, &world->events, &world->event_capacity,
                   world->event_count + events, sizeof(ut_notice)) &&
           ut_records_reserve(&world->records, &world->allocator, records);
}

void ut_notify(ut_world *world, uint32_t slot, ut_event_type type, ut_reason reason) {
    const ut_member *member = &world->members[slot];
    world->events[world->event_count++] = (ut_notice){type == UT_FAULT ? NULL : member->doing,
                                                      slot,
                                                      member->action,
                                                      member->target,
                                                      (uint8_t)type,
                                                      (uint8_t)reason};
}

uint32_t ut_world_events(ut_world *world, ut_event *events, uint32_t capacity) {
    uint32_t count = 0;
    if (!world || !events || world->phase != UT_IDLE)
        return 0;
    while (count < capacity && world->events_read < world->event_count) {
        const ut_notice *notice = &world->events[world->events_read++];
        const ut_member *member = &world->members[notice->slot];
        events[count++] =
            (ut_event){(ut_event_type)notice->type, (ut_reason)notice->reason,
                       (ut_agent){notice->slot, member->generation}, member->entity,
                       ut_activity_of(notice->sources, notice->action, notice->target)};
    }
    if (world->events_read < world->event_count)
        return count;
    world->events_read = world->event_count = 0;
    /* A host that removes agents after reading events has some unread at the start of every tick.
     */
    if (world->gone > world->order_count / 8)
        ut_reclaim_slots(world);
    return count;
}

static ut_record *put(ut_world *world, ut_record_key key) {
    return ut_records_put(&world->records, key, &world->members[key.slot].records);
}

void ut_forget(ut_world *world, ut_record *record) {
    uint32_t slot = record->key.slot;
    if (record->key.kind == UT_RECORD_FORCED)
        world->agendas[slot].flags &= ~(uint32_t)UT_AGENT_FORCED;
    if (record->key.kind == UT_RECORD_ADVERT)
        world->adverts_changed = true;
    ut_records_drop(&world->records, record,
                    slot ? &world->members[slot].records : &world->advert_ring);
}

void ut_forget_agent(ut_world *world, uint32_t slot) {
    ut_walk walk = ut_walk_from(&world->records, UT_BY_OWNER, world->members[slot].records);
    for (ut_record *record; (record = ut_walk_next(&walk)) != NULL;)
        ut_forget(world, record);
}

/* Where there are adverts, one that asks may be yet to come. */
bool ut_is_remembered(const ut_member *member) {
    const ut_brain *brain = member->sources->brain;
    const ut_action *action = ut_running(member);
    if (action->cooldown > 0 || brain->adverts)
        return true;
    for (uint32_t i = 0; i < brain->declared_inputs; i++) {
        const ut_brain_input *input = &brain->inputs[i];
        if (input->kind == UT_INPUT_SINCE && (input->action == 0 || input->action == action->key))
            return true;
    }
    return false;
}

static bool ends_with_action(const ut_world *world, const ut_record *record) {
    if (record->key.kind == UT_RECORD_FAILED)
        return ut_expired(world->now - record->as.timer.at, record->as.timer.span);
    return record->key.kind == UT_RECORD_CLAIM || record->key.kind == UT_RECORD_TARGET;
}

void ut_abandon(ut_world *world, uint32_t slot, ut_reason reason) {
    ut_member *member = &world->members[slot];
    ut_agenda *agenda = &world->agendas[slot];
    if (!member->doing)
        return;
    ut_notify(world, slot, UT_STOP, reason);
    ut_walk walk = ut_walk_from(&world->records, UT_BY_OWNER, member->records);
    for (ut_record *record; (record = ut_walk_next(&walk)) != NULL;)
        if (ends_with_action(world, record))
            ut_forget(world, record);
    member->doing = NULL;
    member->action = member->target = UT_NONE;
    member->score = 0;
    agenda->alarm = UT_INFINITY;
    agenda->flags &= ~(uint32_t)UT_AGENT_PINNED;
    if (reason != UT_REPLACED) {
        agenda->flags |= UT_AGENT_WOKEN;
        member->epoch++;
        member->drawn_at = UT_INFINITY;
    }
}

void ut_stop(ut_world *world, uint32_t slot, ut_reason reason) {
    const ut_member *member = &world->members[slot];
    if (!member->doing)
        return;
    const ut_action *action = ut_running(member);
    if (ut_is_remembered(member))
        put(world, (ut_record_key){UT_RECORD_STOPPED, slot, action->key, UT_NONE})->as.timer.at =
            world->now;
    if (action->retry_after > 0 && (reason == UT_FAILED || reason == UT_ERROR)) {
        ut_record *failure =
            put(world, (ut_record_key){UT_RECORD_FAILED, slot, action->key, member->target});
        failure->as.timer.at = world->now;
        failure->as.timer.span = action->retry_after;
    }
    ut_abandon(world, slot, reason);
}

void ut_start(ut_world *world, uint32_t slot, ut_activity activity, double ends) {
    ut_member *member = &world->members[slot];
    member->doing = activity.sources;
    member->action = activity.action;
    member->target = activity.target;
    member->step = 0;
    member->started = world->now;
    member->ends = ends;
    world->agendas[slot].alarm = world->polled ? -UT_INFINITY : ends;
    if (activity.target != UT_NONE)
        put(world, (ut_record_key){UT_RECORD_TARGET, slot, 0, activity.target});
}

void ut_take_claim(ut_world *world, uint32_t slot, uint64_t claim, ut_entity object,
                   uint32_t capacity) {
    put(world, (ut_record_key){UT_RECORD_CLAIM, slot, claim, object})->number = capacity;
}

/* A holder counts no more rivals than its claim was granted with, so that an agent who is forced in
 * beyond the capacity does not drive it out. */
uint32_t ut_rivals(const ut_world *world, uint32_t slot, uint64_t claim, ut_entity object) {
    uint32_t holders = ut_records_holders(&world->records, claim, object);
    if (holders == 0 || !world->members[slot].doing)
        return holders;
    const ut_record *own =
        ut_records_find(&world->records, (ut_record_key){UT_RECORD_CLAIM, slot, claim, object});
    return own ? (holders < own->number ? holders : own->number) - 1 : holders;
}

ut_status ut_world_claim(ut_world *world, ut_agent agent, ut_entity object, const char *claim,
                         uint32_t capacity, bool *granted, ut_error *error) {
    if (granted)
        *granted = false;
    ut_status status = ut_agent_ready(world, agent, error);
    if (status != UT_OK)
        return status;
    if (!claim || !granted || object == UT_NONE)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_world_claim needs an object, a name and granted");
    ut_record_key key = {UT_RECORD_CLAIM, agent.slot, ut_name_key(claim), object};
    *granted = ut_records_find(&world->records, key) != NULL;
    if (*granted || !world->members[agent.slot].doing ||
        ut_rivals(world, agent.slot, key.name, object) >= capacity)
        return UT_OK;
    if (!ut_make_room(world, 0, UT_RECORDS_PER_PUT))
        return ut_out_of_memory(error);
    ut_take_claim(world, agent.slot, key.name, object, capacity);
    *granted = true;
    return UT_OK;
}

ut_record *ut_pending_force(const ut_world *world, uint32_t slot) {
    if (!(world->agendas[slot].flags & UT_AGENT_FORCED))
        return NULL;
    ut_walk walk = ut_walk_from(&world->records, UT_BY_OWNER, world->members[slot].records);
    ut_record *record = ut_walk_next(&walk);
    while (record && record->key.kind != UT_RECORD_FORCED)
        record = ut_walk_next(&walk);
    return record;
}

static void take_back_force(ut_world *world, uint32_t slot) {
    ut_record *record = ut_pending_force(world, slot);
    if (record)
        ut_forget(world, record);
}

ut_status ut_world_force(ut_world *world, ut_agent agent, const char *action, ut_entity target,
                         ut_error *error) {
    ut_status status = ut_agent_ready(world, agent, error);
    if (status != UT_OK)
        return status;
    if (!action)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_force needs the name of an action");
    const ut_sources *sources = world->members[agent.slot].sources;
    ut_record_key key = {UT_RECORD_FORCED, agent.slot, ut_name_key(action), target};
    if (!ut_find_activity(world, sources, key.name, target).sources) {
        const char *problem = "is neither the brain's nor advertised to it by the target";
        if (ut_find_action(sources->brain, action) != UT_NONE)
            problem = target == UT_NONE ? "needs a target" : "takes no target";
        return ut_fail(error, UT_BAD_ARGUMENT, "action \"%.200s\" %s", action, problem);
    }
    if (!ut_make_room(world, 0, UT_RECORDS_PER_PUT))
        return ut_out_of_memory(error);
    take_back_force(world, agent.slot);
    put(world, key);
    world->agendas[agent.slot].flags |= UT_AGENT_FORCED;
    world->forcing = true;
    return UT_OK;
}

ut_status ut_world_finish(ut_world *world, ut_agent agent, ut_reason reason, ut_error *error) {
    ut_status status = ut_agent_ready(world, agent, error);
    if (status != UT_OK)
        return status;
    if (reason != UT_DONE && reason != UT_FAILED && reason != UT_INVALID &&
        reason != UT_CANCELLED && reason != UT_ERROR)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_world_finish: the reason must be UT_DONE, UT_FAILED, UT_INVALID, "
                       "UT_CANCELLED or UT_ERROR, got %d",
                       (int)reason);
    if (!ut_make_room(world, 1, UT_STOP_RECORDS))
        return ut_out_of_memory(error);
    if (reason == UT_CANCELLED)
        take_back_force(world, agent.slot);
    ut_stop(world, agent.slot, reason);
    return UT_OK;
}
