/* The raw values of spatial inputs: a sample, sight, a path, an angle and a count. */
#include "base/strict.h"

#include "base/hash.h"
#include "fetch/places.h"
#include "fetch/private.h"
#include "space/angle.h"
#include "space/paths.h"
#include "space/sight.h"

#include <math.h>

/* One input, on its way through some rows. */
typedef struct measurer {
    ut_fetcher *fetch;
    const ut_sources *sources;
    const ut_space *space;
    ut_space_grids grids;
    ut_paths *paths;
    ut_list list;        /* The one that the agent in hand counts. */
    ut_kd_search search; /* Of that list. It has no tree if that is empty, or has a code. */
    ut_place from, to;
    ut_entity counter; /* Whoever is at `from`. */
} measurer;

static double measure_sample(const measurer *self) {
    const ut_grid *grid = self->grids.placed->grid;
    const uint32_t cell = ut_cell_at(grid, ut_place_on(self->grids.placed, &self->from));
    return cell != UT_NONE            ? grid->values[cell]
           : self->space->has_default ? self->space->default_value
                                      : ut_failed_value(UT_CODE_OFF_GRID);
}

/* False if one of the two is infinitely far. */
static bool find_gap(const measurer *self, double *gap) {
    bool is_finite = true;
    for (int d = 0; d < 3; d++) {
        is_finite &=
            ut_is_usual_coordinate(self->from.at[d]) && ut_is_usual_coordinate(self->to.at[d]);
        gap[d] = self->to.at[d] - self->from.at[d];
    }
    return is_finite;
}

static double measure_path(const measurer *self, double limit) {
    double gap[3];
    if (!self->paths) /* As the kernels measure a distance. */
        return find_gap(self, gap)
                   ? sqrtf((float)(gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]))
                   : UT_INFINITY;
    const ut_placed_grid *placed = self->grids.placed;
    const uint32_t from = ut_cell_at(placed->grid, ut_place_on(placed, &self->from));
    const uint32_t to = ut_cell_at(placed->grid, ut_place_on(placed, &self->to));
    const double distance = from == UT_NONE || to == UT_NONE
                                ? UT_INFINITY
                                : ut_path_distance(self->paths, from, to, limit);
    return ut_is_nan(distance) ? ut_failed_value(UT_CODE_BAD_COST) : distance;
}

static double measure_angle(const measurer *self) {
    const uint32_t fields = self->space->facing_count;
    double gap[3];
    if ((fields == 1 ? 2 : fields) != self->fetch->brain->dimensions)
        return ut_failed_value(UT_CODE_OTHER_FACING);
    if (!find_gap(self, gap))
        return UT_PI;
    return fields == 1 ? ut_angle_from_heading(self->from.facing[0], gap)
                       : ut_angle_between(self->from.facing, gap);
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

static double measure_count(measurer *self) {
    ut_kd_search *search = &self->search;
    if (!search->tree)
        return self->list.code ? ut_failed_value(self->list.code) : 0;
    memcpy(search->from, self->from.at, sizeof search->from);
    search->count = 0;
    ut_kd_find_all(search);
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->count; i++)
        count += self->list.entities[search->found[i]] != self->counter;
    return count;
}

static double measure(measurer *self, ut_input_kind kind, double limit) {
    const uint32_t code = self->from.code ? self->from.code : self->to.code;
    if (!UT_LIKELY(code == 0))
        return self->space->has_default && (code == UT_CODE_NO_FROM || code == UT_CODE_NO_TO)
                   ? self->space->default_value
                   : ut_failed_value(code);
    const ut_placed_grid *placed = self->grids.placed;
    switch (kind) {
    case UT_INPUT_SAMPLE:
        return measure_sample(self);
    case UT_INPUT_SIGHT:
        return ut_sees(placed->grid, ut_place_on(placed, &self->from),
                       ut_place_on(placed, &self->to));
    case UT_INPUT_PATH:
        return measure_path(self, limit);
    case UT_INPUT_ANGLE:
        return measure_angle(self);
    default:
        UT_ASSERT(kind == UT_INPUT_COUNT);
        return measure_count(self);
    }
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

/* The coordinates and the facing of the rows' targets, by column. */
typedef struct target_columns {
    const double *at[3], *facing[3];
    uint32_t dimensions, facing_count;
} target_columns;

static target_columns fetch_target_columns(const measurer *self, const ut_rows *rows) {
    ut_fetcher *fetch = self->fetch;
    const ut_space *space = self->space;
    target_columns columns = {.dimensions = fetch->brain->dimensions,
                              .facing_count =
                                  space->from == UT_THE_TARGET ? space->facing_count : 0};
    double *room = ut_or_halt(fetch, ut_take(fetch->arena, (size_t)6 * UT_BLOCK, sizeof *room));
    for (size_t d = 0; room && d < columns.dimensions; d++)
        columns.at[d] = ut_fetch_target_coordinates(fetch, rows, (uint32_t)d, room + d * UT_BLOCK);
    for (size_t d = 0; room && d < columns.facing_count; d++)
        columns.facing[d] = ut_fetch_from_host(fetch, rows, self->sources, space->facing[d],
                                               room + (3 + d) * UT_BLOCK, NULL);
    return columns;
}

static inline void take_target(const target_columns *columns, uint32_t i, ut_place *place) {
    place->at[0] = columns->at[0][i];
    place->at[1] = columns->at[1][i];
    place->at[2] = columns->dimensions > 2 ? columns->at[2][i] : 0;
    place->code = 0;
    for (uint32_t d = 0; d < columns->facing_count; d++)
        place->facing[d] = columns->facing[d][i];
    if (columns->facing_count > 0 || ut_is_nan(place->at[0] + place->at[1] + place->at[2]))
        ut_check_place(place);
}

static void take_agent(measurer *self, uint32_t row) {
    const ut_block *block = self->fetch->block;
    const ut_space *space = self->space;
    if (space->from != UT_THE_TARGET)
        self->from = ut_fetch_place(block, self->sources, space, true, row);
    if (space->to != UT_THE_TARGET && space->to != UT_NONE)
        self->to = ut_fetch_place(block, self->sources, space, false, row);
    if (space->list != UT_NONE)
        open_counted_list(self, row);
    self->counter = block->agents[row];
}

static void measure_rows(measurer *self, const ut_rows *rows, const ut_brain_input *input,
                         const double *limits, double *room) {
    const ut_space *space = self->space;
    const bool of_pair = input->of == UT_OF_PAIR;
    const target_columns targets = of_pair ? fetch_target_columns(self, rows) : (target_columns){0};
    const ut_mark mark = ut_arena_mark(self->fetch->arena);
    uint32_t agent = UT_NONE;
    if (self->fetch->halted)
        return;
    UT_EACH_ROW (i, rows->live) {
        if (agent != ut_block_row(rows, i)) {
            ut_arena_rewind(self->fetch->arena, mark);
            take_agent(self, agent = ut_block_row(rows, i));
        }
        if (of_pair && space->from == UT_THE_TARGET) {
            take_target(&targets, i, &self->from);
            self->counter = ut_row_target(rows, i);
        }
        if (of_pair && space->to == UT_THE_TARGET)
            take_target(&targets, i, &self->to);
        room[i] = measure(self, input->kind, limits ? limits[i] : UT_INFINITY);
    }
}

void ut_fetch_spatial(ut_fetcher *fetch, const ut_rows *rows, const ut_sources *sources,
                      uint32_t input, const double *limits, double *room) {
    const ut_brain_input *info = &sources->brain->inputs[input];
    measurer self = {fetch, sources, .space = &sources->brain->space->inputs[input]};
    memset(room, 0, rows->count * sizeof *room);
    if (!ut_any_live(fetch, rows))
        return;
    self.grids = ut_fetch_grids(fetch->block, sources, self.space);
    if (info->kind == UT_INPUT_PATH && self.grids.placed && !self.grids.code)
        self.paths = ut_or_halt(fetch, kept_search(&self));
    const ut_mark mark = ut_arena_mark(fetch->arena);
    for (uint32_t i = 0; self.grids.code && i < rows->count; i++)
        room[i] = ut_failed_value(self.grids.code);
    if (!self.grids.code)
        measure_rows(&self, rows, info, limits, room);
    ut_arena_rewind(fetch->arena, mark);
    ut_halt_if_no_memory(fetch);
}
