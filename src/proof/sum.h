/* A sum of multiples of cells, their logarithms or their squares, and a lower bound for it over a
 * box. */
#ifndef UT_PROOF_SUM_H
#define UT_PROOF_SUM_H

#include "proof/bounds.h"

enum { UT_MOST_ADDENDS = 128 };

typedef enum ut_transform { UT_ITSELF, UT_LOG2, UT_SQUARE } ut_transform;

typedef struct ut_addend {
    uint32_t cell;
    ut_transform transform;
    double factor;
    double share; /* Above 0 if the cell is compensated by this much, before its logarithm. */
} ut_addend;

typedef struct ut_sum {
    ut_bounds *bounds;
    bool overflowed;
    double constant;
    uint32_t count;
    ut_addend addends[UT_MOST_ADDENDS];
} ut_sum;

void ut_sum_begin(ut_sum *sum, ut_bounds *bounds);

/* Adds a known cell. What is added and taken away again cancels. */
void ut_sum_add(ut_sum *sum, ut_addend addend);

/* A lower bound that takes each addend alone. */
double ut_sum_least(const ut_sum *sum);

/* Whether the sum is above 0 all over the box, as far as can be shown with bounded work. */
bool ut_sum_is_positive(ut_sum *sum);

#endif
