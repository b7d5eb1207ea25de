/* A scorer's agents and its action. */
#include "base/strict.h"

#include "score/private.h"

bool ut_scorer_open(ut_scorer *scorer, ut_block *block) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_fetcher_open(fetch, block);
    scorer->room = ut_take(fetch->arena, 1, sizeof *scorer->room);
    scorer->goals = fetch->brain->goal_count > 0 ? ut_new_goal_state(fetch) : NULL;
    scorer->ranks = NULL;
    scorer->skipped = NULL;
    if (fetch->brain->group_count > 0)
        ut_open_groups(scorer);
    scorer->has_best = scorer->scores_steps = scorer->is_traced = false;
    scorer->best_targets = NULL;
    scorer->shortlists = NULL;
    scorer->report = NULL;
    ut_halt_if_no_memory(fetch);
    return !fetch->halted;
}

void ut_scorer_write_results(ut_scorer *scorer) {
    const ut_block block = *scorer->fetch.block; /* Which no store can change. */
    const ut_scorer_room *room = scorer->room;
    const uint8_t *row = scorer->fetch.agents.row;
    const bool targeted = scorer->fetch.brain->targeted;
    for (uint32_t i = 0, count = row && !scorer->shortlists ? scorer->fetch.agents.count : 0;
         i < count; i++) {
        block.score[row[i]] = room->packed_score[i];
        block.action[row[i]] = room->packed_action[i];
        if (targeted)
            block.target[row[i]] = room->packed_target[i];
    }
}

/* Moves the agents that are live, and their best so far, into the first rows. */
static void pack_agents(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_scorer_room *room = scorer->room;
    uint8_t rows[UT_BLOCK];
    const uint32_t count = ut_mask_rows(&fetch->agents.live, rows);
    const ut_best from = scorer->best, to = {room->packed_score, room->packed_action,
                                             room->packed_target, room->packed_place};
    ut_scorer_write_results(scorer);
    fetch->kernels->pack(from.score, &fetch->agents.live, rows, count, to.score);
    fetch->kernels->pack(from.action, &fetch->agents.live, rows, count, to.action);
    if (fetch->brain->targeted) {
        fetch->kernels->pack(from.target, &fetch->agents.live, rows, count, to.target);
        fetch->kernels->pack(from.place, &fetch->agents.live, rows, count, to.place);
    }
    scorer->best = to;
    ut_fetcher_pack(fetch, rows, count);
}

void ut_scorer_set_agents(ut_scorer *scorer, ut_mask block_rows) {
    const ut_block *block = scorer->fetch.block;
    ut_fetcher_set_agents(&scorer->fetch, block_rows);
    scorer->best = (ut_best){block->score, block->action, block->target, scorer->room->places};
    if (ut_mask_count(&block_rows) * 2 <= block->count)
        pack_agents(scorer);
}

/* The rest are packed once they fill half of their rows, or sooner if each meets many targets.
 * Unpacked, the skirmish from C takes 22% longer, and the melee 48%. */
void ut_scorer_drop_decided(ut_scorer *scorer, float bound) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_rows *agents = &fetch->agents;
    float room[UT_LANES];
    UT_ASSERT(!scorer->shortlists && !scorer->report);
    fetch->kernels->at_least(ut_uniform(room, bound + ut_most_momentum(fetch->block)),
                             ut_varying(scorer->best.score), agents->count, &agents->live);
    const uint32_t width = ut_padded(ut_mask_count(&agents->live));
    if (width > 0 && (fetch->brain->targeted ? width < agents->width : width * 2 <= agents->width))
        pack_agents(scorer);
}

void ut_scorer_set_action(ut_scorer *scorer, uint32_t number) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_fetcher_set_action(fetch, number);
    const ut_brain *brain = fetch->brain;
    const ut_action *action = fetch->action;
    scorer->fold = action->fold;
    if (scorer->fold.aggregator == UT_INHERIT)
        scorer->fold.aggregator = brain->aggregate;
    scorer->cutoff = ut_cutoff_of(brain, action);
    scorer->momentum = ut_momentum_of(brain, action);
    scorer->weight = ut_uniform(
        scorer->room->weight, ut_is_constant(action->weight) ? ut_amount(action->weight.value) : 0);
    scorer->factor = ut_one();
    scorer->known = NULL;
    scorer->already_on = fetch->agents.live;
    fetch->kernels->match(fetch->current_actions, number, fetch->agents.count, &scorer->already_on);
    scorer->favoured = scorer->already_on;
    scorer->has_cutoff_by_agent = scorer->has_momentum_by_agent = false;
    scorer->shared_gates = scorer->shared_steps = 0;
    scorer->is_step = scorer->scores_steps || action->means;
    if (ut_is_purpose(scorer))
        ut_favour_pursuers(scorer);
    if (ut_group_momentum_of(brain, action) > 0)
        ut_favour_group_members(scorer);
    if (scorer->report)
        ut_report_action(scorer);
}

void ut_score_action(ut_scorer *scorer, uint32_t number) {
    ut_rows *agents = &scorer->fetch.eligible;
    const ut_mark mark = ut_arena_mark(scorer->fetch.arena);
    ut_scorer_set_action(scorer, number);
    const bool passed = ut_run_agent_stages(scorer, agents);
    if (passed && scorer->fetch.action->targeted)
        ut_score_targets(scorer);
    else
        ut_sink_rows(scorer, agents, passed && ut_run_score_stages(scorer, agents));
    if (scorer->best_targets)
        ut_list_best_targets(scorer);
    ut_arena_rewind(scorer->fetch.arena, mark);
}
