/* Orders an action's work: gates first, then leaves from the cheapest, with each aggregate as soon
 * as its terms are known, so that a veto comes as early as it can. What a group can work out once
 * for all its actions goes before the rest. The search for a chain goes after all that does not
 * need its cost. */
#include "base/strict.h"

#include "compile/compile.h"

#include "base/sort.h"
#include "define/groups.h"

typedef struct costed_step {
    double cost;
    ut_step step;
    bool per_target;
    uint32_t sharer; /* The depth of the group that works it out, or UT_NONE. */
} costed_step;

/* Above that of any input. */
#define NEEDS_COST (2 * UT_MAX_NUMBER)
#define NEEDS_STEP                                                                                 \
    ((costed_step){NEEDS_COST, {.kind = UT_STEP_NEEDS, .vetoes = true}, false, UT_NONE})

static bool is_cheaper(const void *left, const void *right) {
    const costed_step *a = left, *b = right;
    if (a->per_target != b->per_target)
        return b->per_target;
    return a->sharer != b->sharer ? a->sharer < b->sharer : a->cost < b->cost;
}

static bool is_own_since(const ut_compiler *compiler, uint32_t input) {
    return input != UT_NONE && ut_asks_action(&compiler->inputs[input]);
}

/* Whether an agent has one value of an axis, whatever the action and the target. */
static bool is_sharable(const ut_compiler *compiler, uint32_t index) {
    const ut_axis *axis = &compiler->axes[index];
    return !ut_needs_target(axis->of) && compiler->inputs[axis->input].kind != UT_INPUT_PLAN_COST &&
           !is_own_since(compiler, axis->input) && !is_own_since(compiler, axis->lo.input) &&
           !is_own_since(compiler, axis->hi.input);
}

/* The depth of the group from which an action has one of its `when` gates, or UT_NONE. */
static uint32_t sharer_of_gate(const ut_action_def *def, uint32_t place) {
    const ut_action_def *nesting[UT_DEEPEST_NESTING];
    for (uint32_t depth = 0, count = ut_nesting_of(def, nesting) - 1; depth < count; depth++) {
        if (place < nesting[depth]->when_count)
            return depth;
        place -= nesting[depth]->when_count;
    }
    return UT_NONE;
}

/* Notes that a group's run of an action's steps now reaches that far, as its inner groups' do. */
static void extend_runs(ut_compiler *compiler, const ut_action *action, uint32_t sharer,
                        uint32_t end, bool of_gates) {
    for (uint32_t g = action->group; g != UT_NONE && compiler->groups[g].depth >= sharer;
         g = compiler->groups[g].parent) {
        ut_group *group = &compiler->groups[g];
        ut_run *run = of_gates ? &group->gates : &group->steps;
        run->first = group->depth > sharer ? end : run->first;
        run->end = end;
    }
}

static costed_step step_on_axis(const ut_compiler *compiler, const ut_action *action, uint32_t axis,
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
    return (costed_step){input->kind == UT_INPUT_PLAN_COST ? 2 * NEEDS_COST : input->cost, step,
                         action->targeted && ut_needs_target(own->of), UT_NONE};
}

static bool compile_gates(ut_compiler *compiler, const ut_action_def *def, ut_action *action,
                          bool is_filter) {
    const uint32_t *inputs = is_filter ? def->filter : def->when;
    uint32_t count = is_filter ? def->filter_count : def->when_count;
    const bool may_plan = action->is_purpose && !is_filter;
    costed_step *leaves = ut_take(compiler->spare, count + may_plan, sizeof *leaves);
    ut_step *steps = ut_take(&compiler->brain->arena, count + may_plan, sizeof *steps);
    bool plans_now = action->fallback; /* It goes no further than its gates. */
    if (!leaves || !steps)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t axis = ut_compile_axis(compiler, inputs[i], NULL);
        if (axis == UT_NONE)
            return false;
        leaves[i] = step_on_axis(compiler, action, axis,
                                 (ut_step){.kind = UT_STEP_GATE, .index = axis, .vetoes = true});
        leaves[i].per_target = false;
        if (!is_filter && is_sharable(compiler, axis))
            leaves[i].sharer = sharer_of_gate(def, i);
        plans_now |= leaves[i].cost > NEEDS_COST;
    }
    if (may_plan && plans_now)
        leaves[count++] = NEEDS_STEP;
    if (!ut_sort(compiler->spare, leaves, count, sizeof *leaves, is_cheaper))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        steps[i] = leaves[i].step;
        extend_runs(compiler, action, leaves[i].sharer, i + 1, true);
    }
    *(is_filter ? &action->filter : &action->when) = (ut_steps){steps, count};
    return true;
}

typedef struct tree_node {
    uint32_t parent, waiting, sharer;
    bool vetoes, per_target;
} tree_node;

static void link_parents(const ut_action *action, tree_node *tree) {
    for (uint32_t i = 0; i < action->fold.count; i++)
        tree[action->children[i]] = (tree_node){.parent = UT_NONE, .vetoes = true};
    for (uint32_t n = 0; n < action->node_count; n++) {
        const ut_fold *fold = &action->nodes[n].fold;
        bool vetoes = tree[n].vetoes && ut_vetoes(fold->aggregator);
        tree[n].waiting = fold->count;
        for (uint32_t i = 0; i < fold->count; i++)
            tree[action->nodes[n].children[i]] = (tree_node){.parent = n, .vetoes = vetoes};
    }
}

/* A group works out those of its terms in which every leaf is sharable. */
static void find_sharers(const ut_compiler *compiler, const ut_action *action, tree_node *tree) {
    for (uint32_t term = 0; term < action->fold.count; term++) {
        const uint32_t first = action->children[term];
        const uint32_t end =
            term + 1 < action->fold.count ? action->children[term + 1] : action->node_count;
        const ut_group *group = ut_group_of_term(compiler->brain, action, term);
        for (uint32_t n = first; group && n < end; n++)
            if (action->nodes[n].axis != UT_NONE && !is_sharable(compiler, action->nodes[n].axis))
                group = NULL;
        for (uint32_t n = first; n < end; n++)
            tree[n].sharer = group ? group->depth : UT_NONE;
    }
}

static uint32_t list_leaves(const ut_compiler *compiler, const ut_action *action,
                            const tree_node *tree, costed_step *leaves) {
    uint32_t count = 0;
    for (uint32_t n = 0; n < action->node_count; n++) {
        if (action->nodes[n].axis == UT_NONE)
            continue;
        leaves[count] =
            step_on_axis(compiler, action, action->nodes[n].axis,
                         (ut_step){.kind = UT_STEP_NODE, .index = n, .vetoes = tree[n].vetoes});
        leaves[count++].sharer = tree[n].sharer;
    }
    if (action->has_effects && action->constant_effects)
        leaves[count++] = (costed_step){
            compiler->goal_cost, {.kind = UT_STEP_EFFECTS, .vetoes = true}, false, UT_NONE};
    if (action->is_purpose)
        leaves[count++] = NEEDS_STEP;
    return count;
}

static void order_steps(ut_compiler *compiler, ut_action *action, tree_node *tree,
                        const costed_step *leaves, uint32_t leaf_count, ut_step *steps) {
    uint32_t count = 0, of_agent = 0;
    for (const costed_step *next = leaves; next < leaves + leaf_count; next++) {
        steps[count++] = next->step;
        for (uint32_t n = next->step.index; next->step.kind == UT_STEP_NODE;) {
            tree[n].per_target = next->per_target;
            n = tree[n].parent;
            if (n == UT_NONE || --tree[n].waiting > 0)
                break;
            steps[count++] = (ut_step){.kind = UT_STEP_NODE, .index = n, .vetoes = tree[n].vetoes};
        }
        of_agent = next->per_target ? of_agent : count;
        extend_runs(compiler, action, next->sharer, count, false);
    }
    action->agent_steps = (ut_steps){steps, of_agent};
    action->target_steps = (ut_steps){steps + of_agent, count - of_agent};
}

bool ut_compile_steps(ut_compiler *compiler, const ut_action_def *def, ut_action *action) {
    if (!compile_gates(compiler, def, action, false) || !compile_gates(compiler, def, action, true))
        return false;
    ut_arena *arena = &compiler->brain->arena;
    ut_mark mark = ut_arena_mark(compiler->spare);
    uint32_t most = action->node_count + 1 + action->is_purpose;
    tree_node *tree = ut_take_zeroed(compiler->spare, most, sizeof *tree);
    costed_step *leaves = ut_take(compiler->spare, most, sizeof *leaves);
    ut_step *steps = ut_take(arena, most, sizeof *steps);
    uint32_t *agent_nodes = ut_take(arena, action->targeted ? most : 0, sizeof *agent_nodes);
    if (!tree || !leaves || !steps || !agent_nodes)
        return false;
    link_parents(action, tree);
    find_sharers(compiler, action, tree);
    uint32_t leaf_count = list_leaves(compiler, action, tree, leaves);
    if (!ut_sort(compiler->spare, leaves, leaf_count, sizeof *leaves, is_cheaper))
        return false;
    order_steps(compiler, action, tree, leaves, leaf_count, steps);
    for (uint32_t n = 0; action->targeted && n < action->node_count; n++)
        if (!tree[n].per_target && (tree[n].parent == UT_NONE || tree[tree[n].parent].per_target))
            agent_nodes[action->agent_node_count++] = n;
    action->agent_nodes = agent_nodes;
    ut_arena_rewind(compiler->spare, mark);
    return true;
}
