/* utility.core: the C half of the Lua module. It is internal, and may change in any release. */
#include "binding/compile.h"
#include "binding/decide/method.h"
#include "binding/names.h"
#include "binding/proof.h"
#include "binding/values/opaque.h"
#include "binding/world/world.h"

static void set_paths(lua_State *L) {
    lua_newtable(L);
    for (uint32_t i = 0; ut_kernels_at(i); i++) {
        lua_pushstring(L, ut_kernels_at(i)->name);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_setfield(L, -2, "simd_paths");
    lua_pushstring(L, ut_simd());
    lua_setfield(L, -2, "simd");
}

static int refuse_path(lua_State *L) {
    lua_pushliteral(
        L, "UTILITY_SIMD names an instruction set that cannot run here; unset it, or use one of:");
    for (uint32_t i = 0; ut_kernels_at(i); i++)
        lua_pushfstring(L, " %s", ut_kernels_at(i)->name);
    lua_concat(L, lua_gettop(L));
    return lua_error(L);
}

UT_API int luaopen_utility_core(lua_State *L);

int luaopen_utility_core(lua_State *L) {
    lua_settop(L, 0);
    if (!ut_simd())
        return refuse_path(L);
    lua_newtable(L);
    set_paths(L);
    lua_pushliteral(L, UT_VERSION);
    lua_setfield(L, -2, "version");
    bool direct = ut_lua_layout_is_known(L);
    lua_pushstring(L, direct ? "direct" : "api");
    lua_setfield(L, -2, "tables");
    ut_lua_open_opaque(L);
    ut_lua_open_names(L);
    ut_lua_open_curve(L);
    ut_lua_open_compile(L, direct);
    ut_lua_open_program(L);
    ut_lua_open_interruption(L);
    ut_lua_open_select(L);
    ut_lua_open_decide(L);
    ut_lua_open_replay(L);
    ut_lua_open_proof(L);
    ut_lua_open_world(L, direct);
    return 1;
}
