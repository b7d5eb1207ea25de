/* A small job system: threads that wait for a tick's jobs. */
#ifndef ARENA_THREAD_POOL_H
#define ARENA_THREAD_POOL_H

#include <SDL.h>
#include <utility_lua.h>

enum { MOST_WORKERS = 8 };

typedef struct thread_pool {
    uint32_t workers; /* The calling thread is one of them. */
    SDL_Thread *threads[MOST_WORKERS];
    SDL_sem *begin, *end;
    SDL_atomic_t started, next_job;
    ut_lua_tick *tick; /* NULL tells the threads to leave. */
    uint32_t jobs;
} thread_pool;

/* It makes do with fewer workers if it must. */
void thread_pool_start(thread_pool *self, uint32_t workers);
void thread_pool_stop(thread_pool *self);

/* A ut_lua_jobs_fn, whose `user` is a thread_pool. */
void thread_pool_run(void *user, ut_lua_tick *tick, uint32_t jobs);

#endif
