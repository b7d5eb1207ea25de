/* The options and the curves of a definition as a Lua plan has them, where an option that does not
 * apply is absent, and one that is left out or inherited is not set. */
#ifndef UT_DEFINE_SETTINGS_H
#define UT_DEFINE_SETTINGS_H

#include "define/options.h"

typedef enum ut_field_type {
    UT_FIELD_NUMBER,
    UT_FIELD_OPERAND,
    UT_FIELD_COUNT,
    UT_FIELD_FLAG
} ut_field_type;

typedef struct ut_setting {
    const char *name;
    const void *field; /* In the definition. */
    ut_field_type type;
    bool is_set;
    ut_input_ref input; /* It replaces the field. */
    const bool *own;    /* The flag without which it yields to a group's or a default; or NULL. */
} ut_setting;

typedef struct ut_settings {
    ut_setting items[24];
    uint32_t count;
} ut_settings;

ut_settings ut_action_settings(const ut_action_def *def);
ut_settings ut_group_settings(const ut_group_def *def);
ut_settings ut_goal_settings(const ut_goal_def *def);
ut_settings ut_brain_settings(const ut_brain_def *def);
ut_settings ut_selector_settings(const ut_brain_def *def);

/* Those of m, k, c and b that its formula has. */
ut_settings ut_curve_settings(const ut_curve *curve);

ut_operand ut_setting_value(const ut_setting *setting);

/* A curve through points has no use for `m`. The reader of plans puts this there if the points are
 * samples of a function, which are no parameters. */
#define UT_SAMPLED (-UT_MAX_NUMBER)

#endif
