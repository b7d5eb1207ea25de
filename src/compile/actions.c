/* Compiles one action. */
#include "base/strict.h"

#include "base/hash.h"
#include "compile/compile.h"
#include "compile/eager.h"
#include "define/groups.h"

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
    const ut_action_def *nesting[UT_DEEPEST_NESTING];
    action->weight_count = ut_has_weight_product(def) ? ut_nesting_of(def, nesting) : 0;
    if (action->weight_count == 0)
        return true;
    ut_operand *weights = ut_take(&compiler->brain->arena, action->weight_count, sizeof *weights);
    for (uint32_t i = 0; weights && i < action->weight_count; i++) {
        weights[i] = ut_use(compiler, nesting[i]->weight);
        action->weight = ut_is_constant(weights[i]) ? action->weight : weights[i];
    }
    action->weights = weights;
    return weights != NULL;
}

/* Like any fast path it names the features that it allows. */
static bool is_unconditional(const ut_compiler *compiler, const ut_action_def *def) {
    const uint64_t harmless = UT_HAS(needs) | UT_HAS(gives) | UT_HAS(means) | UT_HAS(cost) |
                              UT_HAS(duration) | UT_HAS(commit) | UT_HAS(resume);
    return def->term_count == 0 && !def->group && !compiler->def->offered &&
           ut_has_only(ut_features_of_action(def), (ut_features){harmless, harmless, 0});
}

bool ut_compile_numbers(ut_compiler *compiler, const ut_action_def *def, ut_action *compiled) {
    UT_ACTION_OPTIONS(UT_COMPILE_OPTION)
    UT_ACTION_VARYING(UT_COMPILE_VARYING)
    compiled->is_unconditional = def->give_count > 0 && is_unconditional(compiler, def);
    compiled->costs_duration = def->timed && !def->has_cost;
    if (!compile_weight_product(compiler, def, compiled))
        return false;
    compiled->bound = ut_score_bound(compiler->brain, compiled->weight);
    return compile_effects(compiler, def, compiled);
}

bool ut_compile_action(ut_compiler *compiler, uint32_t index, ut_action *action) {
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
