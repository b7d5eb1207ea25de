#include "test_brain.h"

ut_brain_def make_brain_def(const ut_input_def *inputs, uint32_t input_count,
                            const ut_action_def *actions, uint32_t action_count) {
    ut_brain_def def = ut_default_brain_def();
    def.inputs = inputs;
    def.input_count = input_count;
    def.actions = actions;
    def.action_count = action_count;
    return def;
}

ut_action_def make_action(const char *name, const ut_term_def *terms, uint32_t count) {
    ut_action_def action = ut_default_action_def(name);
    action.terms = terms;
    action.term_count = count;
    return action;
}

ut_term_def make_term(uint32_t input) {
    return ut_consider(input, ut_default_curve(UT_LINEAR));
}

test_brain test_brain_open(const ut_brain_def *def) {
    test_brain self;
    ut_error error;
    ASSERT_OK(ut_brain_create(def, NULL, &self.brain, &error));
    ASSERT_OK(ut_sources_create(self.brain, &self.sources, &error));
    ASSERT_OK(ut_scratch_create(NULL, &self.scratch, &error));
    return self;
}

void test_brain_bind(const test_brain *self, const char *name, const float *values,
                     uint32_t count) {
    ut_error error;
    ASSERT_OK(
        ut_bind(self->sources, name, ut_column(UT_FLOAT, values, sizeof *values, count), &error));
}

ut_choice test_brain_decide(const test_brain *self, ut_entity agent) {
    ut_query query = ut_agents(agent, 1);
    ut_choice choice;
    ut_error error;
    ASSERT_OK(ut_decide(self->sources, self->scratch, &query, &choice, &error));
    return choice;
}

void test_brain_close(test_brain *self) {
    ut_scratch_destroy(self->scratch);
    ut_sources_destroy(self->sources);
    ut_brain_destroy(self->brain);
}
