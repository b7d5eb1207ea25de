/* A program's life, and what the Lua layer asks about its host. */
#include "base/strict.h"

#include "binding/fetch/program.h"

#include "binding/fetch/numbering.h"
#include "fetch/fault.h"

ut_allocator ut_lua_allocator(lua_State *L) {
    ut_allocator allocator;
    allocator.resize = lua_getallocf(L, &allocator.user);
    return allocator;
}

void ut_lua_free_if_unused(ut_lua_program *program) {
    if (!program->finalised || program->calls > 0 || program->worlds > 0)
        return;
    if (program->attachment.host)
        program->attachment.host->detach(program);
    ut_sources_destroy(program->sources);
    ut_brain_destroy(program->brain);
    program->sources = NULL;
    program->brain = NULL;
}

int ut_lua_is_alive(lua_State *L) {
    const ut_lua_program *program = ut_lua_toprogram(L, 1);
    lua_pushboolean(L, program && !program->finalised);
    return 1;
}

int ut_lua_inherit(lua_State *L) {
    ut_lua_program *program = ut_lua_toprogram(L, 1), *other = ut_lua_toprogram(L, 2);
    ut_error error;
    if (!program || !other || ut_lua_share_host(&program->attachment, other, &error) == UT_OK)
        return 0;
    lua_pushstring(L, error.message);
    return 1;
}

int ut_lua_supplied(lua_State *L) {
    ut_lua_program *program = ut_lua_toprogram(L, 1);
    lua_Integer index = lua_tointeger(L, 2) - 1;
    if (!program || index < 0 || index >= program->brain->input_count ||
        !program->inputs[index].native)
        return 0;
    const ut_brain_input *info = &program->brain->inputs[index];
    const ut_binding *binding = &program->sources->inputs[index];
    ut_entity entity =
        lua_type(L, 3) == LUA_TNUMBER ? ut_lua_own_entity(lua_tonumber(L, 3)) : UT_NONE;
    double value = ut_failed_value(0);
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
