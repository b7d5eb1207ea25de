/* A local search for the point at which a claim is in most danger, or for one at which it holds. It
 * proves nothing. */
#include "base/strict.h"

#include "proof/samples.h"

#include "base/doubles.h"

/* Past this width, a range is walked by orders of magnitude. */
#define VAST_WIDTH 1e12

#define SIGN_BIT (UINT64_C(1) << 63)

/* Counts the doubles from 0, in either direction. */
static double ordinal_of(double value) {
    double count = (double)(ut_bits_of(value) & ~SIGN_BIT);
    return value < 0 ? -count : count;
}

static double at_ordinal(double ordinal) {
    return ordinal < 0 ? -ut_double_of((uint64_t)-ordinal) : ut_double_of((uint64_t)ordinal);
}

double ut_part_way(const ut_variable *variable, ut_range range, double share) {
    if (share <= 0 || share >= 1 || ut_is_point(range))
        return share <= 0 ? range.lo : range.hi;
    if (variable->choice_count > 0) {
        uint32_t first = ut_choice_below(variable, range.lo);
        uint32_t count = ut_choice_below(variable, range.hi) - first + 1;
        return variable->choices[first + (uint32_t)(share * count)];
    }
    double width = range.hi - range.lo, value = range.lo + share * width;
    if (width > VAST_WIDTH && !(range.lo > 0 && range.hi < 2 * range.lo) &&
        !(range.hi < 0 && range.lo > 2 * range.hi))
        value = at_ordinal(ordinal_of(range.lo) * (1 - share) + ordinal_of(range.hi) * share);
    return ut_lesser(ut_greater(value, range.lo), range.hi);
}

static double merit_of(ut_samples *samples, uint32_t row, uint32_t forbidden) {
    return forbidden == UT_NONE ? -ut_samples_loss(samples, row, 1)
                                : ut_samples_threat(samples, row, forbidden);
}

static double scan_variable(ut_samples *samples, uint32_t index, ut_range window,
                            uint32_t forbidden, double *point, double worst) {
    const ut_variable *variable = &samples->circuit->variables[index];
    double values[UT_LANES];
    for (uint32_t row = 0; row < UT_LANES; row++) {
        /* The ends come first, so that one of them is kept from a flat stretch. */
        uint32_t step = row < 2 ? row * (UT_LANES - 1) : row - 1;
        values[row] = ut_part_way(variable, window, step / (UT_LANES - 1.0));
        ut_samples_move(samples, row, index, values[row]);
    }
    ut_samples_update(samples);
    for (uint32_t row = 0; row < UT_LANES; row++) {
        double threat = merit_of(samples, row, forbidden);
        if (threat > worst) {
            worst = threat;
            point[index] = values[row];
        }
    }
    for (uint32_t row = 0; row < UT_LANES; row++)
        ut_samples_move(samples, row, index, point[index]);
    return worst;
}

double ut_probe(ut_samples *samples, const ut_range *box, uint32_t forbidden, uint32_t rounds,
                double *point) {
    const ut_circuit *circuit = samples->circuit;
    for (uint32_t row = 0; row < UT_LANES; row++)
        ut_samples_place(samples, row, point);
    ut_samples_update(samples);
    double worst = merit_of(samples, 0, forbidden), reach = 1;
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t i = 0; i < circuit->variable_count; i++) {
            ut_range window = box[i];
            double width = window.hi - window.lo;
            if (reach < 1 && width <= VAST_WIDTH && circuit->variables[i].choice_count == 0) {
                window.lo = ut_greater(window.lo, point[i] - reach * width);
                window.hi = ut_lesser(window.hi, point[i] + reach * width);
            }
            if (!ut_is_point(window) && (forbidden != UT_NONE || worst < 0))
                worst = scan_variable(samples, i, window, forbidden, point, worst);
        }
        reach /= round > 0 ? 8 : 1;
    }
    return worst;
}
