#include "base/strict.h"

#include "single/single.h"

#include "kernels/scalar.h"

/* An axis before it is clamped, or NaN if its range is unusable. */
static inline double unclamped_axis(const ut_axis *axis, double value, const double *raw) {
    if (axis->fixed)
        return (value - axis->lo.value) * axis->scale;
    double lo = ut_single_operand(raw, axis->lo), hi = ut_single_operand(raw, axis->hi);
    return ut_is_range(lo, hi) ? (value - lo) * (1 / (hi - lo)) : ut_unread();
}

/* False if one is NaN. */
static bool normalise_inputs(const ut_brain *brain, const double *raw, float *values) {
    bool sound = true;
    for (uint32_t a = 0; a < brain->axis_count; a++) {
        const double x = unclamped_axis(&brain->axes[a], raw[brain->axes[a].input], raw);
        sound &= !ut_is_nan(x);
        values[a] = ut_unit(x);
    }
    values[brain->axis_count] = 1;
    return sound;
}

static bool read_weights(const ut_brain *brain, const double *raw, float *weights) {
    memcpy(weights, brain->eager->weights, ut_padded(brain->action_count) * sizeof *weights);
    for (uint32_t i = 0; i < brain->action_count; i++) {
        uint32_t input = brain->actions[i]->weight.input;
        if (input == UT_NONE || brain->actions[i]->fallback)
            continue;
        if (ut_amount_fault(UT_FAULT_WEIGHT, raw[input]) != UT_FAULT_NONE)
            return false;
        weights[i] = ut_amount(raw[input]);
    }
    return true;
}

static uint64_t choice_key(uint64_t key, float score) {
    uint64_t bits = bits_of(score);
    return (key | bits << 16) & (0 - (uint64_t)(bits != 0));
}

static bool is_closed_group(const ut_brain *brain, const ut_group *group, const float *axes) {
    const ut_action *action = brain->actions[group->last_action];
    for (uint32_t i = group->gates.first; i < group->gates.end; i++)
        if (axes[action->when.items[i].index] == 0)
            return true;
    for (uint32_t i = group->steps.first; group->vetoes && i < group->steps.end; i++) {
        const ut_step *step = &action->agent_steps.items[i];
        const ut_node *node = &action->nodes[step->index];
        if (step->vetoes && node->axis != UT_NONE &&
            ut_curve_at(&node->shape, axes[node->axis]) == 0)
            return true;
    }
    return false;
}

/* Lazily a closed group costs nothing, but any other action about four times as much. In a small
 * brain, finding out costs more than it can save. */
static bool is_cheaper_lazily(const ut_brain *brain, const float *axes) {
    enum { LAZY_COST = 4, FEW_ACTIONS = 16 };
    bool is_closed[UT_SINGLE_GROUPS];
    uint32_t open = brain->action_count;
    for (uint32_t g = 0; brain->action_count > FEW_ACTIONS && g < brain->group_count; g++) {
        const ut_group *group = &brain->groups[g];
        const bool is_in_closed = group->parent != UT_NONE && is_closed[group->parent];
        is_closed[g] = is_in_closed || is_closed_group(brain, group, axes);
        open -= is_closed[g] && !is_in_closed ? group->action_count : 0;
    }
    return open * LAZY_COST < brain->action_count;
}

/* Each action's score without momentum, and in `values` each node's. */
static inline bool score_eagerly(const ut_single *single, bool may_decline, float *values,
                                 float *scores) {
    const ut_brain *brain = single->sources->brain;
    const ut_eager_layout *eager = brain->eager;
    _Alignas(64) float weights[UT_EAGER_ACTIONS];
    if (!eager || !normalise_inputs(brain, single->raw, values) ||
        (may_decline && brain->group_count > 0 && is_cheaper_lazily(brain, values)) ||
        (eager->has_weight_inputs && !read_weights(brain, single->raw, weights)))
        return false;
    brain->light_kernels->score_vectors(eager->vectors, eager->vector_count, values);
    brain->light_kernels->score_actions(
        &eager->actions, values, eager->has_weight_inputs ? weights : eager->weights, scores);
    return true;
}

static inline float with_momentum(const ut_brain *brain, uint32_t action, float score) {
    return v_pick(score > 0, score + ut_momentum_of(brain, brain->actions[action]), 0);
}

bool ut_score_all_eagerly(const ut_single *single, float *all) {
    const ut_brain *brain = single->sources->brain;
    _Alignas(64) float values[UT_EAGER_VALUES], scores[UT_EAGER_ACTIONS];
    if (!score_eagerly(single, false, values, scores))
        return false;
    const ut_action_lanes *lanes = &brain->eager->actions;
    for (uint32_t i = 0; i < brain->action_count; i++)
        all[i] = lanes->gates && values[lanes->from + lanes->gates[i]] == 0 ? UT_GATE_CLOSED
                 : i == single->current ? with_momentum(brain, i, scores[i])
                                        : scores[i];
    return true;
}

bool ut_decide_eagerly(const ut_single *single, ut_choice *choice) {
    const ut_brain *brain = single->sources->brain;
    const ut_eager_layout *eager = brain->eager;
    _Alignas(64) float values[UT_EAGER_VALUES], scores[UT_EAGER_ACTIONS];
    if (!score_eagerly(single, true, values, scores))
        return false;
    uint64_t best = 0;
    uint32_t current = single->current;
    if (current < brain->action_count && !brain->actions[current]->fallback)
        best = choice_key(eager->keys[current], with_momentum(brain, current, scores[current]));
    for (uint32_t i = 0; i < brain->action_count; i++) {
        uint64_t key = choice_key(eager->keys[i], scores[i]);
        best = key > best ? key : best;
    }
    *choice = (ut_choice){best ? UINT16_MAX - (uint32_t)(best & UINT16_MAX) : UT_NONE, UT_NONE,
                          best >> 48 ? float_of((uint32_t)(best >> 16)) : 0};
    return true;
}
