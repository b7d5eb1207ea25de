/*
 * Puts a host's sources in place of a script's. A program borrows the host's columns instead of
 * copying them, so that linking it allocates nothing and cannot fail halfway.
 */
#include "base/hash.h"
#include "host/host.h"

/* Beyond the number of any message of the binding's. */
#define CODE_LIST_FAILED UINT32_C(0x80000000)

/* The core's context is the binding's frame, and its entities may stand for a script's tables. */
static void fetch(void *user, const ut_request *request) {
    const ut_supply *supply = user;
    ut_request own = *request;
    own.input = supply->name;
    own.context = NULL;
    if (supply->of == UT_OF_AGENT || supply->of == UT_OF_TARGET) {
        const ut_entity *entities = request->agents ? request->agents : request->targets;
        own.agents = supply->of == UT_OF_AGENT ? entities : NULL;
        own.targets = supply->of == UT_OF_TARGET ? entities : NULL;
    }
    for (uint32_t first = 0, end; first < request->count; first = end + 1) {
        for (end = first; end < request->count; end++)
            if ((own.agents && own.agents[end] >= UT_LUA_REGISTERED) ||
                (own.targets && own.targets[end] >= UT_LUA_REGISTERED &&
                 own.targets[end] != UT_NONE))
                break;
        ut_request run = own;
        run.count = end - first;
        run.agents = own.agents ? own.agents + first : NULL;
        run.targets = own.targets ? own.targets + first : NULL;
        run.values += first;
        if (run.count > 0)
            supply->binding.fetch(supply->binding.user, &run);
        if (end < request->count)
            request->values[end] = ut_failed_value(UT_CODE_NO_COLUMN);
    }
}

static uint32_t list(void *user, ut_listing *listing) {
    const ut_supply *supply = user;
    if (listing->agent >= UT_LUA_REGISTERED && listing->agent != UT_NONE)
        return UT_CODE_NO_COLUMN;
    listing->context = NULL;
    return supply->targets.list(supply->targets.user, listing) ? CODE_LIST_FAILED : 0;
}

static ut_supply *find(const ut_lua_host *host, uint64_t key, bool is_list) {
    ut_supply *supply = host->supplies;
    while (supply && (supply->key != key || supply->is_list != is_list))
        supply = supply->next;
    return supply;
}

static bool serves(ut_domain supplied, ut_domain wanted) {
    bool of_one = wanted == UT_OF_AGENT || wanted == UT_OF_TARGET;
    return of_one ? supplied == UT_OF_AGENT || supplied == UT_OF_TARGET : supplied == wanted;
}

static ut_status check_input(const ut_lua_program *program, uint32_t index, ut_domain supplied,
                             ut_error *error) {
    static const char names[][8] = {"context", "agent", "target", "pair"};
    const ut_brain_input *input = &program->brain->inputs[index];
    if (serves(supplied, input->of))
        return UT_OK;
    return ut_fail(error, UT_BAD_ARGUMENT,
                   "input \"%.80s\" has of = \"%s\", but the host supplies it with of = \"%s\"; "
                   "make them agree, or rename one",
                   input->name, names[input->of], names[supplied]);
}

static bool is_scripted(const ut_lua_program *program, uint32_t index) {
    return program->brain->inputs[index].kind == UT_INPUT_HOST;
}

/* Random draws know a whole number as itself, so only the script's lists need asking about. */
static void settle(ut_lua_program *program) {
    bool own_targets = program->brain->adverts;
    for (uint32_t i = 0; i < program->brain->list_count; i++)
        own_targets = own_targets || !program->lists[i].native;
    program->sources->identity.fetch =
        own_targets || !program->link.patron ? ut_lua_identify : NULL;
    program->sources->native = program->link.patron != NULL;
    ut_lua_review_sources(program);
}

/* NULL gives the input back to the script. */
static void supply_input(ut_lua_program *program, uint32_t index, ut_supply *supply) {
    ut_lua_input *input = &program->inputs[index];
    ut_binding *binding = &program->sources->inputs[index];
    if (!supply)
        ut_lua_bind_script(program, index);
    else
        ut_bind_shared(program->sources, index, supply->binding.fetch ? fetch : NULL, supply,
                       ut_native_key(ut_hash_in(ut_address_key(supply), input->of)));
    binding->columns = supply ? supply->binding.columns : NULL;
    binding->column_count = supply ? supply->binding.column_count : 0;
    input->native = supply != NULL;
}

static void supply_list(ut_lua_program *program, uint32_t index, ut_supply *supply) {
    program->lists[index].native = supply != NULL;
    if (!supply) {
        ut_lua_bind_script_list(program, index);
        return;
    }
    ut_targets targets = supply->targets;
    if (targets.list) {
        targets.list = list;
        targets.user = supply;
    }
    ut_bind_shared_targets(program->sources, index, targets, ut_native_key(ut_address_key(supply)));
}

/* Brings a program up to date with the supplies of one name, or of all for 0. */
static void apply(const ut_lua_host *host, ut_lua_program *program, uint64_t key) {
    for (uint32_t i = 0; i < program->brain->input_count; i++) {
        const ut_lua_input *input = &program->inputs[i];
        if (!is_scripted(program, i) || (key && key != input->name && key != input->field))
            continue;
        ut_supply *supply = find(host, input->name, false);
        supply = supply ? supply : find(host, input->field, false);
        supply_input(program, i, supply && serves(supply->of, input->of) ? supply : NULL);
    }
    for (uint32_t i = 0; i < program->brain->list_count; i++)
        if (!key || key == program->lists[i].name)
            supply_list(program, i, find(host, program->lists[i].name, true));
    settle(program);
}

ut_status ut_check_program(const ut_lua_host *host, const ut_lua_program *program,
                           ut_error *error) {
    if (program->link.patron == &host->patron)
        return UT_OK;
    if (program->link.patron)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "the brain or advert has another host; declare one for each");
    if (program->holds > 0)
        return ut_fail(error, UT_BUSY, "the brain cannot be attached in the middle of a decision");
    ut_status status = UT_OK;
    for (uint32_t i = 0; status == UT_OK && i < program->brain->input_count; i++) {
        const ut_supply *supply =
            is_scripted(program, i) ? find(host, program->inputs[i].name, false) : NULL;
        status = supply ? check_input(program, i, supply->of, error) : UT_OK;
    }
    return status;
}

ut_status ut_adopt_program(ut_lua_patron *patron, ut_lua_program *program, ut_error *error) {
    ut_lua_host *host = (ut_lua_host *)patron;
    ut_status status = ut_check_program(host, program, error);
    if (status == UT_OK && !program->link.patron) {
        ut_lua_link_after(&program->link, &host->programs, program);
        apply(host, program, 0);
    }
    return status;
}

void ut_release_program(ut_lua_program *program) {
    ut_lua_unlink(&program->link);
    apply(&(ut_lua_host){0}, program, 0);
}

bool ut_is_all_native(const ut_lua_program *program) {
    const ut_brain *brain = program->brain;
    bool native = brain->select == UT_BEST ||
                  (brain->select != UT_CUSTOM && !program->sources->identity.fetch);
    for (uint32_t i = 0; native && i < brain->input_count; i++)
        native =
            !is_scripted(program, i) || program->inputs[i].native || brain->inputs[i].uses == 0;
    for (uint32_t i = 0; native && i < brain->list_count; i++)
        native = program->lists[i].native;
    return native && !program->sources->preload;
}

static void free_supply(const ut_lua_host *host, ut_supply *supply) {
    ut_free(&host->allocator, supply->binding.columns, supply->binding.column_capacity,
            sizeof(ut_source));
    ut_free(&host->allocator, supply, 1, sizeof *supply + strlen(supply->name) + 1);
}

void ut_free_supplies(ut_lua_host *host) {
    while (host->supplies) {
        ut_supply *supply = host->supplies;
        host->supplies = supply->next;
        free_supply(host, supply);
    }
}

/* The supply of that name, new if need be, with room for another column if it is wanted. */
static ut_supply *open_supply(ut_lua_host *host, const char *name, bool is_list, bool column) {
    ut_supply *known = find(host, ut_name_key(name), is_list), *supply = known;
    if (!known) {
        supply = ut_allocate(&host->allocator, 1, sizeof *supply + strlen(name) + 1);
        if (!supply)
            return NULL;
        *supply = (ut_supply){.next = host->supplies, .key = ut_name_key(name), .is_list = is_list};
        memcpy(supply->name, name, strlen(name) + 1);
    }
    ut_binding *binding = &supply->binding;
    if (column &&
        !ut_reserve(&host->allocator, (void *)&binding->columns, &binding->column_capacity,
                    binding->column_count + 1, sizeof(ut_source))) {
        if (!known)
            free_supply(host, supply);
        return NULL;
    }
    host->supplies = known ? host->supplies : supply;
    return supply;
}

static ut_status publish(const ut_lua_host *host, const ut_supply *supply) {
    UT_EACH_LINK (link, host->programs)
        apply(host, link->owner, supply->key);
    return UT_OK;
}

static ut_status check_domain(const ut_lua_host *host, uint64_t key, ut_domain of,
                              ut_error *error) {
    ut_status status = UT_OK;
    UT_EACH_LINK (link, host->programs) {
        const ut_lua_program *program = link->owner;
        for (uint32_t i = 0; status == UT_OK && i < program->brain->input_count; i++)
            if (is_scripted(program, i) && program->inputs[i].name == key)
                status = check_input(program, i, of, error);
    }
    return status;
}

ut_status ut_lua_bind(ut_lua_host *host, const char *name, ut_domain of, ut_source source,
                      ut_error *error) {
    ut_status status = ut_host_ready(host, "ut_lua_bind", error);
    if (status != UT_OK)
        return status;
    if (!name || (unsigned)of > UT_OF_PAIR)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_bind needs a name and a ut_domain");
    const char *flaw = ut_source_flaw(&source, of);
    if (!flaw && !source.fetch && (uint64_t)source.first + source.count > UT_LUA_REGISTERED)
        flaw = "has entities from 2^31 up, which a script cannot use";
    if (flaw)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_bind: input \"%.80s\" %s", name, flaw);
    status = check_domain(host, ut_name_key(name), of, error);
    if (status != UT_OK)
        return status;
    ut_supply *supply = open_supply(host, name, false, !source.fetch);
    if (!supply)
        return ut_out_of_memory(error);
    supply->of = of;
    ut_binding_add(&supply->binding, of, &source);
    return publish(host, supply);
}

ut_status ut_lua_bind_targets(ut_lua_host *host, const char *name, ut_targets targets,
                              ut_error *error) {
    ut_status status = ut_host_ready(host, "ut_lua_bind_targets", error);
    if (status != UT_OK)
        return status;
    if (!name)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_bind_targets: name must not be NULL");
    if (targets.count > UT_MAX_TARGETS || targets.first > UT_LUA_REGISTERED - targets.count)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_lua_bind_targets: \"%.80s\" must be at most %d entities, below 2^31",
                       name, UT_MAX_TARGETS);
    ut_supply *supply = open_supply(host, name, true, false);
    if (!supply)
        return ut_out_of_memory(error);
    supply->targets = targets;
    return publish(host, supply);
}
