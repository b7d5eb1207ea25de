/* A* over states, with the bound of cuts.h. */
#include "base/strict.h"

#include "chain/search.h"

#include "base/doubles.h"
#include "base/hash.h"
#include "base/hints.h"
#include "chain/cuts.h"

enum {
    FIRST_CAPACITY = 16,
    OPEN_WORK = 8 /* What keeping a way open costs, beside looking at a step. */
};

/* A path and one more step. */
typedef struct search_way {
    ut_effort detour; /* By how much any chain that starts so exceeds all the cuts' charges. */
    uint32_t path;
    uint32_t step; /* Its place among the usable, which is its order in ties. */
} search_way;

/* Some steps from the start, which were the best to their state when they were taken. Path 0 has
 * none. */
typedef struct search_path {
    double cost;
    uint32_t length, before, step;
} search_path;

typedef struct chain_search {
    const ut_relevant *relevant;
    ut_arena *arena;
    int64_t work;           /* What is left. */
    uint32_t words, stride; /* Of a state, and of a path's share of `states`. */
    ut_usable_step *steps;
    uint32_t step_count, *applicable;

    search_path *paths;
    uint64_t *states; /* By path: its state, and then the cuts that it has crossed. */
    uint32_t count, capacity;
    uint32_t *best; /* A hash table by state, twice as large: 1 + the best path to it, or 0. */

    search_way *open; /* A heap of the ways that are yet to be taken. */
    uint32_t open_count, open_capacity;
    const ut_effort *charges;
} chain_search;

UT_INLINE uint64_t *state_of(const chain_search *search, uint32_t path) {
    return search->states + (size_t)path * search->stride;
}

/* Compares two paths with one more step each. Neither is the start of the other. */
static bool is_first_in_dictionary(const search_path *paths, uint32_t a, uint32_t after_a,
                                   uint32_t b, uint32_t after_b) {
    while (a != b) {
        if (a > b) {
            after_a = paths[a].step;
            a = paths[a].before;
        } else {
            after_b = paths[b].step;
            b = paths[b].before;
        }
    }
    return after_a < after_b;
}

UT_INLINE bool is_taken_sooner(const search_path *paths, const search_way *a, const search_way *b) {
    if ((a->detour.cost == b->detour.cost) & (a->detour.length == b->detour.length))
        return is_first_in_dictionary(paths, a->path, a->step, b->path, b->step);
    return ut_is_less_effort(a->detour, b->detour);
}

UT_INLINE void push_way(chain_search *search, search_way way) {
    search_way *heap = search->open;
    uint32_t i = search->open_count++;
    for (; i > 0 && is_taken_sooner(search->paths, &way, &heap[(i - 1) / 2]); i = (i - 1) / 2)
        heap[i] = heap[(i - 1) / 2];
    heap[i] = way;
}

UT_INLINE search_way pop_way(chain_search *search) {
    search_way *heap = search->open;
    const uint32_t count = --search->open_count;
    const search_way first = heap[0], last = heap[count];
    uint32_t i = 0;
    for (uint32_t child = 1; child < count; i = child, child = 2 * i + 1) {
        child +=
            child + 1 < count && is_taken_sooner(search->paths, &heap[child + 1], &heap[child]);
        if (!is_taken_sooner(search->paths, &heap[child], &last))
            break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return first;
}

UT_INLINE bool is_same_state(const uint64_t *a, const uint64_t *b, uint32_t words) {
    return a[0] == b[0] && (words == 1 || memcmp(a, b, words * sizeof *a) == 0);
}

UT_INLINE uint32_t *find_best(const chain_search *search, const uint64_t *state) {
    uint64_t hash = state[0];
    for (uint32_t w = 1; w < search->words; w++)
        hash = ut_hash_in(hash, state[w]);
    for (uint32_t i = (uint32_t)((hash ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> 40);; i++) {
        uint32_t *slot = &search->best[i & (2 * search->capacity - 1)];
        if (!*slot || is_same_state(state_of(search, *slot - 1), state, search->words))
            return slot;
    }
}

UT_INLINE bool reserve_paths(chain_search *search, uint32_t capacity) {
    search_path *paths = ut_take(search->arena, capacity, sizeof *paths);
    uint64_t *states = ut_take(search->arena, capacity, search->stride * sizeof *states);
    search->best = ut_take_zeroed(search->arena, capacity, 2 * sizeof *search->best);
    if (!paths || !states || !search->best)
        return false;
    if (search->count > 0) {
        memcpy(paths, search->paths, search->count * sizeof *paths);
        memcpy(states, search->states, (size_t)search->count * search->stride * sizeof *states);
    }
    search->paths = paths;
    search->states = states;
    search->capacity = capacity;
    for (uint32_t path = 0; path < search->count; path++)
        *find_best(search, state_of(search, path)) = path + 1;
    return true;
}

UT_INLINE bool reserve_ways(chain_search *search, uint32_t capacity) {
    search_way *open = ut_take(search->arena, capacity, sizeof *open);
    if (open && search->open_count > 0)
        memcpy(open, search->open, search->open_count * sizeof *open);
    search->open = open;
    search->open_capacity = capacity;
    return open != NULL;
}

/* Makes a way the last path, unless there is a better one to its state. */
UT_INLINE bool take_way(chain_search *search, search_way way) {
    const ut_usable_step *step = &search->steps[way.step];
    const search_path *before = &search->paths[way.path];
    const search_path path = {before->cost + step->cost, before->length + 1, way.path, way.step};
    uint64_t *state = state_of(search, search->count);
    ut_take_chain_step(search->relevant, &step->rule, state_of(search, way.path), state,
                       search->words);
    uint32_t *best = find_best(search, state);
    if (*best) {
        const search_path *rival = &search->paths[*best - 1];
        const ut_effort own = {path.cost, path.length}, other = {rival->cost, rival->length};
        if (ut_is_less_effort(other, own) ||
            (!ut_is_less_effort(own, other) &&
             is_first_in_dictionary(search->paths, rival->before, rival->step, way.path, way.step)))
            return false;
    }
    for (uint32_t w = search->words; w < search->stride; w++)
        state[w] = state_of(search, way.path)[w] | step->cuts[w - search->words];
    search->paths[search->count] = path;
    *best = ++search->count;
    return true;
}

/* Whether a step could as well have come before the path's last, which it is ahead of in ties. */
UT_INLINE bool belongs_earlier(const chain_search *search, const search_path *path,
                               uint32_t index) {
    if (index >= path->step)
        return false;
    const ut_chain_rule *step = &search->steps[index].rule, *last = &search->steps[path->step].rule;
    return ut_is_subset(step->needs, state_of(search, path->before), search->words) &&
           !ut_sets_meet(step->removes, last->needs, search->words) &&
           !ut_sets_meet(last->removes, step->adds, search->words);
}

/* Opens the ways on from the last path. False if memory ran out. */
UT_INLINE bool open_ways(chain_search *search, ut_effort detour) {
    const uint32_t last = search->count - 1, words = search->words;
    const search_path *path = &search->paths[last];
    const uint64_t *state = state_of(search, last);
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->step_count; i++) {
        const ut_chain_rule *rule = &search->steps[i].rule;
        search->applicable[count] = i;
        const bool is_ready = ut_is_subset(rule->needs, state, words);
        const bool gains = ut_gains(search->relevant, rule, state, words);
        count += is_ready & gains;
    }
    search->work -= (int64_t)(search->step_count + OPEN_WORK * count) * words;
    if (search->open_count + count > search->open_capacity &&
        !reserve_ways(search, 2 * (search->open_count + count)))
        return false;
    for (const uint32_t *i = search->applicable; i < search->applicable + count; i++) {
        const ut_usable_step *step = &search->steps[*i];
        if (belongs_earlier(search, path, *i))
            continue;
        search_way way = {ut_add_efforts(detour, step->uncharged), last, *i};
        for (uint32_t w = 0; w < search->stride - words; w++)
            for (uint64_t again = step->cuts[w] & state[words + w]; again; again &= again - 1)
                way.detour =
                    ut_add_efforts(way.detour, search->charges[w * 64 + ut_lowest_bit(again)]);
        push_way(search, way);
    }
    return true;
}

/* What it finds is the last path. It also gives up if memory runs out. */
UT_INLINE ut_chain_outcome run_search(chain_search *search, const uint64_t *start) {
    search_way way = {{0, 0}, 0, 0};
    search->applicable = ut_take(search->arena, search->step_count, sizeof *search->applicable);
    if (!search->applicable || !reserve_paths(search, FIRST_CAPACITY) ||
        !reserve_ways(search, 4 * FIRST_CAPACITY))
        return UT_CHAIN_OVER_BUDGET;
    search->paths[0] = (search_path){0};
    for (uint32_t w = 0; w < search->stride; w++)
        search->states[w] = w < search->words ? start[w] : 0;
    *find_best(search, start) = search->count = 1;
    while (!ut_is_subset(search->relevant->purpose->needs, state_of(search, search->count - 1),
                         search->words)) {
        if (search->work <= 0 || !open_ways(search, way.detour) ||
            (search->count == search->capacity && !reserve_paths(search, 2 * search->capacity)))
            return UT_CHAIN_OVER_BUDGET;
        do {
            if (search->open_count == 0)
                return UT_CHAIN_IMPOSSIBLE;
            way = pop_way(search);
        } while (!take_way(search, way));
    }
    return UT_CHAIN_FOUND;
}

static uint32_t work_done(int64_t left) {
    return (uint32_t)(UT_CHAIN_BUDGET - left);
}

UT_INLINE const ut_chain *keep_chain(const chain_search *search, ut_arena *arena) {
    const search_path *path = &search->paths[search->count - 1];
    ut_chain *chain = ut_take(arena, 1, sizeof *chain + path->length * sizeof(uint32_t));
    if (!chain)
        return NULL;
    uint32_t *steps = (void *)(chain + 1);
    *chain = (ut_chain){UT_CHAIN_FOUND, path->length, path->cost, steps, work_done(search->work)};
    for (; path->length > 0; path = &search->paths[path->before])
        steps[path->length - 1] = search->steps[path->step].rule.action;
    return chain;
}

static const ut_chain *no_chain(ut_chain_outcome outcome, int64_t work, ut_arena *arena) {
    return ut_take_copy(arena, &(ut_chain){outcome, 0, UT_INFINITY, NULL, work_done(work)}, 1,
                        sizeof(ut_chain));
}

UT_INLINE const ut_chain *find_chain(chain_search search, uint32_t words, uint32_t cut_words,
                                     const uint64_t *start, ut_arena *arena) {
    search.words = words;
    search.stride = words + cut_words;
    const ut_chain_outcome outcome = run_search(&search, start);
    return outcome == UT_CHAIN_FOUND ? keep_chain(&search, arena)
                                     : no_chain(outcome, search.work, arena);
}

/* Lists them in their order for ties, and returns how many they are. A step is of no use if it
 * removes one of the purpose's needs that no step adds. */
static uint32_t list_usable(const ut_chain_problem *problem, ut_usable_step *steps) {
    const ut_relevant *relevant = problem->relevant;
    const uint32_t first = problem->first;
    uint32_t count = 0;
    for (uint32_t i = 0; i < relevant->step_count; i++) {
        const uint32_t s = first == UT_NONE || i > first ? i : i == 0 ? first : i - 1;
        const float cost = problem->costs[s];
        steps[count] = (ut_usable_step){*relevant->steps[s], cost, {cost, 1}, NULL};
        count += cost != UT_UNUSABLE && !ut_sets_meet(relevant->steps[s]->removes,
                                                      relevant->irreplaceable, relevant->words);
    }
    return count;
}

const ut_chain *ut_search_chain(const ut_chain_problem *problem, ut_arena *arena, ut_arena *spare) {
    const ut_mark mark = ut_arena_mark(spare);
    const uint32_t words = problem->relevant->words;
    ut_usable_step *steps = ut_take(spare, problem->relevant->step_count, sizeof *steps);
    const uint32_t count = steps ? list_usable(problem, steps) : 0;
    int64_t work = UT_CHAIN_BUDGET;
    ut_cuts cuts;
    const ut_chain *chain;
    if (steps && ut_find_cuts(problem, steps, count, spare, &cuts, &work)) {
        const chain_search search = {
            problem->relevant,      spare, work, .steps = steps, .step_count = count,
            .charges = cuts.charges};
        /* Compiled apart, the usual case takes half the instructions. */
        chain = words == 1 && cuts.words == 1
                    ? find_chain(search, 1, 1, problem->start, arena)
                    : find_chain(search, words, cuts.words, problem->start, arena);
    } else {
        chain = no_chain(UT_CHAIN_IMPOSSIBLE, work, arena);
    }
    ut_arena_rewind(spare, mark);
    return spare->failed ? NULL : chain;
}

const ut_chain *ut_prepend_step(uint32_t action, float cost, const ut_chain *rest,
                                ut_arena *arena) {
    uint32_t *steps = ut_take(arena, (size_t)rest->length + 1, sizeof *steps);
    for (uint32_t i = 0; steps && i <= rest->length; i++)
        steps[i] = i == 0 ? action : rest->steps[i - 1];
    const ut_chain whole = {UT_CHAIN_FOUND, rest->length + 1, rest->cost + cost, steps, rest->work};
    return steps ? ut_take_copy(arena, &whole, 1, sizeof whole) : NULL;
}

void ut_reach_conditions(const ut_chain_problem *problem, uint64_t *reached) {
    const ut_relevant *relevant = problem->relevant;
    memcpy(reached, problem->start, relevant->words * sizeof *reached);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t s = 0; s < relevant->step_count; s++) {
            const ut_chain_rule *step = relevant->steps[s];
            if (problem->costs[s] == UT_UNUSABLE ||
                !ut_is_subset(step->needs, reached, relevant->words))
                continue;
            grew |= ut_gains(relevant, step, reached, relevant->words);
            ut_add_set(reached, step->adds, relevant->words);
        }
    }
}
