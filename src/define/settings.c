#include "base/strict.h"

#include "define/settings.h"

#include "base/assert.h"
#include "define/groups.h"

ut_operand ut_setting_value(const ut_setting *setting) {
    if (ut_refers(setting->input))
        return ut_from_input(ut_referred(setting->input));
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
        !ut_is_number(UT_AS_OPERAND(def->field), UT_AS_OPERAND(usual).value), {0}, NULL});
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

static void vary(ut_settings *settings, const void *field, ut_input_ref input) {
    ut_setting *setting = find_setting(settings, field);
    setting->input = input;
    setting->is_set = setting->is_set || ut_refers(input);
}

#define ADD_INPUT(field, ...) vary(&all, &def->field, def->field##_input);

/* An option that can be inherited is set only where it is given. */
static void set_if_declared_here(ut_settings *settings, const ut_action_def *def, const void *field,
                                 const ut_action_def *declarer, const bool *own) {
    ut_setting *setting = find_setting(settings, field);
    setting->is_set = declarer == def;
    setting->own = def->group ? own : NULL;
}

static void remove_setting(ut_settings *settings, const void *field) {
    present_if(settings, field, false);
}

static ut_settings common_settings(const ut_action_def *def, const ut_declarers *declarers) {
    ut_settings all = {.count = 0};
    UT_ACTION_OPTIONS(ADD_SETTING)
    find_setting(&all, &def->momentum)->is_set = def->momentum >= 0;
    UT_ACTION_VARYING(ADD_INPUT)
    present_if(&all, &def->weight, true);
    set_if_declared_here(&all, def, &def->cutoff, declarers->cutoff, NULL);
    set_if_declared_here(&all, def, &def->within, declarers->within, NULL);
    set_if_declared_here(&all, def, &def->nearest, declarers->nearest, NULL);
    set_if_declared_here(&all, def, &def->rank, declarers->rank, &def->own_rank);
    set_if_declared_here(&all, def, &def->include_self, declarers->include_self,
                         &def->own_include_self);
    set_if_declared_here(&all, def, &def->commit, declarers->commit, &def->own_commit);
    set_if_declared_here(&all, def, &def->retry_after, declarers->retry_after,
                         &def->own_retry_after);
    set_if_declared_here(&all, def, &def->capacity, declarers->capacity, &def->own_capacity);
    return all;
}

ut_settings ut_action_settings(const ut_action_def *def) {
    const ut_declarers declarers = ut_declarers_of(def);
    ut_settings all = common_settings(def, &declarers);
    find_setting(&all, &def->rank)->is_set |= !declarers.rank;
    find_setting(&all, &def->capacity)->is_set |= !declarers.capacity;
    if (!declarers.nearest)
        remove_setting(&all, &def->nearest);
    if (!declarers.within)
        remove_setting(&all, &def->within);
    present_if(&all, &def->duration, def->timed);
    find_setting(&all, &def->cost)->is_set = def->has_cost;
    find_setting(&all, &def->cost)->own = &def->has_cost;
    if (def->give_count == 0)
        remove_setting(&all, &def->cost);
    if (!declarers.claim)
        remove_setting(&all, &def->capacity);
    return all;
}

ut_settings ut_group_settings(const ut_group_def *def) {
    const ut_declarers declarers = ut_declarers_of(def);
    ut_settings all = common_settings(def, &declarers);
    present_if(&all, &def->rank, declarers.rank == def);
    present_if(&all, &def->nearest, declarers.nearest == def);
    present_if(&all, &def->within, declarers.within == def);
    present_if(&all, &def->capacity, declarers.capacity == def);
    remove_setting(&all, &def->duration);
    remove_setting(&all, &def->fade);
    remove_setting(&all, &def->cost);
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
    UT_BRAIN_VARYING(ADD_INPUT)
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
        remove_setting(&all, &def->top);
        remove_setting(&all, &def->min_ratio);
    }
    if (def->select != UT_WEIGHTED && def->select != UT_SOFTMAX) {
        remove_setting(&all, &def->reroll);
        remove_setting(&all, &def->per_action);
    }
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
            add_setting(&all, (ut_setting){names[i], fields[i], UT_FIELD_NUMBER, true, {0}, NULL});
    return all;
}
