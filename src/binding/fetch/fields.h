/* Reads the fields whose reading no script can notice: those of plain tables, and of tables that
 * inherit from tables. They may be read early, or twice. Any other value is left unread, as is any
 * that is wrong, for ut_lua_fetch to ask for once and to explain. */
#ifndef UT_BINDING_FETCH_FIELDS_H
#define UT_BINDING_FETCH_FIELDS_H

#include "binding/fetch/call.h"

/* What the input's path, or its table, gives for an entity or the context (UT_NONE). Pushes it and
 * returns its type, or pushes nothing and returns LUA_TNONE if finding it could run Lua. */
int ut_lua_push_field(const ut_lua_call *call, const ut_lua_source *input, ut_entity entity);

/* Pushes the same of the value at an absolute index, by the source's reader if need be. False if
 * that raised, and it has pushed the error. */
bool ut_lua_read_field_of(ut_lua_call *call, const ut_lua_source *input, int owner);

/* The raw number for the value of that type on top of the stack, or NaN. */
double ut_lua_raw_number(const ut_lua_call *call, const ut_lua_source *input, int type);

/* Replaces an FFI value on top of the stack with its number, if it has one; or with an error. */
bool ut_lua_unbox(ut_lua_call *call);

/* Reads the agent fields of a direct program from a table, by input. False unless it read all. */
bool ut_lua_read_agent(const ut_lua_program *program, const ut_lua_table *agent, double *raw);

/* A binding's `peek`, for which NULL entities mean the context, and the sources' preloads. */
bool ut_lua_peek(void *user, void *context, const ut_entity *entities, uint32_t count,
                 double *values);
void ut_lua_preload_agent(void *user, void *context, ut_entity agent, double *raw);
void ut_lua_preload_fields(void *user, const ut_preload *preload);

#endif
