/*
 * A run on a map that is boiled down to a second hash: every cell after each grid call, every
 * event and score, some reports and a save. It uses each grid call and spatial input, points with
 * claims, and adverts. As in the colony, the game's own state is whole numbers.
 *
 * Other tests use it as a world that has all of those at once.
 */
#ifndef TEST_SIEGE_H
#define TEST_SIEGE_H

#include "colony.h"

/* A change to this number changes the maps and the decisions of every game that has grids. */
#define GOLDEN_SPACE_HASH UINT64_C(0x778b0c48402c3928)

/* Neither side is a whole number of vectors, and a search must widen its window to cross. */
enum { SIEGE_WIDTH = 67, SIEGE_HEIGHT = 29, SIEGE_CELLS = SIEGE_WIDTH * SIEGE_HEIGHT };

/* Soldiers are the first entities, and depots follow them. */
enum { SOLDIERS = 48, DEPOTS = 3, SIEGE_ENTITIES = SOLDIERS + DEPOTS, SIEGE_BRAINS = 3 };

enum { COVER, FLANK, SHOOT, CHARGE, HOLD, RESUPPLY, SIEGE_ACTIONS }; /* The last is the advert. */

enum { WALLS, MUD, THREAT, ROUTES, SIEGE_GRIDS };

/* A soldier's numbers. */
enum { AT_X, AT_Y, AT_Z, HEADING, LOOK_X, LOOK_Y, LOOK_Z, ENEMY, ARMOUR, SIEGE_FIELDS };

/* Set the first group, and zero the rest. */
typedef struct siege {
    const ut_allocator *allocator; /* It may refuse one request, but not during a tick. */
    bool by_callback;              /* In place of columns. Asking about a point ends the program. */

    int32_t fields[SIEGE_FIELDS][SIEGE_ENTITIES];
    float cells[SIEGE_GRIDS][SIEGE_CELLS];
    ut_grid grids[SIEGE_GRIDS];
    ut_brain *brains[SIEGE_BRAINS + 1]; /* The last is the one that depots advertise. */
    ut_sources *sources[SIEGE_BRAINS + 1];
    ut_scratch *scratch;
    ut_world *world;
    uint64_t random, hash;
    ut_error error;

    /* What shows that the run is as varied as it claims. */
    uint32_t starts[SIEGE_ACTIONS], verdicts[UT_FALLBACK + 1], most_jobs;
} siege;

/* These end the program if a call fails. */
void siege_open(siege *self);
void siege_tick(siege *self, colony_jobs_fn *run_jobs);
void siege_close(siege *self);

/* Makes sources for one of its brains, or for a variant of one. */
ut_sources *siege_bind(siege *self, const ut_brain *brain, uint32_t index);

/* The whole run, on the instruction set that is chosen. Returns the hash. */
uint64_t siege_run(siege *self, colony_jobs_fn *run_jobs);

/* ---- Between the siege's own files ---- */

ut_status siege_create_brain(uint32_t index, const ut_allocator *allocator, ut_brain **brain,
                             ut_error *error);

#endif
