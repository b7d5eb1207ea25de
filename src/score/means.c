/* What a search is given: the facts, and for each step whether it is usable, on what target and at
 * what cost. */
#include "base/strict.h"

#include "score/planner.h"

bool ut_open_step_scorer(ut_scorer *scorer, ut_block *block, const ut_scorer *outer) {
    const bool opened = ut_scorer_open(scorer, block);
    scorer->scores_steps = true;
    scorer->fetch.tolerates_faults = outer && outer->fetch.tolerates_faults;
    return opened;
}

void ut_close_step_scorer(ut_scorer *scorer, ut_scorer *outer) {
    if (outer) {
        outer->fetch.halted |= scorer->fetch.halted;
        if (outer->fetch.fault.kind == UT_FAULT_NONE && scorer->fetch.fault.kind != UT_FAULT_NONE)
            outer->fetch.fault = scorer->fetch.fault;
    }
    ut_scorer_close(scorer);
}

static void drop_failed(const ut_fetcher *fetch, ut_mask *rows) {
    *rows = fetch->halted ? UT_NO_ROWS : ut_mask_without(*rows, fetch->block->failed);
}

const float *ut_fetch_fact(ut_fetcher *fetch, ut_rows *rows, uint32_t action, uint64_t fact,
                           float *room) {
    const ut_sources *own = fetch->sources;
    fetch->sources = fetch->block->sources;
    uint32_t axis = ut_brain_find(fetch->sources->brain, UT_NAME_FACT, fact);
    if (axis == UT_NONE) {
        fetch->sources = ut_block_sources(fetch->block, action);
        axis = ut_brain_find(fetch->sources->brain, UT_NAME_FACT, fact);
    }
    const float *x = ut_fetch_axis(fetch, rows, axis, room, NULL);
    fetch->sources = own;
    return x;
}

/* The fetcher's agents are the block's rows. A fact that fails in a report holds neither way. */
static void read_condition(ut_fetcher *fetch, const ut_needed *needed, ut_condition_rows *state,
                           ut_mask missing) {
    float room[UT_BLOCK];
    ut_rows rows = fetch->agents;
    rows.live = missing;
    const float *x = ut_fetch_fact(fetch, &rows, needed->action, needed->need->key, room);
    ut_mask is_true = rows.live;
    fetch->kernels->below(ut_zero(), ut_varying(x), rows.count, &is_true);
    state->known = ut_mask_or(state->known, missing);
    state->holding =
        ut_mask_or(ut_mask_without(state->holding, missing),
                   needed->need->condition.value ? is_true : ut_mask_without(rows.live, is_true));
}

void ut_read_conditions(ut_scorer *scorer, uint32_t purpose, const uint64_t *conditions,
                        ut_mask *rows) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_planner *planner = fetch->block->planner;
    ut_fetcher_set_agents(fetch, *rows);
    ut_fetcher_set_action(fetch, purpose);
    UT_EACH_BIT (bit, conditions, planner->rules->words) {
        const ut_mask missing = ut_mask_without(*rows, planner->conditions[bit].known);
        if (!ut_mask_any(&missing))
            continue;
        read_condition(fetch, &planner->rules->needed[bit], &planner->conditions[bit], missing);
        drop_failed(fetch, rows);
    }
}

void ut_fetch_step_costs(ut_fetcher *fetch, ut_rows *rows, float *costs) {
    const ut_action *action = fetch->action;
    float own_room[UT_BLOCK], speed_room[UT_BLOCK], travel_room[UT_BLOCK];
    const ut_lanes own =
        action->costs_duration
            ? ut_fetch_amounts(fetch, rows, fetch->sources, action->duration, UT_FAULT_DURATION,
                               own_room)
            : ut_fetch_amounts(fetch, rows, fetch->sources, action->cost, UT_FAULT_COST, own_room);
    const ut_lanes speed = ut_travels_at_speed(fetch)
                               ? ut_fetch_amounts(fetch, rows, fetch->block->sources,
                                                  fetch->brain->speed, UT_FAULT_SPEED, speed_room)
                               : ut_one();
    const ut_lanes travel = ut_fetch_travel(fetch, rows, speed, travel_room);
    UT_EACH_ROW (i, rows->live) {
        const float cost = ut_lane(own, i) + ut_lane(travel, i);
        costs[i] = cost < UT_TINY ? 0 : cost;
    }
}

/* The rows for which the step has a candidate, with the target of their best. A scorer leaves its
 * results in the block, so the decision's are set aside meanwhile. */
static ut_mask find_usable(ut_scorer *scorer, uint32_t action, ut_mask rows, ut_entity *targets) {
    ut_block *block = scorer->fetch.block;
    const ut_best decision = {block->score, block->action, block->target, NULL};
    uint32_t actions[UT_BLOCK], best_targets[UT_BLOCK];
    float scores[UT_BLOCK];
    const size_t size = block->cache->width * sizeof *actions;
    block->action = memset(actions, 0xFF, size);
    block->target = memset(best_targets, 0xFF, size);
    block->score = memset(scores, 0, size);
    ut_scorer_set_agents(scorer, rows);
    scorer->has_best = false;
    ut_score_action(scorer, action);
    if (!scorer->fetch.action->fallback)
        ut_scorer_write_results(scorer);
    block->action = decision.action;
    block->target = decision.target;
    block->score = decision.score;
    drop_failed(&scorer->fetch, &rows);
    UT_EACH_ROW (row, rows) {
        targets[row] = best_targets[row];
        if (actions[row] == UT_NONE)
            ut_mask_remove(&rows, row);
    }
    return rows;
}

/* Whether no stage could drop a step or ask anything for it, as with many. With the stages, one
 * agent's four-step plan takes half as long again. */
static bool is_always_usable(const ut_block *block, const ut_action *action) {
    const ut_brain *brain = block->sources->brain;
    return action->is_unconditional && brain->goal_count == 0 && brain->cutoff < 1 &&
           !brain->has_agent_numbers && !block->has_cooldown_spans;
}

/* Prices the step for the agents that it has a candidate for, each with its own target. */
static void price_step(ut_scorer *scorer, uint32_t action, ut_mask usable, ut_step_rows *step) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_fetcher_set_agents(fetch, usable);
    ut_fetcher_set_action(fetch, action);
    if (!fetch->action->targeted) {
        ut_fetch_step_costs(fetch, &fetch->eligible, step->costs);
        return;
    }
    uint8_t rows[UT_BLOCK];
    ut_entity targets[UT_BLOCK];
    float costs[UT_BLOCK];
    const uint32_t count = ut_mask_rows(&usable, rows);
    for (uint32_t i = 0; i < count; i++)
        targets[i] = step->targets[rows[i]];
    ut_rows pairs = {count, ut_padded(count), ut_mask_first(count), rows, targets, .from = rows};
    ut_fetch_step_costs(fetch, &pairs, costs);
    UT_EACH_ROW (i, pairs.live)
        step->costs[rows[i]] = costs[i];
}

void ut_score_step(ut_scorer *scorer, uint32_t action, ut_mask *rows) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_block *block = fetch->block;
    ut_step_rows *step = ut_rows_of_step(block->planner, action);
    const ut_mask missing = ut_mask_without(*rows, step->known);
    if (!ut_mask_any(&missing))
        return;
    if (!step->costs) {
        ut_arena *arena = &block->scratch->block_arena;
        step->targets = ut_or_halt(fetch, ut_take(arena, block->count, sizeof *step->targets));
        step->costs = ut_or_halt(fetch, ut_take(arena, block->count, sizeof *step->costs));
    }
    const ut_mask scored = fetch->halted ? UT_NO_ROWS : missing;
    const ut_action *own = ut_block_action(block, action);
    const bool is_plain = is_always_usable(block, own);
    const ut_operand cost = own->costs_duration ? own->duration : own->cost;
    const float known_cost = is_plain && ut_is_constant(cost) ? ut_amount(cost.value) : UT_UNUSABLE;
    UT_EACH_ROW (row, scored) {
        step->targets[row] = UT_NONE;
        step->costs[row] = known_cost;
    }
    if (known_cost == UT_UNUSABLE && !fetch->halted)
        price_step(scorer, action,
                   is_plain ? scored : find_usable(scorer, action, scored, step->targets), step);
    step->known = ut_mask_or(step->known, scored);
    drop_failed(fetch, rows);
}
