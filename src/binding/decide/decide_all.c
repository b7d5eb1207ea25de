/* brain:decide_all. The result is written last, so a call that fails leaves `out` as it was. */
#include "binding/decide/method.h"

/* Above the call: a result's three lists. */
typedef struct result_lists {
    int action, target, score;
} result_lists;

/* Where no agent can also be a target, one that is counted or a host's entity, its place in the
 * list will do for its entity, and the list itself for the registry's objects. */
static bool can_number_by_place(lua_State *L, const ut_lua_method_call *method) {
    if (method->program->brain->targeted || method->program->brain->space ||
        method->program->sources->native || !lua_istable(L, UT_AT_AGENT))
        return false;
    bool has_metatable = lua_getmetatable(L, UT_AT_AGENT);
    lua_pop(L, has_metatable);
    return !has_metatable && ut_lua_rawlen(L, UT_AT_AGENT) > 0 &&
           ut_lua_rawlen(L, UT_AT_AGENT) <= UT_MAX_TARGETS;
}

static void read_agents(lua_State *L, ut_lua_method_call *method) {
    if (can_number_by_place(L, method)) {
        method->query.first = UT_LUA_REGISTERED + 1;
        method->query.count = (uint32_t)ut_lua_rawlen(L, UT_AT_AGENT);
        method->call.borrows_agents = true;
        ut_lua_use_objects(&method->call, UT_AT_AGENT);
        return;
    }
    method->query.agents = ut_lua_number_list(&method->call, UT_AT_AGENT, &method->memory->arena,
                                              &method->query.count);
    if (method->query.agents)
        return;
    lua_rawgeti(L, method->call.refs, UT_REF_ENTER_LIST);
    lua_pushvalue(L, UT_AT_REGISTRY);
    lua_pushvalue(L, UT_AT_AGENT);
    lua_call(L, 2, 2);
    if (lua_isnil(L, -2))
        ut_lua_refuse(L, method, "agents", lua_gettop(L));
    method->query.agents = ut_lua_copy_entities(L, &method->memory->arena, &method->query.count);
    if (!method->query.agents)
        luaL_error(L, "not enough memory");
    lua_pop(L, 2);
}

/* Pushes the lists of the result at an index. */
static result_lists open_result(lua_State *L, ut_lua_method_call *method, int index) {
    const char *argument = index == UT_AT_OUT ? "out" : "current_result";
    lua_getfield(L, UT_AT_SUPPORT, argument);
    lua_pushvalue(L, index);
    lua_pushvalue(L, UT_AT_AGENT);
    lua_call(L, 2, 3);
    int top = lua_gettop(L);
    for (int i = top - 2; i <= top; i++)
        if (!lua_istable(L, i))
            ut_lua_refuse(L, method, argument, index);
    return (result_lists){top - 2, top - 1, top};
}

static void read_actions(lua_State *L, const ut_lua_method_call *method, int list,
                         ut_choice *choices) {
    const ut_lua_program *program = method->program;
    const ut_lua_table *table = program->script.direct ? lua_topointer(L, list) : NULL;
    for (uint32_t i = 0; i < method->query.count; i++) {
        const ut_lua_cell *cell = table ? ut_table_item(table, i + 1) : NULL;
        const ut_lua_name *name = cell && ut_cell_tag(cell) == UT_TAG_STRING
                                      ? ut_lua_name_slot(program, ut_cell_address(cell))
                                      : NULL;
        choices[i] = UT_NO_CHOICE;
        if (name && name->address) {
            choices[i].action = name->action;
            continue;
        }
        lua_rawgeti(L, list, (int)i + 1);
        choices[i].action = ut_lua_action_at(L, program, -1);
        lua_pop(L, 1);
    }
}

/* An action that this brain lacks, as after a reload, has no momentum. */
static void read_current_choices(lua_State *L, ut_lua_method_call *method, ut_choice *choices) {
    result_lists current = open_result(L, method, UT_AT_CURRENT);
    const ut_brain *brain = method->program->brain;
    read_actions(L, method, current.action, choices);
    for (uint32_t i = 0; brain->targeted && i < method->query.count; i++) {
        lua_rawgeti(L, current.target, (int)i + 1);
        if (ut_lua_is_current_target(L, brain, choices[i].action, -1))
            choices[i].target = ut_lua_register(L, method, current.score + 1);
        lua_pop(L, 1);
    }
    method->query.current = choices;
    lua_settop(L, current.action - 1);
}

static void store_choices(lua_State *L, const ut_lua_method_call *method, result_lists out,
                          const ut_choice *choices) {
    lua_rawgeti(L, method->call.refs, UT_REF_NAMES);
    int names = lua_gettop(L);
    for (uint32_t i = 0; i < method->query.count; i++) {
        if (choices[i].action == UT_NONE)
            lua_pushboolean(L, 0);
        else
            lua_rawgeti(L, names, (int)choices[i].action + 1);
        lua_rawseti(L, out.action, (int)i + 1);
        if (choices[i].target == UT_NONE)
            lua_pushboolean(L, 0);
        else
            ut_lua_push_entity(&method->call, choices[i].target);
        lua_rawseti(L, out.target, (int)i + 1);
        lua_pushnumber(L, choices[i].score);
        lua_rawseti(L, out.score, (int)i + 1);
    }
}

_Static_assert(sizeof(ut_choice) == 3 * sizeof(uint32_t), "store_choices reads three words");

static void store_through_ffi(lua_State *L, const ut_lua_method_call *method, result_lists out,
                              ut_choice *choices) {
    lua_getfield(L, UT_AT_SUPPORT, "store_choices");
    lua_pushlightuserdata(L, choices);
    lua_pushinteger(L, method->query.count);
    lua_rawgeti(L, method->call.refs, UT_REF_NAMES);
    lua_pushvalue(L, method->call.objects);
    for (int list = out.action; list <= out.score; list++)
        lua_pushvalue(L, list);
    lua_call(L, 7, 0);
}

static void cut_list(lua_State *L, int list, uint32_t count) {
    for (size_t length = ut_lua_rawlen(L, list); length > count; length--) {
        lua_pushnil(L);
        lua_rawseti(L, list, (int)length);
    }
}

static result_lists new_result(lua_State *L, uint32_t count) {
    lua_createtable(L, 0, 3);
    lua_replace(L, UT_AT_OUT);
    for (int i = 0; i < 3; i++)
        lua_createtable(L, (int)count, 0);
    return (result_lists){lua_gettop(L) - 2, lua_gettop(L) - 1, lua_gettop(L)};
}

int ut_lua_decide_all(lua_State *L, ut_lua_method_call *method) {
    read_agents(L, method);
    uint32_t count = method->query.count;
    ut_choice *choices = ut_take(&method->memory->arena, count, sizeof *choices);
    if (!choices)
        return luaL_error(L, "not enough memory");
    if (!lua_isnil(L, UT_AT_CURRENT))
        read_current_choices(L, method, choices);
    result_lists out =
        lua_isnil(L, UT_AT_OUT) ? new_result(L, count) : open_result(L, method, UT_AT_OUT);
    luaL_checkstack(L, UT_CALLBACK_STACK, "too many nested decisions");
    method->call.top = lua_gettop(L);
    ut_lua_decide_query(L, method, choices);
    /* For a few agents, entering Lua costs more than the C API. */
    if (method->program->script.uses_ffi && count > 16)
        store_through_ffi(L, method, out, choices);
    else
        store_choices(L, method, out, choices);
    static const char *const keys[] = {"action", "target", "score"};
    for (int i = 0; i < 3; i++) {
        cut_list(L, out.action + i, count);
        lua_pushvalue(L, out.action + i);
        lua_setfield(L, UT_AT_OUT, keys[i]);
    }
    lua_pushvalue(L, UT_AT_OUT);
    return 1;
}
