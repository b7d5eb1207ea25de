/* Reads a plan (lua/utility/plan/types.lua) into the core's definitions. What these make
 * lives in a table that they push, and they raise if the plan is malformed. */
#ifndef UT_BINDING_PLAN_H
#define UT_BINDING_PLAN_H

#include "binding/values/compat.h"
#include "define/kinds.h"

ut_brain_def ut_lua_read_plan(lua_State *L, int plan);
ut_curve ut_lua_read_curve(lua_State *L, int curve);

/* The kinds that an input of a plan may have, by index. */
ut_name_fn ut_lua_input_kind;

/* The first of those, which the script supplies, by ut_lua_source_kind; and then NULL. */
extern const char *const ut_lua_source_kinds[];

#endif
