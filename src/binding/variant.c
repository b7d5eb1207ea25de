/* Makes the program of a variant: a brain that `with` has given other numbers. */
#include "binding/compile.h"

#include "binding/plan.h"
#include "compile/variant.h"

/* The arguments of core.variant, and then what it finds from them. */
enum { PARENT = 1, PLAN, METATABLE, CONTENTS, BASE_REFS, BASE_PLAN };

/* Whether the two tables on top of the stack have different values there. It pushes those. */
static bool differ_at(lua_State *L, const char *key) {
    lua_getfield(L, -2, key);
    lua_getfield(L, -2, key);
    return !lua_rawequal(L, -1, -2);
}

/* A variant's plan has its base's tables wherever no number in them has changed. */
static ut_changes find_changes(lua_State *L, uint32_t count, uint32_t *changed_actions) {
    uint8_t *actions = lua_newuserdata(L, count);
    const int top = lua_gettop(L);
    lua_pushvalue(L, PLAN);
    lua_pushvalue(L, BASE_PLAN);
    const bool goals = differ_at(L, "goals");
    lua_pop(L, 2);
    differ_at(L, "actions");
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, top + 3, (int)i + 1);
        lua_rawgeti(L, top + 4, (int)i + 1);
        actions[i] = lua_rawequal(L, -1, -2) ? UT_UNCHANGED
                     : differ_at(L, "terms") ? UT_CHANGED_TERMS
                                             : UT_CHANGED_OPTIONS;
        *changed_actions += actions[i] != UT_UNCHANGED;
        lua_settop(L, top + 4);
    }
    lua_settop(L, top);
    return (ut_changes){actions, goals};
}

static const ut_error FINALISED = {UT_BAD_ARGUMENT, "it has been finalised"};

static int refuse_variant(lua_State *L, const ut_error *error) {
    lua_pushnil(L);
    ut_lua_push_refusal(L, error);
    return 2;
}

int ut_lua_new_variant(lua_State *L) {
    lua_settop(L, CONTENTS);
    const ut_lua_program *parent = ut_lua_toprogram(L, PARENT);
    if (!parent)
        return refuse_variant(L, &FINALISED);
    ut_lua_program *base = parent->base;
    ut_lua_push_refs(L, parent, PARENT);
    lua_rawgeti(L, BASE_REFS, UT_REF_CONTENTS);
    lua_getfield(L, -1, "plan");
    lua_remove(L, -2);
    const ut_brain_def def = ut_lua_read_plan(L, PLAN);
    uint32_t changed_actions = 0;
    const ut_changes changes = find_changes(L, def.action_count, &changed_actions);

    lua_createtable(L, UT_REF_BASE, 0);
    const int refs = lua_gettop(L);
    lua_pushvalue(L, CONTENTS);
    lua_rawseti(L, refs, UT_REF_CONTENTS);
    lua_pushvalue(L, BASE_REFS);
    lua_rawseti(L, refs, UT_REF_BASE);
    ut_lua_program *program = ut_lua_push_program(L, 0);
    lua_rawseti(L, refs, UT_REF_OWNER);
    ut_error error;
    if (!base->brain) /* Its finaliser may have run meanwhile. */
        return refuse_variant(L, &FINALISED);
    if (ut_brain_vary(base->brain, &def, changes, &program->brain, &error) != UT_OK)
        return refuse_variant(L, &error);
    program->base = base;
    base->variants++;
    program->script = base->script;
    ut_lua_use_script(program);
    ut_lua_tell_collector(L, program->brain);
    ut_lua_push_opaque(L, program, METATABLE, refs);
    lua_pushinteger(L, (lua_Integer)changed_actions);
    return 2;
}
