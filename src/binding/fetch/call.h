/*
 * One call from Lua into the core. The frame is the `context` that the core hands to callbacks,
 * and says where on the Lua stack they find what they need. Every callback runs under lua_pcall,
 * so nothing unwinds through the core.
 */
#ifndef UT_BINDING_FETCH_CALL_H
#define UT_BINDING_FETCH_CALL_H

#include "binding/fetch/numbering.h"
#include "binding/values/table_layout.h"
#include "fetch/block.h"

/* The C side of a Lua brain or advert: a userdata from `program.new`. */
typedef struct ut_lua_program ut_lua_program;

/* The stack that a frame's callbacks need, and the highest index at which it holds a value. */
enum { UT_FRAME_STACK = 48, UT_LUA_MOST_HELD = 96 };

struct ut_lua_frame {
    lua_State *L;
    const ut_lua_program *program; /* The one whose runtime is on the stack. */
    ut_scratch *scratch;           /* The one that scores. */
    ut_lua_numbering *numbering;   /* NULL if only the registry can number values. */
    bool strict;                   /* The first failure ends the call. */
    bool direct;                   /* Tables may be read through table_layout.h. */

    /* Stack indices. `programs` is a table from each program that the call may use, as a light
     * userdata, to its userdata. `interruption` has the error of a debug hook. */
    int context, registry, programs;
    int objects, messages, results, interruption, runtime, handler;
    int top; /* Whenever the core is running. */
    bool interrupted;

    /* The value of a slot is `objects[slot]`. But a decision for one agent leaves its first few on
     * the stack, which saves storing and clearing them; it fetches its registry from the userdata
     * at `desk` only when it stops holding. */
    const ut_lua_table *object_table; /* `objects`, if the frame is direct. */
    int *held;                        /* Stack indices, by slot - 1. */
    uint32_t held_count;
    int desk;
    bool holds;
    bool
        borrows; /* `objects` is the game's list of agents, from which a callback could take one. */

    ut_entity warmest; /* The highest agent whose table has been prefetched. */
};

/* The program at a stack index, or NULL if it is something else or has been finalised. */
ut_lua_program *ut_lua_toprogram(lua_State *L, int index);

/* Between these a program outlives its own finaliser. Only a program that another finaliser has
 * revived can meet that while it is in use. Its userdata must stay reachable meanwhile. */
void ut_lua_program_hold(ut_lua_program *program);
void ut_lua_program_release(ut_lua_program *program);

/* Likewise, for as long as a world uses it. */
void ut_lua_program_keep(ut_lua_program *program);
void ut_lua_program_drop(ut_lua_program *program);

/* Its sources, bound to the script's fields, callbacks and lists. Their `user` is the program. */
ut_sources *ut_lua_program_sources(const ut_lua_program *program);

/* Gives a frame its places on the stack, above `top`, and pushes all but `runtime` and `handler`,
 * which the caller pushes next. The caller has set the first group of fields, `context`, `registry`
 * and `programs`, and zeroed the rest. It may raise, so call it before the core. */
static inline void ut_lua_frame_open(ut_lua_frame *frame, int top) {
    luaL_checkstack(frame->L, UT_LUA_MOST_HELD + UT_FRAME_STACK, "too many nested decisions");
    frame->objects = top + 1;
    frame->messages = top + 2;
    frame->results = top + 3;
    frame->interruption = top + 4;
    frame->runtime = top + 5;
    frame->handler = frame->top = top + 6;
    lua_settop(frame->L, frame->interruption);
}

/* Makes the table at an absolute index the frame's `objects`. */
static inline void ut_lua_use_objects(ut_lua_frame *frame, int index) {
    frame->objects = index;
    frame->object_table = frame->direct ? lua_topointer(frame->L, index) : NULL;
}

/* From now on new values go to the `objects` of the frame's registry. It never raises. */
void ut_lua_stop_holding(ut_lua_frame *frame);

/* Pushes the value of an entity, or nil for UT_NONE. It never raises. */
static inline void ut_lua_push_entity(const ut_lua_frame *frame, ut_entity entity) {
    uint32_t slot = entity - UT_LUA_REGISTERED;
    if (slot - 1 < frame->held_count)
        lua_pushvalue(frame->L, frame->held[slot - 1]);
    else if (entity < UT_LUA_REGISTERED)
        lua_pushinteger(frame->L, (lua_Integer)entity);
    else if (entity != UT_NONE)
        lua_rawgeti(frame->L, frame->objects, (int)slot);
    else
        lua_pushnil(frame->L);
}

/* In a direct frame, the table that is an entity's value; NULL if it has none to be read. */
static inline const ut_lua_table *ut_lua_table_of(const ut_lua_frame *frame, ut_entity entity) {
    uint32_t slot = entity - UT_LUA_REGISTERED;
    const ut_lua_numbering *numbering = frame->numbering;
    if (numbering && slot < numbering->table_count && numbering->tables[slot])
        return numbering->tables[slot];
    return frame->object_table ? ut_cell_table(ut_table_item(frame->object_table, slot)) : NULL;
}

/* Finds the tables of some entities, and asks for their fields from memory. */
static inline void ut_lua_prefetch(const ut_lua_frame *frame, const ut_entity *entities,
                                   uint32_t count, const ut_lua_table **tables) {
    for (uint32_t i = 0; i < count; i++) {
        tables[i] = frame->direct ? ut_lua_table_of(frame, entities[i]) : NULL;
        if (tables[i])
            ut_table_prefetch(tables[i]);
    }
}

/* Raises the error that a debug hook raised during the call, if one did. */
static inline void ut_lua_check_interruption(const ut_lua_frame *frame) {
    if (!frame->interrupted)
        return;
    lua_pushvalue(frame->L, frame->interruption);
    lua_error(frame->L);
}

/* Pushes the error value for a fault. It may raise, so call it after the core has returned. */
void ut_lua_push_fault(const ut_lua_frame *frame, const ut_fault *fault);

/* Pushes a report as plain tables; `utility.decide.report` gives it its metatable. With `readings`
 * each candidate has its raw values by name in place of its terms and details. It may raise. */
void ut_lua_push_report(const ut_lua_frame *frame, const ut_report *report, bool readings);

/* The state's own allocator. */
ut_allocator ut_lua_allocator(lua_State *L);

#endif
