/* Turns a checked definition into a brain. */
#include "base/strict.h"

#include "compile/compile.h"

#include "base/hash.h"
#include "base/sort.h"
#include "compile/create.h"
#include "compile/eager.h"
#include "define/check.h"
#include "define/groups.h"

/* Blocks are smaller where each agent needs much memory: in a huge brain, or where something is
 * kept for every pair of an agent and a target. */
enum { HUGE_BRAIN = 4096, LONG_SHORTLIST = 256, SMALL_BLOCK = 32 };

/* Copies a row's option from `def` to `compiled`. */
#define COMPILE_OPTION(field, type, ...) compiled->field = COMPILE_##type(def->field);
#define COMPILE_ut_operand(value) ut_use(compiler, value)
#define COMPILE_float(value) ut_amount(value)
#define COMPILE_double(value) (value)
#define COMPILE_uint32_t(value) (value)
#define COMPILE_bool(value) (value)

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
    UT_GOAL_OPTIONS(COMPILE_OPTION)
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

static bool compile_effects(ut_compiler *compiler, const ut_action_def *def, ut_action *action) {
    ut_action_effect *effects =
        ut_take(&compiler->brain->arena, def->effect_count, sizeof *effects);
    action->effects = effects;
    action->effect_count = def->effect_count;
    action->has_effects = def->effects != NULL;
    action->constant_effects = true;
    for (uint32_t i = 0; effects && def->effects && i < def->effect_count; i++) {
        effects[i].goal = ut_name_key(def->effects[i].goal);
        effects[i].amount = ut_use(compiler, def->effects[i].amount);
        action->constant_effects = action->constant_effects && ut_is_constant(effects[i].amount);
    }
    return effects != NULL;
}

/* Pruning opts in like any fast path: these are the features with which a score is known to be at
 * most its weight, plus momentum. With any other, no action has a bound and none is pruned. */
float ut_score_bound(const ut_brain *brain, ut_operand weight) {
    const uint64_t bounded =
        UT_LAZY_FEATURES | UT_HAS(targets) | UT_HAS(filter) | UT_HAS(within) | UT_HAS(nearest) |
        UT_HAS(claim) | UT_HAS(capacity) | UT_HAS(adverts) | UT_HAS(offered) | UT_HAS(goals) |
        UT_HAS(goal_rate) | UT_HAS(goal_weight) | UT_HAS(goal_power) | UT_HAS(discontent) |
        UT_HAS(effects) | UT_HAS(strategy_overall) | UT_HAS(strategy_urgent) |
        UT_HAS(select_weighted) | UT_HAS(select_softmax) | UT_HAS(select_custom) |
        UT_HAS(per_action) | UT_HAS(target_range) | UT_HAS(around) | UT_HAS(needs) | UT_HAS(gives) |
        UT_HAS(means) | UT_HAS(cost);
    const uint64_t any_input = UINT64_MAX; /* Each goes through a curve. */
    if (!ut_has_only(brain->features, (ut_features){bounded, bounded, any_input}))
        return UT_UNBOUNDED;
    return ut_amount(ut_is_constant(weight) ? weight.value : UT_MAX_NUMBER);
}

static bool compile_weight_product(ut_compiler *compiler, const ut_action_def *def,
                                   ut_action *action) {
    const ut_action_def *chain[UT_LONGEST_CHAIN];
    action->weight_count = ut_has_weight_product(def) ? ut_chain_of(def, chain) : 0;
    if (action->weight_count == 0)
        return true;
    ut_operand *weights = ut_take(&compiler->brain->arena, action->weight_count, sizeof *weights);
    for (uint32_t i = 0; weights && i < action->weight_count; i++) {
        weights[i] = ut_use(compiler, chain[i]->weight);
        action->weight = ut_is_constant(weights[i]) ? action->weight : weights[i];
    }
    action->weights = weights;
    return weights != NULL;
}

/* Like any fast path it names the features that it allows. */
static bool is_bare(const ut_compiler *compiler, const ut_action_def *def) {
    const uint64_t harmless = UT_HAS(needs) | UT_HAS(gives) | UT_HAS(means) | UT_HAS(cost) |
                              UT_HAS(duration) | UT_HAS(commit) | UT_HAS(resume);
    return def->term_count == 0 && !def->group && !compiler->def->offered &&
           ut_has_only(ut_features_of_action(def), (ut_features){harmless, harmless, 0});
}

bool ut_compile_numbers(ut_compiler *compiler, const ut_action_def *def, ut_action *compiled) {
    UT_ACTION_OPTIONS(COMPILE_OPTION)
    UT_ACTION_VARYING(UT_COMPILE_VARYING)
    compiled->is_bare = def->give_count > 0 && is_bare(compiler, def);
    compiled->costs_duration = def->timed && !def->has_cost;
    if (!compile_weight_product(compiler, def, compiled))
        return false;
    compiled->bound = ut_score_bound(compiler->brain, compiled->weight);
    return compile_effects(compiler, def, compiled);
}

static bool compile_action(ut_compiler *compiler, uint32_t index, ut_action *action) {
    const ut_action_def *def = &compiler->def->actions[index];
    ut_brain *brain = compiler->brain;
    *action = (ut_action){
        .name = ut_compile_name(brain, UT_NAME_ACTION, def->name, index),
        .key = ut_name_key(def->name),
        .targeted = def->targets || brain->offered,
        .group = ut_group_index(compiler, def),
        .list = UT_NONE,
        .timed = def->timed,
        .claim = def->claim ? ut_take_string(&brain->arena, def->claim) : NULL,
        .claim_key = def->claim ? ut_name_key(def->claim) : 0,
    };
    compiler->finds_paths = false;
    if (!ut_compile_numbers(compiler, def, action) || !ut_compile_conditions(compiler, def, action))
        return false;
    brain->targeted = brain->targeted || action->targeted;
    brain->claims = brain->claims || def->claim;
    brain->scored_count += !def->fallback && !def->means;
    brain->fallback_count += def->fallback;
    if (brain->goal_count > 0 || action->is_step)
        ut_use(compiler, action->duration); /* By a forecast or a plan, and again by a world. */
    if (action->targeted && brain->travel != UT_NONE)
        compiler->inputs[brain->travel].uses += 1 + (brain->goal_count > 0 && action->is_step);
    if (!ut_compile_terms(compiler, def, action) || !ut_compile_steps(compiler, def, action))
        return false;
    action->finds_paths = compiler->finds_paths;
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

typedef struct numbered_action {
    const ut_action *action;
    uint32_t number;
} numbered_action;

static bool is_ordered_sooner(const void *left, const void *right) {
    const ut_action *a = ((const numbered_action *)left)->action,
                    *b = ((const numbered_action *)right)->action;
    if (a->means || b->means)
        return !a->means;
    if (a->fallback || b->fallback)
        return !a->fallback;
    return ut_is_scored_sooner(a, b);
}

static bool compile_order(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    const uint32_t count = brain->action_count;
    numbered_action *sorted = ut_take(compiler->spare, count, sizeof *sorted);
    uint32_t *order = ut_take(compiler->spare, count, sizeof *order);
    if (!sorted || !order)
        return false;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (numbered_action){brain->actions[i], i};
    if (!ut_sort(compiler->spare, sorted, count, sizeof *sorted, is_ordered_sooner))
        return false;
    for (uint32_t i = 0; i < count; i++)
        order[i] = sorted[i].number;
    brain->order = ut_keep_array(compiler, order, count * sizeof *order, brain->order);
    return brain->order != NULL;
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

static uint32_t choose_block_size(const ut_brain *brain) {
    const uint32_t kept = ut_longest_shortlist(brain);
    bool small = brain->column_count + brain->axis_count > HUGE_BRAIN ||
                 (brain->targeted && (kept == 0 || kept > LONG_SHORTLIST));
    for (uint32_t i = 0; i < brain->action_count; i++)
        small = small || brain->actions[i]->node_count > HUGE_BRAIN;
    for (const ut_brain_input *in = brain->inputs; in < brain->inputs + brain->input_count; in++)
        small = small || (brain->targeted && in->kind == UT_INPUT_HOST && in->of == UT_OF_PAIR &&
                          in->uses > 1);
    return small ? SMALL_BLOCK : UT_BLOCK;
}

static bool is_large(const ut_brain *brain) {
    bool large = brain->input_count > UT_SINGLE_INPUTS || brain->group_count > UT_SINGLE_GROUPS ||
                 brain->shared_score_count > UT_SINGLE_NODES ||
                 (brain->group_count > 0 && ut_order_words(brain) > UT_SINGLE_ORDER_WORDS);
    for (uint32_t i = 0; i < brain->action_count; i++)
        large = large || brain->actions[i]->node_count > UT_SINGLE_NODES;
    return large;
}

static float find_most_momentum(const ut_brain *brain) {
    float most = brain->adverts ? brain->momentum : 0;
    for (uint32_t i = 0; i < brain->action_count; i++) {
        const float momentum = ut_group_momentum_of(brain, brain->actions[i]) +
                               ut_momentum_of(brain, brain->actions[i]);
        most = momentum > most ? momentum : most;
    }
    return most;
}

static bool has_agent_numbers(ut_features features) {
    const uint64_t varying = UT_HAS(cutoff) | UT_HAS(brain_cutoff) | UT_HAS(momentum) |
                             UT_HAS(brain_momentum) | UT_HAS(within);
    return (features.varying & varying) != 0 ||
           (features.used & (UT_HAS(fade) | UT_HAS(brain_fade) | UT_HAS(group_momentum))) != 0;
}

bool ut_complete_brain(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    brain->most_momentum = find_most_momentum(brain);
    brain->has_agent_numbers = has_agent_numbers(brain->features);
    brain->block_size = choose_block_size(brain);
    brain->features.used |= is_large(brain) ? UT_HAS(large) : 0;
    return compile_order(compiler) && ut_compile_members(compiler) &&
           ut_compile_eager_layout(compiler);
}

void ut_compile_settings(ut_compiler *compiler, const ut_brain_def *def, ut_brain *compiled) {
    compiled->features = ut_features_of(def);
    UT_BRAIN_OPTIONS(COMPILE_OPTION)
    UT_BRAIN_VARYING(UT_COMPILE_VARYING)
    UT_SELECTOR_OPTIONS(COMPILE_OPTION)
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
        if (!compile_action(compiler, i, &actions[i]))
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
