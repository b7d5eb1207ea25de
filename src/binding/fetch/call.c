/* Frames, and the messages of what failed in them. */
#include "binding/fetch/program.h"

/* The code of a failure whose message could not be kept. */
#define CODE_NO_MEMORY (UT_CODE_UNREAD - 1)

void ut_lua_stop_holding(ut_lua_frame *frame) {
    lua_State *L = frame->L;
    if (frame->holds) {
        ut_lua_getuservalue(L, frame->desk);
        lua_replace(L, frame->registry);
    }
    frame->holds = false;
    lua_getfield(L, frame->registry, "objects");
    lua_replace(L, frame->objects);
    ut_lua_use_objects(frame, frame->objects);
}

void ut_lua_switch_runtime(ut_lua_frame *frame, const ut_lua_program *program) {
    lua_State *L = frame->L;
    lua_pushlightuserdata(L, program->sources->user);
    lua_rawget(L, frame->programs);
    ut_lua_getuservalue(L, -1);
    lua_copy(L, -1, frame->runtime);
    lua_rawgeti(L, -1, UT_RUNTIME_TRACING_HANDLER);
    lua_copy(L, -1, frame->handler);
    lua_pop(L, 3);
    frame->program = program;
}

uint32_t ut_lua_note_failure(ut_lua_frame *frame, ut_lua_place place, int slot,
                             ut_lua_problem problem) {
    lua_State *L = frame->L;
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_FAIL);
    lua_insert(L, -2);
    lua_pushvalue(L, frame->messages);
    lua_pushinteger(L, place);
    lua_pushinteger(L, slot);
    lua_pushinteger(L, problem);
    if (!ut_lua_try(frame, 5, 1)) {
        lua_pop(L, 1);
        return CODE_NO_MEMORY;
    }
    lua_replace(L, frame->messages);
    return (uint32_t)ut_lua_rawlen(L, frame->messages);
}

/* A reader indexes an entity without a look at its type, which would double its cost. */
uint32_t ut_lua_note_raised(ut_lua_frame *frame, ut_lua_place place, const ut_lua_input *source,
                            ut_entity entity) {
    lua_State *L = frame->L;
    const int raised = lua_gettop(L);
    ut_lua_push_entity(frame, entity);
    bool has_no_fields = source->key_count > 0 && !lua_isnil(L, -1) && !lua_istable(L, -1) &&
                         !lua_isuserdata(L, -1) && !lua_getmetatable(L, -1);
    if (has_no_fields)
        lua_copy(L, -1, raised);
    lua_settop(L, raised);
    return ut_lua_note_failure(frame, place, source->slot,
                               has_no_fields ? UT_NO_FIELDS : UT_RAISED);
}

bool ut_lua_push_message(const ut_lua_frame *frame, uint32_t code) {
    lua_State *L = frame->L;
    if (code == CODE_NO_MEMORY)
        lua_pushliteral(L, "not enough memory, or too many nested calls");
    else if (code > 0 && lua_istable(L, frame->messages) &&
             code <= ut_lua_rawlen(L, frame->messages))
        lua_rawgeti(L, frame->messages, (int)code);
    else
        return false;
    return true;
}

static bool is_registered(ut_entity entity) {
    return entity >= UT_LUA_REGISTERED && entity != UT_NONE;
}

void ut_lua_push_fault(const ut_lua_frame *frame, const ut_fault *fault) {
    lua_State *L = frame->L;
    bool uncovered = fault->code == UT_CODE_NO_COLUMN;
    if (uncovered && (is_registered(fault->agent) || is_registered(fault->target))) {
        lua_pushfstring(L,
                        "the host supplies \"%s\", so agents and targets must be its entities, "
                        "which are whole numbers",
                        fault->name);
    } else if (!ut_lua_push_message(frame, fault->code)) {
        ut_error error;
        ut_fault_describe(fault, uncovered, &error);
        lua_pushstring(L, error.message);
    } else if (fault->action && lua_type(L, -1) == LUA_TSTRING &&
               strncmp(lua_tostring(L, -1), "action \"", 8) != 0) {
        lua_pushfstring(L, "action \"%s\": ", fault->action);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
}
