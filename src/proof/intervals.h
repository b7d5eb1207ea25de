/*
 * Intervals that hold every result of a kernel, as it is rounded, for arguments within intervals.
 *
 * A correctly rounded operation is monotone, so its bounds are its results at the ends, with no
 * widening. Only the polynomials can step backwards, by at most the margins here, which
 * tests/c/intervals_test.c measures. Where an argument is one number the result is exact.
 */
#ifndef UT_PROOF_INTERVALS_H
#define UT_PROOF_INTERVALS_H

#include "proof/circuit.h"

#define UT_ROUNDING 6e-8     /* Of one operation in single precision, relative. */
#define UT_EXP2_MARGIN 4e-7F /* Relative. */
#define UT_LOG2_MARGIN 3e-7F /* Of the mantissa's logarithm. */
#define UT_SINE_MARGIN 6e-7F
#define UT_RAMP_MARGIN 5e-7F /* Relative. */

ut_range ut_curve_interval(const ut_shape *shape, ut_range x);

/* `terms` are two floats each, lo and hi, and `order` counts from 0. */
ut_range ut_fold_interval(const ut_fold *fold, const ut_lanes *terms, const uint32_t *order);

/* Of an insistence, as the `discontent` kernel raises it. */
ut_range ut_power_interval(ut_range base, float power);

/* Whether its rounded result never falls when a term rises. */
bool ut_fold_is_monotone(const ut_fold *fold);

/* The most by which a fold's result `y` strays from its formula, as a share of `y`. It does not
 * cover results that were raised to UT_TINY. */
double ut_fold_error(const ut_fold *fold, double y);

/* Within 1e-12 of the true value, for a normal number above 0, and the same on every machine. */
double ut_precise_log2(double a);

/* At least 2^a, for a of up to 100. */
double ut_exp2_above(double a);

#endif
