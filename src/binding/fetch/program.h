/* A program is the C side of a Lua brain or advert: its compiled plan, and how to read each of its
 * sources from the script. The Lua values that this needs are in a list, its refs. */
#ifndef UT_BINDING_FETCH_PROGRAM_H
#define UT_BINDING_FETCH_PROGRAM_H

#include "binding/fetch/attachment.h"
#include "binding/values/opaque.h"
#include "binding/values/table_layout.h"
#include "fetch/sources.h"

typedef struct ut_lua_program ut_lua_program;

/* The refs, as lua/utility/decide/program.lua fills them. A variant has only the first three. */
enum {
    UT_REF_CONTENTS = 1,
    UT_REF_OWNER,   /* The userdata that holds the ut_lua_program. */
    UT_REF_BASE,    /* Of a variant: its base's refs. */
    UT_REF_NAMES,   /* Of the actions. */
    UT_REF_STRINGS, /* "context", "current", "target" and "__index". */
    UT_REF_CHOOSE,  /* Gives the place of the candidate that a custom selector chose. */
    UT_REF_SELECT,
    UT_REF_IDENTIFY,
    UT_REF_ENTER_LIST,
    UT_REF_FAIL,
    UT_REF_STRICT_HANDLER,
    UT_REF_TRACING_HANDLER,
    UT_REF_UNBOX,                        /* Gives the number in an FFI value, or nil for NULL. */
    UT_REF_RESULTS,                      /* Makes a table for the results of runs and loops. */
    UT_REF_RUNS,                         /* Two: for entities, and for pairs. */
    UT_REF_SHORT_RUNS = UT_REF_RUNS + 2, /* Two: for targets, and for pairs. */
    UT_REF_SOURCES = UT_REF_SHORT_RUNS + 2
};

/* From there on, each input, each list and then each grid has these refs, with false for what it
 * lacks. */
enum {
    UT_SOURCE_READER, /* Its callback, a function that reads its field, or the thing itself. */
    UT_SOURCE_FIELD,  /* A list of keys, or a table to index by the entity. */
    UT_SOURCE_KEY,    /* The first of those keys. */
    UT_SOURCE_VALUES,
    UT_SOURCE_LOOP, /* Calls the reader for many rows, under LuaJIT. */
    UT_SOURCE_REFS
};

enum { UT_RUN = 16, UT_SHORT_RUN = 8, UT_MOST_DIRECT_KEYS = 4 };

typedef enum ut_lua_source_kind {
    UT_READ_FIELD,
    UT_READ_CALLBACK,
    UT_READ_GATE,
    UT_READ_DISCONTENT
} ut_lua_source_kind;

/* How a field is found. All but the last go through table_layout.h. */
typedef enum ut_lua_access {
    UT_BY_KEY,
    UT_BY_PATH,
    UT_BY_WORD, /* A key or a path, to a string that is looked up in its `values`. */
    UT_BY_ENTITY,
    UT_BY_API
} ut_lua_access;

/* An input, a list or a grid as the script has it: the `user` of its callback. */
typedef struct ut_lua_source {
    const ut_lua_program *program; /* Never a variant. */
    int number;                    /* Among the inputs, the lists and then the grids, from 1. */
    int first_ref;
    ut_lua_source_kind kind;
    ut_domain of;
    ut_lua_access access;
    uint32_t key_count; /* Of a field's path; 0 if it is a table. */
    const ut_lua_string *keys[UT_MOST_DIRECT_KEYS];
    const ut_lua_table *table; /* The one that UT_BY_WORD or UT_BY_ENTITY indexes. */
    double default_value;      /* Or ut_unread(). */
    bool has_values;
    bool gave_boolean; /* Its reader has, at some time. All else here is constant. */

    uint64_t name, field; /* The name keys by which a host finds it; `field` may be 0. */
    uint64_t share;       /* The key of the script's source. */
    bool shared;          /* Of a list. */
} ut_lua_source;

typedef struct ut_lua_name {
    const void *address;
    uint32_t action;
} ut_lua_name;

/* How to read a program's sources from the script. It never changes, and a variant's is a copy of
 * its base's, with the same arrays. */
typedef struct ut_lua_script {
    bool uses_ffi;                 /* Lua's loops read and write the core's arrays. */
    bool direct;                   /* Tables may be read through table_layout.h. */
    ut_lua_source *inputs, *lists; /* The grids follow the lists. */
    uint64_t position_keys[3];
    /* Lua keeps one copy of a short string, so its address tells it from others. */
    ut_lua_name *names; /* A hash table of the actions' names. */
    uint32_t name_mask;
    const void *context_key, *current_key, *target_key, *index_key;
    /* What a program has until a host supplies it. */
    ut_sources *sources;
    uint32_t *fields, field_count;
} ut_lua_script;

struct ut_lua_program {
    ut_brain *brain;     /* NULL once freed. */
    ut_sources *sources; /* Their `user` is the program. */
    /* Of a variant, whose refs and callbacks are this one's; else the program itself. */
    ut_lua_program *base;
    /* Calls under way, and worlds and variants that use it. While there are any it outlives its
     * finaliser. */
    uint32_t calls, worlds, variants;
    bool finalised;   /* Its finaliser has run. */
    uint64_t draw;    /* The next of its own random stream. */
    uint32_t *fields; /* The inputs that are the script's fields of the agent. */
    uint32_t field_count;
    ut_lua_script script;
    ut_sources own_sources;
    ut_lua_attachment attachment;
};

/* Gives a program that has its brain and its script the script's sources. */
void ut_lua_use_script(ut_lua_program *program);

/* Copies their arrays and `fields`, for a host to change. False if memory ran out. */
bool ut_lua_unshare_sources(ut_lua_program *program);

/* Whether a host supplies an input, or a list. */
bool ut_lua_is_native(const ut_lua_program *program, uint32_t input);
bool ut_lua_is_native_list(const ut_lua_program *program, uint32_t list);

/* Pushes the refs of the program at an absolute index. It never raises. */
static inline void ut_lua_push_refs(lua_State *L, const ut_lua_program *program, int index) {
    ut_lua_getuservalue(L, index);
    if (program->base != program) {
        lua_rawgeti(L, -1, UT_REF_BASE);
        lua_replace(L, -2);
    }
}

/* The program at a stack index, or NULL if it is something else or has been freed. */
static inline ut_lua_program *ut_lua_toprogram(lua_State *L, int index) {
    ut_lua_program *program = ut_lua_program_at(L, index);
    return program && program->brain ? program : NULL;
}

/* For after its finaliser has run, and after `calls`, `worlds` or `variants` has fallen. */
void ut_lua_free_if_unused(ut_lua_program *program);

static inline ut_lua_name *ut_lua_name_slot(const ut_lua_program *program, const void *address) {
    uint32_t i = (uint32_t)((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 40);
    while (program->script.names[i & program->script.name_mask].address != address &&
           program->script.names[i & program->script.name_mask].address)
        i++;
    return &program->script.names[i & program->script.name_mask];
}

/* The action that the value at an index names, or UT_NONE. It never raises. */
static inline uint32_t ut_lua_action_at(lua_State *L, const ut_lua_program *program, int index) {
    const ut_lua_name *slot = ut_lua_name_slot(program, ut_lua_address(L, index));
    if (slot->address)
        return slot->action;
    size_t length;
    const char *name = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    return name && strlen(name) == length ? ut_find_action(program->brain, name) : UT_NONE;
}

/* The state's own allocator. */
ut_allocator ut_lua_allocator(lua_State *L);

/* Pushes why the core refused a brain. It raises a lack of memory, as Lua does, so that no caller
 * blames that on a file. */
void ut_lua_push_refusal(lua_State *L, const ut_error *error);

/* core.is_alive(program) is false once it has been finalised. */
int ut_lua_is_alive(lua_State *L);

/* core.inherit(program, other) gives the other the program's host, or else a message. */
int ut_lua_inherit(lua_State *L);

#endif
