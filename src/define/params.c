/* Lists the parameters of a definition. */
#include "base/strict.h"

#include "define/params.h"

#include "base/hash.h"
#include "base/memo.h"
#include "define/groups.h"
#include "define/kinds.h"
#include "kernels/shape.h"

#include <stdio.h>

/* Any failure is left in the arena. */
typedef struct param_lister {
    ut_arena *arena;
    ut_param_places *places;
    ut_memo
        taken; /* Names that have been handed out, each with the last number that it was given. */
    uint32_t action;
} param_lister;

typedef enum name_use { AS_PATH, AS_PREFIX } name_use;

static const char *with_number(const param_lister *l, const char *name, const char *mark,
                               uint64_t number) {
    const size_t size = strlen(name) + strlen(mark) + 21;
    char *joined = ut_take(l->arena, size, 1);
    if (joined)
        (void)snprintf(joined, size, "%s%s%lu", name, mark, (unsigned long)number);
    return joined ? joined : "";
}

static const char *with_dot(const param_lister *l, const char *prefix, const char *name) {
    return prefix ? ut_take_joined(l->arena, prefix, ".", name) : name;
}

/* Where names with dots would give two things one path, the later gets "#2", as a sibling does. */
static const char *unique_name(param_lister *l, name_use use, const char *wanted) {
    const char *name = wanted;
    while (!l->arena->failed && ut_memo_has(&l->taken, ut_name_key(name), use))
        name = with_number(l, wanted, "#",
                           ++ut_memo_slot(&l->taken, ut_name_key(wanted), use)->value.index);
    ut_memo_value *count = ut_memo_at(&l->taken, l->arena, ut_name_key(name), use);
    if (count)
        count->index = 1;
    return name;
}

static void add_place(param_lister *l, const char *prefix, ut_setting setting,
                      const ut_curve *curve) {
    ut_param_places *places = l->places;
    if (setting.type == UT_FIELD_FLAG || !ut_is_constant(ut_setting_value(&setting)))
        return;
    const char *path = unique_name(l, AS_PATH, with_dot(l, prefix, setting.name));
    if (ut_arena_reserve(l->arena, (void *)&places->items, &places->capacity,
                         (size_t)places->count + 1, sizeof *places->items))
        places->items[places->count++] = (ut_param_place){path, setting, l->action, curve};
}

static void add_number(param_lister *l, const char *prefix, const char *name, const double *field,
                       const ut_curve *curve) {
    add_place(l, prefix, (ut_setting){name, field, UT_FIELD_NUMBER, true, {0}, NULL}, curve);
}

static void add_settings(param_lister *l, const char *prefix, ut_settings settings) {
    for (uint32_t i = 0; i < settings.count; i++)
        add_place(l, prefix, settings.items[i], NULL);
}

static void list_curve(param_lister *l, const char *prefix, const ut_curve *curve) {
    if (curve->kind == UT_CONSTANT)
        add_number(l, prefix, "y", &curve->b, NULL);
    else
        add_settings(l, prefix, ut_curve_settings(curve));
    const uint32_t points = ut_has_points(curve) && curve->m != UT_SAMPLED ? curve->point_count : 0;
    for (uint32_t i = 0; i < points && !l->arena->failed; i++) {
        add_number(l, prefix, with_number(l, "x", "", i + 1), &curve->points[i].x, curve);
        add_number(l, prefix, with_number(l, "y", "", i + 1), &curve->points[i].y, curve);
    }
}

static void list_terms(param_lister *l, const char *prefix, const ut_term_def *terms,
                       uint32_t count, ut_aggregator aggregator) {
    for (uint32_t i = 0; i < count; i++) {
        const ut_term_def *term = &terms[i];
        const char *path = unique_name(l, AS_PREFIX, with_dot(l, prefix, term->name));
        if (ut_weighs(aggregator))
            add_number(l, path, "weight", &term->weight, NULL);
        if (term->aggregator == UT_INHERIT)
            list_curve(l, path, &term->curve);
        list_terms(l, path, term->terms, term->term_count, term->aggregator);
    }
}

static bool affects_score(const ut_action_def *action, const void *field) {
    return field == &action->weight || field == &action->rank || field == &action->cutoff ||
           field == &action->momentum || field == &action->fade;
}

static ut_aggregator aggregator_of(const ut_brain_def *def, const ut_action_def *action) {
    const ut_action_def *declarer = ut_declarers_of(action).aggregate;
    return declarer ? declarer->aggregate : def->aggregate;
}

static void list_action(param_lister *l, const ut_brain_def *def, const ut_action_def *action) {
    const ut_settings settings = ut_action_settings(action);
    for (uint32_t i = 0; i < settings.count; i++)
        if (!action->fallback || !affects_score(action, settings.items[i].field))
            add_place(l, action->name, settings.items[i], NULL);
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const ut_effect *effect = &action->effects[i];
        const char *name = with_dot(l, "effects", effect->goal);
        add_place(l, action->name,
                  (ut_setting){name, &effect->amount, UT_FIELD_OPERAND, true, {0}, NULL}, NULL);
    }
    list_terms(l, action->name, action->terms, action->term_count, aggregator_of(def, action));
}

/* A group's terms have weights if any of its actions has an aggregator that weighs. */
static void list_groups(param_lister *l, const ut_brain_def *def) {
    bool *weighs = ut_take_zeroed(l->arena, def->group_count, sizeof *weighs);
    for (uint32_t i = 0; weighs && i < def->action_count; i++)
        for (const ut_group_def *group = def->actions[i].group; group; group = group->group)
            weighs[group - def->groups] |= ut_weighs(aggregator_of(def, &def->actions[i]));
    for (uint32_t i = 0; weighs && i < def->group_count; i++) {
        const ut_group_def *group = &def->groups[i];
        add_settings(l, group->name, ut_group_settings(group));
        list_terms(l, group->name, group->terms, group->term_count,
                   weighs[i] ? UT_SUM : UT_INHERIT);
    }
}

static void list_goal(param_lister *l, const ut_goal_def *goal) {
    const char *prefix = unique_name(l, AS_PREFIX, with_dot(l, "goals", goal->name));
    const ut_settings settings = ut_goal_settings(goal);
    for (uint32_t i = 0; i < settings.count; i++)
        if (goal->discontent == UT_NONE || settings.items[i].field != &goal->power)
            add_place(l, prefix, settings.items[i], NULL);
}

bool ut_list_params(const ut_brain_def *def, ut_arena *arena, ut_param_places *places) {
    param_lister l = {.arena = arena, .places = places};
    *places = (ut_param_places){.count = 0};
    for (uint32_t i = 0; i < def->action_count; i++)
        unique_name(&l, AS_PREFIX, def->actions[i].name);
    for (uint32_t i = 0; i < def->group_count; i++)
        unique_name(&l, AS_PREFIX, def->groups[i].name);
    for (l.action = 0; l.action < def->action_count; l.action++)
        list_action(&l, def, &def->actions[l.action]);
    l.action = UT_NONE;
    list_groups(&l, def);
    if (def->offered) /* The rest is the deciding brain's. */
        return !arena->failed;
    for (uint32_t i = 0; i < def->goal_count; i++)
        list_goal(&l, &def->goals[i]);
    add_settings(&l, NULL, ut_brain_settings(def));
    add_settings(&l, "select", ut_selector_settings(def));
    return !arena->failed;
}
