/* Writes a multiple of a score as a sum over its terms that is nowhere in the box above it,
 * rounding included. The cell must be known. */
#ifndef UT_PROOF_EXPAND_H
#define UT_PROOF_EXPAND_H

#include "proof/sum.h"

#define UT_LOG2_SLOPE 1.5 /* log2(1 + e) is less than this times e. */

/* Opens products and geometric means, and momentum. */
void ut_add_logarithm(ut_sum *sum, uint32_t cell, double factor);

/* Opens sums and means. With `linearise` it opens the other aggregators too, along a tangent or
 * a chord, whose error falls with the square of the box's size. */
void ut_add_value(ut_sum *sum, uint32_t cell, double factor, bool linearise);

#endif
