/* Making and freeing a world. */
#include "world/world.h"

ut_world_def ut_default_world_def(void) {
    return (ut_world_def){.workers = 1, .durations = true};
}

bool ut_world_hire(ut_world *world, uint32_t workers, const ut_allocator *allocator) {
    if (!ut_grow(&world->allocator, &world->hands, &world->hand_capacity, workers,
                 sizeof(ut_worker)))
        return false;
    for (; world->workers < workers; world->workers++) {
        ut_worker *hand = &world->hands[world->workers];
        hand->working = false;
        if (ut_scratch_create(allocator, &hand->scratch, NULL) != UT_OK)
            return false;
    }
    return true;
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
    made->tick_arena = made->advert_arena = made->call_arena = made->save_arena = arena;
    made->seed = def->seed;
    made->budget = def->budget;
    made->durations = def->durations;
    if (!ut_world_hire(made, def->workers, &made->allocator)) {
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
    for (uint32_t i = 0; i < world->workers; i++)
        ut_scratch_destroy(world->hands[i].scratch);
    ut_free(&allocator, world->hands, world->hand_capacity, sizeof(ut_worker));
    ut_free(&allocator, world->members, world->member_capacity, sizeof(ut_member));
    ut_free(&allocator, world->agendas, world->agenda_capacity, sizeof(ut_agenda));
    ut_free(&allocator, world->by_entity.entries, world->by_entity.capacity,
            sizeof(ut_index_entry));
    ut_free(&allocator, world->order, world->order_capacity, sizeof(uint32_t));
    ut_free(&allocator, world->queue, world->queue_capacity, sizeof(uint32_t));
    ut_free(&allocator, world->events, world->event_capacity, sizeof(ut_notice));
    ut_free(&allocator, world->turns, world->turn_capacity, sizeof(ut_turn));
    ut_free(&allocator, world->batch, world->batch_capacity, sizeof(uint32_t));
    ut_free(&allocator, world->jobs, world->job_capacity, sizeof(ut_job));
    ut_free(&allocator, world->faults, world->fault_capacity, sizeof(ut_agent_fault));
    ut_records_free(&world->records, &allocator);
    ut_arena_free(&world->tick_arena);
    ut_arena_free(&world->advert_arena);
    ut_arena_free(&world->call_arena);
    ut_arena_free(&world->save_arena);
    ut_free(&allocator, world, 1, sizeof *world);
}

double ut_world_time(const ut_world *world) {
    return world ? world->now : 0;
}
