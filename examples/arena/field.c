/* Draws the battle. */
#include "canvas.h"

#include <SDL2_gfxPrimitives.h>

static const SDL_Color GROUND = {15, 19, 29, 255}, RULING = {22, 27, 40, 255};

static SDL_Color faded(SDL_Color colour, float opacity) {
    colour.a = (Uint8)(255 * opacity);
    return colour;
}

static void draw_ring(const canvas *self, const thing *at, Sint16 radius, SDL_Color c) {
    aacircleRGBA(self->renderer, (Sint16)at->x, (Sint16)at->y, radius, c.r, c.g, c.b, c.a);
}

static void draw_zone(const canvas *self, const thing *at, Sint16 radius, SDL_Color c, Uint8 fill) {
    filledCircleRGBA(self->renderer, (Sint16)at->x, (Sint16)at->y, radius, c.r, c.g, c.b, fill);
    draw_ring(self, at, radius, c);
}

static void draw_line(const canvas *self, const thing *from, const thing *to, SDL_Color c) {
    aalineRGBA(self->renderer, (Sint16)from->x, (Sint16)from->y, (Sint16)to->x, (Sint16)to->y, c.r,
               c.g, c.b, c.a);
}

static void draw_ground(const canvas *self, const battle *game) {
    draw_box(self, 0, 0, FIELD_WIDTH, FIELD_HEIGHT, GROUND);
    for (int at = 2 * CELL; at < FIELD_WIDTH; at += 2 * CELL) {
        draw_box(self, at, 0, 1, FIELD_HEIGHT, RULING);
        draw_box(self, 0, at, FIELD_WIDTH, 1, RULING);
    }
    for (int i = FIRST_FLAG; i < FIRST_WELL; i++)
        draw_zone(self, &game->things[i], FLAG_RADIUS, faded(FAINT_INK, 0.3F), 12);
    for (int i = FIRST_WELL; i < THINGS; i++)
        draw_zone(self, &game->things[i], WELL_RADIUS + 6, faded(ORDER_COLOURS[HEAL], 0.7F), 30);
}

static void draw_selection(const canvas *self, const battle *game, const thing *it) {
    if (it->target < THINGS) {
        draw_zone(self, &game->things[it->target], 7, INK, 50);
        const thing *target = &game->things[it->target];
        thickLineRGBA(self->renderer, (Sint16)it->x, (Sint16)it->y, (Sint16)target->x,
                      (Sint16)target->y, 2, INK.r, INK.g, INK.b, 255);
    }
    draw_zone(self, it, 11, GROUND, 220);
    for (Sint16 radius = 10; radius <= 12; radius++)
        draw_ring(self, it, radius, INK);
    draw_dot(self, it->x, it->y, INK);
}

void draw_field(const canvas *self, const battle *game, uint32_t selected) {
    draw_ground(self, game);
    for (const thing *it = game->things; it < game->things + UNITS; it++)
        if (it->flash > 0)
            draw_line(self, it, &game->things[it->target],
                      faded(ORDER_COLOURS[SHOOT], 0.1F + 5 * it->flash));
    for (uint32_t unit = 0; unit < UNITS; unit++) {
        const thing *it = &game->things[unit];
        SDL_Color colour = it->order == HEAL ? ORDER_COLOURS[HEAL] : TEAM_COLOURS[team_of(unit)];
        draw_dot(self, it->x, it->y, faded(colour, 0.5F + it->health / 200));
    }
    draw_selection(self, game, &game->things[selected]);
}
