/* Momentum is added to the score of the candidate that an agent is already on, and a group's to all
 * its candidates while the agent is in it. A purpose has it while the agent pursues it, or is on
 * its first step. Whatever bounds a score must allow for it, so those
 * bounds are here too. */
#include "base/strict.h"

#include "score/private.h"

void ut_favour_pursuers(ut_scorer *scorer) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_block *block = fetch->block;
    scorer->on_first_step = UT_NO_ROWS;
    if (!block->purposes && scorer->momentum == 0)
        return;
    UT_EACH_ROW (agent, fetch->agents.live) {
        const uint32_t row = ut_block_row(&fetch->agents, agent),
                       current = block->current_action[row];
        if (ut_intended(block, row).action == fetch->action_number)
            ut_mask_add(&scorer->already_on, agent);
        else if (current < ut_block_action_count(block) && ut_block_action(block, current)->is_step)
            ut_mask_add(&scorer->favoured, agent);
    }
    scorer->favoured = ut_mask_or(scorer->favoured, scorer->already_on);
}

void ut_favour_group_members(ut_scorer *scorer) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_group *inner = &fetch->brain->groups[fetch->action->group];
    const uint32_t outermost = ut_outermost_with_momentum(fetch->brain, inner);
    scorer->momentum = inner->total_momentum + scorer->momentum;
    UT_EACH_ROW (agent, fetch->agents.live)
        if (ut_is_in_group(fetch->brain,
                           fetch->block->current_group[ut_block_row(&fetch->agents, agent)],
                           outermost))
            ut_mask_add(&scorer->favoured, agent);
}

/* Adds a number or an input to a sum, for those of the agents that are `among`. */
static void add_amounts(ut_scorer *scorer, ut_rows *agents, ut_mask among,
                        const ut_sources *sources, ut_operand amount, float *sum) {
    ut_rows rows = *agents;
    float room[UT_BLOCK];
    rows.live = among;
    const ut_lanes amounts =
        ut_fetch_amounts(&scorer->fetch, &rows, sources, amount, UT_FAULT_MOMENTUM, room);
    UT_EACH_ROW (agent, rows.live)
        sum[agent] += ut_lane(amounts, agent);
    agents->live = ut_mask_without(agents->live, ut_mask_without(among, rows.live));
}

static void add_group_momentum(ut_scorer *scorer, ut_rows *agents, uint32_t index) {
    const ut_block *block = scorer->fetch.block;
    const ut_group *group = &scorer->fetch.brain->groups[index];
    if (group->parent != UT_NONE)
        add_group_momentum(scorer, agents, group->parent);
    ut_mask members =
        group->momentum > 0 ? ut_mask_and(agents->live, scorer->favoured) : UT_NO_ROWS;
    UT_EACH_ROW (agent, members)
        if (!ut_is_in_group(scorer->fetch.brain, block->current_group[ut_block_row(agents, agent)],
                            index))
            ut_mask_remove(&members, agent);
    add_amounts(scorer, agents, members, block->sources,
                (ut_operand){group->momentum, group->varies.momentum},
                scorer->room->group_momentum);
}

/* The share of an action's own momentum that is left. A purpose has yet to run. */
static float unfaded(const ut_scorer *scorer, uint32_t row) {
    const ut_block *block = scorer->fetch.block;
    const double fade = ut_fade_of(scorer->fetch.brain, scorer->fetch.action);
    const double running =
        fade > 0 && block->history && block->current_action[row] == scorer->fetch.action_number
            ? block->history->running(block->history_user, row)
            : 0;
    return running == 0 ? 1 : running < fade ? (float)(1 - running / fade) : 0;
}

void ut_fetch_momentum(ut_scorer *scorer, ut_rows *agents) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_action *action = fetch->action;
    float *of_groups = scorer->room->group_momentum, *of_current = scorer->room->current_momentum;
    const ut_mask favoured = ut_mask_and(agents->live, scorer->favoured);
    UT_EACH_ROW (agent, favoured)
        of_groups[agent] = of_current[agent] = 0;
    if (action->group != UT_NONE)
        add_group_momentum(scorer, agents, action->group);
    const ut_mask current = ut_is_purpose(scorer)
                                ? ut_mask_or(scorer->already_on, scorer->on_first_step)
                                : scorer->already_on;
    add_amounts(
        scorer, agents, ut_mask_and(agents->live, current),
        action->momentum < 0 ? fetch->block->sources : fetch->sources,
        (ut_operand){ut_momentum_of(fetch->brain, action), ut_momentum_input(fetch->brain, action)},
        of_current);
    UT_EACH_ROW (agent, favoured) {
        const float own = of_current[agent] > 0
                              ? of_current[agent] * unfaded(scorer, ut_block_row(agents, agent))
                              : 0;
        of_current[agent] = of_groups[agent] + (own < UT_TINY ? 0 : own);
    }
    scorer->has_momentum_by_agent = true;
}

/* A first step does not tell which of a purpose's targets it is for. */
static bool is_current_target(const ut_scorer *scorer, uint32_t agent, ut_entity target) {
    const ut_fetcher *fetch = &scorer->fetch;
    if (!ut_is_purpose(scorer) || fetch->current_actions[agent] == fetch->action_number)
        return fetch->current_targets[agent] == target;
    return !ut_mask_has(&scorer->already_on, agent) ||
           ut_intended(fetch->block, ut_block_row(&fetch->agents, agent)).target == target;
}

static void add_momentum_by_agent(ut_scorer *scorer, const ut_rows *rows) {
    ut_scorer_room *room = scorer->room;
    UT_EACH_ROW (i, rows->live) {
        const uint32_t agent = ut_agent_row(rows, i);
        if (!ut_mask_has(&scorer->favoured, agent))
            continue;
        const bool is_current = !scorer->fetch.action->targeted ||
                                is_current_target(scorer, agent, ut_row_target(rows, i));
        const float momentum = (is_current ? room->current_momentum : room->group_momentum)[agent];
        room->score[i] += momentum;
        if (scorer->report)
            scorer->report->notes.momentum = momentum;
    }
}

void ut_add_momentum(ut_scorer *scorer, const ut_rows *rows) {
    const ut_fetcher *fetch = &scorer->fetch;
    ut_mask current = rows->live;
    if (scorer->has_momentum_by_agent) {
        add_momentum_by_agent(scorer, rows);
        return;
    }
    if (rows->targets) {
        UT_EACH_ROW (i, rows->live)
            if (!ut_mask_has(&scorer->already_on, rows->from[i]) ||
                fetch->current_targets[rows->from[i]] != rows->targets[i])
                ut_mask_remove(&current, i);
    } else {
        current = ut_mask_and(current, scorer->already_on);
        if (fetch->action->targeted)
            fetch->kernels->match(fetch->current_targets, rows->target, rows->count, &current);
    }
    if (!ut_mask_any(&current))
        return;
    fetch->kernels->add_to_rows(scorer->room->score, scorer->momentum, rows->count, &current);
    if (scorer->report)
        scorer->report->notes.momentum = scorer->momentum;
}

void ut_keep_contenders(const ut_scorer *scorer, ut_lanes bound, ut_mask *agents) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_mask all = *agents;
    fetch->kernels->at_least(bound, ut_varying(scorer->best.score), fetch->agents.count, agents);
    if (scorer->ranks)
        *agents = ut_mask_or(*agents, ut_mask_and(all, scorer->promoted));
    const ut_mask favoured = ut_mask_without(ut_mask_and(scorer->favoured, all), *agents);
    UT_EACH_ROW (i, favoured)
        if (ut_lane(bound, i) + ut_most_momentum_for(scorer, i) >= scorer->best.score[i])
            ut_mask_add(agents, i);
}

float ut_most_momentum(const ut_block *block) {
    const float own = block->sources->brain->most_momentum;
    return block->scratch->advert_momentum > own ? block->scratch->advert_momentum : own;
}
