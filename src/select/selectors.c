/* Chooses among the candidates that compete. */
#include "base/strict.h"

#include "base/hash.h"
#include "base/sort.h"
#include "score/scorer.h"

static void collect(ut_pass *pass, const ut_rows *rows, const float *score) {
    ut_block *block = pass->block;
    ut_scratch *scratch = block->scratch;
    if (!ut_arena_reserve(&scratch->call_arena, (void *)&scratch->offers, &scratch->offer_capacity,
                          (size_t)pass->offer_count + rows->count, sizeof(ut_offer))) {
        pass->halted = true;
        return;
    }
    UT_EACH_ROW (i, rows->live) {
        uint32_t row = ut_block_row(rows, i), place = rows->places ? rows->places[i] : rows->place;
        scratch->offers[pass->offer_count++] =
            (ut_offer){{pass->turn.number, ut_row_target(rows, i), score[i]}, row, place};
        block->action[row] = pass->turn.number; /* This rank has a candidate. */
    }
}

static inline bool goes_before(float score, uint32_t action, uint32_t place, float other_score,
                               uint32_t other_action, uint32_t other_place) {
    return ut_beats(score, action, other_score, other_action) ||
           (score == other_score && action == other_action && place < other_place);
}

static inline void challenge(const ut_leaders *leaders, uint32_t agent, ut_choice choice,
                             uint32_t place) {
    if (choice.score < leaders->score[agent] ||
        (choice.score == leaders->score[agent] &&
         !goes_before(choice.score, choice.action, place, leaders->score[agent],
                      leaders->action[agent], leaders->place[agent])))
        return;
    leaders->score[agent] = choice.score;
    leaders->action[agent] = choice.action;
    leaders->target[agent] = choice.target;
    leaders->place[agent] = place;
}

void ut_offer_scores(ut_pass *pass, ut_rows *rows, const float *score) {
    if (pass->collects) {
        collect(pass, rows, score);
        return;
    }
    pass->has_leaders = true;
    const ut_leaders leaders = pass->leaders; /* Which no store can change. */
    const uint32_t number = pass->turn.number;
    if (rows->targets) {
        const ut_rows pairs = *rows;
        UT_EACH_ROW (i, pairs.live)
            challenge(&leaders, pairs.from[i], (ut_choice){number, pairs.targets[i], score[i]},
                      pairs.places[i]);
        return;
    }
    /* Most of a long list beats no one, which is quicker to find out than to act on. */
    if (rows->place > 0)
        pass->kernels->reach(ut_varying(score), ut_varying(leaders.score), rows->count,
                             &rows->live);
    pass->kernels->lead(&(ut_bid){score, number, rows->target, rows->place, pass->brain->targeted},
                        &leaders, rows->count, &rows->live);
    UT_EACH_ROW (tie, rows->live)
        challenge(&leaders, tie, (ut_choice){number, rows->target, score[tie]}, rows->place);
}

static bool is_better(const void *left, const void *right) {
    const ut_offer *a = left, *b = right;
    return goes_before(a->choice.score, a->choice.action, a->place, b->choice.score,
                       b->choice.action, b->place);
}

bool ut_sort_offers(ut_pass *pass, ut_offer *offers, uint32_t count) {
    pass->halted = pass->halted || !ut_sort(pass->arena, offers, count, sizeof *offers, is_better);
    return !pass->halted;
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
static uint64_t identify(ut_pass *pass, const ut_offer *offer) {
    const ut_binding *identity = &pass->block->sources->identity;
    if (offer->choice.target == UT_NONE || !identity->fetch)
        return offer->choice.target;
    double id;
    ut_fetch_targets(pass->block->scratch, identity, "identity", &offer->choice.target, 1, &id);
    ut_halt_if_starved(pass);
    return ut_is_nan(id) || id < 0 || id > 0x1p53 ? ~(uint64_t)offer->place : (uint64_t)id;
}

/* Each candidate waits for an exponential time, shorter for a higher score, and the first to be
 * done wins. That is the Gumbel-max trick: a candidate's luck does not depend on the others. */
double ut_luck(ut_pass *pass, const ut_offer *offer) {
    if (pass->block->recorded_luck) {
        double recorded = pass->block->recorded_luck(pass->block, offer->row, offer->choice);
        if (!ut_is_nan(recorded))
            return recorded;
    }
    uint64_t hash = ut_hash_in(pass->block->draw[offer->row],
                               ut_block_action(pass->block, offer->choice.action)->key);
    hash = ut_hash_in(hash, identify(pass, offer));
    double wait = -logarithm(((double)(int64_t)(hash >> 12) + 0.5) * 0x1p-52);
    return pass->brain->select == UT_WEIGHTED ? wait : logarithm(wait);
}

static double waiting_time(ut_pass *pass, const ut_offer *offer, float best) {
    double luck = ut_luck(pass, offer);
    if (pass->brain->select == UT_WEIGHTED)
        return luck / offer->choice.score;
    return luck + ((double)best - offer->choice.score) / pass->brain->temperature;
}

static const ut_offer *draw(ut_pass *pass, ut_offer *offers, uint32_t count) {
    const ut_brain *brain = pass->brain;
    bool weighted = brain->select == UT_WEIGHTED;
    if (weighted && brain->top > 0 && brain->top < count && ut_sort_offers(pass, offers, count))
        count = brain->top;
    float best = 0;
    for (uint32_t i = 0; i < count; i++)
        best = offers[i].choice.score > best ? offers[i].choice.score : best;
    const ut_offer *winner = NULL;
    double shortest = 0;
    for (const ut_offer *offer = offers; offer < offers + count; offer++) {
        if (weighted && offer->choice.score < best * brain->min_ratio)
            continue;
        double wait = waiting_time(pass, offer, best);
        if (!winner || wait < shortest || (wait == shortest && is_better(offer, winner))) {
            winner = offer;
            shortest = wait;
        }
    }
    return winner;
}

static const ut_offer *ask_selector(ut_pass *pass, ut_offer *offers, uint32_t count) {
    const ut_block *block = pass->block;
    ut_choice *candidates = ut_or_halt(pass, ut_take(pass->arena, count, sizeof *candidates));
    const char **names = ut_or_halt(pass, ut_take(pass->arena, count, sizeof *names));
    if (!ut_sort_offers(pass, offers, count))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        candidates[i] = offers[i].choice;
        names[i] = ut_block_action(block, offers[i].choice.action)->name;
    }
    ut_selection selection = {
        block->agents[offers->row], block->scratch->context, candidates, names, count, UT_NONE};
    uint32_t code = block->sources->select(block->sources->select_user, &selection);
    if (code == 0 && (selection.chosen < count || selection.chosen == UT_NONE))
        return selection.chosen < count ? &offers[selection.chosen] : NULL;
    ut_fail_row(pass, &pass->agents, offers->row, UT_FAULT_SELECTOR, "select",
                ut_failed_value(code ? code : UT_CODE_BAD_ANSWER));
    return NULL;
}

/* Groups the offers by row. Those of a row end at `ends[row]`. */
static ut_offer *group_offers(ut_pass *pass, uint32_t *ends) {
    const ut_offer *offers = pass->block->scratch->offers;
    ut_offer *grouped = ut_or_halt(pass, ut_take(pass->arena, pass->offer_count, sizeof *grouped));
    memset(ends, 0, (pass->block->count + 1) * sizeof *ends);
    for (uint32_t i = 0; i < pass->offer_count; i++)
        ends[offers[i].row + 1]++;
    for (uint32_t row = 0; row < pass->block->count; row++)
        ends[row + 1] += ends[row];
    for (uint32_t i = 0; grouped && i < pass->offer_count; i++)
        grouped[ends[offers[i].row]++] = offers[i];
    return grouped;
}

void ut_select(ut_pass *pass) {
    ut_block *block = pass->block;
    uint32_t ends[UT_BLOCK + 1];
    ut_offer *offers = group_offers(pass, ends);
    pass->turn.action = NULL;
    ut_pass_pack(pass, ut_mask_first(block->count));
    for (uint32_t row = 0, first = 0; row < block->count && !pass->halted; first = ends[row++]) {
        if (first == ends[row] || ut_mask_has(&block->failed, row))
            continue;
        ut_mark mark = ut_arena_mark(pass->arena);
        const ut_offer *winner = pass->brain->select == UT_CUSTOM
                                     ? ask_selector(pass, offers + first, ends[row] - first)
                                     : draw(pass, offers + first, ends[row] - first);
        ut_block_choose(block, row, winner ? winner->choice : UT_NO_CHOICE);
        ut_arena_rewind(pass->arena, mark);
    }
}
