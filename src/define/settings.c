#include "base/strict.h"

#include "define/settings.h"

#include "base/assert.h"
#include "base/error.h"

ut_operand ut_setting_value(const ut_setting *setting) {
    switch (setting->type) {
    case UT_FIELD_NUMBER:
        return ut_number(*(const double *)setting->field);
    case UT_FIELD_COUNT:
        return ut_number(*(const uint32_t *)setting->field);
    case UT_FIELD_FLAG:
        return ut_number(*(const bool *)setting->field);
    case UT_FIELD_OPERAND:
        break;
    }
    return *(const ut_operand *)setting->field;
}

static void add_setting(ut_settings *settings, ut_setting setting) {
    UT_ASSERT(settings->count < sizeof settings->items / sizeof *settings->items);
    settings->items[settings->count++] = setting;
}

/* Adds a row's option of `def`, which is set unless it has its default. */
/* clang-format off */
#define ADD_SETTING(field, type, usual, ...)                                                       \
    add_setting(&all, (ut_setting){#field, &def->field,                                            \
        _Generic(def->field, double: UT_FIELD_NUMBER, ut_operand: UT_FIELD_OPERAND,                \
                             uint32_t: UT_FIELD_COUNT, bool: UT_FIELD_FLAG),                       \
        !ut_is_number(UT_AS_OPERAND(def->field), UT_AS_OPERAND(usual).value)});
/* clang-format on */

static ut_setting *find_setting(ut_settings *settings, const void *field) {
    ut_setting *setting = settings->items;
    while (setting->field != field)
        setting++;
    return setting;
}

/* For an option that has its value even if that is the default, or else is absent. */
static void present_if(ut_settings *settings, const void *field, bool is_present) {
    ut_setting *setting = find_setting(settings, field);
    setting->is_set = true;
    if (!is_present)
        *setting = settings->items[--settings->count];
}

ut_settings ut_action_settings(const ut_action_def *def) {
    ut_settings all = {.count = 0};
    UT_ACTION_OPTIONS(ADD_SETTING)
    find_setting(&all, &def->cutoff)->is_set = def->cutoff >= 0;
    find_setting(&all, &def->momentum)->is_set = def->momentum >= 0;
    present_if(&all, &def->weight, true);
    present_if(&all, &def->rank, true);
    present_if(&all, &def->nearest, def->nearest > 0);
    present_if(&all, &def->within, ut_is_finite(def->within));
    present_if(&all, &def->duration, def->timed);
    present_if(&all, &def->capacity, def->claim != NULL);
    return all;
}

ut_settings ut_goal_settings(const ut_goal_def *def) {
    ut_settings all = {.count = 0};
    UT_GOAL_OPTIONS(ADD_SETTING)
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i].is_set = true;
    return all;
}

ut_settings ut_brain_settings(const ut_brain_def *def) {
    ut_settings all = {.count = 0};
    UT_BRAIN_OPTIONS(ADD_SETTING)
    present_if(&all, &def->cutoff, true);
    present_if(&all, &def->momentum, true);
    present_if(&all, &def->speed, !ut_is_number(def->speed, 0) && def->travel == UT_NONE);
    return all;
}

ut_settings ut_selector_settings(const ut_brain_def *def) {
    ut_settings all = {.count = 0};
    UT_SELECTOR_OPTIONS(ADD_SETTING)
    present_if(&all, &def->temperature, def->select == UT_SOFTMAX);
    if (def->select != UT_WEIGHTED) {
        present_if(&all, &def->top, false);
        present_if(&all, &def->min_ratio, false);
    }
    if (def->select != UT_WEIGHTED && def->select != UT_SOFTMAX)
        present_if(&all, &def->reroll, false);
    return all;
}

static const char *parameters_of(ut_curve_kind kind) {
    switch (kind) {
    case UT_LINEAR:
    case UT_RECIPROCAL:
        return "mcb";
    case UT_STEP:
        return "kcb";
    case UT_CONSTANT:
        return "b";
    case UT_POINTS:
    case UT_SPLINE:
        return "";
    case UT_QUADRATIC:
    case UT_LOGISTIC:
    case UT_LOGIT:
    case UT_GAUSSIAN:
    case UT_EXPONENTIAL:
    case UT_SINE:
    case UT_SMOOTHSTEP:
        break;
    }
    return "mkcb";
}

ut_settings ut_curve_settings(const ut_curve *curve) {
    const char *const names[] = {"m", "k", "c", "b"};
    const double *const fields[] = {&curve->m, &curve->k, &curve->c, &curve->b};
    ut_settings all = {.count = 0};
    for (int i = 0; i < 4; i++)
        if (strstr(parameters_of(curve->kind), names[i]))
            add_setting(&all, (ut_setting){names[i], fields[i], UT_FIELD_NUMBER, true});
    return all;
}
