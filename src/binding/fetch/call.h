/*
 * One call from Lua into the core. It is the `context` that the core hands to callbacks, and says
 * where on the Lua stack they find what they need. Every callback runs under lua_pcall, so nothing
 * unwinds through the core.
 */
#ifndef UT_BINDING_FETCH_CALL_H
#define UT_BINDING_FETCH_CALL_H

#include "binding/fetch/numbering.h"
#include "binding/fetch/program.h"
#include "binding/values/interruption.h"
#include "decide/decide.h"

/* LuaJIT does not guard the C stack, and each call from a callback takes up to 30 KB of it. */
enum { UT_LUA_MOST_NESTED = 16 };

/* The stack that a call's callbacks need, and the highest index at which it holds a value. */
enum { UT_CALLBACK_STACK = 48, UT_LUA_MOST_HELD = 96 };

struct ut_lua_call {
    lua_State *L;
    const ut_lua_program *program; /* The one whose refs are on the stack. */
    ut_scratch *scratch;           /* The one that scores. */
    ut_lua_numbering *numbering;   /* NULL if only the registry can number values. */
    const ut_lua_unseen *unseen;   /* A world's, or NULL. */
    bool strict;                   /* The first failure ends the call. */
    bool direct;                   /* Tables may be read through table_layout.h. */

    /* Stack indices. `programs` is a table from the base of each program that the call may use, as
     * a light userdata, to its refs. `interruption` has the error of a debug hook. */
    int context, registry, programs;
    int objects, messages, results, interruption, refs, handler;
    int top; /* Whenever the core is running. */
    bool interrupted;

    /* The value of a slot is `objects[slot]`. But a decision for one agent leaves its first few on
     * the stack, which saves storing and clearing them; it fetches its registry from the userdata
     * at `memory` only when it stops holding. */
    const ut_lua_table *object_table; /* `objects`, if the call is direct. */
    int *held;                        /* Stack indices, by slot - 1. */
    uint32_t held_count;
    int memory;
    bool holding;
    /* `objects` is the game's list of agents, from which a callback could take one. */
    bool borrows_agents;

    int grid_count;            /* So many values at `top` keep the grids of the context alive. */
    ut_entity last_prefetched; /* The highest agent whose table has been prefetched. */
};

/* Gives a call its places on the stack, above `top`, and pushes all but `refs` and `handler`,
 * which the caller pushes next. The caller has set the first group of fields, `context`, `registry`
 * and `programs`, and zeroed the rest. It may raise, so call it before the core. */
static inline void ut_lua_open_call(ut_lua_call *call, int top) {
    UT_ASSERT(lua_gettop(call->L) <= top);
    luaL_checkstack(call->L, UT_LUA_MOST_HELD + UT_CALLBACK_STACK, "too many nested decisions");
    call->objects = top + 1;
    call->messages = top + 2;
    call->results = top + 3;
    call->interruption = top + 4;
    call->refs = top + 5;
    call->handler = call->top = top + 6;
    lua_settop(call->L, call->interruption);
}

/* Makes the table at an absolute index the call's `objects`. */
static inline void ut_lua_use_objects(ut_lua_call *call, int index) {
    call->objects = index;
    call->object_table = call->direct ? lua_topointer(call->L, index) : NULL;
}

/* From now on new values go to the `objects` of the call's registry. It never raises. */
void ut_lua_stop_holding(ut_lua_call *call);

/* Pushes the value of a point. If that cannot be made, it pushes nil, and the call is interrupted;
 * or if the call has no place for an interruption, it raises. */
void ut_lua_push_point(const ut_lua_call *call, ut_entity point);

/* Pushes the value of an entity, or nil for UT_NONE. It never raises. */
static inline void ut_lua_push_entity(const ut_lua_call *call, ut_entity entity) {
    uint32_t slot = entity - UT_LUA_REGISTERED;
    if (slot - 1 < call->held_count)
        lua_pushvalue(call->L, call->held[slot - 1]);
    else if (entity < UT_LUA_REGISTERED)
        lua_pushinteger(call->L, (lua_Integer)entity);
    else if (entity < UT_FIRST_POINT)
        lua_rawgeti(call->L, call->objects, (int)slot);
    else if (entity != UT_NONE)
        ut_lua_push_point(call, entity);
    else
        lua_pushnil(call->L);
}

/* In a direct call, the table that is an entity's value; NULL if it has none to be read. */
static inline const ut_lua_table *ut_lua_table_of(const ut_lua_call *call, ut_entity entity) {
    uint32_t slot = entity - UT_LUA_REGISTERED;
    const ut_lua_numbering *numbering = call->numbering;
    if (numbering && slot < numbering->table_count && numbering->tables[slot])
        return numbering->tables[slot];
    return call->object_table ? ut_cell_table(ut_table_item(call->object_table, slot)) : NULL;
}

/* Finds the tables of some entities, and asks for their fields from memory. */
static inline void ut_lua_prefetch(const ut_lua_call *call, const ut_entity *entities,
                                   uint32_t count, const ut_lua_table **tables) {
    for (uint32_t i = 0; i < count; i++) {
        tables[i] = call->direct ? ut_lua_table_of(call, entities[i]) : NULL;
        if (tables[i])
            ut_table_prefetch(tables[i]);
    }
}

/* Raises the error that a debug hook raised during the call, if one did. */
static inline void ut_lua_check_interruption(const ut_lua_call *call) {
    if (!call->interrupted)
        return;
    lua_pushvalue(call->L, call->interruption);
    lua_error(call->L);
}

void ut_lua_switch_program(ut_lua_call *call, const ut_lua_program *program);

/* Makes `call->refs` those of a program that is no variant. It never raises. */
static inline void ut_lua_use_program(ut_lua_call *call, const ut_lua_program *program) {
    if (call->program != program)
        ut_lua_switch_program(call, program);
}

/* Calls a function as lua_pcall does, and has the call keep an interruption. */
static inline bool ut_lua_try(ut_lua_call *call, int arguments, int results) {
    if (lua_pcall(call->L, arguments, results, call->handler) == 0)
        return true;
    if (ut_lua_was_interrupted(call->L, call->handler)) {
        ut_lua_copy(call->L, -1, call->interruption);
        call->interrupted = true;
    }
    return false;
}

/* What went wrong with a source. lua/utility/decide/failure.lua finds the words by its name. */
typedef enum ut_lua_failure {
    UT_FAILURE_RAISED,
    UT_FAILURE_BAD_VALUE,
    UT_FAILURE_BAD_LIST,
    UT_FAILURE_NO_AGENT,
    UT_FAILURE_NO_FIELDS,
    UT_FAILURE_BAD_OBJECT,
    UT_FAILURE_MANY_GRIDS
} ut_lua_failure;

/* NULL past the last. */
const char *ut_lua_failure_name(uint32_t failure);

/* Pops what a source, or the selector for NULL, gave or raised; keeps a message about it in the
 * call, and returns its code. It never raises. */
uint32_t ut_lua_note_failure(ut_lua_call *call, const ut_lua_source *source,
                             ut_lua_failure failure);

/* The same for what a source's reader raised about an entity. */
uint32_t ut_lua_note_raised(ut_lua_call *call, const ut_lua_source *source, ut_entity entity);

/* Pushes the message that has this code, if there is one. */
bool ut_lua_push_message(const ut_lua_call *call, uint32_t code);

/* Pushes the error value for a fault. It may raise, so call it after the core has returned. */
void ut_lua_push_fault(const ut_lua_call *call, const ut_fault *fault);

/* The callbacks that sources are bound to. */
void ut_lua_fetch(void *user, const ut_request *request);
void ut_lua_identify(void *user, const ut_request *request);
uint32_t ut_lua_list(void *user, ut_listing *listing);
uint32_t ut_lua_select(void *user, ut_selection *selection);
ut_find_grid_fn ut_lua_find_grid;
ut_read_held_fn ut_lua_read_held;

/* Some rows of a request, from `first`. */
static inline ut_request ut_request_part(const ut_request *request, uint32_t first,
                                         uint32_t count) {
    UT_ASSERT(first + count <= request->count);
    ut_request part = *request;
    part.count = count;
    part.agents = request->agents ? request->agents + first : NULL;
    part.targets = request->targets ? request->targets + first : NULL;
    part.values += first;
    return part;
}

/* Pushes `{ action =, target =, score = }`. It may raise. */
void ut_lua_push_candidate(const ut_lua_call *call, const char *name, ut_choice choice);

/* For ut_lua_select. LuaJIT allocates to push a C function, so the refs keep this one. */
int ut_lua_ask_selector(lua_State *L);

#endif
