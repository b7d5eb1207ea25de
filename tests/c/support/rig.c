#include "rig.h"

ut_brain_def rig_def(const ut_input_def *inputs, uint32_t input_count, const ut_action_def *actions,
                     uint32_t action_count) {
    ut_brain_def def = ut_default_brain_def();
    def.inputs = inputs;
    def.input_count = input_count;
    def.actions = actions;
    def.action_count = action_count;
    return def;
}

ut_action_def rig_action(const char *name, const ut_term_def *terms, uint32_t count) {
    ut_action_def action = ut_default_action_def(name);
    action.terms = terms;
    action.term_count = count;
    return action;
}

ut_term_def rig_term(uint32_t input) {
    return ut_consider(input, ut_default_curve(UT_LINEAR));
}

rig rig_open(const ut_brain_def *def) {
    rig self;
    ut_error error;
    ASSERT_OK(ut_brain_create(def, NULL, &self.brain, &error));
    ASSERT_OK(ut_sources_create(self.brain, &self.sources, &error));
    ASSERT_OK(ut_scratch_create(NULL, &self.scratch, &error));
    return self;
}

void rig_bind(const rig *self, const char *name, const float *values, uint32_t count) {
    ut_error error;
    ASSERT_OK(
        ut_bind(self->sources, name, ut_column(UT_FLOAT, values, sizeof *values, count), &error));
}

ut_choice rig_decide(const rig *self, ut_entity agent) {
    ut_query query = ut_agents(agent, 1);
    ut_choice choice;
    ut_error error;
    ASSERT_OK(ut_decide(self->sources, self->scratch, &query, &choice, &error));
    return choice;
}

void rig_close(rig *self) {
    ut_scratch_destroy(self->scratch);
    ut_sources_destroy(self->sources);
    ut_brain_destroy(self->brain);
}
