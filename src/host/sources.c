/*
 * Puts a host's sources in place of a script's. A program borrows the host's columns instead of
 * copying them, so that once it has been prepared, attaching it cannot fail.
 */
#include "base/hash.h"
#include "host/host.h"

/* Beyond the number of any message of the binding's. */
#define CODE_LIST_FAILED UINT32_C(0x80000000)

/* The core's context is the binding's call, and its entities may stand for a script's tables. */
static void fetch_from_host(void *user, const ut_request *request) {
    const ut_host_source *bound = user;
    ut_request own = *request;
    own.input = bound->name;
    own.context = NULL;
    if (bound->of == UT_OF_AGENT || bound->of == UT_OF_TARGET) {
        const ut_entity *entities = request->agents ? request->agents : request->targets;
        own.agents = bound->of == UT_OF_AGENT ? entities : NULL;
        own.targets = bound->of == UT_OF_TARGET ? entities : NULL;
    }
    for (uint32_t first = 0, end; first < request->count; first = end + 1) {
        for (end = first; end < request->count; end++)
            if ((own.agents && own.agents[end] >= UT_LUA_REGISTERED) ||
                (own.targets && own.targets[end] >= UT_LUA_REGISTERED &&
                 own.targets[end] != UT_NONE))
                break;
        ut_request run = ut_request_part(&own, first, end - first);
        if (run.count > 0)
            bound->binding.fetch(bound->binding.user, &run);
        if (end < request->count)
            request->values[end] = ut_failed_value(UT_CODE_NO_COLUMN);
    }
}

static uint32_t list_from_host(void *user, ut_listing *listing) {
    const ut_host_source *bound = user;
    if (listing->agent >= UT_LUA_REGISTERED && listing->agent != UT_NONE)
        return UT_CODE_NO_COLUMN;
    listing->context = NULL;
    return bound->targets.list(bound->targets.user, listing) ? CODE_LIST_FAILED : 0;
}

static ut_host_source *find_host_source(const ut_lua_host *host, uint64_t key, bool is_list) {
    ut_host_source *bound = host->sources;
    while (bound && (bound->key != key || bound->is_list != is_list))
        bound = bound->next;
    return bound;
}

static bool serves(ut_domain supplied, ut_domain wanted) {
    bool of_one = wanted == UT_OF_AGENT || wanted == UT_OF_TARGET;
    return of_one ? supplied == UT_OF_AGENT || supplied == UT_OF_TARGET : supplied == wanted;
}

static ut_status check_input_domain(const ut_lua_program *program, uint32_t index,
                                    ut_domain supplied, ut_error *error) {
    const ut_brain_input *input = &program->brain->inputs[index];
    if (serves(supplied, input->of))
        return UT_OK;
    return ut_fail(error, UT_BAD_ARGUMENT,
                   "input \"%.80s\" has of = \"%s\", but the host supplies it with of = \"%s\"; "
                   "make them agree, or rename one",
                   input->name, ut_domain_name(input->of), ut_domain_name(supplied));
}

static bool is_scripted(const ut_lua_program *program, uint32_t index) {
    return program->brain->inputs[index].kind == UT_INPUT_HOST;
}

/* Random draws know a whole number as itself, so only the script's lists need asking about. */
static void review_program(ut_lua_program *program) {
    bool own_targets = program->brain->adverts;
    for (uint32_t i = 0; i < program->brain->list_count; i++)
        own_targets = own_targets || !ut_lua_is_native_list(program, i);
    program->sources->identity.fetch =
        own_targets || !program->attachment.host ? ut_lua_identify : NULL;
    program->sources->native = program->attachment.host != NULL;
    ut_lua_review_sources(program);
}

/* NULL gives the input back to the script. */
static void supply_input(ut_lua_program *program, uint32_t index, ut_host_source *bound) {
    const ut_lua_source *input = &program->script.inputs[index];
    ut_binding *binding = &program->sources->inputs[index];
    if (!bound)
        ut_lua_bind_script(program, index);
    else
        ut_bind_shared(program->sources, index, bound->binding.fetch ? fetch_from_host : NULL,
                       bound, ut_native_key(ut_hash_in(ut_address_key(bound), input->of)));
    binding->columns = bound ? bound->binding.columns : NULL;
    binding->column_count = bound ? bound->binding.column_count : 0;
}

static void supply_list(ut_lua_program *program, uint32_t index, ut_host_source *bound) {
    if (!bound) {
        ut_lua_bind_script_list(program, index);
        return;
    }
    ut_targets targets = bound->targets;
    if (targets.list) {
        targets.list = list_from_host;
        targets.user = bound;
    }
    ut_bind_shared_targets(program->sources, index, targets, ut_native_key(ut_address_key(bound)));
    program->sources->lists[index].entity_limit = UT_LUA_REGISTERED;
}

/* Brings a program up to date with the host's sources of one name, or of all for 0. */
static void rebind(const ut_lua_host *host, ut_lua_program *program, uint64_t key) {
    for (uint32_t i = 0; i < program->brain->input_count; i++) {
        const ut_lua_source *input = &program->script.inputs[i];
        if (!is_scripted(program, i) || (key && key != input->name && key != input->field))
            continue;
        ut_host_source *bound = find_host_source(host, input->name, false);
        bound = bound ? bound : find_host_source(host, input->field, false);
        supply_input(program, i, bound && serves(bound->of, input->of) ? bound : NULL);
    }
    for (uint32_t i = 0; i < program->brain->list_count; i++)
        if (!program->sources->lists[i].is_around && (!key || key == program->script.lists[i].name))
            supply_list(program, i, find_host_source(host, program->script.lists[i].name, true));
    review_program(program);
}

ut_status ut_prepare_program(const ut_lua_host *host, ut_lua_program *program, ut_error *error) {
    if (program->attachment.host == &host->base)
        return UT_OK;
    if (program->attachment.host)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "the brain or advert has another host; declare one for each");
    if (program->calls > 0)
        return ut_fail(error, UT_BUSY, "the brain cannot be attached in the middle of a decision");
    for (uint32_t i = 0; i < program->brain->input_count; i++) {
        const ut_host_source *bound =
            is_scripted(program, i) ? find_host_source(host, program->script.inputs[i].name, false)
                                    : NULL;
        if (bound)
            UT_RETURN_UNLESS_OK(check_input_domain(program, i, bound->of, error));
    }
    return ut_lua_unshare_sources(program) ? UT_OK : ut_out_of_memory(error);
}

ut_status ut_attach_program(ut_lua_host_interface *base, ut_lua_program *program, ut_error *error) {
    ut_lua_host *host = (ut_lua_host *)base;
    UT_RETURN_UNLESS_OK(ut_prepare_program(host, program, error));
    if (!program->attachment.host) {
        ut_lua_attach_after(&program->attachment, &host->programs, program);
        rebind(host, program, 0);
    }
    return UT_OK;
}

void ut_detach_program(ut_lua_program *program) {
    ut_lua_detach(&program->attachment);
    rebind(&(ut_lua_host){0}, program, 0);
}

bool ut_is_all_native(const ut_sources *sources) {
    const ut_lua_program *program = sources->user;
    const ut_brain *brain = program->brain;
    bool native = brain->select == UT_BEST ||
                  (brain->select != UT_CUSTOM && !program->sources->identity.fetch);
    for (uint32_t i = 0; native && i < brain->input_count; i++)
        native =
            !is_scripted(program, i) || ut_lua_is_native(program, i) || brain->inputs[i].uses == 0;
    for (uint32_t i = 0; native && i < brain->list_count; i++)
        native = ut_lua_is_native_list(program, i);
    for (uint32_t i = 0; native && i < ut_grid_count(brain); i++)
        native = sources->grids[i].grid != NULL;
    return native && !program->sources->preload;
}

static void free_source(const ut_lua_host *host, ut_host_source *bound) {
    ut_free(&host->allocator, bound->binding.columns, bound->binding.column_capacity,
            sizeof(ut_source));
    ut_free(&host->allocator, bound, 1, sizeof *bound + strlen(bound->name) + 1);
}

void ut_free_host_sources(ut_lua_host *host) {
    while (host->sources) {
        ut_host_source *bound = host->sources;
        host->sources = bound->next;
        free_source(host, bound);
    }
}

/* The source of that name, new if need be, with room for another column if it is wanted. */
static ut_host_source *open_source(ut_lua_host *host, const char *name, bool is_list, bool column) {
    ut_host_source *known = find_host_source(host, ut_name_key(name), is_list), *bound = known;
    if (!known) {
        bound = ut_allocate(&host->allocator, 1, sizeof *bound + strlen(name) + 1);
        if (!bound)
            return NULL;
        *bound =
            (ut_host_source){.next = host->sources, .key = ut_name_key(name), .is_list = is_list};
        memcpy(bound->name, name, strlen(name) + 1);
    }
    ut_binding *binding = &bound->binding;
    if (column && !ut_grow(&host->allocator, (void *)&binding->columns, &binding->column_capacity,
                           binding->column_count + 1, sizeof(ut_source))) {
        if (!known)
            free_source(host, bound);
        return NULL;
    }
    host->sources = known ? host->sources : bound;
    return bound;
}

static void rebind_all(const ut_lua_host *host, const ut_host_source *bound) {
    UT_EACH_ATTACHMENT (each, host->programs)
        rebind(host, each->owner, bound->key);
}

static ut_status check_domain(const ut_lua_host *host, uint64_t key, ut_domain of,
                              ut_error *error) {
    UT_EACH_ATTACHMENT (each, host->programs) {
        const ut_lua_program *program = each->owner;
        for (uint32_t i = 0; i < program->brain->input_count; i++)
            if (is_scripted(program, i) && program->script.inputs[i].name == key)
                UT_RETURN_UNLESS_OK(check_input_domain(program, i, of, error));
    }
    return UT_OK;
}

ut_status ut_lua_bind(ut_lua_host *host, const char *name, ut_domain of, ut_source source,
                      ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_host_ready(host, "ut_lua_bind", error));
    if (!name || !ut_domain_name(of))
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_bind needs a name and a ut_domain");
    const char *flaw = ut_source_flaw(&source, of);
    if (!flaw && !source.fetch && (uint64_t)source.first + source.count > UT_LUA_REGISTERED)
        flaw = "has entities from 2^31 up, which a script cannot use";
    if (flaw)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_bind: input \"%.80s\" %s", name, flaw);
    UT_RETURN_UNLESS_OK(check_domain(host, ut_name_key(name), of, error));
    ut_host_source *bound = open_source(host, name, false, !source.fetch);
    if (!bound)
        return ut_out_of_memory(error);
    bound->of = of;
    ut_binding_add(&bound->binding, of, &source);
    rebind_all(host, bound);
    return UT_OK;
}

ut_status ut_lua_bind_targets(ut_lua_host *host, const char *name, ut_targets targets,
                              ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_host_ready(host, "ut_lua_bind_targets", error));
    if (!name)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_bind_targets: name must not be NULL");
    if (targets.count > UT_MAX_TARGETS || targets.first > UT_LUA_REGISTERED - targets.count)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_lua_bind_targets: \"%.80s\" must be at most %d entities, below 2^31",
                       name, UT_MAX_TARGETS);
    ut_host_source *bound = open_source(host, name, true, false);
    if (!bound)
        return ut_out_of_memory(error);
    bound->targets = targets;
    rebind_all(host, bound);
    return UT_OK;
}
