/* For a trace: reads all the facts and scores all the steps, which an edited brain may want. */
#include "base/strict.h"

#include "score/planner.h"

static void read_fact(ut_fetcher *fetch, const ut_needed *needed, ut_planning *planning) {
    ut_rows row = fetch->agents;
    float room[UT_BLOCK];
    ut_fetcher_set_action(fetch, needed->action);
    const float *x = ut_fetch_fact(fetch, &row, needed->action, needed->need->key, room);
    if (ut_any_live(fetch, &row))
        planning->facts[planning->fact_count++] =
            (ut_condition){needed->need->condition.fact, x[0] > 0};
}

static void read_facts(ut_fetcher *fetch, const ut_chain_rules *rules, ut_planning *planning) {
    ut_memo seen = {0};
    ut_fetcher_set_agents(fetch, ut_mask_first(1));
    for (uint32_t bit = 0; bit < rules->needed_count; bit++) {
        const uint32_t before = seen.count;
        if (ut_memo_number(&seen, fetch->arena, 1, rules->needed[bit].need->key) > before)
            read_fact(fetch, &rules->needed[bit], planning);
    }
}

static ut_step_outcome score_step(ut_scorer *scorer, uint32_t action) {
    const ut_block *block = scorer->fetch.block;
    ut_mask row = ut_block_action(block, action)->is_step ? ut_mask_first(1) : UT_NO_ROWS;
    if (ut_mask_any(&row))
        ut_score_step(scorer, action, &row);
    const ut_step_rows *step = ut_mask_any(&row) ? ut_rows_of_step(block->planner, action) : NULL;
    return step && step->costs[0] != UT_UNUSABLE
               ? (ut_step_outcome){true, step->targets[0], step->costs[0]}
               : (ut_step_outcome){.target = UT_NONE};
}

static bool is_cooling(const ut_block *block, uint32_t purpose) {
    const ut_action *action = purpose == UT_NONE ? NULL : ut_block_action(block, purpose);
    return action && block->history->cooling(block->history_user, 0, action->key, action->cooldown);
}

const ut_planning *ut_survey_planning(ut_block *block) {
    ut_arena *arena = &block->scratch->call_arena;
    const ut_planner *planner = ut_planner_of(block);
    if (!planner)
        return NULL;
    ut_planning planning = {.purpose = ut_block_purpose(block, 0),
                            .plan = ut_block_plan(block),
                            .pursued = {.choice = UT_NO_CHOICE},
                            .action_count = ut_block_action_count(block)};
    if (block->purposes)
        planning.pursued = block->purposes[0];
    planning.is_cooling = is_cooling(block, planning.pursued.choice.action);
    planning.facts = ut_take(arena, planner->rules->needed_count, sizeof *planning.facts);
    planning.steps = ut_take(arena, planning.action_count, sizeof *planning.steps);
    ut_scorer scorer;
    if (ut_open_step_scorer(&scorer, block, NULL) && planning.facts && planning.steps) {
        scorer.fetch.tolerates_faults = true;
        read_facts(&scorer.fetch, planner->rules, &planning);
        for (uint32_t action = 0; action < planning.action_count; action++)
            planning.steps[action] = score_step(&scorer, action);
    }
    ut_close_step_scorer(&scorer, NULL);
    return ut_memory_ran_out(block->scratch) ? NULL
                                             : ut_take_copy(arena, &planning, 1, sizeof planning);
}
