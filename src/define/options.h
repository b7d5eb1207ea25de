/*
 * The options of a definition: its numbers and flags. A row is all that the defaults, the checks,
 * the features, the compiler and the reader of plans know of one. Its columns are:
 *
 *     field    in the public struct, in the compiled one and in a plan
 *     type     in the compiled struct
 *     usual    its default
 *     rule     what a constant must obey
 *     reach    the most that an input which stands for it may depend on
 *     feature  what a brain has if it is not the default (features.h)
 */
#ifndef UT_DEFINE_OPTIONS_H
#define UT_DEFINE_OPTIONS_H

#include "define/limits.h"
#include "utility.h"

typedef struct ut_rule {
    double low, high;
    const char *words;
} ut_rule;

#define UT_SIGNED ((ut_rule){-UT_MAX_NUMBER, UT_MAX_NUMBER, "from -1e15 to 1e15"})
#define UT_AMOUNT ((ut_rule){0, UT_MAX_NUMBER, "from 0 to 1e15"})
#define UT_DIVISOR ((ut_rule){1e-15, UT_MAX_NUMBER, "from 1e-15 to 1e15"})
#define UT_SHARE ((ut_rule){0, 1, "from 0 to 1"})
#define UT_SPAN ((ut_rule){0, UT_INFINITY, "0 or more"})
#define UT_ANY UT_SPAN /* Of a count or a flag, whose type allows nothing else. */

static inline bool ut_obeys(double value, ut_rule rule) {
    return !ut_is_nan(value) && value >= rule.low && value <= rule.high;
}

#define UT_FIXED UT_OF_CONTEXT /* The reach of what is no operand. */

/* clang-format off */
#define UT_ACTION_OPTIONS(ROW)                                                                     \
    ROW(weight,       ut_operand, ut_number(1), UT_AMOUNT,  UT_OF_AGENT,  weight)                  \
    ROW(cutoff,       float,      -1,           UT_SIGNED,  UT_FIXED,     cutoff)                  \
    ROW(momentum,     float,      -1,           UT_SIGNED,  UT_FIXED,     momentum)                \
    ROW(rank,         double,     0,            UT_SIGNED,  UT_FIXED,     rank)                    \
    ROW(fallback,     bool,       false,        UT_ANY,     UT_FIXED,     fallback)                \
    ROW(include_self, bool,       false,        UT_ANY,     UT_FIXED,     include_self)            \
    ROW(nearest,      uint32_t,   0,            UT_ANY,     UT_FIXED,     nearest)                 \
    ROW(within,       double,     UT_INFINITY,  UT_SPAN,    UT_FIXED,     within)                  \
    ROW(duration,     ut_operand, ut_number(0), UT_AMOUNT,  UT_OF_PAIR,   duration)                \
    ROW(commit,       double,     0,            UT_SPAN,    UT_FIXED,     commit)                  \
    ROW(cooldown,     double,     0,            UT_SPAN,    UT_FIXED,     cooldown)                \
    ROW(retry_after,  double,     0,            UT_SPAN,    UT_FIXED,     retry_after)             \
    ROW(capacity,     ut_operand, ut_number(1), UT_AMOUNT,  UT_OF_PAIR,   capacity)                \
    ROW(fade,         double,     0,            UT_AMOUNT,  UT_FIXED,     fade)                    \
    ROW(resume,       bool,       false,        UT_ANY,     UT_FIXED,     resume)                  \
    ROW(means,        bool,       false,        UT_ANY,     UT_FIXED,     means)                   \
    ROW(cost,         ut_operand, ut_number(1), UT_AMOUNT,  UT_OF_PAIR,   cost)

#define UT_GOAL_OPTIONS(ROW)                                                                       \
    ROW(rate,         ut_operand, ut_number(0), UT_SIGNED,  UT_OF_AGENT,  goal_rate)               \
    ROW(weight,       float,      1,            UT_AMOUNT,  UT_FIXED,     goal_weight)             \
    ROW(power,        float,      2,            UT_AMOUNT,  UT_FIXED,     goal_power)

/* These are a brain's too, but a plan has them in its `select`. */
#define UT_SELECTOR_OPTIONS(ROW)                                                                   \
    ROW(top,          uint32_t,   0,            UT_ANY,     UT_FIXED,     top)                     \
    ROW(min_ratio,    float,      0,            UT_SHARE,   UT_FIXED,     min_ratio)               \
    ROW(temperature,  double,     0.1,          UT_DIVISOR, UT_FIXED,     temperature)             \
    ROW(reroll,       double,     UT_INFINITY,  UT_SPAN,    UT_FIXED,     reroll)                  \
    ROW(per_action,   bool,       false,        UT_ANY,     UT_FIXED,     per_action)

#define UT_BRAIN_OPTIONS(ROW)                                                                      \
    ROW(cutoff,       float,      0,            UT_AMOUNT,  UT_FIXED,     brain_cutoff)            \
    ROW(momentum,     float,      0,            UT_AMOUNT,  UT_FIXED,     brain_momentum)          \
    ROW(speed,        ut_operand, ut_number(0), UT_AMOUNT,  UT_OF_AGENT,  speed)                   \
    ROW(adverts,      bool,       false,        UT_ANY,     UT_FIXED,     adverts)                 \
    ROW(offered,      bool,       false,        UT_ANY,     UT_FIXED,     offered)                 \
    ROW(fade,         double,     0,            UT_AMOUNT,  UT_FIXED,     brain_fade)

/* The plain numbers among those that have a field `_input` beside them. Where that is set, the
 * compiled struct has the input in `varies`, and holds the second column in place of the number:
 * a value that bars nothing, and with which every bound still holds. */
#define UT_ACTION_VARYING(ROW)                                                                     \
    ROW(rank,         UT_INFINITY,   UT_OF_AGENT, rank)                                            \
    ROW(cutoff,       0,             UT_OF_AGENT, cutoff)                                          \
    ROW(momentum,     UT_MAX_NUMBER, UT_OF_AGENT, momentum)                                        \
    ROW(within,       UT_MAX_NUMBER, UT_OF_AGENT, within)                                          \
    ROW(commit,       0,             UT_OF_AGENT, commit)                                          \
    ROW(cooldown,     0,             UT_OF_AGENT, cooldown)                                        \
    ROW(retry_after,  UT_INFINITY,   UT_OF_PAIR,  retry_after)

#define UT_GROUP_VARYING(ROW)                                                                      \
    ROW(momentum,     UT_MAX_NUMBER, UT_OF_AGENT, group_momentum)                                  \
    ROW(cooldown,     0,             UT_OF_AGENT, group_cooldown)

#define UT_BRAIN_VARYING(ROW)                                                                      \
    ROW(cutoff,       0,             UT_OF_AGENT, brain_cutoff)                                    \
    ROW(momentum,     UT_MAX_NUMBER, UT_OF_AGENT, brain_momentum)
/* clang-format on */

/* Declares a row's field in a compiled struct. */
#define UT_OPTION_FIELD(field, type, ...) type field;

/* The same in its `varies`: an input, or UT_NONE. */
#define UT_VARYING_FIELD(field, ...) uint32_t field;

/* UT_NONE for none. */
static inline uint32_t ut_referred(ut_input_ref ref) {
    return ref.index_plus_one - 1;
}

static inline bool ut_refers(ut_input_ref ref) {
    return ref.index_plus_one != 0;
}

static inline bool ut_is_constant(ut_operand operand) {
    return operand.input == UT_NONE;
}

static inline bool ut_is_number(ut_operand operand, double value) {
    return ut_is_constant(operand) && operand.value == value;
}

static inline ut_operand ut_same_operand(ut_operand operand) {
    return operand;
}

/* An option's value, whatever its type. */
#define UT_AS_OPERAND(value)                                                                       \
    _Generic((value), ut_operand : ut_same_operand, default : ut_number)(value)

#endif
