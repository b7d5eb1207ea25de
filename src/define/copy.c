#include "define/copy.h"

#include "base/hash.h"
#include "base/memo.h"
#include "define/groups.h"
#include "define/kinds.h"
#include "kernels/shape.h"

/* Any failure is left in one of the two arenas. */
typedef struct copier {
    const ut_input_def *inputs; /* The copies, which are made first. */
    const ut_group_def *given_groups, *groups;
    ut_arena *arena, *spare;
    ut_memo points;
} copier;

static const char *copy_name(const copier *c, const char *name) {
    return name ? ut_take_string(c->arena, name) : NULL;
}

static const ut_point *copy_points(copier *c, const ut_curve *curve) {
    ut_memo_value *known =
        ut_memo_at(&c->points, c->spare, ut_address_key(curve->points), curve->point_count);
    if (known && !known->pointer)
        known->pointer =
            ut_take_copy(c->arena, curve->points, curve->point_count, sizeof(ut_point));
    return known ? known->pointer : NULL;
}

static const ut_term_def *copy_terms(copier *c, const ut_term_def *given, uint32_t count) {
    ut_term_def *terms = ut_take_copy(c->arena, given, count, sizeof *terms);
    for (uint32_t i = 0; terms && i < count; i++) {
        ut_term_def *term = &terms[i];
        const bool has_points = term->aggregator == UT_INHERIT && ut_has_points(&term->curve);
        term->name = term->name ? copy_name(c, term->name) : ut_usual_term_name(c->inputs, term);
        term->curve.points = has_points ? copy_points(c, &term->curve) : NULL;
        term->term_count = ut_is_leaf(term) ? 0 : term->term_count;
        term->terms = copy_terms(c, term->terms, term->term_count);
    }
    return terms;
}

static const ut_condition *copy_conditions(const copier *c, const ut_condition *given,
                                           uint32_t count) {
    ut_condition *conditions = ut_take_copy(c->arena, given, count, sizeof *conditions);
    for (uint32_t i = 0; conditions && i < count; i++)
        conditions[i].fact = copy_name(c, conditions[i].fact);
    return conditions;
}

static void copy_action(copier *c, ut_action_def *action) {
    action->group = action->group ? c->groups + (action->group - c->given_groups) : NULL;
    action->name = copy_name(c, action->name);
    action->targets = copy_name(c, action->targets);
    action->claim = copy_name(c, action->claim);
    action->terms = copy_terms(c, action->terms, action->term_count);
    action->when = ut_take_copy(c->arena, action->when, action->when_count, sizeof(uint32_t));
    action->filter = ut_take_copy(c->arena, action->filter, action->filter_count, sizeof(uint32_t));
    action->needs = copy_conditions(c, action->needs, action->need_count);
    action->gives = copy_conditions(c, action->gives, action->give_count);
    action->cost = action->has_cost ? action->cost : ut_number(1);
    if (!action->effects)
        return;
    ut_effect *effects =
        ut_take_copy(c->arena, action->effects, action->effect_count, sizeof *effects);
    for (uint32_t i = 0; effects && i < action->effect_count; i++)
        effects[i].goal = copy_name(c, effects[i].goal);
    action->effects = effects;
}

static void copy_space(const copier *c, ut_space_def *space) {
    const char **names[] = {&space->grid,      &space->walls,     &space->cost,
                            &space->from,      &space->to,        &space->facing[0],
                            &space->facing[1], &space->facing[2], &space->list};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        *names[i] = copy_name(c, *names[i]);
}

static const ut_around_def *copy_arounds(const copier *c, const ut_brain_def *def) {
    ut_around_def *arounds =
        ut_take_copy(c->arena, def->arounds, def->around_count, sizeof *arounds);
    for (uint32_t i = 0; arounds && i < def->around_count; i++) {
        arounds[i].name = copy_name(c, arounds[i].name);
        copy_space(c, &arounds[i].space);
    }
    return arounds;
}

static const ut_fact_def *copy_facts(const copier *c, const ut_brain_def *def) {
    ut_fact_def *facts = ut_take_copy(c->arena, def->facts, def->fact_count, sizeof *facts);
    for (uint32_t i = 0; facts && i < def->fact_count; i++)
        facts[i].name = copy_name(c, facts[i].name);
    return facts;
}

ut_brain_def *ut_copy_def(const ut_brain_def *def, ut_arena *arena, ut_arena *spare) {
    ut_brain_def *copy = ut_take_copy(arena, def, 1, sizeof *def);
    ut_input_def *inputs = ut_take_copy(arena, def->inputs, def->input_count, sizeof *inputs);
    ut_action_def *actions = ut_take_copy(arena, def->actions, def->action_count, sizeof *actions);
    ut_goal_def *goals = ut_take_copy(arena, def->goals, def->goal_count, sizeof *goals);
    ut_group_def *groups = ut_take_copy(arena, def->groups, def->group_count, sizeof *groups);
    if (!copy || !groups || !inputs || !actions || !goals)
        return NULL;
    copier c = {inputs, def->groups, groups, arena, spare, {0}};
    copy->name = copy_name(&c, def->name);
    copy->groups = groups;
    copy->inputs = inputs;
    copy->actions = actions;
    copy->goals = goals;
    for (uint32_t i = 0; i < def->input_count; i++) {
        inputs[i].name = copy_name(&c, inputs[i].name);
        inputs[i].action =
            inputs[i].kind == UT_INPUT_SINCE ? copy_name(&c, inputs[i].action) : NULL;
        copy_space(&c, &inputs[i].space);
    }
    copy->arounds = copy_arounds(&c, def);
    copy->facts = copy_facts(&c, def);
    for (uint32_t i = 0; i < def->group_count; i++)
        copy_action(&c, &groups[i]);
    for (uint32_t i = 0; i < def->action_count; i++) {
        if (!ut_declarers_of(&actions[i]).claim)
            actions[i].capacity = ut_number(1);
        copy_action(&c, &actions[i]);
    }
    for (uint32_t i = 0; i < def->goal_count; i++)
        goals[i].name = copy_name(&c, goals[i].name);
    for (uint32_t d = 0; d < 3; d++)
        copy->position[d] = copy_name(&c, def->position[d]);
    return arena->failed || spare->failed ? NULL : copy;
}
