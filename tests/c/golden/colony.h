/*
 * A long world run that is boiled down to one hash: every event, every score, some reports and a
 * save. It uses each curve, aggregator and selector, goals, claims, timers and adverts. The game's
 * own state is whole numbers, so that a different hash can only be the library's doing.
 */
#ifndef TEST_COLONY_H
#define TEST_COLONY_H

#include "utility.h"

/* A change to this number changes the decisions, and so the replays, of every game. */
#define GOLDEN_HASH UINT64_C(0xd66b4ffd3fe63b04)

/* The same for a run in which the colonists plan, and so for every game that does. */
#define GOLDEN_PLANNING_HASH UINT64_C(0x79415b88bf03c327)

enum { COLONY_BRAINS = 3, COLONY_ACTIONS = 12, COLONY_WORKERS = 4 };

typedef struct colony_result {
    uint64_t hash;
    /* What shows that the run is as varied as it claims. The last action is the advert. */
    uint32_t starts[COLONY_ACTIONS + 1];
    uint32_t verdicts[UT_OVER_BUDGET + 1];
    uint32_t most_jobs, longest_plan;
} colony_result;

/* Runs a tick's jobs, with workers below COLONY_WORKERS. */
typedef void colony_jobs_fn(ut_world *world, uint32_t jobs);

colony_jobs_fn colony_jobs_in_order, colony_jobs_in_reverse;

/* Runs the colony on the instruction set of that name. If it `plans`, its actions have needs and
 * gives, and the hash also takes in plans and their costs. */
colony_result colony_run(const char *simd, bool plans, colony_jobs_fn *run_jobs);

/* ---- Shared with the siege ---- */

/* Has new brains and grid calls use the instruction set of that name. */
void colony_choose_simd(const char *simd);

/* Ends the program unless the status is UT_OK. `error` may be NULL. */
void colony_must(ut_status status, const ut_error *error);

/* From 0 to `sides` - 1. */
int32_t colony_roll(uint64_t *random, int32_t sides);

/* Each returns the hash with more in it: a value, or the text of the save. */
uint64_t colony_mix(uint64_t hash, uint64_t value);
uint64_t colony_save_and_restore(ut_world *world, uint64_t hash);

/* ---- Between the colony's own files ---- */

enum { HEALTH, HUNGER, FATIGUE, DANGER, QUALITY, LIKING, DISTANCE, SINCE, RUNNING, INPUT_COUNT };

/* Of a colony that plans. Each fact is a bit: the facts that an action needs to be true, those that
 * it makes true, and those that it makes false. The last action is the advert. */
enum { COLONY_FACTS = 5 };
typedef struct colony_recipe {
    uint8_t needs, makes, spends;
} colony_recipe;
extern const colony_recipe colony_recipes[COLONY_ACTIONS + 1];
extern const char *const colony_facts[COLONY_FACTS];

/* The colonists' brains, then at COLONY_BRAINS the one that places advertise. */
ut_brain *colony_brain(uint32_t index, bool plans);

#endif
