/*
 * The rules of a decision, in order. Each stage is a function of stages.c that drops the rows which
 * fail it. A decision and a report run the same list; its columns say what a report does with a row
 * that a stage drops, and the verdict that it gives. The first verdict stands, except that a target
 * which is filtered out is always listed as that.
 */
#ifndef UT_SCORE_STAGES_H
#define UT_SCORE_STAGES_H

#include "score/scorer.h"

typedef enum ut_stage_kind {
    UT_STAGE_PRUNES, /* It only saves work, so a report skips the stage. */
    UT_STAGE_BARS,   /* The candidate cannot be chosen, but is scored all the same. */
    UT_STAGE_ENDS,   /* The candidate is listed as far as it has got. */
    UT_STAGE_READS,  /* A value failed. The terms are still shown, but nothing is made of them. */
    UT_STAGE_VETOES  /* The score is 0. What would have gone into it is still shown. */
} ut_stage_kind;

/* clang-format off */
/* For each agent, before its targets are listed. A purpose's chain is found among its terms, or
 * among its gates if one of those needs the cost. */
#define UT_AGENT_STAGES(STAGE)                                                                     \
    STAGE(prune_by_fixed_rank,     UT_STAGE_PRUNES, UT_LOST)                                       \
    STAGE(prune_by_fixed_weight,   UT_STAGE_PRUNES, UT_LOST)                                       \
    STAGE(cooldown,                UT_STAGE_BARS,   UT_COOLDOWN)                                   \
    STAGE(untargeted_retry,        UT_STAGE_BARS,   UT_RETRY)                                      \
    STAGE(prune_by_group,          UT_STAGE_PRUNES, UT_LOST)                                       \
    STAGE(when,                    UT_STAGE_ENDS,   UT_WHEN)                                       \
    STAGE(fetched_rank,            UT_STAGE_READS,  UT_VETOED)                                     \
    STAGE(untargeted_commitment,   UT_STAGE_BARS,   UT_COMMITTED)                                  \
    STAGE(fallback,                UT_STAGE_ENDS,   UT_FALLBACK)                                   \
    STAGE(fetched_weight,          UT_STAGE_READS,  UT_VETOED)                                     \
    STAGE(prune_by_fetched_weight, UT_STAGE_PRUNES, UT_LOST)                                       \
    STAGE(fetched_numbers,         UT_STAGE_READS,  UT_VETOED)                                     \
    STAGE(agent_terms,             UT_STAGE_READS,  UT_VETOED)                                     \
    STAGE(purpose_momentum,        UT_STAGE_READS,  UT_VETOED)                                     \
    STAGE(goal_levels,             UT_STAGE_READS,  UT_VETOED)

/* For each target, if the action has any. A capacity that must be asked for, or that is missing,
 * waits for `filter`, which may keep that target out. */
#define UT_TARGET_STAGES(STAGE)                                                                    \
    STAGE(within,                  UT_STAGE_ENDS,   UT_FILTER)                                     \
    STAGE(commitment,              UT_STAGE_BARS,   UT_COMMITTED)                                  \
    STAGE(retry,                   UT_STAGE_BARS,   UT_RETRY)                                      \
    STAGE(known_capacity,          UT_STAGE_BARS,   UT_CAPACITY)                                   \
    STAGE(filter,                  UT_STAGE_ENDS,   UT_FILTER)                                     \
    STAGE(fetched_capacity,        UT_STAGE_BARS,   UT_CAPACITY)                                   \
    STAGE(nearest,                 UT_STAGE_ENDS,   UT_FILTER)

/* For each candidate: score = aggregate * weight * goal factor, plus momentum. */
#define UT_SCORE_STAGES(STAGE)                                                                     \
    STAGE(target_terms,            UT_STAGE_READS,  UT_VETOED)                                     \
    STAGE(aggregate,               UT_STAGE_VETOES, UT_VETOED)                                     \
    STAGE(goal_factor,             UT_STAGE_VETOES, UT_VETOED)                                     \
    STAGE(weigh_and_cut_off,       UT_STAGE_ENDS,   UT_VETOED)                                     \
    STAGE(momentum,                UT_STAGE_READS,  UT_LOST)
/* clang-format on */

/* Each runs one part of the list, and returns whether any row came through. */
bool ut_run_agent_stages(ut_scorer *scorer, ut_rows *rows);
bool ut_run_target_stages(ut_scorer *scorer, ut_rows *rows);
bool ut_run_score_stages(ut_scorer *scorer, ut_rows *rows);

#endif
