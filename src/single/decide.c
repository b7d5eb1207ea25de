#include "single/single.h"

#include "fetch/values.h"

static inline void open_single(ut_single *single, const ut_block *block) {
    const uint32_t inputs = block->sources->brain->input_count;
    UT_ASSERT(block->count == 1 &&
              ut_single_handles(block->sources->brain, block->history != NULL));
    single->sources = block->sources;
    single->block = block;
    single->context = block->scratch->context;
    single->agent = block->agents[0];
    single->current = block->current_action[0];
    single->fault.kind = UT_FAULT_NONE;
    for (uint32_t i = 0; i < inputs; i++)
        single->raw[i] = ut_unread();
}

bool ut_single_score_all(const ut_block *block, double *raw, float *scores) {
    ut_single single;
    open_single(&single, block);
    ut_single_read(&single);
    memcpy(raw, single.raw, block->sources->brain->input_count * sizeof *raw);
    return ut_score_all_eagerly(&single, scores);
}

void ut_single_decide_block(ut_block *block) {
    const ut_sources *sources = block->sources;
    ut_single single;
    open_single(&single, block);
    if (sources->brain->eager)
        ut_single_read(&single);
    else if (sources->preload)
        sources->preload_one(sources->user, single.context, single.agent, single.raw);
    block->cache->preloaded = true; /* Preloading now would overwrite what is fetched here. */
    const ut_mark mark = ut_arena_mark(&block->scratch->scoring_arena);
    ut_choice choice;
    const bool decided = (sources->brain->eager && ut_decide_eagerly(&single, &choice)) ||
                         ut_decide_lazily(&single, &choice);
    ut_arena_rewind(&block->scratch->scoring_arena, mark);
    ut_block_choose(block, 0, decided ? choice : UT_NO_CHOICE);
    if (single.fault.kind != UT_FAULT_NONE)
        ut_block_fail(block, 0, &single.fault);
}

/* Nothing is asked of the block afterwards, so it has no columns, and can be on the stack. */
void ut_single_decide(ut_scratch *scratch, const ut_sources *sources, ut_entity agent,
                      ut_choice *choice) {
    const ut_mark mark = ut_arena_mark(&scratch->block_arena);
    ut_choice current = *choice;
    ut_block_cache cache;
    ut_block block;
    cache.raw = NULL;
    cache.memo = (ut_memo){0};
    cache.lists = NULL;
    block.scratch = scratch;
    block.sources = sources;
    block.count = 1;
    block.agents = &agent;
    block.current_action = &current.action;
    block.current_target = &current.target;
    block.history = NULL;
    block.retain = false;
    block.action = &choice->action;
    block.target = &choice->target;
    block.score = &choice->score;
    block.failed = UT_NO_ROWS;
    block.faults = NULL;
    block.cache = &cache;
    ut_single_decide_block(&block);
    ut_arena_rewind(&scratch->block_arena, mark);
}
