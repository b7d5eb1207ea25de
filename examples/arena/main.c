/* Two armies under one Lua brain. inputs.c and script.c are the parts that a game would copy. */
#include "canvas.h"

#include <stdio.h>

#define FRAME_TIME (1.0F / 60)

static const char USAGE[] =
    "Usage: arena [OPTION...]\n"
    "  --brain FILE       the script, which is reloaded when it is saved\n"
    "  --trace FILE       records some units' decisions, for the studio\n"
    "  --tuning FILE      watches a tuning file, which the studio writes\n"
    "  --threads N        how many decide at once, from 1 to 8\n"
    "  --select UNIT      the unit that the panel explains at first\n"
    "  --frames N         stops after so many, and prints what the units are doing\n"
    "  --screenshot FILE  saves the last frame as a PNG\n"
    "  --headless         opens no window, and runs at full speed\n"
    "  --font FILE        a TrueType font\n";

typedef struct options {
    script_files files;
    const char *screenshot, *font;
    long threads, selected, frames; /* `frames` is -1 for no end. */
    bool headless;
} options;

static bool read_number(const char *text, long least, long most, long *number) {
    char *end;
    *number = SDL_strtol(text, &end, 10);
    return end != text && !*end && *number >= least && *number <= most;
}

static bool read_option(options *self, const char *name, const char *value) {
    const char *const names[] = {"--brain", "--trace", "--tuning", "--screenshot", "--font"};
    const char **paths[] = {&self->files.brain, &self->files.trace, &self->files.tuning,
                            &self->screenshot, &self->font};
    for (size_t i = 0; i < SDL_arraysize(names); i++) {
        if (SDL_strcmp(name, names[i]) == 0) {
            *paths[i] = value;
            return true;
        }
    }
    if (SDL_strcmp(name, "--threads") == 0)
        return read_number(value, 1, MOST_WORKERS, &self->threads);
    if (SDL_strcmp(name, "--select") == 0)
        return read_number(value, 0, UNITS - 1, &self->selected);
    return SDL_strcmp(name, "--frames") == 0 && read_number(value, 1, INT32_MAX, &self->frames);
}

static bool read_options(options *self, char **words) {
    *self = (options){.threads = SDL_min(SDL_GetCPUCount(), MOST_WORKERS), .frames = -1};
    for (; *words; words++) {
        if (SDL_strcmp(*words, "--headless") == 0) {
            self->headless = true;
        } else if (words[1] && read_option(self, words[0], words[1])) {
            words++;
        } else {
            fprintf(stderr, "arena: %s is no option, or its value is wrong\n", *words);
            return false;
        }
    }
    return true;
}

typedef struct app {
    battle game;
    script brain;
    thread_pool workers;
    canvas screen;
    uint32_t selected;
    bool paused, closed;
} app;

static void read_events(app *self) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_MOUSEBUTTONDOWN && event.button.x < FIELD_WIDTH)
            self->selected =
                battle_nearest(&self->game, (float)event.button.x, (float)event.button.y);
        self->paused ^= key == SDLK_SPACE;
        self->closed |= key == SDLK_ESCAPE || event.type == SDL_QUIT;
    }
}

static void draw(app *self) {
    script_explain(&self->brain, self->selected);
    draw_field(&self->screen, &self->game, self->selected);
    draw_panel(&self->screen, &self->brain, self->selected);
}

static void play(app *self, long frames) {
    while (frames != 0 && !self->closed) {
        Uint64 due = SDL_GetTicks64() + (Uint64)(1000 * FRAME_TIME);
        if (!self->paused) {
            battle_step(&self->game, FRAME_TIME);
            script_tick(&self->brain, FRAME_TIME);
            frames -= frames > 0;
        }
        if (self->screen.window) {
            read_events(self);
            draw(self);
            SDL_RenderPresent(self->screen.renderer);
            Uint64 now = SDL_GetTicks64();
            SDL_Delay(now < due ? (Uint32)(due - now) : 0);
        }
    }
}

static void print_summary(const app *self) {
    for (int i = 0; i < ORDERS; i++) {
        int count = 0;
        for (int unit = 0; unit < UNITS; unit++)
            count += self->game.things[unit].order == (order)i;
        printf("%s %d\n", ORDER_NAMES[i], count);
    }
    printf("lost %u\n", (unsigned)(self->game.losses[0] + self->game.losses[1]));
    printf("unit %u:", (unsigned)self->selected);
    for (const score_line *line = self->brain.lines;
         line < self->brain.lines + self->brain.line_count; line++)
        if (!line->is_term)
            printf(" %s %.2f", line->name, line->score);
    printf("\n");
}

static bool succeeded(bool ok) {
    if (!ok)
        fprintf(stderr, "arena: %s\n", SDL_GetError());
    return ok;
}

int main(int argc, char **argv) {
    static app self;
    options given;
    bool wants_help = argc == 2 && SDL_strcmp(argv[1], "--help") == 0;
    if (wants_help || !read_options(&given, argv + 1)) {
        fputs(USAGE, wants_help ? stdout : stderr);
        return wants_help ? 0 : 2;
    }
    self.selected = (uint32_t)given.selected;
    battle_start(&self.game);
    thread_pool_start(&self.workers, (uint32_t)given.threads);
    bool ok = script_open(&self.brain, &self.game, &self.workers, given.files) &&
              succeeded(canvas_open(&self.screen, given.headless, given.font));
    if (ok) {
        play(&self, given.frames);
        draw(&self);
        print_summary(&self);
        ok = !given.screenshot || succeeded(canvas_save(&self.screen, given.screenshot));
    }
    script_close(&self.brain);
    thread_pool_stop(&self.workers);
    canvas_close(&self.screen);
    return ok ? 0 : 1;
}
