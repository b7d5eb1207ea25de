/*
 * The search for a chain: the steps that lead from a state to one in which a purpose's needs hold.
 * It finds the cheapest; among those, the shortest; and among those, the first in the dictionary
 * order of its steps. That names one chain, so no result depends on how the search went.
 */
#ifndef UT_CHAIN_SEARCH_H
#define UT_CHAIN_SEARCH_H

#include "chain/rules.h"

#define UT_UNUSABLE (-1.0F)

/* All that a search depends on. */
typedef struct ut_chain_problem {
    const ut_relevant *relevant;
    const uint64_t *start; /* Of the relevant conditions. */
    const float *costs;    /* By relevant step: 0 or more, or UT_UNUSABLE. */
    uint32_t first;        /* The relevant step that goes before the rest in ties, or UT_NONE. */
} ut_chain_problem;

typedef enum ut_chain_outcome {
    UT_CHAIN_FOUND,
    UT_CHAIN_IMPOSSIBLE,
    UT_CHAIN_OVER_BUDGET
} ut_chain_outcome;

typedef struct ut_chain {
    ut_chain_outcome outcome;
    uint32_t length;
    double cost;           /* Infinite unless it is found. */
    const uint32_t *steps; /* Actions. */
    uint32_t work;         /* What the search took. */
} ut_chain;

/* The work that one search may do. Looking at a step is one unit for each word of a set. */
enum { UT_CHAIN_BUDGET = 1 << 20 };

/* Its result is in `arena`, and `spare` is left as it was. NULL if memory ran out. */
const ut_chain *ut_search_chain(const ut_chain_problem *problem, ut_arena *arena, ut_arena *spare);

/* A chain that was found, with one more step before it. NULL if memory ran out. */
const ut_chain *ut_prepend_step(uint32_t action, float cost, const ut_chain *rest, ut_arena *arena);

/* Gives the conditions that usable steps could reach if none removed any. */
void ut_reach_conditions(const ut_chain_problem *problem, uint64_t *reached);

#endif
