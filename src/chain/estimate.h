/* A lower bound on what is left of a chain, which steers a search that has proved to be large. */
#ifndef UT_CHAIN_ESTIMATE_H
#define UT_CHAIN_ESTIMATE_H

#include "chain/search.h"

/* What a search minimises: the cost, and then the length. Costs are floats, whose sums are exact in
 * a double unless their sizes are far apart, so the order of steps does not change a sum. */
typedef struct ut_effort {
    double cost;
    int32_t length;
} ut_effort;

static inline bool ut_is_less_effort(ut_effort a, ut_effort b) {
    return a.cost != b.cost ? a.cost < b.cost : a.length < b.length;
}

static inline ut_effort ut_add_efforts(ut_effort a, ut_effort b) {
    return (ut_effort){a.cost + b.cost, a.length + b.length};
}

typedef struct ut_estimator {
    const ut_chain_problem *problem;
    uint32_t *order, count; /* As from ut_reach_conditions. */
    /* By relevant step, after an estimate: how much a chain that starts with it exceeds that, at
     * least. */
    ut_effort *excess;
    uint32_t *hardest_need; /* By relevant step. */
    ut_effort *to_reach;    /* By condition. */
    uint64_t *zone;
} ut_estimator;

/* False if memory ran out. */
bool ut_open_estimator(ut_estimator *estimator, const ut_chain_problem *problem, ut_arena *arena);

/* It takes what it does from `*work`, and stops if that runs out. The cost is infinite if no chain
 * leads on from the state. */
ut_effort ut_estimate(ut_estimator *estimator, const uint64_t *state, int64_t *work);

#endif
