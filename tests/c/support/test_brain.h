/* A brain with its sources and a scratch, for tests that decide without a world. */
#ifndef TEST_BRAIN_H
#define TEST_BRAIN_H

#include "support.h"
#include "utility.h"

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

typedef struct test_brain {
    ut_brain *brain;
    ut_sources *sources;
    ut_scratch *scratch;
} test_brain;

/* A definition with the defaults and these arrays. */
ut_brain_def make_brain_def(const ut_input_def *inputs, uint32_t input_count,
                            const ut_action_def *actions, uint32_t action_count);

/* An action with these terms. */
ut_action_def make_action(const char *name, const ut_term_def *terms, uint32_t count);

/* An input, unchanged. */
ut_term_def make_term(uint32_t input);

/* These fail the test unless the call succeeds. */
test_brain test_brain_open(const ut_brain_def *def);
void test_brain_bind(const test_brain *self, const char *name, const float *values, uint32_t count);
ut_choice test_brain_decide(const test_brain *self, ut_entity agent);

void test_brain_close(test_brain *self);

#endif
