/* The game itself: units that carry out orders. It knows nothing of brains, Lua or SDL. */
#ifndef ARENA_BATTLE_H
#define ARENA_BATTLE_H

#include <stdbool.h>
#include <stdint.h>

enum { FIELD_WIDTH = 960, FIELD_HEIGHT = 720, TEAMS = 2 };

/* Flags and wells are numbered after the units. */
enum { UNITS = 3000, FLAGS = 3, WELLS_EACH = 3 };
enum {
    FIRST_FLAG = UNITS,
    FIRST_WELL = FIRST_FLAG + FLAGS,
    THINGS = FIRST_WELL + TEAMS * WELLS_EACH
};

enum { CELL = 24, COLUMNS = FIELD_WIDTH / CELL, ROWS = FIELD_HEIGHT / CELL };
enum { FLAG_RADIUS = 110, WELL_RADIUS = 26 };

typedef enum order { ADVANCE, SHOOT, RELOAD, FLEE, HEAL, ORDERS } order;
extern const char *const ORDER_NAMES[ORDERS + 1];

/* A unit, or the place of a flag or a well. */
typedef struct thing {
    float x, y, health;
    int32_t ammo;
    order order;
    uint32_t target; /* THINGS for none. */
    float timer;     /* Seconds until it can fire, or has reloaded. */
    float flash;     /* Seconds for which its last shot stays visible. */
    bool done;       /* It has finished its order. */
} thing;

/* One team by cell: those of cell c are `units[start[c]]` up to `units[start[c + 1]]`. */
typedef struct grid {
    uint32_t start[COLUMNS * ROWS + 1], units[UNITS / TEAMS];
} grid;

typedef struct battle {
    thing things[THINGS];
    grid grids[TEAMS];
    uint32_t losses[TEAMS];
    uint32_t random;
} battle;

/* A rectangle of cells, with its last row and column. */
typedef struct area {
    int left, right, top, bottom;
} area;

static inline uint32_t team_of(uint32_t unit) {
    return unit % TEAMS;
}

void battle_start(battle *self);

/* Moves and shoots. Afterwards some units may be `done`, or have no health. */
void battle_step(battle *self, float dt);

void battle_order(battle *self, uint32_t unit, order what, uint32_t target);
void battle_respawn(battle *self, uint32_t unit);

/* Brings the grids up to date. */
void battle_survey(battle *self);

/* The cells up to `reach` away from a unit's. */
area battle_around(const battle *self, uint32_t unit, int reach);

/* Those of a team in one row of an area. */
const uint32_t *battle_row(const battle *self, uint32_t team, area cells, int row, uint32_t *count);

uint32_t battle_nearest(const battle *self, float x, float y);

#endif
