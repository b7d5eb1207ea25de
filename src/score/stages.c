/* One action: who may take it, and what it scores. */
#include "base/strict.h"

#include "score/report.h"

void ut_turn_open(ut_pass *pass, uint32_t number) {
    const ut_brain *brain = pass->brain;
    const ut_block *block = pass->block;
    const ut_action *action = ut_block_action(block, number);
    ut_turn *turn = &pass->turn;
    turn->action = action;
    turn->number = number;
    turn->sources = number < brain->action_count
                        ? block->sources
                        : block->scratch->adverts[number - brain->action_count].sources;
    turn->fold = action->fold;
    if (turn->fold.aggregator == UT_INHERIT)
        turn->fold.aggregator = brain->aggregate;
    turn->cutoff = action->cutoff < 0 ? brain->cutoff : action->cutoff;
    turn->momentum = action->momentum < 0 ? brain->momentum : action->momentum;
    turn->agents = pass->agents;
    turn->holding = pass->agents.live;
    pass->kernels->match(pass->current_actions, number, pass->agents.count, &turn->holding);
    turn->list = (ut_list){0};
    turn->map = NULL;
    turn->known = NULL;
}

void ut_bar_cooldown(ut_pass *pass) {
    const ut_block *block = pass->block;
    ut_turn *turn = &pass->turn;
    if (!block->history || turn->action->cooldown == 0)
        return;
    ut_mask idle = ut_mask_without(turn->agents.live, turn->holding);
    UT_EACH_ROW (i, idle) {
        double since = block->history->since(block->history_user, ut_block_row(&turn->agents, i),
                                             turn->action->key);
        if (!ut_expired(since, turn->action->cooldown))
            ut_mask_remove(&turn->agents.live, i);
    }
}

void ut_bar_retry(ut_pass *pass, ut_rows *rows) {
    const ut_block *block = pass->block;
    const ut_action *action = pass->turn.action;
    if (!block->history || action->retry_after == 0)
        return;
    UT_EACH_ROW (i, rows->live) {
        double since = block->history->since_failure(block->history_user, ut_block_row(rows, i),
                                                     action->key, ut_row_target(rows, i));
        if (!ut_expired(since, action->retry_after))
            ut_mask_remove(&rows->live, i);
    }
}

void ut_bar_capacity(ut_pass *pass, ut_rows *rows) {
    const ut_block *block = pass->block;
    const ut_action *action = pass->turn.action;
    if (!block->history || !action->claim)
        return;
    float room[UT_BLOCK];
    ut_lanes capacity =
        ut_fetch_amounts(pass, rows, pass->turn.sources, action->capacity, UT_FAULT_VALUE, room);
    UT_EACH_ROW (i, rows->live) {
        uint32_t holders = block->history->holders(block->history_user, ut_block_row(rows, i),
                                                   action->claim_key, ut_row_target(rows, i));
        if ((double)holders + 1 > ut_lane(capacity, i))
            ut_mask_remove(&rows->live, i);
    }
}

/* A capacity that is a field comes after `filter`, which may keep out targets that lack it. */
void ut_bar_targets(ut_pass *pass, ut_rows *rows) {
    const ut_action *action = pass->turn.action;
    if (!pass->block->history && action->filter.count == 0)
        return;
    ut_bar_retry(pass, rows);
    if (ut_is_constant(action->capacity))
        ut_bar_capacity(pass, rows);
    ut_run_steps(pass, rows, action->filter);
    if (!ut_is_constant(action->capacity))
        ut_bar_capacity(pass, rows);
}

void ut_turn_weigh(ut_pass *pass, float *room) {
    ut_turn *turn = &pass->turn;
    turn->weight = ut_fetch_amounts(pass, &turn->agents, turn->sources, turn->action->weight,
                                    UT_FAULT_WEIGHT, room);
}

/* Drops the agents for whom the weight is too low to pass the cutoff, or to beat their best. */
static void prune(ut_pass *pass) {
    ut_turn *turn = &pass->turn;
    ut_rows *agents = &turn->agents;
    float cutoff[UT_LANES];
    if (turn->weight.wrap != 0)
        pass->kernels->below(ut_uniform(cutoff, turn->cutoff), turn->weight, agents->count,
                             &agents->live);
    else if (turn->weight.at[0] <= turn->cutoff)
        agents->live = (ut_mask){{0}};
    if (pass->collects || pass->soft)
        return;
    ut_mask holding = ut_mask_and(turn->holding, agents->live);
    pass->kernels->reach(turn->weight, ut_varying(pass->leaders.score), agents->count,
                         &agents->live);
    holding = ut_mask_without(holding, agents->live);
    UT_EACH_ROW (i, holding)
        if (ut_lane(turn->weight, i) + turn->momentum >= pass->leaders.score[i])
            ut_mask_add(&agents->live, i);
}

static void run_agent_steps(ut_pass *pass) {
    ut_turn *turn = &pass->turn;
    const ut_steps steps = turn->action->agent_steps;
    for (uint32_t i = 0; i < steps.count && ut_any_live(pass, &turn->agents); i++) {
        ut_spare_callback(pass, &steps.items[i]);
        if (ut_any_live(pass, &turn->agents))
            ut_run_step(pass, &turn->agents, &steps.items[i], ut_vetoes(turn->fold.aggregator));
    }
}

bool ut_turn_admit(ut_pass *pass, float *weight_room) {
    ut_turn *turn = &pass->turn;
    ut_rows *agents = &turn->agents;
    const ut_action *action = turn->action;
    if (ut_is_constant(action->weight) && !action->fallback) {
        ut_turn_weigh(pass, weight_room);
        prune(pass);
    }
    ut_bar_cooldown(pass);
    if (!action->targeted)
        ut_bar_retry(pass, agents);
    ut_run_steps(pass, agents, action->when);
    if (action->fallback)
        return ut_any_live(pass, agents);
    if (!ut_is_constant(action->weight)) {
        ut_turn_weigh(pass, weight_room);
        prune(pass);
    }
    if (!ut_any_live(pass, agents) || !ut_rows_furnish(pass, agents))
        return false;
    if (!ut_run_at_once(pass))
        run_agent_steps(pass);
    ut_read_needs(pass);
    return ut_any_live(pass, agents);
}

static void add_momentum(ut_pass *pass, const ut_rows *rows, float *score) {
    const ut_turn *turn = &pass->turn;
    if (turn->momentum == 0 || !ut_mask_any(&turn->holding))
        return;
    ut_mask current = rows->live;
    if (rows->targets) {
        UT_EACH_ROW (i, rows->live)
            if (!ut_mask_has(&turn->holding, rows->from[i]) ||
                pass->current_targets[rows->from[i]] != rows->targets[i])
                ut_mask_remove(&current, i);
    } else {
        current = ut_mask_and(current, turn->holding);
        if (turn->action->targeted)
            pass->kernels->match(pass->current_targets, rows->target, rows->count, &current);
    }
    if (ut_mask_any(&current))
        pass->kernels->raise(score, turn->momentum, rows->count, &current);
    if (pass->trace && ut_mask_any(&current))
        pass->trace->momentum = turn->momentum;
}

void ut_score_rows(ut_pass *pass, ut_rows *rows, float *score) {
    const ut_turn *turn = &pass->turn;
    float weight_room[UT_BLOCK], factor_room[UT_BLOCK];
    ut_lanes aggregate = turn->fold.count > 0 ? ut_varying(score) : ut_one(), factor = ut_one();
    ut_mask ignored = {{0}};
    if (turn->fold.count > 0)
        pass->kernels->fold(&turn->fold, rows->values, turn->action->kids, score, rows->count,
                            pass->trace ? &ignored : &rows->live);
    if ((pass->brain->goal_count > 0 || turn->action->has_effects) && ut_any_live(pass, rows))
        factor = ut_goal_factor(pass, rows, factor_room);
    if (pass->trace && (pass->trace->useless || !ut_any_live(pass, rows)))
        aggregate = ut_zero();
    pass->kernels->weigh(aggregate, ut_spread(rows, turn->weight, weight_room), factor,
                         turn->cutoff, score, rows->count, &rows->live);
    add_momentum(pass, rows, score);
}

void ut_offer_rows(ut_pass *pass, ut_rows *rows) {
    float score[UT_BLOCK];
    ut_run_steps(pass, rows, pass->turn.action->target_steps);
    if (!ut_any_live(pass, rows))
        return;
    ut_score_rows(pass, rows, score);
    ut_offer_scores(pass, rows, score);
}
