/* What the files of the scorer share. */
#ifndef UT_SCORE_PRIVATE_H
#define UT_SCORE_PRIVATE_H

#include "score/report.h"

/* ---- terms.c ---- */

/* Gives rows room for the scores of the action's nodes. */
bool ut_allocate_nodes(ut_scorer *scorer, ut_rows *rows);

/* With `vetoes`, a zero that makes the action's aggregate zero drops its row at once. */
void ut_run_step(ut_scorer *scorer, ut_rows *rows, const ut_step *step, bool vetoes);
void ut_run_steps(ut_scorer *scorer, ut_rows *rows, ut_steps steps);

/* Scores all the nodes of an action without targets, if all that they need is at hand. */
bool ut_score_nodes_at_once(ut_scorer *scorer, ut_rows *agents);

/* ---- goals.c ---- */

struct ut_goal_state *ut_new_goal_state(const ut_fetcher *fetch);
void ut_read_goals(ut_scorer *scorer);

/* Keeps the eligible agents for whom the action's constant effects lower a goal. */
void ut_keep_useful(ut_scorer *scorer);

/* What goals multiply the rows' scores by, and the most that it can be. */
ut_lanes ut_goal_factor(ut_scorer *scorer, ut_rows *rows);
#define UT_MOST_GOAL_FACTOR 1.0F

/* ---- purposes.c and plan_report.c; planner.h has the rest ---- */

/* Whether the action in hand waits for a chain. */
static inline bool ut_is_purpose(const ut_scorer *scorer) {
    return scorer->fetch.action->is_purpose && !scorer->is_step;
}

/* Keeps the eligible agents for whom a chain leads to the action's needs. */
void ut_keep_planned(ut_scorer *scorer);

/* Looks for those rows' chains to a purpose, inside a scorer or for NULL outside any. Returns the
 * rows that have not failed. */
ut_mask ut_find_chains(ut_block *block, ut_scorer *outer, uint32_t action, ut_mask rows);

/* For a report's candidate that has conditions: logs what plans read of it, and returns its cost as
 * a step, or NaN. */
float ut_read_for_plans(ut_scorer *scorer, const ut_rows *row);

/* Completes a candidate, in a block that plans. */
void ut_report_plan(ut_scorer *scorer, ut_candidate *candidate);

/* ---- capacity.c ---- */

/* Each drops the rows whose target has no room for their agent: before the filter, where that takes
 * no callback, and after it. */
void ut_drop_full_if_known(ut_fetcher *fetch, ut_rows *rows);
void ut_drop_full_by_fetching(ut_fetcher *fetch, ut_rows *rows);

/* ---- groups.c ---- */

void ut_open_groups(ut_scorer *scorer);

/* Keeps the agents who pass the shared gates of the action's groups, and are not vetoed by their
 * shared terms, whose scores it gives them. */
void ut_enter_groups(ut_scorer *scorer, ut_rows *agents);

/* ---- numbers.c ---- */

/* For an action that has `weights`. */
ut_lanes ut_multiply_weights(ut_fetcher *fetch, ut_rows *agents, float *room);

/* Its cutoff, `within` and momentum, in the scorer's `room`. */
void ut_fetch_agent_numbers(ut_scorer *scorer, ut_rows *agents);

/* ---- varying_ranks.c ---- */

static inline double ut_rank_for(const ut_scorer *scorer, uint32_t agent) {
    const ut_action *action = scorer->fetch.action;
    return action->varies.rank == UT_NONE ? action->rank : scorer->room->rank[agent];
}

/* Drops the agents who have a candidate of a higher rank, or are committed to no lower a rank. */
void ut_drop_outranked(ut_scorer *scorer, ut_rows *agents);

/* Has the agents of those candidates forget any of a lower rank. */
void ut_promote(ut_scorer *scorer, const ut_rows *rows);

/* Whether a commitment keeps the action from competing for the agent of a report. */
bool ut_report_is_committed(ut_scorer *scorer, const ut_rows *row);

/* ---- momentum.c ---- */

/* For a purpose, before its chains are known. */
void ut_favour_pursuers(ut_scorer *scorer);

/* For an action in a group that has momentum, once `already_on` is known. */
void ut_favour_group_members(ut_scorer *scorer);

/* Works out the momentum of each agent that is favoured. */
void ut_fetch_momentum(ut_scorer *scorer, ut_rows *agents);

/* The most that is added for such an agent. */
static inline float ut_most_momentum_for(const ut_scorer *scorer, uint32_t agent) {
    return scorer->has_momentum_by_agent ? scorer->room->current_momentum[agent] : scorer->momentum;
}

void ut_add_momentum(ut_scorer *scorer, const ut_rows *rows);

/* Keeps the agents who could beat their best with `bound`, and any momentum of the action's. */
void ut_keep_contenders(const ut_scorer *scorer, ut_lanes bound, ut_mask *agents);

/* The most that any action or advert can add. */
float ut_most_momentum(const ut_block *block);

/* ---- prune.c ---- */

void ut_prune_by_weight(ut_scorer *scorer, ut_rows *agents);
void ut_prune_before_search(ut_scorer *scorer, ut_rows *agents, const ut_step *step);
void ut_prune_before_callback(ut_scorer *scorer, ut_rows *agents, const ut_step *step);

/* Whether the rows' scores are above 0, which is a veto, and no higher than pruning takes them to
 * be. */
bool ut_obeys_bounds(const ut_scorer *scorer, const ut_rows *rows);

/* ---- candidates.c ---- */

/* Hands the live rows to `best` or to the shortlists. */
void ut_keep_candidates(ut_scorer *scorer, ut_rows *rows);

/* After an action, if the scorer has `best_targets`. */
void ut_list_best_targets(ut_scorer *scorer);

/* Gives the action, a fallback, to those agents. */
void ut_keep_fallback(ut_scorer *scorer, const ut_rows *agents);

/* After the stages, which the rows `passed` or not: hands them to the scorer's sink. */
static inline void ut_sink_rows(ut_scorer *scorer, ut_rows *rows, bool passed) {
    if (scorer->report)
        ut_report_candidate(scorer, rows);
    else if (passed)
        ut_keep_candidates(scorer, rows);
}

/* ---- targets.c ---- */

static inline double ut_within_for(const ut_scorer *scorer, uint32_t agent) {
    const ut_action *action = scorer->fetch.action;
    return action->varies.within == UT_NONE ? action->within : scorer->room->within[agent];
}

/* Takes each eligible agent through the rest of the stages with each of its targets. */
void ut_score_targets(ut_scorer *scorer);

#endif
