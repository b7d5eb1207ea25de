/* A program's life, and what the Lua layer asks about its host. */
#include "base/strict.h"

#include "binding/fetch/program.h"

ut_allocator ut_lua_allocator(lua_State *L) {
    ut_allocator allocator;
    allocator.resize = lua_getallocf(L, &allocator.user);
    return allocator;
}

void ut_lua_push_refusal(lua_State *L, const ut_error *error) {
    lua_pushstring(L, error->message);
    if (error->status == UT_NO_MEMORY)
        lua_error(L);
}

void ut_lua_use_script(ut_lua_program *program) {
    program->own_sources = *program->script.sources;
    program->sources = &program->own_sources;
    program->sources->brain = program->brain;
    program->sources->user = program;
    program->fields = program->script.fields;
    program->field_count = program->script.field_count;
}

static bool shares_sources(const ut_lua_program *program) {
    return program->sources->inputs == program->script.sources->inputs;
}

/* The copies are one block: the inputs, the lists, then `fields`. */
static size_t size_of_copies(const ut_brain *brain) {
    return brain->input_count * (sizeof(ut_binding) + sizeof(uint32_t)) +
           brain->list_count * sizeof(ut_list_binding) + 1;
}

bool ut_lua_unshare_sources(ut_lua_program *program) {
    const ut_brain *brain = program->brain;
    ut_sources *sources = program->sources;
    if (!shares_sources(program))
        return true;
    ut_binding *inputs = ut_allocate(&brain->arena.allocator, 1, size_of_copies(brain));
    if (!inputs)
        return false;
    sources->inputs = memcpy(inputs, sources->inputs, brain->input_count * sizeof *inputs);
    sources->lists = memcpy(inputs + brain->input_count, sources->lists,
                            brain->list_count * sizeof *sources->lists);
    program->fields = memcpy(sources->lists + brain->list_count, program->fields,
                             program->field_count * sizeof *program->fields);
    return true;
}

bool ut_lua_is_native(const ut_lua_program *program, uint32_t input) {
    return program->sources->inputs[input].user != program->script.sources->inputs[input].user;
}

bool ut_lua_is_native_list(const ut_lua_program *program, uint32_t list) {
    return program->sources->lists[list].targets.user != &program->script.lists[list];
}

void ut_lua_free_if_unused(ut_lua_program *program) {
    if (!program->finalised || program->calls > 0 || program->worlds > 0 || program->variants > 0)
        return;
    if (program->attachment.host)
        program->attachment.host->detach(program);
    if (program->sources && !shares_sources(program))
        ut_free(&program->brain->arena.allocator, program->sources->inputs, 1,
                size_of_copies(program->brain));
    ut_lua_program *base = program->base;
    if (base == program)
        ut_sources_destroy(program->script.sources);
    ut_brain_destroy(program->brain);
    *program = (ut_lua_program){.finalised = true};
    if (base && base != program) {
        base->variants--;
        ut_lua_free_if_unused(base);
    }
}

int ut_lua_is_alive(lua_State *L) {
    const ut_lua_program *program = ut_lua_toprogram(L, 1);
    lua_pushboolean(L, program && !program->finalised);
    return 1;
}

int ut_lua_inherit(lua_State *L) {
    ut_lua_program *program = ut_lua_toprogram(L, 1), *other = ut_lua_toprogram(L, 2);
    ut_error error;
    if (!program || !other || ut_lua_share_host(&program->attachment, other, &error) == UT_OK)
        return 0;
    ut_lua_push_refusal(L, &error);
    return 1;
}
