#include "base/strict.h"

#include "define/space.h"

#include "define/limits.h"

/* The fields of a ut_space_def. */
enum {
    GRID = 1 << 0,
    WALLS = 1 << 1,
    COST = 1 << 2,
    FROM = 1 << 3,
    TO = 1 << 4,
    FACING = 1 << 5,
    LIST = 1 << 6,
    RADIUS = 1 << 7,
    INNER_OR_STEP = 1 << 8,
    DEFAULT = 1 << 9
};

typedef struct space_rule {
    unsigned needed, allowed; /* The second leaves out the first. */
    const char *words;
} space_rule;

static space_rule rule_of_kind(ut_input_kind kind) {
    static const space_rule rules[] = {
        [UT_INPUT_SAMPLE] = {GRID, FROM | DEFAULT,
                             "its space needs grid, and may have only from and a default besides"},
        [UT_INPUT_SIGHT] =
            {WALLS, FROM | TO | DEFAULT,
             "its space needs walls, and may have only from, to and a default besides"},
        [UT_INPUT_PATH] = {0, WALLS | COST | FROM | TO | DEFAULT,
                           "its space may have only walls, cost, from, to and a default"},
        [UT_INPUT_ANGLE] =
            {FACING, FROM | TO | DEFAULT,
             "its space needs facing, and may have only from, to and a default besides"},
        [UT_INPUT_COUNT] = {LIST, FROM | RADIUS,
                            "its space needs list, and may have only from and radius besides"},
    };
    return ut_is_spatial(kind) ? rules[kind]
                               : (space_rule){0, 0,
                                              "its kind has no space; set a spatial kind. For a "
                                              "distance, use UT_INPUT_PATH"};
}

static inline unsigned fields_given(const ut_space_def *space) {
    return (space->grid ? GRID : 0) | (space->walls ? WALLS : 0) | (space->cost ? COST : 0) |
           (space->from ? FROM : 0) | (space->to ? TO : 0) | (space->list ? LIST : 0) |
           (space->facing[0] || space->facing[1] || space->facing[2] ? FACING : 0) |
           (space->radius != 0 ? RADIUS : 0) |
           (space->inner != 0 || space->step != 0 ? INNER_OR_STEP : 0) |
           (space->has_default || space->default_value != 0 ? DEFAULT : 0);
}

bool ut_has_two_ends(ut_input_kind kind) {
    return rule_of_kind(kind).allowed & TO;
}

ut_domain ut_space_domain(const ut_input_def *def) {
    const ut_space_def *space = &def->space;
    const bool from_target = space->from && ut_names_target(space->from);
    const bool to_target = space->to ? ut_names_target(space->to) : ut_has_two_ends(def->kind);
    return from_target || to_target ? UT_OF_PAIR : UT_OF_AGENT;
}

static const char *space_flaw(const ut_space_def *space, space_rule rule) {
    const unsigned given = fields_given(space);
    if ((given & ~rule.allowed) != rule.needed)
        return rule.words;
    if (given == 0)
        return NULL;
    if ((space->facing[1] && !space->facing[0]) || (space->facing[2] && !space->facing[1]))
        return "facing has a gap; give its names from the first";
    if (!(space->inner >= 0 && space->inner <= space->radius && space->radius <= UT_MAX_NUMBER))
        return "radius must be from 0 to 1e15, and inner from 0 to radius";
    if (ut_is_nan(space->default_value) || (space->default_value != 0 && !space->has_default))
        return "default_value must be a number, and needs has_default";
    return NULL;
}

static bool has_one_end_twice(const ut_space_def *space) {
    const char *from = space->from ? space->from : "agent", *to = space->to ? space->to : "target";
    return (ut_names_agent(from) || ut_names_target(from)) && strcmp(from, to) == 0;
}

const char *ut_input_space_flaw(const ut_input_def *def) {
    const char *from = def->space.from;
    if (def->kind == UT_INPUT_COUNT && from && !ut_names_agent(from) && !ut_names_target(from))
        return "the `from` of a count must be \"agent\" or \"target\"";
    if (ut_has_two_ends(def->kind) && has_one_end_twice(&def->space))
        return "from and to are the same; unless they are given, from is \"agent\" and to is "
               "\"target\"";
    return space_flaw(&def->space, rule_of_kind(def->kind));
}

const char *ut_around_flaw(const ut_space_def *space) {
    if (!space->grid && !space->walls)
        return "its space needs grid or walls";
    if (space->from && ut_names_target(space->from))
        return "from cannot be the target, which is yet to be chosen";
    return space_flaw(
        space, (space_rule){0, GRID | WALLS | FROM | RADIUS | INNER_OR_STEP,
                            "its space may have only grid, walls, from, radius, inner and step"});
}
