#include "base/strict.h"

#include "trace/plan.h"

#include "base/hash.h"
#include "define/settings.h"
#include "kernels/shape.h"

/* A member that refers to an item of a list, unless there is none. */
static void put_place(ut_text *text, const char *key, uint32_t index) {
    if (index != UT_NONE)
        ut_put_whole_member(text, key, index + 1);
}

void ut_put_operand(ut_text *text, const char *key, ut_operand operand) {
    ut_put_key(text, key);
    if (ut_is_constant(operand)) {
        ut_put_number(text, operand.value);
        return;
    }
    ut_put(text, "{");
    put_place(text, "input", operand.input);
    ut_put(text, "}");
}

static void put_settings(ut_text *text, ut_settings settings) {
    for (const ut_setting *each = settings.items; each < settings.items + settings.count; each++) {
        if (each->is_set && each->type == UT_FIELD_FLAG) {
            ut_put_key(text, each->name);
            ut_put(text, *(const bool *)each->field ? "true" : "false");
        } else if (each->is_set) {
            ut_put_operand(text, each->name, ut_setting_value(each));
        }
    }
}

static void put_plan_curve(ut_text *text, const ut_curve *curve) {
    ut_open_member(text, "curve", "{");
    ut_put_name_member(text, "kind", ut_curve_name(ut_has_points(curve) ? UT_POINTS : curve->kind));
    put_settings(text, ut_curve_settings(curve));
    ut_put_flag_member(text, "invert", curve->invert);
    if (ut_has_points(curve)) {
        ut_put_flag_member(text, "smooth", curve->kind == UT_SPLINE);
        ut_put_flag_member(text, "sampled", curve->m == UT_SAMPLED);
        ut_open_member(text, "points", "[");
        for (uint32_t i = 0; i < curve->point_count; i++) {
            ut_put_comma(text);
            ut_put(text, "[");
            ut_put_number(text, curve->points[i].x);
            ut_put(text, ",");
            ut_put_number(text, curve->points[i].y);
            ut_put(text, "]");
        }
        ut_put(text, "]");
    }
    ut_put(text, "}");
}

static void put_plan_terms(ut_text *text, const ut_term_def *terms, uint32_t count) {
    ut_open_member(text, "terms", "[");
    for (uint32_t i = 0; i < count; i++) {
        const ut_term_def *term = &terms[i];
        ut_open_named(text, term->name);
        ut_put_operand(text, "weight", ut_number(term->weight));
        if (term->aggregator == UT_INHERIT)
            put_plan_curve(text, &term->curve);
        else
            ut_put_name_member(text, "aggregator", ut_aggregator_name(term->aggregator));
        if (ut_is_leaf(term))
            put_place(text, "input", term->input);
        else
            put_plan_terms(text, term->terms, term->term_count);
        if (ut_is_leaf(term) && term->own_range) {
            ut_put_operand(text, "lo", term->lo);
            ut_put_operand(text, "hi", term->hi);
        }
        ut_put(text, "}");
    }
    ut_put(text, "]");
}

static void put_gate_places(ut_text *text, const char *key, const uint32_t *gates, uint32_t count) {
    ut_open_member(text, key, "[");
    for (uint32_t i = 0; i < count; i++) {
        ut_put_comma(text);
        ut_put_whole(text, gates[i] + 1);
    }
    ut_put(text, "]");
}

static void put_conditions(ut_text *text, const char *key, const ut_condition *conditions,
                           uint32_t count) {
    if (count == 0)
        return;
    ut_open_member(text, key, "[");
    for (uint32_t i = 0; i < count; i++) {
        ut_put_comma(text);
        ut_put(text, "{");
        ut_put_name_member(text, "fact", conditions[i].fact);
        ut_put(text, conditions[i].value ? ",\"value\":true}" : ",\"value\":false}");
    }
    ut_put(text, "]");
}

/* An action or a group. A group's list is left out if none of its actions takes it. */
static void put_declared(ut_text *text, const ut_brain *brain, const ut_action_def *action,
                         ut_settings settings) {
    ut_open_named(text, action->name);
    if (action->group)
        put_place(text, "group", (uint32_t)(action->group - brain->origin->def->groups));
    put_settings(text, settings);
    ut_put_name_member(text, "aggregate",
                       action->aggregate ? ut_aggregator_name(action->aggregate) : NULL);
    ut_put_name_member(text, "claim", action->claim);
    if (action->targets)
        put_place(text, "list", ut_brain_find(brain, UT_NAME_LIST, ut_name_key(action->targets)));
    put_gate_places(text, "when", action->when, action->when_count);
    put_gate_places(text, "filter", action->filter, action->filter_count);
    put_plan_terms(text, action->terms, action->term_count);
    put_conditions(text, "needs", action->needs, action->need_count);
    put_conditions(text, "gives", action->gives, action->give_count);
    if (action->effects) {
        ut_open_member(text, "effects", "[");
        for (uint32_t i = 0; i < action->effect_count; i++) {
            ut_put_comma(text);
            ut_put(text, "{");
            ut_put_name_member(text, "goal", action->effects[i].goal);
            ut_put_operand(text, "amount", action->effects[i].amount);
            ut_put(text, "}");
        }
        ut_put(text, "]");
    }
    ut_put(text, "}");
}

void ut_put_plan_action(ut_text *text, const ut_brain *brain, const ut_action_def *action) {
    put_declared(text, brain, action, ut_action_settings(action));
}

static void put_plan_groups(ut_text *text, const ut_brain *brain) {
    const ut_brain_def *def = brain->origin->def;
    if (def->group_count == 0)
        return;
    ut_open_member(text, "groups", "[");
    for (uint32_t i = 0; i < def->group_count; i++)
        put_declared(text, brain, &def->groups[i], ut_group_settings(&def->groups[i]));
    ut_put(text, "]");
}

const char *ut_kind_in_trace(const ut_sources *sources, uint32_t input) {
    const ut_brain *brain = sources->brain;
    if (input >= brain->declared_inputs)
        return "position";
    if (brain->inputs[input].kind != UT_INPUT_HOST)
        return ut_input_kind_name(brain->inputs[input].kind);
    for (uint32_t i = 0; i < brain->goal_count; i++)
        if (brain->goals[i].discontent == input)
            return "discontent";
    return sources->inputs[input].fetch || brain->inputs[input].of == UT_OF_PAIR ? "callback"
                                                                                 : "field";
}

static void put_source(ut_text *text, ut_source_numbers *numbers, uint64_t key) {
    const uint32_t number = ut_memo_number(numbers->by_key, numbers->arena, 1, key);
    text->failed |= number == 0;
    ut_put_whole_member(text, "source", number);
}

/* Inputs of any name read one field if they have the same columns. A callback is told the name. */
static uint64_t source_key(const ut_binding *binding, const char *name) {
    if (!binding || !binding->key)
        return ut_name_key(name);
    return binding->fetch ? binding->key : ut_hash_columns(0, binding);
}

static bool has_unit_range(const ut_input_def *input) {
    return ut_is_number(input->lo, 0) && ut_is_number(input->hi, 1);
}

static void put_space(ut_text *text, const ut_space_def *space, bool has_two_ends, bool is_around) {
    ut_open_member(text, "space", "{");
    ut_put_name_member(text, "grid", space->grid);
    ut_put_name_member(text, "walls", space->walls);
    ut_put_name_member(text, "cost", space->cost);
    ut_put_name_member(text, "from", space->from ? space->from : "agent");
    ut_put_name_member(text, "to", space->to || !has_two_ends ? space->to : "target");
    ut_put_name_member(text, "list", space->list);
    if (space->facing[0]) {
        ut_open_member(text, "facing", "[");
        for (uint32_t d = 0; d < 3 && space->facing[d]; d++) {
            ut_put_comma(text);
            ut_put_string(text, space->facing[d]);
        }
        ut_put(text, "]");
    }
    if (is_around || space->list)
        ut_put_operand(text, "radius", ut_number(space->radius));
    if (is_around) {
        ut_put_operand(text, "inner", ut_number(space->inner));
        ut_put_whole_member(text, "step", space->step ? space->step : 1);
    }
    ut_put(text, "}");
    if (space->has_default)
        ut_put_operand(text, "default", ut_number(space->default_value));
}

/* Every input in C has a range. Where no term or gate uses it, 0..1 says nothing of its values. */
void ut_put_plan_inputs(ut_text *text, const ut_sources *sources, ut_source_numbers *numbers) {
    const ut_brain *brain = sources->brain;
    const ut_brain_def *def = brain->origin->def;
    bool *has_axis = ut_take_zeroed(text->arena, brain->input_count + 1, sizeof *has_axis);
    text->failed |= !has_axis;
    for (uint32_t i = 0; has_axis && i < brain->axis_count; i++)
        has_axis[brain->axes[i].input] = true;
    ut_put(text, "[");
    for (uint32_t i = 0; has_axis && i < def->input_count; i++) {
        const ut_input_def *input = &def->inputs[i];
        ut_open_named(text, input->name);
        ut_put_name_member(text, "kind", ut_kind_in_trace(sources, i));
        ut_put_name_member(text, "of", ut_domain_name(ut_input_domain(input)));
        ut_put_name_member(text, "action", input->action);
        ut_put_operand(text, "lo", input->lo);
        ut_put_operand(text, "hi", input->hi);
        ut_put_operand(text, "cost", ut_number(input->cost > 0 ? input->cost : 0));
        if (input->kind == UT_INPUT_HOST) {
            put_source(text, numbers, source_key(&sources->inputs[i], input->name));
            ut_put_flag_member(text, "implied", !has_axis[i] && has_unit_range(input));
        } else if (ut_is_spatial(input->kind)) {
            put_space(text, &input->space, ut_has_two_ends(input->kind), false);
        }
        ut_put(text, "}");
    }
    ut_put(text, "]");
}

static const ut_space_def *around_named(const ut_brain_def *def, const char *name) {
    for (uint32_t i = 0; i < def->around_count; i++)
        if (strcmp(def->arounds[i].name, name) == 0)
            return &def->arounds[i].space;
    return NULL;
}

static bool is_counted(const ut_brain_def *def, const char *name) {
    for (uint32_t i = 0; i < def->input_count; i++)
        if (def->inputs[i].space.list && strcmp(def->inputs[i].space.list, name) == 0)
            return true;
    return false;
}

/* A list that is counted has a source, since an advert may bind its name to another. */
static void put_plan_lists(ut_text *text, const ut_sources *sources, ut_source_numbers *numbers) {
    const ut_brain_def *def = sources->brain->origin->def;
    ut_open_member(text, "lists", "[");
    for (uint32_t i = 0; i < sources->brain->list_count; i++) {
        const char *name = sources->brain->lists[i];
        const ut_list_binding *list = &sources->lists[i];
        const ut_space_def *around = around_named(def, name);
        ut_open_named(text, name);
        if (around) {
            ut_put_name_member(text, "kind", "around");
            put_space(text, around, false, true);
        } else if (list->targets.shared && !is_counted(def, name)) {
            ut_put_name_member(text, "kind", "context");
        } else {
            ut_put_name_member(text, "kind", list->targets.shared ? "table" : "function");
            put_source(text, numbers, list->key);
        }
        ut_put(text, "}");
    }
    ut_put(text, "]");
}

/* A facing may be read of both the agent and the target. */
static bool is_first_of_name(const ut_brain *brain, uint32_t input) {
    for (uint32_t i = ut_end_of_coordinates(brain); i < input; i++)
        if (strcmp(brain->inputs[i].name, brain->inputs[input].name) == 0)
            return false;
    return true;
}

static void put_plan_space(ut_text *text, const ut_sources *sources, ut_source_numbers *numbers) {
    const ut_brain *brain = sources->brain;
    if (!brain->space)
        return;
    ut_open_member(text, "space", "{");
    ut_open_member(text, "grids", "[");
    for (uint32_t i = 0; i < brain->space->grid_count; i++) {
        ut_open_named(text, brain->space->grids[i].name);
        put_source(text, numbers, sources->grids[i].key);
        ut_put(text, "}");
    }
    ut_put(text, "]");
    ut_open_member(text, "fields", "[");
    for (uint32_t i = ut_end_of_coordinates(brain); i < brain->input_count; i++) {
        if (!is_first_of_name(brain, i))
            continue;
        ut_open_named(text, brain->inputs[i].name);
        put_source(text, numbers, source_key(&sources->inputs[i], brain->inputs[i].name));
        ut_put(text, "}");
    }
    ut_put(text, "]}");
}

static void put_plan_position(ut_text *text, const ut_sources *sources,
                              ut_source_numbers *numbers) {
    const ut_brain *brain = sources->brain;
    const char *const *names = brain->origin->def->position;
    ut_open_member(text, "position", "[");
    for (uint32_t d = 0; d < 3 && names[d]; d++) {
        const ut_binding *binding =
            brain->dimensions ? &sources->inputs[ut_coordinate(brain, d, UT_OF_AGENT)] : NULL;
        ut_open_named(text, names[d]);
        put_source(text, numbers, source_key(binding, names[d]));
        ut_put(text, "}");
    }
    ut_put(text, "]");
}

static void put_plan_goals(ut_text *text, const ut_brain_def *def) {
    ut_open_member(text, "goals", "[");
    for (uint32_t i = 0; !def->offered && i < def->goal_count; i++) {
        ut_open_named(text, def->goals[i].name);
        put_place(text, "input", def->goals[i].input);
        put_place(text, "discontent", def->goals[i].discontent);
        put_settings(text, ut_goal_settings(&def->goals[i]));
        ut_put(text, "}");
    }
    ut_put(text, "]");
}

/* Whether it is what a script's fact is unless it is mapped: the agent's field of its name. */
static bool is_plain_fact(const ut_sources *sources, ut_fact_def fact) {
    const ut_input_def *input = &sources->brain->origin->def->inputs[fact.input];
    return strcmp(input->name, fact.name) == 0 && has_unit_range(input) &&
           ut_input_domain(input) == UT_OF_AGENT &&
           strcmp(ut_kind_in_trace(sources, fact.input), "field") == 0;
}

static void put_plan_facts(ut_text *text, ut_subject subject) {
    uint32_t count;
    const ut_fact_def *facts = ut_subject_facts(subject, text->arena, &count);
    text->failed |= !facts;
    if (count == 0)
        return;
    ut_open_member(text, "facts", "[");
    for (uint32_t i = 0; i < count; i++) {
        ut_open_named(text, facts[i].name);
        put_place(text, "input", facts[i].input);
        ut_put_flag_member(text, "is_mapped", !is_plain_fact(subject.sources, facts[i]));
        ut_put(text, "}");
    }
    ut_put(text, "]");
}

void ut_put_plan(ut_text *text, ut_subject subject, ut_source_numbers *numbers) {
    const ut_brain *brain = subject.sources->brain;
    const ut_brain_def *def = brain->origin->def;
    uint32_t count;
    const ut_action_def *actions = ut_subject_actions(subject, &count);
    ut_put(text, "{");
    ut_put_name_member(text, "name", def->offered ? actions->name : def->name);
    ut_put_name_member(text, "aggregate", ut_aggregator_name(def->aggregate));
    ut_put_name_member(text, "strategy", ut_strategy_name(def->strategy));
    put_settings(text, ut_brain_settings(def));
    put_place(text, "travel", def->travel);
    ut_open_member(text, "select", "{");
    ut_put_name_member(text, "kind", ut_selector_name(def->select));
    put_settings(text, ut_selector_settings(def));
    ut_put(text, "}");
    ut_put_key(text, "inputs");
    ut_put_plan_inputs(text, subject.sources, numbers);
    put_plan_lists(text, subject.sources, numbers);
    put_plan_position(text, subject.sources, numbers);
    put_plan_space(text, subject.sources, numbers);
    put_plan_goals(text, def);
    put_plan_facts(text, subject);
    put_plan_groups(text, brain);
    ut_open_member(text, "actions", "[");
    for (uint32_t i = 0; i < count; i++)
        ut_put_plan_action(text, brain, &actions[i]);
    ut_put(text, "]}");
}
