/*
 * Decisions, as a world and a binding make them. See fetch/block.h for calls and blocks.
 *
 *     ut_call_begin(scratch, context);
 *     ut_block *block = ut_block_open(scratch, sources, agents, count);
 *     ... set block->current_action and the like ...
 *     ut_block_decide(block, ut_mask_first(count));
 *     ... read ut_block_choice or block->faults ...
 *     ut_block_close(block);
 *     ut_call_end(scratch);
 */
#ifndef UT_DECIDE_DECIDE_H
#define UT_DECIDE_DECIDE_H

#include "score/chains.h"

/* Decides for some rows, leaving the results of the others alone. */
void ut_block_decide(ut_block *block, ut_mask rows);

/* Stands for ut_block_decide of all the rows. It may first set what a query cannot say, such as
 * `committed`, and then read what a choice cannot. */
typedef void ut_decide_fn(ut_block *block);

/* ut_decide and ut_explain, which are the same with NULL for `decide`. */
ut_status ut_decide_through(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                            ut_decide_fn *decide, ut_choice *choices, ut_error *error);
ut_status ut_explain_through(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                             ut_decide_fn *decide, ut_report *report, ut_error *error);

/* The competing candidates of a block of one agent, best first, in the call's memory. */
const ut_choice *ut_block_top(ut_block *block, bool per_action, uint32_t *count);

/* An operand of a candidate's action, or of one of its groups, that must obey the rule named by
 * `kind`. On false the row has failed, or memory ran out. */
bool ut_block_number(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                     ut_operand operand, ut_fault_kind kind, double *number);

/* The duration (0 if it has none) or the capacity of a candidate, likewise. */
bool ut_block_duration(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                       double *duration);
bool ut_block_capacity(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                       double *capacity);

/* After a decision: whether the current target is missing from its action's list. A list that is
 * the agent's own counts only if the decision asked for it, which it does unless a gate, a veto or
 * a rank stopped the action first. */
bool ut_block_target_lost(ut_block *block, uint32_t row);

/* After deciding a retained block of one agent: scores everything, for a report in the call's
 * memory. The caller may first put another choice in the results, such as the action that a
 * committed agent carries on with; that one is then reported as chosen. With `brief`, for a trace,
 * it has no terms, goals or errors, nor targets that `within` or `nearest` leave out. If the block
 * plans, a commitment then gives no verdict either, which would hide whether a step is usable.
 * False if memory ran out. */
bool ut_block_explain(ut_block *block, bool brief, ut_report *report);

#endif
