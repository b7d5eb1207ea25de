/*
 * Spares an agent's callback if the action could not win even with 1 for every term that is not
 * known yet. walk.c has the same rule, so that what is asked does not depend on the size of a
 * batch. For that reason too it leaves targets alone: their best so far depends on the layout.
 */
#include "base/strict.h"

#include "score/scorer.h"

/* Those of the turn's agents for whom a callback has been asked. */
static ut_mask already_asked(const ut_pass *pass, const ut_node *leaf) {
    const ut_rows *agents = &pass->turn.agents;
    const ut_brain *brain = pass->brain;
    ut_mask have = pass->block->work->have[brain->inputs[brain->axes[leaf->axis].input].column];
    if (!agents->row || !ut_mask_any(&have))
        return ut_mask_and(have, agents->live);
    ut_axis_cache *cache = &pass->axes[leaf->axis];
    if (cache->asked_packing == pass->packing && memcmp(&cache->have, &have, sizeof have) == 0)
        return ut_mask_and(cache->asked, agents->live);
    cache->asked_packing = pass->packing;
    cache->have = have;
    for (uint32_t first = 0; first < agents->count; first += 64) {
        uint64_t word = 0;
        for (uint32_t i = agents->count < first + 64 ? agents->count : first + 64; i-- > first;)
            word = word * 2 + ut_mask_has(&have, agents->row[i]);
        cache->asked.word[first / 64] = word;
    }
    return ut_mask_and(cache->asked, agents->live);
}

/* Gives a node that is still to come its score where that is known, and 1 elsewhere. False if it is
 * known nowhere. */
static bool hope(ut_pass *pass, const ut_step *step, ut_mask rows) {
    ut_rows known = pass->turn.agents;
    const ut_node *node = &pass->turn.action->nodes[step->index];
    known.values[step->index] = ut_one();
    if (node->depth > 0 || !ut_is_agent_callback(pass->block->sources, node))
        return false;
    known.live = ut_mask_and(rows, already_asked(pass, node));
    if (!ut_mask_any(&known.live))
        return false;
    ut_run_step(pass, &known, step, false);
    rows = ut_mask_without(rows, known.live);
    pass->kernels->fill(known.room + (size_t)step->index * known.width, 1, known.count, &rows);
    return true;
}

void ut_spare_callback(ut_pass *pass, const ut_step *step) {
    ut_turn *turn = &pass->turn;
    const ut_action *action = turn->action;
    ut_rows *agents = &turn->agents;
    if (pass->collects || pass->soft || turn->sources != pass->block->sources ||
        !ut_may_spare(turn->sources, action, step))
        return;
    ut_mask asking =
        ut_mask_without(agents->live, already_asked(pass, &action->nodes[step->index]));
    if (!ut_mask_any(&asking))
        return;
    bool informed = pass->has_leaders || !ut_vetoes(turn->fold.aggregator);
    for (; step < action->target_steps.items + action->target_steps.count; step++)
        if (step->kind == UT_STEP_NODE)
            informed = hope(pass, step, asking) || informed;
    if (!informed)
        return;
    float bound[UT_BLOCK], margin[UT_LANES];
    ut_mask hopeful = asking, ignored = {{0}};
    pass->kernels->fold(&turn->fold, agents->values, action->kids, bound, agents->count, &hopeful);
    pass->kernels->weigh(ut_varying(bound), turn->weight, ut_uniform(margin, UT_BOUND_MARGIN), 0,
                         bound, agents->count, &ignored);
    pass->kernels->raise(bound, turn->momentum, agents->count, &turn->holding);
    pass->kernels->reach(ut_varying(bound), ut_varying(pass->leaders.score), agents->count,
                         &hopeful);
    agents->live = ut_mask_without(agents->live, ut_mask_without(asking, hopeful));
}
