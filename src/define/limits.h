/* How large a definition and its numbers may be. */
#ifndef UT_DEFINE_LIMITS_H
#define UT_DEFINE_LIMITS_H

#include "base/doubles.h"

enum {
    UT_MAX_ACTION_TERMS = 100000,
    UT_MAX_BRAIN_TERMS = 1000000,
    UT_MAX_DEPTH = 200,
    UT_MAX_ACTIONS = 65535,
    UT_MAX_GROUPS = 4096,
    UT_MAX_GROUP_DEPTH = 32,
    UT_MAX_INPUTS = 65535,
    UT_MAX_GOALS = 1024,
    UT_MAX_FACTS = 1024,
    UT_MAX_POINTS = 65536,
    UT_MAX_TARGETS = 1 << 28
};

/* The largest magnitude of a parameter; values from inputs are clamped to it. Products of two
 * stay finite in single precision. */
#define UT_MAX_NUMBER 1e15

/* Whether an input can be normalised over lo..hi. */
static inline bool ut_is_range(double lo, double hi) {
    double width = lo < hi ? hi - lo : lo - hi;
    return ut_is_finite(width) && width >= 1e-300;
}

#endif
