#include "base/strict.h"

#include "proof/compare.h"

#include "proof/enclose.h"
#include "proof/sum.h"

#include <math.h>

#define IN_LOG2 1.5    /* log2(1 + e) is less than this times e. */
#define CLEAR (2 * UT_TINY) /* A result above this was not raised to UT_TINY. */

enum { MOST_PAIRS = 400 }; /* That one comparison of structure may look at. */

static ut_range range_of(const ut_bounds *bounds, uint32_t cell) {
    return bounds->of[cell].range;
}

static uint32_t simplest(const ut_bounds *bounds, uint32_t cell) {
    for (uint32_t equal = cell; equal != UT_NONE; equal = ut_bounds_equal_argument(bounds, cell))
        cell = equal;
    return cell;
}

/* ---- By structure: this alone can show exact ties --------------------------------------------- */

static bool are_alike(const ut_circuit_cell *a, const ut_circuit_cell *b) {
    bool alike = a->operation == b->operation && a->kind == b->kind && a->single == b->single &&
                 a->arg_count == b->arg_count && a->number_count == b->number_count;
    for (uint32_t i = 0; alike && i < a->number_count; i++)
        alike = a->numbers[i] == b->numbers[i];
    return alike && a->arg_count > 0;
}

/* Whether its rounded result never falls when an argument rises. */
static bool rises(const ut_circuit_cell *cell) {
    if (cell->operation == UT_CELL_FOLD)
        return ut_fold_is_monotone(&cell->fold);
    return cell->operation == UT_CELL_WEIGH || cell->operation == UT_CELL_ADD ||
           cell->operation == UT_CELL_MIN || cell->operation == UT_CELL_MAX;
}

static bool is_fold(const ut_circuit_cell *cell, ut_aggregator aggregator) {
    return cell->operation == UT_CELL_FOLD && cell->kind == aggregator;
}

static bool matches(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_above, uint32_t *pairs);

static bool arguments_match(ut_bounds *bounds, const ut_circuit_cell *a, const ut_circuit_cell *b, bool or_above,
                            uint32_t *pairs) {
    for (uint32_t i = 0; i < a->arg_count; i++) {
        bool reversed = a->operation == UT_CELL_OVERALL && i == 1;
        const ut_circuit_cell *more = reversed ? b : a, *less = reversed ? a : b;
        if (!matches(bounds, more->args[i], less->args[i], or_above && (reversed || rises(a)),
                     pairs))
            return false;
    }
    return true;
}

/* Whether `a` equals `b` all over the box, or with `or_above` is at least `b`. */
static bool matches(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_above, uint32_t *pairs) {
    a = simplest(bounds, a);
    b = simplest(bounds, b);
    ut_range x = range_of(bounds, a), y = range_of(bounds, b);
    if (a == b || (x.lo >= y.hi && (or_above || x.hi <= y.lo)))
        return true;
    if (x.hi < y.lo || ++*pairs > MOST_PAIRS)
        return false;
    const ut_circuit_cell *first = &bounds->circuit->cells[a], *second = &bounds->circuit->cells[b];
    bounds->circuit->work++;
    if (are_alike(first, second) && arguments_match(bounds, first, second, or_above, pairs))
        return true;
    if (or_above && (is_fold(second, UT_MIN) || is_fold(second, UT_PRODUCT)))
        for (uint32_t i = 0; i < second->arg_count; i++)
            if (matches(bounds, a, second->args[i], true, pairs))
                return true;
    if (or_above && is_fold(first, UT_MAX))
        for (uint32_t i = 0; i < first->arg_count; i++)
            if (matches(bounds, first->args[i], b, true, pairs))
                return true;
    return false;
}

/* ---- By difference: for sums and means -------------------------------------------------------- */

static void add_linear(ut_sum *sum, uint32_t index, double factor);

static void allow_error(ut_sum *sum, uint32_t cell, double factor, double share) {
    ut_range range = range_of(sum->bounds, cell);
    sum->constant -= fabs(factor) * (ut_greater(-range.lo, range.hi) * share * 1.01 + CLEAR);
}

/* Adds a product of which only one argument varies. */
static bool add_scaled(ut_sum *sum, const ut_circuit_cell *cell, double factor) {
    uint32_t varying = UT_NONE;
    for (uint32_t i = 0; i < cell->arg_count; i++) {
        ut_range range = range_of(sum->bounds, cell->args[i]);
        if (!ut_is_point(range) && varying != UT_NONE)
            return false;
        varying = ut_is_point(range) ? varying : cell->args[i];
        factor *= ut_is_point(range) ? range.lo : 1;
    }
    if (varying != UT_NONE)
        add_linear(sum, varying, factor);
    return varying != UT_NONE;
}

static void add_linear(ut_sum *sum, uint32_t index, double factor) {
    index = simplest(sum->bounds, index);
    const ut_circuit_cell *cell = &sum->bounds->circuit->cells[index];
    ut_range range = range_of(sum->bounds, index);
    bool varies = !ut_is_point(range), is_mean = is_fold(cell, UT_MEAN);
    bool multiplies = cell->operation == UT_CELL_WEIGH || cell->operation == UT_CELL_MULTIPLY;
    if (varies && cell->operation == UT_CELL_ADD) {
        add_linear(sum, cell->args[0], factor);
        add_linear(sum, cell->args[1], factor);
        allow_error(sum, index, factor, UT_ROUNDING);
    } else if (varies && (is_mean || (is_fold(cell, UT_SUM) && range.hi < 1))) {
        double each = is_mean ? factor / cell->fold.total : factor;
        for (uint32_t i = 0; i < cell->arg_count; i++)
            add_linear(sum, cell->args[i], each * cell->weights[i]);
        allow_error(sum, index, factor, 2 * ut_fold_error(&cell->fold, range.hi));
    } else if (varies && multiplies && add_scaled(sum, cell, factor)) {
        allow_error(sum, index, factor, 2 * UT_ROUNDING);
    } else {
        ut_sum_add(sum, (ut_addend){index, factor, 0});
    }
}

/* Whether `a` is above `b` plus `gap`. */
static bool differs_by(ut_bounds *bounds, uint32_t a, uint32_t b, double gap) {
    ut_sum sum;
    ut_sum_begin(&sum, bounds, false);
    sum.constant = -gap;
    add_linear(&sum, a, 1);
    add_linear(&sum, b, -1);
    return ut_sum_is_positive(&sum);
}

/* ---- By ratio: for products, geometric means and goals ---------------------------------------- */

static void add_logarithm(ut_sum *sum, uint32_t index, double factor);

static void add_factors(ut_sum *sum, const ut_circuit_cell *cell, double factor, double error) {
    double each = is_fold(cell, UT_GEOMEAN) ? factor / cell->arg_count : factor;
    for (uint32_t i = 0; i < cell->arg_count; i++) {
        if (is_fold(cell, UT_COMPENSATED))
            ut_sum_add(sum, (ut_addend){cell->args[i], each, 1 - 1 / (float)cell->arg_count});
        else
            add_logarithm(sum, cell->args[i], each);
    }
    sum->constant -= fabs(factor) * IN_LOG2 * error;
}

/* Momentum multiplies a score by at least, and at most, what it does at the ends of its range. */
static bool add_with_momentum(ut_sum *sum, const ut_circuit_cell *cell, double factor) {
    ut_range score = range_of(sum->bounds, cell->args[0]);
    ut_range momentum = range_of(sum->bounds, cell->args[1]);
    if (score.lo <= CLEAR || momentum.lo < 0)
        return false;
    double gain = factor > 0 ? momentum.lo / score.hi : momentum.hi / score.lo;
    sum->constant += factor * ut_precise_log2(1 + gain) - fabs(factor) * IN_LOG2 * UT_ROUNDING;
    add_logarithm(sum, cell->args[0], factor);
    return true;
}

static void add_logarithm(ut_sum *sum, uint32_t index, double factor) {
    index = simplest(sum->bounds, index);
    const ut_circuit_cell *cell = &sum->bounds->circuit->cells[index];
    ut_range range = range_of(sum->bounds, index);
    bool opens = !ut_is_point(range) && range.lo > CLEAR;
    if (opens && (cell->operation == UT_CELL_WEIGH || cell->operation == UT_CELL_MULTIPLY))
        add_factors(sum, cell, factor, 2 * UT_ROUNDING);
    else if (opens && cell->operation == UT_CELL_FOLD && cell->kind <= UT_COMPENSATED)
        add_factors(sum, cell, factor, ut_fold_error(&cell->fold, range.lo));
    else if (!(opens && cell->operation == UT_CELL_ADD && add_with_momentum(sum, cell, factor)))
        ut_sum_add(sum, (ut_addend){index, factor, 0});
}

/* Finds the factor of the "overall" strategy that has that exponent. */
static ut_addend *find_overall(ut_sum *sum, double factor) {
    for (uint32_t i = 0; i < sum->count; i++) {
        const ut_circuit_cell *cell = &sum->bounds->circuit->cells[sum->addends[i].cell];
        if (cell->operation == UT_CELL_OVERALL && sum->addends[i].factor == factor)
            return &sum->addends[i];
    }
    return NULL;
}

/*
 * The ratio of two such factors is 1 + (Db - Da) / (2 + D0 + Da), and in Db - Da the goals that
 * both actions treat alike cancel. `rest` is the least logarithm of all the other factors.
 */
static bool calms_more(ut_bounds *bounds, const ut_circuit_cell *a, const ut_circuit_cell *b, double rest) {
    if (a->args[0] != b->args[0] || !(rest > -50))
        return false;
    ut_range before = range_of(bounds, a->args[0]), after = range_of(bounds, a->args[1]);
    double exponent = 8 * IN_LOG2 * UT_ROUNDING - rest;
    double needed = ut_exp2_above(exponent) - 1;
    double divisor = 2 + (needed > 0 ? before.hi + after.hi : before.lo + after.lo);
    return differs_by(bounds, b->args[1], a->args[1], needed * divisor);
}

static bool has_greater_ratio(ut_bounds *bounds, uint32_t a, uint32_t b) {
    if (range_of(bounds, a).lo <= 0 || range_of(bounds, b).lo <= 0)
        return false;
    ut_sum sum;
    ut_sum_begin(&sum, bounds, true);
    add_logarithm(&sum, a, 1);
    add_logarithm(&sum, b, -1);
    ut_addend *gain = find_overall(&sum, 1), *loss = find_overall(&sum, -1);
    if (gain && loss) {
        const ut_circuit_cell *cells = bounds->circuit->cells;
        gain->factor = loss->factor = 0;
        if (calms_more(bounds, &cells[gain->cell], &cells[loss->cell], ut_sum_least(&sum)))
            return true;
        gain->factor = 1;
        loss->factor = -1;
    }
    return ut_sum_is_positive(&sum);
}

/* Whether a score is made by adding, so that a difference may show what a ratio cannot. */
static bool adds(const ut_bounds *bounds, uint32_t index) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    if (cell->operation == UT_CELL_WEIGH || cell->operation == UT_CELL_MULTIPLY)
        return adds(bounds, cell->args[0]);
    return cell->operation == UT_CELL_ADD || is_fold(cell, UT_MEAN) || is_fold(cell, UT_SUM);
}

bool ut_exceeds(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_equal) {
    ut_range x = ut_bounds_of(bounds, a), y = ut_bounds_of(bounds, b);
    uint32_t pairs = 0;
    if (x.lo > y.hi || (or_equal && matches(bounds, a, b, true, &pairs)))
        return true;
    if (x.hi <= y.lo || ut_is_point(x) || ut_is_point(y))
        return false;
    return has_greater_ratio(bounds, a, b) ||
           ((adds(bounds, a) || adds(bounds, b)) && differs_by(bounds, a, b, 0));
}
