/* Reads a save and checks every line of it, so that applying it cannot go wrong. */
#include "base/strict.h"

#include "world/save.h"
#include "world/state.h"

typedef struct text_span {
    const char *at, *end;
} text_span;

static size_t span_length(text_span text) {
    return (size_t)(text.end - text.at);
}

static bool skip_prefix(text_span *text, const char *prefix) {
    size_t length = strlen(prefix);
    if (span_length(*text) < length || memcmp(text->at, prefix, length) != 0)
        return false;
    text->at += length;
    return true;
}

static bool is_blank(char c) {
    return c == '\n' || c == '\r' || c == ' ' || c == '\t';
}

/* A file that was written in text mode may have gained carriage returns. */
static text_span take_line(text_span *text) {
    const char *newline = text->at < text->end ? memchr(text->at, '\n', span_length(*text)) : NULL;
    text_span line = {text->at, newline ? newline : text->end};
    text->at = newline ? newline + 1 : text->end;
    while (line.end > line.at && is_blank(line.end[-1]))
        line.end--;
    return line;
}

static bool take_number(text_span *text, unsigned base, uint64_t *value) {
    const char *first = text->at;
    for (*value = 0; text->at < text->end && text->at - first < 16; text->at++) {
        char c = *text->at;
        unsigned digit = c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : 16;
        if (digit >= base)
            break;
        *value = *value * base + digit;
    }
    return text->at > first;
}

/* Takes a line's first word and the space after it. False if it is no word of ours. */
static bool take_kind(text_span *text, ut_line_kind *kind) {
    for (int i = 0; i < UT_LINE_KINDS; i++) {
        text_span rest = *text;
        if (skip_prefix(&rest, ut_line_forms[i].word) && skip_prefix(&rest, " ")) {
            *text = rest;
            *kind = (ut_line_kind)i;
            return true;
        }
    }
    return false;
}

static bool is_valid_field(const ut_save *save, char form, uint64_t value) {
    double real = ut_double_of(value);
    switch (form) {
    case 'k':
        return value != 0;
    case 'w':
        return value <= UINT32_MAX;
    case 'c':
        return value >= 1 && value <= UINT32_MAX;
    case 's':
        return ut_is_finite(real) && real >= 0 && real <= FLT_MAX;
    case 't':
        return ut_is_finite(real) && real >= 0;
    case 'e':
        return ut_is_finite(real) || value == UT_INFINITY_BITS;
    case 'a':
        return value >= 1 && value <= save->count && save->objects[value - 1].kind == UT_LINE_AGENT;
    case 'o':
        return value >= 1 && value <= save->count;
    case 'p':
        return value <= save->count;
    }
    UT_ASSERT(form == 'n');
    return true;
}

static bool parse_line(const ut_save *save, text_span text, ut_line *line) {
    *line = (ut_line){0};
    const char *forms = take_kind(&text, &line->kind) ? ut_line_forms[line->kind].fields : NULL;
    if (!forms)
        return false;
    for (size_t i = 0; forms[i]; i++)
        if ((i > 0 && !skip_prefix(&text, " ")) || !take_number(&text, 16, &line->field[i]) ||
            !is_valid_field(save, forms[i], line->field[i]))
            return false;
    return text.at == text.end;
}

bool ut_save_next(const ut_save *save, const char **cursor, ut_line *line) {
    text_span text = {*cursor, save->end};
    bool taken = text.at < text.end && parse_line(save, take_line(&text), line);
    *cursor = text.at;
    return taken;
}

/* Checks the version and the checksum, and leaves the lines between them. */
static ut_status unwrap_save(text_span *text, uint64_t *version, ut_error *error) {
    skip_prefix(text, "\xEF\xBB\xBF");
    while (text->end > text->at && is_blank(text->end[-1]))
        text->end--;
    text_span rest = *text, line = take_line(&rest), header = line;
    uint64_t sum = 0, stated = 0;
    if (!skip_prefix(&header, UT_SAVE_MAGIC) || !take_number(&header, 10, version) ||
        header.at != header.end || *version == 0)
        return ut_fail(error, UT_BAD_SAVE,
                       "this is not a save, or its start is damaged: it must begin with "
                       "\"" UT_SAVE_MAGIC "1\"");
    if (*version > UT_SAVE_VERSION)
        return ut_fail(error, UT_BAD_SAVE,
                       "the save is of version %.0f, newer than the version %d that this release "
                       "reads; update the library",
                       (double)*version, UT_SAVE_VERSION);
    text->at = rest.at;
    for (; rest.at < rest.end; line = take_line(&rest))
        sum = ut_save_checksum(sum, line.at, span_length(line));
    text->end = line.at;
    if (!skip_prefix(&line, "end ") || span_length(line) != 16)
        return ut_fail(
            error, UT_BAD_SAVE,
            "the save is cut off or damaged: its last line is not \"end\" and a checksum");
    if (!take_number(&line, 16, &stated) || line.at != line.end || stated != sum)
        return ut_fail(error, UT_BAD_SAVE, "the save is damaged: its checksum does not match");
    return UT_OK;
}

static bool read_objects(ut_arena *arena, text_span *text, ut_save *save) {
    while (text->at < text->end) {
        text_span rest = *text, line = take_line(&rest);
        ut_line_kind kind;
        if (!take_kind(&line, &kind) || kind > UT_LINE_TARGET)
            break;
        if (!ut_arena_reserve(arena, &save->objects, &save->capacity, (size_t)save->count + 1,
                              sizeof(ut_saved_object)))
            return false;
        save->objects[save->count++] = (ut_saved_object){kind, UT_NONE, line.at, span_length(line)};
        *text = rest;
    }
    return true;
}

static bool may_follow(ut_line_kind kind, ut_line_kind previous) {
    return previous >= ut_line_forms[kind].after_first &&
           previous <= ut_line_forms[kind].after_last;
}

ut_status ut_save_read(ut_world *world, const char *text, size_t length, ut_save *save,
                       ut_error *error) {
    *save = (ut_save){0};
    UT_RETURN_UNLESS_OK(ut_world_ready(world, error));
    if (!text)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_restore: text must not be NULL");
    text_span rest = {text, text + length};
    uint64_t version = 0;
    UT_RETURN_UNLESS_OK(unwrap_save(&rest, &version, error));
    ut_arena_reset(&world->call_arena);
    if (!read_objects(&world->call_arena, &rest, save))
        return ut_out_of_memory(error);
    save->body = rest.at;
    save->end = rest.end;
    ut_line line = {UT_LINE_TARGET, {0}};
    unsigned long number = save->count + 2UL;
    do {
        ut_line_kind previous = line.kind;
        if (!parse_line(save, take_line(&rest), &line) || !may_follow(line.kind, previous) ||
            ut_line_forms[line.kind].version > version)
            return ut_fail(error, UT_BAD_SAVE, "the save is damaged: line %lu is not valid",
                           number);
        save->claims += line.kind == UT_LINE_CLAIM;
        save->starts += line.kind == UT_LINE_DOING || line.kind == UT_LINE_INSIDE;
        if (line.kind != UT_LINE_DOING || line.field[1]) /* Without a target it adds none. */
            save->relations += ut_line_forms[line.kind].relations;
        number++;
    } while (rest.at < rest.end);
    return UT_OK;
}

static ut_status resolve_objects(ut_save *save, ut_resolve_fn *resolve, void *user,
                                 ut_error *error) {
    for (uint32_t i = 0; i < save->count; i++) {
        ut_saved_object *object = &save->objects[i];
        text_span label = {object->label, object->label + object->length};
        uint64_t entity = 0;
        if (!take_number(&label, 10, &entity) || label.at != label.end || entity >= UT_NONE)
            return ut_fail(error, UT_BAD_SAVE,
                           "line %lu of the save names no entity; was it saved from a script?",
                           i + 2UL);
        object->entity = resolve ? resolve(user, (ut_entity)entity) : (ut_entity)entity;
    }
    return UT_OK;
}

ut_status ut_world_restore(ut_world *world, const char *text, size_t length, ut_resolve_fn *resolve,
                           void *user, ut_error *error) {
    ut_save save;
    UT_RETURN_UNLESS_OK(ut_save_read(world, text, length, &save, error));
    world->phase = UT_PHASE_CALLBACKS;
    ut_status status = resolve_objects(&save, resolve, user, error);
    world->phase = UT_PHASE_IDLE;
    return status == UT_OK ? ut_save_apply(world, &save, error) : status;
}
