/* A small job system: threads that wait for a tick's jobs. */
#ifndef ARENA_CREW_H
#define ARENA_CREW_H

#include <SDL.h>
#include <utility_lua.h>

enum { MOST_WORKERS = 8 };

typedef struct crew {
    uint32_t workers; /* The calling thread is one of them. */
    SDL_Thread *threads[MOST_WORKERS];
    SDL_sem *begin, *end;
    SDL_atomic_t hired, next_job;
    ut_lua_tick *tick; /* NULL tells the threads to leave. */
    uint32_t jobs;
} crew;

/* It makes do with fewer workers if it must. */
void crew_start(crew *self, uint32_t workers);
void crew_stop(crew *self);

/* A ut_lua_jobs_fn, whose `user` is a crew. */
void crew_run(void *user, ut_lua_tick *tick, uint32_t jobs);

#endif
