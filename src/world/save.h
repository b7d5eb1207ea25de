/*
 * Saves, as docs/reference/saves.md describes them. A save mentions objects by their number in a
 * table at its top, which gives each a label. The C API labels an object with its entity, and a
 * binding with whatever identifies it in its language.
 */
#ifndef UT_WORLD_SAVE_H
#define UT_WORLD_SAVE_H

#include "base/hash.h"
#include "base/memo.h"

#define UT_SAVE_MAGIC "utility save "
enum { UT_SAVE_VERSION = 2, UT_SAVE_FIELDS = 6 };

/* A script's label for a point of a grid starts with this, from version 2. */
#define UT_POINT_LABEL '@'

/* A `state` line has this beside the agent's own flags. */
enum { UT_SAVED_AT_ADVERT = 8 };

/* The first three are the kinds of object. */
typedef enum ut_line_kind {
    UT_LINE_AGENT,
    UT_LINE_ADVERTISER,
    UT_LINE_TARGET,
    UT_LINE_WORLD,
    UT_LINE_ADVERT,
    UT_LINE_STATE,
    UT_LINE_DOING,
    UT_LINE_INSIDE,
    UT_LINE_PURPOSE,
    UT_LINE_COMMIT,
    UT_LINE_STEP,
    UT_LINE_STOPPED,
    UT_LINE_FAILED,
    UT_LINE_CLAIM,
    UT_LINE_COOLED,
    UT_LINE_BARRED,
    UT_LINE_PAUSED,
    UT_LINE_FORCED,
    UT_LINE_QUEUED,
    UT_LINE_HOLDER
} ut_line_kind;

enum { UT_LINE_KINDS = UT_LINE_HOLDER + 1 };

/* A line's first word, and a letter for each field after it: `n` any number, `k` a name key, `w`
 * one of 32 bits, `c` one of those above 0, `s` a score, `t` a finite time, `e` a time that may be
 * infinite, `a` an agent, `o` an object, `p` an object or 0. Objects have a label instead. */
typedef struct ut_line_form {
    const char *word, *fields;
    ut_line_kind after_first, after_last; /* The kinds that it may follow. */
    uint32_t relations;                   /* The most that restoring it adds. */
    uint32_t version;                     /* The first that has it. */
} ut_line_form;

extern const ut_line_form ut_line_forms[UT_LINE_KINDS];

typedef struct ut_saved_object {
    ut_line_kind kind;
    ut_entity entity;  /* For a restore, the caller sets it; UT_NONE if the object is gone. */
    const char *label; /* Printable ASCII. For a save, the caller sets it. */
    size_t length;
} ut_saved_object;

/* It points into the world, and lasts until the next call that saves, restores or changes it. */
typedef struct ut_save {
    ut_saved_object *objects; /* Object n is objects[n - 1]. */
    uint32_t count, capacity;
    ut_memo numbers;        /* When saving: from entity to number. */
    const char *body, *end; /* When restoring: the lines between the objects and the checksum. */
    size_t starts, claims, relations; /* When restoring: the most that it adds. */
} ut_save;

/* Lists the objects that a save of the world mentions. */
ut_status ut_save_open(ut_world *world, ut_save *save, ut_error *error);

/* Writes the save, once the objects have labels. */
ut_status ut_save_write(ut_world *world, ut_save *save, const char **text, size_t *length,
                        ut_error *error);

/* Frees the text and the list of objects. */
void ut_save_close(ut_world *world);

/* Checks all of a save and lists its objects, which point into the text. */
ut_status ut_save_read(ut_world *world, const char *text, size_t length, ut_save *save,
                       ut_error *error);

/* Returns to a save that has been read, once the objects have entities. */
ut_status ut_save_apply(ut_world *world, const ut_save *save, ut_error *error);

typedef struct ut_line {
    ut_line_kind kind;
    uint64_t field[UT_SAVE_FIELDS];
} ut_line;

/* Takes the next line of a body that has been checked. False at its end. */
bool ut_save_next(const ut_save *save, const char **cursor, ut_line *line);

/* Extends a checksum, which starts at 0, by a line without its ending. */
static inline uint64_t ut_save_checksum(uint64_t sum, const char *line, size_t length) {
    return ut_hash_in(sum, ut_hash_bytes(line, length));
}

#endif
