/* What the Lua layer asks about a program's host. */
#include "base/strict.h"

#include "binding/fetch/program.h"

/* core.inherit(program, heir) gives the heir the program's host, or else a message. */
static int inherit(lua_State *L) {
    ut_lua_program *program = ut_lua_toprogram(L, 1), *heir = ut_lua_toprogram(L, 2);
    ut_error error;
    if (!program || !heir || ut_lua_follow(&program->link, heir, &error) == UT_OK)
        return 0;
    lua_pushstring(L, error.message);
    return 1;
}

/* core.supplied(program, input, entity) gives nothing unless a host supplies that input, and else
 * its value or false. Of callbacks it asks only those of coordinates, which no gate protects. */
static int supplied(lua_State *L) {
    ut_lua_program *program = ut_lua_toprogram(L, 1);
    lua_Integer index = lua_tointeger(L, 2) - 1;
    if (!program || index < 0 || index >= program->brain->input_count ||
        !program->inputs[index].native)
        return 0;
    const ut_brain_input *info = &program->brain->inputs[index];
    const ut_binding *binding = &program->sources->inputs[index];
    double number = lua_type(L, 3) == LUA_TNUMBER ? lua_tonumber(L, 3) : -1;
    double value = ut_failed_value(0);
    bool is_whole = !ut_is_nan(number) && number >= 0 && number < UT_LUA_REGISTERED;
    ut_entity entity = is_whole && number == (ut_entity)number ? (ut_entity)number : UT_NONE;
    bool of_one = info->of != UT_OF_CONTEXT;
    if ((entity != UT_NONE || !of_one) &&
        (!binding->fetch || index >= program->brain->declared_inputs))
        ut_binding_read(binding,
                        &(ut_request){info->name, 1, of_one ? &entity : NULL, NULL, &value, NULL});
    if (ut_is_nan(value))
        lua_pushboolean(L, false);
    else
        lua_pushnumber(L, value);
    return 1;
}

void ut_lua_open_link(lua_State *L) {
    ut_lua_set_function(L, "inherit", inherit);
    ut_lua_set_function(L, "supplied", supplied);
}
