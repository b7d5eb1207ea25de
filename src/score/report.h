/* The sink of a report. It lists every candidate of one agent, with what the stages noted of it. */
#ifndef UT_SCORE_REPORT_H
#define UT_SCORE_REPORT_H

#include "score/stages.h"

typedef struct ut_notes {
    ut_verdict verdict; /* UT_LOST while nothing has dropped the candidate. */
    bool failed,
        vetoed; /* By a stage that UT_STAGE_READS, and by that or one that UT_STAGE_VETOES. */
    bool has_terms, has_forecast;
    float time, discontentment, momentum;
    const struct ut_chain *chain; /* Of a purpose, once it has been looked for. */
} ut_notes;

typedef struct ut_report_sink {
    bool brief; /* Leave out terms, goals, errors and the targets that are not `near`. */
    ut_candidate *candidates;
    uint32_t count, capacity;

    /* Of the candidate in hand. */
    ut_notes notes;
    ut_read_log log;
    ut_term_report *terms; /* By node. */
    ut_goal_report *goals;

    /* Of the action, once one of its candidates has had no plan. */
    const ut_obstacle *obstacles;
    uint32_t obstacle_count;

    /* Of the action, if it has targets. */
    const bool *near; /* By place, whether the search found it; NULL if there is no search. */
    struct {
        ut_notes notes;
        ut_fault fault;
        uint32_t readings, candidates;
    } before_targets;
    bool has_target;
} ut_report_sink;

/* Sends the candidates of the block's first agent to a sink that is zero but for `brief`. */
void ut_report_open(ut_scorer *scorer, ut_report_sink *report);

/* Starts afresh, for the action in hand. */
void ut_report_action(ut_scorer *scorer);

static inline bool ut_report_runs(const ut_report_sink *report, ut_stage_kind kind) {
    return kind != UT_STAGE_PRUNES && !(kind == UT_STAGE_VETOES && report->notes.failed);
}

/* Notes that a stage dropped the row. True if it lives on, for the next stage. */
bool ut_report_dropped(ut_scorer *scorer, ut_rows *row, ut_stage_kind kind, ut_verdict verdict);

/* Notes the score of a node. One that failed scores 0, and the row lives on. */
void ut_report_node(ut_scorer *scorer, ut_rows *row, uint32_t node);

/* Lists the candidate in hand. */
void ut_report_candidate(ut_scorer *scorer, const ut_rows *row);

/* Around an action's targets, each of which starts from what was noted of the agent. If none is
 * listed, the action is. ut_report_target says whether to take that one through the stages. */
void ut_report_begin_targets(ut_scorer *scorer);
bool ut_report_target(ut_scorer *scorer, uint32_t place);
void ut_report_end_targets(ut_scorer *scorer);

#endif
