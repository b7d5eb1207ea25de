/*
 * Writes the decisions of one tick as lines of a trace, as in docs/reference/recording.md. A job
 * captures each decision that is traced. When the tick is over, a writer gathers the capture into a
 * line (line.h) and prints that. What only the game or its binding knows, it asks of a host.
 */
#ifndef UT_TRACE_WRITER_H
#define UT_TRACE_WRITER_H

#include "fetch/places.h"
#include "score/chains.h"
#include "trace/layout.h"
#include "trace/text.h"

/* A decision that is traced, and the state that it saw. It lasts until the next call. */
typedef struct ut_capture {
    struct ut_capture *next;
    uint32_t slot; /* In the world; 0 if no decision was made after all. */
    ut_entity agent;
    const ut_sources *sources;
    const ut_advert *adverts;
    ut_activity current;
    bool committed;    /* To that. */
    uint32_t group;    /* The innermost that the agent is in, or UT_NONE. */
    uint32_t *cooling; /* The groups that their cooldown bars. */
    uint32_t cooling_count;
    double running; /* How long the current action has run, if any momentum fades; else NaN. */
    double rank; /* Of the action or purpose that it is committed to, if that varies; else NaN. */
    ut_report report;
    const ut_planning *planning;        /* NULL unless the block plans. */
    const ut_placed_grid **point_grids; /* By list, as from ut_grid_of_list; NULL without any. */
    /* These stand for the report's candidates if ut_single_score_all could give them. */
    const double *raw;
    const float *scores;
} ut_capture;

static inline const ut_action *ut_captured_action(const ut_capture *capture, uint32_t number) {
    return ut_numbered_action(capture->sources->brain, capture->adverts, number);
}

/* Fills in all but `next`, `slot` and `current`, from a block as ut_block_explain wants it. False
 * if memory ran out. */
bool ut_capture_decision(ut_block *block, ut_capture *capture);

typedef struct ut_writer ut_writer;

/* A function that gives NULL or false has failed, and the decision is left out. */
typedef struct ut_trace_host {
    /* Of a brain, for UT_NONE, or of one action of an offered brain. A new one is first defined in
     * the trace, through the writer's text or past it. Asked once in a tick. */
    ut_layout *(*layout)(ut_writer *writer, const ut_sources *sources, uint32_t action);
    /* Puts a target's identity in the writer's text. Asked once in a tick. */
    bool (*put_target)(ut_writer *writer, ut_entity target);
    /* A value that the decision did not read, if no gate could be protecting it; else NaN. */
    double (*read)(ut_writer *writer, const ut_sources *sources, uint32_t input, ut_entity entity);
    /* What the 0 or the 1 that a host input has just given for an entity stands for. */
    ut_value_type (*type)(ut_writer *writer, const ut_sources *sources, uint32_t input,
                          ut_entity entity);
    /* Takes whole lines. */
    void (*write)(ut_writer *writer, const char *bytes, size_t length);
} ut_trace_host;

struct ut_writer {
    const ut_trace_host *host;
    void *user;
    ut_scratch *scratch; /* It has done scoring, and its arenas are the writer's memory. */
    uint32_t candidates; /* How many targets each action keeps; 0 for all. */
    double time;
    uint64_t call; /* Which of the game's calls between ticks has decided; 0 in a tick. */
    ut_text text;
    ut_memo known; /* What the host has been asked. */
    bool out_of_memory;
};

ut_writer ut_open_writer(const ut_trace_host *host, void *user, ut_scratch *scratch, double time);

/* `agent` is its identity, as JSON. */
void ut_write_decision(ut_writer *writer, const ut_capture *capture, const char *agent,
                       size_t agent_length);

/* Ends the line in its text. False if memory ran out, so that it had to be dropped. */
static inline bool ut_end_trace_line(ut_writer *writer) {
    const bool whole = ut_end_line(&writer->text);
    writer->out_of_memory |= !whole;
    return whole;
}

/* Hands the host all that it has not had yet. */
void ut_flush_writer(ut_writer *writer);

/* `read` and `type` for what a game has bound from C. */
double ut_read_bound(const ut_sources *sources, uint32_t input, ut_entity entity, void *context);
ut_value_type ut_bound_type(const ut_sources *sources, uint32_t input);

#endif
