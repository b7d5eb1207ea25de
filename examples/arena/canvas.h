/* Drawing, in a window or without one. */
#ifndef ARENA_CANVAS_H
#define ARENA_CANVAS_H

#include "script.h"

#include <SDL_ttf.h>

enum { PANEL_WIDTH = 320, SCREEN_WIDTH = FIELD_WIDTH + PANEL_WIDTH, SCREEN_HEIGHT = FIELD_HEIGHT };

typedef enum text_style { SMALL, NORMAL, LARGE, STYLES } text_style;

typedef struct canvas {
    SDL_Window *window;   /* NULL if it is headless. */
    SDL_Surface *surface; /* Only if it is. */
    SDL_Renderer *renderer;
    SDL_Texture *dot;
    TTF_Font *fonts[STYLES];
} canvas;

extern const SDL_Color INK, FAINT_INK, TEAM_COLOURS[TEAMS], ORDER_COLOURS[ORDERS];

/* NULL for `font` looks in the usual places. SDL_GetError says why these fail. */
bool canvas_open(canvas *self, bool headless, const char *font);
bool canvas_save(const canvas *self, const char *path);
void canvas_close(canvas *self);

void draw_box(const canvas *self, int x, int y, int width, int height, SDL_Color colour);
void draw_dot(const canvas *self, float x, float y, SDL_Color colour);

/* Text starts at a positive x, and ends at the opposite of a negative one. It wraps at the field's
 * width, and returns its own. */
int draw_text(const canvas *self, int x, int y, text_style style, SDL_Color colour,
              const char *text);

void draw_field(const canvas *self, const battle *game, uint32_t selected);
void draw_panel(const canvas *self, const script *brain, uint32_t selected);

#endif
