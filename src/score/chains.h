/* The part that planning has in a block's decision. planner.h says how it works. */
#ifndef UT_SCORE_CHAINS_H
#define UT_SCORE_CHAINS_H

#include "fetch/block.h"

/* Before those rows are scored, if ut_block_plans. */
void ut_begin_planning(ut_block *block, ut_mask rows);

/* Once they have their choices, if the block has a `planner`: a purpose gives way to its first
 * step. */
void ut_choose_first_steps(ut_block *block, ut_mask rows);

/* After a decision: the purpose of which a row's choice, or the step that it holds, is the first
 * step. Otherwise no choice. */
ut_choice ut_block_purpose(const ut_block *block, uint32_t row);

/* After a decision for a block of one agent: the plan of its choice, in the call's memory. For an
 * agent that carries on, the caller first makes that its choice. */
ut_plan ut_block_plan(ut_block *block);

/* An action as a step. */
typedef struct ut_step_outcome {
    bool is_usable;
    ut_entity target; /* Or UT_NONE. */
    float cost;
} ut_step_outcome;

/* All that planning could have gone by in one decision, and what came of it. */
typedef struct ut_planning {
    ut_choice purpose; /* Of which the choice is a step; or no choice. */
    ut_plan plan;

    /* What the agent was pursuing before. */
    ut_pursued pursued;
    bool is_cooling; /* Its purpose's own cooldown was running. */

    ut_condition *facts; /* Those that any action needs, unless they could not be read. */
    uint32_t fact_count;
    ut_step_outcome *steps; /* By action. */
    uint32_t action_count;  /* With adverts. */
} ut_planning;

/* After a decision for a block of one agent, in the call's memory. NULL if that ran out. */
const ut_planning *ut_survey_planning(ut_block *block);

#endif
