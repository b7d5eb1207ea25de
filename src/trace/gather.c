/* Arranges a capture as a line: each raw value in its slot, and each target once. */
#include "base/strict.h"

#include "trace/line.h"

#include "base/sort.h"
#include "single/single.h"

static bool find_defined(ut_writer *writer, const ut_sources *sources, uint32_t action,
                         ut_defined *defined) {
    ut_memo_value *known = ut_or_note_no_memory(
        writer, ut_memo_at(&writer->known, writer->text.arena, (uintptr_t)sources, action));
    if (known && !known->pointer)
        known->pointer = writer->host->layout(writer, sources, action);
    *defined = (ut_defined){sources, known ? known->pointer : NULL};
    return defined->layout != NULL;
}

/* Leaves `advert` alone for one of the brain's own actions. */
static bool find_advert(ut_writer *writer, const ut_capture *capture, uint32_t action,
                        ut_defined *advert) {
    const uint32_t own = capture->sources->brain->action_count;
    return action < own || find_defined(writer, capture->adverts[action - own].sources,
                                        capture->adverts[action - own].action, advert);
}

/* Leaves its target for later. */
static bool name_choice(ut_writer *writer, const ut_capture *capture, uint32_t action,
                        ut_line_choice *choice) {
    if (action == UT_NONE)
        return true;
    choice->name = ut_captured_action(capture, action)->name;
    return find_advert(writer, capture, action, &choice->advert);
}

static bool gather_planning(ut_writer *writer, ut_trace_line *line) {
    const ut_capture *capture = line->capture;
    const ut_planning *planning = capture->planning;
    line->advert_numbers = ut_take_for_line(writer, planning->action_count, sizeof(uint32_t));
    for (uint32_t action = 0; line->advert_numbers && action < planning->action_count; action++) {
        ut_defined advert = {0};
        if (ut_captured_action(capture, action)->conditions &&
            !find_advert(writer, capture, action, &advert))
            return false;
        line->advert_numbers[action] = advert.layout ? advert.layout->number : 0;
    }
    return line->advert_numbers &&
           name_choice(writer, capture, planning->purpose.action, &line->purpose) &&
           name_choice(writer, capture, planning->pursued.choice.action, &line->pursued);
}

static double *unknown_values(ut_writer *writer, size_t count) {
    double *values = ut_take_for_line(writer, count, sizeof *values);
    return values ? memset(values, 0xFF, count * sizeof *values) : NULL;
}

static bool list_entries(ut_writer *writer, ut_trace_line *line) {
    const ut_report *report = &line->capture->report;
    line->entries = ut_take_for_line(writer, report->count, sizeof *line->entries);
    for (uint32_t i = 0; line->entries && i < report->count; i++) {
        const ut_candidate *candidate = &report->candidates[i];
        if (candidate->choice.target == UT_NONE)
            continue;
        ut_line_entry *entry = &line->entries[line->entry_count++];
        *entry = (ut_line_entry){.candidate = candidate};
        if (!find_advert(writer, line->capture, candidate->choice.action, &entry->advert))
            return false;
    }
    return line->entries && (writer->candidates == 0 || ut_cut_entries(writer, line));
}

/* Gives a target its place, for which there is room. */
static uint32_t add_target(ut_trace_line *line, ut_entity target) {
    if (target == UT_NONE)
        return UT_NONE;
    ut_memo_entry *known = ut_memo_slot(&line->target_places, 1, target);
    if (!known->topic) {
        ut_memo_occupy(&line->target_places, known, 1, target);
        known->value.index = line->target_count;
        line->targets[line->target_count++] = target;
    }
    return (uint32_t)known->value.index;
}

static void add_planned_targets(ut_trace_line *line, const ut_planning *planning) {
    line->purpose.target = add_target(line, planning->purpose.target);
    line->pursued.target = add_target(line, planning->pursued.choice.target);
    for (uint32_t action = 0; action < planning->action_count; action++)
        add_target(line, planning->steps[action].target);
}

static bool list_targets(ut_writer *writer, ut_trace_line *line) {
    const ut_capture *capture = line->capture;
    uint32_t most = capture->current.target != UT_NONE;
    most += capture->planning ? 2 + capture->planning->action_count : 0;
    for (uint32_t i = 0; i < line->entry_count; i++)
        most += !line->entries[i].is_cut;
    if (most == 0)
        return true;
    line->targets = ut_take_for_line(writer, most, sizeof *line->targets);
    if (!line->targets ||
        !ut_memo_reserve(&line->target_places, &writer->scratch->scoring_arena, most + 1)) {
        writer->out_of_memory = true;
        return false;
    }
    for (ut_line_entry *entry = line->entries; entry < line->entries + line->entry_count; entry++)
        entry->target = entry->is_cut ? UT_NONE : add_target(line, entry->candidate->choice.target);
    line->chosen.target = add_target(line, capture->report.choice.target);
    line->current.target = add_target(line, capture->current.target);
    if (capture->planning)
        add_planned_targets(line, capture->planning);
    const size_t width = line->brain.layout->target_inputs.count;
    line->target_values = unknown_values(writer, line->target_count * width);
    return line->target_values != NULL;
}

/* NULL unless the line has that target. */
static double *values_of_target(const ut_trace_line *line, ut_entity target) {
    const size_t place = ut_place_of_target(line, target);
    return place == UT_NONE ? NULL
                            : line->target_values + place * line->brain.layout->target_inputs.count;
}

static bool is_reading_of(const ut_reading *reading, const ut_brain *brain) {
    return reading->input < brain->declared_inputs &&
           reading->name == brain->inputs[reading->input].name;
}

/* Takes those of a candidate's readings that are of one brain: an advert has its own and the
 * deciding brain's. */
static void take_readings(const ut_candidate *candidate, ut_defined owner, uint32_t action,
                          double *inputs, double *target_inputs) {
    const ut_brain *brain = owner.sources->brain;
    for (uint32_t i = 0; i < candidate->reading_count; i++) {
        const ut_reading *reading = &candidate->readings[i];
        if (!is_reading_of(reading, brain) || ut_is_nan(reading->raw))
            continue;
        uint32_t place = owner.layout->target_inputs.places[reading->input];
        double *values = target_inputs;
        if (candidate->choice.target == UT_NONE ||
            !ut_is_per_target(&brain->inputs[reading->input])) {
            place = ut_place_of_input(owner.layout, action, reading->input);
            values = inputs;
        }
        /* `running` is 0 for all but the current candidate. */
        if (values && place != UT_NONE && (reading->raw != 0 || ut_is_nan(values[place])))
            values[place] = reading->raw;
    }
}

static void take_candidates(ut_trace_line *line) {
    const ut_report *report = &line->capture->report;
    const uint32_t own = line->brain.sources->brain->action_count;
    for (uint32_t action = 0; action < own; action++)
        line->outcomes[action] = (ut_outcome){.verdict = UT_NO_TARGETS};
    /* A report is in order of score, so an action's first that is scored is its best. */
    for (uint32_t i = report->count; i-- > 0;) {
        const ut_candidate *candidate = &report->candidates[i];
        const ut_choice choice = candidate->choice;
        take_readings(candidate, line->brain, choice.action, line->inputs,
                      values_of_target(line, choice.target));
        if (choice.action < own && (ut_has_score(candidate->verdict) ||
                                    !ut_has_score(line->outcomes[choice.action].verdict)))
            line->outcomes[choice.action] = (ut_outcome){
                candidate->verdict, choice.score, choice.target == UT_NONE ? candidate->luck : 0};
    }
}

/* A brain has no slot for the `since` of each advert. */
static double since_asked_by(const ut_brain *brain, const ut_candidate *candidate) {
    for (uint32_t i = 0; i < candidate->reading_count; i++) {
        const ut_reading *reading = &candidate->readings[i];
        if (is_reading_of(reading, brain) && ut_asks_action(&brain->inputs[reading->input]))
            return reading->raw;
    }
    return ut_unread();
}

/* Without goals it has none for the way to an advert either. */
static double travel_of_step(const ut_capture *capture, const ut_candidate *candidate) {
    const ut_brain *brain = capture->sources->brain;
    const uint32_t input = brain->travel == UT_NONE ? brain->speed.input : brain->travel;
    const bool is_step = ut_captured_action(capture, candidate->choice.action)->is_step;
    for (uint32_t i = 0; is_step && i < candidate->reading_count; i++)
        if (candidate->readings[i].input == input && is_reading_of(&candidate->readings[i], brain))
            return candidate->readings[i].raw;
    return ut_unread();
}

static bool is_earlier_in_list(const void *left, const void *right) {
    const ut_line_entry *a = left, *b = right;
    return a->candidate->place + 1 < b->candidate->place + 1; /* UT_NONE goes first. */
}

/* Drops the entries that were cut. Ties go to the earlier target, so the rest keep that order. */
static bool finish_entries(ut_writer *writer, ut_trace_line *line) {
    uint32_t kept = 0;
    for (ut_line_entry *entry = line->entries; entry < line->entries + line->entry_count; entry++) {
        const ut_layout *advert = entry->advert.layout;
        if (entry->is_cut)
            continue;
        if (advert) {
            entry->values =
                unknown_values(writer, (size_t)advert->inputs.count + advert->target_inputs.count);
            if (!entry->values)
                return false;
            take_readings(entry->candidate, entry->advert, 0, entry->values,
                          entry->values + advert->inputs.count);
            entry->since = since_asked_by(line->brain.sources->brain, entry->candidate);
            entry->travel = travel_of_step(line->capture, entry->candidate);
        }
        line->entries[kept++] = *entry;
    }
    line->entry_count = kept;
    const bool sorted = ut_sort(&writer->scratch->scoring_arena, line->entries, kept,
                                sizeof *line->entries, is_earlier_in_list);
    writer->out_of_memory |= !sorted;
    return sorted;
}

static bool gather_report(ut_writer *writer, ut_trace_line *line) {
    const ut_report *report = &line->capture->report;
    if ((line->capture->planning && !gather_planning(writer, line)) ||
        !list_entries(writer, line) || !list_targets(writer, line) ||
        !name_choice(writer, line->capture, report->choice.action, &line->chosen))
        return false;
    take_candidates(line);
    return finish_entries(writer, line);
}

static void gather_eager_scores(ut_trace_line *line) {
    const ut_capture *capture = line->capture;
    const ut_brain *brain = capture->sources->brain;
    const ut_slot_list *list = &line->brain.layout->inputs;
    const ut_choice choice = capture->report.choice;
    for (uint32_t place = 0; place < list->count; place++)
        line->inputs[place] = capture->raw[list->slots[place].input];
    for (uint32_t action = 0; action < brain->action_count; action++) {
        const float score = capture->scores[action];
        const ut_verdict verdict = score == UT_GATE_CLOSED            ? UT_WHEN
                                   : brain->actions[action]->fallback ? UT_FALLBACK
                                                                      : UT_LOST;
        line->outcomes[action] = (ut_outcome){verdict, score, 0};
    }
    if (choice.action != UT_NONE) {
        line->outcomes[choice.action] = (ut_outcome){UT_CHOSEN, choice.score, 0};
        line->chosen.name = brain->actions[choice.action]->name;
    }
}

bool ut_gather_line(ut_writer *writer, const ut_capture *capture, ut_trace_line *line) {
    const ut_activity current = capture->current;
    *line = (ut_trace_line){.capture = capture,
                            .chosen = {.target = UT_NONE},
                            .purpose = {.target = UT_NONE},
                            .pursued = {.target = UT_NONE},
                            .current = {.name = current.name, .target = UT_NONE}};
    if (!find_defined(writer, capture->sources, UT_NONE, &line->brain))
        return false;
    line->inputs = unknown_values(writer, line->brain.layout->inputs.count);
    line->outcomes =
        ut_take_for_line(writer, capture->sources->brain->action_count, sizeof *line->outcomes);
    if (!line->inputs || !line->outcomes)
        return false;
    if (capture->scores)
        gather_eager_scores(line);
    else if (!gather_report(writer, line))
        return false;
    return !current.sources || !current.sources->brain->offered ||
           find_defined(writer, current.sources, current.action, &line->current.advert);
}
