/* Who is due a decision or an update, and in which jobs they decide. Agents join a queue in the
 * tick that finds them due, in the order added, and the budget takes from its front. */
#include "base/strict.h"

#include "world/state.h"

ut_status ut_world_wake(ut_world *world, ut_agent agent, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    world->schedules[agent.slot].flags |= UT_AGENT_WOKEN;
    return UT_OK;
}

ut_status ut_world_set_tick_budget(ut_world *world, uint32_t budget, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    world->tick_budget = budget;
    return UT_OK;
}

/* Agents that were staggered stay so, since each keeps its share of the wait. */
ut_status ut_world_set_interval(ut_world *world, ut_agent agent, double interval, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    UT_RETURN_UNLESS_OK(ut_check_interval(world->agents[agent.slot].entity, interval, error));
    ut_schedule *schedule = &world->schedules[agent.slot];
    const double old = world->agents[agent.slot].interval, now = ut_agent_time(world, agent.slot);
    world->agents[agent.slot].interval = interval;
    if (interval == 0) {
        schedule->next_decision = 0;
        schedule->flags &= ~(uint32_t)UT_AGENT_NEW;
    } else if (old == 0) {
        ut_stagger(world, agent.slot);
    } else if (old != interval && !(schedule->flags & UT_AGENT_NEW) &&
               !ut_expired(now, schedule->next_decision)) {
        const double wait = schedule->next_decision - now;
        schedule->next_decision = now + (wait < old ? wait / old : 1) * interval;
    }
    return UT_OK;
}

void ut_world_trace(ut_world *world, uint32_t slot) {
    if (slot)
        world->schedules[slot].flags |= UT_AGENT_TRACED;
    for (uint32_t i = 0; !slot && i < world->order_count; i++)
        world->schedules[world->order[i]].flags |= UT_AGENT_TRACED;
    world->tracing = true;
}

void ut_world_sleep_until(ut_world *world, uint32_t slot, double time) {
    UT_ASSERT(!world->durations);
    if (world->agents[slot].running.sources && !ut_is_paused(world, slot))
        world->schedules[slot].next_update = time;
}

bool ut_world_next_due(const ut_world *world, ut_slot_range *range) {
    const uint32_t *order = world->order, end = world->order_count;
    const ut_schedule *schedules = world->schedules;
    const double now = world->now;
    size_t i = range->place;
    while (i < end && !ut_expired(now, schedules[order[i]].next_update))
        i++;
    if (i == end)
        return false;
    uint32_t first = order[i++], next = first + 1;
    for (; i < end && order[i] == next && ut_expired(now, schedules[next].next_update); i++)
        next++;
    *range = (ut_slot_range){first, next - 1, (uint32_t)i};
    return true;
}

static bool is_forced_now(const ut_schedule *schedule) {
    return (schedule->flags & (UT_AGENT_FORCE_PENDING | UT_AGENT_PAUSED)) == UT_AGENT_FORCE_PENDING;
}

/* Forced agents go first, so that the others see their claims. Returns how many there are. */
static uint32_t queue_forced(ut_world *world) {
    uint32_t count = 0, kept = 0, *queue = world->queue;
    for (uint32_t i = 0; i < world->queue_count; i++)
        if (!(world->schedules[queue[i]].flags & UT_AGENT_FORCE_PENDING))
            queue[kept++] = queue[i];
    for (uint32_t i = 0; i < world->order_count; i++)
        count += is_forced_now(&world->schedules[world->order[i]]);
    world->queue_count = kept + count;
    world->forcing = count > 0;
    if (count == 0)
        return 0;
    memmove(queue + count, queue, kept * sizeof *queue);
    for (uint32_t i = 0; i < world->order_count; i++) {
        ut_schedule *schedule = &world->schedules[world->order[i]];
        if (is_forced_now(schedule)) {
            schedule->flags |= UT_AGENT_QUEUED;
            *queue++ = world->order[i];
        }
    }
    return count;
}

static bool becomes_due(const ut_schedule *schedule, double now) {
    return (ut_expired(now, schedule->next_decision) || schedule->flags & UT_AGENT_WOKEN) &&
           !(schedule->flags & (UT_AGENT_QUEUED | UT_AGENT_REMOVED | UT_AGENT_PAUSED));
}

bool ut_world_is_anyone_due(const ut_world *world, double dt) {
    const double now = world->now + dt;
    bool due = world->forcing || world->queue_count > 0;
    for (uint32_t i = 0; !due && i < world->order_count; i++)
        due = becomes_due(&world->schedules[world->order[i]], now);
    return due;
}

static void queue_due(ut_world *world) {
    const uint32_t *order = world->order;
    uint32_t count = world->queue_count, *queue = world->queue;
    ut_schedule *schedules = world->schedules;
    double now = world->now;
    for (uint32_t i = 0, end = world->order_count; i < end; i++) {
        ut_schedule *schedule = &schedules[order[i]];
        if (becomes_due(schedule, now)) {
            schedule->flags |= UT_AGENT_QUEUED;
            queue[count++] = order[i];
        }
    }
    world->queue_count = count;
}

/* A decision that comes early leaves the rhythm alone, and missed ones are not made up for. */
static double next_decision(const ut_schedule *schedule, double interval, double now) {
    double due = schedule->next_decision;
    if (schedule->flags & UT_AGENT_NEW)
        return now + interval * (1 - due);
    if (!ut_expired(now, due))
        return due;
    double missed = (now - due + UT_TIME_MARGIN) / interval;
    return missed < UT_MAX_NUMBER ? due + interval * (double)((int64_t)missed + 1) : now;
}

static bool cut_jobs(ut_world *world, const ut_sources *sources, const uint32_t *positions,
                     uint32_t count, ut_capture *traced) {
    ut_tick *tick = &world->tick;
    for (uint32_t first = 0, stride = sources->brain->block_size; first < count; first += stride) {
        if (!ut_grow(&world->allocator, &tick->jobs, &tick->job_capacity,
                     (size_t)tick->job_count + 1, sizeof(ut_job)))
            return false;
        tick->jobs[tick->job_count++] =
            (ut_job){.world = world,
                     .sources = sources,
                     .queue = tick->slots,
                     .positions = positions + first,
                     .count = count - first < stride ? count - first : stride,
                     .traced = traced};
    }
    return true;
}

/* The agents of one brain that decide now; or one traced agent, which needs a block to itself. */
typedef struct agent_batch {
    const ut_sources *sources;
    uint32_t count, end;
    bool traced;
} agent_batch;

/* Leaves each agent's batch in its proposal's `choice.action`. NULL if memory ran out. */
static agent_batch *find_batches(ut_world *world, uint32_t *count) {
    ut_arena *arena = &world->tick.arena;
    ut_memo numbers = {0};
    agent_batch *batches = NULL;
    for (uint32_t i = 0, capacity = 0; i < world->tick.count; i++) {
        uint32_t slot = world->tick.slots[i];
        agent_batch wanted = {.sources = world->agents[slot].sources,
                              .traced = (world->schedules[slot].flags & UT_AGENT_TRACED) != 0};
        uint32_t number =
            ut_memo_number(&numbers, arena, (uintptr_t)wanted.sources, wanted.traced ? slot : 0);
        if (!number || !ut_arena_reserve(arena, &batches, &capacity, number, sizeof wanted))
            return NULL;
        if (number > *count)
            batches[(*count)++] = wanted;
        world->tick.proposals[i].choice.action = number - 1;
        batches[number - 1].count++;
    }
    return batches;
}

static bool cut_mixed_jobs(ut_world *world) {
    ut_tick *tick = &world->tick;
    ut_capture **tail = &tick->result.captures;
    uint32_t count = 0;
    agent_batch *batches = find_batches(world, &count);
    if (!batches)
        return false;
    for (uint32_t i = 0, first = 0; i < count; first += batches[i++].count) {
        batches[i].end = first;
        *tail = batches[i].traced ? ut_take_zeroed(&tick->arena, 1, sizeof **tail) : NULL;
        if (!cut_jobs(world, batches[i].sources, tick->positions + first, batches[i].count, *tail))
            return false;
        tail = *tail ? &(*tail)->next : tail;
    }
    for (uint32_t i = 0; i < tick->count; i++)
        tick->positions[batches[tick->proposals[i].choice.action].end++] = i;
    return !tick->arena.failed;
}

static bool make_jobs_of_slots(ut_world *world) {
    ut_tick *tick = &world->tick;
    const ut_allocator *from = &world->allocator;
    const uint32_t count = tick->count;
    if (!ut_grow(from, &tick->proposals, &tick->proposal_capacity, count, sizeof(ut_proposal)) ||
        !ut_grow(from, &tick->positions, &tick->position_capacity, count, sizeof(uint32_t)))
        return false;
    const uint32_t *slots = tick->slots;
    const ut_sources *sources = world->agents[slots[0]].sources;
    bool mixed = world->tracing;
    for (uint32_t i = 0; i < count; i++) {
        const ut_agent_state *agent = &world->agents[slots[i]];
        ut_schedule *schedule = &world->schedules[slots[i]];
        if (agent->interval > 0)
            schedule->next_decision = next_decision(schedule, agent->interval, world->now);
        schedule->flags &= ~(uint32_t)(UT_AGENT_QUEUED | UT_AGENT_WOKEN | UT_AGENT_NEW);
        tick->positions[i] = i;
        mixed |= agent->sources != sources;
    }
    if (mixed ? cut_mixed_jobs(world) : cut_jobs(world, sources, tick->positions, count, NULL))
        return true;
    for (uint32_t i = 0; i < count; i++)
        world->schedules[slots[i]].flags |= tick->alone ? UT_AGENT_WOKEN : UT_AGENT_QUEUED;
    return false;
}

static void make_jobs_for(ut_world *world, const uint32_t *slots, uint32_t count) {
    ut_tick *tick = &world->tick;
    tick->slots = slots;
    tick->count = count;
    tick->job_count = 0;
    if (count > 0 && !(ut_refresh_adverts(world) && make_jobs_of_slots(world))) {
        tick->result.out_of_memory = true;
        tick->count = tick->job_count = 0;
    }
}

void ut_make_jobs(ut_world *world) {
    ut_reclaim_slots(world);
    uint32_t forced = world->forcing ? queue_forced(world) : 0, budget = world->tick_budget;
    if (budget == UT_NONE && world->budget > 0)
        budget = world->budget;
    world->tick_budget = UT_NONE;
    queue_due(world);
    const bool capped = world->queue_count - forced > budget;
    make_jobs_for(world, world->queue, capped ? forced + budget : world->queue_count);
}

bool ut_dequeue(ut_world *world, uint32_t slot) {
    if (!(world->schedules[slot].flags & UT_AGENT_QUEUED))
        return false;
    uint32_t *queue = world->queue, at = 0;
    while (queue[at] != slot)
        at++;
    memmove(queue + at, queue + at + 1, (--world->queue_count - at) * sizeof *queue);
    world->schedules[slot].flags &= ~(uint32_t)UT_AGENT_QUEUED;
    return true;
}

void ut_make_lone_job(ut_world *world) {
    ut_dequeue(world, world->tick.alone);
    world->schedules[world->tick.alone].flags |= UT_AGENT_WOKEN; /* In case memory runs out. */
    make_jobs_for(world, &world->tick.alone, 1);
}

void ut_dequeue_decided(ut_world *world) {
    const ut_tick *tick = &world->tick;
    if (tick->alone) {
        world->schedules[tick->alone].flags &= ~(uint32_t)UT_AGENT_TRACED;
        return;
    }
    world->queue_count -= tick->count;
    if (world->queue_count > 0)
        memmove(world->queue, world->queue + tick->count,
                world->queue_count * sizeof *world->queue);
    for (uint32_t i = 0; world->tracing && i < world->order_count; i++)
        world->schedules[world->order[i]].flags &= ~(uint32_t)UT_AGENT_TRACED;
    world->tracing = false;
}
