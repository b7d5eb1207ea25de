/* Random selectors. Each candidate waits for an exponential time, shorter for a higher score, and
 * the first to be done wins. That is the Gumbel-max trick: no candidate's luck depends on
 * another's.
 */
#include "base/strict.h"

#include "select/select.h"

#include "base/hash.h"
#include "fetch/places.h"

#define LN_2 0.6931471805599453

/* The natural logarithm of a positive normal number, within 1e-12, from the series of artanh. */
static double logarithm(double x) {
    const uint64_t root_half = UINT64_C(0x3FE6A09E667F3BCD), one = UINT64_C(0x3FF0000000000000);
    uint64_t moved = ut_bits_of(x) + (one - root_half);
    double mantissa = ut_double_of((moved & ((UINT64_C(1) << 52) - 1)) + root_half);
    double z = (mantissa - 1) / (mantissa + 1), z2 = z * z, z4 = z2 * z2;
    double sum = (1 + z2 * (1.0 / 3)) + z4 * ((1.0 / 5 + z2 * (1.0 / 7)) +
                                              z4 * ((1.0 / 9 + z2 * (1.0 / 11)) + z4 * (1.0 / 13)));
    return 2 * z * sum + (double)((int)(moved >> 52) - 1023) * LN_2;
}

/* Gives what draws know the targets of up to UT_BLOCK candidates by. A point is known by its cell,
 * and any other by what its sources say, or else by its entity. */
static void identify(ut_fetcher *fetch, const ut_scored *all, uint32_t count, uint64_t *keys) {
    const ut_block *block = fetch->block;
    const ut_binding *identity = &block->sources->identity;
    ut_entity targets[UT_BLOCK];
    uint8_t asked[UT_BLOCK];
    uint32_t asked_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ut_choice choice = all[i].choice;
        const ut_placed_grid *grid =
            fetch->brain->space ? ut_grid_of_point(block, choice.action, choice.target) : NULL;
        keys[i] = grid ? UT_FIRST_POINT + (choice.target - grid->grid->first_point) : choice.target;
        targets[asked_count] = choice.target;
        asked[asked_count] = (uint8_t)i;
        asked_count += choice.target != UT_NONE && !grid;
    }
    double ids[UT_BLOCK];
    asked_count = identity->fetch ? asked_count : 0;
    if (asked_count > 0)
        ut_fetch_targets(block->scratch, identity, "identity", targets, asked_count, ids);
    for (uint32_t i = 0; i < asked_count; i++)
        keys[asked[i]] = ut_is_nan(ids[i]) || ids[i] < 0 || ids[i] > 0x1p53
                             ? ~(uint64_t)all[asked[i]].place
                             : (uint64_t)(int64_t)ids[i];
    ut_halt_if_no_memory(fetch);
}

/* Gives up to UT_BLOCK candidates of one agent each a number between 0 and 1. */
static void roll(ut_fetcher *fetch, const ut_scored *all, uint32_t count, double *rolls) {
    const ut_block *block = fetch->block;
    uint64_t keys[UT_BLOCK], of_action = 0;
    /* An action that competes with one target keeps its luck when another becomes its best. */
    const bool by_target = !fetch->brain->per_action;
    if (by_target)
        identify(fetch, all, count, keys);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t action = all[i].choice.action;
        if (i == 0 || action != all[i - 1].choice.action)
            of_action = ut_hash_in(block->draw[all->row], ut_block_action(block, action)->key);
        const uint64_t hash = ut_hash_in(of_action, by_target ? keys[i] : UT_NONE);
        rolls[i] = ((double)(int64_t)(hash >> 12) + 0.5) * 0x1p-52;
    }
}

static double luck_of(const ut_fetcher *fetch, const ut_scored *scored, double rolled) {
    if (fetch->block->recorded_luck) {
        double recorded = fetch->block->recorded_luck(fetch->block, scored->row, scored->choice);
        if (!ut_is_nan(recorded))
            return recorded;
    }
    const double wait = -logarithm(rolled);
    return fetch->brain->select == UT_WEIGHTED ? wait : logarithm(wait);
}

double ut_luck(ut_fetcher *fetch, const ut_scored *scored) {
    double rolled;
    roll(fetch, scored, 1, &rolled);
    return luck_of(fetch, scored, rolled);
}

/* A number that the luck of a roll is not below, and that takes no logarithm. It rules out most of
 * a long list: -ln(roll) is at least 1 - roll, and this leaves a margin for rounding. */
static double least_luck(const ut_fetcher *fetch, double rolled) {
    const double wait = (1 - rolled) * 0.999;
    if (fetch->brain->select == UT_WEIGHTED)
        return wait;
    return (double)((int)(ut_bits_of(wait) >> 52) - 1023) * LN_2;
}

static double waiting_time(const ut_brain *brain, double luck, float score, float best) {
    return brain->select == UT_WEIGHTED ? luck / score
                                        : luck + ((double)best - score) / brain->temperature;
}

/* Moves those that reach a score to the front, and returns how many they are. */
static uint32_t keep_reaching(ut_scored *all, uint32_t count, float least) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (all[i].choice.score >= least)
            all[kept++] = all[i];
    return kept;
}

const ut_scored *ut_draw_winner(ut_fetcher *fetch, ut_scored *all, uint32_t count) {
    const ut_brain *brain = fetch->brain;
    float best = 0;
    for (uint32_t i = 0; i < count; i++)
        best = all[i].choice.score > best ? all[i].choice.score : best;
    if (ut_least_ratio(brain) > 0)
        count = keep_reaching(all, count, best * ut_least_ratio(brain));
    const ut_scored *winner = NULL;
    double shortest = 0, rolls[UT_BLOCK];
    for (uint32_t i = 0; i < count; i++) {
        if (i % UT_BLOCK == 0)
            roll(fetch, all + i, count - i < UT_BLOCK ? count - i : UT_BLOCK, rolls);
        const double rolled = rolls[i % UT_BLOCK];
        const float score = all[i].choice.score;
        if (winner && !fetch->block->recorded_luck &&
            waiting_time(brain, least_luck(fetch, rolled), score, best) > shortest)
            continue;
        const double wait = waiting_time(brain, luck_of(fetch, &all[i], rolled), score, best);
        if (!winner || wait < shortest || (wait == shortest && ut_is_better(&all[i], winner))) {
            winner = &all[i];
            shortest = wait;
        }
    }
    return winner;
}
