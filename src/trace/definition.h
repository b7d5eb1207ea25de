/* Defines the brains and adverts of a C game in a trace. Those of a script are defined from their
 * plans, by lua/utility/files/trace, which this follows member for member. */
#ifndef UT_TRACE_DEFINITION_H
#define UT_TRACE_DEFINITION_H

#include "fetch/sources.h"
#include "trace/layout.h"
#include "trace/text.h"

/* A brain, or one action of an offered brain, whose `origin` is known. */
typedef struct ut_subject {
    const ut_sources *sources;
    uint32_t action; /* UT_NONE for a brain. */
} ut_subject;

/* The actions that its definition has. */
static inline const ut_action_def *ut_subject_actions(ut_subject subject, uint32_t *count) {
    const ut_brain_def *def = subject.sources->brain->origin->def;
    *count = subject.action == UT_NONE ? def->action_count : 1;
    return subject.action == UT_NONE ? def->actions : def->actions + subject.action;
}

/* Its facts that are mapped or needed, in the order of their names. NULL if memory ran out. */
const ut_fact_def *ut_subject_facts(ut_subject subject, ut_arena *arena, uint32_t *count);

/* Lists its slots in an arena, and leaves the number 0. False if memory ran out. */
bool ut_find_slots(ut_subject subject, ut_arena *arena, ut_layout_def *layout);

/* Gives the numbers by which a trace knows a game's columns and callbacks. */
typedef struct ut_source_numbers {
    ut_memo *by_key;
    ut_arena *arena;
} ut_source_numbers;

/* Puts the members of its line, but for `type`, its number and `replaces`, with a comma first.
 * `spare` is working memory. */
void ut_put_definition(ut_text *text, ut_subject subject, const ut_layout_def *layout,
                       ut_source_numbers *numbers, ut_arena *spare);

#endif
