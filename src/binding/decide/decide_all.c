/* brain:decide_all. The result is written last, so a call that fails leaves `out` as it was. */
#include "binding/decide/method.h"

/* Above the frame: a result's three lists. */
typedef struct result {
    int action, target, score;
} result;

/* For a few agents, entering Lua costs more than the C API. */
static bool uses_ffi(const ut_lua_call *call) {
    return call->program->uses_ffi && call->query.count > 16;
}

static void *take(lua_State *L, ut_lua_call *call, uint32_t count, size_t size) {
    void *items = ut_take(&call->desk->arena, count, size);
    if (!items)
        luaL_error(L, "not enough memory");
    return items;
}

/* Calls a function of the support module that returns nil and a message for the caller's mistake.
 */
static void call_support(lua_State *L, ut_lua_call *call, int arguments, int results) {
    lua_call(L, arguments, results);
    if (lua_isnil(L, -results)) {
        lua_pop(L, results - 2);
        call->blames_caller = true;
        lua_error(L);
    }
}

/* Where no agent can also be a target or a host's entity, its place in the list will do for its
 * entity, and the list itself for the registry's objects. */
static bool can_number_by_place(lua_State *L, const ut_lua_call *call) {
    if (call->program->brain->targeted || call->program->sources->native ||
        !lua_istable(L, UT_AT_AGENT))
        return false;
    bool has_metatable = lua_getmetatable(L, UT_AT_AGENT);
    lua_pop(L, has_metatable);
    return !has_metatable && ut_lua_rawlen(L, UT_AT_AGENT) > 0 &&
           ut_lua_rawlen(L, UT_AT_AGENT) <= UT_MAX_TARGETS;
}

static void read_agents(lua_State *L, ut_lua_call *call) {
    if (can_number_by_place(L, call)) {
        call->query.first = UT_LUA_REGISTERED + 1;
        call->query.count = (uint32_t)ut_lua_rawlen(L, UT_AT_AGENT);
        call->frame.borrows = true;
        ut_lua_use_objects(&call->frame, UT_AT_AGENT);
        return;
    }
    call->query.agents =
        ut_lua_number_list(&call->frame, UT_AT_AGENT, &call->desk->arena, &call->query.count);
    if (call->query.agents)
        return;
    lua_getfield(L, UT_AT_SUPPORT, "enter_agents");
    lua_pushvalue(L, UT_AT_REGISTRY);
    lua_pushvalue(L, UT_AT_AGENT);
    call_support(L, call, 2, 2);
    call->query.count = (uint32_t)lua_tonumber(L, -1);
    ut_entity *agents = take(L, call, call->query.count, sizeof *agents);
    ut_lua_read_entities(L, lua_gettop(L) - 1, agents, call->query.count);
    call->query.agents = agents;
    lua_pop(L, 2);
}

/* Pushes the lists of the result at an index. */
static result open_result(lua_State *L, ut_lua_call *call, int index) {
    lua_getfield(L, UT_AT_SUPPORT, index == UT_AT_OUT ? "open_out" : "open_current");
    lua_pushvalue(L, index);
    lua_pushvalue(L, UT_AT_AGENT);
    call_support(L, call, 2, 3);
    int top = lua_gettop(L);
    for (int i = top - 2; i <= top; i++)
        luaL_checktype(L, i, LUA_TTABLE);
    return (result){top - 2, top - 1, top};
}

static void read_actions(lua_State *L, const ut_lua_call *call, int list, ut_choice *choices) {
    const ut_lua_program *program = call->program;
    const ut_lua_table *table = program->direct ? lua_topointer(L, list) : NULL;
    for (uint32_t i = 0; i < call->query.count; i++) {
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
static void read_current(lua_State *L, ut_lua_call *call, ut_choice *choices) {
    result current = open_result(L, call, UT_AT_CURRENT);
    const ut_brain *brain = call->program->brain;
    read_actions(L, call, current.action, choices);
    for (uint32_t i = 0; brain->targeted && i < call->query.count; i++) {
        if (choices[i].action == UT_NONE || !brain->actions[choices[i].action].targeted)
            continue;
        lua_rawgeti(L, current.target, (int)i + 1);
        if (ut_lua_is_entity(L, -1))
            choices[i].target = ut_lua_register(L, call, current.score + 1);
        lua_pop(L, 1);
    }
    call->query.current = choices;
    lua_settop(L, current.action - 1);
}

static void store_choices(lua_State *L, const ut_lua_call *call, result out,
                          const ut_choice *choices) {
    lua_rawgeti(L, call->frame.runtime, UT_RUNTIME_NAMES);
    int names = lua_gettop(L);
    for (uint32_t i = 0; i < call->query.count; i++) {
        if (choices[i].action == UT_NONE)
            lua_pushboolean(L, 0);
        else
            lua_rawgeti(L, names, (int)choices[i].action + 1);
        lua_rawseti(L, out.action, (int)i + 1);
        if (choices[i].target == UT_NONE)
            lua_pushboolean(L, 0);
        else
            ut_lua_push_entity(&call->frame, choices[i].target);
        lua_rawseti(L, out.target, (int)i + 1);
        lua_pushnumber(L, choices[i].score);
        lua_rawseti(L, out.score, (int)i + 1);
    }
}

static void store_through_ffi(lua_State *L, const ut_lua_call *call, result out,
                              ut_choice *choices) {
    lua_getfield(L, UT_AT_SUPPORT, "store_choices");
    lua_pushlightuserdata(L, choices);
    lua_pushinteger(L, call->query.count);
    lua_rawgeti(L, call->frame.runtime, UT_RUNTIME_NAMES);
    lua_pushvalue(L, call->frame.objects);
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

static result new_result(lua_State *L, uint32_t count) {
    lua_createtable(L, 0, 3);
    lua_replace(L, UT_AT_OUT);
    for (int i = 0; i < 3; i++)
        lua_createtable(L, (int)count, 0);
    return (result){lua_gettop(L) - 2, lua_gettop(L) - 1, lua_gettop(L)};
}

int ut_lua_decide_all(lua_State *L, ut_lua_call *call) {
    read_agents(L, call);
    uint32_t count = call->query.count;
    ut_choice *choices = take(L, call, count, sizeof *choices);
    if (!lua_isnil(L, UT_AT_CURRENT))
        read_current(L, call, choices);
    result out = lua_isnil(L, UT_AT_OUT) ? new_result(L, count) : open_result(L, call, UT_AT_OUT);
    luaL_checkstack(L, UT_FRAME_STACK, "too many nested decisions");
    call->frame.top = lua_gettop(L);
    ut_error error;
    ut_lua_check_status(L, call,
                        ut_decide_prepared(call->program->sources, call->desk->scratch,
                                           &call->query, call->prepare, choices, &error),
                        &error);
    call->program->draw += call->seeded ? 0 : count;
    if (uses_ffi(call))
        store_through_ffi(L, call, out, choices);
    else
        store_choices(L, call, out, choices);
    static const char *const keys[] = {"action", "target", "score"};
    for (int i = 0; i < 3; i++) {
        cut_list(L, out.action + i, count);
        lua_pushvalue(L, out.action + i);
        lua_setfield(L, UT_AT_OUT, keys[i]);
    }
    lua_pushvalue(L, UT_AT_OUT);
    return 1;
}
