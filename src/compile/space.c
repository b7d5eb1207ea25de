/* Gives the names in each ut_space_def their indices. An object or a facing becomes an input. */
#include "compile/compile.h"

#include "base/hash.h"

typedef struct space_compiler {
    ut_compiler *compiler;
    ut_brain_grid *grids;
    uint32_t grid_count;
    ut_memo inputs; /* Those that it has added, by name and domain. */
} space_compiler;

uint32_t ut_count_spaces(const ut_brain_def *def) {
    uint32_t count = def->around_count;
    for (uint32_t i = 0; i < def->input_count; i++)
        count += ut_is_spatial(def->inputs[i].kind);
    return count;
}

static uint32_t use_grid(space_compiler *self, const char *name) {
    ut_brain *brain = self->compiler->brain;
    uint32_t grid = name ? ut_brain_find(brain, UT_NAME_GRID, ut_name_key(name)) : UT_NONE;
    if (name && grid == UT_NONE) {
        grid = self->grid_count++;
        self->grids[grid] =
            (ut_brain_grid){ut_compile_name(brain, UT_NAME_GRID, name, grid), false};
    }
    return grid;
}

static uint32_t use_named_input(space_compiler *self, const char *name, ut_domain of) {
    ut_compiler *compiler = self->compiler;
    ut_brain *brain = compiler->brain;
    const uint32_t number = ut_memo_number(&self->inputs, compiler->spare, ut_name_key(name), of);
    const uint32_t input = ut_end_of_coordinates(brain) + number - 1;
    if (input == brain->input_count)
        compiler->inputs[brain->input_count++] =
            (ut_brain_input){.name = ut_take_string(&brain->arena, name), .of = of, .uses = 1};
    return input;
}

static uint32_t use_end(space_compiler *self, const char *name, uint32_t usual) {
    return !name                   ? usual
           : ut_names_agent(name)  ? UT_THE_AGENT
           : ut_names_target(name) ? UT_THE_TARGET
                                   : use_named_input(self, name, UT_OF_AGENT);
}

static ut_space compile_one_space(space_compiler *self, const ut_space_def *def,
                                  bool has_two_ends) {
    ut_space space = {.list = UT_NONE,
                      .step = def->step ? def->step : 1,
                      .radius = def->radius,
                      .inner = def->inner,
                      .has_default = def->has_default,
                      .default_value = def->default_value};
    space.grid = use_grid(self, def->grid ? def->grid : def->walls ? def->walls : def->cost);
    space.walls = use_grid(self, def->walls);
    space.cost = use_grid(self, def->cost);
    space.from = use_end(self, def->from, UT_THE_AGENT);
    space.to = use_end(self, def->to, has_two_ends ? UT_THE_TARGET : UT_NONE);
    for (; space.facing_count < 3 && def->facing[space.facing_count]; space.facing_count++)
        space.facing[space.facing_count] =
            use_named_input(self, def->facing[space.facing_count],
                            space.from == UT_THE_AGENT ? UT_OF_AGENT : UT_OF_TARGET);
    if (def->list) {
        space.list = ut_use_list(self->compiler, def->list);
        self->compiler->list_uses[space.list]++; /* It may be counted again, so a block keeps it. */
    }
    return space;
}

static void compile_arounds(space_compiler *self, const ut_space **arounds) {
    const ut_brain_def *def = self->compiler->def;
    ut_brain *brain = self->compiler->brain;
    for (uint32_t i = 0; i < def->around_count; i++) {
        const uint32_t list = ut_brain_find(brain, UT_NAME_LIST, ut_name_key(def->arounds[i].name));
        if (list == UT_NONE)
            continue;
        const ut_space space = compile_one_space(self, &def->arounds[i].space, false);
        self->grids[space.grid].has_points = true;
        arounds[list] = ut_take_copy(&brain->arena, &space, 1, sizeof space);
    }
}

bool ut_compile_space(ut_compiler *compiler) {
    const ut_brain_def *def = compiler->def;
    ut_brain *brain = compiler->brain;
    ut_arena *arena = &brain->arena;
    space_compiler self = {.compiler = compiler};
    self.grids = ut_take(arena, (size_t)2 * compiler->space_count, sizeof *self.grids);
    ut_space *inputs = ut_take(arena, def->input_count, sizeof *inputs);
    const ut_space **arounds =
        ut_take_zeroed(arena, (size_t)brain->list_count + compiler->space_count, sizeof(void *));
    if (!self.grids || !inputs || !arounds)
        return false;
    for (uint32_t i = 0; i < def->input_count; i++)
        if (ut_is_spatial(def->inputs[i].kind) && brain->inputs[i].uses > 0)
            inputs[i] = compile_one_space(&self, &def->inputs[i].space,
                                          ut_has_two_ends(def->inputs[i].kind));
    compile_arounds(&self, arounds);
    const ut_brain_space space = {inputs, arounds, self.grids, self.grid_count};
    brain->space = ut_take_copy(arena, &space, 1, sizeof space);
    return !arena->failed && !compiler->spare->failed;
}
