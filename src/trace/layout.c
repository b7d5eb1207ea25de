#include "trace/layout.h"

#include <string.h>

size_t ut_layout_size(const ut_layout_def *def) {
    return sizeof(ut_layout) + def->slot_count * sizeof(ut_slot) +
           (2 * (size_t)def->input_count + def->action_count) * sizeof(uint32_t) + def->input_count;
}

static void list_slots(const ut_layout_def *def, bool per_target, ut_slot_list *list) {
    for (const ut_slot *slot = def->slots; slot < def->slots + def->slot_count; slot++) {
        if (slot->per_target == per_target) {
            list->places[slot->input] = list->count;
            list->slots[list->count++] = *slot;
        }
    }
}

ut_layout *ut_make_layout(const ut_layout_def *def, void *block) {
    ut_layout *layout = block;
    ut_slot *slots = (void *)(layout + 1);
    uint32_t *places = (void *)(slots + def->slot_count);
    const size_t inputs = def->input_count, place_count = 2 * inputs + def->action_count;
    memset(places, 0xFF, place_count * sizeof *places);
    *layout = (ut_layout){.number = def->number,
                          .action_count = def->action_count,
                          .inputs = {.slots = slots, .places = places},
                          .first_places = places + 2 * inputs,
                          .types = memset(places + place_count, UT_TYPE_UNKNOWN, inputs)};
    list_slots(def, false, &layout->inputs);
    layout->target_inputs = (ut_slot_list){slots + layout->inputs.count, 0, places + inputs};
    list_slots(def, true, &layout->target_inputs);
    for (uint32_t place = layout->inputs.count; place-- > 0;)
        if (slots[place].action != UT_NONE)
            layout->first_places[slots[place].action] = place;
    return layout;
}

uint32_t ut_place_of_input(const ut_layout *layout, uint32_t action, uint32_t input) {
    const ut_slot_list *list = &layout->inputs;
    uint32_t place = list->places[input];
    if (place == UT_NONE || list->slots[place].action == UT_NONE)
        return place;
    if (action >= layout->action_count)
        return UT_NONE;
    for (place = layout->first_places[action]; place < list->count; place++)
        if (list->slots[place].input == input && list->slots[place].action == action)
            return place;
    return UT_NONE;
}
