/* A report as plain tables. */
#include "base/strict.h"

#include "binding/fetch/program.h"

static void set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static void set_string(lua_State *L, const char *key, const char *string) {
    lua_pushstring(L, string);
    lua_setfield(L, -2, key);
}

static void set_error(const ut_lua_frame *frame, uint32_t code, const char *otherwise) {
    if (!ut_lua_push_message(frame, code))
        lua_pushstring(frame->L, otherwise);
    lua_setfield(frame->L, -2, "error");
}

/* Pushes the terms at the depth of `term`, and returns the first after them. */
static const ut_term_report *push_terms(const ut_lua_frame *frame, const ut_candidate *candidate,
                                        const ut_term_report *term, uint32_t depth) {
    lua_State *L = frame->L;
    const ut_term_report *end = candidate->terms + candidate->term_count;
    luaL_checkstack(L, 4, "terms are nested too deeply");
    lua_newtable(L);
    for (int i = 1; term < end && term->depth == depth; i++) {
        lua_createtable(L, 0, 4);
        set_string(L, "name", term->name);
        set_number(L, "score", term->score);
        if (ut_is_nan(term->raw))
            set_error(frame, ut_failure_code(term->raw), candidate->error);
        else
            set_number(L, "x", term->x);
        if (term->input != UT_NONE && !ut_is_nan(term->raw))
            set_number(L, "raw", term->raw);
        if (++term < end && term->depth > depth) {
            term = push_terms(frame, candidate, term, depth + 1);
            lua_setfield(L, -2, "terms");
        }
        lua_rawseti(L, -2, i);
    }
    return term;
}

static void set_goals(lua_State *L, const ut_candidate *candidate) {
    set_number(L, "time", candidate->time);
    set_number(L, "discontentment", candidate->discontentment);
    lua_createtable(L, (int)candidate->goal_count, 0);
    for (uint32_t g = 0; g < candidate->goal_count; g++) {
        lua_createtable(L, 0, 3);
        set_string(L, "name", candidate->goals[g].name);
        set_number(L, "now", candidate->goals[g].now);
        set_number(L, "predicted", candidate->goals[g].predicted);
        lua_rawseti(L, -2, (int)g + 1);
    }
    lua_setfield(L, -2, "goals");
}

static void set_readings(lua_State *L, const ut_candidate *candidate) {
    lua_createtable(L, 0, (int)candidate->reading_count);
    for (uint32_t i = 0; i < candidate->reading_count; i++)
        if (!ut_is_nan(candidate->readings[i].raw))
            set_number(L, candidate->readings[i].name, candidate->readings[i].raw);
    lua_setfield(L, -2, "readings");
}

static void push_candidate(const ut_lua_frame *frame, const ut_candidate *candidate,
                           bool readings) {
    lua_State *L = frame->L;
    ut_lua_push_candidate(frame, candidate->name, candidate->choice);
    set_string(L, "status", ut_verdict_name(candidate->verdict));
    if (candidate->place != UT_NONE) {
        lua_pushinteger(L, (lua_Integer)candidate->place + 1);
        lua_setfield(L, -2, "index");
    }
    if (readings) {
        if (candidate->luck != 0)
            set_number(L, "luck", candidate->luck);
        set_readings(L, candidate);
        return;
    }
    set_number(L, "weight", candidate->weight);
    set_number(L, "rank", candidate->rank);
    if (candidate->momentum > 0)
        set_number(L, "momentum", candidate->momentum);
    if (!ut_is_nan(candidate->distance))
        set_number(L, "distance", candidate->distance);
    if (candidate->error)
        set_error(frame, candidate->code, candidate->error);
    if (candidate->term_count > 0)
        push_terms(frame, candidate, candidate->terms, 0);
    else
        lua_newtable(L);
    lua_setfield(L, -2, "terms");
    if (candidate->goal_count > 0)
        set_goals(L, candidate);
}

void ut_lua_push_report(const ut_lua_frame *frame, const ut_report *report, bool readings) {
    lua_State *L = frame->L;
    luaL_checkstack(L, 8, "too many nested decisions");
    if (report->choice.action != UT_NONE && report->count > 0)
        ut_lua_push_candidate(frame, report->candidates[0].name, report->choice);
    else
        lua_newtable(L);
    lua_createtable(L, (int)report->count, 0);
    for (uint32_t i = 0; i < report->count; i++) {
        push_candidate(frame, &report->candidates[i], readings);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_setfield(L, -2, "candidates");
}
