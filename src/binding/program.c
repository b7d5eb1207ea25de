/* Makes programs, and binds their sources to the script. */
#include "binding/program.h"

#include "base/hash.h"
#include "binding/box.h"
#include "binding/plan.h"

ut_allocator ut_lua_allocator(lua_State *L) {
    ut_allocator allocator;
    allocator.resize = lua_getallocf(L, &allocator.user);
    return allocator;
}

ut_lua_program *ut_lua_toprogram(lua_State *L, int index) {
    void *pointer;
    ut_lua_program *program = ut_lua_tobox(L, index, &pointer) == UT_LUA_PROGRAM ? pointer : NULL;
    return program && program->brain ? program : NULL;
}

ut_sources *ut_lua_program_sources(const ut_lua_program *program) {
    return program->sources;
}

static void destroy_if_unused(ut_lua_program *program) {
    if (!program->doomed || program->holds > 0 || program->keepers > 0)
        return;
    if (program->link.patron)
        program->link.patron->release(program);
    ut_sources_destroy(program->sources);
    ut_brain_destroy(program->brain);
    program->sources = NULL;
    program->brain = NULL;
}

void ut_lua_program_hold(ut_lua_program *program) {
    program->holds++;
}

void ut_lua_program_release(ut_lua_program *program) {
    program->holds--;
    destroy_if_unused(program);
}

void ut_lua_program_keep(ut_lua_program *program) {
    program->keepers++;
}

void ut_lua_program_drop(ut_lua_program *program) {
    program->keepers--;
    destroy_if_unused(program);
}

static int finalise(lua_State *L) {
    ut_lua_program *program = lua_touserdata(L, 1);
    program->doomed = true;
    destroy_if_unused(program);
    return 0;
}

/* The arguments of new_program. */
enum { PLAN = 1, METATABLE, RUNTIME, SOURCES };

static bool has_field(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    bool present = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return present;
}

/* Pushes `sources[group][index + 1]`, and returns the key by which brains share it. */
static uint64_t open_source(lua_State *L, const char *group, uint32_t index) {
    lua_getfield(L, SOURCES, group);
    luaL_checktype(L, -1, LUA_TTABLE);
    lua_rawgeti(L, -1, (int)index + 1);
    lua_getfield(L, -1, "share");
    size_t length;
    const char *share = luaL_checklstring(L, -1, &length);
    uint64_t key = ut_hash_bytes(share, length) | 1;
    lua_pop(L, 1);
    lua_remove(L, -2);
    return key;
}

/* The name key of the field that the source on top of the stack reads as it is, or 0. */
static uint64_t field_key(lua_State *L) {
    lua_getfield(L, -1, "path");
    uint64_t key = lua_type(L, -1) == LUA_TSTRING ? ut_name_key(lua_tostring(L, -1)) : 0;
    lua_pop(L, 1);
    return key;
}

static void bind_input(lua_State *L, ut_lua_program *program, uint32_t index) {
    static const char *const readings[] = {"field", "callback", "gate", "discontent", NULL};
    const ut_brain_input *info = &program->brain->inputs[index];
    ut_lua_input *input = &program->inputs[index];
    uint64_t key = open_source(L, "inputs", index);
    *input = (ut_lua_input){.program = program,
                            .slot = (int)index + 1,
                            .of = info->of,
                            .has_key = has_field(L, "key"),
                            .has_values = has_field(L, "values"),
                            .has_default = has_field(L, "default"),
                            .name = ut_name_key(info->name),
                            .field = field_key(L),
                            .share = key};
    lua_getfield(L, -1, "default");
    input->fallback = lua_tonumber(L, -1);
    lua_getfield(L, -2, "kind");
    input->reading = (ut_lua_reading)luaL_checkoption(L, -1, NULL, readings);
    lua_pop(L, 3);
    input->is_plain = input->reading != UT_READ_GATE && !input->has_values;
    ut_bind_shared(program->sources, index, ut_lua_fetch, input, key);
    input->gathered = input->reading == UT_READ_FIELD && info->column != UT_NONE &&
                      (info->uses > 0 || index < program->brain->declared_inputs);
    if (input->gathered && input->has_key && !input->has_values)
        program->keyed[program->keyed_count++] = index;
}

/* The plan numbers its lists as the core does, by first use. */
static void bind_list(lua_State *L, ut_lua_program *program, uint32_t index) {
    uint64_t key = open_source(L, "lists", index);
    program->lists[index] = (ut_lua_input){.program = program,
                                           .slot = (int)index + 1,
                                           .name = ut_name_key(program->brain->lists[index]),
                                           .share = key,
                                           .shared = has_field(L, "shared")};
    ut_targets targets = ut_target_callback(ut_lua_list, &program->lists[index]);
    targets.shared = program->lists[index].shared;
    lua_pop(L, 1);
    ut_bind_shared_targets(program->sources, index, targets, key);
}

/* The runtime keeps the string alive. */
static const void *address_of(lua_State *L, int table, uint32_t index) {
    lua_rawgeti(L, RUNTIME, table);
    luaL_checktype(L, -1, LUA_TTABLE);
    lua_rawgeti(L, -1, (int)index + 1);
    const void *address = lua_topointer(L, -1);
    lua_pop(L, 2);
    return address;
}

static void note_names(lua_State *L, ut_lua_program *program) {
    for (uint32_t i = 0; i < program->brain->action_count; i++) {
        const void *address = address_of(L, UT_RUNTIME_NAMES, i);
        *ut_lua_name_slot(program, address) = (ut_lua_name){address, i};
    }
    program->context_key = address_of(L, UT_RUNTIME_OPTIONS, 0);
    program->current_key = address_of(L, UT_RUNTIME_OPTIONS, 1);
    program->target_key = address_of(L, UT_RUNTIME_OPTIONS, 2);
}

static void bind(lua_State *L, ut_lua_program *program) {
    const ut_brain *brain = program->brain;
    ut_sources *sources = program->sources;
    for (uint32_t i = 0; i < brain->input_count; i++) {
        program->inputs[i] = (ut_lua_input){0};
        if (brain->inputs[i].kind == UT_INPUT_HOST)
            bind_input(L, program, i);
    }
    for (uint32_t i = 0; i < brain->list_count; i++)
        bind_list(L, program, i);
    if (brain->select == UT_CUSTOM)
        ut_bind_selector(sources, ut_lua_select, program, NULL);
    sources->user = program;
    sources->identity =
        (ut_binding){.fetch = ut_lua_identify, .user = program, .key = ut_name_key("identity")};
}

/* Pushes a userdata with a program and its arrays, before there is anything to free. */
static ut_lua_program *push_owner(lua_State *L, const ut_brain_def *def) {
    size_t inputs = (size_t)def->input_count + 6, callbacks = inputs + def->action_count;
    uint32_t names = 64;
    while (names < 4 * def->action_count)
        names *= 2;
    size_t size = sizeof(ut_lua_program) + callbacks * sizeof(ut_lua_input) +
                  names * sizeof(ut_lua_name) + 2 * inputs * sizeof(uint32_t);
    ut_lua_program *program = memset(lua_newuserdata(L, size), 0, size);
    program->inputs = (void *)(program + 1);
    program->lists = program->inputs + inputs;
    program->names = (void *)(program->inputs + callbacks);
    program->name_mask = names - 1;
    program->fields = (void *)(program->names + names);
    program->keyed = program->fields + inputs;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    return program;
}

/* The collector cannot see the core's memory, so it is told, or dropped brains would pile up. */
static void charge(lua_State *L, const ut_brain *brain) {
#ifdef LUA_GCISRUNNING
    if (lua_gc(L, LUA_GCISRUNNING, 0) == 1)
#endif
        lua_gc(L, LUA_GCSTEP, (int)(ut_arena_size(&brain->arena) / 1024 + 1));
}

/* core.program(plan, metatable, runtime, sources) gives the program, or nil and a message. */
static int new_program(lua_State *L) {
    for (int i = PLAN; i <= SOURCES; i++)
        luaL_checktype(L, i, LUA_TTABLE);
    ut_brain_def def = ut_lua_read_plan(L, PLAN);
    ut_lua_program *program = push_owner(L, &def);
    lua_rawseti(L, RUNTIME, UT_RUNTIME_OWNER);
    ut_allocator allocator = ut_lua_allocator(L);
    ut_error error;
    if (ut_brain_create(&def, &allocator, &program->brain, &error) != UT_OK ||
        ut_sources_create(program->brain, &program->sources, &error) != UT_OK) {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
        return 2;
    }
    bind(L, program);
    note_names(L, program);
    lua_pushvalue(L, SOURCES);
    program->uses_ffi = has_field(L, "ffi");
    charge(L, program->brain);
    ut_lua_push_box(L, UT_LUA_PROGRAM, program, METATABLE, RUNTIME);
    return 1;
}

/* core.is_alive(program) is false once it has been finalised. */
static int is_alive(lua_State *L) {
    const ut_lua_program *program = ut_lua_toprogram(L, 1);
    lua_pushboolean(L, program && !program->doomed);
    return 1;
}

static bool needs_gathering(const ut_lua_input *input) {
    return input->gathered && !input->native;
}

/* core.fields(program) gives the inputs to gather. */
static int list_fields(lua_State *L) {
    ut_lua_program *program = ut_lua_toprogram(L, 1);
    luaL_argcheck(L, program, 1, "program expected");
    program->field_count = 0;
    for (uint32_t i = 0; i < program->brain->input_count; i++)
        if (needs_gathering(&program->inputs[i]))
            program->fields[program->field_count++] = i;
    lua_createtable(L, (int)program->field_count, 0);
    for (uint32_t i = 0; i < program->field_count; i++) {
        lua_pushinteger(L, (lua_Integer)program->fields[i] + 1);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

/* core.gathering(program) says that its gathers match its fields. */
static int start_gathering(lua_State *L) {
    ut_lua_program *program = ut_lua_toprogram(L, 1);
    luaL_argcheck(L, program, 1, "program expected");
    program->sources->preload = program->field_count > 0 ? ut_lua_gather : NULL;
    return 0;
}

/* Stands in for ut_lua_gather until there is a state to generate the new gathers in. */
static void regather(void *user, const ut_preload *preload) {
    const ut_lua_program *program = user;
    ut_lua_frame *frame = preload->context;
    ut_lua_enter(frame, program);
    lua_rawgeti(frame->L, frame->runtime, UT_RUNTIME_REGATHER);
    if (lua_pcall(frame->L, 0, 0, 0) != 0)
        lua_pop(frame->L, 1);
    else if (program->sources->preload == ut_lua_gather)
        ut_lua_gather(user, preload);
}

void ut_lua_revise_fields(ut_lua_program *program) {
    bool any = false;
    for (uint32_t i = 0; !any && i < program->brain->input_count; i++)
        any = needs_gathering(&program->inputs[i]);
    program->sources->preload = any ? regather : NULL;
}

void ut_lua_open_program(lua_State *L) {
    ut_lua_set_function(L, "is_alive", is_alive);
    ut_lua_set_function(L, "fields", list_fields);
    ut_lua_set_function(L, "gathering", start_gathering);
    lua_createtable(L, 0, 1);
    ut_lua_set_function(L, "__gc", finalise);
    lua_pushcclosure(L, new_program, 1);
    lua_setfield(L, -2, "program");
}
