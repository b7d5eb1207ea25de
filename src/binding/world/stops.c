/* The calls of `core.world` that stop actions outside a tick, and so may read the span of a timer.
 * Their third and fourth arguments are the context and the registry, and each may return a result,
 * as `tick` does. */
#include "binding/world/world.h"

enum { STOP_FIRST = 5, STOP_SECOND };

typedef struct stopping {
    lua_State *L;
    ut_lua_world *handle;
    bool reads; /* Otherwise no call is open. */
    ut_lua_call call;
    ut_error error;
} stopping;

/* Its arguments are a copy of the call's stack, and then the `stopping`. */
int ut_lua_push_stop_result(lua_State *L) {
    stopping *self = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return ut_lua_push_world_result(&self->call, self->handle);
}

/* Nothing may raise from here to `end_stopping`, so get the arguments first. */
static ut_world *begin_stopping(stopping *self, lua_State *L, bool always_reads) {
    self->L = L;
    self->handle = ut_lua_checkworld(L);
    ut_world *world = self->handle->world;
    self->reads = always_reads || ut_world_reads_at_stops(world);
    if (!self->reads)
        return world;
    lua_pushlightuserdata(L, self); /* Now, when LuaJIT may allocate for it. */
    lua_pop(L, 1);
    ut_lua_open_world_call(&self->call, L, self->handle);
    ut_world_set_context(world, &self->call, NULL);
    ut_begin_stops(world); /* A call with nothing to do leaves the result alone. */
    ++*self->handle->depth;
    return world;
}

/* Once the core has changed, the script must get to follow it, so only a refusal raises. If memory
 * runs out for the result, that is true instead. */
static int end_stopping(stopping *self, ut_status status) {
    lua_State *L = self->L;
    if (!self->reads)
        return ut_lua_raise_unless_ok(L, status, &self->error);
    --*self->handle->depth;
    ut_world_set_context(self->handle->world, NULL, NULL);
    if (status != UT_BAD_INPUT && !self->handle->result->out_of_memory)
        ut_lua_raise_unless_ok(L, status, &self->error);
    if (status == UT_OK && !self->call.interrupted)
        return 0;
    lua_pushvalue(L, lua_upvalueindex(UT_PUSH_STOP_RESULT));
    for (int index = 1; index <= self->call.top; index++)
        lua_pushvalue(L, index);
    lua_pushlightuserdata(L, self);
    if (lua_pcall(L, self->call.top + 1, 1, 0))
        lua_pushboolean(L, true);
    return 1;
}

static ut_agent check_slot(lua_State *L) {
    return ut_lua_checkagent(L, ut_lua_checkworld(L)->world);
}

/* (handle, slot, reason) -> false, having done nothing, if it takes `finish`. It runs no callback,
 * so the script need not guard against one. */
static int world_finish_plainly(lua_State *L) {
    ut_world *world = ut_lua_checkworld(L)->world;
    const bool is_plain = !ut_world_reads_at_stops(world);
    const ut_reason reason = (ut_reason)lua_tointeger(L, 3);
    ut_error error;
    if (is_plain)
        ut_lua_raise_unless_ok(
            L, ut_world_finish(world, ut_lua_checkagent(L, world), reason, &error), &error);
    lua_pushboolean(L, is_plain);
    return 1;
}

/* (handle, slot, context, registry, reason) */
static int world_finish(lua_State *L) {
    const ut_agent agent = check_slot(L);
    const ut_reason reason = (ut_reason)lua_tointeger(L, STOP_FIRST);
    stopping self;
    ut_world *world = begin_stopping(&self, L, false);
    return end_stopping(&self, ut_world_finish(world, agent, reason, &self.error));
}

/* (handle, slot, context, registry, input of its running action) -> raw value, perhaps a result */
static int world_read_input(lua_State *L) {
    const ut_agent agent = check_slot(L);
    const uint32_t input = (uint32_t)lua_tointeger(L, STOP_FIRST) - 1;
    double raw = 0;
    stopping self;
    ut_world *world = begin_stopping(&self, L, true);
    const int results =
        end_stopping(&self, ut_world_read_input(world, agent, input, &raw, &self.error));
    lua_pushnumber(L, raw);
    lua_insert(L, -1 - results);
    return 1 + results;
}

/* (handle, entity, context, registry) */
static int world_remove(lua_State *L) {
    const ut_entity entity = ut_lua_toentity(L, 2);
    stopping self;
    ut_world *world = begin_stopping(&self, L, false);
    return end_stopping(&self, ut_world_remove(world, entity, &self.error));
}

/* (handle, slot or nil for all, context, registry, their program, program) */
static int world_swap(lua_State *L) {
    const ut_agent agent = lua_isnil(L, 2) ? (ut_agent){0, 0} : check_slot(L);
    ut_lua_program *from = ut_lua_checkprogram(L, STOP_FIRST),
                   *to = ut_lua_checkprogram(L, STOP_SECOND);
    ut_lua_give_host(L, &from->attachment, to);
    stopping self;
    ut_world *world = begin_stopping(&self, L, false);
    return end_stopping(&self, agent.slot
                                   ? ut_world_set_brain(world, agent, to->sources, &self.error)
                                   : ut_world_swap(world, from->sources, to->sources, &self.error));
}

/* (handle, entity, context, registry, program) */
static int world_advertise(lua_State *L) {
    const ut_entity entity = ut_lua_toentity(L, 2);
    const ut_sources *sources = ut_lua_checkprogram(L, STOP_FIRST)->sources;
    stopping self;
    ut_world *world = begin_stopping(&self, L, false);
    return end_stopping(&self, ut_world_advertise(world, entity, sources, 0, &self.error));
}

/* (handle, entity, context, registry, name or nil) */
static int world_withdraw(lua_State *L) {
    const ut_entity entity = ut_lua_toentity(L, 2);
    const char *name = luaL_optstring(L, STOP_FIRST, NULL);
    stopping self;
    ut_world *world = begin_stopping(&self, L, false);
    return end_stopping(&self, ut_world_withdraw(world, entity, name, &self.error));
}

const luaL_Reg ut_lua_stop_functions[] = {
    {"finish_plainly", world_finish_plainly},
    {"finish", world_finish},
    {"read_input", world_read_input},
    {"remove", world_remove},
    {"swap", world_swap},
    {"advertise", world_advertise},
    {"withdraw", world_withdraw},
    {NULL, NULL},
};
