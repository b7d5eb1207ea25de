/* What brain:decide, decide_all, top and explain share: options, working memory and errors. */
#ifndef UT_BINDING_DECIDE_METHOD_H
#define UT_BINDING_DECIDE_METHOD_H

#include "binding/fetch/program.h"

/* The stack of a call's body. The last four are the options, or nil. */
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
typedef struct ut_lua_desk {
    ut_lua_numbering numbering;
    ut_scratch *scratch; /* NULL once finalised. */
    ut_arena arena;      /* For the call's agents and choices. */
    int *depth;          /* The count of calls under way. */
    bool busy, doomed;
} ut_lua_desk;

typedef struct ut_lua_call {
    const struct ut_lua_method *method;
    ut_lua_program *program;
    ut_lua_desk *desk;
    ut_lua_frame frame;
    ut_query query;
    ut_prepare_fn *prepare; /* NULL but in a replay. */
    bool seeded;
    bool blames_caller; /* The error being raised should have the caller's line. */
} ut_lua_call;

typedef struct ut_lua_method {
    const char *name;
    int options; /* Their index among the arguments. */
    bool batch;
    /* Runs under protection with the stack above and an open frame; returns its results' count. */
    int (*body)(lua_State *L, ut_lua_call *call);
    bool has_short_cut;
} ut_lua_method;

/* Pushes the Lua function for a method, given the absolute indices of the support module and of a
 * userdata whose int counts the calls in progress. */
void ut_lua_push_method(lua_State *L, const ut_lua_method *method, int support, int depth);

/* Raises at the caller's line what `support[name](method name, the top count values)` returns. */
int ut_lua_refuse(lua_State *L, ut_lua_call *call, const char *name, int count);

/* Whether a value can be an agent or a target: anything but nil, false and NaN. */
static inline bool ut_lua_is_entity(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TNUMBER ? !ut_is_nan(lua_tonumber(L, index))
                                             : lua_toboolean(L, index);
}

/* The entity of the value at an absolute index. */
ut_entity ut_lua_register(lua_State *L, ut_lua_call *call, int index);

/* Raises unless the core returned UT_OK. */
void ut_lua_check_status(lua_State *L, ut_lua_call *call, ut_status status, const ut_error *error);

/* Raises the value on top of the stack; a string gets the position of the method's caller. */
int ut_lua_blame_caller(lua_State *L);

static inline bool ut_lua_desk_is_free(const ut_lua_desk *desk) {
    return desk && desk->scratch && !desk->busy;
}

/* Ends a frame's use of a desk, as ut_lua_end_numbering does. It never raises. */
void ut_lua_leave_desk(ut_lua_desk *desk, const ut_lua_frame *frame, int registry);

/* brain:decide's short cut. It returns -1, with the arguments as they were, if it does not apply.
 * It takes the indices of the count of calls under way, and of a desk or nil. */
int ut_lua_decide_one(lua_State *L, int depth, int desk);

/* Raises if that many calls are already under way. */
void ut_lua_check_depth(lua_State *L, int depth, const char *method);

int ut_lua_decide_all(lua_State *L, ut_lua_call *call);

#endif
