/* Feeds damaged saves to a world, most of them with the checksum put right. */
#include "support/dice.h"
#include "support/test_lua.h"
#include "support/village.h"
#include "world/save.h"

#include <stdio.h>

enum { ROOM = 1 << 15 };

typedef struct text {
    char bytes[ROOM];
    size_t length;
} text;

typedef struct span {
    size_t first, end;
} span;

static ut_error error;

static void save(const village *self, text *into) {
    const char *bytes;
    ASSERT_OK(ut_world_save(self->world, &bytes, &into->length, &error));
    ck_assert_uint_lt(into->length, ROOM / 4);
    memcpy(into->bytes, bytes, into->length);
}

/* A word, or else a line with its ending. */
static span pick_span(dice *d, const text *from, bool is_word) {
    const char *breaks = is_word ? " ,\n" : "\n";
    span found;
    found.first = found.end = from->length > 0 ? roll(d, from->length) : 0;
    while (found.first > 0 && !strchr(breaks, from->bytes[found.first - 1]))
        found.first--;
    while (found.end < from->length && !strchr(breaks, from->bytes[found.end]))
        found.end++;
    found.end += !is_word && found.end < from->length;
    return found;
}

static void replace(text *in, span old, const char *bytes, size_t length) {
    memmove(in->bytes + old.first + length, in->bytes + old.end, in->length - old.end);
    memcpy(in->bytes + old.first, bytes, length);
    in->length += length - (old.end - old.first);
}

static void edit(dice *d, text *in, const text *sound) {
    static const char *const words[] = {"",
                                        "0",
                                        "1",
                                        "2",
                                        "9",
                                        "ffffffff",
                                        "100000000",
                                        "ffffffffffffffff",
                                        "7fefffffffffffff",
                                        "7ff0000000000000",
                                        "8000000000000000"};
    const char *word = PICK(d, words);
    char byte = (char)roll(d, 256);
    uint32_t kind = roll(d, 8);
    span old = pick_span(d, in, kind < 5), other = pick_span(d, sound, kind < 5);
    if (kind == 0)
        in->bytes[old.first] = byte;
    else if (kind < 3)
        replace(in, old, word, strlen(word));
    else if (kind == 5)
        replace(in, old, "", 0);
    else
        replace(in, kind == 6 ? (span){old.first, old.first} : old, sound->bytes + other.first,
                other.end - other.first);
}

static void mend_checksum(text *in) {
    uint64_t sum = 0;
    char *line = in->bytes;
    for (char *end; (end = memchr(line, '\n', in->length - (size_t)(line - in->bytes)));
         line = end + 1)
        sum = ut_save_checksum(sum, line, (size_t)(end - line));
    in->length = (size_t)(line - in->bytes);
    in->length += (size_t)sprintf(line, "end %016llx", (unsigned long long)sum);
}

static void damage(uint64_t seed, const text *sound, text *damaged) {
    dice d = {seed, 0};
    *damaged = *sound;
    for (uint32_t edits = 1 + roll(&d, 3); edits > 0; edits--)
        edit(&d, damaged, sound);
    if (seed % 8 != 0)
        mend_checksum(damaged);
}

/* From a block of just its size, so that ASan sees a read past the end. */
static ut_status restore(village *self, const text *from) {
    char *copy = malloc(from->length > 0 ? from->length : 1);
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, from->bytes, from->length);
    ut_status status = ut_world_restore(self->world, copy, from->length, NULL, NULL, &error);
    free(copy);
    return status;
}

static void run(village *self, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        ASSERT_OK(ut_world_tick(self->world, 0.25, NULL, &error));
        ck_assert_int_eq(village_react(self, tick), UT_OK);
    }
}

START_TEST(a_damaged_save_changes_nothing_or_leaves_a_world_that_ticks_and_saves) {
    static text sound, damaged, before, after;
    village *self = village_create((village_kind)_i, _i == 0 ? 8 : 12);
    ck_assert_int_eq(village_populate(self, ut_default_world_def(), NULL), UT_OK);
    run(self, 9);
    save(self, &sound);
    ck_assert((strstr(sound.bytes, "\npurpose ") != NULL) == (_i == PLANNING_VILLAGE));
    uint64_t rounds = fuzz_rounds(800), accepted = 0;
    for (uint64_t seed = 0; seed < rounds; seed++) {
        damage(seed, &sound, &damaged);
        save(self, &before);
        ut_status status = restore(self, &damaged);
        if (status == UT_OK) {
            accepted++;
            run(self, 2);
        }
        save(self, &after);
        bool holds = status == UT_OK ? restore(self, &after) == UT_OK
                                     : status == UT_BAD_SAVE && after.length == before.length &&
                                           memcmp(after.bytes, before.bytes, after.length) == 0;
        ck_assert_msg(holds, "seed %d gave status %d: %s", (int)seed, status, error.message);
    }
    ck_assert(accepted > rounds / 20 && accepted < rounds);
    village_destroy(self);
}
END_TEST

/* damage(seed, save) gives the save, damaged. */
static int damage_for_lua(lua_State *L) {
    static text sound, damaged;
    const char *bytes = luaL_checklstring(L, 2, &sound.length);
    ck_assert_uint_lt(sound.length, ROOM / 4);
    memcpy(sound.bytes, bytes, sound.length);
    damage((uint64_t)lua_tointeger(L, 1), &sound, &damaged);
    lua_pushlstring(L, damaged.bytes, damaged.length);
    return 1;
}

/* A script's saves also have labels, which Lua reads. */
START_TEST(a_damaged_save_of_a_script_is_refused_in_words_or_leaves_a_world_that_works) {
    lua_State *L = test_lua_open(NULL);
    lua_register(L, "damage", damage_for_lua);
    lua_pushinteger(L, (lua_Integer)fuzz_rounds(400));
    lua_setglobal(L, "rounds");
    test_lua_run(L, "package.path = 'tests/lua/?.lua'; dofile 'tests/c/support/damaged_saves.lua'");
    lua_close(L);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests,
                   a_damaged_save_of_a_script_is_refused_in_words_or_leaves_a_world_that_works);
    tcase_add_loop_test(tests,
                        a_damaged_save_changes_nothing_or_leaves_a_world_that_ticks_and_saves, 0,
                        VILLAGE_KINDS);
}
