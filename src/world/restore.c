/* Puts a world in the state of a save that has been checked. */
#include "base/strict.h"

#include "world/save.h"

typedef struct restorer {
    ut_world *world;
    const ut_save *save;
    uint32_t *order; /* The agents restored so far. */
    uint32_t count;
    uint32_t slot; /* Of the last `state` line; 0 if that agent is left out. */
    uint32_t flags;
} restorer;

static ut_entity entity_of(const restorer *in, uint64_t number) {
    return number ? in->save->objects[number - 1].entity : UT_NONE;
}

static bool is_gone(const restorer *in, uint64_t number) {
    return number && entity_of(in, number) == UT_NONE;
}

/* Leaves an agent that the save does not mention due, with no past. */
static void clear_agent(ut_world *world, uint32_t slot) {
    ut_agenda *agenda = &world->agendas[slot];
    ut_abandon(world, slot, UT_CANCELLED);
    ut_forget_agent(world, slot);
    world->members[slot].drawn_at = UT_INFINITY;
    agenda->place = UT_NONE;
    if (agenda->flags & UT_AGENT_GONE)
        return;
    agenda->next = 0;
    agenda->flags = UT_AGENT_WOKEN;
}

static void restore_state(restorer *in, const uint64_t *field) {
    ut_world *world = in->world;
    in->slot = ut_slot_of(world, entity_of(in, field[0]));
    if (!in->slot || world->agendas[in->slot].place != UT_NONE) {
        in->slot = 0;
        return;
    }
    ut_member *member = &world->members[in->slot];
    ut_agenda *agenda = &world->agendas[in->slot];
    agenda->place = in->count;
    in->order[in->count++] = in->slot;
    in->flags = (uint32_t)field[5];
    member->id = field[1];
    member->epoch = (uint32_t)field[2];
    member->drawn_at = ut_double_of(field[3]);
    agenda->flags = in->flags & (UT_AGENT_WOKEN | UT_AGENT_FRESH);
    /* The agent keeps the interval that it was added with, which may be shorter than it was. */
    double next = ut_double_of(field[4]);
    double latest = in->flags & UT_AGENT_FRESH ? 1 : world->now + 2 * member->interval;
    agenda->next = member->interval > 0 && next <= latest ? next : 0;
}

static ut_activity saved_activity(const restorer *in, uint64_t name, ut_entity target) {
    const ut_sources *sources = in->world->members[in->slot].sources;
    const ut_record *record = in->flags & UT_SAVED_AT_ADVERT && sources->brain->adverts
                                  ? ut_find_advert(in->world, target, name)
                                  : NULL;
    return record ? ut_activity_of(record->as.advert.sources, record->as.advert.action, target)
                  : ut_find_activity(in->world, sources, name, target);
}

static void restore_action(restorer *in, const uint64_t *field) {
    ut_world *world = in->world;
    ut_member *member = &world->members[in->slot];
    ut_activity activity = saved_activity(in, field[0], entity_of(in, field[1]));
    if (!activity.sources || is_gone(in, field[1])) {
        world->agendas[in->slot].flags |= UT_AGENT_WOKEN;
        return;
    }
    ut_start(world, in->slot, activity, ut_double_of(field[4]));
    member->score = (float)ut_double_of(field[2]);
    member->started = ut_double_of(field[3]);
    member->step = (uint32_t)field[5];
    world->agendas[in->slot].flags |= in->flags & UT_AGENT_PINNED;
    ut_notify(world, in->slot, UT_START, UT_DONE);
}

static ut_record *put(const restorer *in, ut_record_kind kind, uint64_t name, uint64_t object) {
    ut_record_key key = {kind, in->slot, name, entity_of(in, object)};
    return ut_records_put(&in->world->records, key, &in->world->members[in->slot].records);
}

static void restore_record(const restorer *in, const ut_line *line) {
    ut_world *world = in->world;
    const uint64_t *field = line->field;
    ut_agenda *agenda = &world->agendas[in->slot];
    if (line->kind == UT_LINE_STOPPED) {
        put(in, UT_RECORD_STOPPED, field[0], 0)->as.timer.at = ut_double_of(field[1]);
    } else if (is_gone(in, field[1])) {
        return;
    } else if (line->kind == UT_LINE_FAILED) {
        ut_record *failure = put(in, UT_RECORD_FAILED, field[0], field[1]);
        failure->as.timer.at = ut_double_of(field[2]);
        failure->as.timer.span = ut_double_of(field[3]);
    } else if (line->kind == UT_LINE_CLAIM && world->members[in->slot].doing) {
        put(in, UT_RECORD_CLAIM, field[0], field[1])->number = (uint32_t)field[2];
    } else if (line->kind == UT_LINE_FORCED && !(agenda->flags & UT_AGENT_FORCED)) {
        put(in, UT_RECORD_FORCED, field[0], field[1]);
        agenda->flags |= UT_AGENT_FORCED;
        world->forcing = true;
    }
}

static void restore_wait(const restorer *in, uint64_t agent) {
    ut_world *world = in->world;
    uint32_t slot = ut_slot_of(world, entity_of(in, agent));
    if (slot && !(world->agendas[slot].flags & UT_AGENT_QUEUED)) {
        world->agendas[slot].flags |= UT_AGENT_QUEUED;
        world->queue[world->queue_count++] = slot;
    }
}

/* Ties go to the earlier advert, so their order is part of the state. */
static void restore_advert(const restorer *in, const uint64_t *field) {
    ut_world *world = in->world;
    ut_record *record = ut_find_advert(world, entity_of(in, field[1]), field[0]);
    if (record) {
        ut_records_move_last(&world->records, record, &world->advert_ring);
        world->adverts_changed = true;
    }
}

static void restore_line(restorer *in, const ut_line *line) {
    if (line->kind == UT_LINE_WORLD) {
        in->world->seed = line->field[0];
        in->world->now = ut_double_of(line->field[1]);
        in->world->staggered = line->field[2];
    } else if (line->kind == UT_LINE_ADVERT) {
        restore_advert(in, line->field);
    } else if (line->kind == UT_LINE_STATE) {
        restore_state(in, line->field);
    } else if (line->kind == UT_LINE_QUEUED) {
        restore_wait(in, line->field[0]);
    } else if (in->slot && line->kind == UT_LINE_DOING) {
        restore_action(in, line->field);
    } else if (in->slot) {
        restore_record(in, line);
    }
}

/* An action may have come to claim its target since the save was made. */
static void complete_claim(ut_world *world, uint32_t slot) {
    const ut_member *member = &world->members[slot];
    if (!member->doing || !ut_running(member)->claim)
        return;
    ut_record_key key = {UT_RECORD_CLAIM, slot, ut_running(member)->claim_key, member->target};
    if (!ut_records_find(&world->records, key))
        ut_take_claim(world, slot, key.name, key.object, UINT32_MAX);
}

ut_status ut_save_apply(ut_world *world, const ut_save *save, ut_error *error) {
    size_t stops = 0;
    for (uint32_t i = 0; i < world->order_count; i++)
        stops += world->members[world->order[i]].doing != NULL;
    restorer in = {.world = world, .save = save};
    in.order = ut_take(&world->call_arena, world->order_count, sizeof *in.order);
    if (!in.order || !ut_make_room(world, stops + save->starts, save->records))
        return ut_out_of_memory(error);

    for (uint32_t i = 0; i < world->order_count; i++)
        clear_agent(world, world->order[i]);
    world->queue_count = 0;
    ut_line line;
    for (const char *cursor = save->body; ut_save_next(save, &cursor, &line);)
        restore_line(&in, &line);
    for (uint32_t i = 0; i < world->order_count; i++)
        if (world->agendas[world->order[i]].place == UT_NONE)
            in.order[in.count++] = world->order[i];
    for (uint32_t i = 0; i < in.count; i++) {
        world->order[i] = in.order[i];
        world->agendas[in.order[i]].place = i;
        complete_claim(world, in.order[i]);
    }
    ut_arena_free(&world->call_arena);
    return UT_OK;
}
