/* Puts a world in the state of a save that has been checked. */
#include "base/strict.h"

#include "base/sort.h"
#include "world/save.h"
#include "world/state.h"

typedef struct restorer {
    ut_world *world;
    const ut_save *save;
    uint32_t *order; /* The agents restored so far. */
    uint32_t count;
    bool *was_paused;      /* By slot. */
    ut_claim_age *holders; /* Room for each agent that has a claim. */
    uint32_t slot, flags;  /* Of the last `state` line; the slot is 0 if that agent is left out. */
} restorer;

static ut_entity saved_entity(const restorer *in, uint64_t number) {
    return number ? in->save->objects[number - 1].entity : UT_NONE;
}

/* Whether a line about an object, or 0 for none, still concerns anything. */
static bool still_applies(const restorer *in, uint64_t object) {
    return !object || saved_entity(in, object) != UT_NONE;
}

/* Leaves an agent that the save does not mention due, with no past. */
static void clear_agent(ut_world *world, uint32_t slot) {
    ut_schedule *schedule = &world->schedules[slot];
    ut_stop_without_timers(world, slot, UT_CANCELLED);
    ut_leave_groups_without_timers(world, slot, UT_CANCELLED);
    ut_unrelate_all(world, ut_agent_relations(world, slot));
    world->agents[slot].epoch_started = UT_INFINITY;
    schedule->place = UT_NONE;
    schedule->next_decision = 0;
    schedule->flags = ut_is_removed(world, slot) ? UT_AGENT_REMOVED : UT_AGENT_WOKEN;
}

static void restore_state(restorer *in, const uint64_t *field) {
    ut_world *world = in->world;
    in->slot = ut_slot_of(world, saved_entity(in, field[0]));
    if (!in->slot || world->schedules[in->slot].place != UT_NONE) {
        in->slot = 0;
        return;
    }
    ut_agent_state *agent = &world->agents[in->slot];
    ut_schedule *schedule = &world->schedules[in->slot];
    schedule->place = in->count;
    in->order[in->count++] = in->slot;
    in->flags = (uint32_t)field[5];
    agent->id = field[1];
    agent->epoch = (uint32_t)field[2];
    agent->epoch_started = ut_double_of(field[3]);
    schedule->flags = in->flags & (UT_AGENT_WOKEN | UT_AGENT_NEW);
    /* The agent keeps the interval that it was added with, which may be shorter than it was. */
    double next = ut_double_of(field[4]);
    double latest = in->flags & UT_AGENT_NEW ? 1 : world->now + 2 * agent->interval;
    schedule->next_decision = agent->interval > 0 && next <= latest ? next : 0;
}

static void restore_groups(const restorer *in, uint32_t innermost) {
    in->world->agents[in->slot].group = innermost;
    ut_queue_entries(in->world, in->slot, 0);
}

static void restore_action(restorer *in, const uint64_t *field) {
    ut_world *world = in->world;
    const ut_sources *sources = world->agents[in->slot].sources;
    ut_entity target = saved_entity(in, field[1]);
    ut_activity saved = ut_find_advertised(world, sources, field[0], target);
    if (!saved.sources || !(in->flags & UT_SAVED_AT_ADVERT))
        saved = ut_find_activity(world, sources, field[0], target);
    if (!saved.sources || !still_applies(in, field[1])) {
        world->schedules[in->slot].flags |= UT_AGENT_WOKEN;
        return;
    }
    ut_start(world, in->slot,
             (ut_running){saved.sources, saved.action, target, (float)ut_double_of(field[2]),
                          (uint32_t)field[5], ut_double_of(field[3]), ut_double_of(field[4])});
    world->schedules[in->slot].flags |= in->flags & UT_AGENT_RUNS_FORCED;
    restore_groups(in, saved.sources->brain->actions[saved.action]->group);
    ut_queue_event(world, in->slot, UT_START, UT_DONE);
}

static void restore_purpose(const restorer *in, const uint64_t *field) {
    ut_world *world = in->world;
    const ut_relation_key key = {UT_RELATION_PURPOSE, in->slot, field[0],
                                 saved_entity(in, field[1])};
    const ut_activity saved =
        ut_find_purpose_activity(world, world->agents[in->slot].sources, key, field[2]);
    if (saved.sources && still_applies(in, field[1]))
        ut_take_purpose(world, in->slot, saved, (float)ut_double_of(field[3]),
                        ut_double_of(field[4]));
    else
        world->schedules[in->slot].flags |= UT_AGENT_WOKEN;
}

static void restore_claim(const restorer *in, const uint64_t *field) {
    const ut_relation_key key = {UT_RELATION_CLAIM, in->slot, field[0], saved_entity(in, field[1])};
    if (still_applies(in, field[1]) &&
        (in->world->agents[in->slot].running.sources || ut_is_purpose_claim(in->world, key)))
        ut_relate(in->world, key)->number = (uint32_t)field[2];
}

static ut_relation *restore_relation(const restorer *in, ut_relation_kind kind, uint64_t name,
                                     uint64_t object) {
    return ut_relate(in->world, (ut_relation_key){kind, in->slot, name, saved_entity(in, object)});
}

static void restore_cooldown(const restorer *in, ut_relation_kind kind, const uint64_t *field) {
    ut_relation *timer = restore_relation(in, kind, field[0], 0);
    timer->as.timer.at = ut_double_of(field[1]);
    ut_give_span(in->world, timer, ut_double_of(field[2]));
}

static void restore_holder(const restorer *in, const uint64_t *field) {
    ut_world *world = in->world;
    ut_relation *claim = ut_find_claim(world, ut_slot_of(world, saved_entity(in, field[0])),
                                       field[1], saved_entity(in, field[2]));
    if (claim)
        ut_relations_move_last_about(&world->relations, claim);
    world->saves_claim_order = true;
}

static void restore_queued(const restorer *in, const uint64_t *field) {
    ut_world *world = in->world;
    const uint32_t slot = ut_slot_of(world, saved_entity(in, field[0]));
    if (slot && !(world->schedules[slot].flags & (UT_AGENT_QUEUED | UT_AGENT_PAUSED))) {
        world->schedules[slot].flags |= UT_AGENT_QUEUED;
        world->queue[world->queue_count++] = slot;
    }
}

/* Ties go to the earlier advert, so their order is part of the state. */
static void restore_advert(const restorer *in, const uint64_t *field) {
    ut_world *world = in->world;
    ut_relation *advert = ut_find_advert(world, saved_entity(in, field[1]), field[0]);
    if (advert) {
        ut_relations_move_last(&world->relations, advert, &world->advert_ring);
        world->adverts_changed = true;
    }
}

static void restore_clock(ut_world *world, const uint64_t *field) {
    world->seed = field[0];
    world->now = ut_double_of(field[1]);
    world->staggered = field[2];
}

static void restore_inside(const restorer *in, const uint64_t *field) {
    const ut_brain *brain = in->world->agents[in->slot].sources->brain;
    restore_groups(in, ut_brain_find(brain, UT_NAME_GROUP, field[0]));
}

static void restore_commit(const restorer *in, const uint64_t *field) {
    if (in->world->agents[in->slot].running.sources)
        ut_set_commit(in->world, in->slot, ut_double_of(field[0]));
}

static void restore_progress(const restorer *in, const uint64_t *field) {
    in->world->has_resume = true;
    if (still_applies(in, field[1]))
        restore_relation(in, UT_RELATION_PROGRESS, field[0], field[1])->number = (uint32_t)field[2];
}

static void restore_stop(const restorer *in, const uint64_t *field) {
    restore_relation(in, UT_RELATION_STOPPED, field[0], 0)->as.timer =
        (ut_timer){ut_double_of(field[1]), 0};
}

static void restore_failure(const restorer *in, const uint64_t *field) {
    if (still_applies(in, field[1]))
        restore_relation(in, UT_RELATION_FAILED, field[0], field[1])->as.timer =
            (ut_timer){ut_double_of(field[2]), ut_double_of(field[3])};
}

static void restore_pause(const restorer *in, const uint64_t *field) {
    const double time = ut_double_of(field[0]), now = in->world->now;
    if (!ut_is_paused(in->world, in->slot))
        ut_pause(in->world, in->slot, time < now ? time : now);
}

static void restore_force(const restorer *in, const uint64_t *field) {
    if (still_applies(in, field[1]) && !ut_pending_force(in->world, in->slot))
        restore_relation(in, UT_RELATION_FORCED, field[0], field[1]);
}

static bool belongs_to_state_line(ut_line_kind kind) {
    return kind > UT_LINE_STATE && kind <= UT_LINE_FORCED;
}

static void restore_line(restorer *in, ut_line_kind kind, const uint64_t *field) {
    if (belongs_to_state_line(kind) && !in->slot)
        return;
    /* clang-format off */
    switch (kind) {
    case UT_LINE_AGENT:
    case UT_LINE_ADVERTISER:
    case UT_LINE_TARGET:  UT_ASSERT(false); break; /* These come before the body. */
    case UT_LINE_WORLD:   restore_clock(in->world, field); break;
    case UT_LINE_ADVERT:  restore_advert(in, field); break;
    case UT_LINE_STATE:   restore_state(in, field); break;
    case UT_LINE_DOING:   restore_action(in, field); break;
    case UT_LINE_INSIDE:  restore_inside(in, field); break;
    case UT_LINE_PURPOSE: restore_purpose(in, field); break;
    case UT_LINE_COMMIT:  restore_commit(in, field); break;
    case UT_LINE_STEP:    restore_progress(in, field); break;
    case UT_LINE_STOPPED: restore_stop(in, field); break;
    case UT_LINE_FAILED:  restore_failure(in, field); break;
    case UT_LINE_CLAIM:   restore_claim(in, field); break;
    case UT_LINE_COOLED:  restore_cooldown(in, UT_RELATION_STOPPED, field); break;
    case UT_LINE_BARRED:  restore_cooldown(in, UT_RELATION_BARRED, field); break;
    case UT_LINE_PAUSED:  restore_pause(in, field); break;
    case UT_LINE_FORCED:  restore_force(in, field); break;
    case UT_LINE_QUEUED:  restore_queued(in, field); break;
    case UT_LINE_HOLDER:  restore_holder(in, field); break;
    }
    /* clang-format on */
}

/* An action may have come to claim its target since the save was made. */
static void complete_claim(ut_world *world, uint32_t slot, uint64_t claim, ut_entity target) {
    if (claim && !ut_find_claim(world, slot, claim, target))
        ut_take_claim(world, slot, claim, target, UINT32_MAX);
}

static void complete_claims(ut_world *world, uint32_t slot) {
    const ut_running *running = &world->agents[slot].running;
    const ut_relation *purpose = ut_find_purpose(world, slot);
    if (running->sources)
        complete_claim(world, slot, ut_running_action(running)->claim_key, running->target);
    if (purpose)
        complete_claim(world, slot, purpose->as.purpose.claim, purpose->key.object);
}

/* Those that the save does not mention come last, and stay paused if they were. */
static void complete_agents(restorer *in) {
    ut_world *world = in->world;
    for (uint32_t i = 0; i < world->order_count; i++) {
        const uint32_t slot = world->order[i];
        if (world->schedules[slot].place != UT_NONE)
            continue;
        in->order[in->count++] = slot;
        if (in->was_paused[slot])
            ut_pause(world, slot, world->now);
    }
    for (uint32_t i = 0; i < in->count; i++) {
        world->order[i] = in->order[i];
        world->schedules[in->order[i]].place = i;
        complete_claims(world, in->order[i]);
    }
}

static void put_claims_in_usual_order(const restorer *in) {
    ut_world *world = in->world;
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->order_count; i++)
        UT_EACH_RELATION (relation, ut_agent_relations(world, world->order[i]))
            if (relation->key.kind == UT_RELATION_CLAIM && count < in->save->claims) {
                in->holders[count++] = ut_claim_age_of(world, world->order[i]);
                break;
            }
    (void)ut_sort(&world->call_arena, in->holders, count, sizeof *in->holders, ut_seems_older);
    for (uint32_t i = 0; i < count; i++)
        UT_EACH_RELATION (relation, ut_agent_relations(world, in->holders[i].slot))
            if (relation->key.kind == UT_RELATION_CLAIM)
                ut_relations_move_last_about(&world->relations, relation);
}

static bool reserve_restore(restorer *in) {
    ut_world *world = in->world;
    ut_arena *arena = &world->call_arena;
    size_t stops = 0, pauses = 0;
    in->order = ut_take(arena, world->order_count, sizeof *in->order);
    in->was_paused = ut_take(arena, (size_t)world->last_slot + 1, sizeof *in->was_paused);
    in->holders = ut_take(arena, in->save->claims, sizeof *in->holders);
    const ut_mark before_sort = ut_arena_mark(arena);
    if (!ut_take(arena, in->save->claims, sizeof *in->holders) || arena->failed)
        return false;
    ut_arena_rewind(arena, before_sort); /* It keeps that room, so the sort cannot fail. */
    for (uint32_t i = 0; i < world->order_count; i++) {
        const uint32_t slot = world->order[i];
        stops += world->agents[slot].running.sources || world->agents[slot].group != UT_NONE;
        pauses += in->was_paused[slot] = ut_is_paused(world, slot);
    }
    return ut_make_room(world, (stops + in->save->starts) * (1 + world->group_depth),
                        pauses + in->save->relations);
}

ut_status ut_save_apply(ut_world *world, const ut_save *save, ut_error *error) {
    restorer in = {.world = world, .save = save};
    if (!reserve_restore(&in))
        return ut_out_of_memory(error);
    for (uint32_t i = 0; i < world->order_count; i++)
        clear_agent(world, world->order[i]);
    world->queue_count = 0;
    ut_line line;
    const char *cursor = save->body;
    bool more = ut_save_next(save, &cursor, &line);
    for (; more && line.kind != UT_LINE_HOLDER; more = ut_save_next(save, &cursor, &line))
        restore_line(&in, line.kind, line.field);
    complete_agents(&in);
    put_claims_in_usual_order(&in);
    for (; more; more = ut_save_next(save, &cursor, &line))
        restore_line(&in, line.kind, line.field);
    ut_assert_consistent(world);
    for (uint32_t i = 0; i < world->order_count; i++)
        if (in.was_paused[world->order[i]] != ut_is_paused(world, world->order[i]))
            ut_record_pause(world, world->order[i]);
    ut_arena_free(&world->call_arena);
    return UT_OK;
}
