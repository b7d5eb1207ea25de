#include "base/strict.h"

#include "binding/world/record.h"

#include "binding/fetch/fields.h"

/* The items of a recorder's list of functions, and then its options. */
enum {
    ASK_AGENT = 1,
    ASK_TARGET,
    ASK_LAYOUT,
    ASK_WRITE,
    ASK_FORCED,
    OPTION_CANDIDATES,
    OPTION_CALL
};

typedef struct recording {
    ut_lua_call *call;
    int error, write_string, recorder; /* Stack indices. */
    const char *bytes;                 /* For `write_string`. */
    size_t length;
} recording;

static void push_question(const recording *self, int question) {
    lua_rawgeti(self->call->L, self->recorder, question);
}

/* Calls what has been pushed, and leaves one result, which is nil if it raised. */
static void ask(const recording *self, int arguments) {
    lua_State *L = self->call->L;
    if (ut_lua_try(self->call, arguments, 1))
        return;
    if (lua_isnil(L, self->error) && !self->call->interrupted)
        ut_lua_copy(L, -1, self->error);
    lua_pop(L, 1);
    lua_pushnil(L);
}

static ut_layout *ask_layout(ut_writer *writer, const ut_sources *sources, uint32_t action) {
    const recording *self = writer->user;
    lua_State *L = self->call->L;
    (void)action; /* An advert's program has only one. */
    push_question(self, ASK_LAYOUT);
    lua_pushlightuserdata(L, sources->user);
    ask(self, 1);
    ut_layout *layout = lua_touserdata(L, -1); /* The recorder keeps it. */
    lua_pop(L, 1);
    return layout;
}

static bool ask_target(ut_writer *writer, ut_entity target) {
    const recording *self = writer->user;
    lua_State *L = self->call->L;
    push_question(self, ASK_TARGET);
    ut_lua_push_entity(self->call, target);
    ask(self, 1);
    const char *label = lua_tostring(L, -1);
    if (label)
        ut_put(&writer->text, label);
    lua_pop(L, 1);
    return label != NULL;
}

/* The script's source of an input, ready to be read; NULL if a host supplies it. */
static const ut_lua_source *use_source(ut_lua_call *call, const ut_sources *sources,
                                       uint32_t input) {
    const ut_lua_program *program = sources->user;
    if (input < program->brain->input_count && ut_lua_is_native(program, input))
        return NULL;
    ut_lua_use_program(call, program->base);
    return &program->script.inputs[input];
}

static double read_unread(ut_writer *writer, const ut_sources *sources, uint32_t input,
                          ut_entity entity) {
    ut_lua_call *call = ((const recording *)writer->user)->call;
    lua_State *L = call->L;
    const ut_lua_source *source = use_source(call, sources, input);
    if (!source)
        return ut_read_bound(sources, input, entity, call);
    if (source->kind != UT_READ_FIELD)
        return ut_unread();
    const bool of_context = source->of == UT_OF_CONTEXT;
    bool found = ut_lua_push_field(call, source, of_context ? UT_NONE : entity) != LUA_TNONE;
    if (!found) {
        lua_rawgeti(L, call->refs, source->first_ref + UT_SOURCE_READER);
        if (of_context)
            lua_pushvalue(L, call->context);
        else
            ut_lua_push_entity(call, entity);
        found = ut_lua_try(call, 1, 1);
    }
    found = found && (lua_type(L, -1) != UT_LUA_TCDATA || ut_lua_unbox(call));
    const double raw = found ? ut_lua_raw_number(call, source, lua_type(L, -1)) : ut_unread();
    lua_pop(L, 1);
    return raw;
}

static ut_value_type find_type(ut_writer *writer, const ut_sources *sources, uint32_t input,
                               ut_entity entity) {
    ut_lua_call *call = ((const recording *)writer->user)->call;
    const ut_lua_source *source = use_source(call, sources, input);
    if (!source)
        return ut_bound_type(sources, input);
    if (source->has_values || source->kind == UT_READ_GATE)
        return UT_TYPE_NUMBER;
    int type = LUA_TNONE;
    if (source->kind == UT_READ_FIELD)
        type = ut_lua_push_field(call, source, source->of == UT_OF_CONTEXT ? UT_NONE : entity);
    lua_pop(call->L, type != LUA_TNONE);
    return type == LUA_TNUMBER                            ? UT_TYPE_NUMBER
           : type == LUA_TBOOLEAN || source->gave_boolean ? UT_TYPE_BOOLEAN
                                                          : UT_TYPE_UNKNOWN;
}

/* (write, recording). It is protected, since making the string may raise. */
static int write_string(lua_State *L) {
    const recording *self = lua_touserdata(L, 2);
    lua_pushvalue(L, 1);
    lua_pushlstring(L, self->bytes, self->length);
    lua_call(L, 1, 0);
    return 0;
}

static void ask_to_write(ut_writer *writer, const char *bytes, size_t length) {
    recording *self = writer->user;
    lua_State *L = self->call->L;
    self->bytes = bytes;
    self->length = length;
    lua_pushvalue(L, self->write_string);
    push_question(self, ASK_WRITE);
    lua_pushlightuserdata(L, self);
    ask(self, 2);
    lua_pop(L, 1);
}

static bool write_trace(recording *self, const ut_lua_world *handle) {
    static const ut_trace_host host = {ask_layout, ask_target, read_unread, find_type,
                                       ask_to_write};
    lua_State *L = self->call->L;
    ut_writer writer = ut_open_writer(&host, self, handle->scratch, ut_world_time(handle->world));
    push_question(self, OPTION_CANDIDATES);
    writer.candidates = (uint32_t)lua_tointeger(L, -1);
    push_question(self, OPTION_CALL);
    writer.call = (uint64_t)lua_tonumber(L, -1);
    lua_pop(L, 2);
    for (const ut_capture *capture = handle->result->captures; capture; capture = capture->next) {
        if (!capture->slot)
            continue;
        /* For its message handler. */
        ut_lua_use_program(self->call, ((const ut_lua_program *)capture->sources->user)->base);
        push_question(self, ASK_AGENT);
        lua_pushinteger(L, capture->slot);
        ask(self, 1);
        size_t length;
        const char *agent = lua_tolstring(L, -1, &length);
        if (agent)
            ut_write_decision(&writer, capture, agent, length);
        lua_pop(L, 1);
    }
    ut_flush_writer(&writer);
    for (uint32_t cursor = 0, slot; (slot = ut_world_next_forced(handle->world, &cursor)) != 0;) {
        const ut_running *running = ut_world_running(handle->world, slot);
        const ut_lua_program *program = running->sources->user;
        ut_lua_use_program(self->call, program->base);
        push_question(self, ASK_FORCED);
        lua_pushinteger(L, slot);
        lua_pushlightuserdata(L, running->sources->user);
        lua_pushinteger(L, (lua_Integer)running->action + 1);
        ask(self, 3);
        lua_pop(L, 1);
    }
    return !writer.out_of_memory;
}

bool ut_lua_write_traces(ut_lua_call *call, const ut_lua_world *handle, int recorders) {
    lua_State *L = call->L;
    const int error = lua_gettop(L) + 1;
    recording self = {
        .call = call, .error = error, .write_string = error + 1, .recorder = error + 2};
    lua_pushnil(L);
    lua_pushcfunction(L, write_string);
    lua_pushlightuserdata(L, &self); /* Now, when LuaJIT may allocate for it. */
    lua_pop(L, 1);
    bool whole = true;
    ++*handle->depth;
    for (int i = 1; ut_lua_rawgeti(L, recorders, i) == LUA_TTABLE; i++, lua_pop(L, 1))
        whole &= write_trace(&self, handle);
    --*handle->depth;
    lua_settop(L, error);
    return whole;
}

static uint32_t item_of_list(lua_State *L, int list, size_t place) {
    lua_rawgeti(L, list, (int)place);
    const uint32_t item = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return item;
}

int ut_lua_new_layout(lua_State *L) {
    enum { NUMBER = 1, INPUT_COUNT, ACTION_COUNT, SLOTS };
    luaL_checktype(L, SLOTS, LUA_TTABLE);
    const uint32_t count = (uint32_t)(ut_lua_rawlen(L, SLOTS) / 3);
    ut_slot *slots = lua_newuserdata(L, count * sizeof *slots);
    const ut_layout_def def = {(uint32_t)lua_tointeger(L, NUMBER),
                               (uint32_t)lua_tointeger(L, INPUT_COUNT),
                               (uint32_t)lua_tointeger(L, ACTION_COUNT), slots, count};
    for (size_t i = 0; i < count; i++) {
        slots[i] = (ut_slot){.input = item_of_list(L, SLOTS, 3 * i + 1) - 1,
                             .action = item_of_list(L, SLOTS, 3 * i + 2) - 1,
                             .per_target = item_of_list(L, SLOTS, 3 * i + 3) != 0};
        UT_ASSERT(slots[i].input < def.input_count && slots[i].action + 1 <= def.action_count);
    }
    ut_make_layout(&def, lua_newuserdata(L, ut_layout_size(&def)));
    return 1;
}
