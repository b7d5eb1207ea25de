/* The numbers of an action that differ from agent to agent. */
#include "base/strict.h"

#include "score/private.h"

#include "define/groups.h"

ut_lanes ut_multiply_weights(ut_fetcher *fetch, ut_rows *agents, float *room) {
    double products[UT_BLOCK], weights[UT_BLOCK];
    UT_EACH_ROW (i, agents->live)
        products[i] = 1;
    for (uint32_t w = 0; w < fetch->action->weight_count; w++) {
        const ut_operand weight = fetch->action->weights[w];
        if (!ut_is_constant(weight))
            ut_fetch_numbers(fetch, agents, fetch->sources, weight.input, UT_FAULT_WEIGHT, weights);
        if (fetch->halted)
            break;
        UT_EACH_ROW (i, agents->live)
            products[i] =
                ut_times_weight(products[i], ut_is_constant(weight) ? weight.value : weights[i]);
    }
    UT_EACH_ROW (i, agents->live)
        room[i] = ut_amount(products[i]);
    return ut_varying(room);
}

void ut_fetch_agent_numbers(ut_scorer *scorer, ut_rows *agents) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_action *action = fetch->action;
    const uint32_t cutoff = ut_cutoff_input(fetch->brain, action);
    scorer->has_cutoff_by_agent = cutoff != UT_NONE;
    if (cutoff != UT_NONE)
        ut_fetch_amounts(fetch, agents, action->cutoff < 0 ? fetch->block->sources : fetch->sources,
                         ut_from_input(cutoff), UT_FAULT_CUTOFF, scorer->room->cutoff);
    if (action->varies.within != UT_NONE)
        ut_fetch_numbers(fetch, agents, fetch->sources, action->varies.within, UT_FAULT_WITHIN,
                         scorer->room->within);
    if (scorer->momentum > 0 && !ut_is_purpose(scorer) && !fetch->halted)
        ut_fetch_momentum(scorer, agents);
}
