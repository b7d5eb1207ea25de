/* A world as Lua sees it: `core.world`, which only lua/utility/world/ uses. That layer checks the
 * arguments, says which programs to keep, and makes no second call while one is under way. */
#ifndef UT_BINDING_WORLD_WORLD_H
#define UT_BINDING_WORLD_WORLD_H

#include "binding/fetch/call.h"
#include "world/world.h"

/* A handle's user value is a list of two tables, which it keeps: `state.programs`, and a weak one
 * of their refs, which is a call's `programs`. */
enum { UT_WORLD_PROGRAMS = 1, UT_WORLD_REFS };

/* Of the handle at index 1. */
static inline void ut_lua_push_world_table(lua_State *L, int which) {
    ut_lua_getuservalue(L, 1);
    lua_rawgeti(L, -1, which);
    lua_replace(L, -2);
}

/* The userdata `state.handle`. */
typedef struct ut_lua_world {
    ut_world *world; /* NULL once it has been finalised. */
    ut_scratch *scratch;
    const ut_tick_result *result;
    int *depth; /* How many of the state's worlds are deciding. */
    ut_lua_numbering numbering;
    ut_lua_unseen unseen;
    bool has_ids; /* Its registry asks an `id` function, so addresses tell nothing. */
    bool direct;  /* Tables may be read through table_layout.h. */
    ut_lua_attachment attachment;
} ut_lua_world;

/* Adds the field `world` to the table on top of the stack. */
void ut_lua_open_world(lua_State *L, bool direct);

/* The upvalues of every function of `core.world`. The last two are there because some Luas make
 * garbage when a C function is pushed. */
enum {
    UT_HANDLE_METATABLE = 1,
    UT_WORLD_DEPTH,
    UT_IS_DIRECT,
    UT_RESERVE_COPY,
    UT_PUSH_STOP_RESULT
};
int ut_lua_reserve_copy(lua_State *L);
int ut_lua_push_stop_result(lua_State *L);

/* For the functions of `core.world`, whose first argument is a handle, and whose second is an
 * agent's slot if they take one. These may raise. */
ut_lua_world *ut_lua_checkworld_at(lua_State *L, int index);
ut_agent ut_lua_checkagent(lua_State *L, const ut_world *world);
ut_lua_program *ut_lua_checkprogram(lua_State *L, int index);
void ut_lua_give_host(lua_State *L, const ut_lua_attachment *attachment, ut_lua_program *program);
/* Returns 0, as for a function without results. */
int ut_lua_raise_unless_ok(lua_State *L, ut_status status, const ut_error *error);

static inline ut_lua_world *ut_lua_checkworld(lua_State *L) {
    return ut_lua_checkworld_at(L, 1);
}

/* For a program that leaves a handle's `programs`. */
void ut_lua_drop_program(ut_lua_program *program);

/* UT_NONE for nil. */
static inline ut_entity ut_lua_toentity(lua_State *L, int index) {
    return lua_isnoneornil(L, index) ? UT_NONE : (ut_entity)lua_tonumber(L, index);
}

static inline void ut_lua_push_entity_number(lua_State *L, ut_entity entity) {
    if (entity == UT_NONE)
        lua_pushnil(L);
    else
        ut_lua_push_unsigned(L, entity);
}

/* For a function that may run the game's callbacks. Its third and fourth arguments are the context
 * and the registry, and it has at most six. It may raise. */
void ut_lua_open_world_call(ut_lua_call *call, lua_State *L, ut_lua_world *handle);

/* After such a call: pushes what lua/utility/world/errors.lua describes, if there is anything to
 * tell, and returns how many values that is. */
int ut_lua_push_world_result(ut_lua_call *call, const ut_lua_world *handle);

extern const luaL_Reg ut_lua_tick_functions[], ut_lua_save_functions[], ut_lua_copy_functions[],
    ut_lua_stop_functions[], ut_lua_agent_functions[];

#endif
