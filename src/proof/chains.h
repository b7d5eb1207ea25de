/*
 * The cells that plan. Each stands for the chain of one purpose, and runs the scorer's own search.
 *
 * Its arguments are: each fact, as 0 or 1; and for each step, 1 if it is usable, its cost, and 1 if
 * it is running. Its numbers are: how many facts there are; and for each step and then
 * the purpose, 1 if it is marked, its needs and its gives. Each of those lists is its length and
 * then the numbers of facts, from 1, negated for false.
 *
 * A `cost` cell is the chain's cost, or UT_HUGE if there is none. A `lead` cell is above 1 if and
 * only if the chain begins with a marked action; one without steps begins with the purpose. Like a
 * threat, it is roughly the factor by which some cost must change to reverse that.
 */
#ifndef UT_PROOF_CHAINS_H
#define UT_PROOF_CHAINS_H

#include "proof/circuit.h"

/* Makes a cell's `chains` from its numbers. */
ut_status ut_chains_admit(ut_circuit *circuit, ut_circuit_cell *cell);

/* Set a range for each argument, and then ask for the cell's. It is exact where those are points.
 */
void ut_chains_set(const ut_circuit_cell *cell, uint32_t argument, ut_range range);
ut_range ut_chains_interval(const ut_circuit_cell *cell);

/* Whether a narrower range of an argument is likely to narrow the last result. */
bool ut_chains_blame(const ut_circuit_cell *cell, uint32_t argument);

#endif
