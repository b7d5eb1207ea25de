/*
 * The landmark-cut bound of Helmert and Domshlak (2009), which supposes that no step removes
 * anything. A cut is a set of steps of which every chain must have one. Its cheapest step's effort
 * is added to the bound and taken off all its steps, and so on until the needs can be met for
 * nothing. Where needs are independent the bound is exact, so 32 of them take 32 states, not 2^32.
 */
#include "base/strict.h"

#include "chain/estimate.h"

#include "base/error.h"

#define NO_EFFORT ((ut_effort){0, 0})
#define ENDLESS_EFFORT ((ut_effort){UT_INFINITY, 0})

uint32_t ut_reach_conditions(const ut_chain_problem *problem, uint64_t *reached, uint32_t *order,
                             ut_arena *spare) {
    const ut_relevant *relevant = problem->relevant;
    bool *is_listed = ut_take_zeroed(spare, relevant->step_count, sizeof *is_listed);
    uint32_t count = 0;
    memcpy(reached, problem->start, relevant->words * sizeof *reached);
    for (uint32_t before = UT_NONE; is_listed && before != count;) {
        before = count;
        for (uint32_t s = 0; s < relevant->step_count; s++) {
            if (is_listed[s] || problem->costs[s] == UT_UNUSABLE ||
                !ut_is_subset(relevant->steps[s]->needs, reached, relevant->words))
                continue;
            ut_add_set(reached, relevant->steps[s]->adds, relevant->words);
            is_listed[s] = true;
            if (order)
                order[count] = s;
            count++;
        }
    }
    return count;
}

bool ut_open_estimator(ut_estimator *estimator, const ut_chain_problem *problem, ut_arena *arena) {
    const uint32_t steps = problem->relevant->step_count, words = problem->relevant->words;
    *estimator = (ut_estimator){.problem = problem};
    estimator->order = ut_take(arena, steps, sizeof(uint32_t));
    estimator->excess = ut_take_zeroed(arena, steps, sizeof(ut_effort));
    estimator->hardest_need = ut_take(arena, steps, sizeof(uint32_t));
    estimator->to_reach = ut_take(arena, words, 64 * sizeof(ut_effort));
    estimator->zone = ut_take(arena, words, sizeof(uint64_t));
    if (!arena->failed)
        estimator->count = ut_reach_conditions(problem, estimator->zone, estimator->order, arena);
    return !arena->failed;
}

/* The effort to reach the hardest of some needs, which is UT_NONE if they take none. */
static ut_effort find_hardest(const ut_estimator *estimator, const uint64_t *needs,
                              uint32_t *hardest) {
    ut_effort most = NO_EFFORT;
    *hardest = UT_NONE;
    UT_EACH_BIT(need, needs, estimator->problem->relevant->words) {
        if (ut_is_less_effort(most, estimator->to_reach[need])) {
            most = estimator->to_reach[need];
            *hardest = need;
        }
    }
    return most;
}

/* Takes each step once, as if only its hardest need counted. True if any effort has fallen. */
static bool lower_efforts(ut_estimator *estimator) {
    const ut_relevant *relevant = estimator->problem->relevant;
    bool lowered = false;
    for (const uint32_t *s = estimator->order; s < estimator->order + estimator->count; s++) {
        const ut_chain_rule *step = relevant->steps[*s];
        const ut_effort before = find_hardest(estimator, step->needs, &estimator->hardest_need[*s]);
        const ut_effort after = ut_add_efforts(before, estimator->excess[*s]);
        if (!ut_is_finite(before.cost))
            continue;
        UT_EACH_BIT(added, step->adds, relevant->words) {
            if (ut_has_bit(relevant->conditions, added) &&
                ut_is_less_effort(after, estimator->to_reach[added])) {
                estimator->to_reach[added] = after;
                lowered = true;
            }
        }
    }
    return lowered;
}

/* Whether a step that can be reached leads into the zone from outside it. */
static bool enters_zone(const ut_estimator *estimator, uint32_t s) {
    const ut_relevant *relevant = estimator->problem->relevant;
    const uint32_t need = estimator->hardest_need[s];
    return ut_sets_meet(relevant->steps[s]->adds, estimator->zone, relevant->words) &&
           (need == UT_NONE ||
            (!ut_has_bit(estimator->zone, need) && ut_is_finite(estimator->to_reach[need].cost)));
}

/* The zone is the conditions from which the purpose's hardest need can be had for nothing. True if
 * it has grown. */
static bool grow_zone(ut_estimator *estimator) {
    bool grew = false;
    for (uint32_t i = estimator->count; i-- > 0;) {
        const uint32_t s = estimator->order[i];
        if (!ut_is_less_effort(NO_EFFORT, estimator->excess[s]) && enters_zone(estimator, s)) {
            UT_ASSERT(estimator->hardest_need[s] != UT_NONE);
            ut_set_bit(estimator->zone, estimator->hardest_need[s], true);
            grew = true;
        }
    }
    return grew;
}

/* The steps that enter the zone are a cut. */
static ut_effort charge_cut(ut_estimator *estimator) {
    const uint32_t *end = estimator->order + estimator->count;
    ut_effort least = ENDLESS_EFFORT;
    for (const uint32_t *s = estimator->order; s < end; s++)
        if (enters_zone(estimator, *s) && ut_is_less_effort(estimator->excess[*s], least))
            least = estimator->excess[*s];
    for (const uint32_t *s = estimator->order; s < end; s++)
        if (enters_zone(estimator, *s))
            estimator->excess[*s] =
                ut_add_efforts(estimator->excess[*s], (ut_effort){-least.cost, -least.length});
    return least;
}

ut_effort ut_estimate(ut_estimator *estimator, const uint64_t *state, int64_t *work) {
    const ut_relevant *relevant = estimator->problem->relevant;
    const int64_t sweep = (int64_t)estimator->count * relevant->words;
    ut_effort bound = NO_EFFORT;
    for (const uint32_t *s = estimator->order; s < estimator->order + estimator->count; s++)
        estimator->excess[*s] = (ut_effort){estimator->problem->costs[*s], 1};
    UT_EACH_BIT(condition, relevant->conditions, relevant->words)
    estimator->to_reach[condition] = ut_has_bit(state, condition) ? NO_EFFORT : ENDLESS_EFFORT;
    for (uint32_t hardest; (*work -= 3 * sweep) > 0;) {
        while (lower_efforts(estimator) && *work > 0)
            *work -= sweep;
        const ut_effort left = find_hardest(estimator, relevant->purpose->needs, &hardest);
        if (*work <= 0 || hardest == UT_NONE || !ut_is_finite(left.cost))
            return ut_add_efforts(bound, left);
        memset(estimator->zone, 0, relevant->words * sizeof *estimator->zone);
        ut_set_bit(estimator->zone, hardest, true);
        while (grow_zone(estimator))
            *work -= sweep;
        bound = ut_add_efforts(bound, charge_cut(estimator));
    }
    return bound;
}
