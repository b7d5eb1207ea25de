/* Frames, and the messages of what failed in them. */
#include "binding/program.h"

/* The code of a failure whose message could not be kept. */
#define CODE_NO_MEMORY (UT_CODE_UNREAD - 1)

static int add_traceback(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING)
        luaL_traceback(L, L, lua_tostring(L, 1), 1);
    return 1;
}

void ut_lua_frame_open(ut_lua_frame *frame, lua_State *L, int context, int registry, int programs) {
    luaL_checkstack(L, UT_FRAME_STACK, "too many nested decisions");
    int top = lua_gettop(L);
    *frame = (ut_lua_frame){.L = L,
                            .context = context,
                            .registry = registry,
                            .programs = programs,
                            .objects = top + 1,
                            .handler = top + 2,
                            .runtime = top + 3,
                            .messages = top + 4,
                            .results = top + 5};
    lua_getfield(L, registry, "objects");
    luaL_checktype(L, -1, LUA_TTABLE);
    lua_pushcfunction(L, add_traceback);
    lua_settop(L, frame->results);
}

void ut_lua_enter(ut_lua_frame *frame, const ut_lua_program *program) {
    if (frame->program == program)
        return;
    lua_State *L = frame->L;
    lua_pushlightuserdata(L, program->sources->user);
    lua_rawget(L, frame->programs);
    ut_lua_getuservalue(L, -1);
    lua_replace(L, frame->runtime);
    lua_pop(L, 1);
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
    if (lua_pcall(L, 5, 1, 0) != 0) {
        lua_pop(L, 1);
        return CODE_NO_MEMORY;
    }
    lua_replace(L, frame->messages);
    return (uint32_t)ut_lua_rawlen(L, frame->messages);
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
