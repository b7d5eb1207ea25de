/* Writes a save. Equal worlds give equal text, whatever their slots and entities. */
#include "base/strict.h"

#include "world/save.h"
#include "world/state.h"

#include <stdio.h>

const ut_line_form ut_line_forms[UT_LINE_KINDS] = {
    {.word = "agent"},
    {.word = "advertiser"},
    {.word = "target"},
    {"world", "ntn", UT_LINE_TARGET, UT_LINE_TARGET, 0, 1},
    {"advert", "ko", UT_LINE_WORLD, UT_LINE_ADVERT, 0, 1},
    {"state", "anwetw", UT_LINE_WORLD, UT_LINE_FORCED, 0, 1},
    {"doing", "kpstew", UT_LINE_STATE, UT_LINE_STATE, UT_START_RELATIONS, 1},
    {"inside", "k", UT_LINE_STATE, UT_LINE_STATE, 0, 2},
    {"purpose", "kpwse", UT_LINE_STATE, UT_LINE_INSIDE, 2 * UT_RELATIONS_PER_PUT, 2},
    {"commit", "t", UT_LINE_STATE, UT_LINE_FORCED, 1, 2},
    {"step", "kpc", UT_LINE_STATE, UT_LINE_FORCED, UT_RELATIONS_PER_PUT, 2},
    {"stopped", "kt", UT_LINE_STATE, UT_LINE_FORCED, 1, 1},
    {"failed", "kptt", UT_LINE_STATE, UT_LINE_FORCED, UT_RELATIONS_PER_PUT, 1},
    {"claim", "koc", UT_LINE_STATE, UT_LINE_FORCED, UT_RELATIONS_PER_PUT, 1},
    {"cooled", "ktt", UT_LINE_STATE, UT_LINE_FORCED, 1, 2},
    {"barred", "ktt", UT_LINE_STATE, UT_LINE_FORCED, 1, 2},
    {"paused", "t", UT_LINE_STATE, UT_LINE_FORCED, 1, 2},
    {"forced", "kp", UT_LINE_STATE, UT_LINE_FORCED, UT_RELATIONS_PER_PUT, 1},
    {"queued", "a", UT_LINE_WORLD, UT_LINE_QUEUED, 0, 1},
    {"holder", "ako", UT_LINE_STATE, UT_LINE_HOLDER, 0, 2},
};

static void mention_object(ut_arena *arena, ut_save *save, ut_line_kind kind, ut_entity entity) {
    uint32_t number = entity == UT_NONE ? 0 : ut_memo_number(&save->numbers, arena, 1, entity);
    if (number > save->count &&
        ut_arena_reserve(arena, &save->objects, &save->capacity, number, sizeof *save->objects))
        save->objects[save->count++] = (ut_saved_object){kind, entity, NULL, 0};
}

ut_status ut_save_open(ut_world *world, ut_save *save, ut_error *error) {
    *save = (ut_save){0};
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    ut_arena *arena = &world->save_arena;
    ut_arena_reset(arena);
    for (uint32_t i = 0; i < world->order_count; i++)
        if (!ut_is_removed(world, world->order[i]))
            mention_object(arena, save, UT_LINE_AGENT, world->agents[world->order[i]].entity);
    UT_EACH_RELATION (relation, ut_relations_owned(&world->relations, world->advert_ring))
        mention_object(arena, save, UT_LINE_ADVERTISER, relation->key.object);
    for (uint32_t i = 0; i < world->order_count; i++) {
        mention_object(arena, save, UT_LINE_TARGET, world->agents[world->order[i]].running.target);
        const ut_relation *purpose = ut_find_purpose(world, world->order[i]);
        mention_object(arena, save, UT_LINE_TARGET, purpose ? purpose->key.object : UT_NONE);
        UT_EACH_RELATION (relation, ut_agent_relations(world, world->order[i]))
            if (!ut_is_spent(world, relation))
                mention_object(arena, save, UT_LINE_TARGET, relation->key.object);
    }
    return arena->failed ? ut_out_of_memory(error) : UT_OK;
}

void ut_save_close(ut_world *world) {
    ut_arena_free(&world->save_arena);
}

/* Without `text` it only measures. */
typedef struct save_writer {
    const ut_world *world;
    const ut_save *save;
    char *text;
    uint32_t version; /* The lowest that has all the lines so far. */
    size_t length, line_start;
    uint64_t checksum;
} save_writer;

static void put_bytes(save_writer *out, const char *bytes, size_t length) {
    if (out->text)
        memcpy(out->text + out->length, bytes, length);
    out->length += length;
}

static void put_word(save_writer *out, const char *word) {
    put_bytes(out, word, strlen(word));
}

static void put_field(save_writer *out, uint64_t value, int least_digits) {
    char digits[17], *end = digits + sizeof digits, *first = end;
    for (; value || end - first < least_digits; value >>= 4)
        *--first = "0123456789abcdef"[value & 15];
    *--first = ' ';
    put_bytes(out, first, (size_t)(end - first));
}

static void end_line(save_writer *out) {
    if (out->text)
        out->checksum = ut_save_checksum(out->checksum, out->text + out->line_start,
                                         out->length - out->line_start);
    put_word(out, "\n");
    out->line_start = out->length;
}

static void put_line(save_writer *out, ut_line line) {
    const ut_line_form *form = &ut_line_forms[line.kind];
    out->version = form->version > out->version ? form->version : out->version;
    put_word(out, form->word);
    for (size_t i = 0; form->fields[i]; i++)
        put_field(out, line.field[i], 1);
    end_line(out);
}

static uint64_t object_number(const save_writer *out, ut_entity entity) {
    return entity == UT_NONE ? 0 : ut_memo_slot(&out->save->numbers, 1, entity)->value.index;
}

static void put_relation(save_writer *out, const ut_relation *relation) {
    uint64_t name = relation->key.name, object = object_number(out, relation->key.object);
    const ut_timer *timer = &relation->as.timer;
    switch (relation->key.kind) {
    case UT_RELATION_ADVERT:
        put_line(out, (ut_line){UT_LINE_ADVERT, {name, object}});
        break;
    case UT_RELATION_STOPPED:
        put_line(out, (ut_line){relation->number ? UT_LINE_COOLED : UT_LINE_STOPPED,
                                {name, ut_bits_of(timer->at), ut_bits_of(timer->span)}});
        break;
    case UT_RELATION_BARRED:
        put_line(out,
                 (ut_line){UT_LINE_BARRED, {name, ut_bits_of(timer->at), ut_bits_of(timer->span)}});
        break;
    case UT_RELATION_PAUSED:
        put_line(out, (ut_line){UT_LINE_PAUSED, {ut_bits_of(timer->at)}});
        break;
    case UT_RELATION_COMMIT:
        put_line(out, (ut_line){UT_LINE_COMMIT, {ut_bits_of(timer->span)}});
        break;
    case UT_RELATION_PROGRESS:
        put_line(out, (ut_line){UT_LINE_STEP, {name, object, relation->number}});
        break;
    case UT_RELATION_FAILED:
        put_line(out, (ut_line){UT_LINE_FAILED,
                                {name, object, ut_bits_of(timer->at), ut_bits_of(timer->span)}});
        break;
    case UT_RELATION_CLAIM:
        put_line(out, (ut_line){UT_LINE_CLAIM, {name, object, relation->number}});
        break;
    case UT_RELATION_FORCED:
        put_line(out, (ut_line){UT_LINE_FORCED, {name, object}});
        break;
    case UT_RELATION_PURPOSE: /* It goes before its claim, wherever it is in the ring. */
    case UT_RELATION_TARGET:  /* These follow from the others, and from the `doing` line. */
    case UT_RELATION_HOLDERS:
    case UT_RELATION_OBJECT:
        break;
    }
}

static void put_ring(save_writer *out, uint32_t first) {
    UT_EACH_RELATION (relation, ut_relations_owned(&out->world->relations, first))
        if (!ut_is_spent(out->world, relation))
            put_relation(out, relation);
}

static void put_agent(save_writer *out, uint32_t slot) {
    const ut_agent_state *agent = &out->world->agents[slot];
    const ut_schedule *schedule = &out->world->schedules[slot];
    const ut_running *running = &agent->running;
    uint32_t flags =
        (schedule->flags & UT_SAVED_FLAGS) | (ut_runs_advert(running) ? UT_SAVED_AT_ADVERT : 0);
    put_line(out, (ut_line){UT_LINE_STATE,
                            {object_number(out, agent->entity), agent->id, agent->epoch,
                             ut_bits_of(agent->epoch_started), ut_bits_of(schedule->next_decision),
                             flags}});
    if (running->sources)
        put_line(out,
                 (ut_line){UT_LINE_DOING,
                           {ut_running_action(running)->key, object_number(out, running->target),
                            ut_bits_of(running->score), ut_bits_of(running->started),
                            ut_bits_of(running->ends), running->progress}});
    else if (agent->group != UT_NONE)
        put_line(out, (ut_line){UT_LINE_INSIDE, {agent->sources->brain->groups[agent->group].key}});
    const ut_relation *purpose = ut_find_purpose(out->world, slot);
    if (purpose)
        put_line(out, (ut_line){UT_LINE_PURPOSE,
                                {purpose->key.name, object_number(out, purpose->key.object),
                                 purpose->number,
                                 ut_bits_of(running->sources ? running->score : purpose->score),
                                 ut_bits_of(purpose->as.purpose.committed_until)}});
    put_ring(out, agent->relations);
}

/* Whether a restore would put an object's claims in their order without being told. */
static bool has_claims_in_usual_order(const ut_world *world, ut_entity object) {
    ut_claim_age previous = {-UT_INFINITY, 0, 0};
    UT_EACH_RELATION (claim, ut_relations_about(&world->relations, object)) {
        if (claim->key.kind != UT_RELATION_CLAIM)
            continue;
        const ut_claim_age age = ut_claim_age_of(world, claim->key.slot);
        if (ut_seems_older(&age, &previous))
            return false;
        previous = age;
    }
    return true;
}

static void put_holders(save_writer *out, ut_entity object) {
    const ut_world *world = out->world;
    if (has_claims_in_usual_order(world, object))
        return;
    UT_EACH_RELATION (claim, ut_relations_about(&world->relations, object))
        if (claim->key.kind == UT_RELATION_CLAIM)
            put_line(out, (ut_line){UT_LINE_HOLDER,
                                    {object_number(out, world->agents[claim->key.slot].entity),
                                     claim->key.name, object_number(out, object)}});
}

static void put_world(save_writer *out) {
    const ut_world *world = out->world;
    put_word(out, out->version == 1 ? UT_SAVE_MAGIC "1" : UT_SAVE_MAGIC "2");
    end_line(out);
    for (uint32_t i = 0; i < out->save->count; i++) {
        const ut_saved_object *object = &out->save->objects[i];
        put_word(out, ut_line_forms[object->kind].word);
        put_word(out, " ");
        put_bytes(out, object->label, object->length);
        if (object->label[0] == UT_POINT_LABEL)
            out->version = 2;
        end_line(out);
    }
    put_line(out,
             (ut_line){UT_LINE_WORLD, {world->seed, ut_bits_of(world->now), world->staggered}});
    put_ring(out, world->advert_ring);
    for (uint32_t i = 0; i < world->order_count; i++)
        if (!ut_is_removed(world, world->order[i]))
            put_agent(out, world->order[i]);
    for (uint32_t i = 0; i < world->queue_count; i++)
        if (!ut_is_removed(world, world->queue[i]))
            put_line(out, (ut_line){UT_LINE_QUEUED,
                                    {object_number(out, world->agents[world->queue[i]].entity)}});
    for (uint32_t i = 0; (world->saves_claim_order || out->version > 1) && i < out->save->count;
         i++)
        put_holders(out, out->save->objects[i].entity);
    put_word(out, "end");
    put_field(out, out->checksum, 16);
}

ut_status ut_save_write(ut_world *world, ut_save *save, const char **text, size_t *length,
                        ut_error *error) {
    save_writer out = {.world = world, .save = save, .version = 1};
    put_world(&out);
    out = (save_writer){world, save, ut_take(&world->save_arena, out.length + 1, 1),
                        .version = out.version};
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
    UT_RETURN_UNLESS_OK(ut_save_open(world, &save, error));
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
