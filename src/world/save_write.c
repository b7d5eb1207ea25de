/* Writes a save. Equal worlds give equal text, whatever their slots and entities. */
#include "base/strict.h"

#include "world/save.h"

#include <stdio.h>

const ut_line_form ut_line_forms[UT_LINE_KINDS] = {
    {"agent", NULL},    {"advertiser", NULL}, {"target", NULL},    {"world", "ntn"},
    {"advert", "no"},   {"state", "anwetw"},  {"doing", "npstew"}, {"stopped", "nt"},
    {"failed", "nptt"}, {"claim", "noc"},     {"forced", "np"},    {"queued", "a"},
};

static bool is_present(const ut_world *world, uint32_t slot) {
    return !(world->agendas[slot].flags & UT_AGENT_GONE);
}

static void mention(ut_arena *arena, ut_save *save, ut_line_kind kind, ut_entity entity) {
    ut_memo_value *number = entity == UT_NONE ? NULL : ut_memo_at(&save->numbers, arena, 1, entity);
    if (number && number->index == 0 &&
        ut_arena_reserve(arena, &save->objects, &save->capacity, (size_t)save->count + 1,
                         sizeof(ut_saved_object))) {
        save->objects[save->count] = (ut_saved_object){kind, entity, NULL, 0};
        number->index = ++save->count;
    }
}

static bool is_spent(const ut_world *world, const ut_record *record) {
    return record->key.kind == UT_RECORD_FAILED &&
           ut_expired(world->now - record->as.timer.at, record->as.timer.span);
}

ut_status ut_save_open(ut_world *world, ut_save *save, ut_error *error) {
    *save = (ut_save){0};
    ut_status status = ut_world_ready(world, error);
    if (status != UT_OK)
        return status;
    ut_arena *arena = &world->save_arena;
    ut_arena_reset(arena);
    for (uint32_t i = 0; i < world->order_count; i++)
        if (is_present(world, world->order[i]))
            mention(arena, save, UT_LINE_AGENT, world->members[world->order[i]].entity);
    ut_walk walk = ut_walk_from(&world->records, UT_BY_OWNER, world->advert_ring);
    for (const ut_record *record; (record = ut_walk_next(&walk)) != NULL;)
        mention(arena, save, UT_LINE_ADVERTISER, record->key.object);
    for (uint32_t i = 0; i < world->order_count; i++) {
        const ut_member *member = &world->members[world->order[i]];
        mention(arena, save, UT_LINE_TARGET, member->target);
        walk = ut_walk_from(&world->records, UT_BY_OWNER, member->records);
        for (const ut_record *record; (record = ut_walk_next(&walk)) != NULL;)
            if (!is_spent(world, record))
                mention(arena, save, UT_LINE_TARGET, record->key.object);
    }
    return arena->failed ? ut_out_of_memory(error) : UT_OK;
}

/* Without `text` it only measures. */
typedef struct writer {
    const ut_world *world;
    const ut_save *save;
    char *text;
    size_t length, line_start;
    uint64_t checksum;
} writer;

static void put_bytes(writer *out, const char *bytes, size_t length) {
    if (out->text)
        memcpy(out->text + out->length, bytes, length);
    out->length += length;
}

static void put_word(writer *out, const char *word) {
    put_bytes(out, word, strlen(word));
}

static void put_field(writer *out, uint64_t value, int least_digits) {
    char digits[17], *end = digits + sizeof digits, *first = end;
    for (; value || end - first < least_digits; value >>= 4)
        *--first = "0123456789abcdef"[value & 15];
    *--first = ' ';
    put_bytes(out, first, (size_t)(end - first));
}

static void end_line(writer *out) {
    if (out->text)
        out->checksum = ut_save_checksum(out->checksum, out->text + out->line_start,
                                         out->length - out->line_start);
    put_word(out, "\n");
    out->line_start = out->length;
}

static void put_line(writer *out, ut_line line) {
    const ut_line_form *form = &ut_line_forms[line.kind];
    put_word(out, form->word);
    for (size_t i = 0; form->fields[i]; i++)
        put_field(out, line.field[i], 1);
    end_line(out);
}

static uint64_t number_of(const writer *out, ut_entity entity) {
    return entity == UT_NONE ? 0 : ut_memo_slot(&out->save->numbers, 1, entity)->value.index;
}

static void put_record(writer *out, const ut_record *record) {
    uint64_t name = record->key.name, object = number_of(out, record->key.object);
    ut_record_kind kind = record->key.kind;
    if (kind == UT_RECORD_ADVERT)
        put_line(out, (ut_line){UT_LINE_ADVERT, {name, object}});
    else if (kind == UT_RECORD_STOPPED)
        put_line(out, (ut_line){UT_LINE_STOPPED, {name, ut_bits_of(record->as.timer.at)}});
    else if (kind == UT_RECORD_FAILED)
        put_line(out, (ut_line){UT_LINE_FAILED,
                                {name, object, ut_bits_of(record->as.timer.at),
                                 ut_bits_of(record->as.timer.span)}});
    else if (kind == UT_RECORD_CLAIM)
        put_line(out, (ut_line){UT_LINE_CLAIM, {name, object, record->number}});
    else if (kind == UT_RECORD_FORCED)
        put_line(out, (ut_line){UT_LINE_FORCED, {name, object}});
}

static void put_ring(writer *out, uint32_t first) {
    ut_walk walk = ut_walk_from(&out->world->records, UT_BY_OWNER, first);
    for (const ut_record *record; (record = ut_walk_next(&walk)) != NULL;)
        if (!is_spent(out->world, record))
            put_record(out, record);
}

static void put_agent(writer *out, uint32_t slot) {
    const ut_member *member = &out->world->members[slot];
    const ut_agenda *agenda = &out->world->agendas[slot];
    uint32_t flags = agenda->flags & UT_SAVED_FLAGS;
    if (member->doing && member->doing != member->sources)
        flags |= UT_SAVED_AT_ADVERT;
    put_line(out, (ut_line){UT_LINE_STATE,
                            {number_of(out, member->entity), member->id, member->epoch,
                             ut_bits_of(member->drawn_at), ut_bits_of(agenda->next), flags}});
    if (member->doing)
        put_line(out, (ut_line){UT_LINE_DOING,
                                {ut_running(member)->key, number_of(out, member->target),
                                 ut_bits_of(member->score), ut_bits_of(member->started),
                                 ut_bits_of(member->ends), member->step}});
    put_ring(out, member->records);
}

static void put_world(writer *out) {
    const ut_world *world = out->world;
    put_word(out, UT_SAVE_MAGIC "1");
    end_line(out);
    for (uint32_t i = 0; i < out->save->count; i++) {
        const ut_saved_object *object = &out->save->objects[i];
        put_word(out, ut_line_forms[object->kind].word);
        put_word(out, " ");
        put_bytes(out, object->label, object->length);
        end_line(out);
    }
    put_line(out,
             (ut_line){UT_LINE_WORLD, {world->seed, ut_bits_of(world->now), world->staggered}});
    put_ring(out, world->advert_ring);
    for (uint32_t i = 0; i < world->order_count; i++)
        if (is_present(world, world->order[i]))
            put_agent(out, world->order[i]);
    for (uint32_t i = 0; i < world->queue_count; i++)
        if (is_present(world, world->queue[i]))
            put_line(out, (ut_line){UT_LINE_QUEUED,
                                    {number_of(out, world->members[world->queue[i]].entity)}});
    put_word(out, "end");
    put_field(out, out->checksum, 16);
}

ut_status ut_save_write(ut_world *world, ut_save *save, const char **text, size_t *length,
                        ut_error *error) {
    writer out = {.world = world, .save = save};
    put_world(&out);
    out = (writer){world, save, ut_take(&world->save_arena, out.length + 1, 1), 0, 0, 0};
    if (!out.text)
        return ut_out_of_memory(error);
    put_world(&out);
    out.text[out.length] = '\0';
    *text = out.text;
    *length = out.length;
    return UT_OK;
}

ut_status ut_world_save(ut_world *world, const char **text, size_t *length, ut_error *error) {
    enum { LABEL = sizeof "4294967295" };
    if (!text || !length)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_save: text and length must not be NULL");
    *text = NULL;
    *length = 0;
    ut_save save;
    ut_status status = ut_save_open(world, &save, error);
    if (status != UT_OK)
        return status;
    char *label = ut_take(&world->save_arena, save.count, LABEL);
    if (!label)
        return ut_out_of_memory(error);
    for (uint32_t i = 0; i < save.count; i++, label += LABEL) {
        ut_saved_object *object = &save.objects[i];
        object->label = label;
        object->length = (size_t)snprintf(label, LABEL, "%lu", (unsigned long)object->entity);
    }
    return ut_save_write(world, &save, text, length, error);
}
