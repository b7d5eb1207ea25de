/* A compiled plan, and the table of Lua values that its callbacks use: its runtime. */
#ifndef UT_BINDING_PROGRAM_H
#define UT_BINDING_PROGRAM_H

#include "binding/frame.h"
#include "binding/link.h"

/* The slots of a runtime, as lua/utility/decide/program.lua fills them. */
enum {
    UT_RUNTIME_PAYLOAD = 1,
    UT_RUNTIME_OWNER,   /* The userdata that holds the ut_lua_program. */
    UT_RUNTIME_NAMES,   /* Of the actions. */
    UT_RUNTIME_OPTIONS, /* The strings "context", "current" and "target". */
    UT_RUNTIME_VALUES,  /* By input: its `values`. */
    UT_RUNTIME_GATHERS, /* One for each UT_GATHER_WIDTH agent fields. */
    UT_RUNTIME_LISTERS, /* By list. */
    UT_RUNTIME_CHOOSE,  /* Gives the place of the candidate that a custom selector chose. */
    UT_RUNTIME_SELECT,
    UT_RUNTIME_IDENTIFY,
    UT_RUNTIME_FAIL,
    UT_RUNTIME_REGATHER, /* Generates the gathers afresh. */
    UT_RUNTIME_RESULTS,  /* Makes a table for the results of runs. */
    UT_RUNTIME_RUNS, /* Four: for entities and for pairs, keeping their results and returning them.
                      */
    /* Then two for each input: its callback or a function that reads its field, and its field if
     * that is one key. */
    UT_RUNTIME_INPUTS = UT_RUNTIME_RUNS + 4
};

/* The stack that a frame and its callbacks need. */
enum { UT_FRAME_STACK = 48 };

enum { UT_GATHER_WIDTH = 24, UT_GATHER_AGENTS = 8, UT_RUN = 16 };

typedef enum ut_lua_reading {
    UT_READ_FIELD,
    UT_READ_CALLBACK,
    UT_READ_GATE,
    UT_READ_DISCONTENT
} ut_lua_reading;

/* The `user` of an input's, a list's or a selector's callback. */
typedef struct ut_lua_input {
    const ut_lua_program *program;
    int slot; /* In the runtime's tables. */
    ut_lua_reading reading;
    ut_domain of;
    bool has_key, has_values, has_default;
    bool is_plain; /* A number that it gives is its raw value. */
    double fallback;

    uint64_t name, field; /* The name keys by which a host finds it; `field` may be 0. */
    uint64_t share;       /* The key of the script's source. */
    bool shared;          /* Of a list. */
    bool gathered;        /* A field of the agent that is read ahead, unless it is native. */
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
    bool uses_ffi;    /* Its gathers write through pointers. */
    uint64_t draw;    /* The next of its own random stream. */
    uint32_t *fields; /* The inputs that are fields of the agent. */
    uint32_t field_count;
    uint32_t *keyed; /* Those of them that are one key, with no `values`. */
    uint32_t keyed_count;
    ut_lua_input *inputs, *lists;
    /* Lua keeps one copy of a short string, so its address tells it from others. */
    ut_lua_name *names; /* A hash table of the actions' names. */
    uint32_t name_mask;
    const void *context_key, *current_key, *target_key;
    ut_lua_link link;
};

/* Call it when the fields to gather have changed. It needs no Lua state. */
void ut_lua_revise_fields(ut_lua_program *program);

static inline int ut_lua_reader_slot(const ut_lua_input *input) {
    return UT_RUNTIME_INPUTS + 2 * (input->slot - 1);
}

/* Pushes what the table at `agent` has of its own under an input's key, and returns it as a raw
 * number; `otherwise` if it is neither a number nor a boolean. */
static inline double ut_lua_own_field(lua_State *L, int runtime, const ut_lua_input *input,
                                      int agent, double otherwise) {
    lua_rawgeti(L, runtime, ut_lua_reader_slot(input) + 1);
    int type = ut_lua_rawget(L, agent);
    return type == LUA_TNUMBER    ? lua_tonumber(L, -1)
           : type == LUA_TBOOLEAN ? lua_toboolean(L, -1)
                                  : otherwise;
}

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

/* Makes `frame->runtime` that of a program. It never raises. */
void ut_lua_enter(ut_lua_frame *frame, const ut_lua_program *program);

/* Calls a function as lua_pcall does, with the frame's handler. */
static inline bool ut_lua_try(const ut_lua_frame *frame, int arguments, int results) {
    return lua_pcall(frame->L, arguments, results, frame->strict ? 0 : frame->handler) == 0;
}

/* lua/utility/decide/failure.lua has the same numbers. */
typedef enum ut_lua_place { UT_IN_INPUT = 1, UT_IN_LIST, UT_IN_SELECTOR } ut_lua_place;
typedef enum ut_lua_problem { UT_GAVE = 1, UT_RAISED, UT_NO_AGENT } ut_lua_problem;

/* Pops what was given or raised, keeps a message about it in the frame, and returns its code. It
 * never raises. */
uint32_t ut_lua_note_failure(ut_lua_frame *frame, ut_lua_place place, int slot,
                             ut_lua_problem problem);

/* Pushes the message that has this code, if there is one. */
bool ut_lua_push_message(const ut_lua_frame *frame, uint32_t code);

/* The callbacks that sources are bound to. */
void ut_lua_fetch(void *user, const ut_request *request);
void ut_lua_identify(void *user, const ut_request *request);
void ut_lua_gather(void *user, const ut_preload *preload);
uint32_t ut_lua_list(void *user, ut_listing *listing);
uint32_t ut_lua_select(void *user, ut_selection *selection);

/* Copies the numbers in a table that a registry filled. */
void ut_lua_read_entities(lua_State *L, int table, ut_entity *entities, uint32_t count);

/* Pushes `{ action =, target =, score = }`. It may raise. */
void ut_lua_push_candidate(lua_State *L, int objects, const char *name, ut_choice choice);

/* Each adds its functions to the table on top of the stack. */
void ut_lua_open_program(lua_State *L);
void ut_lua_open_link(lua_State *L);
void ut_lua_open_fetch(lua_State *L);
void ut_lua_open_gather(lua_State *L);
void ut_lua_open_curve(lua_State *L);
void ut_lua_open_decide(lua_State *L);

#endif
