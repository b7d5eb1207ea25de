/* The game around the brains: it moves the colonists, ends their actions, and hashes what it sees.
 */
#define _XOPEN_SOURCE 700 /* For putenv. */
#include "colony.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLONISTS = 600, PLACES = 60, ENTITIES = COLONISTS + PLACES, SIDE = 1000, TICKS = 300 };

typedef struct thing {
    int32_t x, y, health, hunger, fatigue, quality;
    bool facts[COLONY_FACTS];
} thing;

typedef struct colony {
    thing things[ENTITIES];
    int32_t danger;
    bool plans;
    uint64_t random;
    ut_brain *brains[COLONY_BRAINS + 1];
    ut_sources *sources[COLONY_BRAINS + 1];
    ut_world *world;
    ut_error error;
    colony_result result;
} colony;

void colony_must(ut_status status, const ut_error *error) {
    if (status != UT_OK) {
        fprintf(stderr, "status %d: %s\n", (int)status, error ? error->message : "");
        exit(EXIT_FAILURE);
    }
}

/* Calls a function of the library whose last parameter is the error. */
#define MUST(v, function, ...) colony_must(function(__VA_ARGS__, &(v)->error), &(v)->error)

int32_t colony_roll(uint64_t *random, int32_t sides) {
    *random = *random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int32_t)((*random >> 33) % (uint32_t)sides);
}

uint64_t colony_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

static int32_t roll(colony *v, int32_t sides) {
    return colony_roll(&v->random, sides);
}

static void note(colony *v, uint64_t value) {
    v->result.hash = colony_mix(v->result.hash, value);
}

static void note_float(colony *v, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    note(v, bits);
}

static void liking(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = (request->agents[i] * 37 + request->targets[i] * 101) % 251;
}

static ut_sources *bind_all(colony *v, const ut_brain *brain, bool offered) {
    const thing *first = v->things;
    const char *const names[] = {"x", "y", "health", "hunger", "fatigue", "quality"};
    const int32_t *fields[] = {&first->x,      &first->y,       &first->health,
                               &first->hunger, &first->fatigue, &first->quality};
    ut_sources *sources = NULL;
    MUST(v, ut_sources_create, brain, &sources);
    /* An advert measures by the position of the brain that decides. */
    for (size_t i = offered ? 2 : 0; i < sizeof names / sizeof *names; i++)
        MUST(v, ut_bind, sources, names[i],
             ut_column(UT_INT32, fields[i], sizeof(thing), ENTITIES));
    for (uint32_t i = 0; v->plans && i < COLONY_FACTS; i++)
        MUST(v, ut_bind, sources, colony_facts[i],
             ut_column(UT_BOOL, &first->facts[i], sizeof(thing), ENTITIES));
    MUST(v, ut_bind, sources, "danger", ut_column(UT_INT32, &v->danger, sizeof v->danger, 1));
    MUST(v, ut_bind, sources, "liking", ut_callback(liking, NULL));
    ut_targets places = ut_target_array(NULL, PLACES);
    places.first = COLONISTS;
    if (!offered)
        MUST(v, ut_bind_targets, sources, "places", places);
    return sources;
}

static void arrive(colony *v, ut_entity entity) {
    thing *it = &v->things[entity];
    int32_t *fields[] = {&it->x, &it->y, &it->health, &it->hunger, &it->fatigue, &it->quality};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        *fields[i] = roll(v, SIDE);
    if (entity < COLONISTS) {
        ut_agent_def def =
            ut_default_agent_def(v->sources[entity * COLONY_BRAINS / COLONISTS], entity);
        def.interval = entity % 8 ? 1.9 : 0;
        MUST(v, ut_world_add, v->world, &def, NULL);
    } else if (entity % 5 == 0) {
        MUST(v, ut_world_advertise, v->world, entity, v->sources[COLONY_BRAINS], 0);
    }
}

static void found(colony *v) {
    ut_world_def def = ut_default_world_def();
    def.seed = 7;
    def.workers = COLONY_WORKERS;
    MUST(v, ut_world_create, &def, NULL, &v->world);
    for (uint32_t i = 0; i <= COLONY_BRAINS; i++) {
        v->brains[i] = colony_brain(i, v->plans);
        v->sources[i] = bind_all(v, v->brains[i], i == COLONY_BRAINS);
    }
    for (ut_entity entity = 0; entity < ENTITIES; entity++)
        arrive(v, entity);
}

static void apply(colony_recipe recipe, bool *facts) {
    for (uint32_t i = 0; i < COLONY_FACTS; i++)
        facts[i] = (facts[i] || recipe.makes >> i & 1) && !(recipe.spends >> i & 1);
}

static void read_events(colony *v) {
    ut_event event;
    while (ut_world_events(v->world, &event, 1) > 0) {
        bool advert = event.activity.sources == v->sources[COLONY_BRAINS];
        uint32_t action = advert ? COLONY_ACTIONS : event.activity.action;
        thing *colonist = &v->things[event.entity];
        note(v, (uint64_t)event.entity << 32 | event.activity.target);
        note(v, action * 256 + (event.type == UT_STOP ? event.reason + 1 : 0));
        if (event.type == UT_START)
            v->result.starts[action]++;
        else if (event.reason == UT_DONE)
            *(event.activity.target == UT_NONE ? &colonist->fatigue : &colonist->hunger) /= 3;
        if (event.type == UT_STOP && event.reason == UT_DONE)
            apply(colony_recipes[action], colonist->facts);
    }
}

static int32_t step_towards(int32_t from, int32_t to) {
    return from + (to > from + 7 ? 7 : to < from - 7 ? -7 : 0);
}

static void live(colony *v, ut_entity entity) {
    thing *colonist = &v->things[entity];
    ut_agent agent = ut_world_find(v->world, entity);
    ut_activity activity;
    float score = 0;
    MUST(v, ut_world_current, v->world, agent, &activity, &score);
    note_float(v, score);
    if (activity.target != UT_NONE) {
        colonist->x = step_towards(colonist->x, v->things[activity.target].x);
        colonist->y = step_towards(colonist->y, v->things[activity.target].y);
    }
    colonist->health = (colonist->health + roll(v, 9)) % SIDE;
    colonist->hunger += roll(v, 13);
    colonist->fatigue += roll(v, 11);
    int32_t luck = roll(v, v->plans ? 20 : 80);
    if (luck < 2)
        MUST(v, ut_world_finish, v->world, agent, luck ? UT_DONE : UT_FAILED);
}

static void note_plan(colony *v, const ut_candidate *candidate) {
    uint64_t bits;
    memcpy(&bits, &candidate->plan.cost, sizeof bits);
    note(v, candidate->plan.count > 0 ? bits : 0);
    for (uint32_t i = 0; i < candidate->plan.count; i++)
        note(v, (uint64_t)candidate->plan.steps[i].action << 32 | candidate->plan.steps[i].target);
    for (uint32_t i = 0; i < candidate->obstacle_count; i++)
        note(v, candidate->obstacles[i].verdict);
    if (candidate->plan.count > v->result.longest_plan)
        v->result.longest_plan = candidate->plan.count;
}

static void explain(colony *v, ut_entity entity) {
    ut_report report;
    MUST(v, ut_world_explain, v->world, ut_world_find(v->world, entity), NULL, &report);
    for (uint32_t i = 0; i < report.count; i++) {
        const ut_candidate *candidate = &report.candidates[i];
        v->result.verdicts[candidate->verdict]++;
        note(v, candidate->verdict);
        note_float(v, candidate->choice.score);
        for (uint32_t t = 0; t < candidate->term_count; t++)
            note_float(v, candidate->terms[t].score);
        if (v->plans)
            note_plan(v, candidate);
    }
}

uint64_t colony_save_and_restore(ut_world *world, uint64_t hash) {
    ut_error error;
    const char *text = NULL;
    size_t length = 0;
    colony_must(ut_world_save(world, &text, &length, &error), &error);
    char *copy = malloc(length);
    if (!copy)
        abort();
    memcpy(copy, text, length);
    for (size_t i = 0; i < length; i++)
        hash = colony_mix(hash, (unsigned char)copy[i]);
    colony_must(ut_world_restore(world, copy, length, NULL, NULL, &error), &error);
    free(copy);
    return hash;
}

static void tick(colony *v, colony_jobs_fn *run_jobs) {
    uint32_t jobs = 0;
    v->danger = (v->danger + roll(v, 7)) % 100;
    MUST(v, ut_tick_begin, v->world, roll(v, 2) ? 0.1 : 0.13, NULL, &jobs);
    run_jobs(v->world, jobs);
    MUST(v, ut_tick_end, v->world);
    if (jobs > v->result.most_jobs)
        v->result.most_jobs = jobs;
    read_events(v);
    for (ut_entity entity = 0; entity < COLONISTS; entity++)
        live(v, entity);
    explain(v, (ut_entity)roll(v, COLONISTS));
    ut_entity leaving = (ut_entity)roll(v, ENTITIES);
    MUST(v, ut_world_remove, v->world, leaving);
    arrive(v, leaving);
}

void colony_jobs_in_order(ut_world *world, uint32_t jobs) {
    for (uint32_t job = 0; job < jobs; job++)
        colony_must(ut_tick_job(world, job, 0, NULL), NULL);
}

void colony_jobs_in_reverse(ut_world *world, uint32_t jobs) {
    for (uint32_t job = jobs; job-- > 0;)
        colony_must(ut_tick_job(world, job, job % COLONY_WORKERS, NULL), NULL);
}

void colony_choose_simd(const char *simd) {
    static char setting[64]; /* The environment keeps the string itself. */
    snprintf(setting, sizeof setting, "UTILITY_SIMD=%s", simd);
    if (putenv(setting) != 0 || !ut_simd() || strcmp(ut_simd(), simd) != 0)
        abort();
}

colony_result colony_run(const char *simd, bool plans, colony_jobs_fn *run_jobs) {
    colony v = {.random = 1, .plans = plans};
    const int ticks = plans ? TICKS / 3 : TICKS;
    colony_choose_simd(simd);
    found(&v);
    for (int i = 1; i <= ticks; i++) {
        tick(&v, run_jobs);
        if (i % (ticks / 2) == 0)
            v.result.hash = colony_save_and_restore(v.world, v.result.hash);
    }
    ut_world_destroy(v.world);
    for (uint32_t i = 0; i <= COLONY_BRAINS; i++) {
        ut_sources_destroy(v.sources[i]);
        ut_brain_destroy(v.brains[i]);
    }
    return v.result;
}
