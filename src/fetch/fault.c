#include "fetch/fault.h"

#include "space/cells.h"

#include <stdio.h>

static void describe_place(const ut_fault *fault, bool entities, char *place, size_t size) {
    char agent[32] = "", target[32] = "";
    if (entities && fault->agent != UT_NONE)
        (void)snprintf(agent, sizeof agent, "agent %lu: ", (unsigned long)fault->agent);
    if (entities && fault->target != UT_NONE)
        (void)snprintf(target, sizeof target, "target %lu: ", (unsigned long)fault->target);
    if (fault->action)
        (void)snprintf(place, size, "%s%s \"%.80s\": %s", agent,
                       fault->is_group ? "group" : "action", fault->action, target);
    else
        (void)snprintf(place, size, "%s%s", agent, target);
}

#define LIST_RULE                                                                                  \
    "at most 268435456 entities, none of them UT_NONE, and for a script all below 2^31"

/* NULL for any other code. */
static const char *spatial_failure(uint32_t code) {
    switch (code) {
    case UT_CODE_OFF_GRID:
        return "is off its grid; make the grid cover that place, or give the input a default";
    case UT_CODE_TWO_SHAPES:
        return "cannot use grids of different shapes; " UT_ONE_SHAPE;
    case UT_CODE_TWO_POSITIONS:
        return "cannot use grids that lie in different coordinates; give them one position";
    case UT_CODE_OTHER_POSITION:
        return "cannot use a grid whose position is not among the brain's; give the brain a "
               "position that has the grid's two fields";
    case UT_CODE_BAD_COST:
        return "came to a cell whose cost is negative or NaN; a cost must be 0 or more";
    case UT_CODE_BAD_PLACE:
        return "cannot use a position that is NaN or too far out; it must be from -1e15 to 1e15";
    case UT_CODE_UNBOUND_PLACE:
        return "cannot find a position, a facing or an object; bind a column that covers each "
               "entity";
    case UT_CODE_BAD_OBJECT:
        return "cannot use an object that is no entity; give a whole number, or -1 for none";
    case UT_CODE_BAD_FACING:
        return "has a facing that is NaN or too large; it must be from -1e15 to 1e15";
    case UT_CODE_OTHER_FACING:
        return "needs a facing with as many fields as the brain's position, or one of radians for "
               "two";
    case UT_CODE_BAD_COUNTED_LIST:
        return "needs a list of " LIST_RULE;
    default:
        return NULL;
    }
}

static const char *failure(const ut_fault *fault) {
    if (spatial_failure(fault->code))
        return spatial_failure(fault->code);
    if (fault->kind == UT_FAULT_RANGE)
        return "has a range whose ends are equal or infinite; give it two different ends";
    if (fault->code == UT_CODE_NO_COLUMN)
        return "has no column for this entity; bind one that covers it";
    if (fault->code == UT_CODE_BAD_ANSWER)
        return fault->kind == UT_FAULT_LIST ? "must be " LIST_RULE
                                            : "chose something that is not a candidate";
    return fault->code == 0 ? "is NaN; it must be a number" : "failed";
}

ut_status ut_fault_describe(const ut_fault *fault, bool entities, ut_error *error) {
    static const char roles[][16] = {
        [UT_FAULT_WEIGHT] = "weight",           [UT_FAULT_DURATION] = "duration",
        [UT_FAULT_TRAVEL] = "travel time",      [UT_FAULT_SPEED] = "speed",
        [UT_FAULT_DISCONTENT] = "discontent",   [UT_FAULT_CUTOFF] = "cutoff",
        [UT_FAULT_MOMENTUM] = "momentum",       [UT_FAULT_WITHIN] = "within",
        [UT_FAULT_COMMIT] = "commit",           [UT_FAULT_COOLDOWN] = "cooldown",
        [UT_FAULT_RETRY_AFTER] = "retry_after", [UT_FAULT_COST] = "cost",
    };
    char place[176], value[32];
    describe_place(fault, entities, place, sizeof place);
    if (fault->kind == UT_FAULT_SELECTOR)
        return ut_fail(error, UT_BAD_INPUT, "%sthe selector %s", place, failure(fault));
    if (fault->kind == UT_FAULT_VALUE && ut_far_coordinate(fault->code) != UT_NONE)
        return ut_fail(
            error, UT_BAD_INPUT,
            "%sposition \"%.80s\": the %s's is too far out; it must be from -1e15 to 1e15", place,
            fault->name, ut_far_coordinate(fault->code) % 2 ? "target" : "agent");
    if (fault->holder)
        return ut_fail(error, UT_BAD_INPUT,
                       "%sinput \"%.80s\": the agent's \"%.80s\" holds no object; if it may be "
                       "empty, give the input a default",
                       place, fault->name, fault->holder);
    if (fault->kind == UT_FAULT_LIST || !roles[fault->kind][0])
        return ut_fail(error, UT_BAD_INPUT, "%s%s \"%.80s\" %s", place,
                       fault->kind == UT_FAULT_LIST ? "the targets" : "input", fault->name,
                       failure(fault));
    (void)snprintf(value, sizeof value, "%g", fault->value);
    char *comma = strchr(value, ','); /* A locale's. */
    if (comma)
        *comma = '.';
    return ut_fail(error, UT_BAD_INPUT, "%s%s must be %s, got %s from \"%.80s\"", place,
                   roles[fault->kind], fault->kind == UT_FAULT_SPEED ? "above 0" : "0 or more",
                   value, fault->name);
}
