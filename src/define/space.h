/* The rules of a ut_space_def. */
#ifndef UT_DEFINE_SPACE_H
#define UT_DEFINE_SPACE_H

#include "utility.h"

#include <string.h>

/* Whether a kind of input has one. */
static inline bool ut_is_spatial(ut_input_kind kind) {
    return kind >= UT_INPUT_SAMPLE && kind <= UT_INPUT_COUNT;
}

/* Whether it has a `to`, as well as a `from`. */
bool ut_has_two_ends(ut_input_kind kind);

/* Of a `from` or a `to` that is not NULL. */
static inline bool ut_names_agent(const char *end) {
    return strcmp(end, "agent") == 0;
}

static inline bool ut_names_target(const char *end) {
    return strcmp(end, "target") == 0;
}

/* What a spatial input depends on. */
ut_domain ut_space_domain(const ut_input_def *def);

/* What is wrong with that of an input of any known kind, or of a list of points; or NULL. */
const char *ut_input_space_flaw(const ut_input_def *def);
const char *ut_around_flaw(const ut_space_def *space);

#endif
