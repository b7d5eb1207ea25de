/*
 * What the core knows of definitions, for Lua to build on:
 *
 *     names           lists of `curves`, `selectors`, `strategies`, `domains`, `input_kinds` (as in
 *                     a plan), `features`, `reasons` for stopping and `failures` of a fetch
 *     aggregators     a list of { name, weighs, divides }
 *     curve_defaults  `m`, `k`, `c` and `b`, by the name of a curve
 *     features(plan)  a list of its features; an option that comes from an input also gives
 *                     "varying_" and its name
 */
#ifndef UT_BINDING_NAMES_H
#define UT_BINDING_NAMES_H

#include "binding/values/compat.h"

/* Adds those to the table on top of the stack. */
void ut_lua_open_names(lua_State *L);

#endif
