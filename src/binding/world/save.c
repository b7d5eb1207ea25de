/* The calls of `core.world` that save and restore. Each comes in two halves, so that Lua can turn
 * objects into labels and back in between. */
#include "world/save.h"
#include "binding/world/world.h"

/* Pushes two lists: the objects' kinds, and their labels or else their entities. */
static int push_objects(lua_State *L, const ut_save *save) {
    lua_createtable(L, (int)save->count, 0);
    lua_createtable(L, (int)save->count, 0);
    for (uint32_t i = 0; i < save->count; i++) {
        const ut_saved_object *object = &save->objects[i];
        lua_pushstring(L, ut_line_forms[object->kind].word);
        lua_rawseti(L, -3, (int)i + 1);
        if (object->label)
            lua_pushlstring(L, object->label, object->length);
        else
            ut_lua_push_entity_number(L, object->entity);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 2;
}

/* (handle) -> kinds, entities */
static int list_objects(lua_State *L) {
    ut_save save;
    ut_error error;
    ut_lua_raise_unless_ok(L, ut_save_open(ut_lua_checkworld(L)->world, &save, &error), &error);
    return push_objects(L, &save);
}

/* (handle, labels) -> text */
static int save_world(lua_State *L) {
    ut_world *world = ut_lua_checkworld(L)->world;
    luaL_checktype(L, 2, LUA_TTABLE);
    ut_save save;
    ut_error error;
    ut_lua_raise_unless_ok(L, ut_save_open(world, &save, &error), &error);
    for (uint32_t i = 0; i < save.count; i++) {
        if (ut_lua_rawgeti(L, 2, (lua_Integer)i + 1) != LUA_TSTRING)
            return luaL_error(L, "an object of the save has no label");
        save.objects[i].label = lua_tolstring(L, -1, &save.objects[i].length);
        lua_pop(L, 1);
    }
    const char *text = NULL;
    size_t length = 0;
    ut_lua_raise_unless_ok(L, ut_save_write(world, &save, &text, &length, &error), &error);
    lua_pushlstring(L, text, length);
    ut_save_close(world);
    return 1;
}

static ut_status read_argument(lua_State *L, ut_world *world, ut_save *save, ut_error *error) {
    size_t length;
    const char *text = luaL_checklstring(L, 2, &length);
    return ut_save_read(world, text, length, save, error);
}

/* (handle, text) -> kinds, labels; or nil, what is wrong with it */
static int read_saved_objects(lua_State *L) {
    ut_save save;
    ut_error error;
    ut_status status = read_argument(L, ut_lua_checkworld(L)->world, &save, &error);
    if (status == UT_BAD_SAVE) {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
        return 2;
    }
    ut_lua_raise_unless_ok(L, status, &error);
    return push_objects(L, &save);
}

/* (handle, text, entities), where an object that is gone has false. */
static int restore_world(lua_State *L) {
    ut_world *world = ut_lua_checkworld(L)->world;
    luaL_checktype(L, 3, LUA_TTABLE);
    ut_save save;
    ut_error error;
    ut_lua_raise_unless_ok(L, read_argument(L, world, &save, &error), &error);
    for (uint32_t i = 0; i < save.count; i++) {
        if (ut_lua_rawgeti(L, 3, (lua_Integer)i + 1) == LUA_TNUMBER)
            save.objects[i].entity = ut_lua_toentity(L, -1);
        lua_pop(L, 1);
    }
    return ut_lua_raise_unless_ok(L, ut_save_apply(world, &save, &error), &error);
}

const luaL_Reg ut_lua_save_functions[] = {
    {"list_objects", list_objects}, {"save", save_world}, {"read_objects", read_saved_objects},
    {"restore", restore_world},     {NULL, NULL},
};
