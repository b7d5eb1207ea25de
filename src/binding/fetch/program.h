/* A compiled plan, and the table of Lua values that its callbacks use: its runtime. */
#ifndef UT_BINDING_FETCH_PROGRAM_H
#define UT_BINDING_FETCH_PROGRAM_H

#include "binding/fetch/attachment.h"
#include "binding/fetch/call.h"
#include "binding/values/interruption.h"

/* The slots of a runtime, as lua/utility/decide/program.lua fills them. */
enum {
    UT_RUNTIME_PAYLOAD = 1,
    UT_RUNTIME_OWNER,   /* The userdata that holds the ut_lua_program. */
    UT_RUNTIME_NAMES,   /* Of the actions. */
    UT_RUNTIME_STRINGS, /* "context", "current", "target" and "__index". */
    UT_RUNTIME_CHOOSE,  /* Gives the place of the candidate that a custom selector chose. */
    UT_RUNTIME_SELECT,
    UT_RUNTIME_IDENTIFY,
    UT_RUNTIME_ENTER_LIST,
    UT_RUNTIME_FAIL,
    UT_RUNTIME_STRICT_HANDLER,
    UT_RUNTIME_TRACING_HANDLER,
    UT_RUNTIME_RESULTS, /* Makes a table for the results of runs and loops. */
    UT_RUNTIME_RUNS,    /* Two: for entities, and for pairs. */
    UT_RUNTIME_SHORT_RUNS = UT_RUNTIME_RUNS + 2, /* Two: for targets, and for pairs. */
    UT_RUNTIME_SOURCES = UT_RUNTIME_SHORT_RUNS + 2
};

/* From there on, each input and then each list has these slots, with false for what it lacks. */
enum {
    UT_SOURCE_READER, /* Its callback, a function that reads its field, or the list itself. */
    UT_SOURCE_FIELD,  /* A list of keys, or a table to index by the entity. */
    UT_SOURCE_KEY,    /* The first of those keys. */
    UT_SOURCE_VALUES,
    UT_SOURCE_LOOP, /* Calls the reader for many rows, under LuaJIT. */
    UT_SOURCE_SLOTS
};

enum { UT_RUN = 16, UT_SHORT_RUN = 8, UT_MOST_DIRECT_KEYS = 4 };

typedef enum ut_lua_reading {
    UT_READ_FIELD,
    UT_READ_CALLBACK,
    UT_READ_GATE,
    UT_READ_DISCONTENT
} ut_lua_reading;

/* How a field is found. All but the last go through table_layout.h. */
typedef enum ut_lua_access {
    UT_BY_KEY,
    UT_BY_PATH,
    UT_BY_WORD, /* A key or a path, to a string that is looked up in its `values`. */
    UT_BY_ENTITY,
    UT_BY_API
} ut_lua_access;

/* The `user` of an input's or a list's callback. */
typedef struct ut_lua_input {
    const ut_lua_program *program;
    int slot;       /* Among the inputs or the lists, from 1. */
    int first_slot; /* In the runtime. */
    ut_lua_reading reading;
    ut_domain of;
    ut_lua_access access;
    uint32_t key_count; /* Of a field's path; 0 if it is a table. */
    const ut_lua_string *keys[UT_MOST_DIRECT_KEYS];
    const ut_lua_table *table; /* The one that UT_BY_WORD or UT_BY_ENTITY indexes. */
    double fallback;           /* Its `default`, or ut_unread(). */
    bool has_values;

    uint64_t name, field; /* The name keys by which a host finds it; `field` may be 0. */
    uint64_t share;       /* The key of the script's source. */
    bool shared;          /* Of a list. */
    bool native;          /* A host supplies it. */
} ut_lua_input;

typedef struct ut_lua_name {
    const void *address;
    uint32_t action;
} ut_lua_name;

struct ut_lua_program {
    ut_brain *brain; /* NULL once finalised. */
    ut_sources *sources;
    uint32_t holds;   /* Calls under way. */
    uint32_t keepers; /* Worlds that use it. */
    bool doomed;      /* Its finaliser has run. */
    bool uses_ffi;    /* Lua's loops read and write the core's arrays. */
    bool direct;      /* Tables may be read through table_layout.h. */
    uint64_t draw;    /* The next of its own random stream. */
    uint32_t *fields; /* The inputs that are the script's fields of the agent. */
    uint32_t field_count;
    ut_lua_input *inputs, *lists;
    /* Lua keeps one copy of a short string, so its address tells it from others. */
    ut_lua_name *names; /* A hash table of the actions' names. */
    uint32_t name_mask;
    const void *context_key, *current_key, *target_key, *index_key;
    ut_lua_link link;
};

/* Binds an input or a list to the script. Afterwards, call ut_lua_review_sources. */
void ut_lua_bind_script(ut_lua_program *program, uint32_t input);
void ut_lua_bind_script_list(ut_lua_program *program, uint32_t list);

/* Brings `fields` and the choice of kernels up to date. */
void ut_lua_review_sources(ut_lua_program *program);

static inline ut_lua_name *ut_lua_name_slot(const ut_lua_program *program, const void *address) {
    uint32_t i = (uint32_t)((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 40);
    while (program->names[i & program->name_mask].address != address &&
           program->names[i & program->name_mask].address)
        i++;
    return &program->names[i & program->name_mask];
}

/* The action that the value at an index names, or UT_NONE. It never raises. */
static inline uint32_t ut_lua_action_at(lua_State *L, const ut_lua_program *program, int index) {
    const ut_lua_name *slot = ut_lua_name_slot(program, lua_topointer(L, index));
    if (slot->address)
        return slot->action;
    size_t length;
    const char *name = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    return name && strlen(name) == length ? ut_find_action(program->brain, name) : UT_NONE;
}

void ut_lua_switch_runtime(ut_lua_frame *frame, const ut_lua_program *program);

/* Makes `frame->runtime` that of a program. It never raises. */
static inline void ut_lua_enter(ut_lua_frame *frame, const ut_lua_program *program) {
    if (frame->program != program)
        ut_lua_switch_runtime(frame, program);
}

/* Calls a function as lua_pcall does, and has the frame keep an interruption. */
static inline bool ut_lua_try(ut_lua_frame *frame, int arguments, int results) {
    if (lua_pcall(frame->L, arguments, results, frame->handler) == 0)
        return true;
    if (ut_lua_was_interrupted(frame->L, frame->handler)) {
        lua_copy(frame->L, -1, frame->interruption);
        frame->interrupted = true;
    }
    return false;
}

/* lua/utility/decide/failure.lua has the same numbers. */
typedef enum ut_lua_place { UT_IN_INPUT = 1, UT_IN_LIST, UT_IN_SELECTOR } ut_lua_place;
typedef enum ut_lua_problem { UT_GAVE = 1, UT_RAISED, UT_NO_AGENT, UT_NO_FIELDS } ut_lua_problem;

/* Pops what was given or raised, keeps a message about it in the frame, and returns its code. It
 * never raises. */
uint32_t ut_lua_note_failure(ut_lua_frame *frame, ut_lua_place place, int slot,
                             ut_lua_problem problem);

/* The same for what a source's reader raised about an entity. */
uint32_t ut_lua_note_raised(ut_lua_frame *frame, ut_lua_place place, const ut_lua_input *source,
                            ut_entity entity);

/* Pushes the message that has this code, if there is one. */
bool ut_lua_push_message(const ut_lua_frame *frame, uint32_t code);

/* The callbacks that sources are bound to. */
void ut_lua_fetch(void *user, const ut_request *request);
void ut_lua_identify(void *user, const ut_request *request);
uint32_t ut_lua_list(void *user, ut_listing *listing);
uint32_t ut_lua_select(void *user, ut_selection *selection);

/* Pushes `{ action =, target =, score = }`. It may raise. */
void ut_lua_push_candidate(const ut_lua_frame *frame, const char *name, ut_choice choice);

/* Each adds its functions to the table on top of the stack. */
void ut_lua_open_program(lua_State *L, bool direct);
void ut_lua_open_link(lua_State *L);
void ut_lua_open_select(lua_State *L);
void ut_lua_open_curve(lua_State *L);
void ut_lua_open_decide(lua_State *L);
void ut_lua_open_replay(lua_State *L);

#endif
