/* A curve as a Lua function, with the bits that scoring gives. */
#include "base/strict.h"

#include "binding/compile.h"
#include "binding/plan.h"
#include "define/curves.h"

typedef struct lone_curve {
    ut_shape shape;
    ut_segment segments[];
} lone_curve;

static int evaluate(lua_State *L) {
    const lone_curve *curve = lua_touserdata(L, lua_upvalueindex(1));
    lua_pushnumber(L, ut_curve_at(&curve->shape, ut_unit(luaL_checknumber(L, 1))));
    return 1;
}

static int new_curve(lua_State *L) {
    ut_curve def = ut_lua_read_curve(L, 1);
    const char *flaw = ut_curve_flaw(&def);
    if (flaw)
        return luaL_error(L, "%s", flaw);
    lone_curve *curve =
        lua_newuserdata(L, sizeof *curve + (def.point_count + 1) * sizeof(ut_segment));
    if (ut_has_points(&def))
        ut_segments_make(&def, curve->segments);

    curve->shape = ut_shape_make(&def, curve->segments);
    lua_pushcclosure(L, evaluate, 1);
    return 1;
}

void ut_lua_open_curve(lua_State *L) {
    ut_lua_set_function(L, "curve", new_curve);
}
