/* A report: every action is scored for the sink, and then the selector's verdicts are added. */
#include "base/strict.h"

#include "decide/decide.h"

#include "base/sort.h"
#include "score/report.h"
#include "select/select.h"

static void score_everything(ut_scorer *scorer) {
    const ut_block *block = scorer->fetch.block;
    const uint32_t own = scorer->fetch.brain->action_count, count = ut_block_action_count(block);
    for (uint32_t number = 0; number < count && !scorer->fetch.halted; number++)
        if (number < own || block->scratch->adverts[number - own].count > 0)
            ut_score_action(scorer, number);
}

/* What a committed agent carries on with may have no candidate of its own, and then gets one. */
static uint32_t find_chosen(ut_scorer *scorer, ut_choice choice) {
    ut_report_sink *sink = scorer->report;
    for (uint32_t i = 0; i < sink->count; i++) {
        const ut_choice listed = sink->candidates[i].choice;
        if (listed.action == choice.action &&
            (listed.target == choice.target || listed.target == UT_NONE))
            return i;
    }
    ut_scorer_set_action(scorer, choice.action);
    sink->notes.verdict = UT_CHOSEN;
    ut_report_candidate(scorer, &scorer->fetch.eligible);
    return sink->count - 1;
}

static void add_verdicts(ut_scorer *scorer, ut_choice choice) {
    const uint32_t chosen = choice.action == UT_NONE ? UT_NONE : find_chosen(scorer, choice);
    const uint32_t count = scorer->fetch.halted ? 0 : scorer->report->count;
    ut_candidate *all = scorer->report->candidates;
    double top = -UT_INFINITY;
    for (uint32_t i = 0; i < count; i++)
        top = all[i].verdict == UT_LOST && all[i].rank > top ? all[i].rank : top;
    for (uint32_t i = 0; i < count; i++) {
        if (scorer->fetch.block->draw)
            all[i].luck = ut_luck(&scorer->fetch, &(ut_scored){all[i].choice, 0, all[i].place});
        if (i == chosen) {
            all[i].verdict = UT_CHOSEN;
            all[i].choice.target = choice.target;
            all[i].obstacle_count = 0;
            if (ut_block_plans(scorer->fetch.block))
                all[i].plan = ut_block_plan(scorer->fetch.block);
        } else if (all[i].verdict == UT_LOST && all[i].rank < top) {
            all[i].verdict = UT_OUTRANKED;
        }
    }
}

/* Each keeps its order. False if memory ran out. */
static bool list_means_last(ut_scorer *scorer) {
    ut_report_sink *sink = scorer->report;
    ut_candidate *means = ut_take(scorer->fetch.arena, sink->count, sizeof *means);
    uint32_t kept = 0, moved = 0;
    for (uint32_t i = 0; means && i < sink->count; i++) {
        const ut_candidate candidate = sink->candidates[i];
        if (candidate.verdict != UT_CHOSEN &&
            ut_block_action(scorer->fetch.block, candidate.choice.action)->means)
            means[moved++] = candidate;
        else
            sink->candidates[kept++] = candidate;
    }
    if (moved > 0)
        memcpy(sink->candidates + kept, means, moved * sizeof *means);
    return means != NULL;
}

static bool is_listed_sooner(const void *left, const void *right) {
    const ut_candidate *a = left, *b = right;
    if (a->verdict == UT_CHOSEN || b->verdict == UT_CHOSEN)
        return a->verdict == UT_CHOSEN;
    return a->choice.score > b->choice.score;
}

/* The candidate to list as chosen. */
static ut_choice find_winner(const ut_block *block, bool brief) {
    const ut_choice purpose = ut_block_purpose(block, 0), intended = ut_intended(block, 0);
    const ut_choice winner = purpose.action == UT_NONE ? ut_block_choice(block, 0) : purpose;
    const bool carries_on = ut_mask_has(&block->committed, 0) && winner.action == intended.action;
    return brief && carries_on && ut_block_plans(block) ? UT_NO_CHOICE : winner;
}

bool ut_block_explain(ut_block *block, bool brief, ut_report *report) {
    const ut_choice choice = ut_block_choice(block, 0);
    ut_report_sink sink = {.brief = brief};
    ut_scorer scorer;
    UT_ASSERT(block->count == 1 && block->retain);
    if (ut_scorer_open(&scorer, block)) {
        ut_scorer_set_agents(&scorer, ut_mask_first(1));
        ut_report_open(&scorer, &sink);
        scorer.is_traced = brief;
        score_everything(&scorer);
        add_verdicts(&scorer, find_winner(block, brief));
    }
    const bool ok = !scorer.fetch.halted &&
                    ut_sort(scorer.fetch.arena, sink.candidates, sink.count,
                            sizeof *sink.candidates, is_listed_sooner) &&
                    (!ut_block_plans(block) ||
                     (list_means_last(&scorer) && !ut_memory_ran_out(block->scratch)));
    ut_scorer_close(&scorer);
    *report = (ut_report){choice, sink.candidates, ok ? sink.count : 0};
    return ok;
}
