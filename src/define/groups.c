#include "base/strict.h"

#include "define/groups.h"

#include "base/assert.h"

#include <string.h>

#define NOTE_DECLARER(field, is_own)                                                               \
    declarers.field = !declarers.field && (is_own) ? def : declarers.field;
#define NOTE_VARYING_DECLARER(field, is_own)                                                       \
    NOTE_DECLARER(field, (is_own) || ut_refers(def->field##_input))

ut_declarers ut_declarers_of(const ut_action_def *action) {
    ut_declarers declarers = {0};
    for (const ut_action_def *def = action; def; def = def->group) {
        UT_INHERITED_OPTIONS(NOTE_DECLARER, NOTE_VARYING_DECLARER)
    }
    return declarers;
}

uint32_t ut_nesting_of(const ut_action_def *action, const ut_action_def **nesting) {
    const uint32_t outer = action->group ? ut_nesting_of(action->group, nesting) : 0;
    UT_ASSERT(outer < UT_DEEPEST_NESTING);
    nesting[outer] = action;
    return outer + 1;
}

bool ut_has_weight_product(const ut_action_def *action) {
    bool varies = !ut_is_constant(action->weight), is_multiplied = false;
    for (const ut_group_def *group = action->group; group; group = group->group) {
        varies = varies || !ut_is_constant(group->weight);
        is_multiplied = is_multiplied || !ut_is_number(group->weight, 1);
    }
    return varies && is_multiplied;
}

static double product_of_weights(const ut_action_def *def) {
    return ut_times_weight(def->group ? product_of_weights(def->group) : 1, def->weight.value);
}

#define INHERIT(field, is_own) flat.field = (declarers.field ? declarers.field : action)->field;
#define INHERIT_VARYING(field, is_own)                                                             \
    INHERIT(field, is_own)                                                                         \
    flat.field##_input = (declarers.field ? declarers.field : action)->field##_input;

static ut_action_def with_inherited_options(const ut_action_def *action) {
    ut_action_def flat = *action;
    if (action->group) {
        const ut_declarers declarers = ut_declarers_of(action);
        UT_INHERITED_OPTIONS(INHERIT, INHERIT_VARYING)
        if (ut_is_constant(action->weight) && !ut_has_weight_product(action)) {
            const double product = product_of_weights(action);
            flat.weight.value = product < UT_MAX_NUMBER ? product : UT_MAX_NUMBER;
        }
    }
    flat.capacity = flat.claim ? flat.capacity : ut_number(1);
    flat.cost = flat.has_cost ? flat.cost : ut_number(1);
    return flat;
}

static void *prepend(ut_arena *arena, const void *first, uint32_t first_count, const void *rest,
                     uint32_t *count, size_t size) {
    char *joined = ut_take(arena, (size_t)first_count + *count, size);
    if (joined && first_count > 0)
        memcpy(joined, first, first_count * size);
    if (joined && *count > 0)
        memcpy(joined + first_count * size, rest, *count * size);
    *count = joined ? first_count + *count : 0;
    return joined;
}

#define JOIN(items, count)                                                                         \
    if (group->count > 0)                                                                          \
        flat.items = prepend(arena, group->items, group->count, flat.items, &flat.count,           \
                             sizeof *flat.items);

ut_action_def ut_flat_action(const ut_action_def *action, ut_arena *arena) {
    ut_action_def flat = with_inherited_options(action);
    for (const ut_group_def *group = action->group; group; group = group->group) {
        JOIN(terms, term_count)
        JOIN(when, when_count)
        JOIN(filter, filter_count)
    }
    return flat;
}

const ut_brain_def *ut_flat_def(const ut_brain_def *def, ut_arena *arena) {
    ut_brain_def *flat = ut_take_copy(arena, def, 1, sizeof *def);
    ut_action_def *actions = ut_take(arena, def->action_count, sizeof *actions);
    if (!flat || !actions)
        return NULL;
    for (uint32_t i = 0; i < def->action_count; i++)
        actions[i] = ut_flat_action(&def->actions[i], arena);
    flat->actions = actions;
    return arena->failed ? NULL : flat;
}
