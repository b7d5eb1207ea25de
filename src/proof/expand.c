#include "base/strict.h"

#include "proof/expand.h"

#include "define/limits.h"
#include "proof/intervals.h"

#include <math.h>

#define ABOVE_TINY (2 * UT_TINY) /* A result above this was not raised to UT_TINY. */

static void add_factors(ut_sum *sum, const ut_circuit_cell *cell, double factor, double error) {
    double each = ut_is_fold(cell, UT_GEOMEAN) ? factor / cell->arg_count : factor;
    for (uint32_t i = 0; i < cell->arg_count; i++) {
        if (ut_is_fold(cell, UT_COMPENSATED))
            ut_sum_add(sum,
                       (ut_addend){cell->args[i], UT_LOG2, each, 1 - 1 / (float)cell->arg_count});
        else
            ut_add_logarithm(sum, cell->args[i], each);
    }
    sum->constant -= fabs(factor) * UT_LOG2_SLOPE * error;
}

/* Momentum multiplies a score by at least, and at most, what it does at the ends of its range. */
static bool add_with_momentum(ut_sum *sum, const ut_circuit_cell *cell, double factor) {
    ut_range score = ut_known_range(sum->bounds, cell->args[0]);
    ut_range momentum = ut_known_range(sum->bounds, cell->args[1]);
    if (score.lo <= ABOVE_TINY || momentum.lo < 0)
        return false;
    double gain = factor > 0 ? momentum.lo / score.hi : momentum.hi / score.lo;
    sum->constant +=
        factor * ut_precise_log2(1 + gain) - fabs(factor) * UT_LOG2_SLOPE * UT_ROUNDING;
    ut_add_logarithm(sum, cell->args[0], factor);
    return true;
}

void ut_add_logarithm(ut_sum *sum, uint32_t index, double factor) {
    index = ut_bounds_simplest(sum->bounds, index);
    const ut_circuit_cell *cell = &sum->bounds->circuit->cells[index];
    ut_range range = ut_known_range(sum->bounds, index);
    bool opens = !ut_is_point(range) && range.lo > ABOVE_TINY;
    bool only_rounds = cell->operation == UT_CELL_AMOUNT && range.hi < UT_MAX_NUMBER / 2;
    if (opens && (ut_is_product(cell) || only_rounds))
        add_factors(sum, cell, factor, 2 * UT_ROUNDING);
    else if (opens && ut_is_fold_that(cell, UT_MULTIPLIES))
        add_factors(sum, cell, factor, ut_fold_error(&cell->fold, range.lo));
    else if (!(opens && cell->operation == UT_CELL_ADD && add_with_momentum(sum, cell, factor)))
        ut_sum_add(sum, (ut_addend){index, UT_LOG2, factor, 0});
}

static void allow_error(ut_sum *sum, ut_range range, double factor, double share) {
    sum->constant -= fabs(factor) * (ut_greater(-range.lo, range.hi) * share * 1.01 + ABOVE_TINY);
}

/* Adds a product of which only one argument varies. */
static bool add_scaled(ut_sum *sum, const ut_circuit_cell *cell, double factor, bool linearise) {
    uint32_t varying = UT_NONE;
    for (uint32_t i = 0; i < cell->arg_count; i++) {
        ut_range range = ut_known_range(sum->bounds, cell->args[i]);
        if (!ut_is_point(range) && varying != UT_NONE)
            return false;
        varying = ut_is_point(range) ? varying : cell->args[i];
        factor *= ut_is_point(range) ? range.lo : 1;
    }
    if (varying != UT_NONE)
        ut_add_value(sum, varying, factor, linearise);
    return varying != UT_NONE;
}

/* A value is convex in its logarithm: above any tangent, and below the chord over its range. */
static void add_by_logarithm(ut_sum *sum, uint32_t cell, double factor) {
    ut_range y = ut_known_range(sum->bounds, cell);
    double anchor = factor > 0 ? (y.lo + y.hi) / 2 : y.lo, slope = anchor * UT_LN_2;
    if (factor < 0)
        slope = ut_greater(slope, (y.hi - y.lo) / (ut_precise_log2(y.hi / y.lo) + 1e-11));
    sum->constant += factor * (anchor - slope * ut_precise_log2(anchor));
    ut_add_logarithm(sum, cell, factor * slope);
    allow_error(sum, y, factor, 1e-9);
}

/* A root is concave in its square: above the chord, and below any tangent. */
static void add_by_squares(ut_sum *sum, uint32_t index, double factor) {
    const ut_circuit_cell *cell = &sum->bounds->circuit->cells[index];
    ut_range y = ut_known_range(sum->bounds, index);
    double middle = (y.lo + y.hi) / 2, each = factor / (2 * middle);
    sum->constant += each * (factor > 0 ? y.lo * y.hi : middle * middle);
    for (uint32_t i = 0; i < cell->arg_count; i++)
        ut_sum_add(sum, (ut_addend){cell->args[i], UT_SQUARE,
                                    each * cell->weights[i] / cell->fold.total, 0});
    allow_error(sum, y, factor, 3 * ut_fold_error(&cell->fold, y.hi));
}

void ut_add_value(ut_sum *sum, uint32_t index, double factor, bool linearise) {
    index = ut_bounds_simplest(sum->bounds, index);
    const ut_circuit_cell *cell = &sum->bounds->circuit->cells[index];
    ut_range range = ut_known_range(sum->bounds, index);
    bool varies = !ut_is_point(range), is_mean = ut_is_fold(cell, UT_MEAN);
    bool bends = linearise && sum->bounds->of[index].depends == UT_SEVERAL && range.lo > 1e-9;
    if (varies && cell->operation == UT_CELL_ADD) {
        ut_add_value(sum, cell->args[0], factor, linearise);
        ut_add_value(sum, cell->args[1], factor, linearise);
        allow_error(sum, range, factor, UT_ROUNDING);
    } else if (varies && (is_mean || (ut_is_fold(cell, UT_SUM) && range.hi < 1))) {
        double each = is_mean ? factor / cell->fold.total : factor;
        for (uint32_t i = 0; i < cell->arg_count; i++)
            ut_add_value(sum, cell->args[i], each * cell->weights[i], linearise);
        allow_error(sum, range, factor, 2 * ut_fold_error(&cell->fold, range.hi));
    } else if (varies && ut_is_product(cell) && add_scaled(sum, cell, factor, linearise)) {
        allow_error(sum, range, factor, 2 * UT_ROUNDING);
    } else if (bends && ut_is_fold(cell, UT_RMS)) {
        add_by_squares(sum, index, factor);
    } else if (bends && (ut_is_product(cell) || ut_is_fold_that(cell, UT_MULTIPLIES))) {
        add_by_logarithm(sum, index, factor);
    } else {
        ut_sum_add(sum, (ut_addend){index, UT_ITSELF, factor, 0});
    }
}
