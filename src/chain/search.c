/* A* over states. It first goes without an estimate, which costs more than a small search does. */
#include "base/strict.h"

#include "chain/search.h"

#include "base/error.h"
#include "base/hash.h"
#include "chain/estimate.h"

enum {
    FIRST_CAPACITY = 32,
    BLIND_PATHS = 128, /* And two for each step, before it starts again with an estimate. */
    PATH_WORK = 16     /* What keeping a path costs, beside looking at a step. */
};

/* Some steps from the start. Path 0 has none. */
typedef struct search_path {
    ut_effort spent;
    ut_effort least; /* Of any chain that starts so. */
    uint32_t before; /* The path without its last step. */
    uint32_t step;   /* Its place in `usable`, which is its order in ties. */
    bool is_beaten;  /* By a later path to its state. */
} search_path;

typedef struct chain_search {
    const ut_chain_problem *problem;
    ut_arena *arena;
    ut_estimator *estimator; /* Or NULL. */
    int64_t work;            /* What is left. */
    uint32_t *usable, usable_count, words;

    search_path *paths;
    uint64_t *states; /* By path. */
    uint32_t count, capacity;
    uint32_t *best; /* A hash table by state, twice as large: 1 + the best path to it, or 0. */
    uint32_t *open; /* A heap of the paths that are yet to be extended. */
    uint32_t open_count;
} chain_search;

static uint64_t *state_of(const chain_search *search, uint32_t path) {
    return search->states + (size_t)path * search->words;
}

/* A path is before its extensions. */
static bool is_first_in_dictionary(const search_path *paths, uint32_t a, uint32_t b) {
    const bool is_shorter = paths[a].spent.length < paths[b].spent.length;
    while (paths[a].spent.length > paths[b].spent.length)
        a = paths[a].before;
    while (paths[b].spent.length > paths[a].spent.length)
        b = paths[b].before;
    while (paths[a].before != paths[b].before) {
        a = paths[a].before;
        b = paths[b].before;
    }
    return a == b ? is_shorter : paths[a].step < paths[b].step;
}

static inline bool is_better_path(const search_path *paths, uint32_t a, ut_effort of_a, uint32_t b,
                                  ut_effort of_b) {
    return of_a.cost != of_b.cost || of_a.length != of_b.length
               ? ut_is_less_effort(of_a, of_b)
               : is_first_in_dictionary(paths, a, b);
}

static inline bool is_extended_sooner(const search_path *paths, uint32_t a, uint32_t b) {
    return is_better_path(paths, a, paths[a].least, b, paths[b].least);
}

static void push_open(chain_search *search, uint32_t path) {
    uint32_t *heap = search->open, i = search->open_count++;
    for (; i > 0 && is_extended_sooner(search->paths, path, heap[(i - 1) / 2]); i = (i - 1) / 2)
        heap[i] = heap[(i - 1) / 2];
    heap[i] = path;
}

static uint32_t pop_open(chain_search *search) {
    uint32_t *heap = search->open, i = 0;
    const uint32_t first = heap[0], count = --search->open_count, last = heap[count];
    for (uint32_t child = 1; child < count; i = child, child = 2 * i + 1) {
        child +=
            child + 1 < count && is_extended_sooner(search->paths, heap[child + 1], heap[child]);
        if (!is_extended_sooner(search->paths, heap[child], last))
            break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return first;
}

static inline bool is_same_state(const uint64_t *a, const uint64_t *b, uint32_t words) {
    return a[0] == b[0] && (words == 1 || memcmp(a, b, words * sizeof *a) == 0);
}

static inline uint32_t *find_best(const chain_search *search, const uint64_t *state) {
    uint64_t hash = state[0];
    for (uint32_t w = 1; w < search->words; w++)
        hash = ut_hash_in(hash, state[w]);
    for (uint32_t i = (uint32_t)((hash ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> 40);; i++) {
        uint32_t *slot = &search->best[i & (2 * search->capacity - 1)];
        if (!*slot || is_same_state(state_of(search, *slot - 1), state, search->words))
            return slot;
    }
}

static bool reserve_paths(chain_search *search, uint32_t capacity) {
    search_path *paths = ut_take(search->arena, capacity, sizeof *paths);
    uint64_t *states = ut_take(search->arena, capacity, search->words * sizeof *states);
    uint32_t *open = ut_take(search->arena, capacity, sizeof *open);
    search->best = ut_take_zeroed(search->arena, capacity, 2 * sizeof *search->best);
    if (!paths || !states || !open || !search->best)
        return false;
    if (search->count > 0) {
        memcpy(paths, search->paths, search->count * sizeof *paths);
        memcpy(states, search->states, (size_t)search->count * search->words * sizeof *states);
        memcpy(open, search->open, search->open_count * sizeof *open);
    }
    search->paths = paths;
    search->states = states;
    search->open = open;
    search->capacity = capacity;
    for (uint32_t path = 0; path < search->count; path++)
        if (!paths[path].is_beaten)
            *find_best(search, state_of(search, path)) = path + 1;
    return true;
}

/* Keeps the path that has been written after the others, if it is the best to its state. */
static inline void offer_path(chain_search *search) {
    search_path *paths = search->paths;
    const uint32_t path = search->count;
    uint32_t *best = find_best(search, state_of(search, path));
    if (*best && !is_better_path(paths, path, paths[path].spent, *best - 1, paths[*best - 1].spent))
        return;
    if (*best)
        paths[*best - 1].is_beaten = true;
    *best = ++search->count;
    search->work -= PATH_WORK * search->words;
    push_open(search, path);
}

/* False if memory ran out. */
static bool extend_path(chain_search *search, uint32_t path) {
    const ut_relevant *relevant = search->problem->relevant;
    const ut_effort spent = search->paths[path].spent;
    const ut_effort least =
        search->estimator
            ? ut_add_efforts(spent,
                             ut_estimate(search->estimator, state_of(search, path), &search->work))
            : spent;
    search->work -= (int64_t)search->usable_count * search->words;
    for (uint32_t i = 0; i < search->usable_count && ut_is_finite(least.cost); i++) {
        const uint32_t s = search->usable[i];
        const ut_chain_rule *step = relevant->steps[s];
        if (!ut_is_subset(step->needs, state_of(search, path), search->words))
            continue;
        if (search->count == search->capacity && !reserve_paths(search, 2 * search->capacity))
            return false;
        const uint64_t *before = state_of(search, path);
        uint64_t *after = state_of(search, search->count);
        ut_take_chain_step(relevant, step, before, after);
        if (ut_is_subset(after, before, search->words))
            continue;
        const ut_effort own = {search->problem->costs[s], 1};
        search->paths[search->count] = (search_path){
            ut_add_efforts(spent, own),
            ut_add_efforts(least, search->estimator ? search->estimator->excess[s] : own), path, i,
            false};
        offer_path(search);
    }
    return true;
}

/* It gives up past so many paths, or if memory runs out. */
static ut_chain_outcome run_search(chain_search *search, uint32_t most_paths, uint32_t *found) {
    search->count = search->open_count = 0;
    if (!reserve_paths(search, FIRST_CAPACITY))
        return UT_CHAIN_OVER_BUDGET;
    search->paths[0] = (search_path){.before = UT_NONE};
    for (uint32_t w = 0; w < search->words; w++)
        search->states[w] = search->problem->start[w];
    offer_path(search);
    while (search->open_count > 0) {
        *found = pop_open(search);
        if (search->paths[*found].is_beaten)
            continue;
        if (ut_is_subset(search->problem->relevant->purpose->needs, state_of(search, *found),
                         search->words))
            return UT_CHAIN_FOUND;
        if (search->count > most_paths || !extend_path(search, *found) || search->work <= 0)
            return UT_CHAIN_OVER_BUDGET;
    }
    return UT_CHAIN_IMPOSSIBLE;
}

static bool list_usable(chain_search *search) {
    const ut_chain_problem *problem = search->problem;
    const uint32_t count = problem->relevant->step_count;
    search->usable = ut_take(search->arena, count, sizeof *search->usable);
    if (search->usable && problem->first != UT_NONE)
        search->usable[search->usable_count++] = problem->first;
    for (uint32_t s = 0; search->usable && s < count; s++)
        if (problem->costs[s] != UT_UNUSABLE && s != problem->first)
            search->usable[search->usable_count++] = s;
    return search->usable != NULL;
}

static uint32_t work_done(const chain_search *search) {
    return (uint32_t)(UT_CHAIN_BUDGET - search->work);
}

static const ut_chain *keep_chain(const chain_search *search, uint32_t path, ut_arena *arena) {
    const ut_effort spent = search->paths[path].spent;
    ut_chain *chain = ut_take(arena, 1, sizeof *chain + (size_t)spent.length * sizeof(uint32_t));
    if (!chain)
        return NULL;
    uint32_t *steps = (void *)(chain + 1);
    *chain =
        (ut_chain){UT_CHAIN_FOUND, (uint32_t)spent.length, spent.cost, steps, work_done(search)};
    for (uint32_t i = chain->length; i-- > 0; path = search->paths[path].before)
        steps[i] =
            search->problem->relevant->steps[search->usable[search->paths[path].step]]->action;
    return chain;
}

const ut_chain *ut_search_chain(const ut_chain_problem *problem, ut_arena *arena, ut_arena *spare) {
    const ut_mark mark = ut_arena_mark(spare);
    chain_search search = {.problem = problem,
                           .arena = spare,
                           .work = UT_CHAIN_BUDGET,
                           .words = problem->relevant->words};
    ut_estimator estimator;
    ut_chain_outcome outcome = UT_CHAIN_OVER_BUDGET;
    uint32_t path = 0;
    UT_ASSERT(problem->first == UT_NONE || problem->costs[problem->first] != UT_UNUSABLE);
    if (list_usable(&search))
        outcome = run_search(&search, BLIND_PATHS + 2 * search.usable_count, &path);
    if (outcome == UT_CHAIN_OVER_BUDGET && ut_open_estimator(&estimator, problem, spare)) {
        search.estimator = &estimator;
        outcome = run_search(&search, UT_NONE, &path);
    }
    const ut_chain *chain =
        spare->failed ? NULL
        : outcome == UT_CHAIN_FOUND
            ? keep_chain(&search, path, arena)
            : ut_take_copy(arena, &(ut_chain){outcome, 0, UT_INFINITY, NULL, work_done(&search)}, 1,
                           sizeof *chain);
    ut_arena_rewind(spare, mark);
    return chain;
}
