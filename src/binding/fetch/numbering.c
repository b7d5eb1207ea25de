#include "base/strict.h"

#include "binding/fetch/numbering.h"

#include "binding/fetch/call.h"

enum { FEWEST_ENTRIES = 256, SPARSE_ENTRIES = 8192, FEWEST_SLOTS = 16 };

static void free_entries(ut_lua_numbering *numbering) {
    ut_free(&numbering->allocator, numbering->entries, numbering->capacity,
            sizeof *numbering->entries);
    numbering->entries = NULL;
    numbering->capacity = numbering->limit = numbering->count = 0;
}

static void empty_numbering(ut_lua_numbering *numbering) {
    numbering->count = numbering->table_count = 0;
    if (++numbering->stamp == 0)
        free_entries(numbering);
}

void ut_lua_numbering_free(ut_lua_numbering *numbering) {
    free_entries(numbering);
    ut_free(&numbering->allocator, (void *)numbering->tables, numbering->table_capacity,
            sizeof(void *));
    numbering->tables = NULL;
    numbering->table_count = numbering->table_capacity = 0;
}

static inline uint32_t home_of(const void *address) {
    return (uint32_t)((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

/* The entry of an address, or the free one where it belongs. */
static inline ut_lua_numbered *entry_of(const ut_lua_numbering *numbering, const void *address) {
    for (uint32_t i = home_of(address);; i++) {
        ut_lua_numbered *entry = &numbering->entries[i & (numbering->capacity - 1)];
        if (entry->address == address || entry->stamp != numbering->stamp)
            return entry;
    }
}

/* Later entries move back into the gap, as in world/index.c. */
void ut_lua_forget_address(ut_lua_numbering *numbering, const void *address, uint32_t slot) {
    ut_lua_numbered *entries = numbering->entries;
    if (slot < numbering->table_count)
        numbering->tables[slot] = NULL;
    if (!entries || entry_of(numbering, address)->stamp != numbering->stamp)
        return;
    const uint32_t mask = numbering->capacity - 1;
    uint32_t gap = (uint32_t)(entry_of(numbering, address) - entries);
    for (uint32_t at = (gap + 1) & mask; entries[at].stamp == numbering->stamp;
         at = (at + 1) & mask)
        if (((at - home_of(entries[at].address)) & mask) >= ((at - gap) & mask)) {
            entries[gap] = entries[at];
            gap = at;
        }
    entries[gap] = (ut_lua_numbered){0};
    numbering->count--;
}

static bool grow_numbering(ut_lua_numbering *numbering) {
    ut_lua_numbering grown = *numbering;
    grown.capacity = numbering->capacity ? 2 * numbering->capacity : FEWEST_ENTRIES;
    grown.stamp = 1;
    /* A collision is a mispredicted branch, so a table is sparse while that takes little memory. */
    grown.limit = grown.capacity / (grown.capacity <= SPARSE_ENTRIES ? 4 : 2);
    grown.entries = grown.capacity > numbering->capacity
                        ? ut_allocate(&grown.allocator, grown.capacity, sizeof *grown.entries)
                        : NULL;
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < numbering->capacity; i++) {
        ut_lua_numbered old = numbering->entries[i];
        if (old.stamp == numbering->stamp)
            *entry_of(&grown, old.address) = (ut_lua_numbered){old.address, old.entity, 1};
    }
    free_entries(numbering);
    *numbering = grown;
    return true;
}

/* Whether one more address can be added. */
static inline bool has_room(ut_lua_numbering *numbering) {
    return numbering->count < numbering->limit || grow_numbering(numbering);
}

/* Pops a value, and gives what `registry.known` has for it, or UT_NONE. */
static ut_entity look_up(const ut_lua_call *call) {
    lua_State *L = call->L;
    lua_getfield(L, call->registry, "known");
    lua_insert(L, -2);
    ut_entity entity =
        ut_lua_rawget(L, -2) == LUA_TNUMBER ? (ut_entity)lua_tonumber(L, -1) : UT_NONE;
    lua_pop(L, 2);
    return entity;
}

/* Gives the value on top of the stack a call's next slot, and pops it unless the call holds it. */
static inline ut_entity take_slot(ut_lua_call *call) {
    ut_lua_numbering *numbering = call->numbering;
    if (call->holding) {
        UT_ASSERT(lua_gettop(call->L) == call->top + 1 && call->held_count < UT_LUA_MOST_HELD);
        call->held[call->held_count++] = ++call->top;
    } else if (numbering->slots < numbering->room) {
        lua_rawseti(call->L, call->objects, (int)numbering->slots + 1);
    } else {
        lua_pop(call->L, 1);
        return UT_NONE;
    }
    return UT_LUA_REGISTERED + ++numbering->slots;
}

/* Short of memory it notes nothing, and the table is found more slowly. */
static inline void note_table(ut_lua_numbering *numbering, uint32_t slot, const void *table) {
    if (slot >= numbering->table_capacity &&
        !ut_grow(&numbering->allocator, (void *)&numbering->tables, &numbering->table_capacity,
                 (size_t)slot + 1, sizeof(void *)))
        return;
    for (uint32_t gap = numbering->table_count; gap < slot; gap++)
        numbering->tables[gap] = NULL;
    numbering->tables[slot] = table;
    numbering->table_count = slot < numbering->table_count ? numbering->table_count : slot + 1;
}

/* Of the value on top of the stack, which it pops or holds. */
static inline ut_entity add_address(ut_lua_call *call, ut_lua_numbered *entry, const void *address,
                                    bool is_table) {
    ut_lua_numbering *numbering = call->numbering;
    UT_ASSERT(entry->stamp != numbering->stamp);
    const ut_entity entity = numbering->lasting ? look_up(call) : take_slot(call);
    if (entity == UT_NONE)
        return UT_NONE;
    *entry = (ut_lua_numbered){address, entity, numbering->stamp};
    numbering->count++;
    if (is_table)
        note_table(numbering, entity - UT_LUA_REGISTERED, address);
    return entity;
}

static bool has_address(int type) {
    return type >= LUA_TTABLE;
}

/* Of the value of that type on top of the stack, which it pops or holds. */
static inline ut_entity number_top(ut_lua_call *call, int type) {
    lua_State *L = call->L;
    ut_lua_numbering *numbering = call->numbering;
    ut_entity entity = type == LUA_TNUMBER ? ut_lua_own_entity(lua_tonumber(L, -1)) : UT_NONE;
    if (has_address(type) && has_room(numbering)) {
        const void *address = lua_topointer(L, -1);
        ut_lua_numbered *entry = entry_of(numbering, address);
        if (entry->stamp == numbering->stamp)
            entity = entry->entity;
        else if (type != LUA_TUSERDATA || call->holding ||
                 (entity = ut_lua_point_at(L, -1)) == UT_NONE)
            return add_address(call, entry, address, type == LUA_TTABLE);
    }
    lua_pop(L, 1);
    return entity;
}

ut_entity ut_lua_hold_table(ut_lua_call *call, const ut_lua_table *table, int index) {
    ut_lua_numbering *numbering = call->numbering;
    UT_ASSERT(call->holding && numbering->count == 0);
    if (!has_room(numbering))
        return UT_NONE;
    *entry_of(numbering, table) = (ut_lua_numbered){table, UT_LUA_REGISTERED + 1, numbering->stamp};
    numbering->count = numbering->slots = call->held_count = 1;
    call->held[0] = index;
    note_table(numbering, 1, table);
    return UT_LUA_REGISTERED + 1;
}

ut_entity ut_lua_number_value(ut_lua_call *call, int index) {
    lua_pushvalue(call->L, index);
    return number_top(call, lua_type(call->L, index));
}

/* Whether `#` and indexing come to the same as reading the table at `list` raw, wherever that finds
 * a value. A table that is empty but for other keys is left to the registry to judge. */
static inline bool is_plain(lua_State *L, int list, const ut_lua_table *table, size_t length) {
    bool has_metatable = !table || ut_table_metatable(table);
    if (has_metatable && luaL_getmetafield(L, list, "__len")) {
        lua_pop(L, 1);
        return false;
    }
    if (length > 0)
        return length <= UT_MAX_TARGETS;
    lua_pushnil(L);
    bool has_keys = lua_next(L, list);
    if (has_keys)
        lua_pop(L, 2);
    return !has_keys;
}

/* The usual case of number_items for a call that holds values: they are tables. */
static inline uint32_t hold_tables(ut_lua_call *call, int list, ut_lua_array array, uint32_t count,
                                   ut_entity *restrict entities) {
    ut_lua_numbering *numbering = call->numbering;
    const ut_lua_numbering known = *numbering;
    if (!ut_array_item(array, count) || known.count + count > known.limit ||
        known.table_count != known.slots + 1 || known.table_count + count > known.table_capacity)
        return 0;
    const int offset = call->top - (int)known.slots; /* From a new slot to its stack index. */
    uint32_t i = 0, slot = known.slots;
    for (; i < count && ut_cell_tag(ut_array_cell(array, i + 1)) == UT_TAG_TABLE; i++) {
        const void *table = ut_cell_address(ut_array_cell(array, i + 1));
        ut_lua_numbered *entry = entry_of(&known, table);
        if (entry->stamp != known.stamp) {
            call->held[slot] = offset + (int)slot + 1;
            known.tables[++slot] = table;
            *entry = (ut_lua_numbered){table, UT_LUA_REGISTERED + slot, known.stamp};
            lua_rawgeti(call->L, list, (int)i + 1);
        }
        entities[i] = entry->entity;
    }
    numbering->count += slot - known.slots;
    numbering->slots = call->held_count = slot;
    numbering->table_count = slot + 1;
    call->top = offset + (int)slot;
    return i;
}

/* Numbers a list's items from `first` for as long as they are tables or whole numbers in its array,
 * and returns where it stopped. No Lua memory is asked for, so the array stays where it is. */
static inline uint32_t number_items(ut_lua_call *call, int list, ut_lua_array array, uint32_t first,
                                    uint32_t count, ut_entity *restrict entities) {
    ut_lua_numbering *numbering = call->numbering;
    const ut_lua_numbering known = *numbering; /* Its entries and stamp stay as they are. */
    if (!ut_array_item(array, count))
        return first;
    for (size_t i = first; i < count; i++) {
        const ut_lua_cell *cell = ut_array_cell(array, i + 1);
        double number;
        if (UT_LIKELY(ut_cell_tag(cell) == UT_TAG_TABLE)) {
            ut_lua_numbered *entry = entry_of(&known, ut_cell_address(cell));
            entities[i] = entry->entity;
            if (entry->stamp == known.stamp)
                continue;
            if (numbering->count >= known.limit)
                return (uint32_t)i;
            lua_rawgeti(call->L, list, (int)i + 1);
            entities[i] = add_address(call, entry, ut_cell_address(cell), true);
        } else {
            entities[i] = ut_cell_number(cell, &number) ? ut_lua_own_entity(number) : UT_NONE;
        }
        if (entities[i] == UT_NONE)
            return (uint32_t)i;
    }
    return count;
}

ut_entity *ut_lua_number_list(ut_lua_call *call, int list, ut_arena *arena, uint32_t *count) {
    lua_State *L = call->L;
    if (!call->numbering || lua_type(L, list) != LUA_TTABLE)
        return NULL;
    const ut_lua_table *table = call->direct ? lua_topointer(L, list) : NULL;
    const size_t length = ut_lua_rawlen(L, list);
    if (!is_plain(L, list, table, length))
        return NULL;
    if (call->holding && (size_t)list + length > UT_LUA_MOST_HELD)
        ut_lua_stop_holding(call);
    if (call->holding)
        call->top = list;
    ut_entity *entities = ut_take(arena, length, sizeof *entities);
    if (!entities || !has_room(call->numbering))
        return NULL;
    const ut_lua_array array = table ? ut_table_array(table) : (ut_lua_array){0};
    uint32_t i = call->holding ? hold_tables(call, list, array, (uint32_t)length, entities) : 0;
    for (; i < length &&
           (i = number_items(call, list, array, i, (uint32_t)length, entities)) < length;
         i++) {
        entities[i] = number_top(call, ut_lua_rawgeti(L, list, i + 1));
        if (entities[i] == UT_NONE)
            return NULL;
    }
    *count = (uint32_t)length;
    return entities;
}

static void clear_objects(const ut_lua_call *call, int registry) {
    lua_State *L = call->L;
    lua_getfield(L, registry, "objects");
    const ut_lua_array cells =
        call->direct ? ut_table_array(lua_topointer(L, -1)) : (ut_lua_array){0};
    for (uint32_t slot = call->held_count + 1, last = call->numbering->slots; slot <= last;
         slot++) {
        if (ut_array_item(cells, slot)) {
            ut_cell_clear(ut_array_item(cells, slot));
        } else {
            lua_pushboolean(L, false);
            lua_rawseti(L, -2, (int)slot);
        }
    }
    lua_pop(L, 1);
}

void ut_lua_end_numbering(const ut_lua_call *call, int registry) {
    lua_State *L = call->L;
    ut_lua_numbering *numbering = call->numbering;
    if (numbering->slots > call->held_count)
        clear_objects(call, registry);
    if (numbering->has_keys) {
        lua_getfield(L, registry, "known");
        for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -4)) {
            ut_lua_copy(L, -2, -1);
            lua_pushnil(L);
        }
        lua_pop(L, 1);
    }
    numbering->slots = 0;
    numbering->has_keys = false;
    empty_numbering(numbering);
}

ut_entity *ut_lua_copy_entities(lua_State *L, ut_arena *arena, uint32_t *count) {
    const uint32_t length = (uint32_t)lua_tonumber(L, -1);
    ut_entity *entities = ut_take(arena, length, sizeof *entities);
    *count = entities ? length : 0;
    for (uint32_t i = 0; i < *count; i++) {
        lua_rawgeti(L, -2, (int)i + 1);
        entities[i] = (ut_entity)lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    return entities;
}

/* It may raise. */
static void add_slots(const ut_lua_call *call) {
    ut_lua_numbering *numbering = call->numbering;
    for (uint32_t wanted = 2 * numbering->slots + FEWEST_SLOTS; numbering->room < wanted;) {
        lua_pushboolean(call->L, false);
        lua_rawseti(call->L, call->objects, (int)numbering->room + 1);
        numbering->room++;
    }
}

/* Of a string, say. It may raise. */
static ut_entity number_key(ut_lua_call *call, int index) {
    lua_State *L = call->L;
    lua_pushvalue(L, index);
    ut_entity entity = look_up(call);
    if (entity != UT_NONE)
        return entity;
    call->numbering->has_keys = true;
    lua_getfield(L, call->registry, "known");
    lua_pushvalue(L, index);
    lua_pushvalue(L, index);
    entity = take_slot(call);
    lua_pushnumber(L, entity);
    lua_rawset(L, -3);
    return entity;
}

int ut_lua_enter_for_call(lua_State *L) {
    enum { REGISTRY = 1, VALUE, NUMBERING, OBJECTS };
    lua_settop(L, VALUE);
    lua_getfield(L, REGISTRY, "numbering");
    lua_getfield(L, REGISTRY, "objects");
    ut_lua_call call = {.L = L,
                        .registry = REGISTRY,
                        .objects = OBJECTS,
                        .numbering = lua_touserdata(L, NUMBERING)};
    if (call.numbering->slots >= call.numbering->room)
        add_slots(&call);
    ut_entity entity = ut_lua_number_value(&call, VALUE);
    if (entity == UT_NONE && has_address(lua_type(L, VALUE)))
        return luaL_error(L, "not enough memory");
    lua_pushnumber(L, entity == UT_NONE ? number_key(&call, VALUE) : entity);
    return 1;
}
