/* Draws the overlay: what the armies are doing, why the selected unit does what it does, and what
 * is wrong with the brain. */
#include "canvas.h"

enum { LEFT = FIELD_WIDTH + 20, RIGHT = SCREEN_WIDTH - 20, WIDTH = RIGHT - LEFT };

static const SDL_Color PAPER = {24, 29, 43, 255}, TROUGH = {40, 47, 66, 255};
static const char *const TEAM_NAMES[TEAMS] = {"Red", "Blue"};

static SDL_Color colour_of(const char *action) {
    for (int i = 0; i < ORDERS; i++)
        if (SDL_strcmp(action, ORDER_NAMES[i]) == 0)
            return ORDER_COLOURS[i];
    return INK;
}

static void draw_bar(const canvas *self, SDL_Rect place, float share, SDL_Color colour) {
    draw_box(self, place.x, place.y, place.w, place.h, TROUGH);
    draw_box(self, place.x, place.y, (int)((float)place.w * share), place.h, colour);
}

static void draw_army(const canvas *self, const battle *game, uint32_t team, int y) {
    char text[32];
    int count[ORDERS] = {0};
    for (uint32_t unit = team; unit < UNITS; unit += TEAMS)
        count[game->things[unit].order]++;
    draw_text(self, LEFT, y, NORMAL, TEAM_COLOURS[team], TEAM_NAMES[team]);
    SDL_snprintf(text, sizeof text, "%u lost", (unsigned)game->losses[team]);
    draw_text(self, -RIGHT, y + 2, SMALL, FAINT_INK, text);
    for (int i = 0, before = 0; i < ORDERS; before += count[i++]) {
        int start = before * TEAMS * WIDTH / UNITS,
            end = (before + count[i]) * TEAMS * WIDTH / UNITS;
        draw_box(self, LEFT + start, y + 21, end - start - 1, 10, ORDER_COLOURS[i]);
    }
}

static void draw_unit(const canvas *self, const battle *game, uint32_t unit, int y) {
    const thing *it = &game->things[unit];
    char text[64];
    SDL_snprintf(text, sizeof text, "%s %u", TEAM_NAMES[team_of(unit)], (unsigned)unit);
    draw_text(self, LEFT, y, LARGE, TEAM_COLOURS[team_of(unit)], text);
    const char *kind = it->target >= FIRST_WELL   ? "well"
                       : it->target >= FIRST_FLAG ? "flag"
                                                  : TEAM_NAMES[team_of(it->target)];
    uint32_t first = it->target >= FIRST_WELL   ? FIRST_WELL
                     : it->target >= FIRST_FLAG ? FIRST_FLAG
                                                : 0;
    SDL_snprintf(text, sizeof text, "%s: %s %u", ORDER_NAMES[it->order], kind,
                 (unsigned)(it->target - first));
    draw_text(self, -RIGHT, y + 5, NORMAL, INK,
              it->target < THINGS ? text : ORDER_NAMES[it->order]);
}

static void draw_scores(const canvas *self, const script *brain, int y) {
    float scale = 2;
    for (int i = 0; i < brain->line_count; i++)
        scale = SDL_max(scale, brain->lines[i].score);
    SDL_Color colour = INK;
    for (int i = 0; i < brain->line_count && y < SCREEN_HEIGHT - 80; i++) {
        const score_line *line = &brain->lines[i];
        char score[32];
        SDL_snprintf(score, sizeof score, "%.2f", line->score);
        if (line->is_term) {
            draw_text(self, LEFT + 12, y, SMALL, FAINT_INK, line->name);
            draw_text(self, -(LEFT + 125), y, SMALL, INK, line->note);
            draw_bar(self, (SDL_Rect){LEFT + 140, y + 6, 100, 4}, line->score, colour);
            draw_text(self, -RIGHT, y, SMALL, FAINT_INK, score);
            y += 18;
        } else {
            colour = colour_of(line->name);
            draw_text(self, LEFT, y + 16, NORMAL, colour, line->name);
            draw_text(self, -(LEFT + 240), y + 18, SMALL, i == 0 ? INK : FAINT_INK, line->note);
            draw_text(self, -RIGHT, y + 16, NORMAL, INK, score);
            draw_bar(self, (SDL_Rect){LEFT, y + 37, WIDTH, 8}, line->score / scale, colour);
            y += 51;
        }
    }
}

void draw_panel(const canvas *self, const script *brain, uint32_t selected) {
    draw_box(self, FIELD_WIDTH, 0, PANEL_WIDTH, SCREEN_HEIGHT, PAPER);
    for (uint32_t team = 0; team < TEAMS; team++)
        draw_army(self, brain->game, team, 18 + 44 * (int)team);
    for (int i = 0, x = LEFT; i < ORDERS; i++)
        x += 24 + draw_text(self, x, 104, SMALL, ORDER_COLOURS[i], ORDER_NAMES[i]);
    draw_box(self, LEFT, 136, WIDTH, 1, TROUGH);
    draw_unit(self, brain->game, selected, 152);
    draw_scores(self, brain, 178);
    draw_text(self, LEFT, SCREEN_HEIGHT - 50, SMALL, FAINT_INK,
              "Click a unit. Space pauses.\nSave brain.lua to reload it.");
    if (brain->complaint[0]) {
        draw_box(self, 0, 0, FIELD_WIDTH, 84, (SDL_Color){120, 24, 40, 240});
        draw_text(self, 20, 12, NORMAL, INK, brain->complaint);
        draw_text(self, 20, 62, SMALL, INK, "The last good brain carries on.");
    }
}
