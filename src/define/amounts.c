#include "base/strict.h"

#include "define/amounts.h"

#include <string.h>

static double weight_at(const double *first, size_t stride, uint32_t index) {
    double weight;
    memcpy(&weight, (const char *)first + index * stride, sizeof weight);
    return weight;
}

/* A mean's weights are scaled so that the largest is 1, and are totalled as the kernel totals, so
 * that terms of 1 have a mean of exactly 1. An advert's may meet any aggregator, and are all 1. */
void ut_fold_weigh(ut_fold *fold, const double *first, size_t stride, float *weights) {
    double largest = 0;
    for (uint32_t i = 0; i < fold->count; i++)
        largest = weight_at(first, stride, i) > largest ? weight_at(first, stride, i) : largest;
    double unit = fold->aggregator == UT_SUM || largest == 0 ? 1 : largest;
    for (uint32_t i = 0; i < fold->count;) {
        float sum = 0;
        for (uint32_t end = i + UT_SUM_RUN; i < end && i < fold->count; i++) {
            double weight = weight_at(first, stride, i) / unit;
            weights[i] = fold->aggregator == UT_INHERIT ? 1 : ut_amount(weight);
            sum += weights[i];
        }
        fold->total += sum;
    }
    fold->weights = weights;
}
