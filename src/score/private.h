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

/* ---- capacity.c ---- */

/* Each drops the rows whose target has no room for their agent: before the filter, where that takes
 * no callback, and after it. */
void ut_drop_full_if_known(ut_fetcher *fetch, ut_rows *rows);
void ut_drop_full_by_fetching(ut_fetcher *fetch, ut_rows *rows);

/* ---- momentum.c ---- */

void ut_add_momentum(ut_scorer *scorer, const ut_rows *rows);

/* Keeps the agents who could beat their best with `bound`, and any momentum of the action's. */
void ut_keep_contenders(const ut_scorer *scorer, ut_lanes bound, ut_mask *agents);

/* The most that any action or advert can add. */
float ut_most_momentum(const ut_block *block);

/* ---- prune.c ---- */

void ut_prune_by_weight(ut_scorer *scorer, ut_rows *agents);
void ut_prune_before_callback(ut_scorer *scorer, ut_rows *agents, const ut_step *step);

/* Whether the rows' scores are above 0, which is a veto, and no higher than pruning takes them to
 * be. */
bool ut_obeys_bounds(const ut_scorer *scorer, const ut_rows *rows);

/* ---- candidates.c ---- */

/* Hands the live rows to `best` or to the shortlists. */
void ut_keep_candidates(ut_scorer *scorer, ut_rows *rows);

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

/* Takes each eligible agent through the rest of the stages with each of its targets. */
void ut_score_targets(ut_scorer *scorer);

#endif
