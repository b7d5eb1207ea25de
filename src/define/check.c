/* Checks a whole definition, and those of its parts that have no file of their own. */
#include "base/strict.h"

#include "define/check.h"

#include "base/hash.h"
#include "define/checker.h"
#include "define/groups.h"
#include "define/space.h"

static bool check_goal(ut_checker *c, const ut_goal_def *def) {
    bool ok = ut_check_name(c, "goal", UT_NAME_GOAL, def->name) &&
              ut_check_host_input(c, "its insistence", def->input, UT_OF_AGENT);
    UT_GOAL_OPTIONS(UT_CHECK_OPTION)
    ok = ok && (ut_is_constant(def->rate) ||
                ut_check_host_input(c, "rate", def->rate.input, UT_OF_AGENT));
    return ok && (def->discontent == UT_NONE ||
                  ut_check_host_input(c, "discontent", def->discontent, UT_OF_PAIR));
}

static bool check_inputs(ut_checker *c) {
    const ut_input_def *inputs = c->def->inputs;
    for (uint32_t i = 0; i < c->def->input_count; i++) {
        if (!ut_check_name(c, "input", UT_NAME_INPUT, inputs[i].name))
            return false;
        if (!ut_input_kind_name(inputs[i].kind) || !ut_domain_name(inputs[i].of))
            return ut_refuse(c, "its kind or domain is unknown; start from ut_input");
        const char *flaw = ut_input_space_flaw(&inputs[i]);
        if (flaw)
            return ut_refuse(c, "%s", flaw);
    }
    for (uint32_t i = 0; i < c->def->input_count; i++) {
        c->name = inputs[i].name;
        if (!ut_check_range(c, inputs[i].lo, inputs[i].hi, UT_OF_PAIR) ||
            !ut_check_number(c, "cost", inputs[i].cost, UT_SIGNED))
            return false;
    }
    return true;
}

static bool check_arounds(ut_checker *c) {
    const ut_brain_def *def = c->def;
    for (uint32_t i = 0; i < def->around_count; i++) {
        if (!ut_check_name(c, "around", UT_NAME_LIST, def->arounds[i].name))
            return false;
        const char *flaw = ut_around_flaw(&def->arounds[i].space);
        if (flaw)
            return ut_refuse(c, "%s", flaw);
    }
    for (uint32_t i = 0; def->around_count > 0 && i < def->input_count; i++) {
        const char *list = def->inputs[i].space.list;
        c->name = list;
        if (list && ut_memo_has(&c->seen, ut_name_key(list), UT_NAME_LIST))
            return ut_refuse(c,
                             "input \"%.80s\" cannot count its points; give it a list of objects",
                             def->inputs[i].name);
    }
    return true;
}

static bool check_settings(ut_checker *c) {
    const ut_brain_def *def = c->def;
    c->kind = "brain";
    c->name = NULL;
    if (def->aggregate == UT_INHERIT || !ut_aggregator_name(def->aggregate) ||
        !ut_selector_name(def->select) || !ut_strategy_name(def->strategy) || !def->position[0] ||
        !def->position[1])
        return ut_refuse(c, "aggregate, select, strategy or position is not set; start from "
                            "ut_default_brain_def");
    if (def->name && !*def->name)
        return ut_refuse(c, "its name is empty; leave it NULL for none");
    if (def->action_count == 0 && !def->adverts)
        return ut_refuse(c, "has no actions; give it at least one, or set adverts");
    bool ok = true;
    UT_SELECTOR_OPTIONS(UT_CHECK_OPTION)
    UT_BRAIN_OPTIONS(UT_CHECK_OPTION)
    UT_BRAIN_VARYING(UT_CHECK_VARYING)
    ok = ok && (ut_is_constant(def->speed) ||
                ut_check_host_input(c, "speed", def->speed.input, UT_OF_AGENT));
    return ok &&
           (def->travel == UT_NONE || ut_check_host_input(c, "travel", def->travel, UT_OF_PAIR));
}

ut_status ut_check_brain(const ut_brain_def *def, ut_arena *arena, const ut_brain_def **flat,
                         ut_error *error) {
    ut_checker c = {
        .def = def, .arena = arena, .error = error, .kind = "brain", .reach = UT_OF_AGENT};
    bool ok = ut_check_array(&c, "inputs", def->inputs, def->input_count, UT_MAX_INPUTS) &&
              ut_check_array(&c, "actions", def->actions, def->action_count, UT_MAX_ACTIONS) &&
              ut_check_array(&c, "groups", def->groups, def->group_count, UT_MAX_GROUPS) &&
              ut_check_array(&c, "goals", def->goals, def->goal_count, UT_MAX_GOALS) &&
              ut_check_array(&c, "arounds", def->arounds, def->around_count, UT_MAX_ACTIONS) &&
              ut_check_array(&c, "facts", def->facts, def->fact_count, UT_MAX_FACTS) &&
              check_inputs(&c) && check_arounds(&c) && check_settings(&c);
    for (uint32_t i = 0; ok && i < def->goal_count; i++)
        ok = check_goal(&c, &def->goals[i]);
    for (uint32_t i = 0; ok && i < def->fact_count; i++)
        ok = ut_check_fact(&c, &def->facts[i]);
    ok = ok && ut_check_actions(&c);
    if (ok)
        ut_arena_reset(arena);
    ok = ok && (*flat = ut_flat_def(def, arena)) != NULL;
    return ok ? UT_OK : arena->failed ? ut_out_of_memory(error) : UT_BAD_DEFINITION;
}
