/* A solo's walk over the actions, and over the steps that need no target, one number at a time. */
#include "base/strict.h"

#include "single/lazy.h"

#include "kernels/point.h"

bool ut_walker_fail(ut_walker *w, ut_fault_kind kind, const char *name, ut_entity target,
                    double value) {
    w->failed = true;
    w->solo->fault = (ut_fault){.kind = kind,
                                .code = ut_failure_code(value),
                                .name = name,
                                .action = w->action->name,
                                .agent = w->solo->agent,
                                .target = target,
                                .value = value};
    return false;
}

static bool fail(ut_walker *w, ut_fault_kind kind, uint32_t input, double value) {
    return ut_walker_fail(w, kind, w->brain->inputs[input].name, UT_NONE, value);
}

bool ut_walker_fetch(ut_walker *w, uint32_t input) {
    const double *raw = &w->solo->raw[input];
    if (w->vetoed)
        return false;
    ut_solo_ask(w->solo, input);
    return !ut_is_nan(*raw) || fail(w, UT_FAULT_VALUE, input, *raw);
}

static inline bool have_operand(ut_walker *w, ut_operand operand) {
    return ut_is_constant(operand) || ut_walker_have(w, operand.input);
}

bool ut_walker_range(ut_walker *w, const ut_axis *axis, double *lo, double *scale) {
    if (!have_operand(w, axis->lo) || !have_operand(w, axis->hi))
        return false;
    const double hi = ut_solo_operand(w->solo->raw, axis->hi);
    *lo = ut_solo_operand(w->solo->raw, axis->lo);
    if (!ut_is_range(*lo, hi))
        return !w->vetoed && fail(w, UT_FAULT_RANGE, axis->input, 0);
    *scale = 1 / (hi - *lo);
    return true;
}

static bool pass_gates(ut_walker *w) {
    float x = 1;
    for (uint32_t i = 0; i < w->action->when.count && x > 0; i++)
        if (!ut_walker_axis(w, &w->brain->axes[w->action->when.items[i].index], &x))
            return false;
    return x > 0;
}

/* Whether a step is a leaf whose input has been fetched. */
static inline bool is_at_hand(const ut_walker *w, const ut_step *step) {
    return step->source == UT_FROM_AGENT && !ut_is_nan(w->solo->raw[step->input]);
}

static inline float axis_at_hand(const ut_walker *w, const ut_step *step) {
    return ut_unit((w->solo->raw[step->input] - step->lo) * step->scale);
}

/* The rule of bound.c. `*done` has a bit for each node that it has scored ahead of its step. */
static bool is_hopeless(ut_walker *w, const ut_step *step, uint32_t *done) {
    const ut_action *action = w->action;
    for (; step < action->target_steps.items + action->target_steps.count; step++) {
        const ut_node *node = &action->nodes[step->index];
        if (*done >> step->index & 1)
            continue;
        bool known =
            node->depth == 0 && is_at_hand(w, step) && ut_is_agent_callback(w->sources, node);
        w->values[step->index] = known ? curve_point(&node->shape, axis_at_hand(w, step)) : 1;
        *done |= (uint32_t)known << step->index;
    }
    if (w->best.score == 0 && *done == 0 && ut_vetoes(action->fold.aggregator))
        return w->vetoed;
    float most = fold_point(&action->fold, w->values, action->kids);
    float bound = most * w->weight * UT_BOUND_MARGIN;
    return (most == 0) | ((bound > UT_TINY ? bound : UT_TINY) + w->momentum < w->best.score);
}

/* Scores the agent's own nodes. */
static bool run_steps(ut_walker *w) {
    const ut_action *action = w->action;
    const bool vetoes = ut_vetoes(action->fold.aggregator);
    uint32_t done = 0;
    for (uint32_t i = 0; i < action->agent_steps.count; i++) {
        const ut_step *step = &action->agent_steps.items[i];
        const ut_node *node = &action->nodes[step->index];
        float x = 0;
        if (is_at_hand(w, step))
            x = axis_at_hand(w, step);
        else if (node->axis == UT_NONE)
            x = w->values[node->kids[0]];
        else if ((ut_may_spare(w->sources, action, step) && is_hopeless(w, step, &done)) ||
                 !ut_walker_axis(w, &w->brain->axes[node->axis], &x))
            return false;
        const float y = done && done >> step->index & 1 ? w->values[step->index]
                        : node->fold.aggregator == UT_INHERIT
                            ? curve_point(&node->shape, x)
                            : fold_point(&node->fold, w->values, node->kids);
        w->values[step->index] = y;
        w->vetoed |= (y == 0) & step->vetoes & vetoes;
    }
    return true;
}

static bool is_in_the_running(const ut_walker *w) {
    return w->weight > w->action->cutoff && w->weight + w->momentum >= w->best.score;
}

/* As ut_turn_admit: false if the action cannot be for this agent, whatever the target. */
static bool admit(ut_walker *w) {
    const ut_operand weight = w->action->weight;
    w->weight = w->action->bound;
    if (!is_in_the_running(w) || !pass_gates(w) || !have_operand(w, weight))
        return false;
    if (!ut_is_constant(weight)) {
        const double raw = w->solo->raw[weight.input];
        if (raw < 0)
            return fail(w, UT_FAULT_WEIGHT, weight.input, raw);
        w->weight = ut_amount(raw);
        if (!is_in_the_running(w))
            return false;
    }
    return run_steps(w);
}

bool ut_solo_walk(ut_solo *solo, ut_choice *choice) {
    const ut_brain *brain = solo->sources->brain;
    ut_walker w;
    w.solo = solo;
    w.sources = solo->sources;
    w.brain = brain;
    w.best = UT_NO_CHOICE;
    w.failed = false;
    w.columns = NULL;
    w.peeked_list = UT_NONE;
    for (uint32_t i = 0; i < brain->action_count && !w.failed; i++) {
        w.number = brain->order[i];
        const ut_action *action = w.action = &brain->actions[w.number];
        w.vetoed = false;
        w.momentum = w.number == solo->current ? action->momentum : 0;
        if (w.best.action != UT_NONE &&
            (action->fallback || action->rank != brain->actions[w.best.action].rank ||
             action->bound + brain->most_momentum < w.best.score))
            break;
        if (action->fallback) {
            w.best.action = pass_gates(&w) ? w.number : UT_NONE;
        } else if (!admit(&w)) {
            continue;
        } else if (!action->targeted) {
            float aggregate =
                action->fold.count > 0 ? fold_point(&action->fold, w.values, action->kids) : 1;
            float score = ut_weigh_positive(aggregate, w.weight);
            bool stands = (aggregate > 0) & (score > action->cutoff);
            ut_walker_offer(&w, UT_NONE, v_pick(stands, score + w.momentum, 0));
        } else if (!w.vetoed) {
            ut_walk_targets(&w);
        }
    }
    *choice = w.best;
    return !w.failed;
}

void ut_solo_decide(ut_block *block) {
    const ut_sources *sources = block->sources;
    const uint32_t inputs = sources->brain->input_count;
    ut_solo solo;
    solo.sources = sources;
    solo.block = block;
    solo.context = block->scratch->context;
    solo.agent = block->agents[0];
    solo.current = block->current_action[0];
    solo.fault.kind = UT_FAULT_NONE;
    for (uint32_t i = 0; i < inputs; i++)
        solo.raw[i] = ut_unread();
    if (sources->brain->sweep)
        ut_solo_read(&solo);
    else if (sources->preload)
        sources->preload_one(sources->user, solo.context, solo.agent, solo.raw);
    block->work->preloaded = true; /* Preloading now would overwrite what the walk fetches. */
    const ut_mark mark = ut_arena_mark(&block->scratch->pass_arena);
    ut_choice choice;
    const bool decided =
        (sources->brain->sweep && ut_solo_sweep(&solo, &choice)) || ut_solo_walk(&solo, &choice);
    ut_arena_rewind(&block->scratch->pass_arena, mark);
    ut_block_choose(block, 0, decided ? choice : UT_NO_CHOICE);
    if (solo.fault.kind != UT_FAULT_NONE)
        ut_block_fail(block, 0, &solo.fault);
}

/* Nothing is asked of the block afterwards, so it has no columns, and can be on the stack. */
void ut_solo_decide_once(ut_scratch *scratch, const ut_sources *sources, ut_entity agent,
                         ut_choice *choice) {
    const ut_mark mark = ut_arena_mark(&scratch->block_arena);
    ut_choice current = *choice;
    ut_workspace work;
    ut_block block;
    work.raw = NULL;
    work.memo = (ut_memo){0};
    work.lists = NULL;
    block.scratch = scratch;
    block.sources = sources;
    block.count = 1;
    block.agents = &agent;
    block.current_action = &current.action;
    block.current_target = &current.target;
    block.history = NULL;
    block.retain = false;
    block.action = &choice->action;
    block.target = &choice->target;
    block.score = &choice->score;
    block.failed = (ut_mask){{0}};
    block.faults = NULL;
    block.work = &work;
    ut_solo_decide(&block);
    ut_arena_rewind(&scratch->block_arena, mark);
}
