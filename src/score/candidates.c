/* Where a decision's candidates go: each agent keeps its best, or a selector gets them all. */
#include "base/strict.h"

#include "score/private.h"

static void collect_candidates(ut_scorer *scorer, const ut_rows *rows) {
    ut_block *block = scorer->fetch.block;
    ut_scratch *scratch = block->scratch;
    const uint32_t number = scorer->fetch.action_number;
    if (!ut_arena_reserve(&scratch->call_arena, (void *)&scratch->scored, &scratch->scored_capacity,
                          (size_t)scorer->scored_count + rows->count, sizeof(ut_scored))) {
        scorer->fetch.halted = true;
        return;
    }
    UT_EACH_ROW (i, rows->live) {
        uint32_t row = ut_block_row(rows, i), place = rows->places ? rows->places[i] : rows->place;
        scratch->scored[scorer->scored_count++] =
            (ut_scored){{number, ut_row_target(rows, i), scorer->room->score[i]}, row, place};
        block->action[row] = number; /* This rank has a candidate. */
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
    if (scorer->collects) {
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
