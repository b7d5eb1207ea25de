/* What brain:decide, decide_all, top, plan and explain share: options, working memory and errors.
 */
#ifndef UT_BINDING_DECIDE_METHOD_H
#define UT_BINDING_DECIDE_METHOD_H

#include "binding/fetch/call.h"

/* The stack of a method's body. The last four are the options, or nil. */
enum {
    UT_AT_SELF = 1,
    UT_AT_AGENT,
    UT_AT_COUNT, /* Of `top`; or a replay's columns. */
    UT_AT_OPTIONS,
    UT_AT_CALL,
    UT_AT_SUPPORT, /* The module lua/utility/decide/method_support.lua. */
    UT_AT_REGISTRY,
    UT_AT_CONTEXT,
    UT_AT_CURRENT,
    UT_AT_TARGET,
    UT_AT_OUT
};

/* Memory that one call at a time uses, and the next finds again. */
typedef struct ut_lua_memory {
    ut_lua_numbering numbering;
    ut_scratch *scratch; /* NULL once finalised. */
    ut_arena arena;      /* For the call's agents and choices. */
    int *depth;          /* The count of calls under way. */
    bool busy, finalised;
    ut_error error;
} ut_lua_memory;

/* One call of one of a brain's methods. */
typedef struct ut_lua_method_call {
    const struct ut_lua_method_def *def;
    ut_lua_program *program;
    ut_lua_memory *memory;
    ut_lua_call call;
    ut_query query;
    ut_choice current;    /* Of a method for one agent. */
    ut_decide_fn *decide; /* NULL but in a replay. */
    bool seeded;
    bool has_id;        /* The game's `id` function tells its values apart, so C cannot. */
    bool blames_caller; /* The error being raised should have the caller's line. */
} ut_lua_method_call;

typedef struct ut_lua_method_def {
    const char *name;
    int options; /* Their index among the arguments. */
    bool batch;
    /* Runs under protection with the stack above and an open call; returns its results' count. */
    int (*body)(lua_State *L, ut_lua_method_call *method);
    bool has_fast_path;
} ut_lua_method_def;

/* Takes the support module, and pushes a table of methods, which share a count of the calls under
 * way. Their definitions are static, and end with zeros. */
int ut_lua_push_methods(lua_State *L, const ut_lua_method_def *defs);

/* Raises at the caller's line what `support.refusal` says of the value at an absolute index. */
int ut_lua_refuse(lua_State *L, ut_lua_method_call *method, const char *argument, int index);

/* Whether a value can be an agent or a target: anything but nil, false and NaN. */
static inline bool ut_lua_is_entity(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TNUMBER ? !ut_is_nan(lua_tonumber(L, index))
                                             : lua_toboolean(L, index);
}

/* Whether a current action, or UT_NONE, goes with the value at an index as its target. */
static inline bool ut_lua_is_current_target(lua_State *L, const ut_brain *brain, uint32_t action,
                                            int index) {
    return action != UT_NONE && brain->actions[action]->targeted && ut_lua_is_entity(L, index);
}

/* Opens a call for the program at UT_AT_SELF. */
static inline void ut_lua_open_strict_call(ut_lua_call *call, const ut_lua_program *program,
                                           int top) {
    call->program = program->base;
    call->strict = true;
    call->direct = program->script.direct;
    ut_lua_open_call(call, top);
    ut_lua_push_refs(call->L, program, UT_AT_SELF);
    lua_rawgeti(call->L, call->refs, UT_REF_STRICT_HANDLER);
}

/* Between these the script's callbacks may run. `depth` counts the calls under way. */
static inline void ut_lua_enter_program(ut_lua_program *program, int *depth) {
    UT_ASSERT(*depth < UT_LUA_MOST_NESTED);
    program->calls++;
    ++*depth;
}

static inline void ut_lua_leave_program(ut_lua_program *program, int *depth) {
    --*depth;
    program->calls--;
    if (program->finalised)
        ut_lua_free_if_unused(program);
}

/* Pushes what brain:decide returns for a choice, and returns how many values that is. */
static inline int ut_lua_push_choice(const ut_lua_call *call, ut_choice choice) {
    lua_State *L = call->L;
    if (choice.action == UT_NONE) {
        lua_pushnil(L);
        return 1;
    }
    lua_rawgeti(L, call->refs, UT_REF_NAMES);
    lua_rawgeti(L, -1, (int)choice.action + 1);
    ut_lua_push_entity(call, choice.target);
    lua_pushnumber(L, choice.score);
    return 3;
}

/* The entity of the agent or the current target at an absolute index. */
ut_entity ut_lua_register(lua_State *L, ut_lua_method_call *method, int index);

/* Raises unless the core returned UT_OK; it was given the memory's `error`. */
void ut_lua_check_status(lua_State *L, ut_lua_method_call *method, ut_status status);

/* Decides for the query and moves the program's random stream on, or raises. */
void ut_lua_decide_query(lua_State *L, ut_lua_method_call *method, ut_choice *choices);

/* Raises the value on top of the stack; a string gets the position of the method's caller. */
int ut_lua_blame_caller(lua_State *L);

static inline bool ut_lua_memory_is_free(const ut_lua_memory *memory) {
    return memory && memory->scratch && !memory->busy;
}

/* Ends a call's use of the memory, as ut_lua_end_numbering does. It never raises. */
void ut_lua_release_memory(ut_lua_memory *memory, const ut_lua_call *call, int registry);

/* brain:decide's fast path. It returns -1, with the arguments as they were, if it does not apply.
 * It takes the indices of the count of calls under way, and of its memory or nil. */
int ut_lua_decide_one(lua_State *L, int depth, int memory);

/* Raises if that many calls are already under way. */
void ut_lua_check_depth(lua_State *L, int depth, const char *method);

int ut_lua_decide_all(lua_State *L, ut_lua_method_call *method);
int ut_lua_explain(lua_State *L, ut_lua_method_call *method);

/* core.methods(support) and core.replay_methods(support). */
int ut_lua_new_methods(lua_State *L);
int ut_lua_new_replay_methods(lua_State *L);

#endif
