/* Turns a script's brain into one that is the host's own. */
#include "binding/plan.h"
#include "compile/create.h"
#include "host/host.h"

typedef struct compile_arguments {
    const ut_allocator *allocator;
    ut_brain **brain;
} compile_arguments;

/* Of the brain whose contents are at an index. It leaves more on the stack. */
static ut_brain_def read_brain(lua_State *L, int contents) {
    lua_getfield(L, contents, "plan");
    return ut_lua_read_plan(L, lua_gettop(L));
}

/* Pushes the contents of what a brain was before any tuning file, and returns their index. */
static int push_untuned(lua_State *L, int contents) {
    for (;;) {
        luaL_checkstack(L, 8, "too many tuning files");
        lua_getfield(L, contents, "tuned");
        if (!lua_istable(L, -1))
            return contents;
        lua_getfield(L, -1, "from");
        lua_replace(L, 1);
        if (!ut_push_contents_if(L, "brain"))
            return contents;
        contents = lua_gettop(L);
    }
}

static const char *string_field(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    return lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
}

static ut_status compile_value(lua_State *L, void *data, ut_error *error) {
    const compile_arguments *wanted = data;
    if (!ut_push_contents_if(L, "brain"))
        return ut_refuse_value(L, "ut_lua_compile: the value must be a brain", error);
    const int contents = lua_gettop(L), source = push_untuned(L, contents);
    const char *name = string_field(L, contents, "name");
    ut_brain_def def = read_brain(L, contents);
    def.name = name ? name : string_field(L, contents, "key");
    const ut_brain_def untuned = source == contents ? def : read_brain(L, source);
    const ut_origin origin = {&def, source == contents ? NULL : &untuned};
    return ut_brain_create_from(origin, wanted->allocator, wanted->brain, error);
}

ut_status ut_lua_compile(lua_State *L, int index, const ut_allocator *allocator, ut_brain **brain,
                         ut_error *error) {
    if (brain)
        *brain = NULL;
    if (!L || !brain)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_compile: L and brain must not be NULL");
    return ut_protect(L, index, compile_value, &(compile_arguments){allocator, brain}, error);
}
