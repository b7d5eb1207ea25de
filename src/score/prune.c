/*
 * Pruning drops the agents for whom an action cannot win, so that nothing more is asked for them.
 * It never changes a result. No aggregate is above 1, so a score is at most its weight, plus
 * momentum. A brain with a feature that may break that has no bounds, and is not pruned.
 */
#include "base/strict.h"

#include "score/private.h"

static bool is_bounded(const ut_scorer *scorer) {
    return scorer->fetch.action->bound != UT_UNBOUNDED;
}

static bool keeps_only_best(const ut_scorer *scorer) {
    return !scorer->shortlists && !scorer->fetch.tolerates_faults;
}

bool ut_obeys_bounds(const ut_scorer *scorer, const ut_rows *rows) {
    UT_EACH_ROW (i, rows->live) {
        const uint32_t agent = ut_agent_row(rows, i);
        const float weight = ut_lane(scorer->weight, agent), score = scorer->room->score[i];
        const float momentum = ut_mask_has(&scorer->favoured, agent) ? scorer->momentum : 0;
        const bool is_within = score <= weight + momentum && weight <= scorer->fetch.action->bound;
        if (!(score > 0 && (is_within || !is_bounded(scorer))))
            return false;
    }
    return true;
}

void ut_prune_by_weight(ut_scorer *scorer, ut_rows *agents) {
    float cutoff[UT_LANES];
    if (!is_bounded(scorer))
        return;
    if (scorer->weight.wrap != 0)
        scorer->fetch.kernels->below(ut_uniform(cutoff, scorer->cutoff), scorer->weight,
                                     agents->count, &agents->live);
    else if (scorer->weight.at[0] <= scorer->cutoff)
        agents->live = UT_NO_ROWS;
    if (keeps_only_best(scorer))
        ut_keep_contenders(scorer, scorer->weight, &agents->live);
}

/* Gives a node that is still to come its score where that is known, and 1 elsewhere. False if it is
 * known nowhere. */
static bool bound_node(ut_scorer *scorer, const ut_step *step, ut_mask agents) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_node *node = &fetch->action->nodes[step->index];
    ut_rows known = fetch->eligible;
    known.values[step->index] = ut_one();
    if (node->depth > 0 || !ut_is_agent_callback(fetch->sources, node))
        return false;
    known.live = ut_mask_and(agents, ut_already_asked(fetch, node->axis));
    if (!ut_mask_any(&known.live))
        return false;
    ut_run_step(scorer, &known, step, false);
    agents = ut_mask_without(agents, known.live);
    fetch->kernels->fill(known.room + (size_t)step->index * known.width, 1, known.count, &agents);
    return true;
}

/* Drops those who are `asking`, if the nodes' values leave them no chance. */
static void drop_if_cannot_win(ut_scorer *scorer, ut_rows *agents, ut_mask asking) {
    const ut_fetcher *fetch = &scorer->fetch;
    float bound[UT_BLOCK], factor[UT_LANES];
    ut_mask contenders = asking, ignored = UT_NO_ROWS;
    fetch->kernels->fold(&scorer->fold, agents->values, fetch->action->children, bound,
                         agents->count, &contenders);
    fetch->kernels->weigh(ut_varying(bound), scorer->weight,
                          ut_uniform(factor, UT_MOST_GOAL_FACTOR * UT_BOUND_MARGIN), 0, bound,
                          agents->count, &ignored);
    ut_keep_contenders(scorer, ut_varying(bound), &contenders);
    agents->live = ut_mask_without(agents->live, ut_mask_without(asking, contenders));
}

/* No chain is looked for if the purpose could not win even with 1 for every term that is to come.
 */
void ut_prune_before_search(ut_scorer *scorer, ut_rows *agents, const ut_step *step) {
    const ut_steps last = scorer->fetch.action->target_steps;
    if (!is_bounded(scorer) || !keeps_only_best(scorer) || scorer->is_step ||
        scorer->fold.count == 0)
        return;
    for (; step < last.items + last.count; step++)
        if (step->kind == UT_STEP_NODE)
            agents->values[step->index] = ut_one();
    drop_if_cannot_win(scorer, agents, agents->live);
}

/* An agent's callback is spared if the action could not win even with 1 for every term that is not
 * known yet. The path for one agent does the same, so that what is asked does not depend on the
 * size of a batch. Nor is this done for targets, whose best so far depends on the layout. */
void ut_prune_before_callback(ut_scorer *scorer, ut_rows *agents, const ut_step *step) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_action *action = fetch->action;
    if (!is_bounded(scorer) || !keeps_only_best(scorer) ||
        fetch->sources != fetch->block->sources || !ut_may_spare(fetch->sources, action, step))
        return;
    const ut_mask asking =
        ut_mask_without(agents->live, ut_already_asked(fetch, action->nodes[step->index].axis));
    if (!ut_mask_any(&asking))
        return;
    bool informed = scorer->has_best || !ut_vetoes(scorer->fold.aggregator);
    for (; step < action->target_steps.items + action->target_steps.count; step++)
        if (step->kind == UT_STEP_NODE)
            informed = bound_node(scorer, step, asking) || informed;
    if (informed)
        drop_if_cannot_win(scorer, agents, asking);
}
