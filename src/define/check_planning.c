/* Checks facts, and what actions need and give. */
#include "base/strict.h"

#include "base/hash.h"
#include "define/checker.h"

static bool check_fact_input(const ut_checker *c, const char *name, uint32_t index) {
    ut_checker of_fact = {
        .def = c->def, .error = c->error, .kind = "fact", .name = name, .reach = UT_OF_PAIR};
    if (!ut_check_axis(&of_fact, "it", index, UT_OF_AGENT))
        return false;
    const ut_input_def *input = &c->def->inputs[index];
    return !(ut_asks_own_action(c, index) || ut_asks_own_action(c, input->lo.input) ||
             ut_asks_own_action(c, input->hi.input)) ||
           ut_refuse(
               &of_fact,
               "it is the same for all actions, but input \"%.80s\" is about the one that asks",
               input->name);
}

static bool count_fact(ut_checker *c) {
    return ++c->facts <= UT_MAX_FACTS ||
           ut_refuse(c, "too many facts; the limit is %d", UT_MAX_FACTS);
}

bool ut_check_fact(ut_checker *c, const ut_fact_def *def) {
    return ut_check_name(c, "fact", UT_NAME_FACT, def->name) && count_fact(c) &&
           check_fact_input(c, def->name, def->input);
}

static bool check_needed_fact(ut_checker *c, const char *name) {
    if (ut_memo_has(&c->seen, ut_name_key(name), UT_NAME_FACT))
        return true;
    for (uint32_t i = 0; i < c->def->input_count; i++)
        if (strcmp(c->def->inputs[i].name, name) == 0)
            return count_fact(c) && check_fact_input(c, name, i) &&
                   ut_memo_at(&c->seen, c->arena, ut_name_key(name), UT_NAME_FACT);
    return ut_refuse(
        c, "needs unknown fact \"%.80s\"; add an input of that name, or add it to `facts`", name);
}

static bool check_conditions(const ut_checker *c, const char *what, const ut_condition *conditions,
                             uint32_t count) {
    if (!ut_check_array(c, what, conditions, count, UT_MAX_FACTS))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const char *fact = conditions[i].fact;
        if (!fact || !*fact)
            return ut_refuse(c, "each of its %s must name a fact", what);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(conditions[earlier].fact, fact) == 0)
                return ut_refuse(c, "%s has fact \"%.80s\" twice; keep one", what, fact);
    }
    return true;
}

/* A `cost` that is all zeros is that of a struct from before there was one. */
static bool has_unflagged_cost(const ut_action_def *def) {
    return !def->has_cost && !ut_is_number(def->cost, 1) &&
           (def->cost.value != 0 || def->cost.input != 0);
}

bool ut_has_planning_options(const ut_action_def *def) {
    return def->need_count > 0 || def->give_count > 0 || def->means || def->has_cost ||
           has_unflagged_cost(def);
}

bool ut_check_planning(ut_checker *c, const ut_action_def *def) {
    if (has_unflagged_cost(def))
        return ut_refuse(c, "has a cost, so set `has_cost` too");
    if (def->give_count == 0 && (def->means || def->has_cost))
        return ut_refuse(c, "means and cost are for a step; say what it `gives`");
    if (def->means && def->fallback)
        return ut_refuse(c, "a means is never chosen for itself, so it cannot be a fallback");
    bool ok = check_conditions(c, "needs", def->needs, def->need_count) &&
              check_conditions(c, "gives", def->gives, def->give_count);
    for (uint32_t i = 0; ok && i < def->need_count; i++)
        ok = check_needed_fact(c, def->needs[i].fact);
    return ok;
}
