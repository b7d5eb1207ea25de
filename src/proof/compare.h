/*
 * Shows that one score is above another where their ranges overlap. Ranges forget that both scores
 * move together; this cancels the terms that they share, and minimises what is left of their ratio
 * or difference one variable at a time, so that the cost adds up over variables where splitting
 * boxes would multiply it.
 */
#ifndef UT_PROOF_COMPARE_H
#define UT_PROOF_COMPARE_H

#include "proof/bounds.h"

/* Whether `a` is above `b` all over the box, or with `or_equal` at least `b`. False may only mean
 * that this could not be shown. */
bool ut_exceeds(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_equal);

#endif
