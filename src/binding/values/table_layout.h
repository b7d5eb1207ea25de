/*
 * Reads a Lua table where it lies in memory. A field costs about 2 ns this way and 14 through the
 * C API, which is the difference between beating hand-written Lua and losing to it.
 *
 * It knows the 64-bit layouts of Lua 5.4 and of LuaJIT. No Lua promises a layout, so nothing here
 * may be called unless ut_lua_layout_is_known has passed; every user also has a way through the
 * API. It writes nothing but false over a value, which no collector needs to hear of. A table or a
 * key is an address from lua_topointer, of a value that Lua still holds. A cell is where a table
 * keeps one value, and is good until Lua next runs or allocates.
 */
#ifndef UT_BINDING_VALUES_TABLE_LAYOUT_H
#define UT_BINDING_VALUES_TABLE_LAYOUT_H

#include "base/strict.h"

#include "base/hints.h"
#include "binding/values/compat.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct ut_lua_table ut_lua_table;
typedef struct ut_lua_string ut_lua_string;
typedef struct ut_lua_cell ut_lua_cell;

/* Builds a table, and compares what the functions below find in it with what was put there. False
 * without trying if the environment variable UTILITY_TABLES is "api". It may raise. */
bool ut_lua_layout_is_known(lua_State *L);

static inline uint64_t ut_word_at(const void *base, size_t offset) {
    uint64_t word;
    memcpy(&word, (const char *)base + offset, sizeof word);
    return word;
}

static inline uint32_t ut_half_word_at(const void *base, size_t offset) {
    uint32_t word;
    memcpy(&word, (const char *)base + offset, sizeof word);
    return word;
}

static inline uint8_t ut_byte_at(const void *base, size_t offset) {
    return ((const uint8_t *)base)[offset];
}

static inline const void *ut_pointer_at(const void *base, size_t offset) {
    const void *pointer;
    memcpy((void *)&pointer, (const char *)base + offset, sizeof pointer);
    return pointer;
}

/* A table has an array of cells for its first whole keys, and chains of nodes for the rest. A node
 * starts with its cell. */
enum { UT_ARRAY_AT = 16, UT_NODE_SIZE = 24, UT_STRING_HASH_AT = 12 };

#if LUA_VERSION_NUM >= 503

/* A cell is a value and then a byte for its type. Longer strings than this may have copies. */
enum { UT_NODES_AT = 24, UT_NODES_END_AT = 32, UT_METATABLE_AT = 40, UT_LONGEST_KEY = 40 };
enum { UT_CELL_SIZE = 16, UT_FIRST_INDEX = 1 };
enum {
    UT_TAG_FALSE = 1,
    UT_TAG_TRUE = 17,
    UT_TAG_INTEGER = 3,
    UT_TAG_FLOAT = 19,
    UT_TAG_STRING = 68,
    UT_TAG_TABLE = 69
};

static inline uint32_t ut_cell_tag(const ut_lua_cell *cell) {
    return ut_byte_at(cell, 8);
}

static inline const void *ut_cell_address(const ut_lua_cell *cell) {
    return ut_pointer_at(cell, 0);
}

static inline void ut_cell_clear(const ut_lua_cell *cell) {
    ((uint8_t *)cell)[8] = UT_TAG_FALSE;
}

static inline bool ut_cell_is_nil(const ut_lua_cell *cell) {
    return (ut_cell_tag(cell) & 15) == 0;
}

/* False unless it holds a number that is not NaN. */
static inline bool ut_cell_number(const ut_lua_cell *cell, double *number) {
    if (UT_LIKELY(ut_cell_tag(cell) == UT_TAG_FLOAT)) {
        memcpy(number, cell, sizeof *number);
        return *number == *number;
    }
    if (ut_cell_tag(cell) != UT_TAG_INTEGER)
        return false;
    *number = (double)(int64_t)ut_word_at(cell, 0);
    return true;
}

static inline uint32_t ut_table_array_size(const ut_lua_table *table) {
    return ut_half_word_at(table, 12);
}

static inline uint32_t ut_table_node_mask(const ut_lua_table *table) {
    return (1U << ut_byte_at(table, 11)) - 1;
}

static inline bool ut_node_has_key(const char *node, const ut_lua_string *key) {
    return ut_pointer_at(node, 16) == key && ut_byte_at(node, 9) == UT_TAG_STRING;
}

static inline const char *ut_next_node(const char *node) {
    ptrdiff_t step = (int32_t)ut_half_word_at(node, 12);
    return step ? node + step * UT_NODE_SIZE : NULL;
}

#else

/* A cell is a double, or a NaN with a type in its top 17 bits and an address in the rest. */
enum { UT_NODES_AT = 40, UT_NODES_END_AT = 56, UT_METATABLE_AT = 32, UT_LONGEST_KEY = INT32_MAX };
enum { UT_CELL_SIZE = 8, UT_FIRST_INDEX = 0, UT_TAG_SHIFT = 47 };
enum {
    UT_TAG_NIL = 0x1FFFF,
    UT_TAG_FALSE = UT_TAG_NIL - 1,
    UT_TAG_TRUE = UT_TAG_NIL - 2,
    UT_TAG_STRING = UT_TAG_NIL - 4,
    UT_TAG_TABLE = UT_TAG_NIL - 11,
    UT_TAG_INTEGER = UT_TAG_NIL - 13 /* Only some processors' builds have these. */
};

static inline uint32_t ut_cell_tag(const ut_lua_cell *cell) {
    return (uint32_t)(ut_word_at(cell, 0) >> UT_TAG_SHIFT);
}

static inline const void *ut_cell_address(const ut_lua_cell *cell) {
    uint64_t address = ut_word_at(cell, 0) & ((UINT64_C(1) << UT_TAG_SHIFT) - 1);
    return ut_pointer_at(&address, 0);
}

static inline void ut_cell_clear(const ut_lua_cell *cell) {
    const uint64_t word = ~(UINT64_C(1) << UT_TAG_SHIFT);
    memcpy((void *)cell, &word, sizeof word);
}

static inline bool ut_cell_is_nil(const ut_lua_cell *cell) {
    return ut_cell_tag(cell) == UT_TAG_NIL;
}

/* False unless it holds a number that is not NaN. */
static inline bool ut_cell_number(const ut_lua_cell *cell, double *number) {
    memcpy(number, cell, sizeof *number);
    if (UT_LIKELY(*number == *number))
        return true;
    *number = (int32_t)ut_half_word_at(cell, 0);
    return ut_cell_tag(cell) == UT_TAG_INTEGER;
}

static inline uint32_t ut_table_array_size(const ut_lua_table *table) {
    return ut_half_word_at(table, 48);
}

static inline uint32_t ut_table_node_mask(const ut_lua_table *table) {
    return ut_half_word_at(table, 52);
}

static inline bool ut_node_has_key(const char *node, const ut_lua_string *key) {
    return ut_word_at(node, 8) == ((uint64_t)UT_TAG_STRING << UT_TAG_SHIFT | (uintptr_t)key);
}

static inline const char *ut_next_node(const char *node) {
    return ut_pointer_at(node, 16);
}

#endif

/* Without a branch, which a filter's answers would mispredict. */
static inline bool ut_cell_is_true(const ut_lua_cell *cell) {
    return (unsigned)!ut_cell_is_nil(cell) & (unsigned)(ut_cell_tag(cell) != UT_TAG_FALSE);
}

static inline bool ut_cell_is_boolean(const ut_lua_cell *cell) {
    return (unsigned)(ut_cell_tag(cell) == UT_TAG_TRUE) |
           (unsigned)(ut_cell_tag(cell) == UT_TAG_FALSE);
}

/* The table in a cell, or NULL for any other value and for no cell. */
static inline const ut_lua_table *ut_cell_table(const ut_lua_cell *cell) {
    return cell && ut_cell_tag(cell) == UT_TAG_TABLE ? ut_cell_address(cell) : NULL;
}

/* Or NULL. */
static inline const ut_lua_table *ut_table_metatable(const ut_lua_table *table) {
    return ut_pointer_at(table, UT_METATABLE_AT);
}

/* The cells of a table's first whole keys. Like a cell, it does not last. */
typedef struct ut_lua_array {
    const char *cells;
    uint32_t size;
} ut_lua_array;

static inline ut_lua_array ut_table_array(const ut_lua_table *table) {
    return (ut_lua_array){ut_pointer_at(table, UT_ARRAY_AT), ut_table_array_size(table)};
}

/* The cell of a whole key that is known to be in the array. */
static inline const ut_lua_cell *ut_array_cell(ut_lua_array array, size_t index) {
    return (const void *)(array.cells + (index - UT_FIRST_INDEX) * UT_CELL_SIZE);
}

/* The cell of any whole key. NULL means only that it is not in the array. */
static inline const ut_lua_cell *ut_array_item(ut_lua_array array, uint32_t index) {
    return index - UT_FIRST_INDEX < array.size ? ut_array_cell(array, index) : NULL;
}

static inline const ut_lua_cell *ut_table_item(const ut_lua_table *table, uint32_t index) {
    return ut_array_item(ut_table_array(table), index);
}

static inline uint32_t ut_string_hash(const ut_lua_string *key) {
    return ut_half_word_at(key, UT_STRING_HASH_AT);
}

static inline const char *ut_first_node(const ut_lua_table *table, uint32_t hash) {
    return (const char *)ut_pointer_at(table, UT_NODES_AT) +
           (size_t)(hash & ut_table_node_mask(table)) * UT_NODE_SIZE;
}

/* The cell of a key of at most UT_LONGEST_KEY bytes, which may hold nil; or NULL if it has none. */
static inline const ut_lua_cell *ut_table_field(const ut_lua_table *table,
                                                const ut_lua_string *key) {
    const char *node = ut_first_node(table, ut_string_hash(key));
    while (node && !ut_node_has_key(node, key))
        node = ut_next_node(node);
    return (const void *)node;
}

/* Whether that cell holds a number that is not NaN. A loop keeps the key's hash at hand. */
static inline bool ut_table_number(const ut_lua_table *table, const ut_lua_string *key,
                                   uint32_t hash, double *number) {
    const char *node = ut_first_node(table, hash);
    while (!UT_LIKELY(ut_node_has_key(node, key))) {
        node = ut_next_node(node);
        if (!node)
            return false;
    }
    return ut_cell_number((const void *)node, number);
}

/* Waiting for fields to come from memory is the largest cost of a big batch. */
static inline void ut_table_prefetch(const ut_lua_table *table) {
#ifdef __GNUC__
    enum { LINE = 64, MOST_NODES = 32 };
    const char *nodes = ut_pointer_at(table, UT_NODES_AT);
    size_t count = (size_t)ut_table_node_mask(table) + 1;
    for (size_t at = 0; count <= MOST_NODES && at <= count * UT_NODE_SIZE; at += LINE)
        __builtin_prefetch(nodes + at);
#else
    (void)table;
#endif
}

#endif
