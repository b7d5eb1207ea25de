/* Where a decision's candidates go: each agent keeps its best, or a shortlist for a selector. */
#include "base/strict.h"

#include "kernels/scalar.h"
#include "score/private.h"

bool ut_scorer_collect(ut_scorer *scorer, uint32_t longest, float least_ratio, bool per_action) {
    const uint32_t rows = scorer->fetch.block->count;
    ut_scratch *scratch = scorer->fetch.block->scratch;
    if (scratch->shortlist_count < rows) {
        scratch->shortlists = ut_take_zeroed(&scratch->call_arena, rows, sizeof(ut_shortlist));
        scratch->shortlist_count = scratch->shortlists ? rows : 0;
    }
    scorer->shortlists = ut_or_halt(&scorer->fetch, scratch->shortlists);
    if (per_action)
        scorer->best_targets = ut_or_halt(
            &scorer->fetch, ut_take_zeroed(scorer->fetch.arena, rows, sizeof(ut_scored)));
    scorer->longest_shortlist = longest;
    scorer->least_ratio = least_ratio;
    for (uint32_t row = 0; scorer->shortlists && row < rows; row++)
        scorer->shortlists[row].count = 0;
    return !scorer->fetch.halted;
}

/* A shortlist that is full is a heap, with its worst candidate first. This puts a candidate at `i`
 * or below, where both branches are heaps. */
static void sift_down(ut_shortlist *list, uint32_t i, ut_scored candidate) {
    ut_scored *heap = list->items;
    for (uint32_t child = 2 * i + 1; child < list->count; i = child, child = 2 * i + 1) {
        child += child + 1 < list->count && ut_is_better(&heap[child], &heap[child + 1]);
        if (!ut_is_better(&candidate, &heap[child]))
            break;
        heap[i] = heap[child];
    }
    heap[i] = candidate;
}

/* Returns a score that the next candidate must reach. */
static float shortlist(ut_scorer *scorer, ut_scored candidate) {
    ut_shortlist *list = &scorer->shortlists[candidate.row];
    const uint32_t longest = scorer->longest_shortlist;
    if (longest > 0 && list->count == longest) {
        if (ut_is_better(&candidate, list->items))
            sift_down(list, 0, candidate);
        return list->items->choice.score;
    }
    if (list->count == list->capacity &&
        !ut_arena_reserve(&scorer->fetch.block->scratch->call_arena, (void *)&list->items,
                          &list->capacity, (size_t)list->count + 1, sizeof candidate)) {
        scorer->fetch.halted = true;
        return 0;
    }
    list->items[list->count++] = candidate;
    for (uint32_t i = list->count == longest ? longest / 2 : 0; i-- > 0;)
        sift_down(list, i, list->items[i]);
    return 0;
}

/* Until the selector has run, each agent's `best` score is the one that its shortlist asks for. */
static inline void list_candidate(ut_scorer *scorer, uint32_t agent, ut_scored candidate) {
    float *least = &scorer->best.score[agent];
    const float by_length = shortlist(scorer, candidate);
    *least = v_max(*least, v_max(by_length, candidate.choice.score * scorer->least_ratio));
    scorer->fetch.block->action[candidate.row] = candidate.choice.action; /* This rank has one. */
}

/* A best target with a score of 0 is none. */
void ut_list_best_targets(ut_scorer *scorer) {
    for (uint32_t agent = 0; agent < scorer->fetch.agents.count; agent++) {
        if (scorer->best_targets[agent].choice.score > 0)
            list_candidate(scorer, agent, scorer->best_targets[agent]);
        scorer->best_targets[agent].choice.score = 0;
    }
}

static void collect_candidates(ut_scorer *scorer, ut_rows *rows) {
    const ut_fetcher *fetch = &scorer->fetch;
    const float *score = scorer->room->score;
    const float *least = scorer->best.score;
    if (!rows->targets)
        fetch->kernels->at_least(ut_varying(score), ut_varying(least), rows->count, &rows->live);
    UT_EACH_ROW (i, rows->live) {
        const uint32_t agent = ut_agent_row(rows, i), row = ut_block_row(rows, i);
        if (score[i] < least[agent])
            continue;
        const ut_choice choice = {fetch->action_number, ut_row_target(rows, i), score[i]};
        const uint32_t place = rows->places ? rows->places[i] : rows->place;
        const ut_scored candidate = {choice, row, place};
        if (!scorer->best_targets)
            list_candidate(scorer, agent, candidate);
        else if (ut_is_better(&candidate, &scorer->best_targets[agent]))
            scorer->best_targets[agent] = candidate;
    }
}

static inline void keep_if_better(const ut_best *best, ut_scored candidate) {
    const uint32_t agent = candidate.row;
    if (candidate.choice.score < best->score[agent] ||
        (candidate.choice.score == best->score[agent] &&
         !ut_is_better(&candidate, &(ut_scored){{best->action[agent], UT_NONE, best->score[agent]},
                                                agent,
                                                best->place[agent]})))
        return;
    best->score[agent] = candidate.choice.score;
    best->action[agent] = candidate.choice.action;
    best->target[agent] = candidate.choice.target;
    best->place[agent] = candidate.place;
}

void ut_keep_candidates(ut_scorer *scorer, ut_rows *rows) {
    if (scorer->ranks)
        ut_promote(scorer, rows);
    if (scorer->shortlists) {
        collect_candidates(scorer, rows);
        return;
    }
    scorer->has_best = true;
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_best best = scorer->best; /* Which no store can change. */
    const uint32_t number = fetch->action_number;
    const float *score = scorer->room->score;
    if (rows->targets) {
        const ut_rows pairs = *rows;
        UT_EACH_ROW (i, pairs.live)
            keep_if_better(
                &best,
                (ut_scored){{number, pairs.targets[i], score[i]}, pairs.from[i], pairs.places[i]});
        return;
    }
    /* Most of a long list beats no one, and finding that out first saves the melee 4%. */
    if (rows->place > 0)
        fetch->kernels->at_least(ut_varying(score), ut_varying(best.score), rows->count,
                                 &rows->live);
    fetch->kernels->keep_higher(
        &(ut_scores){score, number, rows->target, rows->place, fetch->brain->targeted}, &best,
        rows->count, &rows->live);
    UT_EACH_ROW (tie, rows->live)
        keep_if_better(&best, (ut_scored){{number, rows->target, score[tie]}, tie, rows->place});
}

void ut_keep_fallback(ut_scorer *scorer, const ut_rows *agents) {
    ut_fetcher *fetch = &scorer->fetch;
    UT_EACH_ROW (i, agents->live)
        fetch->block->action[ut_block_row(agents, i)] = fetch->action_number;
    fetch->agents.live = ut_mask_without(fetch->agents.live, agents->live);
}
