/* A world as a whole: its memory, its workers, and whether it may be changed. */
#include "world/state.h"

ut_world_def ut_default_world_def(void) {
    return (ut_world_def){.workers = 1, .durations = true};
}

bool ut_world_add_workers(ut_world *world, uint32_t count, const ut_allocator *allocator) {
    if (!ut_grow(&world->allocator, &world->workers, &world->worker_capacity, count,
                 sizeof(ut_worker)))
        return false;
    for (; world->worker_count < count; world->worker_count++) {
        ut_worker *worker = &world->workers[world->worker_count];
        worker->working = false;
        if (ut_scratch_create(allocator, &worker->scratch, NULL) != UT_OK)
            return false;
        if (world->phase == UT_PHASE_JOBS)
            ut_begin_world_call(world, worker->scratch, NULL);
    }
    return true;
}

void ut_world_remove_workers(ut_world *world) {
    while (!ut_world_is_busy(world) && world->worker_count > 1)
        ut_scratch_destroy(world->workers[--world->worker_count].scratch);
}

ut_scratch *ut_world_scratch(const ut_world *world) {
    return world->workers[0].scratch;
}

ut_status ut_world_create(const ut_world_def *def, const ut_allocator *allocator, ut_world **world,
                          ut_error *error) {
    if (world)
        *world = NULL;
    if (!def || !world)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_create: def and world must not be NULL");
    if (def->workers < 1 || def->workers > UT_MAX_WORKERS)
        return ut_fail(error, UT_BAD_DEFINITION,
                       "world: workers must be from 1 to %d, got %lu; start from "
                       "ut_default_world_def",
                       UT_MAX_WORKERS, (unsigned long)def->workers);
    ut_arena arena = {.allocator = ut_allocator_or_default(allocator)};
    ut_world *made = ut_allocate(&arena.allocator, 1, sizeof *made);
    if (!made)
        return ut_out_of_memory(error);
    made->allocator = arena.allocator;
    made->tick.arena = made->advert_arena = made->call_arena = made->save_arena = arena;
    made->seed = def->seed;
    made->budget = def->budget;
    made->tick_budget = UT_NONE;
    made->durations = def->durations;
    if (!ut_world_add_workers(made, def->workers, &made->allocator)) {
        ut_world_destroy(made);
        return ut_out_of_memory(error);
    }
    *world = made;
    return UT_OK;
}

void ut_world_destroy(ut_world *world) {
    if (!world)
        return;
    ut_allocator allocator = world->allocator;
    ut_tick *tick = &world->tick;
    ut_stop_recording(world);
    for (uint32_t i = 0; i < world->worker_count; i++)
        ut_scratch_destroy(world->workers[i].scratch);
    ut_free(&allocator, world->workers, world->worker_capacity, sizeof(ut_worker));
#define FREE_ARRAY(items, capacity, room)                                                          \
    ut_free(&allocator, world->items, world->capacity, sizeof *world->items);
#define FREE_INDEX(index) ut_index_free(&world->index, &allocator);
    UT_WORLD_ARRAYS(FREE_ARRAY, world)
    UT_WORLD_INDEXES(FREE_INDEX)
#undef FREE_ARRAY
#undef FREE_INDEX
    ut_free(&allocator, tick->proposals, tick->proposal_capacity, sizeof(ut_proposal));
    ut_free(&allocator, tick->positions, tick->position_capacity, sizeof(uint32_t));
    ut_free(&allocator, tick->jobs, tick->job_capacity, sizeof(ut_job));
    ut_free(&allocator, tick->result.faults, tick->fault_capacity, sizeof(ut_agent_fault));
    ut_arena_free(&tick->arena);
    ut_arena_free(&world->advert_arena);
    ut_arena_free(&world->call_arena);
    ut_arena_free(&world->save_arena);
    ut_free(&allocator, world, 1, sizeof *world);
}

double ut_world_time(const ut_world *world) {
    return world ? world->now : 0;
}

bool ut_world_is_busy(const ut_world *world) {
    return world->phase != UT_PHASE_IDLE;
}

static ut_status refuse_null_world(ut_error *error) {
    return ut_fail(error, UT_BAD_ARGUMENT, "the world is NULL; make one with ut_world_create");
}

ut_status ut_world_ready(const ut_world *world, ut_error *error) {
    if (!world)
        return refuse_null_world(error);
    if (ut_world_is_busy(world))
        return ut_fail(error, UT_BUSY,
                       "the world is deciding, so it cannot be changed; wait until the tick ends");
    return UT_OK;
}

ut_status ut_check_agent(const ut_world *world, ut_agent agent, ut_error *error) {
    if (!world)
        return refuse_null_world(error);
    if (agent.slot == 0 || agent.slot > world->last_slot ||
        world->agents[agent.slot].generation != agent.generation ||
        ut_is_removed(world, agent.slot))
        return ut_fail(error, UT_STALE, "the agent has been removed, or was never in this world");
    return UT_OK;
}

ut_status ut_agent_ready(const ut_world *world, ut_agent agent, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    return ut_check_agent(world, agent, error);
}

ut_status ut_world_current(const ut_world *world, ut_agent agent, ut_activity *activity,
                           float *score, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_check_agent(world, agent, error));
    if (activity)
        *activity = ut_running_activity(&world->agents[agent.slot].running);
    if (score)
        *score = world->agents[agent.slot].running.score;
    return UT_OK;
}

bool ut_make_room(ut_world *world, size_t events, size_t relations) {
    if (world->events_read > world->event_count / 2) {
        world->event_count -= world->events_read;
        memmove(world->events, world->events + world->events_read,
                world->event_count * sizeof *world->events);
        world->events_read = 0;
    }
    return ut_grow(&world->allocator, &world->events, &world->event_capacity,
                   world->event_count + events, sizeof *world->events) &&
           ut_relations_reserve(&world->relations, &world->allocator, relations);
}

bool ut_make_room_for_changes(ut_world *world, size_t agents, size_t events, size_t relations) {
    const size_t depth = world->group_depth, varying = world->has_varying_timers;
    const size_t faults = varying * (depth + 2);
    return ut_make_room(world, events + agents * (2 * depth + faults),
                        relations + agents * (depth + 2 * varying + world->has_resume));
}

void ut_note_brain(ut_world *world, const ut_sources *sources) {
    const ut_brain *brain = sources->brain;
    const uint64_t timers =
        UT_HAS(commit) | UT_HAS(cooldown) | UT_HAS(retry_after) | UT_HAS(group_cooldown);
    world->has_resume |= (brain->features.used & UT_HAS(resume)) != 0;
    world->has_varying_timers |= (brain->features.varying & timers) != 0;
    if (brain->group_count == 0 || ut_world_next_of_brain(world, sources, 0))
        return;
    for (uint32_t i = 0; i < brain->group_count; i++)
        if (brain->groups[i].depth >= world->group_depth)
            world->group_depth = brain->groups[i].depth + 1;
}

bool ut_world_reads_at_stops(const ut_world *world) {
    return world->has_varying_timers;
}

ut_status ut_world_set_context(ut_world *world, void *context, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    world->context = context;
    return UT_OK;
}

/* Keeps what sums up the relations true as one comes or goes, and returns its owner's ring. */
static uint32_t *note_relation(ut_world *world, ut_relation_key key, bool exists) {
    if (key.kind == UT_RELATION_ADVERT) {
        world->adverts_changed = true;
        return &world->advert_ring;
    }
    /* An agent that loses a race later in this tick decides again, by the claims as they are. */
    if (key.kind == UT_RELATION_CLAIM && ut_world_scratch(world)->busy)
        for (uint32_t i = 0; i < world->worker_count; i++)
            ut_forget_claims(world->workers[i].scratch, key.object);
    if (key.kind == UT_RELATION_FORCED) {
        uint32_t *flags = &world->schedules[key.slot].flags;
        UT_ASSERT(exists == !(*flags & UT_AGENT_FORCE_PENDING));
        *flags ^= UT_AGENT_FORCE_PENDING;
        world->forcing |= exists;
    }
    if (key.kind == UT_RELATION_PURPOSE) {
        UT_ASSERT(exists == !(world->schedules[key.slot].flags & UT_AGENT_HAS_PURPOSE));
        world->schedules[key.slot].flags ^= UT_AGENT_HAS_PURPOSE;
    }
    if (key.kind == UT_RELATION_PAUSED) {
        UT_ASSERT(exists == !ut_is_paused(world, key.slot));
        world->schedules[key.slot].flags ^= UT_AGENT_PAUSED;
    }
    return &world->agents[key.slot].relations;
}

ut_relation *ut_relate(ut_world *world, ut_relation_key key) {
    return ut_relations_put(&world->relations, key, note_relation(world, key, true));
}

void ut_unrelate(ut_world *world, ut_relation *relation) {
    ut_relations_drop(&world->relations, relation, note_relation(world, relation->key, false));
}

void ut_unrelate_all(ut_world *world, ut_cursor cursor) {
    UT_EACH_RELATION (relation, cursor)
        ut_unrelate(world, relation);
}
