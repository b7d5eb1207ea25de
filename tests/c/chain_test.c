/* The search for a chain, against one that values every state. */
#include "chain/search.h"
#include "support/dice.h"
#include "support/support.h"

#include <math.h>

enum { MOST_FACTS = 10, MOST_STEPS = 64, PADDING = 61 };

/* Facts are the bits of a number. */
typedef struct values {
    uint64_t named, truths;
} values;

/* The purpose is the action after the steps. */
typedef struct domain {
    uint32_t facts, steps, first; /* `first` goes before the rest in ties, or is UT_NONE. */
    uint64_t start;
    values needs[MOST_STEPS + 1], gives[MOST_STEPS + 1];
    float costs[MOST_STEPS];
    bool is_padded; /* With an action whose needs push these across two words. */
} domain;

static bool holds(values wanted, uint64_t state) {
    return (state & wanted.named) == wanted.truths;
}

static uint64_t state_after(const domain *self, uint32_t step, uint64_t state) {
    return (state & ~self->gives[step].named) | self->gives[step].truths;
}

static values draw_values(dice *d, uint32_t facts, uint32_t count, uint32_t false_one_in) {
    values drawn = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t bit = UINT64_C(1) << roll(d, facts);
        drawn.truths |= drawn.named & bit || roll(d, false_one_in) == 0 ? 0 : bit;
        drawn.named |= bit;
    }
    return drawn;
}

/* Half are large enough for the search to need its estimate. Costs are all equal, or few with many
 * zeros, or any floats. */
static domain draw_domain(uint64_t seed) {
    dice d = {seed, 0};
    domain self = {.facts = seed % 2 ? MOST_FACTS : 2 + roll(&d, MOST_FACTS - 2),
                   .is_padded = roll(&d, 4) == 0};
    const uint32_t false_one_in = 2 + roll(&d, 6), pricing = roll(&d, 3),
                   most_needs = 2 + roll(&d, 3);
    self.steps = 2 * self.facts + roll(&d, self.facts);
    self.start = draw_values(&d, self.facts, 3, 2).truths;
    for (uint32_t i = 0; i <= self.steps; i++) {
        const uint32_t needs =
            i < self.steps ? roll(&d, most_needs) : 1 + roll(&d, (size_t)2 * self.facts);
        self.needs[i] = draw_values(&d, self.facts, needs, false_one_in);
        self.gives[i] = draw_values(&d, self.facts, 1 + roll(&d, 5) / 2, false_one_in);
    }
    for (uint32_t i = 0; i < self.steps; i++) {
        const float cost = pricing == 0   ? 1
                           : pricing == 1 ? (float)roll(&d, 3)
                                          : (float)roll(&d, 100) / 7;
        self.costs[i] = roll(&d, 12) == 0 ? UT_UNUSABLE : cost;
    }
    self.first = roll(&d, 2) ? UT_NONE : roll(&d, self.steps);
    if (self.first != UT_NONE)
        self.costs[self.first] = 0;
    return self;
}

/* ---- The search that is under test ---- */

/* A fact's key is its index plus 1. */
static const ut_keyed_condition *list_values(values from, uint64_t first_key, uint32_t *count,
                                             ut_arena *arena) {
    ut_keyed_condition *list = ut_take(arena, 64, sizeof *list);
    ck_assert_ptr_nonnull(list);
    for (uint32_t fact = 0; fact < 64; fact++)
        if (from.named >> fact & 1)
            list[(*count)++] =
                (ut_keyed_condition){{"", from.truths >> fact & 1}, first_key + fact};
    return list;
}

/* Action 0 is the padding, so step i is action i + 1. */
static const ut_chain_rules *make_rules(const domain *self, ut_arena *arena) {
    static ut_conditions conditions[MOST_STEPS + 2];
    const ut_conditions *actions[MOST_STEPS + 2];
    for (uint32_t i = 0; i < self->steps + 2; i++) {
        ut_conditions *own = &conditions[i];
        const values needs = i > 0 ? self->needs[i - 1] : (values){(UINT64_C(1) << PADDING) - 1, 0};
        *own = (ut_conditions){0};
        own->needs = list_values(needs, i > 0 ? 1 : 100, &own->need_count, arena);
        if (i > 0)
            own->gives = list_values(self->gives[i - 1], 1, &own->give_count, arena);
        actions[i] = i > 0 || self->is_padded ? own : NULL;
    }
    return ut_make_rules(actions, self->steps + 2, arena, arena);
}

static ut_chain_problem pose(const domain *self, ut_arena *arena) {
    const ut_chain_rules *rules = make_rules(self, arena);
    ut_relevant *relevant = ut_take(arena, 1, sizeof *relevant);
    uint64_t *start = ut_take_zeroed(arena, rules->words, sizeof *start);
    float *costs = ut_take(arena, self->steps, sizeof *costs);
    ut_chain_problem problem = {relevant, start, costs, UT_NONE};
    ck_assert(ut_find_relevant(rules, &rules->items[rules->count - 1], arena, relevant));
    UT_EACH_BIT (bit, relevant->conditions, rules->words) {
        const ut_keyed_condition *need = rules->needed[bit].need;
        ut_set_bit(start, bit, (self->start >> (need->key - 1) & 1) == need->condition.value);
    }
    for (uint32_t i = 0; i < relevant->step_count; i++) {
        const uint32_t step = relevant->steps[i]->action - 1;
        costs[i] = self->costs[step];
        problem.first = step == self->first ? i : problem.first;
    }
    return problem;
}

/* ---- The exhaustive one ---- */

/* From a state to the purpose's needs: the best chain's cost, length and first step. */
typedef struct way {
    double cost;
    uint32_t length, step;
} way;

static bool is_better_way(const domain *self, way a, way b) {
    if (a.cost != b.cost || a.length != b.length)
        return a.cost != b.cost ? a.cost < b.cost : a.length < b.length;
    return b.step != self->first && (a.step == self->first || a.step < b.step);
}

static void find_all_ways(const domain *self, way *ways) {
    const uint64_t states = UINT64_C(1) << self->facts;
    for (uint64_t state = 0; state < states; state++)
        ways[state] = (way){holds(self->needs[self->steps], state) ? 0 : INFINITY, 0, 0};
    for (bool changed = true; changed;) {
        changed = false;
        for (uint64_t state = states; state-- > 0;)
            for (uint32_t step = 0; step < self->steps; step++) {
                if (self->costs[step] == UT_UNUSABLE || !holds(self->needs[step], state))
                    continue;
                const way rest = ways[state_after(self, step, state)];
                const way whole = {rest.cost + self->costs[step], rest.length + 1, step};
                if (isfinite(whole.cost) && is_better_way(self, whole, ways[state])) {
                    ways[state] = whole;
                    changed = true;
                }
            }
    }
}

/* Where there is no chain, a search may run out of budget before it knows. */
static bool is_the_best_chain(const domain *self, const ut_chain *chain) {
    static way ways[1 << MOST_FACTS];
    uint64_t state = self->start;
    find_all_ways(self, ways);
    bool is_same = chain->cost == ways[state].cost && chain->length == ways[state].length &&
                   (chain->outcome == UT_CHAIN_FOUND) == (chain->cost < INFINITY);
    for (uint32_t i = 0; is_same && i < chain->length; i++) {
        is_same = chain->steps[i] - 1 == ways[state].step;
        state = state_after(self, ways[state].step, state);
    }
    return is_same;
}

START_TEST(the_chain_is_the_very_one_that_an_exhaustive_search_finds) {
    ut_arena arena = {.allocator = ut_allocator_or_default(NULL)},
             spare = {.allocator = ut_allocator_or_default(NULL)};
    uint64_t rounds = fuzz_rounds(2000), long_chains = 0, impossible = 0;
    for (uint64_t seed = 0; seed < rounds; seed++) {
        const domain self = draw_domain(seed);
        const ut_chain_problem problem = pose(&self, &arena);
        const ut_chain *chain = ut_search_chain(&problem, &arena, &spare);
        if (!is_the_best_chain(&self, chain))
            ck_abort_msg("seed %d: outcome %d, %u steps that cost %g", (int)seed, chain->outcome,
                         chain->length, chain->cost);
        long_chains += chain->length > 5;
        impossible += chain->outcome == UT_CHAIN_IMPOSSIBLE;
        ut_arena_reset(&arena);
    }
    ck_assert(long_chains > rounds / 40 && impossible > rounds / 20);
    ut_arena_free(&arena);
    ut_arena_free(&spare);
}
END_TEST

/* The purpose needs 32 facts, and two steps give each: the later one more cheaply. */
static domain errands(void) {
    domain self = {.facts = 32, .steps = 64, .first = UT_NONE, .is_padded = true};
    for (uint32_t i = 0; i < self.steps; i++) {
        self.gives[i].named = self.gives[i].truths = UINT64_C(1) << i / 2;
        self.costs[i] = i % 2 ? 1 : 1.5F;
    }
    self.needs[self.steps] = (values){UINT32_MAX, UINT32_MAX};
    return self;
}

START_TEST(many_independent_needs_are_within_the_budget_and_any_allocation_can_fail) {
    const domain self = errands();
    ut_arena posed = {.allocator = ut_allocator_or_default(NULL)};
    const ut_chain_problem problem = pose(&self, &posed);
    for (long n = 0, requests = 0; n <= requests; n++) {
        test_heap heap = {.fail_at = n, .visits = test_sweep_visits()};
        const ut_allocator allocator = {test_heap_resize, &heap};
        ut_arena arena = {.allocator = allocator}, spare = {.allocator = allocator};
        const ut_chain *chain = ut_search_chain(&problem, &arena, &spare);
        ck_assert(n > 0 ? !chain : chain->length == 32 && chain->cost == 32);
        for (uint32_t i = 0; chain && i < chain->length; i++)
            ck_assert_uint_eq(chain->steps[i], 2 * i + 2);
        requests = heap.requests;
        ut_arena_free(&arena);
        ut_arena_free(&spare);
        ck_assert_int_eq(heap.live, 0);
    }
    ut_arena_free(&posed);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_chain_is_the_very_one_that_an_exhaustive_search_finds);
    tcase_add_test(tests, many_independent_needs_are_within_the_budget_and_any_allocation_can_fail);
}
