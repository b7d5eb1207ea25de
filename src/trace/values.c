/* A line's raw values. An edited brain may want those that this one did not read, such as a
 * position or a field behind a closed gate; and the tools want to know which are true or false. */
#include "base/strict.h"

#include "trace/line.h"

double ut_read_bound(const ut_sources *sources, uint32_t input, ut_entity entity, void *context) {
    const ut_brain_input *info = &sources->brain->inputs[input];
    const ut_binding *binding = &sources->inputs[input];
    double value = ut_unread();
    if (!binding->fetch || input >= sources->brain->declared_inputs)
        ut_binding_read(binding,
                        &(ut_request){info->name, 1, info->of == UT_OF_AGENT ? &entity : NULL,
                                      info->of == UT_OF_TARGET ? &entity : NULL, &value, context});
    return value;
}

ut_value_type ut_bound_type(const ut_sources *sources, uint32_t input) {
    const ut_binding *binding = &sources->inputs[input];
    bool is_boolean = binding->column_count > 0;
    for (uint32_t i = 0; i < binding->column_count; i++)
        is_boolean = is_boolean && binding->columns[i].type == UT_BOOL;
    return is_boolean ? UT_TYPE_BOOLEAN : UT_TYPE_NUMBER;
}

static bool write_boolean_line(ut_writer *writer, ut_defined owner, uint32_t input, bool only) {
    const ut_brain *brain = owner.sources->brain;
    ut_text *text = &writer->text;
    ut_put(text, "{\"type\":\"boolean\"");
    ut_put_whole_member(text, brain->offered ? "advert" : "brain", owner.layout->number);
    ut_put_name_member(text, "input", brain->inputs[input].name);
    ut_put(text, only ? ",\"only\":true}" : ",\"only\":false}");
    return ut_end_trace_line(writer);
}

static void note_type(ut_writer *writer, ut_defined owner, uint32_t input, ut_entity entity,
                      double value) {
    const ut_brain *brain = owner.sources->brain;
    const ut_value_type known = (ut_value_type)owner.layout->types[input];
    ut_value_type seen = UT_TYPE_NUMBER;
    if ((value == 0 || value == 1) && input < brain->declared_inputs &&
        brain->inputs[input].kind == UT_INPUT_HOST)
        seen = known == UT_TYPE_BOOLEAN ? known
                                        : writer->host->type(writer, owner.sources, input, entity);
    if ((seen == UT_TYPE_BOOLEAN) == (known == UT_TYPE_BOOLEAN) ||
        write_boolean_line(writer, owner, input, seen == UT_TYPE_BOOLEAN))
        owner.layout->types[input] = (uint8_t)seen;
}

static void complete_list(ut_writer *writer, ut_defined owner, const ut_slot_list *list,
                          ut_entity entity, double *values) {
    const ut_brain *brain = owner.sources->brain;
    for (uint32_t place = 0; place < list->count; place++) {
        const uint32_t input = list->slots[place].input;
        if (ut_is_nan(values[place]) &&
            (input >= brain->declared_inputs || brain->inputs[input].kind == UT_INPUT_HOST))
            values[place] = writer->host->read(writer, owner.sources, input, entity);
        if (owner.layout->types[input] != UT_TYPE_NUMBER && !ut_is_nan(values[place]))
            note_type(writer, owner, input, entity, values[place]);
    }
}

/* The host knows nothing of where a point is. */
static void locate_point(const ut_trace_line *line, uint32_t action, uint32_t place) {
    const ut_brain *brain = line->brain.sources->brain;
    const ut_layout *layout = line->brain.layout;
    const uint32_t list = action < brain->action_count ? brain->actions[action]->list : UT_NONE;
    const ut_placed_grid *grid = list == UT_NONE ? NULL : line->capture->point_grids[list];
    if (!grid || place == UT_NONE || !ut_is_point_of(grid->grid, line->targets[place]))
        return;
    double *values = line->target_values + (size_t)place * layout->target_inputs.count;
    for (uint32_t d = 0; d < brain->dimensions; d++)
        values[layout->target_inputs.places[ut_coordinate(brain, d, UT_OF_TARGET)]] =
            ut_point_coordinate(
                grid, line->targets[place], d,
                line->inputs[layout->inputs.places[ut_coordinate(brain, d, UT_OF_AGENT)]]);
}

/* The agent's running action and its purpose need not be among the entries. */
static ut_choice own_current(const ut_trace_line *line) {
    const ut_activity current = line->capture->current;
    return (ut_choice){current.sources == line->brain.sources ? current.action : UT_NONE,
                       current.target, 0};
}

static ut_choice pursued_purpose(const ut_trace_line *line) {
    return line->capture->planning ? line->capture->planning->pursued.choice : UT_NO_CHOICE;
}

static void locate_points(const ut_trace_line *line) {
    for (uint32_t i = 0; i < line->entry_count; i++)
        locate_point(line, line->entries[i].candidate->choice.action, line->entries[i].target);
    locate_point(line, own_current(line).action, line->current.target);
    locate_point(line, pursued_purpose(line).action, line->pursued.target);
}

/* Whether a target is that of a choice, and a point of a grid that has since been replaced. */
static bool is_lost_point(const ut_trace_line *line, ut_choice choice, ut_entity target) {
    const ut_brain *brain = line->brain.sources->brain;
    if (choice.target != target || choice.action >= brain->action_count ||
        !line->capture->point_grids)
        return false;
    const uint32_t list = brain->actions[choice.action]->list;
    const ut_placed_grid *grid = list == UT_NONE ? NULL : line->capture->point_grids[list];
    return ut_around_of(brain, list) && !(grid && ut_is_point_of(grid->grid, target));
}

void ut_complete_values(ut_writer *writer, const ut_trace_line *line) {
    const ut_entity agent = line->capture->agent;
    const ut_layout *own = line->brain.layout;
    complete_list(writer, line->brain, &own->inputs, agent, line->inputs);
    if (line->capture->point_grids)
        locate_points(line);
    for (size_t i = 0; i < line->target_count; i++)
        if (!is_lost_point(line, own_current(line), line->targets[i]) &&
            !is_lost_point(line, pursued_purpose(line), line->targets[i]))
            complete_list(writer, line->brain, &own->target_inputs, line->targets[i],
                          line->target_values + i * own->target_inputs.count);
    for (uint32_t i = 0; i < line->entry_count; i++) {
        const ut_line_entry *entry = &line->entries[i];
        const ut_layout *advert = entry->advert.layout;
        if (!advert)
            continue;
        complete_list(writer, entry->advert, &advert->inputs, agent, entry->values);
        complete_list(writer, entry->advert, &advert->target_inputs, line->targets[entry->target],
                      entry->values + advert->inputs.count);
    }
}
