/* Momentum is added to the score of the candidate that an agent is already on. Whatever bounds a
 * score must allow for it, so those bounds are here too. */
#include "base/strict.h"

#include "score/private.h"

void ut_add_momentum(ut_scorer *scorer, const ut_rows *rows) {
    const ut_fetcher *fetch = &scorer->fetch;
    ut_mask current = rows->live;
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
    ut_mask already_on = ut_mask_and(scorer->already_on, *agents);
    fetch->kernels->at_least(bound, ut_varying(scorer->best.score), fetch->agents.count, agents);
    already_on = ut_mask_without(already_on, *agents);
    UT_EACH_ROW (i, already_on)
        if (ut_lane(bound, i) + scorer->momentum >= scorer->best.score[i])
            ut_mask_add(agents, i);
}

float ut_most_momentum(const ut_block *block) {
    const float own = block->sources->brain->most_momentum;
    return block->scratch->advert_momentum > own ? block->scratch->advert_momentum : own;
}
