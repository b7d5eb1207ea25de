/* Here no step removes anything. A step that has been charged in full is free, and cuts are made
 * until free steps lead to all the purpose's needs. */
#include "base/strict.h"

#include "chain/cuts.h"

#include "base/hints.h"

enum { MOST_CUT_WORDS = 8 };

typedef struct cutter {
    const uint64_t *needs; /* The purpose's. */
    uint32_t words;
    ut_usable_step **free, **costly, **cut;
    uint32_t free_count, costly_count;
    uint64_t *had;  /* What free steps lead to. */
    uint64_t *zone; /* Conditions that are not had, of which every chain must gain one. */
    int64_t looks;  /* At steps, so far. */
} cutter;

/* Those that are taken leave the list. */
UT_INLINE void take_free_steps(cutter *c) {
    for (uint32_t before = 0; before != c->free_count;) {
        before = c->free_count;
        c->looks += before;
        for (uint32_t i = before; i-- > 0;) {
            if (ut_is_subset(c->free[i]->rule.needs, c->had, c->words)) {
                ut_add_set(c->had, c->free[i]->rule.adds, c->words);
                c->free[i] = c->free[--c->free_count];
            }
        }
    }
}

/* Adds to the zone the first of some needs that is not had. */
UT_INLINE void widen_zone(cutter *c, const uint64_t *needs) {
    uint32_t w = 0;
    while (!(needs[w] & ~c->had[w]))
        w++;
    const uint64_t missing = needs[w] & ~c->had[w];
    c->zone[w] |= missing & (~missing + 1);
}

UT_INLINE bool enters_zone(const cutter *c, const ut_usable_step *step) {
    const bool adds = ut_sets_meet(step->rule.adds, c->zone, c->words);
    const bool needs = ut_sets_meet(step->rule.needs, c->zone, c->words);
    return adds > needs;
}

/* A zone that no free step enters. */
UT_INLINE void find_zone(cutter *c) {
    for (uint32_t w = 0; w < c->words; w++)
        c->zone[w] = 0;
    widen_zone(c, c->needs);
    for (bool grew = true; grew; c->looks += c->free_count) {
        grew = false;
        for (uint32_t i = 0; i < c->free_count; i++) {
            if (enters_zone(c, c->free[i])) {
                widen_zone(c, c->free[i]->rule.needs);
                grew = true;
            }
        }
    }
}

/* The steps that enter the zone are a cut, which is charged what its cheapest has left. False if
 * there are none. */
UT_INLINE bool charge_cut(cutter *c, uint32_t number, ut_effort *charge) {
    uint32_t size = 0, others = 0;
    c->looks += c->costly_count;
    for (uint32_t i = 0; i < c->costly_count; i++) {
        ut_usable_step *step = c->cut[size] = c->costly[others] = c->costly[i];
        const bool enters = enters_zone(c, step);
        size += enters;
        others += !enters;
    }
    if (size == 0)
        return false;
    ut_effort least = c->cut[0]->uncharged;
    for (uint32_t i = 1; i < size; i++)
        least = ut_is_less_effort(c->cut[i]->uncharged, least) ? c->cut[i]->uncharged : least;
    for (uint32_t i = 0; i < size; i++) {
        ut_usable_step *step = c->free[c->free_count] = c->costly[others] = c->cut[i];
        step->uncharged = ut_add_efforts(step->uncharged, (ut_effort){-least.cost, -least.length});
        step->cuts[number / 64] |= UINT64_C(1) << number % 64;
        const bool is_free = (step->uncharged.cost == 0) & (step->uncharged.length == 0);
        c->free_count += is_free;
        others += !is_free;
    }
    c->costly_count = others;
    *charge = least;
    return true;
}

UT_INLINE bool make_cuts(cutter c, uint32_t most, ut_effort *charges, int64_t *work) {
    for (uint32_t number = 0;
         number < most && c.looks * c.words < *work / 2 && !ut_is_subset(c.needs, c.had, c.words);
         number++) {
        find_zone(&c);
        if (!charge_cut(&c, number, &charges[number]))
            return false;
        take_free_steps(&c);
    }
    *work -= c.looks * c.words;
    return true;
}

/* Each cut frees a step, so there are no more of them than of those. */
bool ut_find_cuts(const ut_chain_problem *problem, ut_usable_step *steps, uint32_t count,
                  ut_arena *spare, ut_cuts *cuts, int64_t *work) {
    const uint32_t words = problem->relevant->words;
    const uint32_t most = count < 64 * MOST_CUT_WORDS ? count + 1 : 64 * MOST_CUT_WORDS;
    *cuts = (ut_cuts){ut_take(spare, most, sizeof(ut_effort)), (most + 63) / 64};
    ut_usable_step **lists = ut_take(spare, count, 3 * sizeof(ut_usable_step *));
    uint64_t *sets =
        ut_take_zeroed(spare, (size_t)count * cuts->words + (size_t)2 * words, sizeof *sets);
    if (!cuts->charges || !lists || !sets)
        return false;
    cutter c = {problem->relevant->purpose->needs,
                words,
                lists,
                lists + count,
                lists + (size_t)2 * count,
                0,
                count,
                sets,
                sets + words,
                0};
    ut_add_set(c.had, problem->start, words);
    for (uint32_t i = 0; i < count; i++) {
        c.costly[i] = &steps[i];
        steps[i].cuts = c.zone + words + (size_t)i * cuts->words;
    }
    if (words > 1)
        return make_cuts(c, most, cuts->charges, work);
    c.words = 1; /* For the compiler, as in search.c. */
    return make_cuts(c, most, cuts->charges, work);
}
