/* Binds a program's sources to the script. */
#ifndef UT_BINDING_BIND_H
#define UT_BINDING_BIND_H

#include "binding/fetch/program.h"

/* The arguments of core.program. */
enum {
    UT_ARGUMENT_PLAN = 1,
    UT_ARGUMENT_METATABLE,
    UT_ARGUMENT_REFS,
    UT_ARGUMENT_SOURCES,
    UT_ARGUMENT_INPUT_COUNT,
    UT_ARGUMENT_USES_FFI
};

/* All of them, for a new program that has its brain. The stack has those arguments. */
void ut_lua_bind_sources(lua_State *L, ut_lua_program *program);

/* Binds an input or a list to the script. Afterwards, call ut_lua_review_sources. */
void ut_lua_bind_script(ut_lua_program *program, uint32_t input);
void ut_lua_bind_script_list(ut_lua_program *program, uint32_t list);

/* Brings `fields` and the choice of kernels up to date. */
void ut_lua_review_sources(ut_lua_program *program);

#endif
