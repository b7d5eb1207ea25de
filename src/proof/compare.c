#include "base/strict.h"

#include "proof/compare.h"

#include "proof/expand.h"
#include "proof/intervals.h"

enum { MOST_PAIRS = 400 }; /* That one comparison of structure may look at. */

#define SCALING_ERROR 1e-13 /* Above all the roundings of the longest products of weights. */

/* ---- By structure: this alone can show exact ties ---------------------------------------------
 */

static bool are_alike(const ut_circuit_cell *a, const ut_circuit_cell *b) {
    bool alike = a->operation == b->operation && a->kind == b->kind && a->single == b->single &&
                 a->arg_count == b->arg_count && a->number_count == b->number_count;
    for (uint32_t i = 0; alike && i < a->number_count; i++)
        alike = a->numbers[i] == b->numbers[i];
    return alike && a->arg_count > 0;
}

/* Whether its rounded result never falls when an argument rises. */
static bool rises_with_arguments(const ut_circuit_cell *cell) {
    if (cell->operation == UT_CELL_FOLD)
        return ut_fold_is_monotone(&cell->fold);
    return cell->operation == UT_CELL_WEIGH || cell->operation == UT_CELL_ADD ||
           cell->operation == UT_CELL_MIN || cell->operation == UT_CELL_MAX ||
           cell->operation == UT_CELL_AMOUNT || cell->operation == UT_CELL_SCALE;
}

static bool cells_match(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_above, uint32_t *pairs);

static bool arguments_match(ut_bounds *bounds, const ut_circuit_cell *a, const ut_circuit_cell *b,
                            bool or_above, uint32_t *pairs) {
    for (uint32_t i = 0; i < a->arg_count; i++) {
        bool reversed = a->operation == UT_CELL_OVERALL && i == 1;
        const ut_circuit_cell *more = reversed ? b : a, *less = reversed ? a : b;
        if (!cells_match(bounds, more->args[i], less->args[i],
                         or_above && (reversed || rises_with_arguments(a)), pairs))
            return false;
    }
    return true;
}

/* What is left of a product of weights without its outer constants, which go into `factor`. */
static uint32_t without_constants(const ut_bounds *bounds, uint32_t index, double *factor) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    for (uint32_t i = 0; cell->operation == UT_CELL_SCALE && i < 2; i++) {
        const ut_range range = ut_known_range(bounds, cell->args[i]);
        if (ut_is_point(range)) {
            *factor *= range.lo;
            return without_constants(bounds, cell->args[1 - i], factor);
        }
    }
    return index;
}

/* Whether `a` is at least `b` without constants that favour it, or one factor that does. */
static bool matches_unscaled(ut_bounds *bounds, uint32_t a, uint32_t b, uint32_t *pairs) {
    const ut_circuit_cell *first = &bounds->circuit->cells[a], *second = &bounds->circuit->cells[b];
    double more = 1, less = 1;
    const uint32_t x = without_constants(bounds, a, &more), y = without_constants(bounds, b, &less);
    if (more > less * (1 + SCALING_ERROR) && cells_match(bounds, x, y, true, pairs))
        return true;
    for (uint32_t i = 0; i < 2; i++) {
        if (first->operation == UT_CELL_SCALE && ut_known_range(bounds, first->args[i]).lo >= 1 &&
            cells_match(bounds, first->args[1 - i], b, true, pairs))
            return true;
        if (second->operation == UT_CELL_SCALE && ut_known_range(bounds, second->args[i]).hi <= 1 &&
            cells_match(bounds, a, second->args[1 - i], true, pairs))
            return true;
    }
    return false;
}

/* Whether `a` equals `b` all over the box, or with `or_above` is at least `b`. */
static bool cells_match(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_above, uint32_t *pairs) {
    a = ut_bounds_simplest(bounds, a);
    b = ut_bounds_simplest(bounds, b);
    ut_range x = ut_known_range(bounds, a), y = ut_known_range(bounds, b);
    if (a == b || (x.lo >= y.hi && (or_above || x.hi <= y.lo)))
        return true;
    if (x.hi < y.lo || ++*pairs > MOST_PAIRS)
        return false;
    const ut_circuit_cell *first = &bounds->circuit->cells[a], *second = &bounds->circuit->cells[b];
    bounds->circuit->work++;
    if (are_alike(first, second) && arguments_match(bounds, first, second, or_above, pairs))
        return true;
    if (or_above && (ut_is_fold(second, UT_MIN) || ut_is_fold(second, UT_PRODUCT)))
        for (uint32_t i = 0; i < second->arg_count; i++)
            if (cells_match(bounds, a, second->args[i], true, pairs))
                return true;
    if (or_above && ut_is_fold(first, UT_MAX))
        for (uint32_t i = 0; i < first->arg_count; i++)
            if (cells_match(bounds, first->args[i], b, true, pairs))
                return true;
    if (or_above && first->operation == UT_CELL_ADD && first->single == second->single &&
        ut_known_range(bounds, first->args[1]).lo >= 0 &&
        cells_match(bounds, first->args[0], b, true, pairs))
        return true;
    return or_above && matches_unscaled(bounds, a, b, pairs);
}

/* ---- By difference and by ratio ----------------------------------------------------------------
 */

/* Whether `a` is above `b` plus `gap`. */
static bool differs_by(ut_bounds *bounds, uint32_t a, uint32_t b, double gap, bool linearise) {
    ut_sum sum;
    ut_sum_begin(&sum, bounds);
    sum.constant = -gap;
    ut_add_value(&sum, a, 1, linearise);
    ut_add_value(&sum, b, -1, linearise);
    return ut_sum_is_positive(&sum);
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
static bool leaves_less_discontent(ut_bounds *bounds, const ut_circuit_cell *a,
                                   const ut_circuit_cell *b, double rest) {
    if (a->args[0] != b->args[0] || !(rest > -50))
        return false;
    ut_range before = ut_known_range(bounds, a->args[0]),
             after = ut_known_range(bounds, a->args[1]);
    double exponent = 8 * UT_LOG2_SLOPE * UT_ROUNDING - rest;
    double needed = ut_exp2_above(exponent) - 1;
    double divisor = 2 + (needed > 0 ? before.hi + after.hi : before.lo + after.lo);
    return differs_by(bounds, b->args[1], a->args[1], needed * divisor, false);
}

/* Whether a sum of logarithms is above 0. */
static bool is_above_one(ut_sum *sum) {
    ut_bounds *bounds = sum->bounds;
    ut_addend *gain = find_overall(sum, 1), *loss = find_overall(sum, -1);
    if (gain && loss) {
        const ut_circuit_cell *cells = bounds->circuit->cells;
        gain->factor = loss->factor = 0;
        if (leaves_less_discontent(bounds, &cells[gain->cell], &cells[loss->cell],
                                   ut_sum_least(sum)))
            return true;
        gain->factor = 1;
        loss->factor = -1;
    }
    return ut_sum_is_positive(sum);
}

/* Whether `a` is above `b` plus `gap`. */
static bool has_greater_ratio(ut_bounds *bounds, uint32_t a, uint32_t b, double gap) {
    const double least = ut_known_range(bounds, b).lo;
    if (ut_known_range(bounds, a).lo <= 0 || least <= 0)
        return false;
    ut_sum sum;
    ut_sum_begin(&sum, bounds);
    sum.constant = gap > 0 ? -UT_LOG2_SLOPE * gap / least : 0;
    ut_add_logarithm(&sum, a, 1);
    ut_add_logarithm(&sum, b, -1);
    return is_above_one(&sum);
}

/*
 * Whether one score is at least another, where their weights are constants times the same cell.
 * Near 0 both are raised to UT_TINY, so no logarithm opens. But that only takes the ratio of the
 * weights towards 1, and reverses no order of the scores.
 */
static bool leads_at_any_weight(ut_bounds *bounds, uint32_t a, uint32_t b) {
    const ut_circuit_cell *cells = bounds->circuit->cells, *scores[] = {&cells[a], &cells[b]};
    double constants[] = {1, 1};
    uint32_t shared[2];
    ut_sum sum;
    ut_sum_begin(&sum, bounds);
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t *args = scores[side]->args;
        if (scores[side]->operation != UT_CELL_WEIGH ||
            cells[args[1]].operation != UT_CELL_AMOUNT || ut_known_range(bounds, args[0]).lo <= 0 ||
            ut_known_range(bounds, args[2]).lo <= 0)
            return false;
        shared[side] = without_constants(bounds, cells[args[1]].args[0], &constants[side]);
    }
    if (shared[0] != shared[1] || cells[a].args[1] == cells[b].args[1] ||
        !(constants[0] > UT_TINY && constants[1] > UT_TINY))
        return false;
    sum.constant = ut_precise_log2(ut_lesser(constants[0] / constants[1], 1)) -
                   8 * UT_LOG2_SLOPE * UT_ROUNDING;
    for (uint32_t i = 0; i < 3; i += 2) {
        ut_add_logarithm(&sum, cells[a].args[i], 1);
        ut_add_logarithm(&sum, cells[b].args[i], -1);
    }
    return is_above_one(&sum);
}

enum { STYLE_MULTIPLIES = 1, STYLE_ADDS = 2, STYLE_MOMENTUM = 4 };

/* How a score is made, which tells the ways that are worth trying. */
static unsigned style_of(const ut_bounds *bounds, uint32_t index) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[ut_bounds_simplest(bounds, index)];
    if (ut_is_product(cell))
        return style_of(bounds, cell->args[0]);
    if (cell->operation == UT_CELL_ADD)
        return STYLE_MOMENTUM | style_of(bounds, cell->args[0]);
    bool multiplies = ut_is_fold_that(cell, UT_MULTIPLIES) || ut_is_fold(cell, UT_RMS);
    return (multiplies ? STYLE_MULTIPLIES : 0) |
           (ut_is_fold_that(cell, UT_WEIGHS) ? STYLE_ADDS : 0);
}

/* Whether `a` is above `b` plus `gap`, by the ways that suit them. */
static bool leads_by(ut_bounds *bounds, uint32_t a, uint32_t b, double gap) {
    unsigned style = style_of(bounds, a) | style_of(bounds, b);
    return has_greater_ratio(bounds, a, b, gap) ||
           (style >= STYLE_ADDS && differs_by(bounds, a, b, gap, false)) ||
           (style >= STYLE_ADDS && (style & STYLE_MULTIPLIES) &&
            differs_by(bounds, a, b, gap, true));
}

/* The candidates of a group all have its momentum, so their scores alone may tell. To be above, a
 * lead must outlast the rounding of the sums. */
static bool leads_without_momentum(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_equal) {
    const ut_circuit_cell *first = &bounds->circuit->cells[a], *second = &bounds->circuit->cells[b];
    uint32_t pairs = 0;
    if (first->operation != UT_CELL_ADD || !are_alike(first, second) ||
        !cells_match(bounds, first->args[1], second->args[1], true, &pairs))
        return false;
    const ut_range total = ut_known_range(bounds, b);
    const double gap = 4 * UT_ROUNDING * ut_greater(-total.lo, total.hi);
    return or_equal ? ut_exceeds(bounds, first->args[0], second->args[0], true)
                    : leads_by(bounds, first->args[0], second->args[0], gap);
}

bool ut_exceeds(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_equal) {
    ut_range x = ut_bounds_of(bounds, a), y = ut_bounds_of(bounds, b);
    uint32_t pairs = 0;
    if (x.lo > y.hi || (or_equal && cells_match(bounds, a, b, true, &pairs)))
        return true;
    if (x.hi <= y.lo || ut_is_point(x) || ut_is_point(y))
        return false;
    return leads_without_momentum(bounds, a, b, or_equal) || leads_by(bounds, a, b, 0) ||
           (or_equal && leads_at_any_weight(bounds, a, b));
}
