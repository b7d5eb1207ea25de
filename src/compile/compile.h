/* What the parts of the compiler share. Each returns false if memory ran out. */
#ifndef UT_COMPILE_COMPILE_H
#define UT_COMPILE_COMPILE_H

#include "compile/brain.h"

typedef struct ut_compiler {
    const ut_brain_def *def;
    ut_brain *brain;
    ut_arena *spare; /* For what does not outlast compiling. */
    ut_brain_input *inputs;
    ut_axis *axes; /* In `spare`, until they are all known. */
    uint32_t axis_capacity;
    ut_memo shared;   /* Axes and segments that have been made. */
    double goal_cost; /* Of the dearest goal. */
} ut_compiler;

/* Counts a use of an operand's input, and returns the operand. */
static inline ut_operand ut_use(ut_compiler *compiler, ut_operand operand) {
    if (!ut_is_constant(operand))
        compiler->inputs[operand.input].uses++;
    return operand;
}

/* The axis of an input over a term's range, or its own for NULL; UT_NONE if memory ran out. */
uint32_t ut_compile_axis(ut_compiler *compiler, uint32_t input, const ut_term_def *term);

/* Gives an action its nodes and its fold. */
bool ut_compile_terms(ut_compiler *compiler, const ut_action_def *def, ut_action *action);

/* Gives an action that is otherwise complete its steps and `agent_nodes`. */
bool ut_compile_steps(ut_compiler *compiler, const ut_action_def *def, ut_action *action);

/* Gives a brain that is otherwise complete an eager layout, if it can have one. */
bool ut_compile_eager_layout(ut_compiler *compiler);

#endif
