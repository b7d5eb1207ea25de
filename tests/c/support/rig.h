/* A brain with its sources and a scratch, for tests that decide without a world. */
#ifndef TEST_RIG_H
#define TEST_RIG_H

#include "support.h"
#include "utility.h"

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

typedef struct rig {
    ut_brain *brain;
    ut_sources *sources;
    ut_scratch *scratch;
} rig;

/* A definition with the defaults and these arrays. */
ut_brain_def rig_def(const ut_input_def *inputs, uint32_t input_count, const ut_action_def *actions,
                     uint32_t action_count);

/* An action with these terms. */
ut_action_def rig_action(const char *name, const ut_term_def *terms, uint32_t count);

/* An input, unchanged. */
ut_term_def rig_term(uint32_t input);

/* These fail the test unless the call succeeds. */
rig rig_open(const ut_brain_def *def);
void rig_bind(const rig *self, const char *name, const float *values, uint32_t count);
ut_choice rig_decide(const rig *self, ut_entity agent);

void rig_close(rig *self);

#endif
