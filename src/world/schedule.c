/* Who decides in a tick, and in which jobs. Agents join a queue in the tick that finds them due,
 * in the order added, and the budget takes from its front. */
#include "base/strict.h"

#include "world/world.h"

/* Forced agents go first, so that the others see their claims. Returns how many there are. */
static uint32_t queue_forced(ut_world *world) {
    uint32_t count = 0, kept = 0, *queue = world->queue;
    for (uint32_t i = 0; i < world->queue_count; i++)
        if (!(world->agendas[queue[i]].flags & UT_AGENT_FORCED))
            queue[kept++] = queue[i];
    for (uint32_t i = 0; i < world->order_count; i++)
        count += (world->agendas[world->order[i]].flags & UT_AGENT_FORCED) != 0;
    world->queue_count = kept + count;
    world->forcing = count > 0;
    if (count == 0)
        return 0;
    memmove(queue + count, queue, kept * sizeof *queue);
    for (uint32_t i = 0; i < world->order_count; i++) {
        ut_agenda *agenda = &world->agendas[world->order[i]];
        if (agenda->flags & UT_AGENT_FORCED) {
            agenda->flags |= UT_AGENT_QUEUED;
            *queue++ = world->order[i];
        }
    }
    return count;
}

static void queue_due(ut_world *world) {
    const uint32_t *order = world->order;
    uint32_t count = world->queue_count, *queue = world->queue;
    ut_agenda *agendas = world->agendas;
    double now = world->now;
    for (uint32_t i = 0, end = world->order_count; i < end; i++) {
        ut_agenda *agenda = &agendas[order[i]];
        if ((ut_expired(now, agenda->next) || agenda->flags & UT_AGENT_WOKEN) &&
            !(agenda->flags & (UT_AGENT_QUEUED | UT_AGENT_GONE))) {
            agenda->flags |= UT_AGENT_QUEUED;
            queue[count++] = order[i];
        }
    }
    world->queue_count = count;
}

/* A decision out of turn leaves the rhythm alone, and missed turns are not made up for. */
static void advance(const ut_world *world, ut_agenda *agenda, double interval) {
    if (agenda->flags & UT_AGENT_FRESH) {
        agenda->next = world->now + interval * (1 - agenda->next);
    } else if (ut_reached(world, agenda->next)) {
        double missed = (world->now - agenda->next + 1e-9) / interval;
        agenda->next = missed < UT_MAX_NUMBER
                           ? agenda->next + interval * (double)((int64_t)missed + 1)
                           : world->now;
    }
}

static ut_job *add_job(ut_world *world, const ut_sources *sources, const uint32_t *turns,
                       uint32_t count) {
    if (!ut_grow(&world->allocator, &world->jobs, &world->job_capacity,
                 (size_t)world->job_count + 1, sizeof(ut_job)))
        return NULL;
    ut_job *job = &world->jobs[world->job_count++];
    *job = (ut_job){
        .world = world, .sources = sources, .slots = world->queue, .turns = turns, .count = count};
    return job;
}

static bool cut_jobs(ut_world *world, const ut_sources *sources, const uint32_t *turns,
                     uint32_t count) {
    uint32_t stride = sources->brain->stride;
    for (uint32_t first = 0; first < count; first += stride)
        if (!add_job(world, sources, turns + first,
                     count - first < stride ? count - first : stride))
            return false;
    return true;
}

/* The turns of one brain, or the turn of one traced agent, which needs a block to itself. */
typedef struct group {
    const ut_sources *sources;
    uint32_t count, end;
    bool traced;
} group;

typedef struct groups {
    group *items;
    uint32_t count, capacity;
} groups;

/* Leaves each turn's group in its `choice.action`. */
static bool find_groups(ut_world *world, groups *found) {
    ut_arena *arena = &world->tick_arena;
    ut_memo numbers = {0};
    for (uint32_t turn = 0; turn < world->turn_count; turn++) {
        uint32_t slot = world->queue[turn];
        group wanted = {.sources = world->members[slot].sources,
                        .traced = (world->agendas[slot].flags & UT_AGENT_TRACED) != 0};
        ut_memo_value *number =
            ut_memo_at(&numbers, arena, (uintptr_t)wanted.sources, wanted.traced ? slot : 0);
        if (!number || !ut_arena_reserve(arena, &found->items, &found->capacity,
                                         (size_t)found->count + 1, sizeof wanted))
            return false;
        if (number->index == 0) {
            found->items[found->count] = wanted;
            number->index = ++found->count;
        }
        world->turns[turn].choice.action = (uint32_t)number->index - 1;
        found->items[number->index - 1].count++;
    }
    return true;
}

static bool cut_mixed_jobs(ut_world *world) {
    groups found = {0};
    if (!find_groups(world, &found) || !found.items)
        return false;
    for (uint32_t i = 0, first = 0; i < found.count; first += found.items[i++].count) {
        group *each = &found.items[i];
        each->end = first;
        if (!cut_jobs(world, each->sources, world->batch + first, each->count))
            return false;
        if (each->traced)
            world->jobs[world->job_count - 1].trace =
                ut_take_zeroed(&world->tick_arena, 1, sizeof(ut_trace));
    }
    for (uint32_t turn = 0; turn < world->turn_count; turn++)
        world->batch[found.items[world->turns[turn].choice.action].end++] = turn;
    return !world->tick_arena.failed;
}

static bool open_turns(ut_world *world) {
    uint32_t count = world->turn_count;
    if (!ut_grow(&world->allocator, &world->turns, &world->turn_capacity, count, sizeof(ut_turn)) ||
        !ut_grow(&world->allocator, &world->batch, &world->batch_capacity, count, sizeof(uint32_t)))
        return false;
    const ut_sources *sources = world->members[world->queue[0]].sources;
    bool mixed = world->tracing;
    for (uint32_t turn = 0; turn < count; turn++) {
        const ut_member *member = &world->members[world->queue[turn]];
        ut_agenda *agenda = &world->agendas[world->queue[turn]];
        if (member->interval > 0)
            advance(world, agenda, member->interval);
        agenda->flags &= ~(uint32_t)(UT_AGENT_QUEUED | UT_AGENT_WOKEN | UT_AGENT_FRESH);
        world->batch[turn] = turn;
        mixed |= member->sources != sources;
    }
    if (mixed ? cut_mixed_jobs(world) : cut_jobs(world, sources, world->batch, count))
        return true;
    for (uint32_t turn = 0; turn < count; turn++)
        world->agendas[world->queue[turn]].flags |= UT_AGENT_QUEUED;
    return false;
}

void ut_schedule(ut_world *world) {
    ut_reclaim_slots(world);
    uint32_t forced = world->forcing ? queue_forced(world) : 0;
    queue_due(world);
    bool capped = world->budget > 0 && world->queue_count - forced > world->budget;
    world->turn_count = capped ? forced + world->budget : world->queue_count;
    world->job_count = 0;
    world->starved = world->turn_count > 0 && !(ut_refresh_adverts(world) && open_turns(world));
    if (world->starved)
        world->turn_count = world->job_count = 0;
}

void ut_close_turns(ut_world *world) {
    world->queue_count -= world->turn_count;
    if (world->queue_count > 0)
        memmove(world->queue, world->queue + world->turn_count,
                world->queue_count * sizeof *world->queue);
    for (uint32_t i = 0; world->tracing && i < world->order_count; i++)
        world->agendas[world->order[i]].flags &= ~(uint32_t)UT_AGENT_TRACED;
    world->tracing = false;
}
