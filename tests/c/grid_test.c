/* The grid calls, over a host's own floats. The specs hold their rules to brute force. */
#include "golden/colony.h"
#include "kernels/kernels.h"
#include "support/dice.h"
#include "support/test_brain.h"

#include <float.h>
#include <math.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

static ut_error error;

/* Each grid is a heap block of its exact size, so that AddressSanitizer sees a step outside it. */
typedef struct map {
    ut_grid grid, other, walls, cost;
    ut_scratch *scratch;
    size_t bytes; /* Of one grid. */
} map;

static ut_grid random_grid(uint32_t width, uint32_t height, const float *values, uint32_t count) {
    dice d = {width * 1000 + height + count, 0};
    ut_grid grid = ut_grid_over(malloc(sizeof(float) * width * height), width, height);
    for (uint32_t i = 0; i < width * height; i++)
        grid.values[i] = values[roll(&d, count)];
    return grid;
}

static map open_map(uint32_t width, uint32_t height, test_heap *heap) {
    static const float cells[] = {0,        -0.0F,     0.3F,  -7.7F,  1.1F,
                                  3e-30F,   -2e-30F,   1e-9F, 1e-36F, FLT_MAX,
                                  INFINITY, -INFINITY, NAN,   0.9F,   41.3F};
    static const float walls[] = {0, 0, -1, 0, 1}, costs[] = {1, 0, 0.3F, 1e-30F, 2.7F, INFINITY};
    map self = {random_grid(width, height, cells, COUNT(cells)),
                random_grid(width, height, cells, COUNT(cells) - 1),
                random_grid(width, height, walls, COUNT(walls)),
                random_grid(width, height, costs, COUNT(costs)),
                .bytes = sizeof(float) * width * height};
    const ut_allocator allocator = {test_heap_resize, heap};
    RETRIED(ut_scratch_create(heap ? &allocator : NULL, &self.scratch, &error));
    return self;
}

static void close_map(map *self) {
    free(self->grid.values);
    free(self->other.values);
    free(self->walls.values);
    free(self->cost.values);
    ut_scratch_destroy(self->scratch);
}

static uint64_t hash_of(const map *self) {
    uint64_t hash = 0;
    for (size_t i = 0; i < self->bytes; i++)
        hash = colony_mix(hash, ((const unsigned char *)self->grid.values)[i]);
    return hash;
}

/* Those from BLUR take a scratch. */
enum { SCALE, ADD, MULTIPLY, NORMALISE, BLUR, STAMP, STAMP_WALLS, FLOOD, FLOOD_COST, CALLS };

/* Stamps and floods are from the corners, the middle and off the grid. */
static ut_status change(const map *self, int call) {
    const ut_grid *grid = &self->grid;
    const double right = self->other.width - 0.5, bottom = self->other.height - 0.5;
    const ut_point places[] = {{0, 0}, {right, bottom}, {right / 2, bottom / 2}, {-1, bottom}};
    const ut_stamp stamps[] = {{0, 0, 2.5, 0.7},        {right, bottom, 9, -1.3},
                               {right, 0, 0, 3},        {-3, bottom + 2, 17, 1.1},
                               {right, bottom, 130, 2}, {0, bottom, 100, 3e-24},
                               {1e300, 0, 1e15, 1},     {-INFINITY, INFINITY, 4, 1}};
    const ut_curve spline = {UT_SPLINE, .points = (ut_point[]){{0, 1}, {0.4, 1e-9}, {1, 0.3}},
                             .point_count = 3};
    switch (call) {
    case SCALE:
        return ut_grid_scale(grid, 0.37, &error);
    case ADD:
        return ut_grid_add(grid, &self->other, -1.3, &error);
    case MULTIPLY:
        return ut_grid_multiply(grid, &self->other, &error);
    case NORMALISE:
        return ut_grid_normalise(grid, &error);
    case BLUR:
        return ut_grid_blur(grid, self->scratch, &error);
    case STAMP:
    case STAMP_WALLS:
        return ut_grid_stamp(grid, stamps, COUNT(stamps), &spline,
                             call == STAMP ? NULL : &self->walls, self->scratch, &error);
    default:
        return ut_grid_flood(grid, places, COUNT(places), &self->walls,
                             call == FLOOD ? NULL : &self->cost, INFINITY, self->scratch, &error);
    }
}

/* As many engines do. On AArch64, the -ffast-math of scripts/cross has the same effect. */
static void flush_subnormals(bool flush) {
#ifdef __SSE__
    const unsigned results_and_operands = 0x8040;
    _mm_setcsr((_mm_getcsr() & ~results_and_operands) | (flush ? results_and_operands : 0));
#endif
    (void)flush;
}

static uint64_t hash_after(int call, uint32_t width, uint32_t height) {
    map self = open_map(width, height, NULL);
    const uint64_t before = hash_of(&self);
    ASSERT_OK(change(&self, call));
    const uint64_t after = hash_of(&self);
    ck_assert(after != before || width * height < 9);
    close_map(&self);
    return after;
}

START_TEST(every_path_gives_the_same_bits_at_every_width_with_subnormals_flushed_or_not) {
    for (uint32_t width = 1; width <= 2 * UT_LANES + 2; width++) {
        for (uint32_t height = 1; height <= 5; height += height) {
            uint64_t wanted = 0;
            for (uint32_t way = 0; ut_kernels_at(way / 2); way++) {
                colony_choose_simd(ut_kernels_at(way / 2)->name);
                flush_subnormals(way % 2);
                const uint64_t hash = hash_after(_i, width, height);
                wanted = way == 0 ? hash : wanted;
                ck_assert_msg(hash == wanted, "%u by %u on %s, flushed %u", width, height,
                              ut_simd(), way % 2);
            }
        }
    }
}
END_TEST

START_TEST(a_fading_map_comes_to_zero_without_a_subnormal) {
    float cells[] = {1, -1, 1e-3F};
    const ut_grid grid = ut_grid_over(cells, 3, 1);
    for (int frame = 0; frame < 110; frame++) {
        ASSERT_OK(ut_grid_scale(&grid, 0.5, &error));
        for (uint32_t i = 0; i < COUNT(cells); i++)
            ck_assert_int_ne(fpclassify(cells[i]), FP_SUBNORMAL);
    }
    ck_assert(cells[0] == 0 && cells[1] == 0 && cells[2] == 0);
}
END_TEST

static bool is_on(const ut_grid *grid, bool found, const ut_point *centre) {
    return !found || ut_grid_at(grid, centre->x, centre->y);
}

START_TEST(queries_from_anywhere_stay_on_the_grid) {
    static const double places[] = {-1e300, -1e15, -65, -0.5, 0,        0.5, 2,
                                    2.999,  3,     70,  1e15, INFINITY, NAN};
    map self = open_map(1 + _i % 3, 1 + _i / 3, NULL);
    const ut_grid *grid = &self.grid, *walls = &self.walls;
    bool is_sound = true;
    for (uint32_t i = 0; i < COUNT(places) * COUNT(places); i++) {
        const double x = places[i % COUNT(places)], y = places[i / COUNT(places)];
        ut_point at;
        is_sound &= is_on(grid, ut_grid_downhill(grid, walls, x, y, &at), &at);
        for (const double *k = places; k < places + COUNT(places); k++)
            is_sound &= is_on(grid, ut_grid_highest(grid, x, y, *k, &at), &at) &&
                        is_on(grid, ut_grid_lowest(grid, x, y, *k, &at), &at) &&
                        ut_grid_sight(walls, x, y, *k, 1) == ut_grid_sight(walls, *k, 1, x, y);
        ck_assert_msg(is_sound, "from %g, %g", x, y);
    }
    close_map(&self);
}
END_TEST

START_TEST(places_and_points_are_in_the_game_s_coordinates) {
    float cells[6] = {0, 0, 0, 0, 0, 0};
    ut_grid grid = ut_grid_over(cells, 3, 2);
    grid.cell = 2;
    grid.origin[0] = -4;
    grid.origin[1] = 10;
    grid.first_point = 100;
    ck_assert_ptr_eq(ut_grid_at(&grid, -4, 10), &cells[0]);
    ck_assert_ptr_eq(ut_grid_at(&grid, 1.9, 12), &cells[5]);
    ck_assert(!ut_grid_at(&grid, 2, 12) && !ut_grid_at(&grid, -4.1, 10));
    ut_point at = {0, 0};
    ck_assert(!ut_grid_point(&grid, 99, &at) && !ut_grid_point(&grid, 106, &at) && at.x == 0);
    ck_assert(ut_grid_point(&grid, 104, &at) && at.x == -1 && at.y == 13);
    ck_assert(ut_grid_point(&grid, 100, NULL) && !ut_grid_point(&grid, UT_NONE, NULL));

    ut_scratch *scratch;
    ASSERT_OK(ut_scratch_create(NULL, &scratch, &error));
    ASSERT_OK(ut_grid_flood(&grid, &(ut_point){1, 13}, 1, NULL, NULL, 4, scratch, &error));
    ck_assert(isinf(cells[0]) && cells[2] == 2 && cells[3] == 4 && cells[5] == 0);
    ck_assert(ut_grid_downhill(&grid, NULL, -3, 13, &at) && at.x == -1 && at.y == 13);
    ck_assert(!ut_grid_downhill(&grid, &grid, 1, 13, &at));
    ck_assert(ut_grid_lowest(&grid, -3, 13, 2, &at) && at.x == -1 && at.y == 13);
    ck_assert(ut_grid_highest(&grid, 1, 13, 9, &at) && at.x == -3 && at.y == 11);
    ASSERT_OK(ut_grid_stamp(&grid, &(ut_stamp){1, 13, 4, 8}, 1, NULL, NULL, scratch, &error));
    ck_assert(cells[2] == 6 && cells[3] == 4 && cells[5] == 8);
    ut_scratch_destroy(scratch);
}
END_TEST

START_TEST(a_grid_may_be_its_own_operand_or_be_flooded_over_its_walls_or_costs) {
    map self = open_map(21, 5, NULL);
    const ut_point start = {3, 3};
    const ut_grid *const own[] = {&self.walls, &self.cost};
    ASSERT_OK(ut_grid_flood(&self.grid, &start, 1, own[0], own[1], 99, self.scratch, &error));
    ASSERT_OK(ut_grid_flood(own[_i], &start, 1, own[0], own[1], 99, self.scratch, &error));
    ck_assert_mem_eq(own[_i]->values, self.grid.values, self.bytes);
    ASSERT_OK(ut_grid_add(own[_i], own[_i], 1, &error));
    ASSERT_OK(ut_grid_scale(&self.grid, 2, &error));
    ck_assert_mem_eq(own[_i]->values, self.grid.values, self.bytes);
    close_map(&self);
}
END_TEST

/* ---- Refusals ---- */

/* Spoils a grid in one way, and returns what the message must say; or NULL after the last. */
static const char *spoil(ut_grid *grid, int way) {
    switch (way) {
    case 0:
        return grid->values = NULL, "start from ut_grid_over";
    case 1:
        return grid->position[1] = NULL, "start from ut_grid_over";
    case 2:
        return grid->width = 0, "from 1 to 16384";
    case 3:
        return grid->height = 16385, "from 1 to 16384";
    case 4:
        return grid->width = grid->height = 16384, "limit of 67108864 cells";
    case 5:
        return grid->cell = 0, "cell must be";
    case 6:
        return grid->cell = NAN, "cell must be";
    case 7:
        return grid->origin[0] = NAN, "origin must be";
    case 8:
        return grid->origin[1] = -2e12, "origin must be";
    default:
        return NULL;
    }
}

START_TEST(every_call_refuses_a_grid_that_is_wrong) {
    map self = open_map(5, 4, NULL), bad = self;
    const uint64_t before = hash_of(&self);
    const char *words;
    for (int way = 0; (words = spoil(&bad.grid, way)); way++, bad = self) {
        for (int call = 0; call < CALLS; call++)
            ASSERT_REFUSED(change(&bad, call), UT_BAD_ARGUMENT, words);
        const ut_grid *grid = &bad.grid;
        ck_assert(!ut_grid_at(grid, 0, 0) && !ut_grid_point(grid, UT_FIRST_POINT, NULL));
        ck_assert(!ut_grid_sight(grid, 0, 0, 0, 0) && !ut_grid_highest(grid, 0, 0, 9, NULL));
        ck_assert(!ut_grid_lowest(grid, 0, 0, 9, NULL) &&
                  !ut_grid_downhill(grid, NULL, 1, 1, NULL));
        ck_assert(!ut_grid_downhill(&self.cost, grid, 1, 1, NULL));
        ASSERT_REFUSED(ut_grid_add(&self.grid, grid, 1, &error), UT_BAD_ARGUMENT, words);
    }
    ASSERT_REFUSED(ut_grid_normalise(NULL, &error), UT_BAD_ARGUMENT, "ut_grid_normalise: the grid");
    ck_assert_int_eq(ut_grid_scale(NULL, 1, NULL), UT_BAD_ARGUMENT);
    ck_assert(!ut_grid_at(NULL, 0, 0) && hash_of(&self) == before);
    close_map(&self);
}
END_TEST

#define ASSERT_BAD(call, text) ASSERT_REFUSED(call, UT_BAD_ARGUMENT, text)

START_TEST(other_shapes_and_bad_numbers_are_refused_and_change_no_cell) {
    map self = open_map(5, 4, NULL), bad = self;
    const ut_grid *grid = &self.grid;
    ut_scratch *scratch = self.scratch;
    const uint64_t before = hash_of(&self);
    bad.other.width = 4;
    bad.walls.cell = 2;
    ASSERT_BAD(change(&bad, ADD), "the other grid is 4 by 4, but this grid is 5 by 4");
    ASSERT_BAD(change(&bad, MULTIPLY), "need one shape");
    ASSERT_BAD(change(&bad, STAMP_WALLS), "walls has another cell size");
    ASSERT_BAD(change(&bad, FLOOD), "walls has another cell size");
    bad = self;
    bad.cost.origin[1] = 1;
    ASSERT_BAD(change(&bad, FLOOD_COST), "cost has another origin");
    bad.other.origin[0] += 1;
    ASSERT_BAD(change(&bad, ADD), "has another origin");
    ck_assert(!ut_grid_downhill(grid, &bad.other, 1, 1, NULL));
    bad.other.height = 3;
    ASSERT_BAD(change(&bad, ADD), "the other grid is 5 by 3");
    bad.walls = self.grid;
    ASSERT_BAD(change(&bad, STAMP_WALLS), "walls is the grid that is stamped");
    bad = self;
    bad.scratch = NULL;
    for (int call = BLUR; call < CALLS; call++)
        ASSERT_BAD(change(&bad, call), "scratch must not be NULL");

    ASSERT_BAD(ut_grid_multiply(grid, NULL, &error), "must not be NULL");
    ASSERT_BAD(ut_grid_scale(grid, NAN, &error), "k must be");
    ASSERT_BAD(ut_grid_add(grid, grid, INFINITY, &error), "k must be");

    const ut_stamp wrong[] = {{NAN, 0, 1, 1}, {0, NAN, 1, 1},      {0, 0, -1, 1},
                              {0, 0, NAN, 1}, {0, 0, INFINITY, 1}, {0, 0, 1, -INFINITY}};
    for (uint32_t i = 0; i < COUNT(wrong); i++) {
        const ut_stamp stamps[] = {{1, 1, 9, 1}, wrong[i]};
        ASSERT_BAD(ut_grid_stamp(grid, stamps, 2, NULL, NULL, scratch, &error), "stamps[1]");
    }
    const ut_curve no_points = {.kind = UT_POINTS};
    ASSERT_BAD(ut_grid_stamp(grid, NULL, 1, NULL, NULL, scratch, &error), "stamps is NULL");
    ASSERT_BAD(ut_grid_stamp(grid, NULL, 0, &no_points, NULL, scratch, &error), "points");
    ASSERT_OK(ut_grid_stamp(grid, NULL, 0, NULL, &self.walls, scratch, &error));

    const ut_point places[] = {{1, 1}, {1, NAN}};
    ASSERT_BAD(ut_grid_flood(grid, NULL, 1, NULL, NULL, 9, scratch, &error), "places is NULL");
    ASSERT_BAD(ut_grid_flood(grid, places, 2, NULL, NULL, 9, scratch, &error), "places[1]");
    ASSERT_BAD(ut_grid_flood(grid, &(ut_point){NAN, 1}, 1, NULL, NULL, 9, scratch, &error),
               "places[0]");
    ASSERT_BAD(ut_grid_flood(grid, places, 1, NULL, NULL, -1, scratch, &error), "limit must");
    ASSERT_BAD(ut_grid_flood(grid, places, 1, NULL, NULL, NAN, scratch, &error), "limit must");
    self.walls.values[19] = 0;
    self.cost.values[19] = -1;
    ASSERT_BAD(change(&self, FLOOD_COST), "negative in column 4 and row 3");
    self.cost.values[19] = NAN;
    ASSERT_BAD(change(&self, FLOOD_COST), "NaN in column 4 and row 3");
    ck_assert(hash_of(&self) == before);
    close_map(&self);
}
END_TEST

static void blur_while_deciding(void *user, const ut_request *request) {
    ASSERT_REFUSED(change(user, BLUR), UT_BUSY, "the scratch is in use");
    request->values[0] = 1;
}

START_TEST(a_callback_cannot_use_the_scratch_of_its_decision) {
    map self = open_map(5, 4, NULL);
    const ut_input_def input = ut_input("need", 0, 1);
    const ut_term_def term = make_term(0);
    const ut_action_def action = make_action("act", &term, 1);
    const ut_brain_def def = make_brain_def(&input, 1, &action, 1);
    test_brain brain = test_brain_open(&def);
    map sharing = self;
    sharing.scratch = brain.scratch;
    ASSERT_OK(ut_bind(brain.sources, "need", ut_callback(blur_while_deciding, &sharing), &error));
    ck_assert_float_eq(test_brain_decide(&brain, 0).score, 1);
    ASSERT_OK(change(&sharing, BLUR));
    test_brain_close(&brain);
    close_map(&self);
}
END_TEST

/* ---- Memory ---- */

/* Large enough that a call needs several blocks. */
enum { WIDE = 300, HIGH = 40 };

START_TEST(a_call_that_runs_out_of_memory_changes_no_cell) {
    const uint64_t wanted = hash_after(_i, WIDE, HIGH);
    long failures = 0;
    for (long n = 1, requests = 1; n <= requests; n++) {
        test_heap heap = {.fail_at = n, .visits = test_sweep_visits()};
        map self = open_map(WIDE, HIGH, &heap);
        const uint64_t before = hash_of(&self);
        if (change(&self, _i) != UT_OK) {
            ck_assert(error.status == UT_NO_MEMORY && hash_of(&self) == before);
            ASSERT_OK(change(&self, _i));
            failures++;
        }
        ck_assert_msg(hash_of(&self) == wanted, "after refusing request %ld", n);
        close_map(&self);
        ck_assert_int_eq(heap.live, 0);
        requests = heap.requests;
    }
    ck_assert_int_gt(failures, 0);
}
END_TEST

START_TEST(steady_use_allocates_nothing) {
    test_heap heap = {0};
    map self = open_map(WIDE, HIGH, &heap);
    long settled = 0;
    for (int round = 0; round < 4; round++) {
        settled = round == 2 ? heap.requests : settled;
        for (int call = 0; call < CALLS; call++)
            ASSERT_OK(change(&self, call));
    }
    ck_assert_int_eq(heap.requests, settled);
    close_map(&self);
}
END_TEST

START_TEST(a_flood_from_nowhere_reaches_no_cell_and_the_cost_of_a_wall_is_not_read) {
    float cells[3], wall_cells[] = {0, 0, 1}, costs[] = {1, 2, -1};
    const ut_grid grid = ut_grid_over(cells, 3, 1), walls = ut_grid_over(wall_cells, 3, 1),
                  cost = ut_grid_over(costs, 3, 1);
    ut_scratch *scratch;
    ASSERT_OK(ut_scratch_create(NULL, &scratch, &error));
    ASSERT_OK(ut_grid_flood(&grid, NULL, 0, NULL, NULL, 9, scratch, &error));
    ck_assert(cells[0] == INFINITY && cells[1] == INFINITY && cells[2] == INFINITY);
    ASSERT_OK(ut_grid_flood(&grid, &(ut_point){1.5, 0.5}, 1, &walls, &cost, 9, scratch, &error));
    ck_assert(cells[0] > 0 && cells[0] <= 2 && cells[1] == 0);
    ut_scratch_destroy(scratch);
}
END_TEST

/* A call keeps the pattern of each radius, until those have a million cells. */
START_TEST(stamps_of_too_many_radii_to_keep_add_up_as_they_do_one_by_one) {
    enum { SIDE = 6, STAMPS = 20 };
    float together[SIDE * SIDE] = {0}, apart[SIDE * SIDE] = {0};
    const ut_grid all = ut_grid_over(together, SIDE, SIDE), each = ut_grid_over(apart, SIDE, SIDE);
    ut_stamp stamps[STAMPS];
    ut_scratch *scratch;
    ASSERT_OK(ut_scratch_create(NULL, &scratch, &error));
    for (int i = 0; i < STAMPS; i++) {
        stamps[i] = (ut_stamp){i % SIDE, 2, 127 - i * 0.25, 1};
        ASSERT_OK(ut_grid_stamp(&each, &stamps[i], 1, NULL, NULL, scratch, &error));
    }
    ASSERT_OK(ut_grid_stamp(&all, stamps, STAMPS, NULL, NULL, scratch, &error));
    ck_assert_mem_eq(together, apart, sizeof apart);
    ck_assert(together[0] > 0.9 * STAMPS);
    ut_scratch_destroy(scratch);
}
END_TEST

START_TEST(a_stamp_off_the_grid_has_no_path_onto_it) {
    float cells[2] = {0}, wall_cells[2] = {0};
    const ut_grid grid = ut_grid_over(cells, 2, 1), walls = ut_grid_over(wall_cells, 2, 1);
    ut_scratch *scratch;
    ASSERT_OK(ut_scratch_create(NULL, &scratch, &error));
    const ut_stamp stamp = {-0.5, 0.5, 4, 1};
    ASSERT_OK(ut_grid_stamp(&grid, &stamp, 1, NULL, &walls, scratch, &error));
    ck_assert(cells[0] == 0 && cells[1] == 0);
    ASSERT_OK(ut_grid_stamp(&grid, &stamp, 1, NULL, NULL, scratch, &error));
    ck_assert(cells[0] == 0.75F && cells[1] == 0.5F);
    ut_scratch_destroy(scratch);
}
END_TEST

START_TEST(a_line_that_passes_by_the_grid_from_far_off_is_clear_from_either_end) {
    float cells[] = {1, 1, 1, 1};
    const ut_grid walls = ut_grid_over(cells, 2, 2);
    for (int x = -1; x <= 1; x += 2)
        for (int y = -1; y <= 1; y += 2) {
            ck_assert(ut_grid_sight(&walls, x * 1e6, 0, 0, y * 1e6));
            ck_assert(ut_grid_sight(&walls, 0, y * 1e6, x * 1e6, 0));
            ck_assert(
                !ut_grid_sight(&walls, 1 + x * 1e6, 0.5 + y * 1e6, 1 - x * 1e6, 0.5 - y * 1e6));
        }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(
        tests, every_path_gives_the_same_bits_at_every_width_with_subnormals_flushed_or_not, 0,
        CALLS);
    tcase_add_test(tests, a_fading_map_comes_to_zero_without_a_subnormal);
    tcase_add_loop_test(tests, queries_from_anywhere_stay_on_the_grid, 0, 9);
    tcase_add_test(tests, places_and_points_are_in_the_game_s_coordinates);
    tcase_add_loop_test(tests, a_grid_may_be_its_own_operand_or_be_flooded_over_its_walls_or_costs,
                        0, 2);
    tcase_add_test(tests, every_call_refuses_a_grid_that_is_wrong);
    tcase_add_test(tests, other_shapes_and_bad_numbers_are_refused_and_change_no_cell);
    tcase_add_test(tests, a_callback_cannot_use_the_scratch_of_its_decision);
    tcase_add_loop_test(tests, a_call_that_runs_out_of_memory_changes_no_cell, BLUR, CALLS);
    tcase_add_test(tests, steady_use_allocates_nothing);
    tcase_add_test(tests, a_flood_from_nowhere_reaches_no_cell_and_the_cost_of_a_wall_is_not_read);
    tcase_add_test(tests, stamps_of_too_many_radii_to_keep_add_up_as_they_do_one_by_one);
    tcase_add_test(tests, a_stamp_off_the_grid_has_no_path_onto_it);
    tcase_add_test(tests, a_line_that_passes_by_the_grid_from_far_off_is_clear_from_either_end);
}
