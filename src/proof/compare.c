#include "base/strict.h"

#include "proof/compare.h"

#include "proof/enclose.h"
#include "proof/expand.h"

enum { MOST_PAIRS = 400 }; /* That one comparison of structure may look at. */

static ut_range range_of(const ut_bounds *bounds, uint32_t cell) {
    return bounds->of[cell].range;
}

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
static bool rises(const ut_circuit_cell *cell) {
    if (cell->operation == UT_CELL_FOLD)
        return ut_fold_is_monotone(&cell->fold);
    return cell->operation == UT_CELL_WEIGH || cell->operation == UT_CELL_ADD ||
           cell->operation == UT_CELL_MIN || cell->operation == UT_CELL_MAX;
}

static bool matches(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_above, uint32_t *pairs);

static bool arguments_match(ut_bounds *bounds, const ut_circuit_cell *a, const ut_circuit_cell *b,
                            bool or_above, uint32_t *pairs) {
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
    a = ut_bounds_simplest(bounds, a);
    b = ut_bounds_simplest(bounds, b);
    ut_range x = range_of(bounds, a), y = range_of(bounds, b);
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
            if (matches(bounds, a, second->args[i], true, pairs))
                return true;
    if (or_above && ut_is_fold(first, UT_MAX))
        for (uint32_t i = 0; i < first->arg_count; i++)
            if (matches(bounds, first->args[i], b, true, pairs))
                return true;
    return false;
}

/* ---- By difference and by ratio ----------------------------------------------------------------
 */

/* Whether `a` is above `b` plus `gap`. */
static bool differs_by(ut_bounds *bounds, uint32_t a, uint32_t b, double gap, bool straighten) {
    ut_sum sum;
    ut_sum_begin(&sum, bounds);
    sum.constant = -gap;
    ut_add_value(&sum, a, 1, straighten);
    ut_add_value(&sum, b, -1, straighten);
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
static bool calms_more(ut_bounds *bounds, const ut_circuit_cell *a, const ut_circuit_cell *b,
                       double rest) {
    if (a->args[0] != b->args[0] || !(rest > -50))
        return false;
    ut_range before = range_of(bounds, a->args[0]), after = range_of(bounds, a->args[1]);
    double exponent = 8 * UT_IN_LOG2 * UT_ROUNDING - rest;
    double needed = ut_exp2_above(exponent) - 1;
    double divisor = 2 + (needed > 0 ? before.hi + after.hi : before.lo + after.lo);
    return differs_by(bounds, b->args[1], a->args[1], needed * divisor, false);
}

static bool has_greater_ratio(ut_bounds *bounds, uint32_t a, uint32_t b) {
    if (range_of(bounds, a).lo <= 0 || range_of(bounds, b).lo <= 0)
        return false;
    ut_sum sum;
    ut_sum_begin(&sum, bounds);
    ut_add_logarithm(&sum, a, 1);
    ut_add_logarithm(&sum, b, -1);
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

enum { MULTIPLIES = 1, ADDS = 2, HAS_MOMENTUM = 4 };

/* How a score is made, which tells the ways that are worth trying. */
static unsigned style_of(const ut_bounds *bounds, uint32_t index) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[ut_bounds_simplest(bounds, index)];
    if (cell->operation == UT_CELL_WEIGH || cell->operation == UT_CELL_MULTIPLY)
        return style_of(bounds, cell->args[0]);
    if (cell->operation == UT_CELL_ADD)
        return HAS_MOMENTUM | style_of(bounds, cell->args[0]);
    if (cell->operation != UT_CELL_FOLD || ut_is_fold(cell, UT_MIN) || ut_is_fold(cell, UT_MAX))
        return 0;
    return cell->kind <= UT_COMPENSATED ? MULTIPLIES
           : cell->kind == UT_RMS       ? MULTIPLIES | ADDS
                                        : ADDS;
}

bool ut_exceeds(ut_bounds *bounds, uint32_t a, uint32_t b, bool or_equal) {
    ut_range x = ut_bounds_of(bounds, a), y = ut_bounds_of(bounds, b);
    uint32_t pairs = 0;
    if (x.lo > y.hi || (or_equal && matches(bounds, a, b, true, &pairs)))
        return true;
    if (x.hi <= y.lo || ut_is_point(x) || ut_is_point(y))
        return false;
    unsigned style = style_of(bounds, a) | style_of(bounds, b);
    return has_greater_ratio(bounds, a, b) ||
           (style >= ADDS && differs_by(bounds, a, b, 0, false)) ||
           (style >= ADDS && (style & MULTIPLIES) && differs_by(bounds, a, b, 0, true));
}
