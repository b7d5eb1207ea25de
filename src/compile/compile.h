/* What the parts of the compiler share. Each returns false if memory ran out. */
#ifndef UT_COMPILE_COMPILE_H
#define UT_COMPILE_COMPILE_H

#include "compile/brain.h"

typedef struct ut_compiler {
    const ut_brain_def *def; /* From ut_flat_def. */
    ut_brain *brain;
    bool has_new_terms; /* Of a variant: not all are its base's. */
    ut_arena *spare;    /* For what does not outlast compiling. */
    ut_brain_input *inputs;
    ut_group *groups;
    ut_axis *axes; /* In `spare`, until they are all known. */
    uint32_t axis_capacity;
    ut_memo shared;   /* Axes and segments that have been made. */
    double goal_cost; /* Of the costliest goal. */
    const char **lists;
    uint32_t *list_uses;
    uint32_t space_count; /* From ut_count_spaces. */
    bool finds_paths;     /* The action in hand has used such an input of its targets. */
} ut_compiler;

/* Counts a use of an operand's input, and returns the operand. */
static inline ut_operand ut_use(ut_compiler *compiler, ut_operand operand) {
    if (!ut_is_constant(operand)) {
        ut_brain_input *input = &compiler->inputs[operand.input];
        input->uses++;
        compiler->finds_paths |= input->kind == UT_INPUT_PATH && ut_needs_target(input->of);
    }
    return operand;
}

/* Copies a row's option from `def` to `compiled`. */
#define UT_COMPILE_OPTION(field, type, ...) compiled->field = UT_COMPILE_##type(def->field);
#define UT_COMPILE_ut_operand(value) ut_use(compiler, value)
#define UT_COMPILE_float(value) ut_amount(value)
#define UT_COMPILE_double(value) (value)
#define UT_COMPILE_uint32_t(value) (value)
#define UT_COMPILE_bool(value) (value)

/* Compiles a row of UT_ACTION_VARYING or the like, once `compiled` has the plain number. */
#define UT_COMPILE_VARYING(field, stand_in, ...)                                                   \
    compiled->varies.field =                                                                       \
        ut_use(compiler, ut_from_input(ut_referred(def->field##_input))).input;                    \
    if (compiled->varies.field != UT_NONE)                                                         \
        compiled->field = _Generic(compiled->field, float                                          \
                                   : (float)(stand_in), default                                    \
                                   : (stand_in));

/* Enters a name in the brain's `names`, and returns the brain's copy of it. */
const char *ut_compile_name(ut_brain *brain, ut_name_kind kind, const char *name, uint32_t index);

/* An array for the brain, made from a draft that has no padding. If the base has one `like` it, of
 * that size and with the same bytes, it is that one. NULL if memory ran out. */
static inline const void *ut_keep_array(ut_compiler *compiler, const void *draft, size_t size,
                                        const void *like) {
    return like && memcmp(draft, like, size) == 0
               ? like
               : ut_take_copy(&compiler->brain->arena, draft, 1, size);
}

/* ---- The constants, which a variant may change ---- */

/* The brain's features, its options and its selector's. */
void ut_compile_settings(ut_compiler *compiler, const ut_brain_def *def, ut_brain *compiled);
void ut_compile_goal_options(ut_compiler *compiler, const ut_goal_def *def, ut_goal *compiled);
/* After those of its parent. */
void ut_compile_group_options(ut_compiler *compiler, const ut_group_def *def, ut_group *compiled);

/* Gives a brain that has its `order` its `members`. */
bool ut_compile_members(ut_compiler *compiler);

/* The most that an action of that weight can score, without momentum. */
float ut_score_bound(const ut_brain *brain, ut_operand weight);
/* An action's options, effects and bound. */
bool ut_compile_numbers(ut_compiler *compiler, const ut_action_def *def, ut_action *compiled);
/* Gives an action nodes like those that it has, with the definition's curves and weights. */
bool ut_vary_terms(ut_compiler *compiler, const ut_action_def *def, ut_action *action);
/* Works out all that follows from the brain's actions together. */
bool ut_complete_brain(ut_compiler *compiler);

/* ---- The shape, which it shares ---- */

/* Before the actions, whose steps complete them. */
bool ut_compile_groups(ut_compiler *compiler);

/* The action at that index of the definition, but for its `list`. */
bool ut_compile_action(ut_compiler *compiler, uint32_t index, ut_action *action);

/* After the actions. */
void ut_complete_groups(ut_compiler *compiler);

/* Of the group that an action or a group is in; or UT_NONE. */
uint32_t ut_group_index(const ut_compiler *compiler, const ut_action_def *member);

/* Before the actions: the facts that `def` maps. */
bool ut_compile_facts(ut_compiler *compiler);

/* An action's `conditions`, and the other facts that it needs. */
bool ut_compile_conditions(ut_compiler *compiler, const ut_action_def *def, ut_action *action);

/* After the actions. */
bool ut_compile_rules(ut_compiler *compiler);

/* Counts a use of a list, and returns its index. */
uint32_t ut_use_list(ut_compiler *compiler, const char *name);

/* How many of a definition's inputs and lists have a ut_space_def. */
uint32_t ut_count_spaces(const ut_brain_def *def);

/* The most inputs that one of those adds: two objects and a facing. */
enum { UT_INPUTS_PER_SPACE = 5 };

/* For a brain that has any, once it has its coordinates and its actions' lists. */
bool ut_compile_space(ut_compiler *compiler);

/* The axis of an input over a term's range, or its own for NULL; UT_NONE if memory ran out. */
uint32_t ut_compile_axis(ut_compiler *compiler, uint32_t input, const ut_term_def *term);

/* Gives an action its nodes and its fold. */
bool ut_compile_terms(ut_compiler *compiler, const ut_action_def *def, ut_action *action);

/* Gives an action that is otherwise complete its steps and `agent_nodes`. */
bool ut_compile_steps(ut_compiler *compiler, const ut_action_def *def, ut_action *action);

/* Gives a brain that is otherwise complete an eager layout, if it can have one. */
bool ut_compile_eager_layout(ut_compiler *compiler);

#endif
