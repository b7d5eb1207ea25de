/* The raw values of spatial inputs: a sample, sight, a path, an angle and a count. */
#include "base/strict.h"

#include "base/hash.h"
#include "fetch/places.h"
#include "fetch/private.h"
#include "space/angle.h"
#include "space/paths.h"
#include "space/sight.h"

#include <math.h>

/* The `from` or the `to` of some rows. Row i has the items `i & wrap` of its columns, so it is
 * their targets, or else one place for all the rows of the agent in hand. */
typedef struct end {
    const double *at[3], *facing[3];
    const double *across, *down; /* Those of `at` that the grid lies in. */
    uint32_t wrap;
    ut_place place;
} end;

/* One input, on its way through some rows. */
typedef struct measurer {
    ut_fetcher *fetch;
    const ut_sources *sources;
    const ut_space *space;
    ut_space_grids grids;
    end from, to;
    ut_paths *paths;
    ut_sight_line *lines; /* One for each of the rows that are `looking`. */
    uint32_t line_count;
    ut_mask looking;
    ut_list list;        /* The one that the agent in hand counts. */
    ut_kd_search search; /* Of that list. It has no tree if that is empty, or has a code. */
} measurer;

static inline ut_point place_on_grid(const end *own, uint32_t i) {
    UT_ASSERT(own->across && own->down);
    return (ut_point){own->across[i & own->wrap], own->down[i & own->wrap]};
}

static void read_vector(const double *const *columns, uint32_t item, double *vector) {
    for (int d = 0; d < 3; d++)
        vector[d] = columns[d] ? columns[d][item] : 0;
}

/* ---- The kinds, each for one row ---- */

static double measure_sample(const measurer *self, uint32_t i) {
    const ut_grid *grid = self->grids.placed->grid;
    const uint32_t cell = ut_cell_at(grid, place_on_grid(&self->from, i));
    return cell != UT_NONE            ? grid->values[cell]
           : self->space->has_default ? self->space->default_value
                                      : ut_failed_value(UT_CODE_OFF_GRID);
}

/* It only lists the line, for `finish_sight`. */
static double begin_sight(measurer *self, uint32_t i) {
    self->lines[self->line_count++] =
        (ut_sight_line){place_on_grid(&self->from, i), place_on_grid(&self->to, i), false};
    ut_mask_add(&self->looking, i);
    return 0;
}

static void finish_sight(const measurer *self, double *room) {
    const ut_sight_line *line = self->lines;
    ut_look_along(self->grids.walls, self->lines, self->line_count);
    UT_EACH_ROW (i, self->looking)
        room[i] = line++->is_clear;
}

/* False if one of the two is infinitely far. */
static bool find_gap(const measurer *self, uint32_t i, double *gap) {
    double from[3], to[3];
    bool is_finite = true;
    read_vector(self->from.at, i & self->from.wrap, from);
    read_vector(self->to.at, i & self->to.wrap, to);
    for (int d = 0; d < 3; d++) {
        is_finite &= ut_is_within_limit(from[d]) && ut_is_within_limit(to[d]);
        gap[d] = to[d] - from[d];
    }
    return is_finite;
}

/* With the bits that the kernels give a distance. */
static double measure_straight(const measurer *self, uint32_t i) {
    double gap[3];
    return find_gap(self, i, gap)
               ? sqrtf((float)(gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]))
               : UT_INFINITY;
}

static double measure_path(const measurer *self, uint32_t i, double limit) {
    const uint32_t from = ut_cell_at(self->paths->shape, place_on_grid(&self->from, i));
    const uint32_t to = ut_cell_at(self->paths->shape, place_on_grid(&self->to, i));
    const double distance = from == UT_NONE || to == UT_NONE
                                ? UT_INFINITY
                                : ut_path_distance(self->paths, from, to, limit);
    return ut_is_nan(distance) ? ut_failed_value(UT_CODE_BAD_COST) : distance;
}

static double measure_angle(const measurer *self, uint32_t i) {
    const uint32_t fields = self->space->facing_count;
    double gap[3], facing[3];
    if ((fields == 1 ? 2 : fields) != self->fetch->brain->dimensions)
        return ut_failed_value(UT_CODE_OTHER_FACING);
    if (!find_gap(self, i, gap))
        return UT_PI;
    read_vector(self->from.facing, i & self->from.wrap, facing);
    return fields == 1 ? ut_angle_from_heading(facing[0], gap) : ut_angle_between(facing, gap);
}

static double measure_count(measurer *self, const ut_rows *rows, uint32_t i) {
    ut_kd_search *search = &self->search;
    if (!search->tree)
        return self->list.code ? ut_failed_value(self->list.code) : 0;
    read_vector(self->from.at, i & self->from.wrap, search->from);
    search->count = 0;
    ut_kd_find_all(search);
    const ut_entity itself = self->space->from == UT_THE_TARGET
                                 ? ut_row_target(rows, i)
                                 : self->fetch->block->agents[ut_block_row(rows, i)];
    uint32_t count = 0;
    for (uint32_t found = 0; found < search->count; found++)
        count += self->list.entities[search->found[found]] != itself;
    return count;
}

/* ---- The ends ---- */

static void fetch_targets(const measurer *self, const ut_rows *rows, uint32_t facing_count,
                          end *targets) {
    ut_fetcher *fetch = self->fetch;
    double *room = ut_or_halt(fetch, ut_take(fetch->arena, (size_t)6 * UT_BLOCK, sizeof *room));
    targets->wrap = UINT32_MAX;
    for (size_t d = 0; room && d < fetch->brain->dimensions; d++)
        targets->at[d] = ut_fetch_target_coordinates(fetch, rows, (uint32_t)d, room + d * UT_BLOCK);
    for (size_t d = 0; room && d < facing_count; d++)
        targets->facing[d] = ut_fetch_from_host(fetch, rows, self->sources, self->space->facing[d],
                                                room + (3 + d) * UT_BLOCK, NULL);
}

/* Returns the rows whose target has a coordinate or a facing that may be wrong. */
static ut_mask open_end(const measurer *self, const ut_rows *rows, uint32_t who,
                        uint32_t facing_count, end *own) {
    const ut_placed_grid *placed = self->grids.placed;
    ut_mask sound = rows->live;
    if (who == UT_THE_TARGET)
        fetch_targets(self, rows, facing_count, own);
    for (uint32_t d = 0; d < 3; d++) {
        if (who != UT_THE_TARGET) {
            own->at[d] = &own->place.at[d];
            own->facing[d] = &own->place.facing[d];
        } else if (own->at[d]) {
            self->fetch->kernels->numbers(own->at[d], rows->count, &sound);
        }
    }
    own->across = own->at[placed ? placed->axes[0] : 0];
    own->down = own->at[placed ? placed->axes[1] : 1];
    return who == UT_THE_TARGET && facing_count > 0 ? rows->live
                                                    : ut_mask_without(rows->live, sound);
}

static uint32_t code_of_end(const end *own, uint32_t i) {
    ut_place place = own->place;
    if (own->wrap != 0) {
        read_vector(own->at, i, place.at);
        read_vector(own->facing, i, place.facing);
        ut_check_place(&place);
    }
    return place.code;
}

static void open_counted_list(measurer *self, uint32_t row) {
    self->list = ut_fetch_counted_list(self->fetch->block, self->sources, self->space->list, row);
    if (self->list.code == UT_CODE_BAD_ANSWER)
        self->list.code = UT_CODE_BAD_COUNTED_LIST;
    ut_kd_tree *tree = self->list.count > 0 ? ut_tree_of(self->fetch, &self->list) : NULL;
    for (uint32_t d = 0; tree && tree->failed != UT_NONE && d < tree->dimensions; d++)
        if (ut_is_nan(tree->position[d][tree->failed]))
            self->list.code = ut_place_failure(tree->position[d][tree->failed], UT_CODE_BAD_PLACE);
    self->search = (ut_kd_search){.tree = self->list.code ? NULL : tree,
                                  .arena = self->fetch->arena,
                                  .limit = self->space->radius * self->space->radius};
}

/* False if one of its places has a code. */
static bool take_agent(measurer *self, uint32_t row) {
    const ut_block *block = self->fetch->block;
    const ut_space *space = self->space;
    if (space->from != UT_THE_TARGET)
        self->from.place = ut_fetch_place(block, self->sources, space, true, row);
    if (space->to != UT_THE_TARGET && space->to != UT_NONE)
        self->to.place = ut_fetch_place(block, self->sources, space, false, row);
    if (space->list != UT_NONE)
        open_counted_list(self, row);
    return !self->from.place.code && !self->to.place.code;
}

/* False if both ends of a row are sound. Otherwise it sets the row's value. */
static bool lacks_an_end(const measurer *self, uint32_t i, double *value) {
    const uint32_t of_from = code_of_end(&self->from, i);
    const uint32_t code = of_from ? of_from : code_of_end(&self->to, i);
    *value = self->space->has_default && (code == UT_CODE_NO_FROM || code == UT_CODE_NO_TO)
                 ? self->space->default_value
                 : ut_failed_value(code);
    return code != 0;
}

/* ---- The rows ---- */

static void measure_rows(measurer *self, const ut_rows *rows, ut_input_kind kind,
                         const double *limits, double *room) {
    const ut_space *space = self->space;
    ut_mask doubtful = open_end(self, rows, space->from, space->facing_count, &self->from);
    doubtful = ut_mask_or(doubtful, open_end(self, rows, space->to, 0, &self->to));
    if (kind == UT_INPUT_SIGHT)
        self->lines =
            ut_or_halt(self->fetch, ut_take(self->fetch->arena, rows->count, sizeof *self->lines));
    const ut_mark mark = ut_arena_mark(self->fetch->arena);
    uint32_t agent = UT_NONE;
    bool is_sound = false;
    if (self->fetch->halted)
        return;
    UT_EACH_ROW (i, rows->live) {
        if (agent != ut_block_row(rows, i)) {
            ut_arena_rewind(self->fetch->arena, mark);
            is_sound = take_agent(self, agent = ut_block_row(rows, i));
        }
        if ((!is_sound || ut_mask_has(&doubtful, i)) && lacks_an_end(self, i, &room[i]))
            continue;
        room[i] = kind == UT_INPUT_SAMPLE  ? measure_sample(self, i)
                  : kind == UT_INPUT_SIGHT ? begin_sight(self, i)
                  : kind == UT_INPUT_ANGLE ? measure_angle(self, i)
                  : kind == UT_INPUT_COUNT ? measure_count(self, rows, i)
                  : self->paths            ? measure_path(self, i, limits ? limits[i] : UT_INFINITY)
                                           : measure_straight(self, i);
    }
    if (kind == UT_INPUT_SIGHT)
        finish_sight(self, room);
}

/* The call keeps one search for the inputs that have the same grids and the same `from`. */
static ut_paths *kept_search(const measurer *self) {
    ut_scratch *scratch = self->fetch->block->scratch;
    const ut_space_grids *grids = &self->grids;
    const uint64_t topic = ut_hash_in(ut_address_key(grids->walls), (uintptr_t)grids->cost) | 1;
    ut_memo_value *entry =
        ut_memo_at(&scratch->memo, &scratch->call_arena, topic, self->space->from);
    if (entry && !entry->pointer) {
        const ut_paths paths = {grids->placed->grid, grids->walls, grids->cost,
                                .arena = &scratch->call_arena};
        entry->pointer = ut_take_copy(&scratch->call_arena, &paths, 1, sizeof paths);
    }
    return entry ? entry->pointer : NULL;
}

void ut_fetch_spatial(ut_fetcher *fetch, const ut_rows *rows, const ut_sources *sources,
                      uint32_t input, const double *limits, double *room) {
    const ut_input_kind kind = sources->brain->inputs[input].kind;
    measurer self = {fetch, sources, .space = &sources->brain->space->inputs[input]};
    memset(room, 0, rows->count * sizeof *room);
    if (!ut_any_live(fetch, rows))
        return;
    self.grids = ut_fetch_grids(fetch->block, sources, self.space);
    if (kind == UT_INPUT_PATH && self.grids.placed && !self.grids.code)
        self.paths = ut_or_halt(fetch, kept_search(&self));
    const ut_mark mark = ut_arena_mark(fetch->arena);
    for (uint32_t i = 0; self.grids.code && i < rows->count; i++)
        room[i] = ut_failed_value(self.grids.code);
    if (!self.grids.code)
        measure_rows(&self, rows, kind, limits, room);
    ut_arena_rewind(fetch->arena, mark);
    ut_halt_if_no_memory(fetch);
}
