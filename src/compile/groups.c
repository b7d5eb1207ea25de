/* Compiles groups, and tells each action which part of its work they do for it. */
#include "base/strict.h"

#include "compile/compile.h"

#include "base/hash.h"

void ut_compile_group_options(ut_compiler *compiler, const ut_group_def *def, ut_group *compiled) {
    compiled->momentum = def->momentum > 0 ? ut_amount(def->momentum) : 0;
    compiled->cooldown = def->cooldown;
    UT_GROUP_VARYING(UT_COMPILE_VARYING)
    compiled->total_momentum =
        (compiled->parent == UT_NONE ? 0 : compiler->groups[compiled->parent].total_momentum) +
        compiled->momentum;
}

uint32_t ut_group_index(const ut_compiler *compiler, const ut_action_def *member) {
    return member->group ? (uint32_t)(member->group - compiler->def->groups) : UT_NONE;
}

static bool compile_group(ut_compiler *compiler, uint32_t index) {
    const ut_group_def *def = &compiler->def->groups[index];
    const uint32_t parent = ut_group_index(compiler, def);
    const uint32_t depth = parent == UT_NONE ? 0 : compiler->groups[parent].depth + 1;
    uint32_t *nesting = ut_take(&compiler->brain->arena, depth + 1, sizeof *nesting);
    if (!nesting)
        return false;
    if (parent != UT_NONE)
        memcpy(nesting, compiler->groups[parent].nesting, depth * sizeof *nesting);
    nesting[depth] = index;
    compiler->groups[index] = (ut_group){
        .name = ut_compile_name(compiler->brain, UT_NAME_GROUP, def->name, index),
        .key = ut_name_key(def->name),
        .parent = parent,
        .depth = depth,
        .nesting = nesting,
        .term_end = (parent == UT_NONE ? 0 : compiler->groups[parent].term_end) + def->term_count,
        .vetoes = true,
    };
    ut_compile_group_options(compiler, def, &compiler->groups[index]);
    return true;
}

bool ut_compile_groups(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    brain->groups = compiler->groups =
        ut_take(&brain->arena, brain->group_count, sizeof *brain->groups);
    for (uint32_t i = 0; i < brain->group_count; i++)
        if (!compiler->groups || !compile_group(compiler, i))
            return false;
    return !brain->arena.failed;
}

void ut_complete_groups(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    for (uint32_t i = 0; i < brain->action_count; i++) {
        const ut_action *action = brain->actions[i];
        for (uint32_t g = action->group; g != UT_NONE; g = compiler->groups[g].parent) {
            compiler->groups[g].vetoes &= ut_vetoes(action->fold.aggregator);
            compiler->groups[g].action_count++;
            compiler->groups[g].last_action = i;
        }
    }
    for (uint32_t i = 0; i < brain->group_count; i++) {
        ut_group *group = &compiler->groups[i];
        group->first_score = brain->shared_score_count;
        brain->shared_score_count += group->steps.end - group->steps.first;
    }
}

bool ut_compile_members(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    const size_t words = ut_order_words(brain), count = brain->group_count * words;
    if (count == 0)
        return true;
    uint64_t *members = ut_take_zeroed(compiler->spare, count, sizeof *members);
    if (!members)
        return false;
    for (uint32_t place = 0; place < brain->action_count; place++)
        for (uint32_t group = brain->actions[brain->order[place]]->group; group != UT_NONE;
             group = brain->groups[group].parent)
            ut_set_bit(members + group * words, place, true);
    brain->members = ut_keep_array(compiler, members, count * sizeof *members, brain->members);
    return brain->members != NULL;
}
