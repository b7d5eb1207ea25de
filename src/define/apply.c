/* Sets parameters by path. */
#include "base/strict.h"

#include "define/params.h"

#include "base/doubles.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/memo.h"

typedef struct applier {
    ut_brain_def *def;
    ut_arena *arena;
    ut_memo given; /* By path: 1 + the index of its last parameter, and whether a place has it. */
    const ut_curve *unshared;      /* The last curve to get points of its own, */
    const ut_point *shared_points; /* and those that it had. */
} applier;

enum { GIVEN_INDEX, GIVEN_IS_KNOWN };

/* 1 + the index of the parameter that has that path, or 0. */
static uint32_t take_given(applier *a, const char *path) {
    const uint64_t key = ut_name_key(path);
    if (!ut_memo_has(&a->given, key, GIVEN_INDEX) ||
        !ut_memo_at(&a->given, a->arena, key, GIVEN_IS_KNOWN))
        return 0;
    return (uint32_t)ut_memo_slot(&a->given, key, GIVEN_INDEX)->value.index;
}

/* As in a project: "guard/flee.weight", or "make tea/duration" for an advert's. */
static const char *path_with_owner(const applier *a, const ut_param_place *place) {
    if (!a->def->offered)
        return a->def->name ? ut_take_joined(a->arena, a->def->name, "/", place->path)
                            : place->path;
    const char *action = a->def->actions[place->action].name;
    return ut_take_joined(a->arena, action, "/", place->path + strlen(action) + 1);
}

static bool starts_with_owner(const char *path, const char *owner) {
    return owner && strncmp(path, owner, strlen(owner)) == 0 && path[strlen(owner)] == '/';
}

static bool is_for_another(const applier *a, const char *path) {
    bool own = !strchr(path, '/') || starts_with_owner(path, a->def->name);
    for (uint32_t i = 0; a->def->offered && i < a->def->action_count; i++)
        own = own || starts_with_owner(path, a->def->actions[i].name);
    return !own;
}

/* What a number must be, if it is not: beyond what ut_check_brain asks, which allows the values
 * that stand for an option that is left out. */
static const char *unmet_rule(const ut_setting *setting, double value) {
    const char *name = setting->name;
    if (!ut_is_finite(value) || value > UT_MAX_NUMBER)
        return "a finite number, of at most 1e15";
    if (setting->type == UT_FIELD_COUNT || strcmp(name, "capacity") == 0)
        return value >= 1 && value <= INT32_MAX && value == (double)(int32_t)value
                   ? NULL
                   : "a whole number from 1 to 2147483647";
    if (strcmp(name, "speed") == 0 || strcmp(name, "power") == 0 || strcmp(name, "fade") == 0)
        return value > 0 ? NULL : "above 0";
    const bool is_inherited = strcmp(name, "cutoff") == 0 || strcmp(name, "momentum") == 0;
    return is_inherited && value < 0 ? "0 or more" : NULL;
}

/* Other curves may have the same points. The places of one curve come together. */
static void *unshared_field(applier *a, const ut_param_place *place) {
    ut_curve *curve = (ut_curve *)place->curve;
    if (curve != a->unshared) {
        ut_point *own = ut_take_copy(a->arena, curve->points, curve->point_count, sizeof *own);
        if (!own)
            return NULL;
        a->unshared = curve;
        a->shared_points = curve->points;
        curve->points = own;
    }
    return (char *)curve->points +
           ((const char *)place->setting.field - (const char *)a->shared_points);
}

static ut_status set_param(applier *a, const ut_param_place *place, const ut_param *param,
                           ut_error *error) {
    const char *rule = unmet_rule(&place->setting, param->value);
    if (rule)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_brain_with: \"%.200s\" must be %s, got %g",
                       param->path, rule, param->value);
    void *field = place->curve ? unshared_field(a, place) : (void *)place->setting.field;
    if (!field)
        return ut_out_of_memory(error);
    if (place->setting.own)
        *(bool *)place->setting.own = true;
    if (place->setting.type == UT_FIELD_COUNT)
        *(uint32_t *)field = (uint32_t)param->value;
    else if (place->setting.type == UT_FIELD_OPERAND)
        *(ut_operand *)field = ut_number(param->value);
    else
        *(double *)field = param->value;
    return UT_OK;
}

ut_status ut_apply_params(ut_brain_def *def, const ut_param *params, bool *taken, uint32_t count,
                          ut_arena *arena, ut_error *error) {
    applier a = {.def = def, .arena = arena};
    ut_param_places places;
    if (!ut_list_params(def, arena, &places) || !ut_memo_reserve(&a.given, arena, count + 1))
        return ut_out_of_memory(error);
    for (uint32_t i = 0; i < count; i++)
        ut_memo_at(&a.given, arena, ut_name_key(params[i].path), GIVEN_INDEX)->index = i + 1;
    for (const ut_param_place *place = places.items; place < places.items + places.count; place++) {
        const uint32_t plain = take_given(&a, place->path);
        const uint32_t owned = take_given(&a, path_with_owner(&a, place));
        if (owned || plain)
            UT_RETURN_UNLESS_OK(set_param(&a, place, &params[(owned ? owned : plain) - 1], error));
    }
    if (arena->failed)
        return ut_out_of_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        taken[i] = ut_memo_has(&a.given, ut_name_key(params[i].path), GIVEN_IS_KNOWN);
        if (!taken[i] && !is_for_another(&a, params[i].path))
            return ut_fail(error, UT_BAD_ARGUMENT,
                           "ut_brain_with: unknown parameter \"%.200s\"; mend it, or if it is "
                           "another brain's, start it with that one's name and a /",
                           params[i].path);
    }
    return UT_OK;
}
