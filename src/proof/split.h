/* Where to cut a box: across the variable that is most to blame for what is still in doubt. */
#ifndef UT_PROOF_SPLIT_H
#define UT_PROOF_SPLIT_H

#include "proof/bounds.h"

typedef struct ut_cut {
    uint32_t variable;   /* UT_NONE if the box is one point. */
    double below, above; /* The neighbouring values on either side. */
} ut_cut;

typedef struct ut_blame {
    double amount;
    uint32_t routes; /* By how many it arrived, counted up to 2. */
} ut_blame;

/* Adds to the blame of a known cell. `blames` has an entry for each cell. */
void ut_blame_cell(const ut_bounds *bounds, ut_blame *blames, uint32_t cell, double amount);

/* Passes the blame down to the variables, and clears it. With `evenly`, variables that have not
 * been cut much are preferred, so that a jump which no cut removes cannot starve them. */
ut_cut ut_choose_cut(ut_bounds *bounds, ut_blame *blames, bool evenly);

#endif
