/* Chooses among the candidates that compete. */
#include "base/strict.h"

#include "select/select.h"

#include "base/hash.h"
#include "base/sort.h"

static bool is_better(const void *left, const void *right) {
    return ut_is_better(left, right);
}

bool ut_sort_scored(ut_fetcher *fetch, ut_scored *all, uint32_t count) {
    fetch->halted = fetch->halted || !ut_sort(fetch->arena, all, count, sizeof *all, is_better);
    return !fetch->halted;
}

/* The natural logarithm of a positive normal number, within 1e-12, from the series of artanh. */
static double logarithm(double x) {
    const uint64_t root_half = UINT64_C(0x3FE6A09E667F3BCD), one = UINT64_C(0x3FF0000000000000);
    uint64_t moved = ut_bits_of(x) + (one - root_half);
    double mantissa = ut_double_of((moved & ((UINT64_C(1) << 52) - 1)) + root_half);
    double z = (mantissa - 1) / (mantissa + 1), z2 = z * z, z4 = z2 * z2;
    double sum = (1 + z2 * (1.0 / 3)) + z4 * ((1.0 / 5 + z2 * (1.0 / 7)) +
                                              z4 * ((1.0 / 9 + z2 * (1.0 / 11)) + z4 * (1.0 / 13)));
    return 2 * z * sum + (double)((int)(moved >> 52) - 1023) * 0.6931471805599453;
}

/* The number that a draw knows a target by. */
static uint64_t identify(ut_fetcher *fetch, const ut_scored *scored) {
    const ut_binding *identity = &fetch->block->sources->identity;
    if (scored->choice.target == UT_NONE || !identity->fetch)
        return scored->choice.target;
    double id;
    ut_fetch_targets(fetch->block->scratch, identity, "identity", &scored->choice.target, 1, &id);
    ut_halt_if_no_memory(fetch);
    return ut_is_nan(id) || id < 0 || id > 0x1p53 ? ~(uint64_t)scored->place : (uint64_t)id;
}

/* Each candidate waits for an exponential time, shorter for a higher score, and the first to be
 * done wins. That is the Gumbel-max trick: a candidate's luck does not depend on the others. */
double ut_luck(ut_fetcher *fetch, const ut_scored *scored) {
    if (fetch->block->recorded_luck) {
        double recorded = fetch->block->recorded_luck(fetch->block, scored->row, scored->choice);
        if (!ut_is_nan(recorded))
            return recorded;
    }
    uint64_t hash = ut_hash_in(fetch->block->draw[scored->row],
                               ut_block_action(fetch->block, scored->choice.action)->key);
    hash = ut_hash_in(hash, identify(fetch, scored));
    double wait = -logarithm(((double)(int64_t)(hash >> 12) + 0.5) * 0x1p-52);
    return fetch->brain->select == UT_WEIGHTED ? wait : logarithm(wait);
}

static double waiting_time(ut_fetcher *fetch, const ut_scored *scored, float best) {
    double luck = ut_luck(fetch, scored);
    if (fetch->brain->select == UT_WEIGHTED)
        return luck / scored->choice.score;
    return luck + ((double)best - scored->choice.score) / fetch->brain->temperature;
}

static const ut_scored *draw_winner(ut_fetcher *fetch, ut_scored *all, uint32_t count) {
    const ut_brain *brain = fetch->brain;
    bool weighted = brain->select == UT_WEIGHTED;
    if (weighted && brain->top > 0 && brain->top < count && ut_sort_scored(fetch, all, count))
        count = brain->top;
    float best = 0;
    for (uint32_t i = 0; i < count; i++)
        best = all[i].choice.score > best ? all[i].choice.score : best;
    const ut_scored *winner = NULL;
    double shortest = 0;
    for (const ut_scored *scored = all; scored < all + count; scored++) {
        if (weighted && scored->choice.score < best * brain->min_ratio)
            continue;
        double wait = waiting_time(fetch, scored, best);
        if (!winner || wait < shortest || (wait == shortest && is_better(scored, winner))) {
            winner = scored;
            shortest = wait;
        }
    }
    return winner;
}

static const ut_scored *ask_selector(ut_fetcher *fetch, ut_scored *all, uint32_t count) {
    const ut_block *block = fetch->block;
    ut_choice *candidates = ut_or_halt(fetch, ut_take(fetch->arena, count, sizeof *candidates));
    const char **names = ut_or_halt(fetch, ut_take(fetch->arena, count, sizeof *names));
    if (!ut_sort_scored(fetch, all, count))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        candidates[i] = all[i].choice;
        names[i] = ut_block_action(block, all[i].choice.action)->name;
    }
    ut_selection selection = {
        block->agents[all->row], block->scratch->context, candidates, names, count, UT_NONE};
    uint32_t code = block->sources->select(block->sources->select_user, &selection);
    if (code == 0 && (selection.chosen < count || selection.chosen == UT_NONE))
        return selection.chosen < count ? &all[selection.chosen] : NULL;
    ut_fail_row(fetch, &fetch->agents, all->row, UT_FAULT_SELECTOR, "select",
                ut_failed_value(code ? code : UT_CODE_BAD_ANSWER));
    return NULL;
}

/* Groups the candidates by row. Those of a row end at `ends[row]`. */
static ut_scored *group_by_row(ut_fetcher *fetch, uint32_t count, uint32_t *ends) {
    const ut_scored *all = fetch->block->scratch->scored;
    ut_scored *grouped = ut_or_halt(fetch, ut_take(fetch->arena, count, sizeof *grouped));
    memset(ends, 0, (fetch->block->count + 1) * sizeof *ends);
    for (uint32_t i = 0; i < count; i++)
        ends[all[i].row + 1]++;
    for (uint32_t row = 0; row < fetch->block->count; row++)
        ends[row + 1] += ends[row];
    for (uint32_t i = 0; grouped && i < count; i++)
        grouped[ends[all[i].row]++] = all[i];
    return grouped;
}

/* NULL for none. */
static const ut_scored *select_one(ut_fetcher *fetch, ut_scored *all, uint32_t count) {
    switch (fetch->brain->select) {
    case UT_WEIGHTED:
    case UT_SOFTMAX:
        return draw_winner(fetch, all, count);
    case UT_CUSTOM:
        return ask_selector(fetch, all, count);
    case UT_BEST: /* It keeps its best as it goes. */
        break;
    }
    UT_ASSERT(false);
    return NULL;
}

void ut_run_selector(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_block *block = fetch->block;
    uint32_t ends[UT_BLOCK + 1];
    ut_scored *all = group_by_row(fetch, scorer->scored_count, ends);
    fetch->action = NULL;
    ut_scorer_set_agents(scorer, ut_mask_first(block->count));
    for (uint32_t row = 0, first = 0; row < block->count && !fetch->halted; first = ends[row++]) {
        if (first == ends[row] || ut_mask_has(&block->failed, row))
            continue;
        const ut_mark mark = ut_arena_mark(fetch->arena);
        const ut_scored *winner = select_one(fetch, all + first, ends[row] - first);
        ut_block_choose(block, row, winner ? winner->choice : UT_NO_CHOICE);
        ut_arena_rewind(fetch->arena, mark);
    }
}
