/* What the scorer notes down for a report, about the one row that it is working on. */
#ifndef UT_SCORE_REPORT_H
#define UT_SCORE_REPORT_H

#include "score/scorer.h"

struct ut_trace {
    ut_term_report *terms; /* By node. */
    ut_goal_report *goals;
    bool forecast; /* Whether `goals`, `time` and `discontentment` are known. */
    bool useless;  /* Its effects lower no goal. */
    float time, discontentment, momentum;
    double distance;
    ut_reading *readings;
    uint32_t reading_count, reading_capacity;
};

/* Notes a raw value. Coordinates are left out: a report has the distance. */
static inline void ut_trace_reading(ut_pass *pass, const ut_brain *brain, uint32_t input,
                                    double raw) {
    ut_trace *trace = pass->trace;
    if (!trace || input >= brain->declared_inputs)
        return;
    if (ut_arena_reserve(&pass->block->scratch->call_arena, (void *)&trace->readings,
                         &trace->reading_capacity, trace->reading_count + 1,
                         sizeof *trace->readings))
        trace->readings[trace->reading_count++] =
            (ut_reading){brain->inputs[input].name, input, raw};
    else
        pass->halted = true;
}

#endif
