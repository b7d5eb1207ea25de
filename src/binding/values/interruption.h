/*
 * An interruption is an error that a debug hook raises, as for Ctrl+C or a host's watchdog. It
 * strikes whatever Lua is running, so it looks like the fault of a callback; but where such a fault
 * may be set aside, an interruption must reach the caller.
 */
#ifndef UT_BINDING_VALUES_INTERRUPTION_H
#define UT_BINDING_VALUES_INTERRUPTION_H

#include "binding/values/compat.h"

#include <stdbool.h>

/* After a lua_pcall that failed under one of the handlers below: leaves what was raised on top of
 * the stack, and tells whether it is an interruption. It never raises. */
bool ut_lua_was_interrupted(lua_State *L, int handler);

/* Adds to the table on top of the stack two message handlers, `mark` and `mark_or_trace`, and
 * `attempt` and `in_hook`. */
void ut_lua_open_interruption(lua_State *L);

#endif
