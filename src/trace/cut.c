/* The option `candidates`: each action keeps its best targets, what is chosen or current, and the
 * target that it has as a step or a purpose. */
#include "base/strict.h"

#include "trace/line.h"

static bool are_one_group(const ut_line_entry *a, const ut_line_entry *b) {
    return !a->advert.layout == !b->advert.layout && ut_entry_number(a) == ut_entry_number(b);
}

static ut_entry_group *group_of(ut_writer *writer, ut_trace_line *line, ut_memo *numbers,
                                const ut_line_entry *entry) {
    const ut_entry_group group = {.is_advert = entry->advert.layout != NULL,
                                  .number = ut_entry_number(entry)};
    const uint32_t number =
        ut_memo_number(numbers, &writer->scratch->scoring_arena, group.number, group.is_advert);
    if (number > line->group_count)
        line->groups[line->group_count++] = group;
    return ut_or_note_no_memory(writer, number ? &line->groups[number - 1] : NULL);
}

/* The chosen entry is first in the report, but a random selector may have passed over better. */
static bool is_among_best(const ut_trace_line *line, uint32_t limit) {
    const ut_candidate *chosen = line->entries->candidate;
    uint32_t better = 0;
    for (uint32_t i = 1; i < line->entry_count; i++) {
        const ut_candidate *other = line->entries[i].candidate;
        better += are_one_group(line->entries, &line->entries[i]) && ut_is_scored(other->verdict) &&
                  (other->choice.score > chosen->choice.score ||
                   (other->choice.score == chosen->choice.score && other->place < chosen->place));
    }
    return better < limit;
}

static bool is_current_entry(const ut_capture *capture, const ut_candidate *candidate) {
    return candidate->choice.target == capture->current.target &&
           candidate->name == capture->current.name;
}

static bool is_same_choice(ut_choice a, ut_choice b) {
    return a.action == b.action && a.target == b.target;
}

/* A purpose that a commitment keeps is the one that was pursued. */
static bool is_planned_entry(const ut_planning *planning, ut_choice choice) {
    return planning && (planning->steps[choice.action].target == choice.target ||
                        is_same_choice(planning->pursued.choice, choice));
}

static void keep_or_cut(const ut_trace_line *line, ut_line_entry *entry, ut_entry_group *group,
                        uint32_t limit) {
    const ut_candidate *candidate = entry->candidate;
    if (candidate->verdict == UT_CHOSEN) {
        group->kept += is_among_best(line, limit);
    } else if (group->kept < limit) {
        group->kept++;
    } else if (!is_current_entry(line->capture, candidate) &&
               !is_planned_entry(line->capture->planning, candidate->choice)) {
        entry->is_cut = true;
        if (group->cut++ == 0 &&
            (candidate->verdict == UT_LOST || candidate->verdict == UT_OUTRANKED ||
             candidate->verdict == UT_MEANS))
            group->best_cut = candidate->choice.score;
    }
}

bool ut_cut_entries(ut_writer *writer, ut_trace_line *line) {
    ut_memo numbers = {0};
    line->groups = ut_take_for_line(writer, line->entry_count, sizeof *line->groups);
    for (int scored = 1; line->groups && scored >= 0; scored--) {
        for (uint32_t i = 0; i < line->entry_count; i++) {
            ut_line_entry *entry = &line->entries[i];
            if (ut_has_score(entry->candidate->verdict) != scored)
                continue;
            ut_entry_group *group = group_of(writer, line, &numbers, entry);
            if (!group)
                return false;
            keep_or_cut(line, entry, group, writer->candidates);
        }
    }
    return line->groups != NULL;
}
