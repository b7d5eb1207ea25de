/* ut_world_record: whom a C game's world traces, and the host of its writer. */
#include "base/strict.h"

#include "trace/catalogue.h"
#include "world/state.h"

struct ut_recorder {
    ut_record_def def;
    ut_catalogue catalogue;
    /* By slot: the first tick in which the agent is traced again; 0 until it has a line. */
    uint64_t *follow_from;
    uint32_t capacity;
    bool refused; /* By the sink. */
};

/* Enough for the header, or for a note such as a removal. */
enum { SHORT_LINE = 256 };

ut_record_def ut_default_record_def(ut_write_fn *write, void *user) {
    return (ut_record_def){.write = write, .user = user, .every = 1};
}

static void free_recorder(const ut_world *world, ut_recorder *recorder) {
    if (!recorder)
        return;
    ut_arena_free(&recorder->catalogue.arena);
    ut_free(&world->allocator, recorder->follow_from, recorder->capacity, sizeof(uint64_t));
    ut_free(&world->allocator, recorder, 1, sizeof *recorder);
}

void ut_stop_recording(ut_world *world) {
    free_recorder(world, world->recorder);
    world->recorder = NULL;
}

/* Between ticks. The sink is a callback like any other, so it cannot change the world. */
static bool write_short_line(ut_world *world, const ut_record_def *def, ut_text *line) {
    ut_put(line, "}");
    ut_end_line(line);
    world->phase = UT_PHASE_CALLBACKS;
    const bool written = def->write(def->user, line->bytes, line->length);
    world->phase = UT_PHASE_IDLE;
    return written;
}

static bool write_header(ut_world *world, const ut_record_def *def) {
    char room[SHORT_LINE];
    ut_text line = {.bytes = room, .capacity = sizeof room};
    ut_put(&line, "{\"format\":\"utility trace\",\"version\":1");
    ut_put_whole_member(&line, "every", def->every);
    ut_put_count_member(&line, "candidates", def->candidates);
    return write_short_line(world, def, &line);
}

ut_status ut_world_record(ut_world *world, const ut_record_def *def, ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    if (def && (!def->write || def->every < 1))
        return ut_fail(error, UT_BAD_DEFINITION,
                       "a recording needs `write`, and `every` must be 1 or more; start from "
                       "ut_default_record_def");
    ut_recorder *made = def ? ut_allocate(&world->allocator, 1, sizeof *made) : NULL;
    if (def && !made)
        return ut_out_of_memory(error);
    if (made)
        *made = (ut_recorder){.def = *def, .catalogue.arena.allocator = world->allocator};
    if (made && !write_header(world, &made->def)) {
        free_recorder(world, made);
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_record: `write` refused the first line");
    }
    ut_stop_recording(world);
    world->recorder = made;
    return UT_OK;
}

static bool reserve_follow_from(const ut_world *world, uint32_t last_slot) {
    ut_recorder *recorder = world->recorder;
    const uint32_t had = recorder->capacity;
    if (!ut_grow(&world->allocator, (void *)&recorder->follow_from, &recorder->capacity,
                 (size_t)last_slot + 1, sizeof(uint64_t)))
        return false;
    memset(recorder->follow_from + had, 0, (recorder->capacity - had) * sizeof(uint64_t));
    return true;
}

/* A decision between ticks has the turn of the coming tick, and so with `every` 1 all have one. */
static void trace_if_followed(ut_world *world, uint32_t slot, uint64_t tick) {
    const ut_record_def *def = &world->recorder->def;
    if (!ut_is_removed(world, slot) && world->recorder->follow_from[slot] <= tick &&
        (!def->follow || def->follow(def->user, world->agents[slot].entity)))
        ut_world_trace(world, slot);
}

void ut_trace_followed(ut_world *world, uint32_t only_slot) {
    if (!reserve_follow_from(world, world->last_slot)) {
        world->tick.result.out_of_memory = true;
        return;
    }
    world->phase = UT_PHASE_CALLBACKS;
    if (only_slot)
        trace_if_followed(world, only_slot, world->ticks + 1);
    for (uint32_t i = 0; !only_slot && i < world->order_count; i++)
        trace_if_followed(world, world->order[i], world->ticks);
    world->phase = UT_PHASE_IDLE;
}

static ut_layout *find_layout(ut_writer *writer, const ut_sources *sources, uint32_t action) {
    return ut_catalogue_layout(&((ut_recorder *)writer->user)->catalogue, writer, sources, action);
}

static bool put_entity(ut_writer *writer, ut_entity target) {
    ut_put_whole(&writer->text, target);
    return true;
}

static double read_bound(ut_writer *writer, const ut_sources *sources, uint32_t input,
                         ut_entity entity) {
    return ut_read_bound(sources, input, entity, writer->scratch->context);
}

static ut_value_type bound_type(ut_writer *writer, const ut_sources *sources, uint32_t input,
                                ut_entity entity) {
    (void)writer;
    (void)entity;
    return ut_bound_type(sources, input);
}

static void write_to_sink(ut_writer *writer, const char *bytes, size_t length) {
    ut_recorder *recorder = writer->user;
    recorder->refused =
        recorder->refused || !recorder->def.write(recorder->def.user, bytes, length);
}

static bool has_a_line(const ut_recorder *recorder, uint32_t slot) {
    return slot < recorder->capacity && recorder->follow_from[slot] > 0;
}

typedef struct note {
    const char *type;
    double time;
    ut_entity agent; /* UT_NONE in a rewind. */
    uint64_t call;   /* The one that it comes from, or in a rewind the last that stands; or 0. */
} note;

static void put_note(ut_text *text, note given) {
    ut_put(text, "{");
    ut_put_name_member(text, "type", given.type);
    ut_put_key(text, "t");
    ut_put_number(text, given.time);
    if (given.agent != UT_NONE)
        ut_put_whole_member(text, "agent", given.agent);
    ut_put_count_member(text, given.agent == UT_NONE ? "calls" : "call", given.call);
}

static void write_forced(ut_writer *writer, const ut_world *world) {
    for (uint32_t cursor = 0, slot; (slot = ut_world_next_forced(world, &cursor)) != 0;) {
        if (!has_a_line(world->recorder, slot))
            continue;
        put_note(&writer->text,
                 (note){"forced", world->now, world->agents[slot].entity, writer->call});
        ut_put_name_member(&writer->text, "action",
                           ut_running_action(&world->agents[slot].running)->name);
        ut_put(&writer->text, "}");
        ut_end_trace_line(writer);
    }
}

void ut_record_tick(ut_world *world) {
    static const ut_trace_host host = {find_layout, put_entity, read_bound, bound_type,
                                       write_to_sink};
    ut_recorder *recorder = world->recorder;
    ut_tick_result *result = &world->tick.result;
    ut_writer writer = ut_open_writer(&host, recorder, ut_world_scratch(world), world->now);
    writer.candidates = recorder->def.candidates;
    writer.call = world->tick.alone ? ++world->recorded_calls : 0;
    for (const ut_capture *capture = result->captures; capture; capture = capture->next) {
        if (!capture->slot)
            continue;
        char room[SHORT_LINE];
        ut_text agent = {.bytes = room, .capacity = sizeof room};
        ut_put_whole(&agent, capture->agent);
        ut_write_decision(&writer, capture, agent.bytes, agent.length);
        recorder->follow_from[capture->slot] = world->ticks + recorder->def.every;
    }
    write_forced(&writer, world);
    ut_flush_writer(&writer);
    result->out_of_memory |= writer.out_of_memory;
    if (recorder->refused)
        ut_stop_recording(world);
}

/* Between ticks. It may end the recording. */
static void write_note(ut_world *world, note given) {
    char room[SHORT_LINE];
    ut_text line = {.bytes = room, .capacity = sizeof room};
    put_note(&line, given);
    if (!write_short_line(world, &world->recorder->def, &line))
        ut_stop_recording(world);
}

static void write_removal(ut_world *world, uint32_t slot, double time) {
    if (!has_a_line(world->recorder, slot))
        return;
    world->recorder->follow_from[slot] = 0;
    write_note(world, (note){"removed", time, world->agents[slot].entity, 0});
}

void ut_record_removal(ut_world *world, uint32_t slot) {
    write_removal(world, slot, world->now);
}

void ut_record_pause(ut_world *world, uint32_t slot) {
    if (world->recorder && has_a_line(world->recorder, slot))
        write_note(world, (note){ut_is_paused(world, slot) ? "paused" : "resumed", world->now,
                                 world->agents[slot].entity, ++world->recorded_calls});
}

/* The agent may have had a line before it was removed, so from here on it counts as having one. */
static void write_return(ut_world *world, const ut_world *from, uint32_t slot) {
    const ut_record_def *def = &world->recorder->def;
    world->phase = UT_PHASE_CALLBACKS;
    const bool is_followed = !def->follow || def->follow(def->user, from->agents[slot].entity);
    world->phase = UT_PHASE_IDLE;
    if (!is_followed)
        return;
    world->recorder->follow_from[slot] = 1;
    write_note(world, (note){"returned", from->now, from->agents[slot].entity, 0});
}

static bool has_agent_in(const ut_world *world, uint32_t slot) {
    return slot <= world->last_slot && !ut_is_removed(world, slot);
}

/* Whether a slot has an agent in one world, and not the same one in the other. */
static bool is_only_in(const ut_world *world, const ut_world *other, uint32_t slot) {
    return has_agent_in(world, slot) &&
           !(has_agent_in(other, slot) &&
             world->agents[slot].entity == other->agents[slot].entity &&
             world->agents[slot].generation == other->agents[slot].generation);
}

/* What comes back may have been bound again since, or be new at an old address. */
static void note_arrivals(ut_world *world, const ut_world *from) {
    for (uint32_t slot = 1; slot <= from->last_slot; slot++)
        if (has_agent_in(from, slot))
            ut_record_arrival(world, from->agents[slot].sources, UT_NONE);
    UT_EACH_RELATION (advert, ut_relations_owned(&from->relations, from->advert_ring)) {
        const ut_relation *known = ut_find_advert(world, advert->key.object, advert->key.name);
        if (!known || known->as.advert.sources != advert->as.advert.sources)
            ut_record_arrival(world, advert->as.advert.sources, advert->as.advert.action);
    }
}

/* An agent whose last line is undone is next traced in the first of its turns after `ticks`. */
static void rewind_turns(ut_recorder *recorder, uint64_t ticks) {
    const uint64_t every = recorder->def.every;
    for (uint32_t slot = 1; slot < recorder->capacity; slot++)
        if (recorder->follow_from[slot] > ticks + every)
            recorder->follow_from[slot] =
                ticks + 1 + (recorder->follow_from[slot] - ticks - 1) % every;
}

bool ut_record_copy(ut_world *world, const ut_world *from) {
    if (!reserve_follow_from(world, from->last_slot))
        return false;
    note_arrivals(world, from);
    rewind_turns(world->recorder, from->ticks);
    write_note(world, (note){"rewound", from->now, UT_NONE, from->recorded_calls});
    for (uint32_t slot = 1; world->recorder && slot <= world->last_slot; slot++)
        if (is_only_in(world, from, slot))
            write_removal(world, slot, from->now);
    for (uint32_t slot = 1; world->recorder && slot <= from->last_slot; slot++)
        if (is_only_in(from, world, slot))
            write_return(world, from, slot);
    return true;
}

void ut_record_arrival(ut_world *world, const ut_sources *sources, uint32_t action) {
    if (world->recorder && !ut_world_next_of_brain(world, sources, 0))
        ut_catalogue_forget(&world->recorder->catalogue, sources, action);
}

bool ut_record_swap(ut_world *world, const ut_sources *from, const ut_sources *to) {
    ut_record_arrival(world, to, UT_NONE);
    return !world->recorder || ut_catalogue_swap(&world->recorder->catalogue, from, to);
}
