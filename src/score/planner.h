/*
 * What a block keeps for planning. An action with needs is a purpose. Once nothing else has ruled
 * it out for an agent, purposes.c has means.c read the facts and score the steps that it can depend
 * on, and has chain/search.h find its chain. It then competes like any candidate, and only after
 * the decision is a winning purpose replaced by its first step.
 *
 * All of it goes by the block's rows, and is worked out at most once in a decision.
 */
#ifndef UT_SCORE_PLANNER_H
#define UT_SCORE_PLANNER_H

#include "chain/search.h"
#include "score/chains.h"
#include "score/private.h"

typedef struct ut_condition_rows {
    ut_mask known, holding;
} ut_condition_rows;

typedef struct ut_step_rows {
    ut_mask known;
    float *costs; /* Or UT_UNUSABLE. NULL until the step is first scored. */
    ut_entity *targets;
} ut_step_rows;

typedef struct ut_purpose_rows {
    ut_mask known;
    const ut_chain **chains; /* NULL until the purpose is first planned for. */
    ut_relevant relevant;
} ut_purpose_rows;

typedef struct ut_planner {
    const ut_chain_rules *rules;
    ut_condition_rows *conditions; /* By bit. */
    ut_step_rows *steps;           /* By rule, like the next. */
    ut_purpose_rows *purposes;
    ut_choice *winners; /* The purpose of which a row's choice is a step; or no choice. */
} ut_planner;

static inline ut_step_rows *ut_rows_of_step(const ut_planner *planner, uint32_t action) {
    return &planner->steps[planner->rules->by_action[action]];
}

static inline ut_purpose_rows *ut_rows_of_purpose(const ut_planner *planner, uint32_t action) {
    return &planner->purposes[planner->rules->by_action[action]];
}

/* ---- planner.c ---- */

/* The block's, which is made if need be. NULL if memory ran out. */
ut_planner *ut_planner_of(ut_block *block);

/* ---- means.c. These take a scorer of their own, and drop the rows that fail. ---- */

/* Opens one, inside another or for NULL by itself. False if it has halted. */
bool ut_open_step_scorer(ut_scorer *scorer, ut_block *block, const ut_scorer *outer);
void ut_close_step_scorer(ut_scorer *scorer, ut_scorer *outer);

void ut_read_conditions(ut_scorer *scorer, uint32_t purpose, const uint64_t *conditions,
                        ut_mask *rows);
void ut_score_step(ut_scorer *scorer, uint32_t action, ut_mask *rows);

/* The x of a fact that an action needs: the deciding brain's, or else that advert's own. */
const float *ut_fetch_fact(ut_fetcher *fetch, ut_rows *rows, uint32_t action, uint64_t fact,
                           float *room);

/* What the action in hand costs as a step, for the live rows. */
void ut_fetch_step_costs(ut_fetcher *fetch, ut_rows *rows, float *costs);

/* ---- purposes.c ---- */

/* A row's problem, once its chain has been looked for. The arrays are in the scoring arena. */
typedef struct ut_posed_problem {
    ut_chain_problem problem;
    uint64_t *start;
    float *costs;
} ut_posed_problem;
bool ut_open_problem(ut_posed_problem *posed, const ut_block *block, const ut_relevant *relevant);
void ut_pose_problem(ut_posed_problem *posed, const ut_block *block, uint32_t row);

/* A candidate with its chain, which may be NULL, in the call's memory. */
ut_plan ut_plan_of(const ut_block *block, uint32_t row, ut_choice candidate, const ut_chain *chain);

static inline bool ut_holds_step_for(const ut_block *block, uint32_t row, uint32_t purpose) {
    return block->purposes && block->purposes[row].holds_step &&
           block->purposes[row].choice.action == purpose;
}

#endif
