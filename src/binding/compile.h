/* Makes programs. */
#ifndef UT_BINDING_COMPILE_H
#define UT_BINDING_COMPILE_H

#include "binding/fetch/program.h"

/* For core.program and core.variant: pushes a userdata with a program that is zero, and with `more`
 * bytes after it. */
ut_lua_program *ut_lua_push_program(lua_State *L, size_t more);
/* The collector cannot see the core's memory, so it is told, or dropped brains would pile up. */
void ut_lua_tell_collector(lua_State *L, const ut_brain *brain);

/* core.variant(program, plan, metatable, contents), for a plan that `params.apply` has made from
 * the program's, gives a program and how many of its actions are not its base's; or nil and a
 * message. */
int ut_lua_new_variant(lua_State *L);

/* Each adds its functions to the table on top of the stack. */
void ut_lua_open_compile(lua_State *L, bool direct);
void ut_lua_open_curve(lua_State *L);

#endif
