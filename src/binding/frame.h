/*
 * One call from Lua into the core. The frame is the `context` that the core hands to callbacks,
 * and says where on the Lua stack they find what they need. Every callback runs under lua_pcall,
 * so nothing unwinds through the core.
 *
 * Lua values become entities in a registry (lua/utility/decide/registry.lua). A whole number from
 * 0 to UT_LUA_REGISTERED - 1 is its own entity, which lets a host bind columns to it. Any other
 * value is UT_LUA_REGISTERED + i, and is `registry.objects[i]`.
 */
#ifndef UT_BINDING_FRAME_H
#define UT_BINDING_FRAME_H

#include "binding/compat.h"
#include "brain/block.h"

#define UT_LUA_REGISTERED UINT32_C(0x80000000)

/* The only entity of a call that has no registry: `objects` is then the value itself. */
#define UT_LUA_LONE UT_LUA_REGISTERED

/* The C side of a Lua brain or advert: a userdata from `program.new`. */
typedef struct ut_lua_program ut_lua_program;

typedef struct ut_lua_frame {
    lua_State *L;
    int context, registry, objects; /* Stack indices. */
    /* A table from each program that the call may use, as a light userdata, to its userdata. */
    int programs;
    bool strict; /* The first failure ends the call, so it needs no traceback. */

    int runtime, handler, messages,
        results;       /* Stack indices, private to the binding's callbacks. */
    ut_entity warmest; /* The highest agent whose table has been prefetched. */
    const ut_lua_program *program;
    ut_scratch *scratch; /* For lists on their way to the core. */
} ut_lua_frame;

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

/* Prepares a frame that is not strict, from absolute stack indices, pushing a few values that must
 * stay. It may raise, so call it before the core. Set `scratch` to the one that will score. */
void ut_lua_frame_open(ut_lua_frame *frame, lua_State *L, int context, int registry, int programs);

static inline int ut_lua_push_object(lua_State *L, int objects, ut_entity entity) {
    if (entity > UT_LUA_REGISTERED)
        return ut_lua_rawgeti(L, objects, entity - UT_LUA_REGISTERED);
    if (entity == UT_LUA_LONE) {
        lua_pushvalue(L, objects);
        return lua_type(L, -1);
    }
    lua_pushinteger(L, (lua_Integer)entity);
    return LUA_TNUMBER;
}

/* Pushes the value of an entity, nil for UT_NONE, and returns its type. It never raises. */
static inline int ut_lua_push_entity(const ut_lua_frame *frame, ut_entity entity) {
    return ut_lua_push_object(frame->L, frame->objects, entity);
}

/* Pushes the error value for a fault. It may raise, so call it after the core has returned. */
void ut_lua_push_fault(const ut_lua_frame *frame, const ut_fault *fault);

/* Pushes a report as plain tables; `utility.decide.report` gives it its metatable. With `readings`
 * each candidate has its raw values by name in place of its terms and details. It may raise. */
void ut_lua_push_report(const ut_lua_frame *frame, const ut_report *report, bool readings);

/* The state's own allocator. */
ut_allocator ut_lua_allocator(lua_State *L);

#endif
