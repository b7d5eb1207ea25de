/* Lines of JSON, built in an arena. When memory runs out the line in hand is dropped whole. */
#ifndef UT_TRACE_TEXT_H
#define UT_TRACE_TEXT_H

#include "base/memory.h"

/* Zero it, and set the arena; or give it `bytes` with more than enough room. */
typedef struct ut_text {
    ut_arena *arena;
    char *bytes;
    uint32_t length, capacity;
    uint32_t finished; /* The length of its whole lines. */
    bool failed;       /* The line in hand lacks a part. */
} ut_text;

/* Where so many more bytes may go, or NULL. The caller adds what it uses to `length`. */
static inline char *ut_text_room(ut_text *text, size_t size) {
    if (size <= text->capacity - text->length ||
        ut_arena_reserve(text->arena, (void *)&text->bytes, &text->capacity, text->length + size,
                         1))
        return text->bytes + text->length;
    text->failed = true;
    return NULL;
}

static inline void ut_put_bytes(ut_text *text, const char *bytes, size_t length) {
    char *room = ut_text_room(text, length);
    if (room) {
        memcpy(room, bytes, length);
        text->length += (uint32_t)length;
    }
}

/* Puts what is JSON already, and is not empty. */
static inline void ut_put(ut_text *text, const char *json) {
    ut_put_bytes(text, json, strlen(json));
}

/* Puts a comma, unless a list or an object has just been opened, or a member. */
static inline void ut_put_comma(ut_text *text) {
    const char *last = text->failed ? "[" : text->bytes + text->length - 1;
    if (*last != '[' && *last != '{' && *last != ':')
        ut_put(text, ",");
}

/* Starts a member of an object. The key needs no escapes. */
static inline void ut_put_key(ut_text *text, const char *key) {
    ut_put_comma(text);
    ut_put(text, "\"");
    ut_put(text, key);
    ut_put(text, "\":");
}

/* A name that is not UTF-8 is taken for Windows-1252, as by lua/utility/files/json.lua. */
void ut_put_string(ut_text *text, const char *string);

void ut_put_whole(ut_text *text, uint64_t number);

/* So that it reads back exactly: as "%.14g" if that does, and else as "%.17g". NaN is null, and
 * infinity is 1e999. */
void ut_put_number(ut_text *text, double number);

/* The same to so many significant digits, from 1 to 17. */
void ut_put_rounded(ut_text *text, double number, int digits);

/* Starts a member whose value is a list or an object, with that bracket. */
static inline void ut_open_member(ut_text *text, const char *key, const char *bracket) {
    ut_put_key(text, key);
    ut_put(text, bracket);
}

/* Starts an object that has a name, as the next value. */
static inline void ut_open_named(ut_text *text, const char *name) {
    ut_put_comma(text);
    ut_put(text, "{\"name\":");
    ut_put_string(text, name);
}

static inline void ut_put_whole_member(ut_text *text, const char *key, uint64_t number) {
    ut_put_key(text, key);
    ut_put_whole(text, number);
}

/* Starts one of the lists in a member that is left out if it has none. */
static inline void ut_open_item(ut_text *text, const char *key, uint32_t *count) {
    if ((*count)++ == 0)
        ut_put_key(text, key);
    ut_put(text, *count == 1 ? "[[" : "],[");
}

static inline void ut_close_items(ut_text *text, uint32_t count) {
    if (count > 0)
        ut_put(text, "]]");
}

/* These leave the member out for 0, for NULL and for false. */

static inline void ut_put_count_member(ut_text *text, const char *key, uint64_t count) {
    if (count > 0)
        ut_put_whole_member(text, key, count);
}

static inline void ut_put_name_member(ut_text *text, const char *key, const char *name) {
    if (name) {
        ut_put_key(text, key);
        ut_put_string(text, name);
    }
}

static inline void ut_put_flag_member(ut_text *text, const char *key, bool flag) {
    if (flag) {
        ut_put_key(text, key);
        ut_put(text, "true");
    }
}

/* Forgets the line in hand. */
static inline void ut_drop_line(ut_text *text) {
    text->length = text->finished;
    text->failed = false;
}

/* False if the line had to be dropped. */
static inline bool ut_end_line(ut_text *text) {
    ut_put(text, "\n");
    const bool whole = !text->failed;
    text->finished = whole ? text->length : text->finished;
    ut_drop_line(text);
    return whole;
}

#endif
