#include "trace/line.h"

/* The host gets the text whenever there is this much, so that it stays in the cache. */
enum { FLUSHED_LENGTH = 60000 };

ut_writer ut_open_writer(const ut_trace_host *host, void *user, ut_scratch *scratch, double time) {
    return (ut_writer){.host = host,
                       .user = user,
                       .scratch = scratch,
                       .time = time,
                       .text = {.arena = &scratch->call_arena}};
}

void ut_flush_writer(ut_writer *writer) {
    ut_text *text = &writer->text;
    if (text->finished > 0)
        writer->host->write(writer, text->bytes, text->finished);
    text->length = text->finished = 0;
}

void ut_write_decision(ut_writer *writer, const ut_capture *capture, const char *agent,
                       size_t agent_length) {
    ut_arena *arena = &writer->scratch->scoring_arena;
    const ut_mark mark = ut_arena_mark(arena);
    /* An agent's first decision may give it another identity than it had as a target. */
    if (ut_memo_has(&writer->known, UT_KNOWN_TARGET, capture->agent))
        ut_memo_slot(&writer->known, UT_KNOWN_TARGET, capture->agent)->value.pointer = NULL;
    ut_trace_line line;
    if (ut_gather_line(writer, capture, &line)) {
        ut_complete_values(writer, &line);
        if (ut_print_line(writer, &line, agent, agent_length))
            ut_end_trace_line(writer);
        ut_drop_line(&writer->text);
    }
    ut_arena_rewind(arena, mark);
    if (writer->text.finished >= FLUSHED_LENGTH)
        ut_flush_writer(writer);
}
