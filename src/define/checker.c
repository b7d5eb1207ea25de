/* The checks that any place in a definition may need. */
#include "base/strict.h"

#include "define/checker.h"

#include "base/hash.h"

#include <stdarg.h>
#include <stdio.h>

bool ut_refuse(const ut_checker *c, const char *format, ...) {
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

bool ut_check_number(const ut_checker *c, const char *what, double value, ut_rule rule) {
    return ut_obeys(value, rule) || ut_refuse(c, "%s must be %s, got %g", what, rule.words, value);
}

bool ut_check_array(const ut_checker *c, const char *what, const void *items, uint32_t count,
                    uint32_t limit) {
    if (count > limit)
        return ut_refuse(c, "has %u %s; the limit is %u", (unsigned)count, what, (unsigned)limit);
    return count == 0 || items || ut_refuse(c, "%s is NULL, but its count is not 0", what);
}

bool ut_check_input(const ut_checker *c, const char *what, uint32_t index, ut_domain reach) {
    if (index >= c->def->input_count)
        return ut_refuse(c, "%s uses input %u, but the brain has %u inputs", what, (unsigned)index,
                         (unsigned)c->def->input_count);
    const ut_input_def *input = &c->def->inputs[index];
    /* What runs is a candidate, which has a target only if its action does. */
    ut_domain of = input->kind == UT_INPUT_RUNNING ? c->reach : ut_input_domain(input);
    if ((unsigned)of & ~(unsigned)reach)
        return ut_refuse(c, "%s cannot use input \"%.80s\", which depends on a target", what,
                         input->name);
    return true;
}

bool ut_check_host_input(const ut_checker *c, const char *what, uint32_t index, ut_domain reach) {
    return ut_check_input(c, what, index, reach) &&
           (c->def->inputs[index].kind == UT_INPUT_HOST ||
            ut_refuse(c, "%s needs an input that the host supplies", what));
}

/* For an input whose raw value is taken. */
static bool check_number_input(const ut_checker *c, const char *what, uint32_t index,
                               ut_domain reach) {
    return ut_check_input(c, what, index, reach) &&
           (c->def->inputs[index].kind != UT_INPUT_PLAN_COST ||
            ut_refuse(c, "%s cannot be the cost of a plan; use input \"%.80s\" in a term or a gate",
                      what, c->def->inputs[index].name));
}

bool ut_check_operand(const ut_checker *c, const char *what, ut_operand operand, ut_rule rule,
                      ut_domain reach) {
    if (ut_is_constant(operand))
        return ut_check_number(c, what, operand.value, rule);
    /* Where there is no target, a host is asked about UT_NONE, but nothing can be measured. */
    return check_number_input(c, what, operand.input, reach) &&
           (c->def->inputs[operand.input].kind == UT_INPUT_HOST ||
            ut_check_input(c, what, operand.input, c->reach));
}

bool ut_check_range(const ut_checker *c, ut_operand lo, ut_operand hi, ut_domain reach) {
    const ut_operand ends[] = {lo, hi};
    for (int i = 0; i < 2; i++) {
        if (!ut_is_constant(ends[i]) && !check_number_input(c, "range", ends[i].input, reach))
            return false;
        if (ut_is_constant(ends[i]) && !ut_is_finite(ends[i].value))
            return ut_refuse(c, "range must have finite ends, got %g", ends[i].value);
    }
    return !ut_is_constant(lo) || !ut_is_constant(hi) || ut_is_range(lo.value, hi.value) ||
           ut_refuse(c, "range must have two different ends, got %g and %g", lo.value, hi.value);
}

bool ut_check_name(ut_checker *c, const char *kind, ut_name_kind group, const char *name) {
    c->kind = kind;
    c->name = name;
    if (!name || !*name)
        return ut_refuse(c, "needs a name");
    ut_memo_value *uses = ut_memo_at(&c->seen, c->arena, ut_name_key(name), group);
    return uses && (uses->index++ == 0 || ut_refuse(c, "two have this name; rename one"));
}

bool ut_check_axis(const ut_checker *c, const char *what, uint32_t index, ut_domain reach) {
    return ut_check_input(c, what, index, reach) &&
           ut_check_range(c, c->def->inputs[index].lo, c->def->inputs[index].hi, reach);
}

bool ut_asks_own_action(const ut_checker *c, uint32_t index) {
    const ut_input_def *input = index < c->def->input_count ? &c->def->inputs[index] : NULL;
    return input &&
           ((input->kind == UT_INPUT_SINCE && !input->action) || input->kind == UT_INPUT_PLAN_COST);
}
