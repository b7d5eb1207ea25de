#include "base/strict.h"

#include "define/check.h"

#include "base/hash.h"
#include "base/memo.h"
#include "define/groups.h"
#include "define/kinds.h"
#include "define/space.h"
#include "kernels/shape.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct checker {
    const ut_brain_def *def;
    ut_arena *arena;
    ut_memo seen;
    ut_error *error;
    const char *kind, *name; /* The place being checked. */
    ut_domain reach;         /* The most that inputs there may depend on. */
    uint32_t action_terms, brain_terms, facts;
} checker;

#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 2, 3)))
#endif
static bool
refuse(const checker *c, const char *format, ...) {
    char flaw[256] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(flaw, sizeof flaw, format, arguments);
    va_end(arguments);
    if (c->name)
        ut_fail(c->error, UT_BAD_DEFINITION, "%s \"%.80s\": %s", c->kind, c->name, flaw);
    else
        ut_fail(c->error, UT_BAD_DEFINITION, "%s: %s", c->kind, flaw);
    return false;
}

static bool obeys(double value, ut_rule rule) {
    return !ut_is_nan(value) && value >= rule.low && value <= rule.high;
}

static bool is_parameter(double value) {
    return obeys(value, UT_SIGNED);
}

static bool check_number(const checker *c, const char *what, double value, ut_rule rule) {
    return obeys(value, rule) || refuse(c, "%s must be %s, got %g", what, rule.words, value);
}

static bool check_array(const checker *c, const char *what, const void *items, uint32_t count,
                        uint32_t limit) {
    if (count > limit)
        return refuse(c, "has %u %s; the limit is %u", (unsigned)count, what, (unsigned)limit);
    return count == 0 || items || refuse(c, "%s is NULL, but its count is not 0", what);
}

static bool check_input(const checker *c, const char *what, uint32_t index, ut_domain reach) {
    if (index >= c->def->input_count)
        return refuse(c, "%s uses input %u, but the brain has %u inputs", what, (unsigned)index,
                      (unsigned)c->def->input_count);
    const ut_input_def *input = &c->def->inputs[index];
    /* What runs is a candidate, which has a target only if its action does. */
    ut_domain of = input->kind == UT_INPUT_RUNNING ? c->reach : ut_input_domain(input);
    if ((unsigned)of & ~(unsigned)reach)
        return refuse(c, "%s cannot use input \"%.80s\", which depends on a target", what,
                      input->name);
    return true;
}

static bool check_host_input(const checker *c, const char *what, uint32_t index, ut_domain reach) {
    return check_input(c, what, index, reach) &&
           (c->def->inputs[index].kind == UT_INPUT_HOST ||
            refuse(c, "%s needs an input that the host supplies", what));
}

/* For an input whose raw value is taken. */
static bool check_number_input(const checker *c, const char *what, uint32_t index,
                               ut_domain reach) {
    return check_input(c, what, index, reach) &&
           (c->def->inputs[index].kind != UT_INPUT_PLAN_COST ||
            refuse(c, "%s cannot be the cost of a plan; use input \"%.80s\" in a term or a gate",
                   what, c->def->inputs[index].name));
}

static bool check_operand(const checker *c, const char *what, ut_operand operand, ut_rule rule,
                          ut_domain reach) {
    if (ut_is_constant(operand))
        return check_number(c, what, operand.value, rule);
    /* Where there is no target, a host is asked about UT_NONE, but nothing can be measured. */
    return check_number_input(c, what, operand.input, reach) &&
           (c->def->inputs[operand.input].kind == UT_INPUT_HOST ||
            check_input(c, what, operand.input, c->reach));
}

/* Checks a row's option of `def`, unless `ok` is false already. */
#define CHECK_OPTION(field, type, usual, rule, reach, feature)                                     \
    ok = ok && check_operand(c, #field, UT_AS_OPERAND(def->field), rule, reach);

#define CHECK_VARYING(field, stand_in, reach, feature)                                             \
    ok = ok && (!ut_refers(def->field##_input) ||                                                  \
                check_operand(c, #field, ut_from_input(ut_referred(def->field##_input)), UT_ANY,   \
                              reach));

static bool check_range(const checker *c, ut_operand lo, ut_operand hi, ut_domain reach) {
    const ut_operand ends[] = {lo, hi};
    for (int i = 0; i < 2; i++) {
        if (!ut_is_constant(ends[i]) && !check_number_input(c, "range", ends[i].input, reach))
            return false;
        if (ut_is_constant(ends[i]) && !ut_is_finite(ends[i].value))
            return refuse(c, "range must have finite ends, got %g", ends[i].value);
    }
    return !ut_is_constant(lo) || !ut_is_constant(hi) || ut_is_range(lo.value, hi.value) ||
           refuse(c, "range must have two different ends, got %g and %g", lo.value, hi.value);
}

/* Enters a place, whose name must be new among its kind. */
static bool check_name(checker *c, const char *kind, ut_name_kind group, const char *name) {
    c->kind = kind;
    c->name = name;
    if (!name || !*name)
        return refuse(c, "needs a name");
    ut_memo_value *uses = ut_memo_at(&c->seen, c->arena, ut_name_key(name), group);
    return uses && (uses->index++ == 0 || refuse(c, "two have this name; rename one"));
}

static const char *points_flaw(const ut_curve *curve) {
    if (!curve->points || curve->point_count == 0 || curve->point_count > UT_MAX_POINTS)
        return "a curve needs 1 to 65536 points";
    for (uint32_t i = 0; i < curve->point_count; i++) {
        if (!is_parameter(curve->points[i].x) || !is_parameter(curve->points[i].y))
            return "a curve's points must be from -1e15 to 1e15";
        if (i > 0 && curve->points[i].x < curve->points[i - 1].x)
            return "a curve's points must be in order of rising x";
        if (i > 1 && curve->points[i].x == curve->points[i - 2].x)
            return "three of a curve's points have one x; a jump takes two";
    }
    return NULL;
}

const char *ut_curve_flaw(const ut_curve *curve) {
    if (!ut_curve_name(curve->kind))
        return "a curve is of no known kind; start from ut_default_curve";
    if (!is_parameter(curve->m) || !is_parameter(curve->k) || !is_parameter(curve->c) ||
        !is_parameter(curve->b))
        return "a curve's m, k, c and b must be from -1e15 to 1e15";
#define DIVIDES_BY_M(kind, name, usual, divides, ...) [kind] = (divides),
    static const bool divides[] = {UT_CURVES(DIVIDES_BY_M)};
    if (divides[curve->kind] && curve->m == 0)
        return "m must not be 0, since the curve divides by it";
    return ut_has_points(curve) ? points_flaw(curve) : NULL;
}

/* Points that many terms share are looked at once. */
static bool check_curve(checker *c, const ut_curve *curve) {
    ut_curve rest = *curve;
    if (ut_has_points(curve)) {
        ut_memo_value *uses =
            ut_memo_at(&c->seen, c->arena, ut_address_key(curve->points), curve->point_count);
        if (!uses)
            return false;
        rest.point_count = uses->index++ ? 1 : curve->point_count;
    }
    const char *flaw = ut_curve_flaw(&rest);
    return !flaw || refuse(c, "%s", flaw);
}

/* An input over its own range. */
static bool check_axis(const checker *c, const char *what, uint32_t index, ut_domain reach) {
    return check_input(c, what, index, reach) &&
           check_range(c, c->def->inputs[index].lo, c->def->inputs[index].hi, reach);
}

static bool check_leaf(const checker *c, const ut_term_def *term) {
    if (term->own_range)
        return check_input(c, "a term", term->input, c->reach) &&
               check_range(c, term->lo, term->hi, c->reach);
    return check_axis(c, "a term", term->input, c->reach) &&
           ((ut_is_number(term->lo, 0) && ut_is_number(term->hi, 1)) ||
            refuse(c, "a term has `lo` and `hi`, so set `own_range` too; start from ut_consider"));
}

static bool check_terms(checker *c, ut_aggregator aggregator, const ut_term_def *terms,
                        uint32_t count, uint32_t depth);

static bool check_term(checker *c, const ut_term_def *term, uint32_t depth) {
    if (++c->action_terms > UT_MAX_ACTION_TERMS || ++c->brain_terms > UT_MAX_BRAIN_TERMS)
        return refuse(c,
                      "too many terms; the limits are %d to an action and %d to a brain, and a "
                      "shared term counts each time",
                      UT_MAX_ACTION_TERMS, UT_MAX_BRAIN_TERMS);
    if (depth > UT_MAX_DEPTH)
        return refuse(c, "terms are nested more than %d deep", UT_MAX_DEPTH);
    if (!check_number(c, "a term's weight", term->weight, UT_AMOUNT))
        return false;
    if (term->aggregator == UT_INHERIT && !check_curve(c, &term->curve))
        return false;
    if (ut_is_leaf(term))
        return check_leaf(c, term);
    if (term->term_count == 0 || (term->aggregator == UT_INHERIT && term->term_count > 1))
        return refuse(c, "an aggregator needs at least one term, and a curve exactly one");
    return check_terms(c, term->aggregator, term->terms, term->term_count, depth + 1);
}

static bool check_terms(checker *c, ut_aggregator aggregator, const ut_term_def *terms,
                        uint32_t count, uint32_t depth) {
    if (!ut_aggregator_name(aggregator))
        return refuse(c, "%d is no aggregator", (int)aggregator);
    if (!check_array(c, "terms", terms, count, UT_MAX_ACTION_TERMS))
        return false;
    bool weighty = count == 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!check_term(c, &terms[i], depth))
            return false;
        weighty = weighty || terms[i].weight > 0;
    }
    return weighty || !ut_has_trait(aggregator, UT_DIVIDES) ||
           refuse(c, "a mean needs a term whose weight is above 0");
}

static bool check_gates(const checker *c, const char *what, const uint32_t *gates, uint32_t count,
                        ut_domain reach) {
    bool ok = check_array(c, what, gates, count, UT_MAX_INPUTS);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = check_axis(c, what, gates[i], reach);
    return ok;
}

static bool check_effects(const checker *c, const ut_action_def *action) {
    if (!check_array(c, "effects", action->effects, action->effect_count, UT_MAX_GOALS))
        return false;
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const char *goal = action->effects[i].goal;
        if (!goal)
            return refuse(c, "an effect needs a goal");
        if (!c->def->offered && !ut_memo_has(&c->seen, ut_name_key(goal), UT_NAME_GOAL))
            return refuse(c, "has an effect on unknown goal \"%.80s\"; add it to the brain", goal);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(action->effects[earlier].goal, goal) == 0)
                return refuse(c, "has two effects on \"%.80s\"; add them up", goal);
        if (!check_operand(c, "an effect", action->effects[i].amount, UT_SIGNED, UT_OF_PAIR))
            return false;
    }
    return true;
}

/* Whether an input, or UT_NONE, is about whichever action asks. */
static bool asks_own_action(const checker *c, uint32_t index) {
    const ut_input_def *input = index < c->def->input_count ? &c->def->inputs[index] : NULL;
    return input &&
           ((input->kind == UT_INPUT_SINCE && !input->action) || input->kind == UT_INPUT_PLAN_COST);
}

static bool check_fact_input(const checker *c, const char *name, uint32_t index) {
    checker of_fact = {
        .def = c->def, .error = c->error, .kind = "fact", .name = name, .reach = UT_OF_PAIR};
    if (!check_axis(&of_fact, "it", index, UT_OF_AGENT))
        return false;
    const ut_input_def *input = &c->def->inputs[index];
    return !(asks_own_action(c, index) || asks_own_action(c, input->lo.input) ||
             asks_own_action(c, input->hi.input)) ||
           refuse(&of_fact,
                  "it is the same for all actions, but input \"%.80s\" is about the one that asks",
                  input->name);
}

static bool count_fact(checker *c) {
    return ++c->facts <= UT_MAX_FACTS || refuse(c, "too many facts; the limit is %d", UT_MAX_FACTS);
}

static bool check_fact(checker *c, const ut_fact_def *def) {
    return check_name(c, "fact", UT_NAME_FACT, def->name) && count_fact(c) &&
           check_fact_input(c, def->name, def->input);
}

static bool check_needed_fact(checker *c, const char *name) {
    if (ut_memo_has(&c->seen, ut_name_key(name), UT_NAME_FACT))
        return true;
    for (uint32_t i = 0; i < c->def->input_count; i++)
        if (strcmp(c->def->inputs[i].name, name) == 0)
            return count_fact(c) && check_fact_input(c, name, i) &&
                   ut_memo_at(&c->seen, c->arena, ut_name_key(name), UT_NAME_FACT);
    return refuse(
        c, "needs unknown fact \"%.80s\"; add an input of that name, or add it to `facts`", name);
}

static bool check_conditions(const checker *c, const char *what, const ut_condition *conditions,
                             uint32_t count) {
    if (!check_array(c, what, conditions, count, UT_MAX_FACTS))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const char *fact = conditions[i].fact;
        if (!fact || !*fact)
            return refuse(c, "each of its %s must name a fact", what);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(conditions[earlier].fact, fact) == 0)
                return refuse(c, "%s has fact \"%.80s\" twice; keep one", what, fact);
    }
    return true;
}

/* A `cost` that is all zeros is that of a struct from before there was one. */
static bool has_unflagged_cost(const ut_action_def *def) {
    return !def->has_cost && !ut_is_number(def->cost, 1) &&
           (def->cost.value != 0 || def->cost.input != 0);
}

static bool check_planning(checker *c, const ut_action_def *def) {
    if (has_unflagged_cost(def))
        return refuse(c, "has a cost, so set `has_cost` too");
    if (def->give_count == 0 && (def->means || def->has_cost))
        return refuse(c, "means and cost are for a step; say what it `gives`");
    if (def->means && def->fallback)
        return refuse(c, "a means is never chosen for itself, so it cannot be a fallback");
    bool ok = check_conditions(c, "needs", def->needs, def->need_count) &&
              check_conditions(c, "gives", def->gives, def->give_count);
    for (uint32_t i = 0; ok && i < def->need_count; i++)
        ok = check_needed_fact(c, def->needs[i].fact);
    return ok;
}

static bool check_role(const checker *c, const ut_action_def *action, bool targeted) {
    if (c->def->offered && (action->targets || action->fallback))
        return refuse(c, "an advert has no targets of its own, and cannot be a fallback");
    if (action->fallback && (action->term_count > 0 || targeted))
        return refuse(c, "a fallback has no terms and no targets");
    if (!targeted && action->within == 0)
        return refuse(c, "within is 0 and there are no targets; start from ut_default_action_def");
    if (!targeted && (action->filter_count > 0 || action->nearest > 0 || action->claim ||
                      ut_is_finite(action->within) || ut_refers(action->within_input)))
        return refuse(c, "filter, within, nearest and claim need a target; set targets");
    return action->timed || ut_is_number(action->duration, 0) ||
           refuse(c, "has a duration, so set `timed` too");
}

/* What actions and groups have alike. */
static bool check_parts(checker *c, const ut_action_def *def, ut_aggregator aggregator) {
    c->action_terms = 0;
    bool ok = check_terms(c, aggregator, def->terms, def->term_count, 1);
    UT_ACTION_OPTIONS(CHECK_OPTION)
    UT_ACTION_VARYING(CHECK_VARYING)
    return ok && check_gates(c, "when", def->when, def->when_count, UT_OF_AGENT) &&
           check_gates(c, "filter", def->filter, def->filter_count, UT_OF_PAIR);
}

/* Its group must be among the brain's first `count`, which have been checked. */
static bool check_membership(checker *c, const ut_action_def *def, uint32_t count) {
    const uintptr_t offset = (uintptr_t)def->group - (uintptr_t)c->def->groups;
    if (!def->group)
        return true;
    if (offset % sizeof *def->group != 0 || offset / sizeof *def->group >= count)
        return refuse(c, "its `group` must point into the brain's `groups`, at an earlier one");
    return ut_memo_at(&c->seen, c->arena, ut_name_key(def->group->name), UT_NAME_GROUP) != NULL;
}

static bool check_group(checker *c, uint32_t index) {
    const ut_group_def *def = &c->def->groups[index];
    uint32_t depth = 0;
    c->reach = UT_OF_PAIR;
    if (!check_name(c, "group", UT_NAME_ACTION, def->name) || !check_membership(c, def, index))
        return false;
    for (const ut_group_def *outer = def; outer; outer = outer->group)
        depth++;
    if (depth > UT_MAX_GROUP_DEPTH)
        return refuse(c, "groups are nested more than %d deep", UT_MAX_GROUP_DEPTH);
    if (c->def->offered)
        return refuse(c, "an offered brain has no groups; give each advert all its options");
    if (def->fallback || def->effects || def->timed || def->fade != 0 || def->resume)
        return refuse(c, "fallback, effects, duration, fade and resume belong on its actions");
    if (def->need_count > 0 || def->give_count > 0 || def->means || def->has_cost ||
        has_unflagged_cost(def))
        return refuse(c, "needs, gives, means and cost belong on its actions");
    if (asks_own_action(c, ut_referred(def->momentum_input)) ||
        asks_own_action(c, ut_referred(def->cooldown_input)))
        return refuse(c, "a `since` for its momentum or cooldown must name its `action`");
    return check_parts(c, def, ut_aggregator_name(def->aggregate) ? UT_INHERIT : def->aggregate);
}

/* Before it is joined with its groups', whose gates count as terms do. */
static bool check_declared(checker *c, const ut_action_def *def) {
    for (const ut_group_def *group = def->group; group; group = group->group)
        c->brain_terms += group->when_count + group->filter_count;
    return check_array(c, "terms", def->terms, def->term_count, UT_MAX_ACTION_TERMS) &&
           check_array(c, "when", def->when, def->when_count, UT_MAX_INPUTS) &&
           check_array(c, "filter", def->filter, def->filter_count, UT_MAX_INPUTS) &&
           (!ut_is_constant(def->weight) ||
            check_number(c, "weight", def->weight.value, UT_AMOUNT)) &&
           (c->brain_terms <= UT_MAX_BRAIN_TERMS ||
            refuse(c, "too many terms and shared gates; the limit is %d", UT_MAX_BRAIN_TERMS));
}

static bool check_action(checker *c, const ut_action_def *given) {
    if (!check_name(c, "action", UT_NAME_ACTION, given->name) ||
        !check_membership(c, given, c->def->group_count) ||
        (given->group && !check_declared(c, given)))
        return false;
    const ut_action_def def = ut_flat_action(given, c->arena);
    const bool targeted = def.targets || c->def->offered;
    c->reach = targeted ? UT_OF_PAIR : UT_OF_AGENT;
    return !c->arena->failed && check_role(c, &def, targeted) && check_planning(c, given) &&
           check_parts(c, &def, def.aggregate ? def.aggregate : c->def->aggregate) &&
           check_effects(c, &def);
}

static bool check_has_members(checker *c, const ut_group_def *def) {
    c->kind = "group";
    c->name = def->name;
    return ut_memo_has(&c->seen, ut_name_key(def->name), UT_NAME_GROUP) ||
           refuse(c, "has no actions; point the `group` of one at it");
}

static bool check_actions(checker *c) {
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

static bool check_goal(checker *c, const ut_goal_def *def) {
    bool ok = check_name(c, "goal", UT_NAME_GOAL, def->name) &&
              check_host_input(c, "its insistence", def->input, UT_OF_AGENT);
    UT_GOAL_OPTIONS(CHECK_OPTION)
    ok = ok &&
         (ut_is_constant(def->rate) || check_host_input(c, "rate", def->rate.input, UT_OF_AGENT));
    return ok && (def->discontent == UT_NONE ||
                  check_host_input(c, "discontent", def->discontent, UT_OF_PAIR));
}

static bool check_inputs(checker *c) {
    const ut_input_def *inputs = c->def->inputs;
    for (uint32_t i = 0; i < c->def->input_count; i++) {
        if (!check_name(c, "input", UT_NAME_INPUT, inputs[i].name))
            return false;
        if (!ut_input_kind_name(inputs[i].kind) || !ut_domain_name(inputs[i].of))
            return refuse(c, "its kind or domain is unknown; start from ut_input");
        const char *flaw = ut_input_space_flaw(&inputs[i]);
        if (flaw)
            return refuse(c, "%s", flaw);
    }
    for (uint32_t i = 0; i < c->def->input_count; i++) {
        c->name = inputs[i].name;
        if (!check_range(c, inputs[i].lo, inputs[i].hi, UT_OF_PAIR) ||
            !check_number(c, "cost", inputs[i].cost, UT_SIGNED))
            return false;
    }
    return true;
}

static bool check_arounds(checker *c) {
    const ut_brain_def *def = c->def;
    for (uint32_t i = 0; i < def->around_count; i++) {
        if (!check_name(c, "around", UT_NAME_LIST, def->arounds[i].name))
            return false;
        const char *flaw = ut_around_flaw(&def->arounds[i].space);
        if (flaw)
            return refuse(c, "%s", flaw);
    }
    for (uint32_t i = 0; def->around_count > 0 && i < def->input_count; i++) {
        const char *list = def->inputs[i].space.list;
        c->name = list;
        if (list && ut_memo_has(&c->seen, ut_name_key(list), UT_NAME_LIST))
            return refuse(c, "input \"%.80s\" cannot count its points; give it a list of objects",
                          def->inputs[i].name);
    }
    return true;
}

static bool check_settings(checker *c) {
    const ut_brain_def *def = c->def;
    c->kind = "brain";
    c->name = NULL;
    if (def->aggregate == UT_INHERIT || !ut_aggregator_name(def->aggregate) ||
        !ut_selector_name(def->select) || !ut_strategy_name(def->strategy) || !def->position[0] ||
        !def->position[1])
        return refuse(c, "aggregate, select, strategy or position is not set; start from "
                         "ut_default_brain_def");
    if (def->name && !*def->name)
        return refuse(c, "its name is empty; leave it NULL for none");
    if (def->action_count == 0 && !def->adverts)
        return refuse(c, "has no actions; give it at least one, or set adverts");
    bool ok = true;
    UT_SELECTOR_OPTIONS(CHECK_OPTION)
    UT_BRAIN_OPTIONS(CHECK_OPTION)
    UT_BRAIN_VARYING(CHECK_VARYING)
    ok = ok && (ut_is_constant(def->speed) ||
                check_host_input(c, "speed", def->speed.input, UT_OF_AGENT));
    return ok && (def->travel == UT_NONE || check_host_input(c, "travel", def->travel, UT_OF_PAIR));
}

ut_status ut_check_brain(const ut_brain_def *def, ut_arena *arena, const ut_brain_def **flat,
                         ut_error *error) {
    checker c = {.def = def, .arena = arena, .error = error, .kind = "brain", .reach = UT_OF_AGENT};
    bool ok = check_array(&c, "inputs", def->inputs, def->input_count, UT_MAX_INPUTS) &&
              check_array(&c, "actions", def->actions, def->action_count, UT_MAX_ACTIONS) &&
              check_array(&c, "groups", def->groups, def->group_count, UT_MAX_GROUPS) &&
              check_array(&c, "goals", def->goals, def->goal_count, UT_MAX_GOALS) &&
              check_array(&c, "arounds", def->arounds, def->around_count, UT_MAX_ACTIONS) &&
              check_array(&c, "facts", def->facts, def->fact_count, UT_MAX_FACTS) &&
              check_inputs(&c) && check_arounds(&c) && check_settings(&c);
    for (uint32_t i = 0; ok && i < def->goal_count; i++)
        ok = check_goal(&c, &def->goals[i]);
    for (uint32_t i = 0; ok && i < def->fact_count; i++)
        ok = check_fact(&c, &def->facts[i]);
    ok = ok && check_actions(&c);
    if (ok)
        ut_arena_reset(arena);
    ok = ok && (*flat = ut_flat_def(def, arena)) != NULL;
    return ok ? UT_OK : arena->failed ? ut_out_of_memory(error) : UT_BAD_DEFINITION;
}
