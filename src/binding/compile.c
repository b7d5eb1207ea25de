#include "binding/compile.h"

#include "binding/bind.h"
#include "binding/plan.h"
#include "compile/create.h"

static int finalise_program(lua_State *L) {
    ut_lua_program *program = lua_touserdata(L, 1);
    program->finalised = true;
    ut_lua_free_if_unused(program);
    return 0;
}

ut_lua_program *ut_lua_push_program(lua_State *L, size_t more) {
    const size_t size = sizeof(ut_lua_program) + more;
    ut_lua_program *program = memset(lua_newuserdata(L, size), 0, size);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    return program;
}

/* Pushes a userdata with a program and its arrays, before there is anything to free. */
static ut_lua_program *push_owner(lua_State *L, const ut_brain_def *def) {
    const size_t inputs = (size_t)lua_tointeger(L, UT_ARGUMENT_INPUT_COUNT),
                 callbacks = ut_lua_rawlen(L, UT_ARGUMENT_SOURCES);
    uint32_t names = 64;
    while (names < 4 * def->action_count)
        names *= 2;
    ut_lua_program *program =
        ut_lua_push_program(L, callbacks * sizeof(ut_lua_source) + names * sizeof(ut_lua_name) +
                                   inputs * sizeof(uint32_t));
    program->base = program;
    program->script.inputs = (void *)(program + 1);
    program->script.lists = program->script.inputs + inputs;
    program->script.names = (void *)(program->script.inputs + callbacks);
    program->script.name_mask = names - 1;
    program->script.fields = (void *)(program->script.names + names);
    return program;
}

void ut_lua_tell_collector(lua_State *L, const ut_brain *brain) {
    ut_lua_step_collector(L, ut_arena_size(&brain->arena));
}

/* Gives the program, or nil and a message. */
static int new_program(lua_State *L) {
    for (int i = UT_ARGUMENT_PLAN; i <= UT_ARGUMENT_SOURCES; i++)
        luaL_checktype(L, i, LUA_TTABLE);
    lua_settop(L, UT_ARGUMENT_USES_FFI);
    UT_ASSERT(ut_lua_rawlen(L, UT_ARGUMENT_REFS) + 1 ==
              UT_REF_SOURCES + UT_SOURCE_REFS * ut_lua_rawlen(L, UT_ARGUMENT_SOURCES));
    ut_brain_def def = ut_lua_read_plan(L, UT_ARGUMENT_PLAN);
    ut_lua_program *program = push_owner(L, &def);
    lua_rawseti(L, UT_ARGUMENT_REFS, UT_REF_OWNER);
    ut_allocator allocator = ut_lua_allocator(L);
    ut_error error;
    if (ut_brain_compile(&def, &allocator, &program->brain, &error) != UT_OK ||
        ut_sources_create(program->brain, &program->script.sources, &error) != UT_OK) {
        lua_pushnil(L);
        ut_lua_push_refusal(L, &error);
        return 2;
    }
    program->script.direct = lua_toboolean(L, lua_upvalueindex(2));
    program->script.uses_ffi = lua_toboolean(L, UT_ARGUMENT_USES_FFI);
    ut_lua_bind_sources(L, program);
    ut_lua_tell_collector(L, program->brain);
    ut_lua_push_opaque(L, program, UT_ARGUMENT_METATABLE, UT_ARGUMENT_REFS);
    return 1;
}

void ut_lua_open_compile(lua_State *L, bool direct) {
    ut_lua_push_finaliser(L, finalise_program);
    lua_pushvalue(L, -1);
    lua_pushcclosure(L, ut_lua_new_variant, 1);
    lua_setfield(L, -3, "variant");
    lua_pushboolean(L, direct);
    lua_pushcclosure(L, new_program, 2);
    lua_setfield(L, -2, "program");
}
