/* A slot is a place for one raw value in a decision's line. A layout is the slots of one brain or
 * advert, in the order in which its definition lists them. */
#ifndef UT_TRACE_LAYOUT_H
#define UT_TRACE_LAYOUT_H

#include "compile/brain.h"

typedef struct ut_slot {
    uint32_t input;  /* Among the declared inputs and then the coordinates. */
    uint32_t action; /* Of a `since` that each action asks about itself; else UT_NONE. */
    bool per_target;
} ut_slot;

/* Whether an input's slot is each target's, for an action that has targets. */
static inline bool ut_is_per_target(const ut_brain_input *input) {
    return ut_needs_target(input->of) && input->kind != UT_INPUT_RUNNING;
}

/* What an input has been seen to give. */
typedef enum ut_value_type { UT_TYPE_UNKNOWN, UT_TYPE_BOOLEAN, UT_TYPE_NUMBER } ut_value_type;

/* An advert counts as a brain whose one action is number 0. */
typedef struct ut_layout_def {
    uint32_t number; /* Of the definition, in its trace. */
    uint32_t input_count, action_count;
    const ut_slot *slots; /* Those that have an action are in the order of their actions. */
    uint32_t slot_count;
} ut_layout_def;

typedef struct ut_slot_list {
    ut_slot *slots;
    uint32_t count;
    uint32_t *places; /* By input: one of its slots, or UT_NONE. */
} ut_slot_list;

typedef struct ut_layout {
    uint32_t number, action_count;
    ut_slot_list inputs, target_inputs;
    uint32_t *first_places; /* By action: the first of `inputs` that has it, or UT_NONE. */
    uint8_t *types;         /* By input, a ut_value_type. */
} ut_layout;

/* A layout is one block of this size, with nothing else to free. */
size_t ut_layout_size(const ut_layout_def *def);
ut_layout *ut_make_layout(const ut_layout_def *def, void *block);

/* The place among `inputs` of what an action reads, or UT_NONE. Any past the last is an advert. */
uint32_t ut_place_of_input(const ut_layout *layout, uint32_t action, uint32_t input);

#endif
