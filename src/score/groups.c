/*
 * What a group does for all its actions at once. The first of them to meet an agent works out the
 * group's gates, and its terms that need no target; the others reuse that. Once a group is closed
 * to all the agents, its actions are not even taken up.
 */
#include "base/strict.h"

#include "score/private.h"

/* By the fetcher's agents, as of a `packing`. */
typedef struct ut_group_state {
    uint32_t packing;
    ut_mask known, open;
} ut_group_state;

void ut_open_groups(ut_scorer *scorer) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_brain *brain = fetch->brain;
    scorer->groups = ut_take(fetch->arena, brain->group_count, sizeof *scorer->groups);
    scorer->shared_scores = ut_take(fetch->arena, brain->shared_score_count,
                                    fetch->block->cache->width * sizeof(float));
    scorer->skipped = ut_take_zeroed(fetch->arena, ut_order_words(brain), sizeof(uint64_t));
    for (uint32_t i = 0; scorer->groups && i < brain->group_count; i++)
        scorer->groups[i].packing = 0;
}

/* Where the score of one of a group's steps is kept, if that is one of the action's own terms. */
static float *shared_column(const ut_scorer *scorer, const ut_group *group, uint32_t step) {
    const ut_action *action = scorer->fetch.action;
    const size_t column = group->first_score + step - group->steps.first;
    return action->nodes[action->agent_steps.items[step].index].depth > 0
               ? NULL
               : scorer->shared_scores + column * scorer->fetch.block->cache->width;
}

/* The agents that were known are worked out again with the rest, which asks for nothing. */
static void work_out(ut_scorer *scorer, const ut_group *group, ut_group_state *state,
                     const ut_rows *agents) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_step *steps = fetch->action->agent_steps.items;
    ut_rows rows = *agents;
    rows.live = ut_mask_or(ut_mask_without(agents->live, state->known),
                           ut_mask_and(state->open, fetch->agents.live));
    state->known = ut_mask_or(state->known, agents->live);
    for (uint32_t i = group->gates.first; i < group->gates.end && ut_any_live(fetch, &rows); i++)
        ut_run_step(scorer, &rows, &fetch->action->when.items[i], false);
    for (uint32_t i = group->steps.first; i < group->steps.end && ut_any_live(fetch, &rows); i++) {
        ut_run_step(scorer, &rows, &steps[i], group->vetoes);
        float *column = shared_column(scorer, group, i);
        const ut_lanes scores = rows.values[steps[i].index];
        for (uint32_t first = 0; column && first < rows.width; first += UT_LANES)
            memcpy(column + first, scores.at + (first & scores.wrap), UT_LANES * sizeof *column);
    }
    state->open = rows.live;
}

static void use_shared_scores(ut_scorer *scorer, const ut_group *group, ut_rows *agents) {
    const bool drops_zeros = !group->vetoes && ut_vetoes(scorer->fold.aggregator);
    for (uint32_t i = group->steps.first; i < group->steps.end; i++) {
        const float *column = shared_column(scorer, group, i);
        if (column)
            agents->values[scorer->fetch.action->agent_steps.items[i].index] = ut_varying(column);
        if (column && drops_zeros)
            scorer->fetch.kernels->below(ut_zero(), ut_varying(column), agents->count,
                                         &agents->live);
    }
}

static void enter_group(ut_scorer *scorer, uint32_t index, ut_rows *agents) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_group *group = &fetch->brain->groups[index];
    ut_group_state *state = &scorer->groups[index];
    if (state->packing != fetch->packing)
        *state = (ut_group_state){.packing = fetch->packing};
    const ut_mask unknown = ut_mask_without(agents->live, state->known);
    if (ut_mask_any(&unknown))
        work_out(scorer, group, state, agents);
    const ut_mask may_enter =
        ut_mask_without(fetch->agents.live, ut_mask_without(state->known, state->open));
    if (!ut_mask_any(&may_enter))
        ut_skip_members(fetch->brain, index, scorer->skipped);
    agents->live = ut_mask_and(agents->live, state->open);
    if (ut_any_live(fetch, agents))
        use_shared_scores(scorer, group, agents);
}

void ut_enter_groups(ut_scorer *scorer, ut_rows *agents) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_group *inner = &fetch->brain->groups[fetch->action->group];
    if (inner->steps.end > 0 && !ut_allocate_nodes(scorer, agents))
        return;
    for (uint32_t depth = 0; depth <= inner->depth && ut_any_live(fetch, agents); depth++)
        enter_group(scorer, inner->nesting[depth], agents);
    scorer->shared_gates = inner->gates.end;
    scorer->shared_steps = inner->steps.end;
}
