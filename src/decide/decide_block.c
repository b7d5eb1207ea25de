/* Deciding a block, and what a world asks of it afterwards. */
#include "base/strict.h"

#include "decide/decide.h"

#include "score/stages.h"
#include "select/select.h"
#include "single/single.h"

static void clear_choices(ut_block *block, ut_mask rows) {
    if (ut_mask_count(&rows) < block->count) {
        UT_EACH_ROW (row, rows)
            ut_block_choose(block, row, UT_NO_CHOICE);
        return;
    }
    memset(block->action, 0xFF, block->count * sizeof *block->action);
    memset(block->target, 0xFF, block->count * sizeof *block->target);
    memset(block->score, 0, block->count * sizeof *block->score);
}

void ut_block_decide(ut_block *block, ut_mask rows) {
    UT_ASSERT(block->scratch->busy);
    block->failed = ut_mask_without(block->failed, rows);
    if (block->count == 1 && !ut_mask_has(&block->committed, 0) && !block->has_cooldown_spans &&
        ut_single_handles(block->sources->brain, block->history != NULL)) {
        ut_single_decide_block(block);
        return;
    }
    ut_scorer scorer;
    clear_choices(block, rows);
    if (ut_block_plans(block))
        ut_begin_planning(block, rows);
    if (ut_scorer_open(&scorer, block) && ut_prepare_selector(&scorer)) {
        ut_score_ranks(&scorer, ut_mask_without(rows, block->failed));
        if (scorer.shortlists)
            ut_run_selector(&scorer);
        ut_fall_back(&scorer, rows);
    }
    ut_scorer_close(&scorer);
    if (block->planner)
        ut_choose_first_steps(block, rows);
    ut_mask failed = ut_mask_and(block->failed, rows);
    UT_EACH_ROW (row, failed)
        ut_block_choose(block, row, UT_NO_CHOICE);
}

const ut_choice *ut_block_top(ut_block *block, bool per_action, uint32_t *count) {
    ut_scratch *scratch = block->scratch;
    ut_scorer scorer;
    ut_choice *choices = NULL;
    UT_ASSERT(block->count == 1);
    clear_choices(block, ut_mask_first(1));
    ut_shortlist all = {0};
    if (ut_scorer_open(&scorer, block) && ut_scorer_collect(&scorer, 0, 0, per_action)) {
        ut_score_ranks(&scorer, ut_mask_first(1));
        all = scorer.shortlists[0];
        if (ut_sort_scored(&scorer.fetch, all.items, all.count))
            choices = ut_take(&scratch->call_arena, all.count, sizeof *choices);
    }
    *count = choices ? all.count : 0;
    for (uint32_t i = 0; i < *count; i++)
        choices[i] = all.items[i].choice;
    ut_scorer_close(&scorer);
    return choices;
}

/* Opens a scorer whose first and only agent is that row's, with an action in hand. */
static bool open_for_row(ut_scorer *scorer, ut_block *block, uint32_t row, uint32_t action) {
    if (!ut_scorer_open(scorer, block))
        return false;
    ut_mask rows = UT_NO_ROWS;
    ut_mask_add(&rows, row);
    ut_scorer_set_agents(scorer, rows);
    scorer->scores_steps =
        ut_block_action(block, action)->conditions != NULL; /* It plans nothing. */
    ut_scorer_set_action(scorer, action);
    UT_ASSERT(scorer->fetch.agents.count == 1);
    return true;
}

bool ut_block_number(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                     ut_operand operand, ut_fault_kind kind, double *number) {
    *number = operand.value;
    if (ut_is_constant(operand))
        return true;
    ut_scorer scorer;
    bool ok = open_for_row(&scorer, block, row, action);
    if (ok) {
        ut_fetcher *fetch = &scorer.fetch;
        double room[UT_BLOCK];
        fetch->eligible.target = target;
        room[0] = 0;
        ut_fetch_numbers(fetch, &fetch->eligible, fetch->sources, operand.input, kind, room);
        *number = room[0];
        ok = ut_any_live(fetch, &fetch->eligible);
    }
    ut_scorer_close(&scorer);
    return ok;
}

bool ut_block_duration(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                       double *duration) {
    return ut_block_number(block, row, action, target, ut_block_action(block, action)->duration,
                           UT_FAULT_DURATION, duration);
}

bool ut_block_capacity(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                       double *capacity) {
    return ut_block_number(block, row, action, target, ut_block_action(block, action)->capacity,
                           UT_FAULT_VALUE, capacity);
}

static bool may_share_rank(const ut_action *a, const ut_action *b) {
    return a->rank == b->rank || a->varies.rank != UT_NONE || b->varies.rank != UT_NONE;
}

/* An agent's own list is asked for now if only pruning kept the decision from it, so that pruning
 * does not change why an action stops. */
static bool misses_target(ut_scorer *scorer, uint32_t row) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_block *block = fetch->block;
    if (ut_fetch_common_list(fetch))
        return ut_list_lacks(block->scratch, &fetch->list, block->current_target[row]);
    const ut_action *winner =
        block->action[row] == UT_NONE ? NULL : ut_block_action(block, block->action[row]);
    fetch->tolerates_faults = true;
    if (winner && !winner->fallback &&
        (fetch->action->is_step || may_share_rank(winner, fetch->action)) &&
        ut_run_agent_stages(scorer, &fetch->eligible))
        ut_fetch_agent_list(fetch, 0);
    return ut_mask_has(&block->cache->lost, row);
}

bool ut_block_target_lost(ut_block *block, uint32_t row) {
    const uint32_t action = block->current_action[row];
    if (action == UT_NONE || block->current_target[row] == UT_NONE ||
        !ut_block_action(block, action)->targeted ||
        ut_is_current(block, row, block->action[row], block->target[row]))
        return false;
    if (ut_mask_has(&block->cache->listed, row))
        return ut_mask_has(&block->cache->lost, row);
    ut_scorer scorer;
    const bool lost = open_for_row(&scorer, block, row, action) && misses_target(&scorer, row);
    ut_scorer_close(&scorer);
    return lost;
}
