/* Works out what follows from all of a brain's actions together, such as their order. */
#include "base/strict.h"

#include "base/sort.h"
#include "compile/compile.h"

/* Blocks are smaller where each agent needs much memory: in a huge brain, or where something is
 * kept for every pair of an agent and a target. */
enum { HUGE_BRAIN = 4096, LONG_SHORTLIST = 256, SMALL_BLOCK = 32 };

typedef struct numbered_action {
    const ut_action *action;
    uint32_t number;
} numbered_action;

static bool is_ordered_sooner(const void *left, const void *right) {
    const ut_action *a = ((const numbered_action *)left)->action,
                    *b = ((const numbered_action *)right)->action;
    if (a->means || b->means)
        return !a->means;
    if (a->fallback || b->fallback)
        return !a->fallback;
    return ut_is_scored_sooner(a, b);
}

static bool compile_order(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    const uint32_t count = brain->action_count;
    numbered_action *sorted = ut_take(compiler->spare, count, sizeof *sorted);
    uint32_t *order = ut_take(compiler->spare, count, sizeof *order);
    if (!sorted || !order)
        return false;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (numbered_action){brain->actions[i], i};
    if (!ut_sort(compiler->spare, sorted, count, sizeof *sorted, is_ordered_sooner))
        return false;
    for (uint32_t i = 0; i < count; i++)
        order[i] = sorted[i].number;
    brain->order = ut_keep_array(compiler, order, count * sizeof *order, brain->order);
    return brain->order != NULL;
}

static uint32_t choose_block_size(const ut_brain *brain) {
    const uint32_t kept = ut_longest_shortlist(brain);
    bool small = brain->column_count + brain->axis_count > HUGE_BRAIN ||
                 (brain->targeted && (kept == 0 || kept > LONG_SHORTLIST));
    for (uint32_t i = 0; i < brain->action_count; i++)
        small = small || brain->actions[i]->node_count > HUGE_BRAIN;
    for (const ut_brain_input *in = brain->inputs; in < brain->inputs + brain->input_count; in++)
        small = small || (brain->targeted && in->kind == UT_INPUT_HOST && in->of == UT_OF_PAIR &&
                          in->uses > 1);
    return small ? SMALL_BLOCK : UT_BLOCK;
}

static bool is_large(const ut_brain *brain) {
    bool large = brain->input_count > UT_SINGLE_INPUTS || brain->group_count > UT_SINGLE_GROUPS ||
                 brain->shared_score_count > UT_SINGLE_NODES ||
                 (brain->group_count > 0 && ut_order_words(brain) > UT_SINGLE_ORDER_WORDS);
    for (uint32_t i = 0; i < brain->action_count; i++)
        large = large || brain->actions[i]->node_count > UT_SINGLE_NODES;
    return large;
}

static float find_most_momentum(const ut_brain *brain) {
    float most = brain->adverts ? brain->momentum : 0;
    for (uint32_t i = 0; i < brain->action_count; i++) {
        const float momentum = ut_group_momentum_of(brain, brain->actions[i]) +
                               ut_momentum_of(brain, brain->actions[i]);
        most = momentum > most ? momentum : most;
    }
    return most;
}

static bool has_agent_numbers(ut_features features) {
    const uint64_t varying = UT_HAS(cutoff) | UT_HAS(brain_cutoff) | UT_HAS(momentum) |
                             UT_HAS(brain_momentum) | UT_HAS(within);
    return (features.varying & varying) != 0 ||
           (features.used & (UT_HAS(fade) | UT_HAS(brain_fade) | UT_HAS(group_momentum))) != 0;
}

bool ut_complete_brain(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    brain->most_momentum = find_most_momentum(brain);
    brain->has_agent_numbers = has_agent_numbers(brain->features);
    brain->block_size = choose_block_size(brain);
    brain->features.used |= is_large(brain) ? UT_HAS(large) : 0;
    return compile_order(compiler) && ut_compile_members(compiler) &&
           ut_compile_eager_layout(compiler);
}
