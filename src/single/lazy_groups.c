/* The lazy path's form of score/groups.c, and of the numbers that a group or an input changes. */
#include "base/strict.h"

#include "single/lazy.h"

#include "define/groups.h"

enum { UNKNOWN, OPEN, CLOSED };

void ut_lazy_open_groups(ut_lazy *lazy) {
    const ut_block *block = lazy->single->block;
    const ut_brain *brain = lazy->brain;
    lazy->current_group = block && block->history ? block->current_group[0]
                                                  : ut_group_of(brain, lazy->single->current);
    memset(lazy->group_states, UNKNOWN, brain->group_count);
    memset(lazy->skipped, 0, ut_order_words(brain) * sizeof *lazy->skipped);
}

static bool work_out_group(ut_lazy *lazy, const ut_group *group) {
    if (!ut_lazy_pass_gates(lazy, group->gates.first, group->gates.end))
        return false;
    for (uint32_t i = group->steps.first; i < group->steps.end; i++) {
        const ut_step *step = &lazy->action->agent_steps.items[i];
        if (!ut_lazy_score_step(lazy, step))
            return false;
        const float score = lazy->values[step->index];
        if (score == 0 && step->vetoes && group->vetoes)
            return false;
        lazy->shared_scores[group->first_score + i - group->steps.first] = score;
    }
    return true;
}

static bool enter_lazy_group(ut_lazy *lazy, uint32_t index) {
    const ut_group *group = &lazy->brain->groups[index];
    const ut_action *action = lazy->action;
    if (lazy->group_states[index] == UNKNOWN)
        lazy->group_states[index] = work_out_group(lazy, group) ? OPEN : CLOSED;
    if (lazy->group_states[index] == CLOSED) {
        ut_skip_members(lazy->brain, index, lazy->skipped);
        return false;
    }
    bool has_zero = false;
    for (uint32_t i = group->steps.first; i < group->steps.end; i++) {
        const uint32_t node = action->agent_steps.items[i].index;
        lazy->values[node] = lazy->shared_scores[group->first_score + i - group->steps.first];
        has_zero |= (lazy->values[node] == 0) & (action->nodes[node].depth == 0);
    }
    return !has_zero || !ut_vetoes(action->fold.aggregator);
}

bool ut_lazy_enter_groups(ut_lazy *lazy) {
    const ut_group *inner = &lazy->brain->groups[lazy->action->group];
    for (uint32_t depth = 0; depth <= inner->depth; depth++)
        if (!enter_lazy_group(lazy, inner->nesting[depth]))
            return false;
    lazy->shared_gates = inner->gates.end;
    lazy->shared_steps = inner->steps.end;
    return true;
}

void ut_lazy_take_up_action(ut_lazy *lazy) {
    lazy->group_momentum = 0;
    lazy->shared_gates = lazy->shared_steps = 0;
    if (lazy->action->group == UT_NONE)
        return;
    const ut_group *inner = &lazy->brain->groups[lazy->action->group];
    const uint32_t outermost = ut_outermost_with_momentum(lazy->brain, inner);
    if (outermost != UT_NONE && ut_is_in_group(lazy->brain, lazy->current_group, outermost))
        lazy->momentum = inner->total_momentum + ut_momentum_of(lazy->brain, lazy->action);
}

static bool fetch_lazy_number(ut_lazy *lazy, ut_operand operand, ut_fault_kind kind,
                              double *number) {
    if (!ut_is_constant(operand) && !ut_lazy_have(lazy, operand.input))
        return false;
    *number = ut_single_operand(lazy->single->raw, operand);
    return ut_amount_fault(kind, *number) == UT_FAULT_NONE ||
           ut_lazy_fail(lazy, kind, lazy->brain->inputs[operand.input].name, UT_NONE, *number);
}

static bool add_lazy_amount(ut_lazy *lazy, ut_operand operand, ut_fault_kind kind, float *sum) {
    double number;
    if (!fetch_lazy_number(lazy, operand, kind, &number))
        return false;
    *sum += ut_amount(number);
    return true;
}

bool ut_lazy_fetch_weight(ut_lazy *lazy) {
    const ut_action *action = lazy->action;
    double product = 1, weight = 0;
    for (uint32_t i = 0; i < action->weight_count; i++) {
        if (!fetch_lazy_number(lazy, action->weights[i], UT_FAULT_WEIGHT, &weight))
            return false;
        product = ut_times_weight(product, weight);
    }
    if (action->weight_count == 0 &&
        !fetch_lazy_number(lazy, action->weight, UT_FAULT_WEIGHT, &product))
        return false;
    lazy->weight = ut_amount(product);
    return true;
}

bool ut_lazy_fetch_numbers(ut_lazy *lazy) {
    const ut_brain *brain = lazy->brain;
    const ut_action *action = lazy->action;
    const ut_operand cutoff = {lazy->cutoff, ut_cutoff_input(brain, action)};
    const ut_operand own = {ut_momentum_of(brain, action), ut_momentum_input(brain, action)};
    lazy->cutoff = 0;
    if (!add_lazy_amount(lazy, cutoff, UT_FAULT_CUTOFF, &lazy->cutoff))
        return false;
    const ut_group *inner = action->group == UT_NONE ? NULL : &brain->groups[action->group];
    for (uint32_t depth = 0; inner && depth <= inner->depth; depth++) {
        const ut_group *group = &brain->groups[inner->nesting[depth]];
        if (ut_is_in_group(brain, lazy->current_group, inner->nesting[depth]) &&
            !add_lazy_amount(lazy, (ut_operand){group->momentum, group->varies.momentum},
                             UT_FAULT_MOMENTUM, &lazy->group_momentum))
            return false;
    }
    lazy->momentum = lazy->group_momentum;
    return lazy->number != lazy->single->current ||
           add_lazy_amount(lazy, own, UT_FAULT_MOMENTUM, &lazy->momentum);
}
