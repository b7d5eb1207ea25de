#include "fetch/values.h"

ut_status ut_scratch_create(const ut_allocator *allocator, ut_scratch **scratch, ut_error *error) {
    if (!scratch)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_scratch_create: scratch must not be NULL");
    ut_arena empty = {.allocator = ut_allocator_or_default(allocator)};
    *scratch = ut_allocate(&empty.allocator, 1, sizeof **scratch);
    if (!*scratch)
        return ut_out_of_memory(error);
    **scratch = (ut_scratch){.call_arena = empty, .block_arena = empty, .scoring_arena = empty};
    return UT_OK;
}

void ut_scratch_destroy(ut_scratch *scratch) {
    if (!scratch)
        return;
    ut_allocator allocator = scratch->call_arena.allocator;
    ut_arena_free(&scratch->call_arena);
    ut_arena_free(&scratch->block_arena);
    ut_arena_free(&scratch->scoring_arena);
    ut_free(&allocator, scratch, 1, sizeof *scratch);
}

bool ut_call_begin(ut_scratch *scratch, void *context) {
    if (scratch->busy)
        return false;
    ut_arena_reset(&scratch->call_arena);
    ut_arena_reset(&scratch->block_arena);
    ut_arena_reset(&scratch->scoring_arena);
    scratch->busy = true;
    scratch->context = context;
    scratch->strict = false;
    scratch->adverts = NULL;
    scratch->advert_count = 0;
    scratch->adverts_plan = false;
    scratch->fault.kind = UT_FAULT_NONE;
    scratch->memo = (ut_memo){0};
    scratch->advert_order = NULL;
    scratch->advert_momentum = 0;
    scratch->shortlist_count = scratch->solved_count = 0;
    return true;
}

ut_block *ut_block_open(ut_scratch *scratch, const ut_sources *sources, const ut_entity *agents,
                        uint32_t count) {
    const ut_brain *brain = sources->brain;
    ut_arena *arena = &scratch->block_arena;
    ut_mark mark = ut_arena_mark(arena);
    UT_ASSERT(scratch->busy && sources->unbound == 0 && count > 0 && count <= brain->block_size);
    size_t width = ut_padded(count);
    const size_t columns = brain->group_count > 0 ? 6 : 5;
    bool random = ut_selects_at_random(brain);
    ut_block *block = ut_take(arena, 1, sizeof *block);
    ut_block_cache *cache = ut_take(arena, 1, sizeof *cache);
    uint32_t *numbers = ut_take(arena, columns * width, sizeof *numbers);
    float *score = ut_take(arena, width, sizeof *score);
    uint64_t *draw = random ? ut_take_zeroed(arena, width, sizeof *draw) : NULL;
    double *raw = ut_take(arena, brain->column_count, width * sizeof *raw);
    ut_mask *have = ut_take_zeroed(arena, brain->column_count, sizeof *have);
    if (arena->failed || !numbers)
        return NULL;
    *cache = (ut_block_cache){.mark = mark, .width = (uint32_t)width, .raw = raw, .have = have};
    *block = (ut_block){.scratch = scratch,
                        .sources = sources,
                        .count = count,
                        .agents = numbers,
                        .current_action = numbers + width,
                        .current_target = numbers + 2 * width,
                        .current_group = brain->group_count > 0 ? numbers + 5 * width : NULL,
                        .draw = draw,
                        .retain = brain->scores_twice,
                        .action = numbers + 3 * width,
                        .target = numbers + 4 * width,
                        .score = score,
                        .cache = cache};
    uint32_t differences = 0;
    for (uint32_t i = 0; i < count; i++)
        differences |= agents[i] ^ (agents[0] + i);
    cache->consecutive = differences == 0;
    memcpy(block->agents, agents, count * sizeof *agents);
    memset(numbers + width, 0xFF, (columns - 1) * width * sizeof *numbers);
    memset(score, 0, width * sizeof *score);
    return block;
}

void ut_block_close(ut_block *block) {
    ut_arena_rewind(&block->scratch->block_arena, block->cache->mark);
}

void ut_block_fail(ut_block *block, uint32_t row, const ut_fault *fault) {
    UT_ASSERT(row < block->count && fault->kind != UT_FAULT_NONE);
    if (!block->faults)
        block->faults = ut_take(&block->scratch->block_arena, block->count, sizeof *fault);
    if (!block->faults || ut_mask_has(&block->failed, row))
        return;
    block->faults[row] = *fault;
    ut_mask_add(&block->failed, row);
    if (block->scratch->strict)
        block->scratch->fault = *fault;
}
