/* Makes programs, and binds their sources to the script. */
#ifndef UT_BINDING_COMPILE_H
#define UT_BINDING_COMPILE_H

#include "binding/fetch/program.h"

/* Binds an input or a list to the script. Afterwards, call ut_lua_review_sources. */
void ut_lua_bind_script(ut_lua_program *program, uint32_t input);
void ut_lua_bind_script_list(ut_lua_program *program, uint32_t list);

/* Brings `fields` and the choice of kernels up to date. */
void ut_lua_review_sources(ut_lua_program *program);

/* Each adds its functions to the table on top of the stack. */
void ut_lua_open_compile(lua_State *L, bool direct);
void ut_lua_open_curve(lua_State *L);

#endif
