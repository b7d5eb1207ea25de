/* Orders an action's work: gates first, then leaves from the cheapest, with each aggregate as soon
 * as its terms are known, so that a veto comes as early as it can. */
#include "base/strict.h"

#include "compile/compile.h"

#include "base/sort.h"

typedef struct job {
    double cost;
    ut_step step;
    bool per_target;
} job;

static bool goes_before(const void *left, const void *right) {
    const job *a = left, *b = right;
    return a->per_target != b->per_target ? b->per_target : a->cost < b->cost;
}

static job job_on_axis(const ut_compiler *compiler, const ut_action *action, uint32_t axis,
                       ut_step step) {
    const ut_brain_input *input = &compiler->inputs[compiler->axes[axis].input];
    const ut_axis *own = &compiler->axes[axis];
    const bool is_host = input->kind == UT_INPUT_HOST;
    step.source = !own->fixed                            ? UT_FROM_OTHER
                  : input->kind == UT_INPUT_DISTANCE     ? UT_FROM_DISTANCE
                  : is_host && input->of == UT_OF_TARGET ? UT_FROM_TARGET
                  : is_host && input->of != UT_OF_PAIR   ? UT_FROM_AGENT
                                                         : UT_FROM_OTHER;
    step.input = own->input;
    step.lo = own->lo.value;
    step.scale = own->scale;
    return (job){input->cost, step, action->targeted && ut_needs_target(input->of)};
}

static bool compile_gates(ut_compiler *compiler, const ut_action *action, const uint32_t *inputs,
                          uint32_t count, ut_steps *gates) {
    job *jobs = ut_take(compiler->spare, count, sizeof *jobs);
    ut_step *steps = ut_take(&compiler->brain->arena, count, sizeof *steps);
    if (!jobs || !steps)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t axis = ut_compile_axis(compiler, inputs[i], NULL);
        if (axis == UT_NONE)
            return false;
        jobs[i] = job_on_axis(compiler, action, axis,
                              (ut_step){.kind = UT_STEP_GATE, .index = axis, .vetoes = true});
        jobs[i].per_target = false;
    }
    if (!ut_sort(compiler->spare, jobs, count, sizeof *jobs, goes_before))
        return false;
    for (uint32_t i = 0; i < count; i++)
        steps[i] = jobs[i].step;
    *gates = (ut_steps){steps, count};
    return true;
}

typedef struct lineage {
    uint32_t parent, waiting;
    bool vetoes, per_target;
} lineage;

static void trace_lineage(const ut_action *action, lineage *tree) {
    for (uint32_t i = 0; i < action->fold.count; i++)
        tree[action->kids[i]] = (lineage){.parent = UT_NONE, .vetoes = true};
    for (uint32_t n = 0; n < action->node_count; n++) {
        const ut_fold *fold = &action->nodes[n].fold;
        bool vetoes = tree[n].vetoes && ut_vetoes(fold->aggregator);
        tree[n].waiting = fold->count;
        for (uint32_t i = 0; i < fold->count; i++)
            tree[action->nodes[n].kids[i]] = (lineage){.parent = n, .vetoes = vetoes};
    }
}

static uint32_t list_jobs(const ut_compiler *compiler, const ut_action *action, const lineage *tree,
                          job *jobs) {
    uint32_t count = 0;
    for (uint32_t n = 0; n < action->node_count; n++)
        if (action->nodes[n].axis != UT_NONE)
            jobs[count++] =
                job_on_axis(compiler, action, action->nodes[n].axis,
                            (ut_step){.kind = UT_STEP_NODE, .index = n, .vetoes = tree[n].vetoes});
    if (action->has_effects && action->constant_effects)
        jobs[count++] =
            (job){compiler->goal_cost, {.kind = UT_STEP_EFFECTS, .vetoes = true}, false};
    return count;
}

static void lay_out(ut_action *action, lineage *tree, const job *jobs, uint32_t job_count,
                    ut_step *steps) {
    uint32_t count = 0, of_agent = 0;
    for (const job *next = jobs; next < jobs + job_count; next++) {
        steps[count++] = next->step;
        for (uint32_t n = next->step.index; next->step.kind == UT_STEP_NODE;) {
            tree[n].per_target = next->per_target;
            n = tree[n].parent;
            if (n == UT_NONE || --tree[n].waiting > 0)
                break;
            steps[count++] = (ut_step){.kind = UT_STEP_NODE, .index = n, .vetoes = tree[n].vetoes};
        }
        of_agent = next->per_target ? of_agent : count;
    }
    action->agent_steps = (ut_steps){steps, of_agent};
    action->target_steps = (ut_steps){steps + of_agent, count - of_agent};
}

bool ut_compile_steps(ut_compiler *compiler, const ut_action_def *def, ut_action *action) {
    if (!compile_gates(compiler, action, def->when, def->when_count, &action->when) ||
        !compile_gates(compiler, action, def->filter, def->filter_count, &action->filter))
        return false;
    ut_arena *arena = &compiler->brain->arena;
    ut_mark mark = ut_arena_mark(compiler->spare);
    uint32_t most = action->node_count + 1;
    lineage *tree = ut_take_zeroed(compiler->spare, most, sizeof *tree);
    job *jobs = ut_take(compiler->spare, most, sizeof *jobs);
    ut_step *steps = ut_take(arena, most, sizeof *steps);
    uint32_t *exports = ut_take(arena, action->targeted ? most : 0, sizeof *exports);
    if (!tree || !jobs || !steps || !exports)
        return false;
    trace_lineage(action, tree);
    uint32_t job_count = list_jobs(compiler, action, tree, jobs);
    if (!ut_sort(compiler->spare, jobs, job_count, sizeof *jobs, goes_before))
        return false;
    lay_out(action, tree, jobs, job_count, steps);
    for (uint32_t n = 0; action->targeted && n < action->node_count; n++)
        if (!tree[n].per_target && (tree[n].parent == UT_NONE || tree[tree[n].parent].per_target))
            exports[action->export_count++] = n;
    action->exports = exports;
    ut_arena_rewind(compiler->spare, mark);
    return true;
}
