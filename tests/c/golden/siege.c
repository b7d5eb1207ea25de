/* The game around the soldiers: it draws the maps, moves everyone, and hashes what it sees. */
#include "siege.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

/* The map is a little larger than this, and its cells are 7.3 wide. */
enum { LEFT = -50, TOP = 13, ACROSS = 485, DOWN = 208, TICKS = 24 };

/* Calls a function of the library whose last parameter is the error; twice, if memory ran out. */
#define MUST(self, function, ...)                                                                  \
    colony_must(ran_out(self, function(__VA_ARGS__, &(self)->error))                               \
                    ? function(__VA_ARGS__, &(self)->error)                                        \
                    : UT_OK,                                                                       \
                &(self)->error)

static bool ran_out(const siege *self, ut_status status) {
    colony_must(status == UT_NO_MEMORY ? UT_OK : status, &self->error);
    return status == UT_NO_MEMORY;
}

static int32_t roll(siege *self, int32_t sides) {
    return colony_roll(&self->random, sides);
}

static void note(siege *self, uint64_t value) {
    self->hash = colony_mix(self->hash, value);
}

static void note_float(siege *self, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    note(self, bits);
}

static void note_double(siege *self, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    note(self, bits);
}

static void note_grid(siege *self, int grid) {
    for (uint32_t i = 0; i < SIEGE_CELLS; i++)
        note_float(self, self->cells[grid][i]);
}

/* ---- Setting up ---- */

static void fetch_field(void *field, const ut_request *request) {
    const ut_entity *entities = request->targets ? request->targets : request->agents;
    for (uint32_t i = 0; i < request->count; i++) {
        if (entities[i] >= SIEGE_ENTITIES) {
            fprintf(stderr, "the host was asked for the %s of a point\n", request->input);
            exit(EXIT_FAILURE);
        }
        request->values[i] = ((const int32_t *)field)[entities[i]];
    }
}

static uint32_t list_squad(void *user, ut_listing *listing) {
    static const ut_entity squads[] = {0, 1, 2, 3, 5, 8, 13, 21, 34, 47};
    (void)user;
    listing->entities = squads + listing->agent % 4;
    listing->count = listing->agent % 7;
    return 0;
}

ut_sources *siege_bind(siege *self, const ut_brain *brain, uint32_t index) {
    static const char *const names[SIEGE_FIELDS] = {
        "x", "y", "z", "heading", "look x", "look y", "look z", "enemy", "armour"};
    ut_sources *sources = NULL;
    MUST(self, ut_sources_create, brain, &sources);
    for (uint32_t i = 0; i < SIEGE_FIELDS; i++) {
        const ut_source source = self->by_callback ? ut_callback(fetch_field, self->fields[i])
                                                   : ut_column(UT_INT32, self->fields[i],
                                                               sizeof(int32_t), SIEGE_ENTITIES);
        /* Each brain has only some of the names. */
        if (ut_bind(sources, names[i], source, NULL) == UT_NO_MEMORY)
            MUST(self, ut_bind, sources, names[i], source);
    }
    MUST(self, ut_bind_targets, sources, "soldiers", ut_target_array(NULL, SOLDIERS));
    MUST(self, ut_bind_targets, sources, "squad", ut_target_callback(list_squad, NULL));
    MUST(self, ut_bind_grid, sources, "walls", &self->grids[WALLS]);
    if (index < SIEGE_BRAINS) {
        MUST(self, ut_bind_grid, sources, "mud", &self->grids[MUD]);
        MUST(self, ut_bind_grid, sources, "threat", &self->grids[THREAT]);
    }
    return sources;
}

static void draw_map(siege *self) {
    static const float muds[] = {1, 1, 1.3F, 0.7F, 2.9F, 0};
    for (int i = 0; i < SIEGE_GRIDS; i++) {
        self->grids[i] = ut_grid_over(self->cells[i], SIEGE_WIDTH, SIEGE_HEIGHT);
        self->grids[i].cell = 7.3;
        self->grids[i].origin[0] = -51.7;
        self->grids[i].origin[1] = 11.1;
    }
    for (uint32_t i = 0; i < SIEGE_CELLS; i++) {
        self->cells[WALLS][i] = roll(self, 6) == 0;
        self->cells[MUD][i] = muds[roll(self, COUNT(muds))];
    }
}

static void arrive(siege *self, ut_entity entity) {
    static const int32_t lowest[SIEGE_FIELDS] = {LEFT, TOP, 0, -20, -3, -3, -1, -9, 0};
    static const int32_t sides[SIEGE_FIELDS] = {ACROSS, DOWN, 19, 41, 7, 7, 3, SOLDIERS + 9, 100};
    for (int i = 0; i < SIEGE_FIELDS; i++)
        self->fields[i][entity] = lowest[i] + roll(self, sides[i]);
    if (entity < SOLDIERS) {
        ut_agent_def def = ut_default_agent_def(self->sources[entity % SIEGE_BRAINS], entity);
        def.interval = entity % 4 ? 0.3 : 0;
        MUST(self, ut_world_add, self->world, &def, NULL);
    } else {
        MUST(self, ut_world_advertise, self->world, entity, self->sources[SIEGE_BRAINS], 0);
    }
}

void siege_open(siege *self) {
    ut_world_def def = ut_default_world_def();
    def.seed = 11;
    def.workers = COLONY_WORKERS;
    draw_map(self);
    MUST(self, ut_scratch_create, self->allocator, &self->scratch);
    MUST(self, ut_world_create, &def, self->allocator, &self->world);
    for (uint32_t i = 0; i <= SIEGE_BRAINS; i++) {
        MUST(self, siege_create_brain, i, self->allocator, &self->brains[i]);
        self->sources[i] = siege_bind(self, self->brains[i], i);
    }
    for (ut_entity entity = 0; entity < SIEGE_ENTITIES; entity++)
        arrive(self, entity);
}

void siege_close(siege *self) {
    ut_world_destroy(self->world);
    ut_scratch_destroy(self->scratch);
    for (uint32_t i = 0; i <= SIEGE_BRAINS; i++) {
        ut_sources_destroy(self->sources[i]);
        ut_brain_destroy(self->brains[i]);
    }
}

/* ---- The maps ---- */

static ut_point place_of(const siege *self, ut_entity entity) {
    ut_point place;
    if (!ut_grid_point(&self->grids[WALLS], entity, &place))
        place = (ut_point){self->fields[AT_X][entity], self->fields[AT_Y][entity]};
    return place;
}

/* The last radius is too large for its pattern to be shared. */
static void stamp_threats(siege *self) {
    static const ut_point knots[] = {{0, 0.93}, {0.31, 0.23}, {0.7, 0.41}, {1, 0.07}};
    static const double radii[] = {0, 21.9, 21.9, 40.1, 77.7, 1100.3};
    static const double strengths[] = {0.7, 1.3, -0.9, 2.1};
    ut_curve curve = ut_default_curve((ut_curve_kind)roll(self, UT_SPLINE + 1));
    curve.points = knots;
    curve.point_count = COUNT(knots);
    ut_stamp stamps[COUNT(radii)];
    for (uint32_t i = 0; i < COUNT(stamps); i++) {
        const ut_point place = place_of(self, (ut_entity)roll(self, SOLDIERS));
        stamps[i] = (ut_stamp){place.x, place.y, radii[i], strengths[roll(self, 4)]};
    }
    const ut_grid *threat = &self->grids[THREAT], *walls = &self->grids[WALLS];
    MUST(self, ut_grid_stamp, threat, stamps, COUNT(stamps), &curve, NULL, self->scratch);
    note_grid(self, THREAT);
    MUST(self, ut_grid_stamp, threat, stamps, COUNT(stamps) - 1, NULL, walls, self->scratch);
    note_grid(self, THREAT);
}

static void flood_routes(siege *self, const ut_grid *cost, double limit) {
    const ut_point depots[] = {place_of(self, SOLDIERS), place_of(self, SOLDIERS + 1)};
    MUST(self, ut_grid_flood, &self->grids[ROUTES], depots, COUNT(depots), &self->grids[WALLS],
         cost, limit, self->scratch);
    note_grid(self, ROUTES);
}

/* The routes have infinite cells, and the mud has zeros. */
static void mix_maps(siege *self) {
    const ut_grid *threat = &self->grids[THREAT], *routes = &self->grids[ROUTES];
    MUST(self, ut_grid_multiply, routes, &self->grids[MUD]);
    note_grid(self, ROUTES);
    MUST(self, ut_grid_add, routes, threat, -3.7);
    note_grid(self, ROUTES);
    MUST(self, ut_grid_normalise, routes);
    note_grid(self, ROUTES);
    MUST(self, ut_grid_blur, threat, self->scratch);
    MUST(self, ut_grid_scale, threat, 0.71);
    note_grid(self, THREAT);
}

/* One end of the line of sight may be far off the map. */
static void survey(siege *self, ut_point from) {
    const ut_grid *threat = &self->grids[THREAT], *walls = &self->grids[WALLS];
    ut_point found[3] = {from, from, from};
    note(self, ut_grid_highest(threat, from.x, from.y, 30.1, &found[0]));
    note(self, ut_grid_lowest(threat, from.x, from.y, 30.1, &found[1]));
    note(self, ut_grid_downhill(&self->grids[ROUTES], walls, from.x, from.y, &found[2]));
    for (uint32_t i = 0; i < COUNT(found); i++) {
        note_double(self, found[i].x);
        note_double(self, found[i].y);
        note(self, ut_grid_sight(walls, from.x, from.y, found[i].x, found[i].y));
    }
    const int32_t far_x = roll(self, 9001) - 4500, far_y = roll(self, 9001) - 4500;
    note(self, ut_grid_sight(walls, from.x, from.y, far_x, far_y));
}

/* ---- The soldiers ---- */

static void read_events(siege *self) {
    ut_event event;
    while (ut_world_events(self->world, &event, 1) > 0) {
        const bool is_advert = event.activity.sources == self->sources[SIEGE_BRAINS];
        const uint32_t action = is_advert ? RESUPPLY : event.activity.action;
        note(self, (uint64_t)event.entity << 32 | event.activity.target);
        note(self, action * 256 + (event.type == UT_STOP ? event.reason + 1 : 0));
        if (event.type == UT_START)
            self->starts[action]++;
    }
}

static void step_towards(int32_t *from, double place) {
    const int32_t gap = (int32_t)place - *from;
    *from += gap > 5 ? 5 : gap < -5 ? -5 : gap;
}

static void live(siege *self, ut_entity entity) {
    const ut_agent agent = ut_world_find(self->world, entity);
    ut_activity activity;
    float score = 0;
    MUST(self, ut_world_current, self->world, agent, &activity, &score);
    note_float(self, score);
    if (activity.target != UT_NONE) {
        const ut_point goal = place_of(self, activity.target);
        step_towards(&self->fields[AT_X][entity], goal.x);
        step_towards(&self->fields[AT_Y][entity], goal.y);
    }
    self->fields[HEADING][entity] += roll(self, 3);
    const int32_t luck = roll(self, 16);
    if (luck < 2)
        MUST(self, ut_world_finish, self->world, agent, luck ? UT_DONE : UT_FAILED);
}

static void explain(siege *self, ut_entity entity) {
    ut_report report;
    MUST(self, ut_world_explain, self->world, ut_world_find(self->world, entity), NULL, &report);
    for (const ut_candidate *each = report.candidates; each < report.candidates + report.count;
         each++) {
        self->verdicts[each->verdict]++;
        note(self, (uint64_t)each->verdict << 32 | each->choice.target);
        note_float(self, each->choice.score);
        for (uint32_t t = 0; t < each->term_count; t++)
            note_double(self, each->terms[t].raw);
    }
}

void siege_tick(siege *self, colony_jobs_fn *run_jobs) {
    const bool is_muddy = roll(self, 2);
    stamp_threats(self);
    flood_routes(self, is_muddy ? &self->grids[MUD] : NULL, roll(self, 2) ? 1e9 : 190.7);
    for (ut_entity entity = 0; entity < SOLDIERS; entity++)
        survey(self, place_of(self, entity));
    mix_maps(self);

    uint32_t jobs = 0;
    MUST(self, ut_tick_begin, self->world, 0.13, NULL, &jobs);
    run_jobs(self->world, jobs);
    MUST(self, ut_tick_end, self->world);
    self->most_jobs = jobs > self->most_jobs ? jobs : self->most_jobs;
    read_events(self);
    explain(self, (ut_entity)roll(self, SOLDIERS));
    for (ut_entity entity = 0; entity < SOLDIERS; entity++)
        live(self, entity);
    const ut_entity leaving = (ut_entity)roll(self, SIEGE_ENTITIES);
    MUST(self, ut_world_remove, self->world, leaving);
    arrive(self, leaving);
}

uint64_t siege_run(siege *self, colony_jobs_fn *run_jobs) {
    siege_open(self);
    for (int i = 1; i <= TICKS; i++) {
        siege_tick(self, run_jobs);
        if (i == TICKS / 2)
            self->hash = colony_save_and_restore(self->world, self->hash);
    }
    siege_close(self);
    return self->hash;
}
