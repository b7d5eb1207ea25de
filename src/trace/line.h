/* A decision as a trace arranges it, ready to print. Its arrays are in the scoring arena. */
#ifndef UT_TRACE_LINE_H
#define UT_TRACE_LINE_H

#include "trace/writer.h"

/* What came of a candidate, or of an action's best. */
typedef struct ut_outcome {
    ut_verdict verdict;
    float score;
    double luck; /* Or 0. */
} ut_outcome;

/* Whether a trace has its score in place of its verdict. */
static inline bool ut_is_scored(ut_verdict verdict) {
    return verdict == UT_CHOSEN || verdict == UT_LOST || verdict == UT_OUTRANKED ||
           verdict == UT_VETOED;
}

/* Whether it got as far as a score. That of a means is not shown, since it competes with nothing.
 */
static inline bool ut_has_score(ut_verdict verdict) {
    return ut_is_scored(verdict) || verdict == UT_MEANS;
}

/* A brain or an advert, as the trace has defined it. */
typedef struct ut_defined {
    const ut_sources *sources;
    ut_layout *layout; /* NULL for none. */
} ut_defined;

/* A candidate that has a target. */
typedef struct ut_line_entry {
    const ut_candidate *candidate;
    ut_defined advert; /* If it is one. */
    bool is_cut;
    uint32_t target; /* Its place in the line's. */
    double *values;  /* Of an advert: its `inputs`, and then its `target_inputs`. */
    double since;    /* Of an advert, if the brain's cutoff or momentum asked it; else NaN. */
    double travel;   /* Of an advert that is a step: the brain's speed or travel, if it varies. */
} ut_line_entry;

/* Of its action or its advert, as the line has it. */
static inline uint32_t ut_entry_number(const ut_line_entry *entry) {
    return entry->advert.layout ? entry->advert.layout->number
                                : entry->candidate->choice.action + 1;
}

/* The entries of one action, or of one definition of an advert. */
typedef struct ut_entry_group {
    bool is_advert;
    uint32_t number, kept, cut;
    float best_cut;
} ut_entry_group;

/* What is chosen or what was running, or the purpose of either. */
typedef struct ut_line_choice {
    const char *name;  /* NULL for nothing. */
    uint32_t target;   /* A place, or UT_NONE. */
    ut_defined advert; /* If it is one. */
} ut_line_choice;

typedef struct ut_trace_line {
    const ut_capture *capture;
    ut_defined brain;
    ut_line_choice chosen, current, purpose, pursued;
    uint32_t *advert_numbers; /* If it plans: by action, of the adverts with conditions; else 0. */
    double *inputs;           /* NaN for what is unknown. */
    ut_outcome *outcomes;     /* By action. */
    ut_entity *targets;
    double *target_values; /* One target's after another's. */
    uint32_t target_count;
    ut_memo target_places;
    ut_line_entry *entries; /* In the order of their lists. */
    uint32_t entry_count;
    ut_entry_group *groups; /* Only with a limit on candidates. */
    uint32_t group_count;
} ut_trace_line;

/* The place of one of its targets, or UT_NONE. */
static inline uint32_t ut_place_of_target(const ut_trace_line *line, ut_entity target) {
    return ut_memo_has(&line->target_places, 1, target)
               ? (uint32_t)ut_memo_slot(&line->target_places, 1, target)->value.index
               : UT_NONE;
}

/* Passes on what an allocation gave. */
static inline void *ut_or_note_no_memory(ut_writer *writer, void *memory) {
    writer->out_of_memory |= !memory;
    return memory;
}

static inline void *ut_take_for_line(ut_writer *writer, size_t count, size_t size) {
    return ut_or_note_no_memory(writer, ut_take(&writer->scratch->scoring_arena, count, size));
}

/* The topics of a writer's `known`. That of a layout is the address of its sources. */
enum { UT_KNOWN_TARGET = 1 };

/* Each gives false if the host failed, or if memory ran out. */

/* gather.c */
bool ut_gather_line(ut_writer *writer, const ut_capture *capture, ut_trace_line *line);

/* cut.c: marks the entries, still in the report's order, that are past the writer's limit. */
bool ut_cut_entries(ut_writer *writer, ut_trace_line *line);

/* values.c: fills in what the decision did not read, and writes the lines about booleans. */
void ut_complete_values(ut_writer *writer, const ut_trace_line *line);

/* print_planning.c: the members that only a line with `planning` has. */
void ut_put_planning(ut_text *text, const ut_trace_line *line);

/* print.c */
void ut_put_line_choice(ut_text *text, const ut_line_choice *choice, const char *name_key,
                        const char *target_key, const char *advert_key);
bool ut_print_line(ut_writer *writer, const ut_trace_line *line, const char *agent,
                   size_t agent_length);

#endif
