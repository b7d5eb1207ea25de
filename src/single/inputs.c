/* The raw values of one agent, for inputs that need no target. */
#include "single/single.h"

#include "fetch/values.h"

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
