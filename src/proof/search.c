#include "base/strict.h"

#include "proof/search.h"

#include "proof/compare.h"

#include <string.h>

enum { PROBE_SHARE = 5, EVEN_CUT_PERIOD = 3, POLISH_ROUNDS = 6 };

/* A box that was in doubt. It is what its ancestors' cuts leave of the region. */
struct ut_box {
    ut_cut cut;
    double threat;
    uint32_t parent, forbidden, depth;
    bool is_cut;
    bool upper; /* Which side of its parent's cut it is. */
};

bool ut_proof_open(ut_proof *search, ut_circuit *circuit) {
    *search = (ut_proof){.circuit = circuit, .threat = -1};
    search->worst = ut_circuit_take(circuit, circuit->variable_count, sizeof *search->worst);
    search->point = ut_circuit_take(circuit, circuit->variable_count, sizeof *search->point);
    search->blames = ut_circuit_take(circuit, circuit->cell_count, sizeof *search->blames);
    search->standings = ut_circuit_take(circuit, circuit->allowed_count, sizeof(ut_standing));
    search->contests = ut_circuit_take(circuit, circuit->allowed_count, sizeof *search->contests);
    return ut_samples_open(&search->samples, circuit, UT_LANES) &&
           ut_bounds_open(&search->bounds, circuit);
}

void ut_proof_close(ut_proof *search) {
    const ut_allocator *allocator = &search->circuit->arena.allocator;
    ut_free(allocator, search->boxes, search->box_capacity, sizeof *search->boxes);
    ut_free(allocator, search->queue, search->queue_capacity, sizeof *search->queue);
}

/* ---- The queue: a binary heap -----------------------------------------------------------------
 */

/* Among equals the newest goes first, which dives to a counterexample. */
static bool is_sooner(const ut_proof *search, uint32_t a, uint32_t b) {
    double first = search->boxes[a].threat, second = search->boxes[b].threat;
    return first > second || (first == second && a > b);
}

static void enqueue_box(ut_proof *search, const ut_box *box) {
    const ut_allocator *allocator = &search->circuit->arena.allocator;
    if (search->box_count == UT_MOST_BOXES ||
        !ut_grow(allocator, &search->boxes, &search->box_capacity, search->box_count + 1,
                 sizeof *search->boxes) ||
        !ut_grow(allocator, &search->queue, &search->queue_capacity, search->queue_count + 1,
                 sizeof *search->queue)) {
        search->verdict = UT_TOO_MANY_BOXES;
        return;
    }
    uint32_t index = search->box_count++, at = search->queue_count++, *queue = search->queue;
    search->boxes[index] = *box;
    for (; at > 0 && is_sooner(search, index, queue[(at - 1) / 2]); at = (at - 1) / 2)
        queue[at] = queue[(at - 1) / 2];
    queue[at] = index;
}

static uint32_t dequeue_box(ut_proof *search) {
    UT_ASSERT(search->queue_count > 0);
    uint32_t *queue = search->queue, count = --search->queue_count;
    uint32_t first = queue[0], last = queue[count], at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_sooner(search, queue[child + 1], queue[child]);
        if (!is_sooner(search, queue[child], last))
            break;
        queue[at] = queue[child];
    }
    queue[at] = last;
    return first;
}

/* ---- One box ----------------------------------------------------------------------------------
 */

static void set_box(ut_proof *search, const ut_box *box) {
    ut_circuit *circuit = search->circuit;
    ut_range *ranges = search->bounds.box;
    for (uint32_t i = 0; i < circuit->variable_count; i++)
        ranges[i] = circuit->variables[i].range;
    circuit->work += 4 + (circuit->variable_count + box->depth) / 4;
    for (; box->parent != UT_NONE; box = &search->boxes[box->parent]) {
        const ut_cut *cut = &search->boxes[box->parent].cut;
        ut_range *range = &ranges[cut->variable];
        if (box->upper)
            range->lo = ut_greater(range->lo, cut->above);
        else
            range->hi = ut_lesser(range->hi, cut->below);
    }
}

static double end_of(ut_bounds *bounds, uint32_t cell, bool upper) {
    ut_range range = ut_bounds_of(bounds, cell);
    return upper ? range.hi : range.lo;
}

static ut_standing standing_over(ut_bounds *bounds, const ut_contender *contender, bool at_best) {
    ut_standing standing = {.open = true, .order = contender->order, .entrant = contender->entrant};
    for (uint32_t i = 0; i < contender->gate_count; i++)
        standing.open = end_of(bounds, contender->gates[i], at_best) > 0 && standing.open;
    standing.rank = end_of(bounds, contender->rank, at_best);
    standing.cutoff = end_of(bounds, contender->cutoff, !at_best);
    standing.score = end_of(bounds, contender->score, at_best);
    standing.total = end_of(bounds, contender->total, at_best);
    standing.draw_threshold = contender->draw_threshold == UT_NONE
                                  ? 0
                                  : end_of(bounds, contender->draw_threshold, at_best);
    standing.lead = UT_MOST_THREAT;
    bounds->circuit->work += 2;
    return standing;
}

/* Whether cell `a` is at least `b` all over the box. Two that vary may be one, or built alike. */
static bool is_at_least(ut_bounds *bounds, uint32_t a, uint32_t b) {
    ut_range x = ut_bounds_of(bounds, a), y = ut_bounds_of(bounds, b);
    return x.lo >= y.hi || (x.hi >= y.hi && x.lo >= y.lo && ut_exceeds(bounds, a, b, true));
}

/* Improves a rival's worst standing by what a direct comparison shows; false if nothing. */
static bool compare_directly(ut_proof *search, const ut_contender *rival, ut_standing *worst,
                             const ut_contender *forbidden, const ut_standing *best) {
    ut_bounds *bounds = &search->bounds;
    bool alive = worst->score > worst->cutoff, level = worst->rank == best->rank;
    if (!worst->open || worst->rank < best->rank ||
        (!alive && !is_at_least(bounds, forbidden->cutoff, rival->cutoff)))
        return false;
    bool is_below_draw = level && rival->draw_threshold != UT_NONE &&
                         ut_exceeds(bounds, rival->draw_threshold, forbidden->total, false);
    bool beaten = level && !is_below_draw && search->circuit->top > 0 &&
                  ut_exceeds(bounds, rival->total, forbidden->total, worst->order < best->order);
    if (level && !is_below_draw && !beaten)
        return false;
    /* What reaches a score that is above its cutoff is above that cutoff too. */
    bool follows = level && rival->total == rival->score;
    if (!alive && !follows && !ut_exceeds(bounds, rival->score, forbidden->score, true))
        return false;
    worst->score = UT_HUGE;
    worst->total = beaten ? 2 * best->total : worst->total;
    worst->draw_threshold = is_below_draw ? 2 * best->total : worst->draw_threshold;
    return true;
}

/* At least the threat anywhere in the box that is set, or at most 1 if none is above 1. */
static double bound_threat(ut_proof *search, const ut_contender *forbidden) {
    const ut_circuit *circuit = search->circuit;
    ut_standing *rivals = search->standings;
    ut_bounds_begin(&search->bounds, forbidden);
    ut_standing best = standing_over(&search->bounds, forbidden, true);
    if (search->bounds.is_vetoed)
        return 0;
    for (uint32_t i = 0; i < circuit->allowed_count; i++) {
        const ut_contender *rival = &circuit->allowed[i];
        rivals[i] = standing_over(&search->bounds, rival, false);
        if (rivals[i].rank < best.rank &&
            is_at_least(&search->bounds, rival->rank, forbidden->rank))
            rivals[i].rank = best.rank;
    }
    double threat = ut_threat(circuit, &best, rivals, search->contests);
    for (uint32_t i = 0; i < circuit->allowed_count && threat > 1; i++)
        if (compare_directly(search, &circuit->allowed[i], &rivals[i], forbidden, &best))
            threat = ut_threat(circuit, &best, rivals, search->contests);
    return threat > 1 && forbidden->lead != UT_NONE
               ? ut_lesser(threat, ut_bounds_of(&search->bounds, forbidden->lead).hi)
               : threat;
}

/* Blames a cutoff that the score may or may not be above. */
static void blame_cutoff(ut_proof *search, const ut_contender *contender, double amount) {
    ut_bounds *bounds = &search->bounds;
    if (ut_bounds_of(bounds, contender->score).lo <= ut_bounds_of(bounds, contender->cutoff).hi)
        ut_blame_cell(bounds, search->blames, contender->cutoff, amount);
}

/* Blames what stops a rival from settling the box, the more the nearer it comes to that. Returns
 * the forbidden contender's part of the blame. */
static double blame_rival(ut_proof *search, const ut_contender *rival,
                          const ut_contender *forbidden) {
    ut_bounds *bounds = &search->bounds;
    ut_standing best = standing_over(bounds, rival, true);
    double rank = ut_bounds_of(bounds, forbidden->rank).lo, promise = 1, own = 1, other = 0;
    if (!best.open || best.score <= best.cutoff || best.rank < rank ||
        rival->order == forbidden->order)
        return 0;
    bool has_rank = is_at_least(bounds, rival->rank, forbidden->rank);
    bool outranks = ut_bounds_of(bounds, rival->rank).lo > ut_bounds_of(bounds, forbidden->rank).hi;
    if (!outranks && rival->rank != forbidden->rank) {
        ut_blame_cell(bounds, search->blames, rival->rank, 1);
        ut_blame_cell(bounds, search->blames, forbidden->rank, 1);
    }
    if (!outranks && (has_rank || best.rank == rank)) {
        uint32_t top = search->circuit->top, cell = top > 0 ? rival->total : rival->draw_threshold;
        ut_range theirs = ut_bounds_of(bounds, forbidden->total);
        if (cell == UT_NONE || ut_bounds_of(bounds, cell).hi < theirs.lo)
            return 0;
        ut_range ours = ut_bounds_of(bounds, cell);
        double spread = (ours.hi - ours.lo) + (theirs.hi - theirs.lo);
        if (ours.lo <= theirs.hi && spread > 0) {
            promise = (ours.hi - theirs.lo) / spread;
            promise = promise * promise * promise * promise + 1e-6;
            other = (theirs.hi - theirs.lo) / spread;
            own = 1 - other;
        } else if (ut_bounds_of(bounds, rival->score).lo > best.cutoff) {
            own = 0;
        }
    } else if (ut_bounds_of(bounds, rival->score).lo > best.cutoff) {
        own = 0;
    }
    if (own > 0)
        ut_blame_cell(bounds, search->blames, rival->total, promise * own);
    blame_cutoff(search, rival, promise);
    for (uint32_t i = 0; i < rival->gate_count; i++)
        if (ut_bounds_of(bounds, rival->gates[i]).lo <= 0)
            ut_blame_cell(bounds, search->blames, rival->gates[i], promise * 4);
    return promise * other;
}

static ut_cut choose_cut(ut_proof *search, const ut_box *box) {
    const ut_circuit *circuit = search->circuit;
    const ut_contender *forbidden = &circuit->forbidden[box->forbidden];
    double blame = 0;
    for (uint32_t i = 0; i < circuit->allowed_count; i++)
        blame += blame_rival(search, &circuit->allowed[i], forbidden);
    ut_blame_cell(&search->bounds, search->blames, forbidden->total, blame);
    blame_cutoff(search, forbidden, 0.5);
    if (forbidden->lead != UT_NONE && ut_bounds_of(&search->bounds, forbidden->lead).lo <= 1)
        ut_blame_cell(&search->bounds, search->blames, forbidden->lead, 4);
    return ut_choose_cut(&search->bounds, search->blames, (box->depth + 1) % EVEN_CUT_PERIOD == 0);
}

/* Looks for a counterexample in the box that is set. */
static void probe_box(ut_proof *search, uint32_t forbidden, uint32_t rounds) {
    ut_circuit *circuit = search->circuit;
    ut_range *ranges = search->bounds.box;
    uint64_t before = circuit->work;
    for (uint32_t i = 0; i < circuit->variable_count; i++)
        search->point[i] = ut_part_way(&circuit->variables[i], ranges[i], 0.5);
    double threat = ut_probe(&search->samples, ranges, forbidden, rounds, search->point);
    if (threat > 1) {
        set_box(search, &(ut_box){.parent = UT_NONE});
        threat = ut_probe(&search->samples, ranges, forbidden, POLISH_ROUNDS, search->point);
        search->verdict = UT_REFUTED;
    }
    if (threat > search->threat) {
        search->threat = threat;
        memcpy(search->worst, search->point, circuit->variable_count * sizeof *search->worst);
    }
    search->probing += circuit->work - before;
}

static void count_as_settled(ut_proof *search, const ut_box *box) {
    if (box->depth < 64)
        search->settled +=
            1 / ((double)(UINT64_C(1) << box->depth) * search->circuit->forbidden_count);
}

static void examine_box(ut_proof *search, ut_box box) {
    set_box(search, &box);
    box.threat = bound_threat(search, &search->circuit->forbidden[box.forbidden]);
    if (box.threat > 1)
        box.cut = choose_cut(search, &box);
    if (box.threat > 1 && box.cut.variable != UT_NONE) {
        enqueue_box(search, &box);
        return;
    }
    if (box.threat > 1)
        probe_box(search, box.forbidden, 0);
    count_as_settled(search, &box);
}

static uint32_t next_box(ut_proof *search) {
    if (search->cut_count % 2 == 1) {
        while (search->boxes[search->oldest].is_cut)
            search->oldest++;
        return search->oldest;
    }
    uint32_t index = dequeue_box(search);
    while (search->boxes[index].is_cut)
        index = dequeue_box(search);
    return index;
}

static void cut_next_box(ut_proof *search) {
    uint32_t index = next_box(search);
    ut_box box = search->boxes[index];
    UT_ASSERT(!box.is_cut && box.threat > 1 && box.cut.below < box.cut.above);
    search->boxes[index].is_cut = true;
    search->cut_count++;
    if (box.depth == 0 || search->probing * PROBE_SHARE <= search->circuit->work) {
        set_box(search, &box);
        probe_box(search, box.forbidden, 2);
    }
    box.parent = index;
    box.depth++;
    for (uint32_t side = 0; side < 2 && search->verdict == UT_OPEN; side++) {
        box.upper = side == 1;
        examine_box(search, box);
    }
}

void ut_proof_run(ut_proof *search, uint64_t until) {
    while (search->verdict == UT_OPEN) {
        bool all_started = search->started == search->circuit->forbidden_count;
        if (all_started && search->cut_count == search->box_count)
            search->verdict = UT_PROVED;
        else if (search->circuit->work >= until)
            return;
        else if (all_started)
            cut_next_box(search);
        else
            examine_box(search, (ut_box){.parent = UT_NONE, .forbidden = search->started++});
    }
}
