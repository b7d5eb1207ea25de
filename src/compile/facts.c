/* Compiles facts, and what actions need and give. */
#include "compile/compile.h"

#include "base/hash.h"

static bool compile_fact(ut_compiler *compiler, const char *name, uint32_t input) {
    const uint32_t axis = ut_compile_axis(compiler, input, NULL);
    compiler->inputs[input].is_fact = true;
    return axis != UT_NONE && ut_compile_name(compiler->brain, UT_NAME_FACT, name, axis);
}

bool ut_compile_facts(ut_compiler *compiler) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < compiler->def->fact_count; i++)
        ok = compile_fact(compiler, compiler->def->facts[i].name, compiler->def->facts[i].input);
    return ok;
}

static const ut_keyed_condition *key_conditions(ut_arena *arena, const ut_condition *given,
                                                uint32_t count) {
    ut_keyed_condition *keyed = ut_take(arena, count, sizeof *keyed);
    for (uint32_t i = 0; keyed && i < count; i++)
        keyed[i] = (ut_keyed_condition){{ut_take_string(arena, given[i].fact), given[i].value},
                                        ut_name_key(given[i].fact)};
    return keyed;
}

bool ut_compile_conditions(ut_compiler *compiler, const ut_action_def *def, ut_action *action) {
    ut_brain *brain = compiler->brain;
    if (def->need_count == 0 && def->give_count == 0)
        return true;
    ut_conditions conditions = {.need_count = def->need_count, .give_count = def->give_count};
    conditions.needs = key_conditions(&brain->arena, def->needs, def->need_count);
    conditions.gives = key_conditions(&brain->arena, def->gives, def->give_count);
    action->conditions = ut_take_copy(&brain->arena, &conditions, 1, sizeof conditions);
    action->is_purpose = def->need_count > 0 && !def->means;
    action->is_step = def->give_count > 0;
    brain->scores_twice |= action->is_step && !def->means;
    bool ok = !brain->arena.failed;
    for (uint32_t i = 0; ok && i < def->need_count; i++) {
        const uint64_t key = conditions.needs[i].key;
        ok = ut_brain_find(brain, UT_NAME_FACT, key) != UT_NONE ||
             compile_fact(compiler, def->needs[i].fact, ut_brain_find(brain, UT_NAME_INPUT, key));
    }
    return ok;
}

bool ut_compile_rules(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    if (!(brain->features.used & (UT_HAS(needs) | UT_HAS(gives))) || brain->offered)
        return true;
    const ut_conditions **all = ut_take(compiler->spare, brain->action_count, sizeof(void *));
    for (uint32_t i = 0; all && i < brain->action_count; i++)
        all[i] = brain->actions[i]->conditions;
    brain->rules =
        all ? ut_make_rules(all, brain->action_count, &brain->arena, compiler->spare) : NULL;
    return brain->rules != NULL;
}
