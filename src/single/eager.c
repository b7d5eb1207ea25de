#include "base/strict.h"

#include "single/single.h"

#include "fetch/values.h"
#include "kernels/scalar.h"

/* Outside a world nothing has ever stopped, and nothing has been running for any time. */
static double timeless(const ut_brain_input *input) {
    return input->kind == UT_INPUT_SINCE ? UT_INFINITY : 0;
}

/* An axis before it is clamped, or NaN if its range is unusable. */
static inline double stretched(const ut_axis *axis, double value, const double *raw) {
    if (axis->fixed)
        return (value - axis->lo.value) * axis->scale;
    double lo = ut_solo_operand(raw, axis->lo), hi = ut_solo_operand(raw, axis->hi);
    return ut_is_range(lo, hi) ? (value - lo) * (1 / (hi - lo)) : ut_unread();
}

void ut_solo_fetch(ut_solo *solo, uint32_t index) {
    const ut_brain_input *input = &solo->sources->brain->inputs[index];
    const ut_binding *binding = &solo->sources->inputs[index];
    const ut_block *block = solo->block;
    const ut_entity none = UT_NONE;
    const uint8_t row = 0;
    double *raw = &solo->raw[index];
    if (input->kind != UT_INPUT_HOST)
        *raw = timeless(input);
    else if (block && input->of == UT_OF_CONTEXT)
        ut_fetch_targets(block->scratch, binding, input->name, NULL, 1, raw);
    else if (block && input->of == UT_OF_PAIR)
        ut_fetch_pairs(block, solo->sources, index, &row, &none, 1, raw);
    else
        ut_binding_read(
            binding, &(ut_request){input->name, 1, input->of == UT_OF_CONTEXT ? NULL : &solo->agent,
                                   input->of == UT_OF_PAIR ? &none : NULL, raw, solo->context});
    if (block && block->work->raw && input->column != UT_NONE) {
        block->work->raw[(size_t)input->column * block->work->width] = *raw;
        ut_mask_add(&block->work->have[input->column], 0);
    }
}

void ut_solo_read(ut_solo *solo) {
    const ut_sources *sources = solo->sources;
    for (uint32_t i = 0; i < sources->brain->input_count; i++)
        if (!sources->inputs[i].fetch && sources->brain->inputs[i].uses > 0)
            ut_solo_fetch(solo, i);
    if (sources->preload)
        sources->preload_one(sources->user, solo->context, solo->agent, solo->raw);
}

static bool normalise_all(const ut_brain *brain, const double *raw, float *values) {
    if (brain->sweep->ranges)
        return brain->light_kernels->units(raw, brain->sweep->ranges, brain->axis_count, values);
    double stretch[UT_SOLO_INPUTS];
    for (uint32_t a = 0; a < brain->axis_count; a++)
        stretch[a] = stretched(&brain->axes[a], raw[brain->axes[a].input], raw);
    return brain->light_kernels->units(stretch, NULL, brain->axis_count, values);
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
    brain->light_kernels->sweep(sweep->stripes, sweep->stripe_count, values);
    brain->light_kernels->conclude(&sweep->finals, values,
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
