/* A Lua state with the library in it, and a few units for a host to supply. */
#ifndef TEST_LUA_H
#define TEST_LUA_H

#include "support.h"
#include "utility_lua.h"

#include <lauxlib.h>
#include <lua.h>

/* An empty state with that allocator, under any Lua. */
lua_State *test_lua_newstate(lua_Alloc resize, void *user);

/* It has `u` as a global. NULL for `heap` leaves Lua its own allocator. */
lua_State *test_lua_open(test_heap *heap);

/* The same, in which `require` also finds the specs' helpers, the tools and the system's rocks. */
lua_State *test_lua_open_in_checkout(void);

/* Runs a chunk, which must not fail, and leaves nothing on the stack. */
void test_lua_run(lua_State *L, const char *code);

/* Runs a chunk, which must fail with a message that has that text. */
void test_lua_fail(lua_State *L, const char *code, const char *text);

/* Attaches the value of a global. */
ut_status test_lua_attach(ut_lua_host *host, lua_State *L, const char *name, ut_error *error);

#endif
