/* Reads a save and checks every line of it, so that applying it cannot go wrong. */
#include "base/strict.h"

#include "world/save.h"

typedef struct span {
    const char *at, *end;
} span;

static size_t length_of(span text) {
    return (size_t)(text.end - text.at);
}

static bool skip(span *text, const char *prefix) {
    size_t length = strlen(prefix);
    if (length_of(*text) < length || memcmp(text->at, prefix, length) != 0)
        return false;
    text->at += length;
    return true;
}

static bool is_blank(char c) {
    return c == '\n' || c == '\r' || c == ' ' || c == '\t';
}

/* A file that was written in text mode may have gained carriage returns. */
static span take_line(span *text) {
    const char *newline = text->at < text->end ? memchr(text->at, '\n', length_of(*text)) : NULL;
    span line = {text->at, newline ? newline : text->end};
    text->at = newline ? newline + 1 : text->end;
    while (line.end > line.at && is_blank(line.end[-1]))
        line.end--;
    return line;
}

static bool take_number(span *text, unsigned base, uint64_t *value) {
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

/* Takes a line's first word and the space after it. UT_LINE_KINDS if it is no word of ours. */
static ut_line_kind take_kind(span *text) {
    int kind = 0;
    for (; kind < UT_LINE_KINDS; kind++) {
        span rest = *text;
        if (skip(&rest, ut_line_forms[kind].word) && skip(&rest, " ")) {
            *text = rest;
            break;
        }
    }
    return (ut_line_kind)kind;
}

static bool suits(const ut_save *save, char form, uint64_t value) {
    double real = ut_double_of(value);
    switch (form) {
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
    default:
        return true;
    }
}

static bool parse(const ut_save *save, span text, ut_line *line) {
    *line = (ut_line){take_kind(&text), {0}};
    const char *forms = line->kind < UT_LINE_KINDS ? ut_line_forms[line->kind].fields : NULL;
    if (!forms)
        return false;
    for (size_t i = 0; forms[i]; i++)
        if ((i > 0 && !skip(&text, " ")) || !take_number(&text, 16, &line->field[i]) ||
            !suits(save, forms[i], line->field[i]))
            return false;
    return text.at == text.end;
}

bool ut_save_next(const ut_save *save, const char **cursor, ut_line *line) {
    span text = {*cursor, save->end};
    bool taken = text.at < text.end && parse(save, take_line(&text), line);
    *cursor = text.at;
    return taken;
}

/* Checks the version and the checksum, and leaves the lines between them. */
static ut_status unwrap(span *text, ut_error *error) {
    skip(text, "\xEF\xBB\xBF");
    while (text->end > text->at && is_blank(text->end[-1]))
        text->end--;
    span rest = *text, line = take_line(&rest), header = line;
    uint64_t version = 0, sum = 0, stated = 0;
    if (!skip(&header, UT_SAVE_MAGIC) || !take_number(&header, 10, &version) ||
        header.at != header.end || version == 0)
        return ut_fail(error, UT_BAD_SAVE,
                       "this is not a save, or its start is damaged: it must begin with "
                       "\"" UT_SAVE_MAGIC "1\"");
    if (version > UT_SAVE_VERSION)
        return ut_fail(error, UT_BAD_SAVE,
                       "the save is of version %.0f, newer than the version %d that this release "
                       "reads; update the library",
                       (double)version, UT_SAVE_VERSION);
    text->at = rest.at;
    for (; rest.at < rest.end; line = take_line(&rest))
        sum = ut_save_checksum(sum, line.at, length_of(line));
    text->end = line.at;
    if (!skip(&line, "end ") || length_of(line) != 16)
        return ut_fail(
            error, UT_BAD_SAVE,
            "the save is cut off or damaged: its last line is not \"end\" and a checksum");
    if (!take_number(&line, 16, &stated) || line.at != line.end || stated != sum)
        return ut_fail(error, UT_BAD_SAVE, "the save is damaged: its checksum does not match");
    return UT_OK;
}

static bool read_objects(ut_arena *arena, span *text, ut_save *save) {
    while (text->at < text->end) {
        span rest = *text, line = take_line(&rest);
        ut_line_kind kind = take_kind(&line);
        if (kind > UT_LINE_TARGET)
            break;
        if (!ut_arena_reserve(arena, &save->objects, &save->capacity, (size_t)save->count + 1,
                              sizeof(ut_saved_object)))
            return false;
        save->objects[save->count++] = (ut_saved_object){kind, UT_NONE, line.at, length_of(line)};
        *text = rest;
    }
    return true;
}

/* `world` comes first and once; `doing` follows `state`; records follow either, or each other. */
static bool may_follow(ut_line_kind kind, ut_line_kind previous) {
    if (kind == UT_LINE_WORLD || previous == UT_LINE_TARGET)
        return kind == UT_LINE_WORLD && previous == UT_LINE_TARGET;
    if (kind == UT_LINE_DOING)
        return previous == UT_LINE_STATE;
    if (kind > UT_LINE_DOING && kind < UT_LINE_QUEUED)
        return previous >= UT_LINE_STATE && previous < UT_LINE_QUEUED;
    return kind == UT_LINE_STATE ? previous < UT_LINE_QUEUED : previous <= kind;
}

static void count_needs(ut_save *save, const ut_line *line) {
    if (line->kind == UT_LINE_DOING) {
        save->starts++;
        save->records += line->field[1] ? UT_START_RECORDS : 0;
    } else if (line->kind == UT_LINE_STOPPED) {
        save->records++;
    } else if (line->kind > UT_LINE_STOPPED && line->kind < UT_LINE_QUEUED) {
        save->records += UT_RECORDS_PER_PUT;
    }
}

ut_status ut_save_read(ut_world *world, const char *text, size_t length, ut_save *save,
                       ut_error *error) {
    *save = (ut_save){0};
    ut_status status = ut_world_ready(world, error);
    if (status != UT_OK)
        return status;
    if (!text)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_restore: text must not be NULL");
    span rest = {text, text + length};
    if ((status = unwrap(&rest, error)) != UT_OK)
        return status;
    ut_arena_reset(&world->call_arena);
    if (!read_objects(&world->call_arena, &rest, save))
        return ut_out_of_memory(error);
    save->body = rest.at;
    save->end = rest.end;
    ut_line line = {UT_LINE_TARGET, {0}};
    unsigned long number = save->count + 2UL;
    do {
        ut_line_kind previous = line.kind;
        if (!parse(save, take_line(&rest), &line) || !may_follow(line.kind, previous))
            return ut_fail(error, UT_BAD_SAVE, "the save is damaged: line %lu is not valid",
                           number);
        count_needs(save, &line);
        number++;
    } while (rest.at < rest.end);
    return UT_OK;
}

static ut_status resolve_objects(ut_save *save, ut_resolve_fn *resolve, void *user,
                                 ut_error *error) {
    for (uint32_t i = 0; i < save->count; i++) {
        ut_saved_object *object = &save->objects[i];
        span label = {object->label, object->label + object->length};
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
    ut_status status = ut_save_read(world, text, length, &save, error);
    if (status != UT_OK)
        return status;
    world->phase = UT_BUSY_INSIDE;
    status = resolve_objects(&save, resolve, user, error);
    world->phase = UT_IDLE;
    return status == UT_OK ? ut_save_apply(world, &save, error) : status;
}
