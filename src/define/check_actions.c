/* Checks actions and groups. */
#include "base/strict.h"

#include "base/hash.h"
#include "define/checker.h"
#include "define/groups.h"

static bool check_gates(const ut_checker *c, const char *what, const uint32_t *gates,
                        uint32_t count, ut_domain reach) {
    bool ok = ut_check_array(c, what, gates, count, UT_MAX_INPUTS);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = ut_check_axis(c, what, gates[i], reach);
    return ok;
}

static bool check_effects(const ut_checker *c, const ut_action_def *action) {
    if (!ut_check_array(c, "effects", action->effects, action->effect_count, UT_MAX_GOALS))
        return false;
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const char *goal = action->effects[i].goal;
        if (!goal)
            return ut_refuse(c, "an effect needs a goal");
        if (!c->def->offered && !ut_memo_has(&c->seen, ut_name_key(goal), UT_NAME_GOAL))
            return ut_refuse(c, "has an effect on unknown goal \"%.80s\"; add it to the brain",
                             goal);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(action->effects[earlier].goal, goal) == 0)
                return ut_refuse(c, "has two effects on \"%.80s\"; add them up", goal);
        if (!ut_check_operand(c, "an effect", action->effects[i].amount, UT_SIGNED, UT_OF_PAIR))
            return false;
    }
    return true;
}

static bool check_role(const ut_checker *c, const ut_action_def *action, bool targeted) {
    if (c->def->offered && (action->targets || action->fallback))
        return ut_refuse(c, "an advert has no targets of its own, and cannot be a fallback");
    if (action->fallback && (action->term_count > 0 || targeted))
        return ut_refuse(c, "a fallback has no terms and no targets");
    if (!targeted && action->within == 0)
        return ut_refuse(c,
                         "within is 0 and there are no targets; start from ut_default_action_def");
    if (!targeted && (action->filter_count > 0 || action->nearest > 0 || action->claim ||
                      ut_is_finite(action->within) || ut_refers(action->within_input)))
        return ut_refuse(c, "filter, within, nearest and claim need a target; set targets");
    return action->timed || ut_is_number(action->duration, 0) ||
           ut_refuse(c, "has a duration, so set `timed` too");
}

/* What actions and groups have alike. */
static bool check_parts(ut_checker *c, const ut_action_def *def, ut_aggregator aggregator) {
    c->action_terms = 0;
    bool ok = ut_check_terms(c, aggregator, def->terms, def->term_count, 1);
    UT_ACTION_OPTIONS(UT_CHECK_OPTION)
    UT_ACTION_VARYING(UT_CHECK_VARYING)
    return ok && check_gates(c, "when", def->when, def->when_count, UT_OF_AGENT) &&
           check_gates(c, "filter", def->filter, def->filter_count, UT_OF_PAIR);
}

/* Its group must be among the brain's first `count`, which have been checked. */
static bool check_membership(ut_checker *c, const ut_action_def *def, uint32_t count) {
    const uintptr_t offset = (uintptr_t)def->group - (uintptr_t)c->def->groups;
    if (!def->group)
        return true;
    if (offset % sizeof *def->group != 0 || offset / sizeof *def->group >= count)
        return ut_refuse(c, "its `group` must point into the brain's `groups`, at an earlier one");
    return ut_memo_at(&c->seen, c->arena, ut_name_key(def->group->name), UT_NAME_GROUP) != NULL;
}

static bool check_group(ut_checker *c, uint32_t index) {
    const ut_group_def *def = &c->def->groups[index];
    uint32_t depth = 0;
    c->reach = UT_OF_PAIR;
    if (!ut_check_name(c, "group", UT_NAME_ACTION, def->name) || !check_membership(c, def, index))
        return false;
    for (const ut_group_def *outer = def; outer; outer = outer->group)
        depth++;
    if (depth > UT_MAX_GROUP_DEPTH)
        return ut_refuse(c, "groups are nested more than %d deep", UT_MAX_GROUP_DEPTH);
    if (c->def->offered)
        return ut_refuse(c, "an offered brain has no groups; give each advert all its options");
    if (def->fallback || def->effects || def->timed || def->fade != 0 || def->resume)
        return ut_refuse(c, "fallback, effects, duration, fade and resume belong on its actions");
    if (ut_has_planning_options(def))
        return ut_refuse(c, "needs, gives, means and cost belong on its actions");
    if (ut_asks_own_action(c, ut_referred(def->momentum_input)) ||
        ut_asks_own_action(c, ut_referred(def->cooldown_input)))
        return ut_refuse(c, "a `since` for its momentum or cooldown must name its `action`");
    return check_parts(c, def, ut_aggregator_name(def->aggregate) ? UT_INHERIT : def->aggregate);
}

/* Before it is joined with its groups', whose gates count as terms do. */
static bool check_declared(ut_checker *c, const ut_action_def *def) {
    for (const ut_group_def *group = def->group; group; group = group->group)
        c->brain_terms += group->when_count + group->filter_count;
    return ut_check_array(c, "terms", def->terms, def->term_count, UT_MAX_ACTION_TERMS) &&
           ut_check_array(c, "when", def->when, def->when_count, UT_MAX_INPUTS) &&
           ut_check_array(c, "filter", def->filter, def->filter_count, UT_MAX_INPUTS) &&
           (!ut_is_constant(def->weight) ||
            ut_check_number(c, "weight", def->weight.value, UT_AMOUNT)) &&
           (c->brain_terms <= UT_MAX_BRAIN_TERMS ||
            ut_refuse(c, "too many terms and shared gates; the limit is %d", UT_MAX_BRAIN_TERMS));
}

static bool check_action(ut_checker *c, const ut_action_def *given) {
    if (!ut_check_name(c, "action", UT_NAME_ACTION, given->name) ||
        !check_membership(c, given, c->def->group_count) ||
        (given->group && !check_declared(c, given)))
        return false;
    const ut_action_def def = ut_flat_action(given, c->arena);
    const bool targeted = def.targets || c->def->offered;
    c->reach = targeted ? UT_OF_PAIR : UT_OF_AGENT;
    return !c->arena->failed && check_role(c, &def, targeted) && ut_check_planning(c, given) &&
           check_parts(c, &def, def.aggregate ? def.aggregate : c->def->aggregate) &&
           check_effects(c, &def);
}

static bool check_has_members(ut_checker *c, const ut_group_def *def) {
    c->kind = "group";
    c->name = def->name;
    return ut_memo_has(&c->seen, ut_name_key(def->name), UT_NAME_GROUP) ||
           ut_refuse(c, "has no actions; point the `group` of one at it");
}

bool ut_check_actions(ut_checker *c) {
    const ut_brain_def *def = c->def;
    bool ok = true;
    for (uint32_t i = 0; ok && i < def->group_count; i++)
        ok = check_group(c, i);
    c->brain_terms = 0;
    for (uint32_t i = 0; ok && i < def->action_count; i++)
        ok = check_action(c, &def->actions[i]);
    for (uint32_t i = 0; ok && i < def->group_count; i++)
        ok = check_has_members(c, &def->groups[i]);
    return ok;
}
