/* The raw values of one agent, for inputs that need no target. */
#include "base/strict.h"

#include "single/lazy.h"

void ut_single_fetch(ut_single *single, uint32_t index) {
    const ut_brain_input *input = &single->sources->brain->inputs[index];
    const ut_binding *binding = &single->sources->inputs[index];
    const ut_block *block = single->block;
    const ut_entity none = UT_NONE;
    const uint8_t row = 0;
    double *raw = &single->raw[index];
    if (input->kind != UT_INPUT_HOST) /* A timer, and there is no world. */
        *raw = input->kind == UT_INPUT_SINCE ? UT_SINCE_NEVER : 0;
    else if (block && input->of == UT_OF_CONTEXT)
        ut_fetch_targets(block->scratch, binding, input->name, NULL, 1, raw);
    else if (block && input->of == UT_OF_PAIR)
        ut_fetch_pairs(block, single->sources, index, &row, &none, 1, raw);
    else
        ut_binding_read(binding, &(ut_request){input->name, 1,
                                               input->of == UT_OF_CONTEXT ? NULL : &single->agent,
                                               input->of == UT_OF_PAIR ? &none : NULL, raw,
                                               single->context});
    if (block && block->cache->raw && input->column != UT_NONE) {
        block->cache->raw[(size_t)input->column * block->cache->width] = *raw;
        ut_mask_add(&block->cache->have[input->column], 0);
    }
}

void ut_single_read(ut_single *single) {
    const ut_sources *sources = single->sources;
    for (uint32_t i = 0; i < sources->brain->input_count; i++)
        if (!sources->inputs[i].fetch && sources->brain->inputs[i].uses > 0)
            ut_single_fetch(single, i);
    if (sources->preload)
        sources->preload_one(sources->user, single->context, single->agent, single->raw);
}

bool ut_lazy_fail(ut_lazy *lazy, ut_fault_kind kind, const char *name, ut_entity target,
                  double value) {
    lazy->failed = true;
    lazy->single->fault = (ut_fault){.kind = kind,
                                     .code = ut_failure_code(value),
                                     .name = name,
                                     .action = lazy->action->name,
                                     .agent = lazy->single->agent,
                                     .target = target,
                                     .value = value};
    return false;
}

static bool fail_on_input(ut_lazy *lazy, ut_fault_kind kind, uint32_t input, double value) {
    return ut_lazy_fail(lazy, kind, lazy->brain->inputs[input].name, UT_NONE, value);
}

bool ut_lazy_fetch(ut_lazy *lazy, uint32_t input) {
    const double *raw = &lazy->single->raw[input];
    if (lazy->vetoed)
        return false;
    ut_single_ask(lazy->single, input);
    return !ut_is_nan(*raw) || fail_on_input(lazy, UT_FAULT_VALUE, input, *raw);
}

static inline bool have_operand(ut_lazy *lazy, ut_operand operand) {
    return ut_is_constant(operand) || ut_lazy_have(lazy, operand.input);
}

bool ut_lazy_range(ut_lazy *lazy, const ut_axis *axis, double *lo, double *scale) {
    if (!have_operand(lazy, axis->lo) || !have_operand(lazy, axis->hi))
        return false;
    const double hi = ut_single_operand(lazy->single->raw, axis->hi);
    *lo = ut_single_operand(lazy->single->raw, axis->lo);
    if (!ut_is_range(*lo, hi))
        return !lazy->vetoed && fail_on_input(lazy, UT_FAULT_RANGE, axis->input, 0);
    *scale = 1 / (hi - *lo);
    return true;
}
