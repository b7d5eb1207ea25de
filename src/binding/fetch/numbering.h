/*
 * Gives the game's values their entities, without entering Lua. A whole number from 0 to
 * UT_LUA_REGISTERED - 1 is its own entity, which lets a host bind columns to it. Any other value
 * has a slot, from 1, and is UT_LUA_REGISTERED + its slot. But the point of a grid has an entity
 * for good, from UT_FIRST_POINT, which only a call that holds its values has no use for.
 *
 * A call of a brain gives out its own slots, and takes them back when it ends. A world's slots
 * last, and belong to its registry (lua/utility/decide/registry.lua); here they are only
 * remembered.
 */
#ifndef UT_BINDING_FETCH_NUMBERING_H
#define UT_BINDING_FETCH_NUMBERING_H

#include "base/strict.h"

#include "base/doubles.h"
#include "base/memory.h"
#include "binding/values/table_layout.h"

#define UT_LUA_REGISTERED UINT32_C(0x80000000)

/* Or UT_NONE, for a number that needs a slot. */
static inline ut_entity ut_lua_own_entity(double number) {
    bool in_range = !ut_is_nan(number) && number >= 0 && number < UT_LUA_REGISTERED;
    return in_range && number == (ut_entity)number ? (ut_entity)number : UT_NONE;
}

typedef struct ut_lua_call ut_lua_call;

/* It is free unless it has its numbering's stamp, so that emptying a numbering takes no time. */
typedef struct ut_lua_numbered {
    const void *address;
    ut_entity entity;
    uint32_t stamp;
} ut_lua_numbered;

/* A hash table from the addresses of tables, userdata and the like to their entities. Zero it, and
 * set the first group. */
typedef struct ut_lua_numbering {
    ut_allocator allocator;
    bool lasting;

    ut_lua_numbered *entries;
    uint32_t capacity, limit, count, stamp;
    /* By slot, below `table_count`: its value if that is known to be a table, else NULL. */
    const ut_lua_table **tables;
    uint32_t table_count, table_capacity;
    /* Of a call: the slots given out, and those that `registry.objects` has without growing. */
    uint32_t slots, room;
    bool has_keys; /* `registry.known` has values that have no address. */
} ut_lua_numbering;

void ut_lua_numbering_free(ut_lua_numbering *numbering);

/* Before a world lets go of a slot's value, whose address may then become another's. */
void ut_lua_forget_address(ut_lua_numbering *numbering, const void *address, uint32_t slot);

/* By slot, whether a value has been in no list since its world last asked about it. The world lets
 * go of those. Zero it to start; until the first is asked about, it costs nothing. */
typedef struct ut_lua_unseen {
    bool *slots;
    uint32_t capacity;
} ut_lua_unseen;

static inline void ut_lua_see(const ut_lua_unseen *unseen, const ut_entity *entities,
                              uint32_t count) {
    const ut_lua_unseen own = *unseen; /* Which no store can change. */
    for (size_t i = 0; own.capacity > 0 && i < count; i++)
        if (entities[i] - UT_LUA_REGISTERED < own.capacity)
            own.slots[entities[i] - UT_LUA_REGISTERED] = false;
}

/* These never raise and run no Lua. What they cannot do, the call's registry can: they give up on
 * a value that needs Lua's memory or an `id` function, and on any list that is not plainly right.
 * A call that holds values must have nothing above its `top` but the list, and that then rises. */

/* The entity of the value at an absolute index, or UT_NONE. */
ut_entity ut_lua_number_value(ut_lua_call *call, int index);

/* The same, more quickly, for the table that is the first value of a call that holds them. */
ut_entity ut_lua_hold_table(ut_lua_call *call, const ut_lua_table *table, int index);

/* The entities of the list at an absolute index, or NULL. */
ut_entity *ut_lua_number_list(ut_lua_call *call, int list, ut_arena *arena, uint32_t *count);

/* Takes back a call's slots, so that it keeps none of the game's values alive. Unless the call has
 * held them all, its registry is at an absolute index. It never raises. */
void ut_lua_end_numbering(const ut_lua_call *call, int registry);

/* Copies the entities that a registry has left on top of the stack, as a table and their count.
 * NULL, and a count of 0, if memory ran out. */
ut_entity *ut_lua_copy_entities(lua_State *L, ut_arena *arena, uint32_t *count);

/* The `enter` method of a call's registry, whose `numbering` is a userdata that starts with one. */
int ut_lua_enter_for_call(lua_State *L);

#endif
