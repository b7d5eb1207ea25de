#include "binding/values/opaque.h"

#include "base/hash.h"

typedef struct opaque {
    const void *seal;
    struct ut_lua_program *program;
} opaque;

typedef struct point {
    const void *seal;
    ut_entity entity;
    uint64_t paths[2]; /* The name keys of its grid's position. */
} point;

/* No other library's userdata starts with one of these addresses. */
static const char SEAL = 0, POINT_SEAL = 1;

static opaque *push_sealed(lua_State *L, size_t more, int metatable, int user_value) {
    opaque *made = lua_newuserdata(L, sizeof *made + more);
    *made = (opaque){&SEAL, NULL};
    lua_pushvalue(L, user_value);
    ut_lua_setuservalue(L, -2);
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, -2);
    return made;
}

void ut_lua_push_opaque(lua_State *L, struct ut_lua_program *program, int metatable,
                        int user_value) {
    push_sealed(L, 0, metatable, user_value)->program = program;
}

ut_lua_grid *ut_lua_push_grid(lua_State *L, size_t cells, int metatable, int contents) {
    const size_t size = sizeof(ut_lua_grid) + cells * sizeof(float);
    return memset(push_sealed(L, size, metatable, contents) + 1, 0, size);
}

ut_lua_grid *ut_lua_grid_at(lua_State *L, int index) {
    opaque *found = lua_touserdata(L, index);
    return found && ut_lua_rawlen(L, index) > sizeof *found && found->seal == &SEAL
               ? (void *)(found + 1)
               : NULL;
}

ut_entity ut_lua_point_at(lua_State *L, int index) {
    const point *found = lua_touserdata(L, index);
    return found && ut_lua_rawlen(L, index) == sizeof *found && found->seal == &POINT_SEAL
               ? found->entity
               : UT_NONE;
}

bool ut_lua_point_lies_in(lua_State *L, int index, uint64_t path) {
    const point *found = lua_touserdata(L, index);
    return found->paths[0] == path || found->paths[1] == path;
}

/* (metatable, entity, the two paths of its position) -> point */
static int new_point(lua_State *L) {
    const uint64_t across = ut_name_key(luaL_checkstring(L, 3));
    const uint64_t down = ut_name_key(luaL_checkstring(L, 4));
    *(point *)lua_newuserdata(L, sizeof(point)) =
        (point){&POINT_SEAL, (ut_entity)lua_tonumber(L, 2), {across, down}};
    lua_pushvalue(L, 1);
    lua_setmetatable(L, -2);
    return 1;
}

/* (value) -> its entity, if it is a point */
static int entity_of_point(lua_State *L) {
    const ut_entity entity = ut_lua_point_at(L, 1);
    if (entity == UT_NONE)
        lua_pushnil(L);
    else
        ut_lua_push_unsigned(L, entity);
    return 1;
}

static inline const opaque *to_opaque(lua_State *L, int index) {
    const opaque *found = lua_touserdata(L, index);
    return found && ut_lua_rawlen(L, index) >= sizeof *found && found->seal == &SEAL ? found : NULL;
}

struct ut_lua_program *ut_lua_program_at(lua_State *L, int index) {
    const opaque *found = to_opaque(L, index);
    return found ? found->program : NULL;
}

bool ut_lua_push_contents(lua_State *L) {
    const opaque *found = to_opaque(L, 1);
    if (found)
        ut_lua_getuservalue(L, 1);
    if (found && found->program)
        lua_rawgeti(L, -1, 1);
    return found;
}

static int new_opaque(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    ut_lua_push_opaque(L, NULL, 1, 2);
    return 1;
}

static int contents_of(lua_State *L) {
    if (!ut_lua_push_contents(L))
        lua_pushnil(L);
    return 1;
}

#if LUA_VERSION_NUM >= 503
static int return_all(lua_State *L, int status, lua_KContext context) {
    (void)status;
    (void)context;
    return lua_gettop(L);
}
#elif LUA_VERSION_NUM == 502
static int return_all(lua_State *L) {
    return lua_gettop(L);
}
#endif

#if LUA_VERSION_NUM >= 502
static int call_upvalue(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, return_all);
    return lua_gettop(L);
}

/* core.as_c_function(f) calls f. A tail call to a C function keeps its caller's frame, so an error
 * in `return u.brain {}` can name that line. LuaJIT drops the frame either way. */
static int as_c_function(lua_State *L) {
    lua_settop(L, 1);
    lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}
#endif

void ut_lua_open_opaque(lua_State *L) {
#if LUA_VERSION_NUM >= 502
    ut_lua_set_function(L, "as_c_function", as_c_function);
#endif
    ut_lua_set_function(L, "box", new_opaque);
    ut_lua_set_function(L, "unbox", contents_of);
    ut_lua_set_function(L, "new_point", new_point);
    ut_lua_set_function(L, "entity_of_point", entity_of_point);
}
