#ifndef UT_BINDING_PREFETCH_H
#define UT_BINDING_PREFETCH_H

#include "binding/compat.h"

#include <stdint.h>
#include <string.h>

/* Waiting for a table's fields to come from memory was the largest cost of a big batch. This asks
 * for them ahead. It knows where Lua 5.4 keeps them, but only as a hint: it reads
 * inside the table's header, and a wrong address would be harmless. */
static inline void ut_lua_prefetch(const void *table) {
#if LUA_VERSION_NUM == 504 && UINTPTR_MAX == UINT64_MAX && defined(__GNUC__)
    enum { LOG_SIZE_AT = 11, NODES_AT = 24, NODE_SIZE = 24, LINE = 64, MOST_LOG_SIZE = 5 };
    const unsigned char *header = table;
    const char *nodes;
    memcpy((void *)&nodes, header + NODES_AT, sizeof nodes);
    size_t size =
        header[LOG_SIZE_AT] <= MOST_LOG_SIZE ? (size_t)NODE_SIZE << header[LOG_SIZE_AT] : 0;
    for (size_t at = 0; at <= size; at += LINE)
        __builtin_prefetch(nodes + at);
#else
    (void)table;
#endif
}

#endif
