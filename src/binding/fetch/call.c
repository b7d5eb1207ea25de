/* Calls, and the messages of what failed in them. */
#include "binding/fetch/call.h"

/* The code of a failure whose message could not be kept. */
#define CODE_NO_MEMORY (UT_CODE_UNREAD - 1)

void ut_lua_stop_holding(ut_lua_call *call) {
    lua_State *L = call->L;
    if (call->holding) {
        ut_lua_getuservalue(L, call->memory);
        lua_replace(L, call->registry);
    }
    call->holding = false;
    lua_getfield(L, call->registry, "objects");
    lua_replace(L, call->objects);
    ut_lua_use_objects(call, call->objects);
}

/* The `__index` of `objects` makes it. */
void ut_lua_push_point(const ut_lua_call *call, ut_entity point) {
    lua_State *L = call->L;
    if (!luaL_getmetafield(L, call->objects, "__index"))
        lua_pushnil(L);
    lua_pushnil(L);
    ut_lua_push_unsigned(L, point - UT_LUA_REGISTERED);
    if (lua_pcall(L, 2, 1, 0) == 0)
        return;
    if (!call->interruption)
        lua_error(L);
    lua_replace(L, call->interruption);
    lua_pushnil(L);
    ((ut_lua_call *)call)->interrupted = true;
    if (call->scratch->busy)
        call->scratch->scoring_arena.failed = true;
}

void ut_lua_switch_program(ut_lua_call *call, const ut_lua_program *program) {
    lua_State *L = call->L;
    lua_pushlightuserdata(L, (void *)program);
    lua_rawget(L, call->programs);
    UT_ASSERT(lua_istable(L, -1));
    ut_lua_copy(L, -1, call->refs);
    lua_rawgeti(L, -1, UT_REF_TRACING_HANDLER);
    ut_lua_copy(L, -1, call->handler);
    lua_pop(L, 2);
    call->program = program;
}

const char *ut_lua_failure_name(uint32_t failure) {
    static const char *const names[] = {"raised",    "bad_value",  "bad_list",  "no_agent",
                                        "no_fields", "bad_object", "many_grids"};
    return failure < sizeof names / sizeof *names ? names[failure] : NULL;
}

uint32_t ut_lua_note_failure(ut_lua_call *call, const ut_lua_source *source,
                             ut_lua_failure failure) {
    lua_State *L = call->L;
    lua_rawgeti(L, call->refs, UT_REF_FAIL);
    lua_insert(L, -2);
    lua_pushvalue(L, call->messages);
    lua_pushinteger(L, source ? source->number : 0);
    lua_pushinteger(L, (lua_Integer)failure + 1);
    if (!ut_lua_try(call, 4, 1)) {
        lua_pop(L, 1);
        return CODE_NO_MEMORY;
    }
    lua_replace(L, call->messages);
    return (uint32_t)ut_lua_rawlen(L, call->messages);
}

/* A reader indexes an entity without a look at its type, which would double its cost. */
uint32_t ut_lua_note_raised(ut_lua_call *call, const ut_lua_source *source, ut_entity entity) {
    lua_State *L = call->L;
    const int raised = lua_gettop(L);
    ut_lua_push_entity(call, entity);
    bool has_no_fields = source->key_count > 0 && !lua_isnil(L, -1) && !lua_istable(L, -1) &&
                         !lua_isuserdata(L, -1) && !lua_getmetatable(L, -1);
    if (has_no_fields)
        ut_lua_copy(L, -1, raised);
    lua_settop(L, raised);
    return ut_lua_note_failure(call, source,
                               has_no_fields ? UT_FAILURE_NO_FIELDS : UT_FAILURE_RAISED);
}

bool ut_lua_push_message(const ut_lua_call *call, uint32_t code) {
    lua_State *L = call->L;
    if (code == CODE_NO_MEMORY)
        lua_pushliteral(L, "not enough memory, or too many nested calls");
    else if (code > 0 && lua_istable(L, call->messages) && code <= ut_lua_rawlen(L, call->messages))
        lua_rawgeti(L, call->messages, (int)code);
    else
        return false;
    return true;
}

static bool is_registered(ut_entity entity) {
    return entity >= UT_LUA_REGISTERED && entity != UT_NONE;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Of the message on top of the stack. */
static void prefix_place(lua_State *L, const char *kind, const char *name) {
    lua_pushfstring(L, "%s \"%s\": ", kind, name);
    lua_insert(L, -2);
    lua_concat(L, 2);
}

void ut_lua_push_fault(const ut_lua_call *call, const ut_fault *fault) {
    lua_State *L = call->L;
    bool uncovered = fault->code == UT_CODE_NO_COLUMN;
    if (uncovered && (is_registered(fault->agent) || is_registered(fault->target))) {
        lua_pushfstring(L,
                        "the host supplies \"%s\", so agents and targets must be its entities, "
                        "which are whole numbers",
                        fault->name);
    } else if (!ut_lua_push_message(call, fault->code)) {
        ut_error error;
        ut_fault_describe(fault, uncovered, &error);
        lua_pushstring(L, error.message);
    } else if (lua_type(L, -1) == LUA_TSTRING) {
        if (fault->is_count && starts_with(lua_tostring(L, -1), "position \""))
            prefix_place(L, "input", fault->name);
        if (fault->action &&
            !starts_with(lua_tostring(L, -1), fault->is_group ? "group \"" : "action \""))
            prefix_place(L, fault->is_group ? "group" : "action", fault->action);
    }
}
