/* The chains of a purpose, and the stage in which it waits for them. */
#include "base/strict.h"

#include "score/planner.h"

#include "base/hash.h"

/* A call remembers no more searches than this. */
enum { MOST_SOLVED = 1 << 14 };

static const ut_chain no_steps = {.outcome = UT_CHAIN_FOUND};

/* A problem's start, costs and first step lie together, so that they can be compared at once. */
static size_t problem_words(const ut_relevant *relevant) {
    return relevant->words + relevant->step_count / 2 + 1;
}

bool ut_open_problem(ut_posed_problem *posed, const ut_block *block, const ut_relevant *relevant) {
    posed->start =
        ut_take_zeroed(&block->scratch->scoring_arena, problem_words(relevant), sizeof(uint64_t));
    if (!posed->start)
        return false;
    posed->costs = (void *)(posed->start + relevant->words);
    posed->problem = (ut_chain_problem){relevant, posed->start, posed->costs, UT_NONE};
    return true;
}

void ut_pose_problem(ut_posed_problem *posed, const ut_block *block, uint32_t row) {
    const ut_planner *planner = block->planner;
    const ut_relevant *relevant = posed->problem.relevant;
    for (uint32_t w = 0; w < relevant->words; w++) {
        uint64_t holding = 0;
        UT_EACH_BIT (bit, relevant->conditions + w, 1)
            holding |= (uint64_t)ut_mask_has(&planner->conditions[w * 64 + bit].holding, row)
                       << bit;
        posed->start[w] = holding;
    }
    posed->problem.first = UT_NONE;
    for (uint32_t s = 0; s < relevant->step_count; s++) {
        const ut_step_rows *step = &planner->steps[relevant->steps[s] - planner->rules->items];
        posed->costs[s] = step->costs[row];
        if (ut_is_current(block, row, relevant->steps[s]->action, step->targets[row]) &&
            step->costs[row] != UT_UNUSABLE) {
            posed->costs[s] = 0;
            posed->problem.first = s;
        }
    }
    memcpy(posed->costs + relevant->step_count, &posed->problem.first, sizeof(uint32_t));
}

typedef struct solved_problem {
    const ut_chain *chain;
    uint64_t words[];
} solved_problem;

/* Agents with the same problem share a search. */
static const ut_chain *solve(const ut_posed_problem *posed, const ut_block *block) {
    ut_scratch *scratch = block->scratch;
    if (block->count == 1 && !block->history)
        return ut_search_chain(&posed->problem, &scratch->block_arena, &scratch->scoring_arena);
    const size_t size = problem_words(posed->problem.relevant) * sizeof(uint64_t);
    const uint64_t topic = ut_address_key(posed->problem.relevant->purpose);
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)posed->start + at, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    }
    const bool has_room = scratch->solved_count < MOST_SOLVED;
    if (has_room && !ut_memo_reserve(&scratch->memo, &scratch->call_arena, 1))
        return NULL;
    ut_memo_entry *entry = ut_memo_slot(&scratch->memo, topic, hash);
    solved_problem *solved = entry->value.pointer;
    if (solved && memcmp(solved->words, posed->start, size) == 0)
        return solved->chain;
    if (solved || !has_room)
        return ut_search_chain(&posed->problem, &scratch->block_arena, &scratch->scoring_arena);
    solved = ut_take(&scratch->call_arena, 1, sizeof *solved + size);
    if (!solved)
        return NULL;
    solved->chain = ut_search_chain(&posed->problem, &scratch->call_arena, &scratch->scoring_arena);
    memcpy(solved->words, posed->start, size);
    ut_memo_occupy(&scratch->memo, entry, topic, hash);
    entry->value.pointer = solved;
    scratch->solved_count++;
    return solved->chain;
}

/* An agent that is committed to its step will finish that, whatever else is cheaper. */
static const ut_chain *solve_after_held_step(ut_posed_problem *posed, const ut_block *block,
                                             uint32_t row) {
    const ut_chain_rules *rules = block->planner->rules;
    const uint32_t held = block->current_action[row];
    if (rules->by_action[held] != UT_NONE) /* A swap may have left it nothing to give. */
        ut_take_chain_step(posed->problem.relevant, &rules->items[rules->by_action[held]],
                           posed->start, posed->start, rules->words);
    const ut_chain *rest = solve(posed, block);
    if (!rest || rest->outcome != UT_CHAIN_FOUND)
        return rest;
    return ut_prepend_step(held, 0, rest, &block->scratch->block_arena);
}

static bool open_purpose(const ut_block *block, uint32_t action, ut_purpose_rows *purpose) {
    const ut_chain_rules *rules = block->planner->rules;
    ut_arena *arena = &block->scratch->block_arena;
    if (!purpose->chains &&
        ut_find_relevant(rules, &rules->items[rules->by_action[action]], arena, &purpose->relevant))
        purpose->chains = ut_take(arena, block->count, sizeof(ut_chain *));
    return purpose->chains != NULL;
}

/* Leaves the rows for which steps must be looked for. */
static void settle_met_needs(ut_scorer *scorer, uint32_t action, ut_purpose_rows *purpose,
                             ut_mask *rows) {
    const ut_block *block = scorer->fetch.block;
    const uint64_t *needs = purpose->relevant.purpose->needs;
    ut_read_conditions(scorer, action, needs, rows);
    ut_mask met = *rows;
    UT_EACH_BIT (bit, needs, purpose->relevant.words)
        met = ut_mask_and(met, block->planner->conditions[bit].holding);
    UT_EACH_ROW (row, met) {
        purpose->chains[row] = &no_steps;
        if (ut_holds_step_for(block, row, action))
            ut_mask_remove(&met, row);
    }
    purpose->known = ut_mask_or(purpose->known, met);
    *rows = ut_mask_without(*rows, met);
}

static void search_rows(ut_scorer *scorer, uint32_t action, ut_purpose_rows *purpose,
                        ut_mask rows) {
    const ut_block *block = scorer->fetch.block;
    const ut_relevant *relevant = &purpose->relevant;
    ut_posed_problem posed;
    ut_read_conditions(scorer, action, relevant->conditions, &rows);
    for (uint32_t s = 0; s < relevant->step_count; s++)
        ut_score_step(scorer, relevant->steps[s]->action, &rows);
    if (ut_open_problem(&posed, block, relevant)) {
        UT_EACH_ROW (row, rows) {
            ut_pose_problem(&posed, block, row);
            purpose->chains[row] = ut_holds_step_for(block, row, action)
                                       ? solve_after_held_step(&posed, block, row)
                                       : solve(&posed, block);
        }
    }
    ut_halt_if_no_memory(&scorer->fetch);
    if (!scorer->fetch.halted)
        purpose->known = ut_mask_or(purpose->known, rows);
}

ut_mask ut_find_chains(ut_block *block, ut_scorer *outer, uint32_t action, ut_mask rows) {
    ut_planner *planner = ut_planner_of(block);
    ut_purpose_rows *purpose = planner ? ut_rows_of_purpose(planner, action) : NULL;
    if (!purpose || !open_purpose(block, action, purpose))
        return UT_NO_ROWS;
    ut_mask missing = ut_mask_without(rows, purpose->known);
    if (ut_mask_any(&missing)) {
        ut_scorer scorer;
        if (ut_open_step_scorer(&scorer, block, outer))
            settle_met_needs(&scorer, action, purpose, &missing);
        if (ut_mask_any(&missing) && !scorer.fetch.halted)
            search_rows(&scorer, action, purpose, missing);
        ut_close_step_scorer(&scorer, outer);
    }
    return ut_mask_and(rows, purpose->known);
}

static void note_chain(ut_scorer *scorer, uint32_t agent, uint32_t row, const ut_chain *chain) {
    const ut_block *block = scorer->fetch.block;
    scorer->room->plan_cost[agent] = chain->cost;
    if (scorer->report)
        scorer->report->notes.chain = chain;
    else if (chain->outcome != UT_CHAIN_FOUND)
        ut_mask_remove(&scorer->fetch.eligible.live, agent);
    if (chain->length > 0 && chain->steps[0] == block->current_action[row] &&
        (ut_holds_step_for(block, row, scorer->fetch.action_number) ||
         ut_rows_of_step(block->planner, chain->steps[0])->targets[row] ==
             block->current_target[row]))
        ut_mask_add(&scorer->on_first_step, agent);
}

void ut_keep_planned(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_rows *agents = &fetch->eligible;
    if (scorer->is_step || fetch->plan_costs)
        return;
    const ut_mask asked = agents->live;
    const ut_mask planned =
        ut_find_chains(fetch->block, scorer, fetch->action_number, ut_live_in_block(agents));
    ut_halt_if_no_memory(fetch);
    fetch->plan_costs = scorer->room->plan_cost;
    UT_EACH_ROW (agent, asked) {
        const uint32_t row = ut_block_row(agents, agent);
        if (ut_mask_has(&planned, row)) {
            note_chain(
                scorer, agent, row,
                ut_rows_of_purpose(fetch->block->planner, fetch->action_number)->chains[row]);
        } else {
            ut_mask_remove(&agents->live, agent);
            ut_mask_remove(&fetch->agents.live, agent);
        }
    }
}
