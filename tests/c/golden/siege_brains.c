/* What the soldiers think with. */
#include "siege.h"

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

enum {
    THREAT_THERE,
    THREAT_HERE,
    EXPOSED,
    VISIBLE,
    WALK,
    SLOG,
    ENEMY_GAP,
    AHEAD,
    WATCHED,
    BEHIND_ENEMY,
    CROWD,
    SQUAD,
    STRAIGHT,
    TARGET_ARMOUR,
    SIEGE_INPUTS
};

static ut_input_def spatial(const char *name, ut_input_kind kind, double lo, double hi,
                            ut_space_def space) {
    ut_input_def input = ut_input(name, lo, hi);
    input.kind = kind;
    input.space = space;
    input.cost = kind == UT_INPUT_PATH ? 0.75 : 0.1;
    return input;
}

static void define_inputs(uint32_t brain, ut_input_def *inputs) {
    static const char *const facings[][3] = {
        {"heading"}, {"look x", "look y"}, {"look x", "look z", "look y"}, {"heading"}};
    inputs[THREAT_THERE] = spatial("threat there", UT_INPUT_SAMPLE, 9.7, -1.3,
                                   (ut_space_def){.grid = "threat", .from = "target"});
    inputs[THREAT_HERE] = spatial("threat here", UT_INPUT_SAMPLE, 7.1, -0.3,
                                  (ut_space_def){.grid = "threat", .has_default = true});
    inputs[EXPOSED] =
        spatial("exposed", UT_INPUT_SIGHT, 1.3, -0.1,
                (ut_space_def){.walls = "walls", .from = "enemy", .has_default = true});
    inputs[VISIBLE] = spatial("visible", UT_INPUT_SIGHT, 0, 1, (ut_space_def){.walls = "walls"});
    inputs[WALK] = spatial("walk", UT_INPUT_PATH, 93.1, 0, (ut_space_def){.walls = "walls"});
    inputs[SLOG] =
        spatial("slog", UT_INPUT_PATH, 170.3, 0, (ut_space_def){.walls = "walls", .cost = "mud"});
    inputs[ENEMY_GAP] =
        spatial("enemy gap", UT_INPUT_PATH, -30, 290.9,
                (ut_space_def){.to = "enemy", .has_default = true, .default_value = 170.1});
    inputs[AHEAD] = spatial("ahead", UT_INPUT_ANGLE, 4.3, 0, (ut_space_def){0});
    inputs[WATCHED] =
        spatial("watched", UT_INPUT_ANGLE, -1, 3, (ut_space_def){.from = "target", .to = "agent"});
    inputs[BEHIND_ENEMY] = spatial("behind enemy", UT_INPUT_ANGLE, 0, 3.1,
                                   (ut_space_def){.from = "enemy", .has_default = true});
    for (uint32_t i = AHEAD; i <= BEHIND_ENEMY; i++)
        for (int d = 0; d < 3; d++)
            inputs[i].space.facing[d] = facings[brain][d];
    inputs[CROWD] = spatial("crowd", UT_INPUT_COUNT, 7, -1,
                            (ut_space_def){.list = "soldiers", .from = "target", .radius = 31.7});
    inputs[SQUAD] =
        spatial("squad", UT_INPUT_COUNT, -1, 3, (ut_space_def){.list = "squad", .radius = 140.3});
    inputs[STRAIGHT] = spatial("straight", UT_INPUT_DISTANCE, 610, 0, (ut_space_def){0});
    inputs[TARGET_ARMOUR] = ut_input("armour", 130, 0);
    inputs[TARGET_ARMOUR].of = UT_OF_TARGET;
}

static void define_actions(ut_action_def *actions, ut_term_def (*terms)[4]) {
    static const uint32_t visible = VISIBLE;
    static const struct {
        const char *name, *targets;
        double weight;
        uint32_t inputs[4];
    } rows[SIEGE_ACTIONS] = {
        {"cover", "near", 0.93, {EXPOSED, WALK, THREAT_THERE, CROWD}},
        {"flank", "ring", 1.19, {BEHIND_ENEMY, STRAIGHT, AHEAD, THREAT_THERE}},
        {"shoot", "soldiers", 1.13, {WATCHED, AHEAD, TARGET_ARMOUR, CROWD}},
        {"charge", "soldiers", 1.17, {SLOG, TARGET_ARMOUR, SQUAD, STRAIGHT}},
        {"hold", NULL, 1.11, {THREAT_HERE, ENEMY_GAP, SQUAD, ENEMY_GAP}},
        {"resupply", NULL, 1.7, {WALK, CROWD, SQUAD, EXPOSED}},
    };
    for (uint32_t i = 0; i < SIEGE_ACTIONS; i++) {
        for (uint32_t t = 0; t < COUNT(terms[i]); t++)
            terms[i][t] = ut_consider(rows[i].inputs[t], ut_default_curve(UT_LINEAR));
        actions[i] = ut_default_action_def(rows[i].name);
        actions[i].targets = rows[i].targets;
        actions[i].weight = ut_number(rows[i].weight);
        actions[i].terms = terms[i];
        actions[i].term_count = COUNT(terms[i]);
    }
    actions[COVER].claim = actions[FLANK].claim = "spot";
    actions[COVER].retry_after = 2.9;
    actions[FLANK].nearest = 6;
    actions[FLANK].commit = 0.3;
    actions[SHOOT].filter = &visible;
    actions[SHOOT].filter_count = 1;
    actions[SHOOT].within = 90.7;
    actions[CHARGE].nearest = 2;
    actions[RESUPPLY].claim = "hatch";
}

ut_status siege_create_brain(uint32_t index, const ut_allocator *allocator, ut_brain **brain,
                             ut_error *error) {
    static const ut_around_def arounds[] = {
        {"near", {.walls = "walls", .radius = 23.9}},
        {"ring",
         {.grid = "threat",
          .walls = "walls",
          .from = "enemy",
          .radius = 47,
          .inner = 19,
          .step = 2}},
    };
    ut_input_def inputs[SIEGE_INPUTS];
    ut_term_def terms[SIEGE_ACTIONS][4];
    ut_action_def actions[SIEGE_ACTIONS];
    define_inputs(index, inputs);
    define_actions(actions, terms);

    ut_brain_def def = ut_default_brain_def();
    def.inputs = inputs;
    def.input_count = SIEGE_INPUTS;
    def.offered = index == SIEGE_BRAINS;
    def.actions = def.offered ? &actions[RESUPPLY] : actions;
    def.action_count = def.offered ? 1 : RESUPPLY;
    if (!def.offered) {
        def.arounds = arounds;
        def.around_count = COUNT(arounds);
        def.select = (ut_selector[]){UT_BEST, UT_WEIGHTED, UT_SOFTMAX}[index];
        def.top = index == 1 ? 7 : 0;
        def.temperature = 0.03;
        def.reroll = 1.1;
        def.momentum = 0.03;
        def.adverts = true;
    }
    if (index == 2) { /* The map lies in its first and third coordinates. */
        def.position[1] = "z";
        def.position[2] = "y";
    }
    return ut_brain_create(&def, allocator, brain, error);
}
