#include "chain/rules.h"

#include "base/memo.h"

typedef struct rule_maker {
    ut_chain_rules *rules;
    ut_needed *needed;
    ut_memo bits; /* By fact and value, from 1. */
    ut_arena *spare;
} rule_maker;

/* UT_NONE if no action needs it. */
static uint32_t bit_of(const rule_maker *maker, uint64_t fact, bool value) {
    return ut_memo_has(&maker->bits, fact, value)
               ? (uint32_t)ut_memo_slot(&maker->bits, fact, value)->value.index - 1
               : UT_NONE;
}

static bool number_needs(rule_maker *maker, const ut_conditions *action, uint32_t number,
                         uint32_t *capacity) {
    uint32_t *count = &maker->rules->needed_count;
    for (const ut_keyed_condition *need = action->needs; need < action->needs + action->need_count;
         need++) {
        const uint32_t opposite = bit_of(maker, need->key, !need->condition.value);
        const uint32_t place =
            ut_memo_number(&maker->bits, maker->spare, need->key, need->condition.value);
        if (!place || !ut_arena_reserve(maker->spare, (void *)&maker->needed, capacity, place,
                                        sizeof *maker->needed))
            return false;
        if (place > *count)
            maker->needed[(*count)++] =
                (ut_needed){need, opposite == UT_NONE ? number : maker->needed[opposite].action};
    }
    return true;
}

static void fill_set(const rule_maker *maker, const ut_keyed_condition *conditions, uint32_t count,
                     bool opposite, uint64_t *set) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t bit =
            bit_of(maker, conditions[i].key, conditions[i].condition.value != opposite);
        if (bit != UT_NONE)
            ut_set_bit(set, bit, true);
    }
}

static ut_chain_rule make_rule(const rule_maker *maker, const ut_conditions *action,
                               uint32_t number, uint64_t *sets) {
    uint64_t *adds = sets + maker->rules->words, *removes = adds + maker->rules->words;
    fill_set(maker, action->needs, action->need_count, false, sets);
    fill_set(maker, action->gives, action->give_count, false, adds);
    fill_set(maker, action->gives, action->give_count, true, removes);
    return (ut_chain_rule){sets, adds, removes, number};
}

const ut_chain_rules *ut_make_rules(const ut_conditions *const *actions, uint32_t count,
                                    ut_arena *arena, ut_arena *spare) {
    ut_chain_rules *rules = ut_take_zeroed(arena, 1, sizeof *rules);
    rule_maker maker = {.rules = rules, .spare = spare};
    for (uint32_t i = 0, capacity = 0; rules && i < count; i++) {
        if (actions[i] && !number_needs(&maker, actions[i], i, &capacity))
            return NULL;
        rules->count += actions[i] != NULL;
    }
    if (!rules)
        return NULL;
    rules->words = rules->needed_count > 64 ? (rules->needed_count + 63) / 64 : 1;
    const size_t rule_words = (size_t)3 * rules->words;
    ut_chain_rule *items = ut_take(arena, rules->count, sizeof *items);
    uint32_t *by_action = ut_take(arena, count, sizeof *by_action);
    uint64_t *sets = ut_take_zeroed(arena, rules->count, rule_words * sizeof *sets);
    rules->items = items;
    rules->by_action = by_action;
    rules->needed = ut_take_copy(arena, maker.needed, rules->needed_count, sizeof *maker.needed);
    if (!items || !by_action || !sets || !rules->needed)
        return NULL;
    for (uint32_t i = 0, made = 0; i < count; i++) {
        by_action[i] = actions[i] ? made++ : UT_NONE;
        if (actions[i])
            items[made - 1] = make_rule(&maker, actions[i], i, sets + (made - 1) * rule_words);
    }
    return rules;
}

/* A purpose is no step of its own, since its needs would be met by then. */
bool ut_find_relevant(const ut_chain_rules *rules, const ut_chain_rule *purpose, ut_arena *arena,
                      ut_relevant *relevant) {
    const uint32_t words = rules->words;
    uint64_t *conditions = ut_take(arena, words, 2 * sizeof *conditions);
    const ut_chain_rule **steps = ut_take(arena, rules->count, sizeof(ut_chain_rule *));
    if (!conditions || !steps)
        return false;
    uint64_t *irreplaceable = conditions + words;
    uint32_t count = 0;
    for (uint32_t w = 0; w < words; w++)
        conditions[w] = irreplaceable[w] = purpose->needs[w];
    for (uint32_t before = UT_NONE; before != count;) {
        before = count;
        count = 0;
        for (const ut_chain_rule *step = rules->items; step < rules->items + rules->count; step++) {
            if (step == purpose || !ut_sets_meet(step->adds, conditions, words))
                continue;
            steps[count++] = step;
            for (uint32_t w = 0; w < words; w++) {
                conditions[w] |= step->needs[w];
                irreplaceable[w] &= ~step->adds[w];
            }
        }
    }
    *relevant = (ut_relevant){purpose, conditions, steps, count, words, irreplaceable};
    return true;
}
