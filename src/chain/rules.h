/*
 * What actions need and give, in the form that a search takes. A condition is a fact with a value.
 * Each that some action needs has a bit, so a state is the set of the conditions that hold, and a
 * step adds some and removes their opposites.
 */
#ifndef UT_CHAIN_RULES_H
#define UT_CHAIN_RULES_H

#include "base/mask.h"
#include "base/memory.h"

typedef struct ut_keyed_condition {
    ut_condition condition;
    uint64_t key; /* The fact's name key, since an advert meets other actions only in a world. */
} ut_keyed_condition;

/* Of one action, as declared. */
typedef struct ut_conditions {
    const ut_keyed_condition *needs, *gives;
    uint32_t need_count, give_count;
} ut_conditions;

typedef struct ut_chain_rule {
    const uint64_t *needs, *adds, *removes; /* Sets of conditions. */
    uint32_t action;
} ut_chain_rule;

typedef struct ut_needed {
    const ut_keyed_condition *need;
    uint32_t action; /* The first that needs its fact. */
} ut_needed;

typedef struct ut_chain_rules {
    const ut_chain_rule *items; /* For each action that has conditions, in their order. */
    uint32_t count;
    const uint32_t *by_action; /* Indices of those; or UT_NONE. */
    const ut_needed *needed;   /* By bit. */
    uint32_t needed_count;
    uint32_t words; /* The length of a set. */
} ut_chain_rules;

/* Makes the rules of so many actions, of which those without conditions are NULL. Its result points
 * to them. NULL if memory ran out. */
const ut_chain_rules *ut_make_rules(const ut_conditions *const *actions, uint32_t count,
                                    ut_arena *arena, ut_arena *spare);

/* All that the chains of one purpose can depend on. */
typedef struct ut_relevant {
    const ut_chain_rule *purpose;
    const uint64_t *conditions;
    const ut_chain_rule **steps; /* In their order. */
    uint32_t step_count, words;
    const uint64_t *irreplaceable; /* The purpose's needs that no step adds. */
} ut_relevant;

/* False if memory ran out. */
bool ut_find_relevant(const ut_chain_rules *rules, const ut_chain_rule *purpose, ut_arena *arena,
                      ut_relevant *relevant);

/* Loops over the bits of a set in rising order. `break` does not leave it. */
#define UT_EACH_BIT(bit, set, words)                                                               \
    for (uint32_t bit##_word = 0, (bit) = 0; bit##_word < (words); bit##_word++)                   \
        for (uint64_t bit##_bits = (set)[bit##_word];                                              \
             bit##_bits && ((bit) = bit##_word * 64 + ut_lowest_bit(bit##_bits), true);            \
             bit##_bits &= bit##_bits - 1)

static inline bool ut_is_subset(const uint64_t *part, const uint64_t *whole, uint32_t words) {
    uint64_t outside = part[0] & ~whole[0];
    for (uint32_t w = 1; w < words; w++)
        outside |= part[w] & ~whole[w];
    return outside == 0;
}

static inline bool ut_sets_meet(const uint64_t *a, const uint64_t *b, uint32_t words) {
    uint64_t shared = a[0] & b[0];
    for (uint32_t w = 1; w < words; w++)
        shared |= a[w] & b[w];
    return shared != 0;
}

static inline void ut_add_set(uint64_t *to, const uint64_t *more, uint32_t words) {
    for (uint32_t w = 0; w < words; w++)
        to[w] |= more[w];
}

/* Whether a step adds anything relevant to a state. */
static inline bool ut_gains(const ut_relevant *relevant, const ut_chain_rule *step,
                            const uint64_t *state, uint32_t words) {
    uint64_t gained = step->adds[0] & relevant->conditions[0] & ~state[0];
    for (uint32_t w = 1; w < words; w++)
        gained |= step->adds[w] & relevant->conditions[w] & ~state[w];
    return gained != 0;
}

/* The state after a step, which may be the same array. It keeps only what is relevant. */
static inline void ut_take_chain_step(const ut_relevant *relevant, const ut_chain_rule *step,
                                      const uint64_t *before, uint64_t *after, uint32_t words) {
    for (uint32_t w = 0; w < words; w++)
        after[w] = ((before[w] & ~step->removes[w]) | step->adds[w]) & relevant->conditions[w];
}

#endif
