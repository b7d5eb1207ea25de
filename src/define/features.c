#include "base/strict.h"

#include "define/features.h"

#include "define/groups.h"

const char *ut_feature_name(uint32_t value) {
#define UT_FEATURE(name) #name,
#define INPUT_FEATURE_NAME(value, name, of) ("input_" #name),
    static const char *const names[] = {UT_EACH_FEATURE UT_INPUT_KINDS(INPUT_FEATURE_NAME)};
#undef UT_FEATURE
    return value < sizeof names / sizeof *names ? names[value] : NULL;
}

static void note_if(ut_features *features, uint64_t feature, bool used) {
    features->used |= used ? feature : 0;
}

static void note_option(ut_features *features, uint64_t feature, ut_operand value,
                        ut_operand usual) {
    note_if(features, feature, !ut_is_number(value, usual.value));
    features->varying |= ut_is_constant(value) ? 0 : feature;
}

#define NOTE_OPTION(field, type, usual, rule, reach, feature)                                      \
    note_option(features, UT_HAS(feature), UT_AS_OPERAND(def->field), UT_AS_OPERAND(usual));

#define NOTE_VARYING(field, stand_in, reach, feature)                                              \
    note_option(features, UT_HAS(feature), ut_from_input(ut_referred(def->field##_input)),         \
                ut_number(0));
#define NOTE_SELECTOR(value, name) note_if(features, UT_HAS(select_##name), def->select == (value));
#define NOTE_STRATEGY(value, name)                                                                 \
    note_if(features, UT_HAS(strategy_##name), def->goal_count > 0 && def->strategy == (value));

static void note_range_end(ut_features *features, const ut_input_def *inputs, ut_operand end) {
    if (ut_is_constant(end))
        return;
    features->used |= UT_HAS(varying_range);
    note_if(features, UT_HAS(target_range), ut_needs_target(ut_input_domain(&inputs[end.input])));
}

static void note_input(ut_features *features, const ut_input_def *inputs, const ut_input_def *def) {
    features->inputs |= UINT64_C(1) << def->kind;
    note_range_end(features, inputs, def->lo);
    note_range_end(features, inputs, def->hi);
}

static void note_terms(ut_features *features, const ut_input_def *inputs, const ut_term_def *terms,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (ut_is_leaf(&terms[i])) {
            note_range_end(features, inputs, terms[i].lo);
            note_range_end(features, inputs, terms[i].hi);
        } else {
            features->used |= UT_HAS(nested_terms);
            note_terms(features, inputs, terms[i].terms, terms[i].term_count);
        }
    }
}

static void note_action(ut_features *features, const ut_action_def *def) {
    UT_ACTION_OPTIONS(NOTE_OPTION)
    UT_ACTION_VARYING(NOTE_VARYING)
    note_if(features, UT_HAS(duration), def->timed);
    note_if(features, UT_HAS(targets), def->targets != NULL);
    note_if(features, UT_HAS(when), def->when_count > 0);
    note_if(features, UT_HAS(filter), def->filter_count > 0);
    note_if(features, UT_HAS(claim), def->claim != NULL);
    note_if(features, UT_HAS(effects), def->effects != NULL);
    note_if(features, UT_HAS(needs), def->need_count > 0);
    note_if(features, UT_HAS(gives), def->give_count > 0);
    note_if(features, UT_HAS(cost), def->has_cost);
    note_if(features, UT_HAS(group_weight), ut_has_weight_product(def));
}

ut_features ut_features_of_action(const ut_action_def *def) {
    ut_features features = {0};
    note_action(&features, def);
    return features;
}

static void note_group(ut_features *features, const ut_group_def *def) {
    UT_GROUP_VARYING(NOTE_VARYING)
    features->used |= UT_HAS(groups);
    note_if(features, UT_HAS(group_momentum), def->momentum > 0);
    note_if(features, UT_HAS(group_cooldown), def->cooldown > 0);
}

static void note_goal(ut_features *features, const ut_goal_def *def) {
    UT_GOAL_OPTIONS(NOTE_OPTION)
    features->used |= UT_HAS(goals);
    note_if(features, UT_HAS(discontent), def->discontent != UT_NONE);
}

static void note_settings(ut_features *features, const ut_brain_def *def) {
    UT_BRAIN_OPTIONS(NOTE_OPTION)
    UT_BRAIN_VARYING(NOTE_VARYING)
    UT_SELECTOR_OPTIONS(NOTE_OPTION)
    UT_SELECTORS(NOTE_SELECTOR)
    UT_STRATEGIES(NOTE_STRATEGY)
    note_if(features, UT_HAS(travel), def->travel != UT_NONE);
    note_if(features, UT_HAS(around), def->around_count > 0);
}

ut_features ut_features_of(const ut_brain_def *def) {
    ut_features features = {0};
    note_settings(&features, def);
    for (uint32_t i = 0; i < def->input_count; i++)
        note_input(&features, def->inputs, &def->inputs[i]);
    for (uint32_t i = 0; i < def->goal_count; i++)
        note_goal(&features, &def->goals[i]);
    for (uint32_t i = 0; i < def->group_count; i++)
        note_group(&features, &def->groups[i]);
    for (uint32_t i = 0; i < def->action_count; i++) {
        note_action(&features, &def->actions[i]);
        note_terms(&features, def->inputs, def->actions[i].terms, def->actions[i].term_count);
    }
    return features;
}
