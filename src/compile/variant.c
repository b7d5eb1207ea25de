#include "base/strict.h"

#include "compile/variant.h"

#include "compile/compile.h"
#include "compile/eager.h"
#include "define/check.h"

static const ut_action *vary_action(ut_compiler *compiler, uint32_t index, const ut_action *like,
                                    ut_change change) {
    const ut_action_def *def = &compiler->def->actions[index];
    if (change == UT_UNCHANGED && like->bound == ut_score_bound(compiler->brain, like->weight))
        return like;
    ut_action *action = ut_take_copy(&compiler->brain->arena, like, 1, sizeof *like);
    compiler->has_new_terms |= change == UT_CHANGED_TERMS;
    return action && ut_compile_numbers(compiler, def, action) &&
                   (change != UT_CHANGED_TERMS || ut_vary_terms(compiler, def, action))
               ? action
               : NULL;
}

static bool vary_goals(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    ut_goal *goals = ut_take_copy(&brain->arena, brain->goals, brain->goal_count, sizeof *goals);
    for (uint32_t i = 0; goals && i < brain->goal_count; i++)
        ut_compile_goal_options(compiler, &compiler->def->goals[i], &goals[i]);
    brain->goals = goals;
    return goals != NULL;
}

static bool vary_groups(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    const size_t size = brain->group_count * sizeof *brain->groups;
    compiler->groups = ut_take_copy(compiler->spare, brain->groups, 1, size);
    if (!compiler->groups)
        return false;
    for (uint32_t i = 0; i < brain->group_count; i++)
        ut_compile_group_options(compiler, &compiler->def->groups[i], &compiler->groups[i]);
    brain->groups = ut_keep_array(compiler, compiler->groups, size, brain->groups);
    return brain->groups != NULL;
}

static bool vary(ut_compiler *compiler, ut_changes changes) {
    ut_brain *brain = compiler->brain;
    const ut_action *const *of_base = brain->actions;
    const ut_action **actions = ut_take(&brain->arena, brain->action_count, sizeof(ut_action *));
    /* The uses of inputs are the base's, so they are counted again only in a copy. */
    compiler->inputs =
        ut_take_copy(compiler->spare, brain->inputs, brain->input_count, sizeof *brain->inputs);
    if (!actions || !compiler->inputs || (changes.goals && !vary_goals(compiler)) ||
        (brain->group_count > 0 && !vary_groups(compiler)))
        return false;
    brain->actions = actions;
    ut_compile_settings(compiler, compiler->def, brain);
    for (uint32_t i = 0; i < brain->action_count; i++) {
        actions[i] = vary_action(compiler, i, of_base[i], (ut_change)changes.actions[i]);
        if (!actions[i])
            return false;
    }
    return ut_complete_brain(compiler);
}

/* About what a variant takes unless its terms differ, so that it can be one block of memory. */
static size_t usual_size(const ut_brain *base, ut_changes changes) {
    const size_t count = ut_padded(base->action_count);
    size_t size = ut_aligned(sizeof *base) + count * (sizeof(ut_action *) + sizeof *base->order);
    if (base->eager)
        size += ut_aligned(sizeof *base->eager) + 2 * count * sizeof *base->eager->weights;
    for (uint32_t i = 0; i < base->action_count; i++)
        size += changes.actions[i] == UT_UNCHANGED ? 0 : ut_aligned(sizeof(ut_action));
    return size;
}

static ut_brain *copy_brain(const ut_brain *base, ut_changes changes) {
    ut_arena arena = {.allocator = base->arena.allocator, .is_tight = true};
    ut_take(&arena, 1, usual_size(base, changes));
    ut_arena_rewind(&arena, arena.start);
    ut_brain *brain = arena.failed ? NULL : ut_take_copy(&arena, base, 1, sizeof *base);
    if (brain)
        brain->arena = arena;
    else
        ut_arena_free(&arena);
    return brain;
}

ut_status ut_brain_vary(const ut_brain *base, const ut_brain_def *def, ut_changes changes,
                        ut_brain **brain, ut_error *error) {
    UT_ASSERT(def->input_count == base->declared_inputs && def->goal_count == base->goal_count &&
              def->action_count == base->action_count);
    ut_arena spare = {.allocator = base->arena.allocator};
    ut_status status = ut_check_brain(def, &spare, &def, error);
    *brain = status == UT_OK ? copy_brain(base, changes) : NULL;
    ut_compiler compiler = {.def = def, .brain = *brain, .spare = &spare};
    if (status == UT_OK && !(*brain && vary(&compiler, changes))) {
        ut_brain_destroy(*brain);
        *brain = NULL;
        status = ut_out_of_memory(error);
    }
    ut_arena_free(&spare);
    return status;
}
