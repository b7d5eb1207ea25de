/* The order of a decision: ranks from the highest, actions from the heaviest, then fallbacks. */
#include "base/strict.h"

#include "select/select.h"

#include "base/sort.h"

typedef struct placed_advert {
    const ut_action *action;
    uint32_t index;
} placed_advert;

static bool advert_goes_before(const void *a, const void *b) {
    return ut_is_scored_sooner(((const placed_advert *)a)->action,
                               ((const placed_advert *)b)->action);
}

static bool order_adverts(ut_scratch *scratch) {
    uint32_t count = scratch->advert_count;
    placed_advert *placed = ut_take(&scratch->call_arena, count, sizeof *placed);
    uint32_t *order = ut_take(&scratch->call_arena, count, sizeof *order);
    if (!placed || !order)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        placed[i] = (placed_advert){
            scratch->adverts[i].sources->brain->actions[scratch->adverts[i].action], i};
        if (placed[i].action->momentum > scratch->advert_momentum)
            scratch->advert_momentum = placed[i].action->momentum;
    }
    if (!ut_sort(&scratch->call_arena, placed, count, sizeof *placed, advert_goes_before))
        return false;
    for (uint32_t i = 0; i < count; i++)
        order[i] = placed[i].index;
    scratch->advert_order = order;
    return true;
}

static bool competes(const ut_advert *advert) {
    return advert->count > 0 && !advert->sources->brain->actions[advert->action]->means;
}

/* Merges the brain's own order with that of the adverts. */
typedef struct action_queue {
    uint32_t own, advert, adverts;
} action_queue;

static inline uint32_t next_action(const ut_scorer *scorer, action_queue *left) {
    const ut_block *block = scorer->fetch.block;
    const ut_brain *brain = block->sources->brain;
    const ut_scratch *scratch = block->scratch;
    while (left->advert < left->adverts &&
           !competes(&scratch->adverts[scratch->advert_order[left->advert]]))
        left->advert++;
    if (scorer->skipped && left->own < brain->scored_count)
        left->own = ut_first_unskipped(scorer->skipped, left->own);
    uint32_t own = left->own < brain->scored_count ? brain->order[left->own] : UT_NONE;
    if (left->advert < left->adverts) {
        uint32_t advert = brain->action_count + scratch->advert_order[left->advert];
        if (own == UT_NONE ||
            ut_is_scored_sooner(ut_block_action(block, advert), brain->actions[own])) {
            left->advert++;
            return advert;
        }
    }
    left->own++;
    return own;
}

static bool commitment_bars(const ut_block *block, uint32_t row, const ut_action *action) {
    const uint32_t current = ut_intended(block, row).action;
    return action->fallback ||
           (current != UT_NONE && action->rank <= ut_block_action(block, current)->rank);
}

/* Those of the block's rows that have neither a candidate nor a fault, and are free to take an
 * action of this one's rank. */
static ut_mask open_to(const ut_block *block, ut_mask rows, const ut_action *action) {
    block->sources->kernels->match(block->action, UT_NONE, block->count, &rows);
    rows = ut_mask_without(rows, block->failed);
    const ut_mask committed = ut_mask_and(rows, block->committed);
    UT_EACH_ROW (row, committed)
        if (commitment_bars(block, row, action))
            ut_mask_remove(&rows, row);
    return rows;
}

static void score_varying_ranks(ut_scorer *scorer, ut_mask rows, uint32_t number,
                                action_queue *left) {
    const ut_fetcher *fetch = &scorer->fetch;
    ut_scorer_set_agents(scorer, rows);
    ut_keep_ranks(scorer);
    for (; number != UT_NONE && ut_any_live(fetch, &fetch->agents);
         number = next_action(scorer, left))
        ut_score_action(scorer, number);
    scorer->ranks = NULL;
}

void ut_score_ranks(ut_scorer *scorer, ut_mask rows) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_block *block = fetch->block;
    action_queue left = {.adverts = fetch->brain->adverts ? block->scratch->advert_count : 0};
    if (left.adverts > 0 && !block->scratch->advert_order && !order_adverts(block->scratch))
        fetch->halted = true;
    const ut_action *last = NULL;
    for (uint32_t number; !fetch->halted && (number = next_action(scorer, &left)) != UT_NONE;) {
        const ut_action *action = ut_block_action(block, number);
        UT_ASSERT(!action->fallback && !(last && ut_is_scored_sooner(action, last)));
        /* An advert whose rank varies is first in the queue. */
        if (!last &&
            (action->varies.rank != UT_NONE || fetch->brain->features.varying & UT_HAS(rank))) {
            score_varying_ranks(scorer, rows, number, &left);
            break;
        }
        if (!last || action->rank != last->rank) {
            ut_scorer_write_results(scorer);
            rows = open_to(block, rows, action);
            if (!ut_mask_any(&rows))
                return;
            ut_scorer_set_agents(scorer, rows);
        } else if (action->bound != last->bound && !scorer->shortlists) {
            ut_scorer_drop_decided(scorer, action->bound);
        }
        if (ut_mask_any(&fetch->agents.live))
            ut_score_action(scorer, number);
        last = action;
    }
    ut_scorer_write_results(scorer);
}

void ut_fall_back(ut_scorer *scorer, ut_mask rows) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_brain *brain = fetch->brain;
    uint32_t i = brain->scored_count;
    const uint32_t end = i + brain->fallback_count;
    if (i == end || fetch->halted)
        return;
    rows = open_to(fetch->block, rows, brain->actions[brain->order[i]]);
    if (!ut_mask_any(&rows))
        return;
    ut_scorer_set_agents(scorer, rows);
    for (; i < end && ut_any_live(fetch, &fetch->agents); i++)
        ut_score_action(scorer, brain->order[i]);
}
