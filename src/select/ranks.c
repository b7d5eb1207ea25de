/* The order of a decision: ranks from the highest, actions from the heaviest, then fallbacks. */
#include "base/strict.h"

#include "base/sort.h"
#include "score/scorer.h"
#include "single/single.h"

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
            &scratch->adverts[i].sources->brain->actions[scratch->adverts[i].action], i};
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

/* Merges the brain's own order with that of the adverts. */
typedef struct queue {
    uint32_t own, advert, adverts;
} queue;

static uint32_t next_action(const ut_pass *pass, queue *left) {
    const ut_brain *brain = pass->brain;
    const ut_scratch *scratch = pass->block->scratch;
    while (left->advert < left->adverts &&
           scratch->adverts[scratch->advert_order[left->advert]].count == 0)
        left->advert++;
    uint32_t own = left->own < brain->scored_count ? brain->order[left->own] : UT_NONE;
    if (left->advert < left->adverts) {
        uint32_t advert = brain->action_count + scratch->advert_order[left->advert];
        if (own == UT_NONE ||
            ut_is_scored_sooner(ut_block_action(pass->block, advert), &brain->actions[own])) {
            left->advert++;
            return advert;
        }
    }
    left->own++;
    return own;
}

/* Those of the block's rows that have neither a candidate nor a fault. */
static ut_mask undecided(const ut_pass *pass, ut_mask rows) {
    pass->kernels->match(pass->block->action, UT_NONE, pass->block->count, &rows);
    return ut_mask_without(rows, pass->block->failed);
}

static ut_mask open_to_rank(const ut_pass *pass, ut_mask rows, double rank) {
    const ut_block *block = pass->block;
    rows = undecided(pass, rows);
    ut_mask committed = ut_mask_and(rows, block->committed);
    UT_EACH_ROW (row, committed)
        if (block->current_action[row] != UT_NONE &&
            ut_block_action(block, block->current_action[row])->rank >= rank)
            ut_mask_remove(&rows, row);
    return rows;
}

/* Drops the agents whose best no action of this weight or less can beat, and packs the rest
 * together once they fill at most half of their rows, or sooner if each row meets many targets. */
static void drop_settled(ut_pass *pass, float bound) {
    ut_rows *agents = &pass->agents;
    float momentum = pass->brain->most_momentum, advertised = pass->block->scratch->advert_momentum;
    float room[UT_LANES];
    ut_lanes most = ut_uniform(room, bound + (advertised > momentum ? advertised : momentum));
    pass->kernels->reach(most, ut_varying(pass->leaders.score), agents->count, &agents->live);
    uint32_t count = ut_mask_count(&agents->live);
    if (count > 0 && (pass->brain->targeted ? ut_padded(count) < agents->width
                                            : ut_padded(count) * 2 <= agents->width))
        ut_pass_shrink(pass);
}

static void take_turn(ut_pass *pass, uint32_t number) {
    float weight_room[UT_BLOCK];
    ut_mark mark = ut_arena_mark(pass->arena);
    ut_turn_open(pass, number);
    if (ut_turn_admit(pass, weight_room)) {
        if (pass->turn.action->targeted)
            ut_offer_targets(pass);
        else
            ut_offer_rows(pass, &pass->turn.agents);
    }
    ut_arena_rewind(pass->arena, mark);
}

void ut_score_ranks(ut_pass *pass, ut_mask rows) {
    ut_scratch *scratch = pass->block->scratch;
    queue left = {.adverts = pass->brain->adverts ? scratch->advert_count : 0};
    if (left.adverts > 0 && !scratch->advert_order && !order_adverts(scratch))
        pass->halted = true;
    const ut_action *last = NULL;
    for (uint32_t number; !pass->halted && (number = next_action(pass, &left)) != UT_NONE;) {
        const ut_action *action = ut_block_action(pass->block, number);
        if (!last || action->rank != last->rank) {
            ut_pass_settle(pass);
            rows = open_to_rank(pass, rows, action->rank);
            if (!ut_mask_any(&rows))
                return;
            ut_pass_pack(pass, rows);
        } else if (action->bound != last->bound && !pass->collects) {
            drop_settled(pass, action->bound);
        }
        if (ut_mask_any(&pass->agents.live))
            take_turn(pass, number);
        last = action;
    }
    ut_pass_settle(pass);
}

static void fall_back(ut_pass *pass, ut_mask rows) {
    const ut_brain *brain = pass->brain;
    ut_block *block = pass->block;
    rows = ut_mask_without(undecided(pass, rows), block->committed);
    if (!ut_mask_any(&rows))
        return;
    ut_pass_pack(pass, rows);
    for (uint32_t i = brain->scored_count;
         i < brain->action_count && ut_any_live(pass, &pass->agents); i++) {
        ut_turn_open(pass, brain->order[i]);
        ut_turn_admit(pass, NULL);
        UT_EACH_ROW (agent, pass->turn.agents.live)
            block->action[ut_block_row(&pass->agents, agent)] = brain->order[i];
        pass->agents.live = ut_mask_without(pass->agents.live, pass->turn.agents.live);
    }
}

static void clear_choices(ut_block *block, ut_mask rows) {
    if (ut_mask_count(&rows) < block->count) {
        UT_EACH_ROW (row, rows)
            ut_block_choose(block, row, UT_NO_CHOICE);
        return;
    }
    memset(block->action, 0xFF, block->count * sizeof *block->action);
    memset(block->target, 0xFF, block->count * sizeof *block->target);
    memset(block->score, 0, block->count * sizeof *block->score);
}

void ut_block_decide(ut_block *block, ut_mask rows) {
    ut_pass pass;
    block->failed = ut_mask_without(block->failed, rows);
    if (block->count == 1 && !ut_mask_has(&block->committed, 0) &&
        ut_can_walk(block->sources->brain, block->history != NULL)) {
        ut_solo_decide(block);
        return;
    }
    clear_choices(block, rows);
    if (ut_pass_open(&pass, block)) {
        ut_score_ranks(&pass, rows);
        if (pass.offer_count > 0 && !pass.halted)
            ut_select(&pass);
        if (pass.brain->scored_count < pass.brain->action_count && !pass.halted)
            fall_back(&pass, rows);
    }
    ut_pass_close(&pass);
    ut_mask failed = ut_mask_and(block->failed, rows);
    UT_EACH_ROW (row, failed)
        ut_block_choose(block, row, UT_NO_CHOICE);
}

const ut_choice *ut_block_top(ut_block *block, uint32_t *count) {
    ut_pass pass;
    ut_choice *choices = NULL;
    clear_choices(block, ut_mask_first(1));
    if (ut_pass_open(&pass, block)) {
        pass.collects = true;
        ut_score_ranks(&pass, ut_mask_first(1));
        if (ut_sort_offers(&pass, block->scratch->offers, pass.offer_count))
            choices = ut_take(&block->scratch->call_arena, pass.offer_count, sizeof *choices);
    }
    *count = choices ? pass.offer_count : 0;
    for (uint32_t i = 0; i < *count; i++)
        choices[i] = block->scratch->offers[i].choice;
    ut_pass_close(&pass);
    return choices;
}
