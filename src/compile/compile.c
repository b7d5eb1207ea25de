/* Turns a checked definition into a brain. */
#include "base/strict.h"

#include "compile/compile.h"

#include "base/hash.h"
#include "compile/create.h"
#include "define/check.h"

const char *ut_compile_name(ut_brain *brain, ut_name_kind kind, const char *name, uint32_t index) {
    ut_memo_value *entry = ut_memo_at(&brain->names, &brain->arena, ut_name_key(name), kind);
    if (!entry)
        return NULL;
    entry->index = index;
    return ut_take_string(&brain->arena, name);
}

static bool compile_inputs(ut_compiler *compiler) {
    const ut_brain_def *def = compiler->def;
    ut_brain *brain = compiler->brain;
    brain->declared_inputs = def->input_count;
    compiler->space_count = ut_count_spaces(def);
    brain->inputs = compiler->inputs =
        ut_take(&brain->arena, def->input_count + 6 + UT_INPUTS_PER_SPACE * compiler->space_count,
                sizeof *brain->inputs);
    for (uint32_t i = 0; compiler->inputs && i < def->input_count; i++) {
        const ut_input_def *input = &def->inputs[i];
        compiler->inputs[i] = (ut_brain_input){
            .name = ut_compile_name(brain, UT_NAME_INPUT, input->name, i),
            .kind = input->kind,
            .of = ut_input_domain(input),
            .cost = input->cost,
            .action =
                input->kind == UT_INPUT_SINCE && input->action ? ut_name_key(input->action) : 0,
        };
    }
    return !brain->arena.failed;
}

void ut_compile_goal_options(ut_compiler *compiler, const ut_goal_def *def, ut_goal *compiled) {
    UT_GOAL_OPTIONS(UT_COMPILE_OPTION)
}

static bool compile_goals(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    ut_goal *goals = ut_take(&brain->arena, brain->goal_count, sizeof *goals);
    for (uint32_t i = 0; goals && i < brain->goal_count; i++) {
        const ut_goal_def *def = &compiler->def->goals[i];
        ut_goal *compiled = &goals[i];
        *compiled = (ut_goal){
            .name = ut_compile_name(brain, UT_NAME_GOAL, def->name, i),
            .key = ut_name_key(def->name),
            .input = ut_use(compiler, ut_from_input(def->input)).input,
            .discontent = ut_use(compiler, ut_from_input(def->discontent)).input,
        };
        ut_compile_goal_options(compiler, def, compiled);
        double cost = compiler->inputs[def->input].cost;
        compiler->goal_cost = i == 0 || cost > compiler->goal_cost ? cost : compiler->goal_cost;
    }
    brain->goals = goals;
    return !brain->arena.failed;
}

uint32_t ut_use_list(ut_compiler *compiler, const char *name) {
    ut_brain *brain = compiler->brain;
    uint32_t list = ut_brain_find(brain, UT_NAME_LIST, ut_name_key(name));
    if (list == UT_NONE) {
        list = brain->list_count++;
        compiler->lists[list] = ut_compile_name(brain, UT_NAME_LIST, name, list);
    }
    compiler->list_uses[list]++;
    return list;
}

static bool compile_lists(ut_compiler *compiler, ut_action *actions) {
    ut_brain *brain = compiler->brain;
    const size_t most = (size_t)brain->action_count + compiler->space_count;
    brain->lists = compiler->lists = ut_take(&brain->arena, most, sizeof *brain->lists);
    brain->list_uses = compiler->list_uses =
        ut_take_zeroed(&brain->arena, most, sizeof *brain->list_uses);
    for (uint32_t i = 0; !brain->arena.failed && i < brain->action_count; i++)
        if (compiler->def->actions[i].targets)
            actions[i].list = ut_use_list(compiler, compiler->def->actions[i].targets);
    return !brain->arena.failed;
}

static bool measures_distance(const ut_brain *brain) {
    const bool has_speed = !ut_is_number(brain->speed, 0);
    for (uint32_t i = 0; i < brain->declared_inputs; i++)
        if (brain->inputs[i].kind == UT_INPUT_DISTANCE && brain->inputs[i].uses > 0)
            return true;
    for (uint32_t i = 0; i < brain->action_count; i++) {
        const ut_action *action = brain->actions[i];
        const bool travels = has_speed && (brain->goal_count > 0 || action->is_step);
        if (action->targeted && (travels || ut_searches(action)))
            return true;
    }
    return false;
}

/* An advert measures by the deciding brain's position, which need not be bound until one does. */
static bool compile_position(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    const bool is_spatial = compiler->space_count > 0;
    const bool needed = !brain->offered && (is_spatial || measures_distance(brain));
    if (needed || brain->adverts || is_spatial)
        brain->dimensions = compiler->def->position[2] ? 3 : 2;
    brain->input_count = brain->declared_inputs + 2 * brain->dimensions;
    for (uint32_t d = 0; d < brain->dimensions; d++) {
        ut_brain_input input = {.name = ut_take_string(&brain->arena, compiler->def->position[d]),
                                .uses = needed};
        for (input.of = UT_OF_AGENT; input.of <= UT_OF_TARGET; input.of++)
            compiler->inputs[ut_coordinate(brain, d, input.of)] = input;
    }
    return !brain->arena.failed;
}

static bool compile_columns(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    uint32_t *columns = ut_take(&brain->arena, brain->input_count, sizeof *columns);
    for (uint32_t i = 0; columns && i < brain->input_count; i++) {
        ut_brain_input *input = &compiler->inputs[i];
        bool of_agent = input->kind == UT_INPUT_HOST && input->of == UT_OF_AGENT;
        input->column = of_agent ? brain->column_count++ : UT_NONE;
        if (of_agent)
            columns[input->column] = i;
    }
    brain->column_inputs = columns;
    brain->axes =
        ut_take_copy(&brain->arena, compiler->axes, brain->axis_count, sizeof *brain->axes);
    return !brain->arena.failed;
}

void ut_compile_settings(ut_compiler *compiler, const ut_brain_def *def, ut_brain *compiled) {
    compiled->features = ut_features_of(def);
    UT_BRAIN_OPTIONS(UT_COMPILE_OPTION)
    UT_BRAIN_VARYING(UT_COMPILE_VARYING)
    UT_SELECTOR_OPTIONS(UT_COMPILE_OPTION)
}

static bool compile(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    size_t names = (size_t)compiler->def->input_count + brain->goal_count + brain->action_count;
    ut_action *actions = ut_take(&brain->arena, brain->action_count, sizeof *actions);
    const ut_action **listed = ut_take(&brain->arena, brain->action_count, sizeof(ut_action *));
    brain->actions = listed;
    if (!actions || !listed ||
        !ut_memo_reserve(&brain->names, &brain->arena, (uint32_t)names + 1) ||
        !compile_inputs(compiler) || !compile_goals(compiler) || !ut_compile_groups(compiler))
        return false;
    ut_compile_settings(compiler, compiler->def, brain);
    if (!ut_compile_facts(compiler))
        return false;
    if (brain->adverts && brain->travel != UT_NONE)
        compiler->inputs[brain->travel].uses++;
    for (uint32_t i = 0; i < brain->action_count; i++) {
        listed[i] = &actions[i];
        if (!ut_compile_action(compiler, i, &actions[i]))
            return false;
    }
    ut_complete_groups(compiler);
    return compile_lists(compiler, actions) && compile_position(compiler) &&
           (compiler->space_count == 0 || ut_compile_space(compiler)) &&
           compile_columns(compiler) && ut_compile_rules(compiler) && ut_complete_brain(compiler);
}

static ut_brain *new_brain(const ut_brain_def *def, ut_allocator allocator) {
    ut_arena arena = {.allocator = allocator};
    ut_brain *brain = ut_take(&arena, 1, sizeof *brain);
    if (brain)
        *brain = (ut_brain){
            .arena = arena,
            .kernels = ut_kernels_chosen(),
            .light_kernels = ut_kernels_for_light_work(),
            .action_count = def->action_count,
            .aggregate = def->aggregate,
            .select = def->select,
            .group_count = def->group_count,
            .goal_count = def->goal_count,
            .strategy = def->strategy,
            .travel = def->travel,
            .targeted = def->adverts,
        };
    return brain;
}

ut_status ut_brain_compile(const ut_brain_def *def, const ut_allocator *allocator, ut_brain **brain,
                           ut_error *error) {
    if (brain)
        *brain = NULL;
    if (!def || !brain)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_brain_create: def and brain must not be NULL");
    if (!ut_kernels_chosen())
        return ut_fail(error, UT_BAD_ARGUMENT, UT_NO_KERNELS);
    ut_arena spare = {.allocator = ut_allocator_or_default(allocator)};
    ut_status status = ut_check_brain(def, &spare, &def, error);
    if (status == UT_OK) {
        ut_compiler compiler = {
            .def = def, .brain = new_brain(def, spare.allocator), .spare = &spare};
        if (compiler.brain && compile(&compiler)) {
            *brain = compiler.brain;
        } else {
            ut_brain_destroy(compiler.brain);
            status = ut_out_of_memory(error);
        }
    }
    ut_arena_free(&spare);
    return status;
}

void ut_brain_destroy(ut_brain *brain) {
    if (brain)
        ut_arena_free(&brain->arena);
}

const char *ut_action_name(const ut_brain *brain, uint32_t action) {
    return brain && action < brain->action_count ? brain->actions[action]->name : NULL;
}

uint32_t ut_find_action(const ut_brain *brain, const char *name) {
    return brain && name ? ut_brain_find(brain, UT_NAME_ACTION, ut_name_key(name)) : UT_NONE;
}
