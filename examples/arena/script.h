/* The game's side of ai.lua. */
#ifndef ARENA_SCRIPT_H
#define ARENA_SCRIPT_H

#include "battle.h"
#include "thread_pool.h"

/* A candidate, or one of its terms. */
typedef struct score_line {
    char name[24], note[24];
    float score;
    bool is_term;
} score_line;

enum { MOST_LINES = 64 };

typedef struct script_files {
    const char *brain;
    const char *trace, *tuning; /* Either may be NULL. */
} script_files;

typedef struct script {
    struct lua_State *L;
    ut_lua_host *host;
    battle *game;
    char complaint[512];          /* What is wrong with the brain; empty if nothing is. */
    score_line lines[MOST_LINES]; /* From script_explain. */
    int line_count;
} script;

/* Close it even if this fails. Every complaint also goes to the standard error. */
bool script_open(script *self, battle *game, thread_pool *workers, script_files files);
void script_close(script *self);

/* Tells the world who has died or finished, and has it give new orders. */
void script_tick(script *self, float dt);

void script_explain(script *self, uint32_t unit);

#endif
