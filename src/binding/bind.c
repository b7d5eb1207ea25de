#include "binding/bind.h"

#include "base/hash.h"
#include "binding/fetch/fields.h"
#include "binding/plan.h"

static bool has_field(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    bool present = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return present;
}

/* The name key of a string field of the table on top of the stack, or 0. */
static uint64_t key_of_field(lua_State *L, const char *key) {
    size_t length = 0;
    lua_getfield(L, -1, key);
    const char *text = lua_tolstring(L, -1, &length);
    uint64_t hash = text ? ut_hash_bytes(text, length) | 1 : 0;
    lua_pop(L, 1);
    return hash;
}

/* Notes how to find the field, if any, of the source on top of the stack. */
static void read_field(lua_State *L, ut_lua_source *source) {
    const int top = lua_gettop(L);
    lua_getfield(L, top, "keys");
    source->key_count = lua_istable(L, -1) ? (uint32_t)ut_lua_rawlen(L, -1) : 0;
    bool direct = source->program->script.direct && source->key_count <= UT_MOST_DIRECT_KEYS &&
                  !(source->has_values && source->key_count == 0);
    for (uint32_t k = 0; direct && k < source->key_count; k++) {
        lua_rawgeti(L, top + 1, (int)k + 1);
        source->keys[k] = lua_topointer(L, -1);
        direct = ut_lua_rawlen(L, -1) <= UT_LONGEST_KEY;
    }
    if (source->key_count == 0 || source->has_values) {
        const int slot = source->has_values ? UT_SOURCE_VALUES : UT_SOURCE_FIELD;
        direct &= ut_lua_rawgeti(L, UT_ARGUMENT_REFS, source->first_ref + slot) == LUA_TTABLE;
        source->table = lua_topointer(L, -1);
    }
    source->access = !direct                  ? UT_BY_API
                     : source->has_values     ? UT_BY_WORD
                     : source->key_count == 0 ? UT_BY_ENTITY
                     : source->key_count == 1 ? UT_BY_KEY
                                              : UT_BY_PATH;
    lua_settop(L, top);
}

/* The place of one of the sources that lua/utility/decide/program.lua has given a title. */
static uint32_t place_of_source(lua_State *L, const char *kind, const char *name) {
    lua_pushfstring(L, "%s %s", kind, name);
    if (ut_lua_rawget(L, UT_ARGUMENT_SOURCES) != LUA_TNUMBER)
        luaL_error(L, "a plan has no source for %s", name);
    const uint32_t place = (uint32_t)lua_tointeger(L, -1) - 1;
    lua_pop(L, 1);
    return place;
}

static ut_lua_source read_source(lua_State *L, const ut_lua_program *program, uint32_t place,
                                 const char *name) {
    lua_rawgeti(L, UT_ARGUMENT_SOURCES, (int)place + 1);
    luaL_checktype(L, -1, LUA_TTABLE);
    ut_lua_source source = {.program = program,
                            .number = (int)place + 1,
                            .first_ref = UT_REF_SOURCES + UT_SOURCE_REFS * (int)place,
                            .has_values = has_field(L, "values"),
                            .name = ut_name_key(name),
                            .field = key_of_field(L, "path"),
                            .share = key_of_field(L, "share"),
                            .shared = has_field(L, "shared")};
    read_field(L, &source);
    lua_getfield(L, -1, "default");
    source.default_value = lua_isnil(L, -1) ? ut_unread() : lua_tonumber(L, -1);
    lua_getfield(L, -2, "kind");
    source.kind = (ut_lua_source_kind)luaL_checkoption(L, -1, NULL, ut_lua_source_kinds);
    lua_pop(L, 3);
    return source;
}

void ut_lua_bind_script(ut_lua_program *program, uint32_t input) {
    ut_lua_source *source = &program->script.inputs[input];
    ut_bind_shared(program->sources, input, ut_lua_fetch, source, source->share);
    program->sources->inputs[input].peek = source->kind == UT_READ_FIELD ? ut_lua_peek : NULL;
}

void ut_lua_bind_script_list(ut_lua_program *program, uint32_t list) {
    ut_lua_source *source = &program->script.lists[list];
    UT_ASSERT(!program->sources->lists[list].is_around);
    ut_targets targets = ut_target_callback(ut_lua_list, source);
    targets.shared = source->shared;
    ut_bind_shared_targets(program->sources, list, targets, source->share);
    program->sources->lists[list].in_place = true;
}

/* Whether getting the values takes much longer than the arithmetic. It does with agents' own lists,
 * unless C supplies some or one target's values serve many agents. */
static bool is_light_work(const ut_sources *sources) {
    const ut_brain *brain = sources->brain;
    bool light = brain->list_count > 0 && !brain->adverts && !sources->native;
    for (uint32_t i = 0; i < brain->list_count; i++)
        light &= !sources->lists[i].targets.shared;
    return light;
}

/* Facts are not read ahead, since a decision may need few of many. */
void ut_lua_review_sources(ut_lua_program *program) {
    const ut_brain *brain = program->brain;
    program->field_count = 0;
    for (uint32_t i = 0; i < brain->input_count; i++)
        if (program->sources->inputs[i].peek && brain->inputs[i].column != UT_NONE &&
            brain->inputs[i].uses > 0 && !(brain->rules && brain->inputs[i].is_fact))
            program->fields[program->field_count++] = i;
    program->sources->preload_one = ut_lua_preload_agent;
    program->sources->preload = program->field_count > 0 ? ut_lua_preload_fields : NULL;
    program->sources->kernels =
        is_light_work(program->sources) ? brain->light_kernels : brain->kernels;
}

/* The refs keep the string alive. */
static const void *address_of(lua_State *L, int table, uint32_t index) {
    lua_rawgeti(L, UT_ARGUMENT_REFS, table);
    luaL_checktype(L, -1, LUA_TTABLE);
    lua_rawgeti(L, -1, (int)index + 1);
    const void *address = ut_lua_address(L, -1);
    lua_pop(L, 2);
    return address;
}

static void note_names(lua_State *L, ut_lua_program *program) {
    for (uint32_t i = 0; i < program->brain->action_count; i++) {
        const void *address = address_of(L, UT_REF_NAMES, i);
        *ut_lua_name_slot(program, address) = (ut_lua_name){address, i};
    }
    program->script.context_key = address_of(L, UT_REF_STRINGS, 0);
    program->script.current_key = address_of(L, UT_REF_STRINGS, 1);
    program->script.target_key = address_of(L, UT_REF_STRINGS, 2);
    program->script.index_key = address_of(L, UT_REF_STRINGS, 3);
}

/* The refs keep a grid that is given itself alive. */
static void bind_space(lua_State *L, ut_lua_program *program) {
    const ut_brain *brain = program->brain;
    for (uint32_t i = 0; i < ut_grid_count(brain); i++) {
        const char *name = brain->space->grids[i].name;
        ut_lua_source *source = &program->script.lists[brain->list_count + i];
        *source = read_source(L, program, place_of_source(L, "grid", name), name);
        lua_rawgeti(L, UT_ARGUMENT_REFS, source->first_ref + UT_SOURCE_READER);
        const ut_lua_grid *grid = ut_lua_grid_at(L, -1);
        lua_pop(L, 1);
        ut_bind_shared_grid(program->sources, i,
                            (ut_grid_binding){grid ? &grid->keyed : NULL, ut_lua_find_grid, source,
                                              .key = source->share});
    }
    for (uint32_t d = 0; d < brain->dimensions; d++)
        program->script.position_keys[d] =
            program->script.inputs[ut_coordinate(brain, d, UT_OF_AGENT)].share;
    program->sources->position_keys = program->script.position_keys;
    program->sources->read_held = ut_lua_read_held;
}

void ut_lua_bind_sources(lua_State *L, ut_lua_program *program) {
    const ut_brain *brain = program->brain;
    ut_sources *sources = program->sources = program->script.sources;
    program->fields = program->script.fields;
    for (uint32_t i = 0; i < brain->input_count; i++) {
        if (brain->inputs[i].kind != UT_INPUT_HOST)
            continue;
        const char *name = brain->inputs[i].name;
        const uint32_t place = i < ut_end_of_coordinates(brain)
                                   ? i
                                   : place_of_source(L, ut_domain_name(brain->inputs[i].of), name);
        program->script.inputs[i] = read_source(L, program, place, name);
        program->script.inputs[i].of = brain->inputs[i].of;
        ut_lua_bind_script(program, i);
    }
    /* The script has sources for coordinates even if the brain needs none, and traces read them. */
    const uint32_t inputs = (uint32_t)lua_tointeger(L, UT_ARGUMENT_INPUT_COUNT);
    for (uint32_t i = brain->input_count; i < inputs; i++) {
        program->script.inputs[i] = read_source(L, program, i, "position");
        program->script.inputs[i].of =
            (i - brain->declared_inputs) % 2 ? UT_OF_TARGET : UT_OF_AGENT;
    }
    for (uint32_t i = 0; i < brain->list_count; i++) {
        const char *name = brain->lists[i];
        program->script.lists[i] = read_source(L, program, place_of_source(L, "list", name), name);
        if (!sources->lists[i].is_around)
            ut_lua_bind_script_list(program, i);
    }
    bind_space(L, program);
    ut_lua_review_sources(program);
    if (brain->select == UT_CUSTOM)
        ut_bind_selector(sources, ut_lua_select, program, NULL);
    sources->identity =
        (ut_binding){.fetch = ut_lua_identify, .user = program, .key = ut_name_key("identity")};
    program->script.field_count = program->field_count;
    ut_lua_use_script(program);
    note_names(L, program);
}
