/* The stages that stages.h lists, and the loop that runs them. */
#include "base/strict.h"

#include "score/private.h"

/* Where no rank varies, the order of the actions has seen to this. */
static inline void stage_prune_by_fixed_rank(ut_scorer *scorer, ut_rows *agents) {
    if (scorer->ranks && scorer->fetch.action->varies.rank == UT_NONE)
        ut_drop_outranked(scorer, agents);
    else if (scorer->ranks)
        scorer->promoted = agents->live;
}

static inline void stage_prune_by_fixed_weight(ut_scorer *scorer, ut_rows *agents) {
    if (ut_is_constant(scorer->fetch.action->weight) && !scorer->fetch.action->fallback)
        ut_prune_by_weight(scorer, agents);
}

static void drop_cooling(const ut_scorer *scorer, ut_rows *agents, uint64_t name, double span) {
    const ut_block *block = scorer->fetch.block;
    const ut_mask others = ut_mask_without(agents->live, scorer->already_on);
    UT_EACH_ROW (i, others)
        if (block->history->cooling(block->history_user, ut_block_row(agents, i), name, span))
            ut_mask_remove(&agents->live, i);
}

/* Neither an action's own nor a group's bars an agent from what it is doing. */
static inline void stage_cooldown(ut_scorer *scorer, ut_rows *agents) {
    const ut_block *block = scorer->fetch.block;
    const ut_action *action = scorer->fetch.action;
    const ut_group *groups = scorer->fetch.brain->groups;
    if (!block->history)
        return;
    if (action->cooldown > 0 || block->has_cooldown_spans)
        drop_cooling(scorer, agents, action->key, action->cooldown);
    for (uint32_t g = action->group; g != UT_NONE; g = groups[g].parent)
        if (groups[g].cooldown > 0 || block->has_cooldown_spans)
            drop_cooling(scorer, agents, groups[g].key, groups[g].cooldown);
}

static inline void stage_retry(ut_scorer *scorer, ut_rows *rows) {
    const ut_block *block = scorer->fetch.block;
    const ut_action *action = scorer->fetch.action;
    if (!block->history || action->retry_after == 0)
        return;
    /* Failures that have run out are not listed, unless a swap has made the time shorter. */
    const ut_linked failed =
        ut_find_linked(&scorer->fetch, rows, rows->live, UT_LINK_FAILURE, action->key);
    if (!ut_expired(failed.oldest, action->retry_after)) {
        rows->live = ut_mask_without(rows->live, failed.rows);
        return;
    }
    UT_EACH_ROW (i, failed.rows) {
        double since = block->history->since_failure(block->history_user, ut_block_row(rows, i),
                                                     action->key, ut_row_target(rows, i));
        if (!ut_expired(since, action->retry_after))
            ut_mask_remove(&rows->live, i);
    }
}

static inline void stage_untargeted_retry(ut_scorer *scorer, ut_rows *agents) {
    if (!scorer->fetch.action->targeted)
        stage_retry(scorer, agents);
}

static inline void stage_prune_by_group(ut_scorer *scorer, ut_rows *agents) {
    if (scorer->fetch.action->group != UT_NONE)
        ut_enter_groups(scorer, agents);
}

static inline void stage_when(ut_scorer *scorer, ut_rows *agents) {
    const ut_steps gates = scorer->fetch.action->when;
    const uint32_t done = scorer->shared_gates;
    if (gates.count > done)
        ut_run_steps(scorer, agents, (ut_steps){gates.items + done, gates.count - done});
}

static inline void stage_fetched_rank(ut_scorer *scorer, ut_rows *agents) {
    ut_fetcher *fetch = &scorer->fetch;
    if (fetch->action->varies.rank == UT_NONE || fetch->action->fallback || scorer->is_step)
        return;
    ut_fetch_numbers(fetch, agents, fetch->sources, fetch->action->varies.rank, UT_FAULT_VALUE,
                     scorer->room->rank);
    if (scorer->ranks && !fetch->halted)
        ut_drop_outranked(scorer, agents);
}

/* A decision has left such agents out of the whole rank, so only a report meets them. */
static inline void stage_commitment(ut_scorer *scorer, ut_rows *rows) {
    const ut_fetcher *fetch = &scorer->fetch;
    if (!scorer->report || scorer->is_step || (scorer->is_traced && ut_block_plans(fetch->block)) ||
        !ut_report_is_committed(scorer, rows))
        return;
    const ut_choice intended = ut_intended(fetch->block, 0);
    if (intended.action != fetch->action_number || intended.target != rows->target)
        rows->live = UT_NO_ROWS;
}

static inline void stage_untargeted_commitment(ut_scorer *scorer, ut_rows *agents) {
    if (!scorer->fetch.action->targeted)
        stage_commitment(scorer, agents);
}

/* A fallback has no score, so the agents that get this far take it, and go no further. */
static inline void stage_fallback(ut_scorer *scorer, ut_rows *agents) {
    if (!scorer->fetch.action->fallback)
        return;
    if (!scorer->report)
        ut_keep_fallback(scorer, agents);
    agents->live = UT_NO_ROWS;
}

static inline void stage_fetched_weight(ut_scorer *scorer, ut_rows *agents) {
    ut_fetcher *fetch = &scorer->fetch;
    if (ut_is_constant(fetch->action->weight))
        return;
    scorer->weight = fetch->action->weight_count > 0
                         ? ut_multiply_weights(fetch, agents, scorer->room->weight)
                         : ut_fetch_amounts(fetch, agents, fetch->sources, fetch->action->weight,
                                            UT_FAULT_WEIGHT, scorer->room->weight);
}

static inline void stage_prune_by_fetched_weight(ut_scorer *scorer, ut_rows *agents) {
    if (!ut_is_constant(scorer->fetch.action->weight))
        ut_prune_by_weight(scorer, agents);
}

/* The cutoff, `within` and momentum. */
static inline void stage_fetched_numbers(ut_scorer *scorer, ut_rows *agents) {
    if (scorer->fetch.brain->has_agent_numbers || scorer->fetch.sources->brain->has_agent_numbers)
        ut_fetch_agent_numbers(scorer, agents);
}

static inline void stage_agent_terms(ut_scorer *scorer, ut_rows *agents) {
    const ut_steps steps = scorer->fetch.action->agent_steps;
    if (scorer->shared_steps == 0 &&
        (!ut_allocate_nodes(scorer, agents) || ut_score_nodes_at_once(scorer, agents)))
        return;
    for (uint32_t i = scorer->shared_steps; i < steps.count && ut_any_live(&scorer->fetch, agents);
         i++) {
        if (steps.items[i].kind == UT_STEP_NEEDS)
            ut_prune_before_search(scorer, agents, &steps.items[i]);
        else
            ut_prune_before_callback(scorer, agents, &steps.items[i]);
        if (ut_any_live(&scorer->fetch, agents))
            ut_run_step(scorer, agents, &steps.items[i], ut_vetoes(scorer->fold.aggregator));
    }
}

static inline void stage_purpose_momentum(ut_scorer *scorer, ut_rows *agents) {
    if (scorer->fetch.plan_costs && scorer->momentum > 0)
        ut_fetch_momentum(scorer, agents);
}

static inline void stage_goal_levels(ut_scorer *scorer, const ut_rows *agents) {
    UT_ASSERT(agents == &scorer->fetch.eligible);
    if (scorer->goals)
        ut_read_goals(scorer);
}

/* Pairs are gathered by a search, which has measured them. */
static inline void stage_within(ut_scorer *scorer, ut_rows *rows) {
    double distances[UT_BLOCK];
    if (!rows->targets && ut_searches(scorer->fetch.action))
        ut_keep_within(&scorer->fetch, rows, ut_within_for(scorer, 0), distances);
}

static inline void stage_known_capacity(ut_scorer *scorer, ut_rows *rows) {
    if (scorer->fetch.block->history && scorer->fetch.action->claim)
        ut_drop_full_if_known(&scorer->fetch, rows);
}

static inline void stage_fetched_capacity(ut_scorer *scorer, ut_rows *rows) {
    if (scorer->fetch.block->history && !ut_is_constant(scorer->fetch.action->capacity))
        ut_drop_full_by_fetching(&scorer->fetch, rows);
}

/* A decision meets only the targets that the search gave it. A report meets them all, and shows
 * those that the search passed over for a failure or a claim with that reason instead. */
static inline void stage_nearest(ut_scorer *scorer, ut_rows *rows) {
    const ut_report_sink *report = scorer->report;
    if (report && report->near && !report->near[rows->place] && report->notes.verdict != UT_RETRY &&
        report->notes.verdict != UT_CAPACITY)
        rows->live = UT_NO_ROWS;
}

/* It spares the callbacks where `nearest` will give the same verdict, whatever they say. */
static inline void stage_filter(ut_scorer *scorer, ut_rows *rows) {
    if (ut_is_constant(scorer->fetch.action->capacity))
        stage_nearest(scorer, rows);
    const ut_steps gates = scorer->fetch.action->filter;
    for (uint32_t i = 0; i < gates.count && ut_any_live(&scorer->fetch, rows); i++) {
        const ut_mask before = rows->live;
        ut_run_step(scorer, rows, &gates.items[i], false);
        ut_close_filtered(&scorer->fetch, rows, ut_mask_without(before, rows->live), i);
    }
}

static inline void stage_target_terms(ut_scorer *scorer, ut_rows *rows) {
    if (scorer->report)
        scorer->report->notes.has_terms = true;
    if (scorer->fetch.action->target_steps.count > 0)
        ut_run_steps(scorer, rows, scorer->fetch.action->target_steps);
}

static inline void stage_aggregate(ut_scorer *scorer, ut_rows *rows) {
    if (scorer->fold.count > 0)
        scorer->fetch.kernels->fold(&scorer->fold, rows->values, scorer->fetch.action->children,
                                    scorer->room->score, rows->count, &rows->live);
}

static inline void stage_goal_factor(ut_scorer *scorer, ut_rows *rows) {
    if (scorer->goals || scorer->fetch.action->has_effects)
        scorer->factor = ut_goal_factor(scorer, rows);
}

static inline void stage_weigh_and_cut_off(ut_scorer *scorer, ut_rows *rows) {
    float room[UT_BLOCK], *score = scorer->room->score;
    const ut_lanes aggregate = scorer->report && scorer->report->notes.vetoed ? ut_zero()
                               : scorer->fold.count > 0                       ? ut_varying(score)
                                                                              : ut_one();
    scorer->fetch.kernels->weigh(aggregate, ut_column_for_rows(rows, scorer->weight, room),
                                 scorer->factor, scorer->cutoff, score, rows->count, &rows->live);
    if (scorer->has_cutoff_by_agent)
        scorer->fetch.kernels->below(
            ut_column_for_rows(rows, ut_varying(scorer->room->cutoff), room), ut_varying(score),
            rows->count, &rows->live);
}

static inline void stage_momentum(ut_scorer *scorer, const ut_rows *rows) {
    if (scorer->momentum != 0 && ut_mask_any(&scorer->favoured))
        ut_add_momentum(scorer, rows);
}

/* Expanded in line, so that a stage which does not apply costs a decision only its test. */
#define RUN_STAGE(name, kind, verdict)                                                             \
    if (!scorer->report || ut_report_runs(scorer->report, kind))                                   \
        stage_##name(scorer, rows);                                                                \
    if (!ut_any_live(&scorer->fetch, rows) &&                                                      \
        !(scorer->report && ut_report_dropped(scorer, rows, kind, verdict)))                       \
        return false;

bool ut_run_agent_stages(ut_scorer *scorer, ut_rows *rows) {
    UT_AGENT_STAGES(RUN_STAGE)
    return true;
}

bool ut_run_target_stages(ut_scorer *scorer, ut_rows *rows) {
    UT_TARGET_STAGES(RUN_STAGE)
    return true;
}

bool ut_run_score_stages(ut_scorer *scorer, ut_rows *rows) {
    UT_SCORE_STAGES(RUN_STAGE)
    UT_ASSERT(ut_obeys_bounds(scorer, rows));
    return true;
}
