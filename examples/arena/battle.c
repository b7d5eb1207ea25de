#include "battle.h"

#include <math.h>
#include <stddef.h>

const char *const ORDER_NAMES[] = {"advance", "shoot", "reload", "flee", "heal", NULL};

/* Pixels, seconds and points of health. */
#define SPEED 46.0F
#define ELBOW_ROOM 7.5F
#define SHOT_TIME 0.8F
#define RELOAD_TIME 1.2F
#define DAMAGE 9.0F
#define HEALING 30.0F
enum { FULL_HEALTH = 100, FULL_AMMO = 8 };

static float uniform(battle *self) {
    self->random = self->random * 1664525 + 1013904223;
    return (float)(self->random >> 8) / (1 << 24);
}

static float clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

/* The x that lies so far from a team's own edge. */
static float from_home(uint32_t team, float distance) {
    return team == 0 ? distance : FIELD_WIDTH - distance;
}

static void spawn(battle *self, uint32_t unit, float depth) {
    float x = from_home(team_of(unit), 4 + depth * uniform(self));
    self->things[unit] = (thing){.x = x,
                                 .y = 4 + (FIELD_HEIGHT - 8) * uniform(self),
                                 .health = FULL_HEALTH,
                                 .ammo = FULL_AMMO,
                                 .target = THINGS};
}

void battle_respawn(battle *self, uint32_t unit) {
    self->losses[team_of(unit)]++;
    spawn(self, unit, 20);
}

void battle_start(battle *self) {
    for (uint32_t unit = 0; unit < UNITS; unit++)
        spawn(self, unit, 300);
    for (int i = 0; i < FLAGS; i++)
        self->things[FIRST_FLAG + i] = (thing){.x = FIELD_WIDTH * (0.5F + 0.06F * (float)(i - 1)),
                                               .y = FIELD_HEIGHT * (0.18F + 0.32F * (float)i)};
    for (uint32_t i = 0; i < TEAMS * WELLS_EACH; i++) {
        uint32_t row = i % WELLS_EACH;
        self->things[FIRST_WELL + i] = (thing){.x = from_home(i / WELLS_EACH, row == 1 ? 110 : 150),
                                               .y = FIELD_HEIGHT * (0.14F + 0.36F * (float)row)};
    }
    battle_survey(self);
}

void battle_order(battle *self, uint32_t unit, order what, uint32_t target) {
    thing *it = &self->things[unit];
    it->timer = what == RELOAD       ? RELOAD_TIME
                : it->order == SHOOT ? it->timer
                                     : SHOT_TIME * uniform(self);
    it->order = what;
    it->target = target;
    it->flash = 0;
}

static int cell_of(const thing *it) {
    return (int)it->y / CELL * COLUMNS + (int)it->x / CELL;
}

void battle_survey(battle *self) {
    for (uint32_t team = 0; team < TEAMS; team++) {
        grid *cells = &self->grids[team];
        *cells = (grid){0};
        for (uint32_t unit = team; unit < UNITS; unit += TEAMS)
            cells->start[cell_of(&self->things[unit])]++;
        for (int cell = 1; cell <= COLUMNS * ROWS; cell++)
            cells->start[cell] += cells->start[cell - 1];
        for (uint32_t unit = team; unit < UNITS; unit += TEAMS)
            cells->units[--cells->start[cell_of(&self->things[unit])]] = unit;
    }
}

area battle_around(const battle *self, uint32_t unit, int reach) {
    int cell = cell_of(&self->things[unit]), column = cell % COLUMNS, row = cell / COLUMNS;
    return (area){column > reach ? column - reach : 0,
                  column + reach < COLUMNS ? column + reach : COLUMNS - 1,
                  row > reach ? row - reach : 0, row + reach < ROWS ? row + reach : ROWS - 1};
}

const uint32_t *battle_row(const battle *self, uint32_t team, area cells, int row,
                           uint32_t *count) {
    const uint32_t *start = self->grids[team].start + row * COLUMNS;
    *count = start[cells.right + 1] - start[cells.left];
    return self->grids[team].units + start[cells.left];
}

uint32_t battle_nearest(const battle *self, float x, float y) {
    uint32_t best = 0;
    for (uint32_t unit = 1; unit < UNITS; unit++)
        if (hypotf(self->things[unit].x - x, self->things[unit].y - y) <
            hypotf(self->things[best].x - x, self->things[best].y - y))
            best = unit;
    return best;
}

/* Takes a step towards a place, unless it is that near already, which it then tells. */
static bool approach(thing *it, const thing *place, float near, float step) {
    float dx = place->x - it->x, dy = place->y - it->y, distance = hypotf(dx, dy);
    if (distance <= near)
        return true;
    it->x += dx / distance * step;
    it->y += dy / distance * step;
    return false;
}

static void shoot(battle *self, thing *it, thing *target, float dt) {
    approach(it, target, 55, 0.5F * SPEED * dt);
    if (it->timer > 0 || it->ammo == 0)
        return;
    target->health -= DAMAGE * uniform(self);
    it->timer = SHOT_TIME * (0.8F + 0.4F * uniform(self));
    it->flash = 0.1F;
    it->done = --it->ammo == 0;
}

static void obey(battle *self, uint32_t unit, float dt) {
    thing *it = &self->things[unit];
    thing *target = it->target < THINGS ? &self->things[it->target] : it;
    it->timer -= dt;
    it->flash -= dt;
    if (it->order == ADVANCE) {
        approach(it, target, 20, SPEED * dt * (0.7F + 0.06F * (float)(unit % 11)));
    } else if (it->order == SHOOT && it->target < UNITS) {
        shoot(self, it, target, dt);
    } else if (it->order == RELOAD) {
        it->ammo = it->timer <= 0 ? FULL_AMMO : it->ammo;
    } else if (it->order == FLEE) {
        it->x += (team_of(unit) == 0 ? -1.3F : 1.3F) * SPEED * dt;
    } else if (it->order == HEAL) {
        approach(it, target, WELL_RADIUS / 2.0F, 1.4F * SPEED * dt);
        bool there = approach(it, target, WELL_RADIUS, 0);
        it->health = fminf(FULL_HEALTH, it->health + (there ? HEALING * dt : 0));
        it->done = it->health == FULL_HEALTH;
    }
}

static void make_room(battle *self, uint32_t unit, float dt) {
    thing *it = &self->things[unit];
    area cells = battle_around(self, unit, 1);
    for (int row = cells.top; row <= cells.bottom; row++) {
        uint32_t count;
        const uint32_t *others = battle_row(self, team_of(unit), cells, row, &count);
        for (uint32_t i = 0; i < count; i++) {
            float dx = it->x - self->things[others[i]].x, dy = it->y - self->things[others[i]].y;
            float overlap = 1 - (dx * dx + dy * dy) / (ELBOW_ROOM * ELBOW_ROOM);
            it->x += overlap > 0 ? dx * overlap * 14 * dt : 0;
            it->y += overlap > 0 ? dy * overlap * 14 * dt : 0;
        }
    }
}

void battle_step(battle *self, float dt) {
    for (uint32_t unit = 0; unit < UNITS; unit++) {
        thing *it = &self->things[unit];
        make_room(self, unit, dt);
        obey(self, unit, dt);
        it->x = clamp(it->x, 2, FIELD_WIDTH - 2);
        it->y = clamp(it->y, 2, FIELD_HEIGHT - 2);
    }
}
