/*
 * What steers a search. A cut is a set of steps of which every chain has one, such as all that give
 * one of the purpose's needs. Each cut is charged a share of its steps' efforts, and no step is
 * charged more than it has. So what is left of a chain is at least the charges of the cuts that it
 * has yet to cross. Where needs are independent that is exact, and 32 of them take 32 states rather
 * than 2^32. These are the landmark cuts of Helmert and Domshlak (2009).
 */
#ifndef UT_CHAIN_CUTS_H
#define UT_CHAIN_CUTS_H

#include "chain/search.h"

/* What a search minimises: the cost, and then the length. Costs are floats, whose sums are exact in
 * a double unless their sizes are far apart, so the order of steps does not change a sum. */
typedef struct ut_effort {
    double cost;
    int64_t length;
} ut_effort;

static inline bool ut_is_less_effort(ut_effort a, ut_effort b) {
    return (a.cost < b.cost) | ((a.cost == b.cost) & (a.length < b.length));
}

static inline ut_effort ut_add_efforts(ut_effort a, ut_effort b) {
    return (ut_effort){a.cost + b.cost, a.length + b.length};
}

typedef struct ut_usable_step {
    ut_chain_rule rule;
    float cost;
    ut_effort uncharged;
    uint64_t *cuts; /* The set of those that it is in. */
} ut_usable_step;

typedef struct ut_cuts {
    ut_effort *charges;
    uint32_t words; /* The length of a set of them. */
} ut_cuts;

/* Gives steps their cuts, with up to about half of `*work`. False if that shows that there is no
 * chain, or if memory ran out. */
bool ut_find_cuts(const ut_chain_problem *problem, ut_usable_step *steps, uint32_t count,
                  ut_arena *spare, ut_cuts *cuts, int64_t *work);

#endif
