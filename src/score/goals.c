/* Goals: what agents need now, and how each candidate would leave them. */
#include "base/strict.h"

#include "score/report.h"

/* By the pass's agents. `now` and `rate_room` have the block's width for each goal. */
struct ut_needs {
    uint32_t packing;
    ut_mask ready, paced; /* Whose goals are known, and whose speed. */
    float *now, *rate_room;
    ut_lanes *rates;
    float present[UT_BLOCK]; /* The discontentment; under UT_URGENT, the highest insistence. */
    uint16_t urgent[UT_BLOCK];
    ut_lanes speed;
    float speed_room[UT_BLOCK];
};

static float *column_of(const ut_pass *pass, float *columns, uint32_t goal) {
    return columns + (size_t)goal * pass->block->work->width;
}

bool ut_needs_open(ut_pass *pass) {
    uint32_t goals = pass->brain->goal_count,
             size = pass->block->work->width * (uint32_t)sizeof(float);
    ut_needs *needs = pass->needs = ut_take(pass->arena, 1, sizeof *needs);
    if (!needs)
        return false;
    needs->packing = 0;
    needs->now = ut_take(pass->arena, goals, size);
    needs->rate_room = ut_take(pass->arena, goals, size);
    needs->rates = ut_take(pass->arena, goals, sizeof *needs->rates);
    return !pass->arena->failed;
}

static void ask_discontent(ut_pass *pass, ut_rows *rows, const ut_goal *goal,
                           const float *insistence, float *room) {
    const ut_block *block = pass->block;
    const char *name = pass->brain->inputs[goal->discontent].name;
    ut_entity agents[UT_BLOCK];
    double values[UT_BLOCK];
    uint8_t live[UT_BLOCK];
    uint32_t count = pass->halted ? 0 : ut_mask_rows(&rows->live, live);
    for (uint32_t i = 0; i < count; i++) {
        agents[i] = block->agents[ut_block_row(rows, live[i])];
        values[i] = insistence[live[i]];
    }
    if (count > 0)
        ut_binding_read(&block->sources->inputs[goal->discontent],
                        &(ut_request){name, count, agents, NULL, values, block->scratch->context});
    for (uint32_t i = 0; i < count; i++) {
        if (ut_is_nan(values[i]) || values[i] < 0)
            ut_fail_row(pass, rows, live[i],
                        ut_is_nan(values[i]) ? UT_FAULT_VALUE : UT_FAULT_DISCONTENT, name,
                        values[i]);
        else
            room[live[i]] = values[i] < UT_HUGE ? (float)values[i] : UT_HUGE;
    }
}

static void add_discontent(ut_pass *pass, ut_rows *rows, const ut_goal *goal,
                           const float *insistence, float *total) {
    if (goal->discontent == UT_NONE) {
        pass->kernels->discontent(insistence, goal->weight, goal->power, total, rows->count);
        return;
    }
    float room[UT_BLOCK] = {0};
    ask_discontent(pass, rows, goal, insistence, room);
    pass->kernels->discontent(room, goal->weight, 1, total, rows->count);
}

static void read_insistence(ut_pass *pass, ut_rows *rows) {
    ut_needs *needs = pass->needs;
    for (uint32_t g = 0; g < pass->brain->goal_count; g++) {
        float *now = column_of(pass, needs->now, g);
        ut_fetch_amounts(pass, rows, pass->block->sources,
                         ut_from_input(pass->brain->goals[g].input), UT_FAULT_VALUE, now);
        UT_EACH_ROW (i, rows->live) {
            now[i] = now[i] > 0 ? now[i] : 0;
            if (g == 0 || now[i] > needs->present[i]) {
                needs->present[i] = now[i];
                needs->urgent[i] = (uint16_t)g;
            }
        }
    }
}

static void read_outlook(ut_pass *pass, ut_rows *rows) {
    const ut_brain *brain = pass->brain;
    ut_needs *needs = pass->needs;
    for (uint32_t g = 0; g < brain->goal_count; g++)
        needs->rates[g] = ut_fetch_amounts(pass, rows, pass->block->sources, brain->goals[g].rate,
                                           UT_FAULT_VALUE, column_of(pass, needs->rate_room, g));
    if (brain->strategy == UT_URGENT)
        return;
    float total[UT_BLOCK];
    memset(total, 0, rows->width * sizeof *total);
    for (uint32_t g = 0; g < brain->goal_count; g++)
        add_discontent(pass, rows, &brain->goals[g], column_of(pass, needs->now, g), total);
    UT_EACH_ROW (i, rows->live)
        needs->present[i] = total[i];
}

/* Reads what `read` does for the turn's agents that are not `ready`. A trace reads it again, so
 * that each candidate has its readings. */
static void ensure(ut_pass *pass, ut_mask *ready, void (*read)(ut_pass *, ut_rows *)) {
    ut_rows *agents = &pass->turn.agents, rows = *agents;
    if (pass->trace)
        *ready = (ut_mask){{0}};
    rows.live = ut_mask_without(agents->live, *ready);
    if (!ut_any_live(pass, &rows))
        return;
    read(pass, &rows);
    *ready = ut_mask_or(*ready, rows.live);
    agents->live = ut_mask_and(agents->live, *ready);
}

static void read_goals(ut_pass *pass, ut_rows *rows) {
    read_insistence(pass, rows);
    read_outlook(pass, rows);
}

static void read_speed(ut_pass *pass, ut_rows *rows) {
    pass->needs->speed = ut_fetch_amounts(pass, rows, pass->block->sources, pass->brain->speed,
                                          UT_FAULT_SPEED, pass->needs->speed_room);
}

static bool walks(const ut_pass *pass) {
    const ut_brain *brain = pass->brain;
    return pass->turn.action->targeted && brain->travel == UT_NONE &&
           (!ut_is_constant(brain->speed) || brain->speed.value > 0);
}

void ut_read_needs(ut_pass *pass) {
    ut_needs *needs = pass->needs;
    if (!needs)
        return;
    if (needs->packing != pass->packing)
        needs->ready = needs->paced = (ut_mask){{0}};
    needs->packing = pass->packing;
    ensure(pass, &needs->ready, read_goals);
    if (walks(pass))
        ensure(pass, &needs->paced, read_speed);
}

/* Adds to `useful` the rows in which an effect lowers a goal that is above 0. */
static void note_use(const ut_pass *pass, const ut_rows *rows, ut_lanes effect, ut_lanes now,
                     ut_mask *useful) {
    ut_mask lowers = rows->live;
    pass->kernels->below(effect, ut_zero(), rows->count, &lowers);
    pass->kernels->below(ut_zero(), now, rows->count, &lowers);
    *useful = ut_mask_or(*useful, lowers);
}

static void keep_useful(ut_pass *pass, ut_rows *rows, ut_mask useful) {
    if (pass->trace)
        pass->trace->useless = !ut_mask_any(&useful);
    else
        rows->live = ut_mask_and(rows->live, useful);
}

void ut_keep_useful(ut_pass *pass) {
    const ut_action *action = pass->turn.action;
    ut_rows *agents = &pass->turn.agents;
    ut_mask useful = {{0}};
    ut_read_needs(pass);
    for (uint32_t e = 0; e < action->effect_count; e++) {
        uint32_t g = ut_brain_find(pass->brain, UT_NAME_GOAL, action->effects[e].goal);
        float room[UT_LANES];
        if (g != UT_NONE)
            note_use(pass, agents, ut_uniform(room, ut_amount(action->effects[e].amount.value)),
                     ut_varying(column_of(pass, pass->needs->now, g)), &useful);
    }
    keep_useful(pass, agents, useful);
}

/* The effect on each goal, in the pass's arena; or NULL. */
static const ut_lanes *fetch_effects(ut_pass *pass, ut_rows *rows) {
    const ut_action *action = pass->turn.action;
    ut_lanes *effects =
        ut_or_halt(pass, ut_take(pass->arena, pass->brain->goal_count, sizeof *effects));
    float *room =
        ut_or_halt(pass, ut_take(pass->arena, action->effect_count, rows->width * sizeof *room));
    if (pass->halted)
        return NULL;
    for (uint32_t g = 0; g < pass->brain->goal_count; g++)
        effects[g] = ut_zero();
    ut_mask useful = {{0}};
    for (uint32_t e = 0; e < action->effect_count; e++, room += rows->width) {
        uint32_t g = ut_brain_find(pass->brain, UT_NAME_GOAL, action->effects[e].goal);
        if (g == UT_NONE)
            continue;
        float spare[UT_BLOCK];
        effects[g] = ut_fetch_amounts(pass, rows, pass->turn.sources, action->effects[e].amount,
                                      UT_FAULT_VALUE, room);
        if (!action->constant_effects)
            note_use(pass, rows, effects[g],
                     ut_spread(rows, ut_varying(column_of(pass, pass->needs->now, g)), spare),
                     &useful);
    }
    if (!action->constant_effects)
        keep_useful(pass, rows, useful);
    return effects;
}

static ut_lanes fetch_travel(ut_pass *pass, ut_rows *rows, float *room) {
    if (pass->turn.action->targeted && pass->brain->travel != UT_NONE)
        return ut_fetch_amounts(pass, rows, pass->block->sources,
                                ut_from_input(pass->brain->travel), UT_FAULT_TRAVEL, room);
    if (!walks(pass) || !ut_any_live(pass, rows))
        return ut_zero();
    double distances[UT_BLOCK];
    ut_keep_within(pass, rows, UT_INFINITY, distances);
    pass->kernels->travel(distances, ut_spread(rows, pass->needs->speed, room), room, rows->count);
    return ut_varying(room);
}

/* The discontentment that each row would be left with. */
static void forecast(ut_pass *pass, ut_rows *rows, const ut_lanes *effects, float *total) {
    float duration_room[UT_BLOCK], travel_room[UT_BLOCK], now_room[UT_BLOCK], rate_room[UT_BLOCK],
        predicted[UT_BLOCK];
    ut_outlook outlook;
    outlook.duration = ut_fetch_amounts(pass, rows, pass->turn.sources, pass->turn.action->duration,
                                        UT_FAULT_DURATION, duration_room);
    outlook.travel = fetch_travel(pass, rows, travel_room);
    memset(total, 0, rows->width * sizeof *total);
    for (uint32_t g = 0; g < pass->brain->goal_count; g++) {
        outlook.now = ut_spread(rows, ut_varying(column_of(pass, pass->needs->now, g)), now_room);
        outlook.rate = ut_spread(rows, pass->needs->rates[g], rate_room);
        outlook.effect = effects[g];
        pass->kernels->predict(&outlook, predicted, rows->count);
        add_discontent(pass, rows, &pass->brain->goals[g], predicted, total);
        if (pass->trace)
            pass->trace->goals[g] =
                (ut_goal_report){pass->brain->goals[g].name, outlook.now.at[0], predicted[0]};
    }
    if (pass->trace && ut_any_live(pass, rows)) {
        pass->trace->forecast = true;
        pass->trace->time = outlook.duration.at[0] + outlook.travel.at[0];
        pass->trace->discontentment = total[0];
    }
}

static void weigh_effects(ut_pass *pass, ut_rows *rows, const ut_lanes *effects, float *factor) {
    float present_room[UT_BLOCK];
    const float *present = ut_spread(rows, ut_varying(pass->needs->present), present_room).at;
    if (pass->brain->strategy == UT_OVERALL) {
        forecast(pass, rows, effects, factor);
        pass->kernels->overall(present, factor, factor, rows->count);
        return;
    }
    if (pass->trace) {
        /* The report wants a forecast that the decision does not, so its failure is no veto. */
        ut_rows copy = *rows;
        forecast(pass, &copy, effects, factor);
    }
    UT_EACH_ROW (i, rows->live)
        factor[i] = ut_lane(effects[pass->needs->urgent[ut_agent_row(rows, i)]], i);
    pass->kernels->urgent(present, factor, factor, rows->count);
}

ut_lanes ut_goal_factor(ut_pass *pass, ut_rows *rows, float *room) {
    ut_mark mark = ut_arena_mark(pass->arena);
    const ut_lanes *effects = fetch_effects(pass, rows);
    bool weighed = effects && pass->needs && ut_any_live(pass, rows);
    if (weighed)
        weigh_effects(pass, rows, effects, room);
    ut_arena_rewind(pass->arena, mark);
    return weighed ? ut_varying(room) : ut_one();
}
