/* Decisions without a world. */
#include "decide/decide.h"

#include "base/hash.h"
#include "single/single.h"

static ut_block *open_block(ut_scratch *scratch, const ut_sources *sources, const ut_query *query,
                            uint32_t first, uint32_t count) {
    ut_entity numbered[UT_BLOCK];
    numbered[0] = 0;
    for (uint32_t i = 0, base = query->first + first; !query->agents && i < count; i++)
        numbered[i] = base + i;
    ut_block *block =
        ut_block_open(scratch, sources, query->agents ? query->agents + first : numbered, count);
    if (block && query->current) {
        const ut_choice *current = query->current + first;
        uint32_t *restrict actions = block->current_action, *restrict targets =
                                                                block->current_target;
        for (size_t i = 0; i < count; i++) {
            actions[i] = current[i].action;
            targets[i] = current[i].target;
        }
        for (size_t i = 0; block->current_group && i < count; i++)
            block->current_group[i] = ut_group_of(sources->brain, actions[i]);
    }
    for (uint32_t i = 0; block && block->draw && i < count; i++)
        block->draw[i] = ut_hash_in(ut_mix(query->seed), query->draw + first + i);
    return block;
}

static ut_status begin_call(const char *caller, const ut_sources *sources, ut_scratch *scratch,
                            const ut_query *query, bool has_result, ut_error *error) {
    if (!sources || !scratch || !query || !has_result) {
        ut_fail(error, UT_BAD_ARGUMENT, "%s: only the error may be NULL", caller);
        return UT_BAD_ARGUMENT;
    }
    if (sources->brain->offered)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "%s: this brain's actions are for objects to advertise", caller);
    UT_RETURN_UNLESS_OK(ut_sources_check(sources, error));
    if (!ut_call_begin(scratch, query->context))
        return ut_fail(error, UT_BUSY, "%s: the scratch is in use; give this call its own", caller);
    scratch->strict = true;
    return UT_OK;
}

static ut_status begin_one(const char *caller, const ut_sources *sources, ut_scratch *scratch,
                           const ut_query *query, bool has_result, ut_error *error) {
    if (query && query->count != 1) {
        ut_fail(error, UT_BAD_ARGUMENT, "%s: the query must have one agent, not %lu", caller,
                (unsigned long)query->count);
        return UT_BAD_ARGUMENT;
    }
    return begin_call(caller, sources, scratch, query, has_result, error);
}

static bool is_sound(const ut_scratch *scratch) {
    return scratch->fault.kind == UT_FAULT_NONE && !ut_memory_ran_out(scratch);
}

static ut_status end_call(ut_scratch *scratch, ut_error *error) {
    ut_call_end(scratch);
    if (ut_memory_ran_out(scratch))
        return ut_out_of_memory(error);
    return is_sound(scratch) ? UT_OK : ut_fault_describe(&scratch->fault, true, error);
}

/* Up to about this many agents, a scorer costs more than deciding for each alone. */
static bool are_few(const ut_brain *brain, uint32_t count) {
    return ut_single_handles(brain, false) &&
           count <= (!brain->targeted                        ? 12
                     : brain->features.used & UT_HAS(within) ? 1
                                                             : 2);
}

static void decide_singly(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                          ut_choice *choices) {
    for (uint32_t i = 0; i < query->count; i++) {
        ut_choice choice = query->current ? query->current[i] : UT_NO_CHOICE;
        ut_single_decide(scratch, sources, query->agents ? query->agents[i] : query->first + i,
                         &choice);
        if (!is_sound(scratch))
            return;
        choices[i] = choice;
    }
}

static void decide_block(ut_block *block, ut_decide_fn *decide) {
    if (decide)
        decide(block);
    else
        ut_block_decide(block, ut_mask_first(block->count));
}

static void decide_blocks(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                          ut_decide_fn *decide, ut_choice *choices) {
    const uint32_t size = sources->brain->block_size;
    for (uint32_t first = 0, count; first < query->count; first += count) {
        count = query->count - first < size ? query->count - first : size;
        ut_block *block = open_block(scratch, sources, query, first, count);
        if (block)
            decide_block(block, decide);
        if (!block || !is_sound(scratch))
            return;
        const ut_block decided = *block; /* Which no store can change. */
        for (size_t row = 0; row < count; row++)
            choices[first + row] = ut_block_choice(&decided, (uint32_t)row);
        ut_block_close(block);
    }
}

ut_status ut_decide_through(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                            ut_decide_fn *decide, ut_choice *choices, ut_error *error) {
    UT_RETURN_UNLESS_OK(begin_call("ut_decide", sources, scratch, query,
                                   choices || (query && query->count == 0), error));
    if (!decide && are_few(sources->brain, query->count))
        decide_singly(sources, scratch, query, choices);
    else
        decide_blocks(sources, scratch, query, decide, choices);
    return end_call(scratch, error);
}

ut_status ut_decide(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                    ut_choice *choices, ut_error *error) {
    return ut_decide_through(sources, scratch, query, NULL, choices, error);
}

ut_status ut_top(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                 uint32_t limit, const ut_choice **candidates, uint32_t *count, ut_error *error) {
    UT_RETURN_UNLESS_OK(begin_one("ut_top", sources, scratch, query, candidates && count, error));
    ut_block *block = open_block(scratch, sources, query, 0, 1);
    *count = 0;
    *candidates = block ? ut_block_top(block, query->per_action, count) : NULL;
    *count = limit > 0 && limit < *count ? limit : *count;
    return end_call(scratch, error);
}

ut_status ut_find_plan(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                       ut_plan *plan, ut_error *error) {
    UT_RETURN_UNLESS_OK(begin_one("ut_find_plan", sources, scratch, query, plan != NULL, error));
    ut_block *block = open_block(scratch, sources, query, 0, 1);
    if (block)
        ut_block_decide(block, ut_mask_first(1));
    *plan = block && is_sound(scratch) ? ut_block_plan(block) : (ut_plan){0};
    return end_call(scratch, error);
}

ut_status ut_explain_through(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                             ut_decide_fn *decide, ut_report *report, ut_error *error) {
    UT_RETURN_UNLESS_OK(begin_one("ut_explain", sources, scratch, query, report != NULL, error));
    *report = (ut_report){.choice = UT_NO_CHOICE};
    ut_block *block = open_block(scratch, sources, query, 0, 1);
    if (block) {
        block->retain = true;
        decide_block(block, decide);
        if (is_sound(scratch))
            ut_block_explain(block, false, report);
    }
    return end_call(scratch, error);
}

ut_status ut_explain(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                     ut_report *report, ut_error *error) {
    return ut_explain_through(sources, scratch, query, NULL, report, error);
}
