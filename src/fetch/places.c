#include "base/strict.h"

#include "fetch/places.h"

#include "base/hash.h"

/* Once memory has run out, any code will do: the results are void. */
#define CODE_VOID UT_CODE_BAD_PLACE

/* ---- Grids ---- */

static uint64_t position_key(const ut_sources *sources, uint32_t dimension) {
    const ut_brain *brain = sources->brain;
    return sources->position_keys
               ? sources->position_keys[dimension]
               : ut_name_key(brain->inputs[ut_coordinate(brain, dimension, UT_OF_AGENT)].name);
}

static ut_placed_grid place_grid(const ut_sources *deciding, const ut_keyed_grid *keyed) {
    ut_placed_grid placed = {&keyed->grid, {UT_NONE, UT_NONE}, 0};
    for (uint32_t d = 0; d < deciding->brain->dimensions; d++)
        for (int axis = 0; axis < 2; axis++)
            if (position_key(deciding, d) == keyed->position_keys[axis])
                placed.axes[axis] = d;
    if (placed.axes[0] == UT_NONE || placed.axes[1] == UT_NONE)
        placed.code = UT_CODE_OTHER_POSITION;
    return placed;
}

/* It lasts as long as the call. */
static const ut_placed_grid *fetch_grid(const ut_block *block, const ut_sources *sources,
                                        uint32_t index) {
    static const ut_placed_grid no_memory = {.code = CODE_VOID};
    ut_scratch *scratch = block->scratch;
    const ut_grid_binding *binding = &sources->grids[index];
    const bool needs_points = sources->brain->space->grids[index].has_points;
    ut_memo_value *entry = ut_memo_at(&scratch->memo, &scratch->call_arena, binding->key,
                                      (uint64_t)(uintptr_t)block->sources + needs_points);
    if (entry && !entry->pointer) {
        const ut_keyed_grid *keyed = binding->grid;
        ut_placed_grid placed = {
            .code =
                keyed ? 0 : binding->find(binding->user, scratch->context, needs_points, &keyed)};
        if (!placed.code)
            placed = place_grid(block->sources, keyed);
        entry->pointer = ut_take_copy(&scratch->call_arena, &placed, 1, sizeof placed);
    }
    return entry && entry->pointer ? entry->pointer : &no_memory;
}

static const ut_grid *add_grid(const ut_block *block, const ut_sources *sources, uint32_t index,
                               ut_space_grids *grids) {
    if (index == UT_NONE || grids->code)
        return NULL;
    const ut_placed_grid *placed = fetch_grid(block, sources, index);
    grids->placed = grids->placed ? grids->placed : placed;
    grids->code = placed->code;
    if (!placed->code && !ut_have_one_shape(placed->grid, grids->placed->grid))
        grids->code = UT_CODE_TWO_SHAPES;
    else if (!placed->code && memcmp(placed->axes, grids->placed->axes, sizeof placed->axes) != 0)
        grids->code = UT_CODE_TWO_POSITIONS;
    return placed->grid;
}

ut_space_grids ut_fetch_grids(const ut_block *block, const ut_sources *sources,
                              const ut_space *space) {
    ut_space_grids grids = {0};
    const ut_grid *first = add_grid(block, sources, space->grid, &grids);
    grids.walls =
        space->walls == space->grid ? first : add_grid(block, sources, space->walls, &grids);
    grids.cost = space->cost == space->grid ? first : add_grid(block, sources, space->cost, &grids);
    return grids;
}

/* ---- Places ---- */

uint32_t ut_place_failure(double value, uint32_t usual) {
    const uint32_t code = ut_failure_code(value);
    if (code == UT_CODE_NO_COLUMN)
        return UT_CODE_UNBOUND_PLACE;
    return code == 0 || ut_far_coordinate(code) != UT_NONE ? usual : code;
}

void ut_check_place(ut_place *place) {
    place->code = 0;
    for (int d = 3; d-- > 0;)
        if (!ut_is_within_limit(place->facing[d]))
            place->code = ut_place_failure(place->facing[d], UT_CODE_BAD_FACING);
    for (int d = 3; d-- > 0;)
        if (ut_is_nan(place->at[d]))
            place->code = ut_place_failure(place->at[d], UT_CODE_BAD_PLACE);
}

static ut_place place_of_agent(const ut_block *block, const ut_sources *sources,
                               const uint32_t *facing, uint32_t facing_count, uint32_t row) {
    const ut_brain *brain = block->sources->brain;
    ut_place place = {.code = 0};
    for (uint32_t d = 0; d < brain->dimensions; d++) {
        const uint32_t input = ut_coordinate(brain, d, UT_OF_AGENT);
        place.at[d] = ut_checked_coordinate(
            brain, input, ut_fetch_agent_value(block, block->sources, input, row));
    }
    for (uint32_t d = 0; d < facing_count; d++)
        place.facing[d] = ut_fetch_agent_value(block, sources, facing[d], row);
    ut_check_place(&place);
    return place;
}

/* Fills a request about an object that is an entity, or gives the code of why it is not one. */
static uint32_t read_held_entity(const ut_block *block, double raw, const char *const *names,
                                 ut_held_request *request) {
    if (ut_is_nan(raw))
        return ut_place_failure(raw, UT_CODE_BAD_OBJECT);
    if (raw < 0 || raw == UT_NONE)
        return UT_CODE_NO_FROM;
    const ut_entity entity = raw < UT_NONE ? (ut_entity)raw : 0;
    if (entity != raw)
        return UT_CODE_BAD_OBJECT;
    for (uint32_t i = 0; i < request->count; i++)
        ut_fetch_targets(block->scratch, request->inputs[i], names[i], &entity, 1,
                         &request->values[i]);
    return 0;
}

static ut_place place_of_held(const ut_block *block, const ut_sources *sources, uint32_t holder,
                              const uint32_t *facing, uint32_t facing_count, uint32_t row) {
    const ut_brain *brain = block->sources->brain;
    const uint32_t dimensions = brain->dimensions;
    const char *names[6] = {NULL};
    ut_held_request request = {&sources->inputs[holder], .count = dimensions + facing_count,
                               .agent = block->agents[row], .context = block->scratch->context};
    for (uint32_t i = 0; i < request.count; i++) {
        const ut_sources *owner = i < dimensions ? block->sources : sources;
        const uint32_t input =
            i < dimensions ? ut_coordinate(brain, i, UT_OF_TARGET) : facing[i - dimensions];
        request.inputs[i] = &owner->inputs[input];
        names[i] = owner->brain->inputs[input].name;
    }
    const double raw = sources->read_held ? sources->read_held(&request)
                                          : ut_fetch_agent_value(block, sources, holder, row);
    ut_place place = {.code = sources->read_held && raw == UT_HELD_READ
                                  ? 0
                                  : read_held_entity(block, raw, names, &request)};
    if (place.code)
        return place;
    for (uint32_t d = 0; d < dimensions; d++)
        place.at[d] =
            ut_checked_coordinate(brain, ut_coordinate(brain, d, UT_OF_AGENT), request.values[d]);
    memcpy(place.facing, request.values + dimensions, facing_count * sizeof *place.facing);
    ut_check_place(&place);
    return place;
}

/* Equal wherever a place is read from the same sources. */
static uint64_t key_of_place(const ut_sources *sources, uint32_t end, const uint32_t *facing,
                             uint32_t facing_count) {
    uint64_t key = ut_mix(end == UT_THE_AGENT ? 1 : sources->inputs[end].key);
    for (uint32_t d = 0; d < facing_count; d++)
        key = ut_hash_in(key, sources->inputs[facing[d]].key);
    return key | 1;
}

ut_place ut_fetch_place(const ut_block *block, const ut_sources *sources, const ut_space *space,
                        bool is_from, uint32_t row) {
    const uint32_t end = is_from ? space->from : space->to;
    const uint32_t facing_count = is_from ? space->facing_count : 0;
    UT_ASSERT(end != UT_THE_TARGET && end != UT_NONE);
    if (end == UT_THE_AGENT && (facing_count == 0 || sources == block->sources))
        return place_of_agent(block, sources, space->facing, facing_count, row); /* In columns. */
    ut_arena *arena = &block->scratch->block_arena;
    ut_memo_value *entry = ut_memo_at(&block->cache->memo, arena,
                                      key_of_place(sources, end, space->facing, facing_count), row);
    ut_place place = {.code = CODE_VOID};
    if (entry && entry->pointer) {
        place = *(const ut_place *)entry->pointer;
    } else if (entry) {
        place = end == UT_THE_AGENT
                    ? place_of_agent(block, sources, space->facing, facing_count, row)
                    : place_of_held(block, sources, end, space->facing, facing_count, row);
        entry->pointer = ut_take_copy(arena, &place, 1, sizeof place);
    }
    place.code = place.code == UT_CODE_NO_FROM && !is_from ? UT_CODE_NO_TO : place.code;
    return place;
}

/* ---- Points ---- */

const ut_placed_grid *ut_grid_of_list(const ut_block *block, uint32_t list) {
    const ut_space *around = ut_around_of(block->sources->brain, list);
    const ut_placed_grid *placed = around ? fetch_grid(block, block->sources, around->grid) : NULL;
    return placed && !placed->code ? placed : NULL;
}

const ut_placed_grid *ut_grid_of_point(const ut_block *block, uint32_t action, ut_entity target) {
    const ut_placed_grid *placed = ut_grid_of_list(block, ut_block_action(block, action)->list);
    return placed && ut_is_point_of(placed->grid, target) ? placed : NULL;
}

/* It finds a row without dividing, so that the compiler can use vectors. */
void ut_locate_points(const ut_placed_grid *grid, const ut_entity *points, uint32_t count,
                      uint32_t dimension, double own, double *coordinates) {
    const ut_grid shape = *grid->grid; /* Which no store can change. */
    const double per_cell = 1.0 / shape.width;
    const int axis = dimension == grid->axes[1];
    for (size_t i = 0; i < count; i++) {
        const int32_t cell = (int32_t)(points[i] - shape.first_point);
        const int32_t row = (int32_t)((cell + 0.5) * per_cell);
        coordinates[i] = ut_centre_of(&shape, axis, axis ? row : cell - row * (int32_t)shape.width);
    }
    for (size_t i = 0; !ut_lies_in(grid, dimension) && i < count; i++)
        coordinates[i] = own;
}

static ut_span span_in_steps(ut_span span, uint32_t step) {
    return (ut_span){span.first + (step - span.first % step) % step, span.end};
}

static uint32_t count_steps(ut_span span, uint32_t step) {
    return span.first < span.end ? (span.end - span.first - 1) / step + 1 : 0;
}

void ut_list_points(const ut_block *block, uint32_t row, uint32_t list, ut_arena *arena,
                    ut_list *points) {
    const ut_space *around = ut_around_of(block->sources->brain, list);
    const ut_space_grids grids = ut_fetch_grids(block, block->sources, around);
    const ut_place from = grids.code ? (ut_place){.code = grids.code}
                                     : ut_fetch_place(block, block->sources, around, true, row);
    if (from.code) {
        *points =
            (ut_list){ut_take(arena, 0, 1), 0, from.code == UT_CODE_NO_FROM ? 0 : from.code, 0};
        return;
    }
    UT_ASSERT(grids.placed);
    const ut_grid *grid = grids.placed->grid;
    const uint32_t *axes = grids.placed->axes;
    const uint32_t step = around->step < UT_MAX_GRID_SIDE ? around->step : UT_MAX_GRID_SIDE;
    const ut_disc disc =
        ut_disc_about(grid, (ut_point){from.at[axes[0]], from.at[axes[1]]}, around->radius);
    const ut_span columns = span_in_steps(ut_disc_span(grid, &disc, 0), step);
    const ut_span rows = span_in_steps(ut_disc_span(grid, &disc, 1), step);
    const double inner = around->inner / grid->cell / UT_REACH_MARGIN;
    ut_entity *entities = ut_take(
        arena, (size_t)count_steps(columns, step) * count_steps(rows, step), sizeof *entities);
    uint32_t count = 0;
    for (uint32_t down = rows.first; entities && down < rows.end; down += step) {
        for (uint32_t across = columns.first; across < columns.end; across += step) {
            const uint32_t cell = down * grid->width + across;
            const double gap = ut_squared_gap(&disc, across, down);
            entities[count] = grid->first_point + cell;
            count += (gap <= disc.radius * disc.radius) & (gap >= inner * inner) &
                     !ut_is_wall(grids.walls, cell);
        }
    }
    *points = (ut_list){entities, count, 0, 0};
}
