/* What actions have from their groups, as lua/utility/plan/groups.lua has it for a plan. */
#ifndef UT_DEFINE_GROUPS_H
#define UT_DEFINE_GROUPS_H

#include "base/memory.h"
#include "define/options.h"

/* The options that are inherited, and whether `def` has one of its own, leaving aside an input. */
#define UT_INHERITED_OPTIONS(PLAIN, VARYING)                                                       \
    PLAIN(aggregate, def->aggregate != UT_INHERIT)                                                 \
    PLAIN(targets, def->targets)                                                                   \
    PLAIN(nearest, def->nearest > 0)                                                               \
    PLAIN(include_self, def->include_self || def->own_include_self)                                \
    PLAIN(claim, def->claim)                                                                       \
    PLAIN(capacity, !ut_is_number(def->capacity, 1) || def->own_capacity)                          \
    VARYING(cutoff, !(def->cutoff < 0))                                                            \
    VARYING(rank, def->rank != 0 || def->own_rank)                                                 \
    VARYING(within, def->within != UT_INFINITY)                                                    \
    VARYING(commit, def->commit != 0 || def->own_commit)                                           \
    VARYING(retry_after, def->retry_after != 0 || def->own_retry_after)

/* For each of those, the action itself or the nearest group that has it; else NULL. */
typedef struct ut_declarers {
#define UT_DECLARER(field, is_own) const ut_action_def *field;
    UT_INHERITED_OPTIONS(UT_DECLARER, UT_DECLARER)
#undef UT_DECLARER
} ut_declarers;

ut_declarers ut_declarers_of(const ut_action_def *action);

/* An action's nesting is the groups around it, outermost first, and then the action. This lists it,
 * and returns its length. */
uint32_t ut_nesting_of(const ut_action_def *action, const ut_action_def **nesting);

enum { UT_DEEPEST_NESTING = UT_MAX_GROUP_DEPTH + 1 };

/* Multiplies the weights of a nesting in turn, from 1. It never overflows. */
static inline double ut_times_weight(double product, double weight) {
    product *= weight < UT_MAX_NUMBER ? weight : UT_MAX_NUMBER;
    return product < 1e290 ? product : 1e290;
}

/* Whether an action's weight is a product in which an input takes part. */
bool ut_has_weight_product(const ut_action_def *action);

/* An action with the options that it inherits, and with its groups' terms and gates before its own.
 * If its weight and its groups' are all constants, it has their product. Without a claim its
 * capacity is ignored, whatever it holds, and so is its cost without `has_cost`. A failure is left
 * in `arena`. */
ut_action_def ut_flat_action(const ut_action_def *action, ut_arena *arena);

/* A checked definition with such actions, in `arena`; NULL if memory ran out. */
const ut_brain_def *ut_flat_def(const ut_brain_def *def, ut_arena *arena);

#endif
