/*
 * Ranks that differ from agent to agent cannot be taken from the highest down. So every action is
 * taken up once, and each agent keeps the rank of its candidates, and drops them for a higher one.
 */
#include "base/strict.h"

#include "score/private.h"

/* By the block's rows. */
typedef struct ut_ranks {
    double best[UT_BLOCK];      /* Of its candidates. */
    double committed[UT_BLOCK]; /* Of the action that it is committed to. */
} ut_ranks;

/* Of a row's purpose or current action. If that fails, so does the row. */
static double current_rank(ut_fetcher *fetch, ut_rows *row, uint32_t i) {
    const uint32_t number = ut_intended(fetch->block, ut_block_row(row, i)).action;
    const ut_action *action = ut_block_action(fetch->block, number);
    if (action->varies.rank == UT_NONE)
        return action->rank;
    const ut_action *in_hand = fetch->action;
    const ut_sources *its_sources = fetch->sources;
    double ranks[UT_BLOCK];
    ranks[i] = 0;
    fetch->action = action; /* For a `since` of its own, and for a fault's message. */
    fetch->sources = ut_block_sources(fetch->block, number);
    ut_fetch_numbers(fetch, row, fetch->sources, action->varies.rank, UT_FAULT_VALUE, ranks);
    fetch->action = in_hand;
    fetch->sources = its_sources;
    return ranks[i];
}

static bool is_committed(const ut_block *block, uint32_t row) {
    return ut_mask_has(&block->committed, row) && ut_intended(block, row).action != UT_NONE;
}

bool ut_keep_ranks(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_ranks *ranks = scorer->ranks = ut_or_halt(fetch, ut_take(fetch->arena, 1, sizeof *ranks));
    const ut_mask agents = ranks ? fetch->agents.live : UT_NO_ROWS;
    UT_EACH_ROW (agent, agents) {
        const uint32_t row = ut_block_row(&fetch->agents, agent);
        ut_rows alone = fetch->agents;
        alone.live = UT_NO_ROWS;
        ut_mask_add(&alone.live, agent);
        ranks->best[row] = -UT_INFINITY;
        if (is_committed(fetch->block, row))
            ranks->committed[row] = current_rank(fetch, &alone, agent);
    }
    return !fetch->halted;
}

void ut_drop_outranked(ut_scorer *scorer, ut_rows *agents) {
    const ut_ranks *ranks = scorer->ranks;
    scorer->promoted = UT_NO_ROWS;
    UT_EACH_ROW (agent, agents->live) {
        const uint32_t row = ut_block_row(agents, agent);
        const double rank = ut_rank_for(scorer, agent);
        if (rank < ranks->best[row] ||
            (is_committed(scorer->fetch.block, row) && rank <= ranks->committed[row]))
            ut_mask_remove(&agents->live, agent);
        else if (rank > ranks->best[row])
            ut_mask_add(&scorer->promoted, agent);
    }
}

void ut_promote(ut_scorer *scorer, const ut_rows *rows) {
    UT_EACH_ROW (i, rows->live) {
        const uint32_t agent = ut_agent_row(rows, i), row = ut_block_row(rows, i);
        if (!ut_mask_has(&scorer->promoted, agent))
            continue;
        ut_mask_remove(&scorer->promoted, agent);
        scorer->ranks->best[row] = ut_rank_for(scorer, agent);
        scorer->best.score[agent] = 0;
        if (scorer->shortlists)
            scorer->shortlists[row].count = 0;
    }
}

bool ut_report_is_committed(ut_scorer *scorer, const ut_rows *row) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_rows copy = *row;
    if (fetch->action->fallback)
        return ut_mask_has(&fetch->block->committed, 0);
    return is_committed(fetch->block, 0) && ut_rank_for(scorer, 0) <= current_rank(fetch, &copy, 0);
}
