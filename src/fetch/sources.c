/* Binding inputs, lists and selectors. */
#include "fetch/sources.h"

#include "base/hash.h"

static const ut_allocator *allocator_of(const ut_sources *sources) {
    return &sources->brain->arena.allocator;
}

static bool is_missing(const ut_sources *sources, uint32_t index) {
    const ut_brain_input *input = &sources->brain->inputs[index];
    return input->kind == UT_INPUT_HOST && input->uses > 0 && sources->inputs[index].key == 0;
}

ut_status ut_sources_create(const ut_brain *brain, ut_sources **sources, ut_error *error) {
    if (sources)
        *sources = NULL;
    if (!brain || !sources)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_sources_create: brain and sources must not be NULL");
    const ut_allocator *allocator = &brain->arena.allocator;
    ut_sources *made = ut_allocate(allocator, 1, sizeof *made);
    if (!made)
        return ut_out_of_memory(error);
    made->brain = brain;
    made->kernels = brain->kernels;
    made->inputs = ut_allocate(allocator, brain->input_count + 1, sizeof *made->inputs);
    made->lists = ut_allocate(allocator, brain->list_count + 1, sizeof *made->lists);
    if (ut_grid_count(brain) > 0)
        made->grids = ut_allocate(allocator, ut_grid_count(brain), sizeof *made->grids);
    if (!made->inputs || !made->lists || (ut_grid_count(brain) > 0 && !made->grids)) {
        ut_sources_destroy(made);
        return ut_out_of_memory(error);
    }
    made->unbound = ut_grid_count(brain) + (brain->select == UT_CUSTOM);
    for (uint32_t i = 0; i < brain->list_count; i++) {
        made->lists[i].bound = made->lists[i].is_around = ut_around_of(brain, i) != NULL;
        made->unbound += !made->lists[i].bound;
    }
    for (uint32_t i = 0; i < brain->input_count; i++)
        made->unbound += is_missing(made, i);
    *sources = made;
    return UT_OK;
}

void ut_sources_destroy(ut_sources *sources) {
    if (!sources)
        return;
    const ut_brain *brain = sources->brain;
    const ut_allocator *allocator = allocator_of(sources);
    for (uint32_t i = 0; sources->inputs && i < brain->input_count; i++)
        ut_free(allocator, sources->inputs[i].columns, sources->inputs[i].column_capacity,
                sizeof(ut_source));
    ut_free(allocator, sources->inputs, brain->input_count + 1, sizeof *sources->inputs);
    ut_free(allocator, sources->lists, brain->list_count + 1, sizeof *sources->lists);
    ut_free(allocator, sources->grids, ut_grid_count(brain), sizeof *sources->grids);
    ut_free(allocator, sources, 1, sizeof *sources);
}

void ut_bind_shared(ut_sources *sources, uint32_t input, ut_fetch_fn *fetch, void *user,
                    uint64_t key) {
    ut_binding *binding = &sources->inputs[input];
    sources->unbound -= is_missing(sources, input);
    binding->fetch = fetch;
    binding->peek = NULL;
    binding->user = user;
    binding->column_count = 0;
    binding->key = key;
}

static bool overlap(const ut_source *a, const ut_source *b) {
    return a->first == b->first ||
           (a->first < b->first ? b->first - a->first < a->count : a->first - b->first < b->count);
}

void ut_binding_add(ut_binding *binding, ut_domain of, const ut_source *source) {
    uint32_t count = 0;
    for (uint32_t i = 0; !source->fetch && i < binding->column_count; i++)
        if (of != UT_OF_CONTEXT && !overlap(&binding->columns[i], source))
            binding->columns[count++] = binding->columns[i];
    if (!source->fetch)
        binding->columns[count++] = *source;
    binding->column_count = count;
    binding->fetch = source->fetch;
    binding->user = source->user;
}

uint64_t ut_hash_columns(uint64_t hash, const ut_binding *binding) {
    for (uint32_t i = 0; i < binding->column_count; i++) {
        const ut_source *column = &binding->columns[i];
        hash = ut_hash_in(ut_hash_in(hash, ut_address_key(column->base)), column->stride);
        hash = ut_hash_in(ut_hash_in(hash, column->type),
                          (uint64_t)column->first << 32 | column->count);
    }
    return hash;
}

static void bind_input(ut_sources *sources, uint32_t index, const ut_source *source) {
    const ut_brain_input *input = &sources->brain->inputs[index];
    ut_binding *binding = &sources->inputs[index];
    uint64_t hash = ut_hash_in(ut_name_key(input->name), input->of);
    ut_binding_add(binding, input->of, source);
    uint32_t count = binding->column_count;
    if (source->fetch) {
        hash = ut_hash_in(hash, ut_hash_bytes((const char *)&source->fetch, sizeof source->fetch));
        hash = ut_hash_in(hash, ut_address_key(source->user));
    }
    hash = ut_hash_columns(hash, binding);
    ut_bind_shared(sources, index, source->fetch, source->user, ut_native_key(hash));
    binding->column_count = count;
}

const char *ut_source_flaw(const ut_source *source, ut_domain of) {
    static const uint8_t sizes[] = {
        [UT_FLOAT] = sizeof(float),
        [UT_DOUBLE] = sizeof(double),
        [UT_INT32] = 4,
        [UT_UINT32] = 4,
        [UT_INT16] = 2,
        [UT_UINT16] = 2,
        [UT_UINT8] = 1,
        [UT_BOOL] = sizeof(bool),
    };
    if (source->fetch)
        return NULL;
    if (of == UT_OF_PAIR)
        return "depends on a pair, so it needs a callback";
    if ((!source->base && source->count > 0) || (unsigned)source->type > UT_BOOL)
        return "needs a source from ut_column or ut_callback";
    if (source->stride > 0 && source->stride < sizes[source->type])
        return "has a stride smaller than its values; give the bytes from one entity to the next, "
               "and then the count";
    return source->count > UT_NONE - source->first ? "has a column that runs past the last entity"
                                                   : NULL;
}

static const char *source_flaw(const ut_brain *brain, uint32_t index, const ut_source *source) {
    if (brain->inputs[index].kind != UT_INPUT_HOST)
        return "is built in, so it needs no source";
    for (uint32_t g = 0; !source->fetch && g < brain->goal_count; g++)
        if (brain->goals[g].discontent == index)
            return "is a goal's discontent, so it needs a callback";
    return ut_source_flaw(source, brain->inputs[index].of);
}

/* A name may be a declared input, coordinates, an object and a facing at once. */
enum { MOST_WITH_ONE_NAME = 9 };

static uint32_t inputs_named(const ut_brain *brain, const char *name, uint32_t *found) {
    uint32_t count = 0, declared = ut_brain_find(brain, UT_NAME_INPUT, ut_name_key(name));
    if (declared != UT_NONE)
        found[count++] = declared;
    for (uint32_t i = brain->declared_inputs; i < brain->input_count; i++)
        if (strcmp(brain->inputs[i].name, name) == 0)
            found[count++] = i;
    return count;
}

ut_status ut_bind(ut_sources *sources, const char *input, ut_source source, ut_error *error) {
    if (!sources || !input)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_bind: sources and input must not be NULL");
    uint32_t found[MOST_WITH_ONE_NAME], count = inputs_named(sources->brain, input, found);
    if (count == 0)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_bind: the brain has no input \"%.80s\"", input);
    for (uint32_t i = 0; i < count; i++) {
        ut_binding *binding = &sources->inputs[found[i]];
        const char *flaw = source_flaw(sources->brain, found[i], &source);
        if (flaw)
            return ut_fail(error, UT_BAD_ARGUMENT, "ut_bind: input \"%.80s\" %s", input, flaw);
        if (!source.fetch &&
            !ut_grow(allocator_of(sources), (void *)&binding->columns, &binding->column_capacity,
                     binding->column_count + 1, sizeof source))
            return ut_out_of_memory(error);
    }
    for (uint32_t i = 0; i < count; i++)
        bind_input(sources, found[i], &source);
    return UT_OK;
}

void ut_bind_shared_targets(ut_sources *sources, uint32_t list, ut_targets targets, uint64_t key) {
    sources->unbound -= !sources->lists[list].bound;
    targets.shared = targets.shared || !targets.list;
    sources->lists[list] =
        (ut_list_binding){.targets = targets, .bound = true, .entity_limit = UT_NONE, .key = key};
}

ut_status ut_bind_targets(ut_sources *sources, const char *list, ut_targets targets,
                          ut_error *error) {
    if (!sources || !list)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_bind_targets: sources and list must not be NULL");
    uint32_t index = ut_brain_find(sources->brain, UT_NAME_LIST, ut_name_key(list));
    if (index == UT_NONE)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_bind_targets: no action has the targets \"%.80s\"", list);
    if (sources->lists[index].is_around)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_bind_targets: \"%.80s\" is one of `arounds`, so it needs no source",
                       list);
    if (targets.count > UT_MAX_TARGETS || targets.count > UT_NONE - targets.first)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_bind_targets: \"%.80s\" is too long; the limit is %d", list,
                       UT_MAX_TARGETS);
    uint64_t hash = ut_hash_bytes((const char *)&targets.list, sizeof targets.list);
    hash = ut_hash_in(ut_hash_in(hash, ut_address_key(targets.user)), ut_name_key(list));
    hash = ut_hash_in(ut_hash_in(hash, ut_address_key(targets.entities)), targets.shared);
    hash = ut_hash_in(hash, (uint64_t)targets.first << 32 | targets.count);
    ut_bind_shared_targets(sources, index, targets, ut_native_key(hash));
    return UT_OK;
}

void ut_bind_shared_grid(ut_sources *sources, uint32_t grid, ut_grid_binding binding) {
    sources->unbound -= !sources->grids[grid].key;
    sources->grids[grid] = binding;
}

ut_status ut_bind_grid(ut_sources *sources, const char *name, const ut_grid *grid,
                       ut_error *error) {
    if (!sources || !name)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_bind_grid: sources and name must not be NULL");
    const uint32_t index = ut_brain_find(sources->brain, UT_NAME_GRID, ut_name_key(name));
    if (index == UT_NONE)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_bind_grid: the brain uses no grid \"%.80s\"",
                       name);
    const char *flaw = ut_grid_flaw(grid);
    if (!flaw && grid->first_point > UT_NONE - ut_cell_count(grid))
        flaw = "its points run past the last entity; lower first_point";
    if (!flaw && strcmp(grid->position[0], grid->position[1]) == 0)
        flaw = "its position needs two different names";
    if (flaw)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_bind_grid: \"%.80s\": %s", name, flaw);
    ut_keyed_grid *copy = &sources->grids[index].copy;
    ut_bind_shared_grid(sources, index, (ut_grid_binding){copy, .key = ut_address_key(copy)});
    *copy =
        (ut_keyed_grid){*grid, {ut_name_key(grid->position[0]), ut_name_key(grid->position[1])}};
    copy->grid.position[0] = copy->grid.position[1] = NULL; /* They need not last. */
    return UT_OK;
}

ut_status ut_bind_selector(ut_sources *sources, ut_select_fn *select, void *user, ut_error *error) {
    if (!sources || !select || sources->brain->select != UT_CUSTOM)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_bind_selector needs a function, and a brain whose select is UT_CUSTOM");
    sources->unbound -= !sources->select;
    sources->select = select;
    sources->select_user = user;
    return UT_OK;
}

ut_status ut_sources_check(const ut_sources *sources, ut_error *error) {
    if (sources->unbound == 0)
        return UT_OK;
    const ut_brain *brain = sources->brain;
    for (uint32_t i = 0; i < brain->input_count; i++)
        if (is_missing(sources, i))
            return ut_fail(error, UT_BAD_ARGUMENT, "input \"%.80s\" has no source; call ut_bind",
                           brain->inputs[i].name);
    for (uint32_t i = 0; i < brain->list_count; i++)
        if (!sources->lists[i].bound)
            return ut_fail(error, UT_BAD_ARGUMENT,
                           "the targets \"%.80s\" have no source; call ut_bind_targets",
                           brain->lists[i]);
    for (uint32_t i = 0; i < ut_grid_count(brain); i++)
        if (!sources->grids[i].key)
            return ut_fail(error, UT_BAD_ARGUMENT,
                           "grid \"%.80s\" has no source; call ut_bind_grid",
                           brain->space->grids[i].name);
    return ut_fail(error, UT_BAD_ARGUMENT, "the brain has no selector; call ut_bind_selector");
}
