/* Watches a Lua state's allocator, which the core uses too, though Lua's own count leaves it out.
 */
#include <lua.h>

typedef struct watch {
    lua_Alloc allocate;
    void *user;
    lua_Integer bytes, requests;
} watch;

static watch heap;

static void *count(void *user, void *block, size_t old_size, size_t new_size) {
    watch *self = user;
    self->bytes += (lua_Integer)new_size - (block ? (lua_Integer)old_size : 0);
    self->requests += new_size > 0;
    return self->allocate(self->user, block, old_size, new_size);
}

/* (function) -> the bytes that the call added, and how many requests it made. An object that is
 * made in the call is watched for as long as it lives. */
static int measure(lua_State *L) {
    watch before = heap;
    lua_setallocf(L, count, &heap);
    int status = lua_pcall(L, 0, 0, 0);
    lua_setallocf(L, heap.allocate, heap.user);
    if (status != LUA_OK)
        return lua_error(L);
    lua_pushinteger(L, heap.bytes - before.bytes);
    lua_pushinteger(L, heap.requests - before.requests);
    return 2;
}

int luaopen_bench_heap(lua_State *L) {
    heap.allocate = lua_getallocf(L, &heap.user);
    lua_pushcfunction(L, measure);
    return 1;
}
