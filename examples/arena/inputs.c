/* The callbacks run on several threads at once, so they only read the battle. */
#include "inputs.h"

#include <string.h>

enum { SIGHT = 4, CLOSE = 2 }; /* In cells. */

static void fetch_danger(void *game, const ut_request *request) {
    for (uint32_t i = 0; i < request->count; i++) {
        uint32_t unit = request->agents[i], near[TEAMS] = {0}, count;
        area cells = battle_around(game, unit, CLOSE);
        for (uint32_t team = 0; team < TEAMS; team++) {
            for (int row = cells.top; row <= cells.bottom; row++) {
                battle_row(game, team, cells, row, &count);
                near[team] += count;
            }
        }
        request->values[i] = near[!team_of(unit)] / (near[0] + near[1] + 1.0);
    }
}

static uint32_t list_enemies(void *game, ut_listing *listing) {
    static _Thread_local ut_entity found[UNITS / TEAMS];
    area cells = battle_around(game, listing->agent, SIGHT);
    listing->entities = found;
    for (int row = cells.top; row <= cells.bottom; row++) {
        uint32_t count;
        const uint32_t *units = battle_row(game, !team_of(listing->agent), cells, row, &count);
        memcpy(found + listing->count, units, count * sizeof *units);
        listing->count += count;
    }
    return 0;
}

static uint32_t list_wells(void *game, ut_listing *listing) {
    static _Thread_local ut_entity own[WELLS_EACH];
    (void)game;
    for (uint32_t i = 0; i < WELLS_EACH; i++)
        own[i] = FIRST_WELL + team_of(listing->agent) * WELLS_EACH + i;
    listing->entities = own;
    listing->count = WELLS_EACH;
    return 0;
}

bool bind_inputs(ut_lua_host *host, battle *game, ut_error *error) {
    const thing *first = game->things;
    const struct {
        const char *name;
        ut_source source;
    } inputs[] = {
        {"x", ut_column(UT_FLOAT, &first->x, sizeof *first, THINGS)},
        {"y", ut_column(UT_FLOAT, &first->y, sizeof *first, THINGS)},
        {"health", ut_column(UT_FLOAT, &first->health, sizeof *first, UNITS)},
        {"ammo", ut_column(UT_INT32, &first->ammo, sizeof *first, UNITS)},
        {"danger", ut_callback(fetch_danger, game)},
    };
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (ut_lua_bind(host, inputs[i].name, UT_OF_AGENT, inputs[i].source, error) != UT_OK)
            return false;
    ut_targets flags = ut_target_array(NULL, FLAGS);
    flags.first = FIRST_FLAG;
    return ut_lua_bind_targets(host, "flags", flags, error) == UT_OK &&
           ut_lua_bind_targets(host, "wells", ut_target_callback(list_wells, game), error) ==
               UT_OK &&
           ut_lua_bind_targets(host, "enemies", ut_target_callback(list_enemies, game), error) ==
               UT_OK;
}
