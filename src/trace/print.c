/* A decision's line as JSON. */
#include "base/strict.h"

#include "trace/line.h"

enum { SCORE_DIGITS = 4, LUCK_DIGITS = 7, FLOAT_DIGITS = 9 };

static void put_values(ut_text *text, const double *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ut_put_comma(text);
        ut_put_number(text, values[i]);
    }
}

static void put_known_member(ut_text *text, const char *key, double number) {
    if (!ut_is_nan(number)) {
        ut_put_key(text, key);
        ut_put_number(text, number);
    }
}

static void put_score_or_status(ut_text *text, ut_verdict verdict, float score) {
    ut_put_comma(text);
    if (ut_is_scored(verdict))
        ut_put_rounded(text, verdict == UT_VETOED ? 0 : score, SCORE_DIGITS);
    else
        ut_put_string(text, ut_verdict_name(verdict));
}

static void put_luck(ut_text *text, double luck) {
    ut_put_comma(text);
    ut_put_rounded(text, luck == 0 ? ut_unread() : luck, LUCK_DIGITS);
}

void ut_put_line_choice(ut_text *text, const ut_line_choice *choice, const char *name_key,
                        const char *target_key, const char *advert_key) {
    if (!choice->name)
        return;
    ut_put_name_member(text, name_key, choice->name);
    if (choice->target != UT_NONE)
        ut_put_whole_member(text, target_key, choice->target + 1);
    if (choice->advert.layout)
        ut_put_whole_member(text, advert_key, choice->advert.layout->number);
}

/* With where a selector of the game's own found it, among those that competed. */
static void put_chosen_score(ut_text *text, const ut_capture *capture) {
    const ut_report *report = &capture->report;
    ut_put(text, ",\"score\":");
    ut_put_rounded(text, report->choice.score, FLOAT_DIGITS);
    if (capture->sources->brain->select != UT_CUSTOM || report->choice.score == 0)
        return;
    uint32_t place = 1;
    for (uint32_t i = 1; i < report->count; i++)
        place += report->candidates[i].verdict == UT_LOST &&
                 report->candidates[i].choice.score > report->candidates[0].choice.score;
    ut_put_whole_member(text, "place", place);
}

/* What the world knew of the agent, beside its current action. */
static void put_state(ut_text *text, const ut_capture *capture) {
    const ut_group *groups = capture->sources->brain->groups;
    ut_put_flag_member(text, "committed", capture->committed);
    put_known_member(text, "rank", capture->rank);
    put_known_member(text, "running", capture->running);
    if (capture->group != UT_NONE)
        ut_put_name_member(text, "group", groups[capture->group].name);
    if (capture->cooling_count == 0)
        return;
    ut_open_member(text, "cooling", "[");
    for (uint32_t i = 0; i < capture->cooling_count; i++) {
        ut_put_comma(text);
        ut_put_string(text, groups[capture->cooling[i]].name);
    }
    ut_put(text, "]");
}

static void put_outcomes(ut_text *text, const ut_trace_line *line) {
    const ut_brain *brain = line->brain.sources->brain;
    ut_put(text, ",\"scores\":[");
    for (uint32_t i = 0; i < brain->action_count; i++)
        put_score_or_status(text, line->outcomes[i].verdict, line->outcomes[i].score);
    ut_put(text, "]");
    if (!ut_selects_at_random(brain))
        return;
    ut_put(text, ",\"luck\":[");
    for (uint32_t i = 0; i < brain->action_count; i++)
        put_luck(text, line->outcomes[i].luck);
    ut_put(text, "]");
}

static bool put_target_identity(ut_writer *writer, ut_entity target) {
    ut_text *text = &writer->text;
    ut_memo_value *known = ut_or_note_no_memory(
        writer, ut_memo_at(&writer->known, text->arena, UT_KNOWN_TARGET, target));
    if (!known)
        return false;
    if (known->pointer) {
        ut_put(text, known->pointer);
        return true;
    }
    const uint32_t start = text->length;
    if (!writer->host->put_target(writer, target))
        return false;
    char *copy = text->failed ? NULL : ut_take_zeroed(text->arena, text->length - start + 1, 1);
    known->pointer = copy ? memcpy(copy, text->bytes + start, text->length - start) : NULL;
    return true;
}

static bool put_targets(ut_writer *writer, const ut_trace_line *line) {
    const uint32_t width = line->brain.layout->target_inputs.count;
    uint32_t count = 0;
    for (size_t i = 0; i < line->target_count; i++) {
        ut_open_item(&writer->text, "targets", &count);
        if (!put_target_identity(writer, line->targets[i]))
            return false;
        put_values(&writer->text, line->target_values + i * width, width);
    }
    ut_close_items(&writer->text, count);
    return true;
}

static void put_entries(ut_text *text, const ut_trace_line *line, bool adverts) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < line->entry_count; i++) {
        const ut_line_entry *entry = &line->entries[i];
        const ut_layout *advert = entry->advert.layout;
        if ((advert != NULL) != adverts)
            continue;
        ut_open_item(text, advert ? "offers" : "candidates", &count);
        ut_put_whole(text, ut_entry_number(entry));
        ut_put(text, ",");
        ut_put_whole(text, entry->target + 1);
        put_score_or_status(text, entry->candidate->verdict, entry->candidate->choice.score);
        if (advert || ut_selects_at_random(line->brain.sources->brain))
            put_luck(text, entry->candidate->luck);
        if (advert) {
            ut_put(text, ",[");
            put_values(text, entry->values, advert->inputs.count);
            ut_put(text, "],[");
            put_values(text, entry->values + advert->inputs.count, advert->target_inputs.count);
            ut_put(text, "]");
            put_values(text, &entry->since, !ut_is_nan(entry->since) || !ut_is_nan(entry->travel));
            put_values(text, &entry->travel, !ut_is_nan(entry->travel));
        }
    }
    ut_close_items(text, count);
}

static void put_cuts(ut_text *text, const ut_trace_line *line, bool adverts) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < line->group_count; i++) {
        const ut_entry_group *group = &line->groups[i];
        if (group->is_advert != adverts || group->cut == 0)
            continue;
        ut_open_item(text, adverts ? "cut_offers" : "cut", &count);
        ut_put_whole(text, group->number);
        ut_put(text, ",");
        ut_put_whole(text, group->cut);
        put_score_or_status(text, UT_LOST, group->best_cut);
    }
    ut_close_items(text, count);
}

bool ut_print_line(ut_writer *writer, const ut_trace_line *line, const char *agent,
                   size_t agent_length) {
    ut_text *text = &writer->text;
    ut_put(text, "{\"t\":");
    ut_put_number(text, writer->time);
    ut_put(text, ",\"agent\":");
    ut_put_bytes(text, agent, agent_length);
    ut_put(text, ",\"brain\":");
    ut_put_whole(text, line->brain.layout->number);
    ut_put_count_member(text, "call", writer->call);
    ut_put_line_choice(text, &line->chosen, "action", "target", "advert");
    if (line->chosen.name)
        put_chosen_score(text, line->capture);
    ut_put_line_choice(text, &line->current, "current", "current_target", "current_advert");
    put_state(text, line->capture);
    if (line->capture->planning)
        ut_put_planning(text, line);
    ut_put(text, ",\"inputs\":[");
    put_values(text, line->inputs, line->brain.layout->inputs.count);
    ut_put(text, "]");
    put_outcomes(text, line);
    if (!put_targets(writer, line))
        return false;
    put_entries(text, line, false);
    put_entries(text, line, true);
    put_cuts(text, line, false);
    put_cuts(text, line, true);
    ut_put(text, "}");
    return true;
}
