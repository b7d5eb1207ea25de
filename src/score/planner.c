/* A block's planner, and its part in a decision before and after the scoring. */
#include "base/strict.h"

#include "score/planner.h"

#include "base/hash.h"

static const ut_chain_rules *make_rules_with_adverts(const ut_block *block) {
    ut_scratch *scratch = block->scratch;
    const uint32_t count = ut_block_action_count(block);
    const ut_conditions **all = ut_take(&scratch->call_arena, count, sizeof(void *));
    for (uint32_t i = 0; all && i < count; i++)
        all[i] = ut_block_action(block, i)->conditions;
    return all ? ut_make_rules(all, count, &scratch->call_arena, &scratch->call_arena) : NULL;
}

/* Variants share their base's rules, and so their searches. */
static const ut_chain_rules *find_rules(const ut_block *block) {
    ut_scratch *scratch = block->scratch;
    const ut_brain *brain = block->sources->brain;
    if (!brain->adverts || !scratch->adverts_plan)
        return brain->rules;
    ut_memo_value *entry = ut_memo_at(&scratch->memo, &scratch->call_arena,
                                      ut_address_key(brain->inputs), UT_NONE - 1);
    if (entry && !entry->pointer)
        entry->pointer = (void *)make_rules_with_adverts(block);
    return entry ? entry->pointer : NULL;
}

ut_planner *ut_planner_of(ut_block *block) {
    if (block->planner)
        return block->planner;
    ut_arena *arena = &block->scratch->block_arena;
    const ut_chain_rules *rules = find_rules(block);
    ut_planner *planner = rules ? ut_take(arena, 1, sizeof *planner) : NULL;
    if (!planner)
        return NULL;
    planner->rules = rules;
    planner->conditions = ut_take_zeroed(arena, rules->needed_count, sizeof *planner->conditions);
    planner->steps = ut_take_zeroed(arena, rules->count, sizeof *planner->steps);
    planner->purposes = ut_take_zeroed(arena, rules->count, sizeof *planner->purposes);
    planner->winners = ut_take(arena, block->count, sizeof *planner->winners);
    if (arena->failed || !planner->winners)
        return NULL;
    for (uint32_t row = 0; row < block->count; row++)
        planner->winners[row] = UT_NO_CHOICE;
    return block->planner = planner;
}

/* Claims may have changed since, and a report may have passed over a fault. */
static void forget_rows(ut_planner *planner, ut_mask rows) {
    for (uint32_t i = 0; i < planner->rules->needed_count; i++)
        planner->conditions[i].known = ut_mask_without(planner->conditions[i].known, rows);
    for (uint32_t i = 0; i < planner->rules->count; i++) {
        planner->steps[i].known = ut_mask_without(planner->steps[i].known, rows);
        planner->purposes[i].known = ut_mask_without(planner->purposes[i].known, rows);
    }
    UT_EACH_ROW (row, rows)
        planner->winners[row] = UT_NO_CHOICE;
}

/* Of a purpose that has been planned for. */
static const ut_chain *chain_of(const ut_block *block, uint32_t row, uint32_t purpose) {
    const ut_purpose_rows *planned = ut_rows_of_purpose(block->planner, purpose);
    UT_ASSERT(ut_mask_has(&planned->known, row));
    return planned->chains[row];
}

static bool is_following(const ut_block *block, uint32_t row) {
    return ut_mask_has(&block->committed, row) && block->purposes[row].choice.action != UT_NONE &&
           !block->purposes[row].holds_step;
}

/* A commitment to a purpose lasts only while a chain leads to it. */
static void plan_commitments(ut_block *block, ut_mask rows) {
    UT_EACH_ROW (row, rows) {
        if (block->purposes[row].is_committed)
            ut_mask_add(&block->committed, row);
        if (!is_following(block, row))
            ut_mask_remove(&rows, row);
    }
    for (ut_mask alike; ut_mask_any(&rows); rows = ut_mask_without(rows, alike)) {
        uint32_t purpose = UT_NONE;
        alike = UT_NO_ROWS;
        UT_EACH_ROW (row, rows) {
            purpose = purpose == UT_NONE ? block->purposes[row].choice.action : purpose;
            if (block->purposes[row].choice.action == purpose)
                ut_mask_add(&alike, row);
        }
        const ut_mask planned = ut_find_chains(block, NULL, purpose, alike);
        UT_EACH_ROW (row, planned)
            if (chain_of(block, row, purpose)->outcome != UT_CHAIN_FOUND)
                ut_mask_remove(&block->committed, row);
    }
}

void ut_begin_planning(ut_block *block, ut_mask rows) {
    if (block->planner)
        forget_rows(block->planner, rows);
    if (block->purposes && ut_planner_of(block))
        plan_commitments(block, rows);
}

static void choose_first_step(ut_block *block, uint32_t row, ut_choice purpose) {
    const ut_chain *chain = chain_of(block, row, purpose.action);
    ut_choice choice = purpose;
    if (chain->length > 0) {
        block->planner->winners[row] = purpose;
        choice.action = chain->steps[0];
        choice.target = ut_rows_of_step(block->planner, choice.action)->targets[row];
    }
    ut_block_choose(block, row, choice);
}

void ut_choose_first_steps(ut_block *block, ut_mask rows) {
    rows = ut_memory_ran_out(block->scratch) || block->scratch->fault.kind != UT_FAULT_NONE
               ? UT_NO_ROWS
               : ut_mask_without(rows, block->failed);
    UT_EACH_ROW (row, rows) {
        if (block->action[row] != UT_NONE) {
            if (ut_block_action(block, block->action[row])->is_purpose)
                choose_first_step(block, row, ut_block_choice(block, row));
        } else if (block->purposes && is_following(block, row)) {
            choose_first_step(block, row, block->purposes[row].choice);
        } else if (block->purposes && ut_mask_has(&block->committed, row)) {
            block->planner->winners[row] = block->purposes[row].choice;
        }
    }
}

ut_choice ut_block_purpose(const ut_block *block, uint32_t row) {
    return block->planner ? block->planner->winners[row] : UT_NO_CHOICE;
}

ut_plan ut_plan_of(const ut_block *block, uint32_t row, ut_choice candidate,
                   const ut_chain *chain) {
    const uint32_t length = chain ? chain->length : 0;
    ut_plan_step *steps = ut_take(&block->scratch->call_arena, (size_t)length + 1, sizeof *steps);
    for (uint32_t i = 0; steps && i <= length; i++) {
        const uint32_t action = i < length ? chain->steps[i] : candidate.action;
        const ut_entity target = i == length ? candidate.target
                                 : i == 0 && ut_holds_step_for(block, row, candidate.action)
                                     ? block->current_target[row]
                                     : ut_rows_of_step(block->planner, action)->targets[row];
        steps[i] = (ut_plan_step){ut_block_action(block, action)->name, action, target};
    }
    return (ut_plan){steps, steps ? length + 1 : 0, chain ? chain->cost : 0};
}

ut_plan ut_block_plan(ut_block *block) {
    const ut_choice choice = ut_block_choice(block, 0), purpose = ut_block_purpose(block, 0);
    if (choice.action == UT_NONE)
        return (ut_plan){0};
    if (purpose.action == UT_NONE)
        return ut_plan_of(block, 0, choice, NULL);
    ut_scorer tolerant; /* The decision did not need the chain after a step that is held. */
    ut_mask planned = UT_NO_ROWS;
    if (ut_scorer_open(&tolerant, block)) {
        tolerant.fetch.tolerates_faults = true;
        planned = ut_find_chains(block, &tolerant, purpose.action, ut_mask_first(1));
    }
    ut_scorer_close(&tolerant);
    const ut_chain *chain = ut_mask_any(&planned) ? chain_of(block, 0, purpose.action) : NULL;
    if (!chain || chain->outcome != UT_CHAIN_FOUND)
        return ut_plan_of(block, 0, choice, NULL);
    return ut_plan_of(block, 0, purpose, chain);
}
