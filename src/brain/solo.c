#include "base/strict.h"

#include "brain/solo.h"

#include "kernels/point.h"

static double end_of(const double *raw, ut_operand end) {
    return ut_is_constant(end) ? end.value : raw[end.input];
}

/* Outside a world nothing has ever stopped, and nothing has been running for any time. */
static double timeless(const ut_brain_input *input) {
    return input->kind == UT_INPUT_SINCE ? UT_INFINITY : 0;
}

/* An axis before it is clamped, or NaN if its range is unusable. */
static inline double stretched(const ut_axis *axis, double value, const double *raw) {
    if (axis->fixed)
        return (value - axis->lo.value) * axis->scale;
    double lo = end_of(raw, axis->lo), hi = end_of(raw, axis->hi);
    return ut_is_range(lo, hi) ? (value - lo) * (1 / (hi - lo)) : ut_unread();
}

static void ask(ut_solo *solo, uint32_t index) {
    const ut_brain_input *input = &solo->sources->brain->inputs[index];
    const ut_entity none = UT_NONE;
    ut_request request = {input->name,
                          1,
                          input->of == UT_OF_CONTEXT ? NULL : &solo->agent,
                          input->of == UT_OF_PAIR ? &none : NULL,
                          &solo->raw[index],
                          solo->context};
    if (input->kind == UT_INPUT_HOST)
        ut_binding_read(&solo->sources->inputs[index], &request);
    else
        solo->raw[index] = timeless(input);
}

static void preload(ut_solo *solo) {
    const ut_sources *sources = solo->sources;
    const ut_brain *brain = sources->brain;
    double raw[UT_SOLO_INPUTS + UT_LANES];
    ut_mask have[UT_SOLO_INPUTS];
    memset(raw, 0, (brain->column_count + UT_LANES) * sizeof *raw);
    memset(have, 0, brain->column_count * sizeof *have);
    sources->preload(sources->user, &(ut_preload){&solo->agent, 1, raw, 1, have, solo->context});
    for (uint32_t column = 0; column < brain->column_count; column++)
        if (ut_mask_has(&have[column], 0))
            solo->raw[brain->column_inputs[column]] = raw[column];
}

void ut_solo_read(ut_solo *solo) {
    const ut_sources *sources = solo->sources;
    for (uint32_t i = 0; i < sources->brain->input_count; i++)
        if (!sources->inputs[i].fetch && sources->brain->inputs[i].uses > 0)
            ask(solo, i);
    if (sources->preload)
        preload(solo);
}

static bool normalise_all(const ut_brain *brain, const double *raw, float *values) {
    if (brain->sweep->ranges)
        return brain->kernels->units(raw, brain->sweep->ranges, brain->axis_count, values);
    double stretch[UT_SOLO_INPUTS];
    for (uint32_t a = 0; a < brain->axis_count; a++)
        stretch[a] = stretched(&brain->axes[a], raw[brain->axes[a].input], raw);
    return brain->kernels->units(stretch, NULL, brain->axis_count, values);
}

static bool read_weights(const ut_brain *brain, const double *raw, float *weights) {
    memcpy(weights, brain->sweep->weights, ut_padded(brain->action_count) * sizeof *weights);
    for (uint32_t i = 0; i < brain->action_count; i++) {
        uint32_t input = brain->actions[i].weight.input;
        if (input == UT_NONE || brain->actions[i].fallback)
            continue;
        if (ut_is_nan(raw[input]) || raw[input] < 0)
            return false;
        weights[i] = ut_amount(raw[input]);
    }
    return true;
}

static uint64_t key_of(uint64_t key, float score) {
    uint64_t bits = bits_of(score);
    return (key | bits << 16) & (0 - (uint64_t)(bits != 0));
}

bool ut_solo_sweep(const ut_solo *solo, ut_choice *choice) {
    const ut_brain *brain = solo->sources->brain;
    const ut_sweep *sweep = brain->sweep;
    _Alignas(64) float values[UT_SWEEP_VALUES], weights[UT_SWEEP_ACTIONS], scores[UT_SWEEP_ACTIONS];
    if (!sweep || !normalise_all(brain, solo->raw, values) ||
        (sweep->has_weight_inputs && !read_weights(brain, solo->raw, weights)))
        return false;
    brain->kernels->sweep(sweep->stripes, sweep->stripe_count, values);
    brain->kernels->conclude(&sweep->finals, values,
                             sweep->has_weight_inputs ? weights : sweep->weights, scores);
    uint64_t best = 0;
    uint32_t current = solo->current;
    if (current < brain->action_count && !brain->actions[current].fallback)
        best = key_of(
            sweep->keys[current],
            v_pick(scores[current] > 0, scores[current] + brain->actions[current].momentum, 0));
    for (uint32_t i = 0; i < brain->action_count; i++) {
        uint64_t key = key_of(sweep->keys[i], scores[i]);
        best = key > best ? key : best;
    }
    *choice = (ut_choice){best ? UINT16_MAX - (uint32_t)(best & UINT16_MAX) : UT_NONE, UT_NONE,
                          best >> 48 ? float_of((uint32_t)(best >> 16)) : 0};
    return true;
}

typedef struct walk {
    ut_solo *solo;
    const ut_brain *brain;
    const ut_action *action;
    bool vetoed; /* Looked at only before a fetch, since the branch is hard to predict. */
    bool failed;
    float values[UT_SOLO_NODES];
} walk;

static bool fail(walk *w, ut_fault_kind kind, uint32_t input, double value) {
    w->failed = true;
    w->solo->fault = (ut_fault){kind,
                                ut_failure_code(value),
                                w->brain->inputs[input].name,
                                w->action->name,
                                w->solo->agent,
                                UT_NONE,
                                value};
    return false;
}

static bool fetch(walk *w, uint32_t index) {
    const double *raw = &w->solo->raw[index];
    if (w->vetoed)
        return false;
    if (ut_failure_code(*raw) == UT_CODE_UNREAD)
        ask(w->solo, index);
    return !ut_is_nan(*raw) || fail(w, UT_FAULT_VALUE, index, *raw);
}

/* False if the action is over: it was vetoed, or the input failed. */
static inline bool have(walk *w, uint32_t input) {
    return input == UT_NONE || !ut_is_nan(w->solo->raw[input]) || fetch(w, input);
}

static inline bool read_axis(walk *w, uint32_t index, float *x) {
    const ut_axis *axis = &w->brain->axes[index];
    const double *raw = w->solo->raw;
    if (!have(w, axis->input) ||
        (!axis->fixed && !(have(w, axis->lo.input) && have(w, axis->hi.input))))
        return false;
    double stretch = stretched(axis, raw[axis->input], raw);
    *x = ut_unit(stretch);
    return axis->fixed || !ut_is_nan(stretch) ||
           (!w->vetoed && fail(w, UT_FAULT_RANGE, axis->input, 0));
}

static bool pass_gates(walk *w) {
    float x = 1;
    for (uint32_t i = 0; i < w->action->when.count && x > 0; i++)
        if (!read_axis(w, w->action->when.items[i].index, &x))
            return false;
    return x > 0;
}

/* What an action must do to stay in the running. */
typedef struct stakes {
    float weight, momentum, best;
} stakes;

/* Scores a leaf whose callback has been asked. */
static inline float score_known(const walk *w, const ut_node *leaf) {
    const ut_axis *axis = &w->brain->axes[leaf->axis];
    return curve_point(&leaf->shape,
                       ut_unit((w->solo->raw[axis->input] - axis->lo.value) * axis->scale));
}

/* The rule of bound.c. `*done` has a bit for each node that it has scored ahead of its step. */
static bool is_hopeless(walk *w, const ut_step *step, stakes at_stake, uint32_t *done) {
    const ut_action *action = w->action;
    for (; step < action->agent_steps.items + action->agent_steps.count; step++) {
        const ut_node *node = &action->nodes[step->index];
        if (*done >> step->index & 1)
            continue;
        bool known = node->depth == 0 && ut_is_agent_callback(w->solo->sources, node) &&
                     !ut_is_nan(w->solo->raw[node->lazy_input]);
        w->values[step->index] = known ? score_known(w, node) : 1;
        *done |= (uint32_t)known << step->index;
    }
    if (at_stake.best == 0 && *done == 0 && ut_vetoes(action->fold.aggregator))
        return w->vetoed;
    float most = fold_point(&action->fold, w->values, action->kids);
    float bound = most * at_stake.weight * UT_BOUND_MARGIN;
    return (most == 0) | ((bound > UT_TINY ? bound : UT_TINY) + at_stake.momentum < at_stake.best);
}

static float aggregate(walk *w, stakes at_stake) {
    const ut_action *action = w->action;
    const bool vetoes = ut_vetoes(action->fold.aggregator);
    uint32_t done = 0;
    for (uint32_t i = 0; i < action->agent_steps.count; i++) {
        const ut_step *step = &action->agent_steps.items[i];
        const ut_node *node = &action->nodes[step->index];
        float x = 0, y;
        if (node->lazy_input != UT_NONE && ut_is_nan(w->solo->raw[node->lazy_input]) &&
            ut_may_spare(w->solo->sources, action, step) && is_hopeless(w, step, at_stake, &done))
            return 0;
        if (done && done >> step->index & 1)
            y = w->values[step->index];
        else if (node->axis != UT_NONE && !read_axis(w, node->axis, &x))
            return 0;
        else if (node->fold.aggregator != UT_INHERIT)
            y = fold_point(&node->fold, w->values, node->kids);
        else
            y = curve_point(&node->shape, node->axis != UT_NONE ? x : w->values[node->kids[0]]);
        w->values[step->index] = y;
        w->vetoed |= (y == 0) & step->vetoes & vetoes;
    }
    return action->fold.count > 0 ? fold_point(&action->fold, w->values, action->kids) : 1;
}

/* With momentum; or 0 if it is vetoed or cannot reach `best`. */
static float score_action(walk *w, float momentum, float best) {
    const ut_action *action = w->action;
    float weight = action->bound;
    if (weight <= action->cutoff || weight + momentum < best || !pass_gates(w) ||
        !have(w, action->weight.input))
        return 0;
    if (!ut_is_constant(action->weight)) {
        double raw = w->solo->raw[action->weight.input];
        if (raw < 0)
            fail(w, UT_FAULT_WEIGHT, action->weight.input, raw);
        weight = ut_amount(raw);
        if (weight <= action->cutoff || weight + momentum < best)
            return 0;
    }
    float score = ut_weigh_one(aggregate(w, (stakes){weight, momentum, best}), weight);
    return score > action->cutoff ? score + momentum : 0;
}

bool ut_solo_walk(ut_solo *solo, ut_choice *choice) {
    const ut_brain *brain = solo->sources->brain;
    walk w;
    w.solo = solo;
    w.brain = brain;
    w.failed = false;
    ut_choice best = {UT_NONE, UT_NONE, 0};
    for (uint32_t i = 0; i < brain->action_count && !w.failed; i++) {
        uint32_t number = brain->order[i];
        const ut_action *action = w.action = &brain->actions[number];
        w.vetoed = false;
        if (best.action != UT_NONE &&
            (action->fallback || action->rank != brain->actions[best.action].rank ||
             action->bound + brain->most_momentum < best.score))
            break;
        if (action->fallback) {
            best.action = pass_gates(&w) ? number : UT_NONE;
            continue;
        }
        float score = score_action(&w, number == solo->current ? action->momentum : 0, best.score);
        bool wins =
            (score > best.score) | ((score == best.score) & (score > 0) & (number < best.action));
        best.action = wins ? number : best.action;
        best.score = wins ? score : best.score;
    }
    *choice = best;
    return !w.failed;
}
