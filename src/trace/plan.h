/* The parts of a whole definition, as JSON. Each puts one value. */
#ifndef UT_TRACE_PLAN_H
#define UT_TRACE_PLAN_H

#include "trace/definition.h"

void ut_put_plan(ut_text *text, ut_subject subject, ut_source_numbers *numbers);
void ut_put_plan_inputs(ut_text *text, const ut_sources *sources, ut_source_numbers *numbers);
void ut_put_plan_action(ut_text *text, const ut_brain *brain, const ut_action_def *action);

/* Puts a member. */
void ut_put_operand(ut_text *text, const char *key, ut_operand operand);

/* What a trace calls the kind of an input or a coordinate. */
const char *ut_kind_in_trace(const ut_sources *sources, uint32_t input);

#endif
