#include "base/strict.h"

#include "binding/names.h"

#include "binding/fetch/call.h"
#include "binding/plan.h"
#include "define/check.h"
#include "define/features.h"

static void append_top(lua_State *L) {
    lua_rawseti(L, -2, (int)ut_lua_rawlen(L, -2) + 1);
}

static void set_names(lua_State *L, const char *key, ut_name_fn *name_of) {
    lua_newtable(L);
    for (uint32_t value = 0; name_of(value); value++) {
        lua_pushstring(L, name_of(value));
        append_top(L);
    }
    lua_setfield(L, -2, key);
}

static void append_aggregator(lua_State *L, ut_aggregator aggregator) {
    lua_newtable(L);
    UT_LUA_SET(L, "name", lua_pushstring, ut_aggregator_name(aggregator));
    UT_LUA_SET(L, "weighs", lua_pushboolean, ut_weighs(aggregator));
    UT_LUA_SET(L, "divides", lua_pushboolean, ut_has_trait(aggregator, UT_DIVIDES));
    append_top(L);
}

static void set_curve_defaults(lua_State *L, ut_curve curve) {
    static const char *const keys[] = {"m", "k", "c", "b"};
    const double values[] = {curve.m, curve.k, curve.c, curve.b};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        /* Lua 5.4 would show a whole number as 1.0. */
        if (values[i] == (int)values[i])
            lua_pushinteger(L, (int)values[i]);
        else
            lua_pushnumber(L, values[i]);
        lua_setfield(L, -2, keys[i]);
    }
    lua_setfield(L, -2, ut_curve_name(curve.kind));
}

static void append_features(lua_State *L, const char *prefix, uint64_t features,
                            ut_name_fn *name_of) {
    for (uint32_t feature = 0; feature < 64; feature++) {
        if (features >> feature & 1) {
            lua_pushfstring(L, "%s%s", prefix, name_of(feature));
            append_top(L);
        }
    }
}

static int plan_features(lua_State *L) {
    ut_brain_def def = ut_lua_read_plan(L, 1);
    ut_arena arena = {.allocator = ut_allocator_or_default(NULL)};
    ut_error error;
    const ut_brain_def *flat = NULL;
    const ut_status status = ut_check_brain(&def, &arena, &flat, &error);
    const ut_features features = flat ? ut_features_of(flat) : (ut_features){0};
    ut_arena_free(&arena);
    if (status != UT_OK)
        return luaL_error(L, "%s", error.message);
    lua_newtable(L);
    append_features(L, "", features.used, ut_feature_name);
    append_features(L, "input_", features.inputs, ut_input_kind_name);
    append_features(L, "varying_", features.varying, ut_feature_name);
    return 1;
}

static const char *reason_name(uint32_t reason) {
    return ut_reason_name((ut_reason)reason);
}

void ut_lua_open_names(lua_State *L) {
    lua_newtable(L);
    set_names(L, "curves", ut_curve_name);
    set_names(L, "selectors", ut_selector_name);
    set_names(L, "strategies", ut_strategy_name);
    set_names(L, "domains", ut_domain_name);
    set_names(L, "input_kinds", ut_lua_input_kind);
    set_names(L, "features", ut_feature_name);
    set_names(L, "reasons", reason_name);
    set_names(L, "failures", ut_lua_failure_name);
    lua_setfield(L, -2, "names");
    lua_newtable(L);
    for (uint32_t value = UT_INHERIT + 1; ut_aggregator_name(value); value++)
        append_aggregator(L, (ut_aggregator)value);
    lua_setfield(L, -2, "aggregators");
    lua_newtable(L);
    for (uint32_t kind = 0; ut_curve_name(kind); kind++)
        set_curve_defaults(L, ut_default_curve((ut_curve_kind)kind));
    lua_setfield(L, -2, "curve_defaults");
    ut_lua_set_function(L, "features", plan_features);
}
