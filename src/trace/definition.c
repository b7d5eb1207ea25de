#include "base/strict.h"

#include "trace/plan.h"

#include "define/groups.h"
#include "define/params.h"
#include "fetch/fault.h"

static void put_slots(ut_text *text, ut_subject subject, const ut_layout_def *layout,
                      bool per_target) {
    uint32_t count;
    const ut_action_def *actions = ut_subject_actions(subject, &count);
    ut_open_member(text, per_target ? "target_inputs" : "inputs", "[");
    for (uint32_t i = 0; i < layout->slot_count; i++) {
        const ut_slot slot = layout->slots[i];
        const ut_brain_input *input = &subject.sources->brain->inputs[slot.input];
        if (slot.per_target != per_target)
            continue;
        ut_open_named(text, input->name);
        ut_put_name_member(text, "kind", ut_kind_in_trace(subject.sources, slot.input));
        ut_put_name_member(text, "of", ut_domain_name(input->of));
        ut_put_name_member(text, "action", slot.action < count ? actions[slot.action].name : NULL);
        ut_put(text, "}");
    }
    ut_put(text, "]");
}

static void put_gate_names(ut_text *text, const char *key, const ut_brain_def *def,
                           const uint32_t *gates, uint32_t count) {
    if (count == 0)
        return;
    ut_open_member(text, key, "[");
    for (uint32_t i = 0; i < count; i++) {
        ut_put_comma(text);
        ut_put_string(text, def->inputs[gates[i]].name);
    }
    ut_put(text, "]");
}

/* What decides which candidates each action has. */
static void put_action_outlines(ut_text *text, const ut_brain_def *def, ut_arena *spare) {
    ut_open_member(text, "actions", "[");
    for (uint32_t i = 0; i < def->action_count; i++) {
        const ut_action_def flat = ut_flat_action(&def->actions[i], spare), *action = &flat;
        ut_open_named(text, action->name);
        ut_put_flag_member(text, "targets", action->targets != NULL);
        ut_put_flag_member(text, "fallback", action->fallback);
        if (ut_is_finite(action->within) || ut_refers(action->within_input))
            ut_put_operand(text, "within",
                           (ut_operand){action->within, ut_referred(action->within_input)});
        ut_put_count_member(text, "nearest", action->nearest);
        put_gate_names(text, "when", def, action->when, action->when_count);
        put_gate_names(text, "filter", def, action->filter, action->filter_count);
        ut_put(text, "}");
    }
    ut_put(text, "]");
    text->failed |= spare->failed;
}

/* NaN if it is not set. */
static double number_at(const ut_param_place *place) {
    return place->setting.is_set ? ut_setting_value(&place->setting).value : ut_unread();
}

static void put_param(ut_text *text, const ut_param_place *place) {
    ut_put_comma(text);
    ut_put_string(text, place->path);
    ut_put(text, ":");
    ut_put_number(text, number_at(place));
}

/* An empty list if memory ran out. */
static ut_param_places params_of(ut_text *text, const ut_brain_def *def, ut_arena *spare) {
    ut_param_places places;
    const bool whole = ut_list_params(def, spare, &places);
    text->failed |= !whole;
    places.count = whole ? places.count : 0;
    return places;
}

static void put_params(ut_text *text, const ut_brain_def *def, ut_arena *spare) {
    const ut_param_places places = params_of(text, def, spare);
    ut_open_member(text, "params", "{");
    for (uint32_t i = 0; i < places.count; i++)
        if (ut_is_finite(number_at(&places.items[i])))
            put_param(text, &places.items[i]);
    ut_put(text, "}");
}

static void put_untuned(ut_text *text, ut_subject subject, ut_arena *spare) {
    const ut_origin *origin = subject.sources->brain->origin;
    const ut_param_places now = params_of(text, origin->def, spare);
    const ut_param_places before = params_of(text, origin->untuned, spare);
    uint32_t count = 0;
    UT_ASSERT(text->failed || now.count == before.count);
    for (uint32_t i = 0; i < before.count && i < now.count; i++) {
        const ut_param_place *place = &before.items[i];
        if ((subject.action != UT_NONE && place->action != subject.action) ||
            ut_bits_of(number_at(place)) == ut_bits_of(number_at(&now.items[i])))
            continue;
        if (count++ == 0)
            ut_open_member(text, "untuned", "{");
        put_param(text, place);
    }
    if (count > 0)
        ut_put(text, "}");
}

void ut_put_definition(ut_text *text, ut_subject subject, const ut_layout_def *layout,
                       ut_source_numbers *numbers, ut_arena *spare) {
    const ut_brain *brain = subject.sources->brain;
    const ut_origin *origin = brain->origin;
    if (brain->offered) {
        ut_put_key(text, "action");
        ut_put_plan_action(text, brain, &origin->def->actions[subject.action]);
        ut_put_key(text, "sources");
        ut_put_plan_inputs(text, subject.sources, numbers);
    } else {
        ut_put_name_member(text, "name", origin->def->name);
        ut_put_name_member(text, "select", ut_selector_name(brain->select));
        put_action_outlines(text, origin->def, spare);
        put_params(text, origin->def, spare);
    }
    put_slots(text, subject, layout, false);
    put_slots(text, subject, layout, true);
    if (origin->untuned)
        put_untuned(text, subject, spare);
    ut_put_key(text, "definition");
    ut_put_plan(text, subject, numbers);
}
