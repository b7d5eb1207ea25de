/* What the files behind check.h share. A check returns false if it has filled in the error, or if
 * memory ran out. `what` is how a message names the thing checked, and a `reach` is the most that
 * an input there may depend on. */
#ifndef UT_DEFINE_CHECKER_H
#define UT_DEFINE_CHECKER_H

#include "base/error.h"
#include "base/memo.h"
#include "define/kinds.h"
#include "define/options.h"

typedef struct ut_checker {
    const ut_brain_def *def;
    ut_arena *arena;
    ut_memo seen; /* Names by their kind, and the points of curves. */
    ut_error *error;
    const char *kind, *name; /* The place being checked. */
    ut_domain reach;         /* Of that place. */
    uint32_t action_terms, brain_terms, facts;
} ut_checker;

/* ---- checker.c ---- */

/* Says what is wrong with the place being checked, and returns false. */
UT_FORMAT(2, 3) bool ut_refuse(const ut_checker *c, const char *format, ...);

/* Enters a place, whose name must be new among its kind. */
bool ut_check_name(ut_checker *c, const char *kind, ut_name_kind group, const char *name);

bool ut_check_number(const ut_checker *c, const char *what, double value, ut_rule rule);
bool ut_check_array(const ut_checker *c, const char *what, const void *items, uint32_t count,
                    uint32_t limit);
bool ut_check_input(const ut_checker *c, const char *what, uint32_t index, ut_domain reach);
bool ut_check_host_input(const ut_checker *c, const char *what, uint32_t index, ut_domain reach);
bool ut_check_operand(const ut_checker *c, const char *what, ut_operand operand, ut_rule rule,
                      ut_domain reach);
bool ut_check_range(const ut_checker *c, ut_operand lo, ut_operand hi, ut_domain reach);

/* An input over its own range. */
bool ut_check_axis(const ut_checker *c, const char *what, uint32_t index, ut_domain reach);

/* Whether an input, or UT_NONE, is about whichever action asks. */
bool ut_asks_own_action(const ut_checker *c, uint32_t index);

/* These check a row's option of `def`, unless `ok` is false already. */
#define UT_CHECK_OPTION(field, type, usual, rule, reach, feature)                                  \
    ok = ok && ut_check_operand(c, #field, UT_AS_OPERAND(def->field), rule, reach);

#define UT_CHECK_VARYING(field, stand_in, reach, feature)                                          \
    ok = ok && (!ut_refers(def->field##_input) ||                                                  \
                ut_check_operand(c, #field, ut_from_input(ut_referred(def->field##_input)),        \
                                 UT_ANY, reach));

/* ---- check_terms.c ---- */

/* An action's own terms are at depth 1. */
bool ut_check_terms(ut_checker *c, ut_aggregator aggregator, const ut_term_def *terms,
                    uint32_t count, uint32_t depth);

/* ---- check_planning.c ---- */

bool ut_check_fact(ut_checker *c, const ut_fact_def *def);

/* An action's `needs`, `gives`, `means` and `cost`; and whether it has any of those. */
bool ut_check_planning(ut_checker *c, const ut_action_def *def);
bool ut_has_planning_options(const ut_action_def *def);

/* ---- check_actions.c ---- */

/* All the groups and actions, after the inputs, goals and facts that they name. */
bool ut_check_actions(ut_checker *c);

#endif
