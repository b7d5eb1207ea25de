/* The lazy path's loop over actions, and the stages that need no target. */
#include "base/strict.h"

#include "single/lazy.h"

#include "kernels/one_row.h"

bool ut_lazy_pass_gates(ut_lazy *lazy, uint32_t first, uint32_t end) {
    float x = 1;
    for (uint32_t i = first; i < end && x > 0; i++)
        if (!ut_lazy_axis(lazy, &lazy->brain->axes[lazy->action->when.items[i].index], &x))
            return false;
    return x > 0;
}

static bool pass_gates(ut_lazy *lazy) {
    return lazy->action->when.count == 0 ||
           ut_lazy_pass_gates(lazy, lazy->shared_gates, lazy->action->when.count);
}

/* Whether a step is a leaf whose input has been fetched. */
static inline bool is_at_hand(const ut_lazy *lazy, const ut_step *step) {
    return step->source == UT_FROM_AGENT && !ut_is_nan(lazy->single->raw[step->input]);
}

static inline float axis_at_hand(const ut_lazy *lazy, const ut_step *step) {
    return ut_unit((lazy->single->raw[step->input] - step->lo) * step->scale);
}

UT_INLINE float score_of_node(const ut_lazy *lazy, const ut_node *node, float x) {
    return node->fold.aggregator == UT_INHERIT
               ? curve_of_row(&node->shape, x)
               : fold_of_row(&node->fold, lazy->values, node->children);
}

bool ut_lazy_score_step(ut_lazy *lazy, const ut_step *step) {
    const ut_node *node = &lazy->action->nodes[step->index];
    float x = node->axis == UT_NONE ? lazy->values[node->children[0]] : 0;
    if (node->axis != UT_NONE && !ut_lazy_axis(lazy, &lazy->brain->axes[node->axis], &x))
        return false;
    lazy->values[step->index] = score_of_node(lazy, node, x);
    return true;
}

/* As ut_prune_before_callback. `*done` has a bit for each node that it has scored ahead of its
 * step. */
static bool cannot_win(ut_lazy *lazy, const ut_step *step, uint32_t *done) {
    const ut_action *action = lazy->action;
    for (; step < action->target_steps.items + action->target_steps.count; step++) {
        const ut_node *node = &action->nodes[step->index];
        if (*done >> step->index & 1)
            continue;
        bool known =
            node->depth == 0 && is_at_hand(lazy, step) && ut_is_agent_callback(lazy->sources, node);
        lazy->values[step->index] =
            known ? curve_of_row(&node->shape, axis_at_hand(lazy, step)) : 1;
        *done |= (uint32_t)known << step->index;
    }
    if (lazy->best.score == 0 && *done == 0 && ut_vetoes(action->fold.aggregator))
        return lazy->vetoed;
    float most = fold_of_row(&action->fold, lazy->values, action->children);
    float bound = most * lazy->weight * UT_BOUND_MARGIN;
    return (most == 0) | ((bound > UT_TINY ? bound : UT_TINY) + lazy->momentum < lazy->best.score);
}

static bool score_agent_terms(ut_lazy *lazy) {
    const ut_action *action = lazy->action;
    const bool vetoes = ut_vetoes(action->fold.aggregator);
    uint32_t done = 0;
    for (uint32_t i = lazy->shared_steps; i < action->agent_steps.count; i++) {
        const ut_step *step = &action->agent_steps.items[i];
        const ut_node *node = &action->nodes[step->index];
        float x = 0;
        if (is_at_hand(lazy, step))
            x = axis_at_hand(lazy, step);
        else if (node->axis == UT_NONE)
            x = lazy->values[node->children[0]];
        else if ((ut_may_spare(lazy->sources, action, step) && cannot_win(lazy, step, &done)) ||
                 !ut_lazy_axis(lazy, &lazy->brain->axes[node->axis], &x))
            return false;
        const float y = done && done >> step->index & 1 ? lazy->values[step->index]
                                                        : score_of_node(lazy, node, x);
        lazy->values[step->index] = y;
        lazy->vetoed |= (y == 0) & step->vetoes & vetoes;
    }
    return true;
}

static bool prune_by_weight(ut_lazy *lazy) {
    return lazy->action->fallback ||
           (lazy->weight > lazy->cutoff && lazy->weight + lazy->momentum >= lazy->best.score);
}

static bool prune_by_fetched_weight(ut_lazy *lazy) {
    return ut_is_constant(lazy->action->weight) || prune_by_weight(lazy);
}

static bool take_fallback(ut_lazy *lazy) {
    if (lazy->action->fallback)
        lazy->best.action = lazy->number;
    return !lazy->action->fallback;
}

static bool prune_by_group(ut_lazy *lazy) {
    return lazy->action->group == UT_NONE || ut_lazy_enter_groups(lazy);
}

static bool fetch_weight(ut_lazy *lazy) {
    return ut_is_constant(lazy->action->weight) || ut_lazy_fetch_weight(lazy);
}

static bool fetch_numbers(ut_lazy *lazy) {
    return !lazy->brain->has_agent_numbers || ut_lazy_fetch_numbers(lazy);
}

static bool run_lazy_agent_stages(ut_lazy *lazy) {
    static const struct {
        UT_AGENT_STAGES(UT_LAZY_STAGE)
    } stages = {.prune_by_fixed_weight = prune_by_weight,
                .prune_by_group = prune_by_group,
                .when = pass_gates,
                .fallback = take_fallback,
                .fetched_weight = fetch_weight,
                .prune_by_fetched_weight = prune_by_fetched_weight,
                .fetched_numbers = fetch_numbers,
                .agent_terms = score_agent_terms};
    return true UT_AGENT_STAGES(UT_RUN_LAZY_STAGE);
}

bool ut_decide_lazily(ut_single *single, ut_choice *choice) {
    const ut_brain *brain = single->sources->brain;
    ut_lazy lazy;
    UT_ASSERT(single->block || ut_needs_no_block(brain));
    lazy.single = single;
    lazy.sources = single->sources;
    lazy.brain = brain;
    lazy.best = UT_NO_CHOICE;
    lazy.failed = false;
    lazy.columns = NULL;
    lazy.peeked_list = UT_NONE;
    lazy.group_momentum = 0;
    lazy.shared_gates = lazy.shared_steps = 0;
    const bool has_groups = brain->group_count > 0;
    if (has_groups)
        ut_lazy_open_groups(&lazy);
    for (uint32_t i = 0; i < brain->action_count && !lazy.failed; i++) {
        if (has_groups && (i = ut_first_unskipped(lazy.skipped, i)) == brain->action_count)
            break;
        lazy.number = brain->order[i];
        const ut_action *action = lazy.action = brain->actions[lazy.number];
        lazy.vetoed = false;
        lazy.weight = action->bound;
        lazy.momentum = lazy.number == single->current ? ut_momentum_of(brain, action) : 0;
        lazy.cutoff = ut_cutoff_of(brain, action);
        if (has_groups)
            ut_lazy_take_up_action(&lazy);
        if (lazy.best.action != UT_NONE &&
            (action->fallback || action->rank != brain->actions[lazy.best.action]->rank ||
             action->bound + brain->most_momentum < lazy.best.score))
            break;
        if (!run_lazy_agent_stages(&lazy))
            continue;
        if (!action->targeted) {
            const float aggregate = action->fold.count > 0
                                        ? fold_of_row(&action->fold, lazy.values, action->children)
                                        : 1;
            ut_lazy_keep_if_best(&lazy, UT_NONE, ut_lazy_score(&lazy, aggregate, lazy.momentum));
        } else if (!lazy.vetoed) {
            ut_lazy_score_targets(&lazy);
        }
    }
    *choice = lazy.best;
    return !lazy.failed;
}
