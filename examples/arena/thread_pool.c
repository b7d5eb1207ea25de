#include "thread_pool.h"

static void take_jobs(thread_pool *self, uint32_t worker) {
    for (uint32_t job; (job = (uint32_t)SDL_AtomicAdd(&self->next_job, 1)) < self->jobs;)
        ut_lua_tick_job(self->tick, job, worker, NULL);
}

static int work(void *user) {
    thread_pool *self = user;
    uint32_t worker = (uint32_t)SDL_AtomicAdd(&self->started, 1) + 1;
    while (SDL_SemWait(self->begin) == 0 && self->tick) {
        take_jobs(self, worker);
        SDL_SemPost(self->end);
    }
    return 0;
}

void thread_pool_start(thread_pool *self, uint32_t workers) {
    *self =
        (thread_pool){.workers = 1, .begin = SDL_CreateSemaphore(0), .end = SDL_CreateSemaphore(0)};
    for (; self->begin && self->end && self->workers < workers; self->workers++) {
        self->threads[self->workers] = SDL_CreateThread(work, "worker", self);
        if (!self->threads[self->workers])
            break;
    }
}

static void wake(thread_pool *self, ut_lua_tick *tick) {
    self->tick = tick;
    for (uint32_t i = 1; i < self->workers; i++)
        SDL_SemPost(self->begin);
}

void thread_pool_run(void *user, ut_lua_tick *tick, uint32_t jobs) {
    thread_pool *self = user;
    self->jobs = jobs;
    SDL_AtomicSet(&self->next_job, 0);
    wake(self, tick);
    take_jobs(self, 0);
    for (uint32_t i = 1; i < self->workers; i++)
        SDL_SemWait(self->end);
}

void thread_pool_stop(thread_pool *self) {
    wake(self, NULL);
    for (uint32_t i = 1; i < self->workers; i++)
        SDL_WaitThread(self->threads[i], NULL);
    SDL_DestroySemaphore(self->begin);
    SDL_DestroySemaphore(self->end);
}
