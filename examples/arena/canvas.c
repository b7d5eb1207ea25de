#include "canvas.h"

#include <SDL_image.h>
#include <math.h>

const SDL_Color INK = {232, 236, 244, 255}, FAINT_INK = {140, 150, 172, 255};
const SDL_Color TEAM_COLOURS[] = {{255, 122, 89, 255}, {77, 178, 255, 255}};
const SDL_Color ORDER_COLOURS[] = {[ADVANCE] = {150, 162, 190, 255},
                                   [SHOOT] = {255, 205, 96, 255},
                                   [RELOAD] = {180, 142, 255, 255},
                                   [FLEE] = {255, 130, 190, 255},
                                   [HEAL] = {92, 224, 160, 255}};

enum { DOT = 7 };

static const char *const USUAL_FONTS[] = {
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/System/Library/Fonts/Helvetica.ttc",
    "C:/Windows/Fonts/segoeui.ttf",
};

static bool open_fonts(canvas *self, const char *path) {
    static const int sizes[STYLES] = {12, 14, 20};
    for (int i = 0; i < STYLES; i++) {
        self->fonts[i] = TTF_OpenFont(path, sizes[i]);
        if (!self->fonts[i])
            return false;
    }
    return true;
}

static bool find_fonts(canvas *self) {
    for (size_t i = 0; i < SDL_arraysize(USUAL_FONTS); i++)
        if (open_fonts(self, USUAL_FONTS[i]))
            return true;
    SDL_SetError("found no font; give one with --font FILE");
    return false;
}

/* A white disc with a soft edge. */
static bool make_dot(canvas *self) {
    SDL_Color pixels[DOT][DOT];
    for (int y = 0; y < DOT; y++) {
        for (int x = 0; x < DOT; x++) {
            float cover = 2.8F - hypotf((float)x - 3, (float)y - 3);
            pixels[y][x] = (SDL_Color){255, 255, 255, (Uint8)(255 * fminf(1, fmaxf(0, cover)))};
        }
    }
    self->dot = SDL_CreateTexture(self->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                  DOT, DOT);
    return self->dot && SDL_UpdateTexture(self->dot, NULL, pixels, sizeof pixels[0]) == 0 &&
           SDL_SetTextureBlendMode(self->dot, SDL_BLENDMODE_BLEND) == 0;
}

bool canvas_open(canvas *self, bool headless, const char *font) {
    *self = (canvas){0};
    if (SDL_Init(headless ? 0 : SDL_INIT_VIDEO) != 0 || TTF_Init() != 0)
        return false;
    if (headless) {
        self->surface = SDL_CreateRGBSurfaceWithFormat(0, SCREEN_WIDTH, SCREEN_HEIGHT, 32,
                                                       SDL_PIXELFORMAT_RGB888);
        self->renderer = self->surface ? SDL_CreateSoftwareRenderer(self->surface) : NULL;
    } else {
        self->window = SDL_CreateWindow("Arena", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                        SCREEN_WIDTH, SCREEN_HEIGHT, 0);
        self->renderer = self->window ? SDL_CreateRenderer(self->window, -1, 0) : NULL;
    }
    return self->renderer && make_dot(self) && (font ? open_fonts(self, font) : find_fonts(self));
}

bool canvas_save(const canvas *self, const char *path) {
    SDL_Surface *shot =
        SDL_CreateRGBSurfaceWithFormat(0, SCREEN_WIDTH, SCREEN_HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
    bool saved = shot &&
                 SDL_RenderReadPixels(self->renderer, NULL, SDL_PIXELFORMAT_RGB24, shot->pixels,
                                      shot->pitch) == 0 &&
                 IMG_SavePNG(shot, path) == 0;
    SDL_FreeSurface(shot);
    return saved;
}

void canvas_close(canvas *self) {
    for (int i = 0; i < STYLES && self->fonts[i]; i++)
        TTF_CloseFont(self->fonts[i]);
    if (self->renderer)
        SDL_DestroyRenderer(self->renderer);
    if (self->window)
        SDL_DestroyWindow(self->window);
    SDL_FreeSurface(self->surface);
    TTF_Quit();
    SDL_Quit();
}

void draw_box(const canvas *self, int x, int y, int width, int height, SDL_Color colour) {
    SDL_SetRenderDrawBlendMode(self->renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(self->renderer, colour.r, colour.g, colour.b, colour.a);
    if (width > 0)
        SDL_RenderFillRect(self->renderer, &(SDL_Rect){x, y, width, height});
}

void draw_dot(const canvas *self, float x, float y, SDL_Color colour) {
    SDL_SetTextureColorMod(self->dot, colour.r, colour.g, colour.b);
    SDL_SetTextureAlphaMod(self->dot, colour.a);
    SDL_RenderCopy(self->renderer, self->dot, NULL,
                   &(SDL_Rect){(int)x - DOT / 2, (int)y - DOT / 2, DOT, DOT});
}

int draw_text(const canvas *self, int x, int y, text_style style, SDL_Color colour,
              const char *text) {
    SDL_Surface *image =
        TTF_RenderUTF8_Blended_Wrapped(self->fonts[style], text, colour, FIELD_WIDTH - 40);
    SDL_Texture *texture = image ? SDL_CreateTextureFromSurface(self->renderer, image) : NULL;
    if (texture) {
        SDL_Rect place = {x < 0 ? -x - image->w : x, y, image->w, image->h};
        SDL_RenderCopy(self->renderer, texture, NULL, &place);
        SDL_DestroyTexture(texture);
    }
    int width = image ? image->w : 0;
    SDL_FreeSurface(image);
    return width;
}
