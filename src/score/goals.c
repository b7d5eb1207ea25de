/* Goals: what agents need now, and how each candidate would leave them. */
#include "base/strict.h"

#include "score/private.h"

/* By the fetcher's agents. `now` and `rate_room` have the block's width for each goal. */
typedef struct ut_goal_state {
    uint32_t packing;
    ut_mask ready, has_speed; /* Whose goals are known, and whose speed. */
    float *now, *rate_room;
    ut_lanes *rates;
    float present[UT_BLOCK]; /* The discontentment; under UT_URGENT, the highest insistence. */
    uint16_t urgent[UT_BLOCK];
    ut_lanes speed;
    float speed_room[UT_BLOCK];
} ut_goal_state;

static float *goal_column(const ut_fetcher *fetch, float *columns, uint32_t goal) {
    return columns + (size_t)goal * fetch->block->cache->width;
}

ut_goal_state *ut_new_goal_state(const ut_fetcher *fetch) {
    const uint32_t goals = fetch->brain->goal_count;
    const size_t size = fetch->block->cache->width * sizeof(float);
    ut_goal_state *state = ut_take(fetch->arena, 1, sizeof *state);
    if (state) {
        state->packing = 0;
        state->now = ut_take(fetch->arena, goals, size);
        state->rate_room = ut_take(fetch->arena, goals, size);
        state->rates = ut_take(fetch->arena, goals, sizeof *state->rates);
    }
    return state;
}

static void ask_discontent(ut_fetcher *fetch, ut_rows *rows, const ut_goal *goal,
                           const float *insistence, float *room) {
    const ut_block *block = fetch->block;
    const char *name = fetch->brain->inputs[goal->discontent].name;
    ut_entity agents[UT_BLOCK];
    double values[UT_BLOCK];
    uint8_t live[UT_BLOCK];
    uint32_t count = fetch->halted ? 0 : ut_mask_rows(&rows->live, live);
    for (uint32_t i = 0; i < count; i++) {
        agents[i] = block->agents[ut_block_row(rows, live[i])];
        values[i] = insistence[live[i]];
    }
    if (count > 0)
        ut_binding_read(&block->sources->inputs[goal->discontent],
                        &(ut_request){name, count, agents, NULL, values, block->scratch->context});
    for (uint32_t i = 0; i < count; i++) {
        const ut_fault_kind fault = ut_amount_fault(UT_FAULT_DISCONTENT, values[i]);
        if (fault != UT_FAULT_NONE)
            ut_fail_row(fetch, rows, live[i], fault, name, values[i]);
        else
            room[live[i]] = values[i] < UT_HUGE ? (float)values[i] : UT_HUGE;
    }
}

static void add_discontent(ut_fetcher *fetch, ut_rows *rows, const ut_goal *goal,
                           const float *insistence, float *total) {
    if (goal->discontent == UT_NONE) {
        fetch->kernels->discontent(insistence, goal->weight, goal->power, total, rows->count);
        return;
    }
    float room[UT_BLOCK] = {0};
    ask_discontent(fetch, rows, goal, insistence, room);
    fetch->kernels->discontent(room, goal->weight, 1, total, rows->count);
}

static void read_insistence(ut_scorer *scorer, ut_rows *rows) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_goal_state *state = scorer->goals;
    for (uint32_t g = 0; g < fetch->brain->goal_count; g++) {
        float *now = goal_column(fetch, state->now, g);
        ut_fetch_amounts(fetch, rows, fetch->block->sources,
                         ut_from_input(fetch->brain->goals[g].input), UT_FAULT_VALUE, now);
        UT_EACH_ROW (i, rows->live) {
            now[i] = now[i] > 0 ? now[i] : 0;
            if (g == 0 || now[i] > state->present[i]) {
                state->present[i] = now[i];
                state->urgent[i] = (uint16_t)g;
            }
        }
    }
}

static void read_rates(ut_scorer *scorer, ut_rows *rows) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_brain *brain = fetch->brain;
    ut_goal_state *state = scorer->goals;
    for (uint32_t g = 0; g < brain->goal_count; g++)
        state->rates[g] = ut_fetch_amounts(fetch, rows, fetch->block->sources, brain->goals[g].rate,
                                           UT_FAULT_VALUE, goal_column(fetch, state->rate_room, g));
    if (brain->strategy == UT_URGENT)
        return;
    float total[UT_BLOCK];
    memset(total, 0, rows->width * sizeof *total);
    for (uint32_t g = 0; g < brain->goal_count; g++)
        add_discontent(fetch, rows, &brain->goals[g], goal_column(fetch, state->now, g), total);
    UT_EACH_ROW (i, rows->live)
        state->present[i] = total[i];
}

/* Reads what `read` does for the eligible agents that are not `ready`. A report reads it again, so
 * that each candidate has its readings. */
static void read_missing(ut_scorer *scorer, ut_mask *ready, void (*read)(ut_scorer *, ut_rows *)) {
    ut_rows *agents = &scorer->fetch.eligible, rows = *agents;
    if (scorer->report)
        *ready = UT_NO_ROWS;
    rows.live = ut_mask_without(agents->live, *ready);
    if (!ut_any_live(&scorer->fetch, &rows))
        return;
    read(scorer, &rows);
    *ready = ut_mask_or(*ready, rows.live);
    agents->live = ut_mask_and(agents->live, *ready);
}

static void read_levels(ut_scorer *scorer, ut_rows *rows) {
    read_insistence(scorer, rows);
    read_rates(scorer, rows);
}

static void read_speed(ut_scorer *scorer, ut_rows *rows) {
    ut_fetcher *fetch = &scorer->fetch;
    scorer->goals->speed = ut_fetch_amounts(fetch, rows, fetch->block->sources, fetch->brain->speed,
                                            UT_FAULT_SPEED, scorer->goals->speed_room);
}

void ut_read_goals(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_goal_state *state = scorer->goals;
    if (state->packing != fetch->packing)
        state->ready = state->has_speed = UT_NO_ROWS;
    state->packing = fetch->packing;
    read_missing(scorer, &state->ready, read_levels);
    if (ut_travels_at_speed(fetch))
        read_missing(scorer, &state->has_speed, read_speed);
}

/* Adds to `useful` the rows in which an effect lowers a goal that is above 0. */
static void note_use(const ut_fetcher *fetch, const ut_rows *rows, ut_lanes effect, ut_lanes now,
                     ut_mask *useful) {
    ut_mask lowers = rows->live;
    fetch->kernels->below(effect, ut_zero(), rows->count, &lowers);
    fetch->kernels->below(ut_zero(), now, rows->count, &lowers);
    *useful = ut_mask_or(*useful, lowers);
}

/* A step is of use for what it gives. */
static void keep_useful(ut_scorer *scorer, ut_rows *rows, ut_mask useful) {
    if (scorer->is_step)
        return;
    if (scorer->report)
        scorer->report->notes.vetoed |= !ut_mask_any(&useful);
    else
        rows->live = ut_mask_and(rows->live, useful);
}

void ut_keep_useful(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_action *action = fetch->action;
    ut_rows *agents = &fetch->eligible;
    ut_mask useful = {{0}};
    const ut_goal_state *state = scorer->goals;
    if (state)
        ut_read_goals(scorer);
    for (uint32_t e = 0; state && e < action->effect_count; e++) {
        uint32_t g = ut_brain_find(fetch->brain, UT_NAME_GOAL, action->effects[e].goal);
        float room[UT_LANES];
        if (g != UT_NONE)
            note_use(fetch, agents, ut_uniform(room, ut_amount(action->effects[e].amount.value)),
                     ut_varying(goal_column(fetch, state->now, g)), &useful);
    }
    keep_useful(scorer, agents, useful);
    if (scorer->report) /* It goes on with the terms; a later stage meets any failure again. */
        agents->live = ut_mask_first(1);
}

/* The effect on each goal, in the fetcher's arena; or NULL. */
static const ut_lanes *fetch_effects(ut_scorer *scorer, ut_rows *rows) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_action *action = fetch->action;
    ut_lanes *effects =
        ut_or_halt(fetch, ut_take(fetch->arena, fetch->brain->goal_count, sizeof *effects));
    float *room =
        ut_or_halt(fetch, ut_take(fetch->arena, action->effect_count, rows->width * sizeof *room));
    if (fetch->halted)
        return NULL;
    for (uint32_t g = 0; g < fetch->brain->goal_count; g++)
        effects[g] = ut_zero();
    ut_mask useful = {{0}};
    for (uint32_t e = 0; e < action->effect_count; e++, room += rows->width) {
        uint32_t g = ut_brain_find(fetch->brain, UT_NAME_GOAL, action->effects[e].goal);
        if (g == UT_NONE)
            continue;
        float spare[UT_BLOCK];
        effects[g] = ut_fetch_amounts(fetch, rows, fetch->sources, action->effects[e].amount,
                                      UT_FAULT_VALUE, room);
        if (!action->constant_effects)
            note_use(fetch, rows, effects[g],
                     ut_column_for_rows(rows, ut_varying(goal_column(fetch, scorer->goals->now, g)),
                                        spare),
                     &useful);
    }
    if (!action->constant_effects)
        keep_useful(scorer, rows, useful);
    return effects;
}

/* The steps that must come first take time too. */
static ut_lanes add_plan_costs(const ut_fetcher *fetch, const ut_rows *rows, ut_lanes time,
                               float *room) {
    memset(room, 0, rows->width * sizeof *room);
    UT_EACH_ROW (i, rows->live)
        room[i] = ut_amount(fetch->plan_costs[ut_agent_row(rows, i)]) + ut_lane(time, i);
    return ut_varying(room);
}

/* The discontentment that each row would be left with. */
static void forecast(ut_scorer *scorer, ut_rows *rows, const ut_lanes *effects, float *total) {
    ut_fetcher *fetch = &scorer->fetch;
    float duration_room[UT_BLOCK], time_room[UT_BLOCK], travel_room[UT_BLOCK], now_room[UT_BLOCK],
        rate_room[UT_BLOCK], predicted[UT_BLOCK];
    ut_outlook outlook;
    outlook.duration = ut_fetch_amounts(fetch, rows, fetch->sources, fetch->action->duration,
                                        UT_FAULT_DURATION, duration_room);
    if (fetch->plan_costs)
        outlook.duration = add_plan_costs(fetch, rows, outlook.duration, time_room);
    const ut_lanes speed = ut_travels_at_speed(fetch)
                               ? ut_column_for_rows(rows, scorer->goals->speed, travel_room)
                               : ut_one();
    outlook.travel = ut_fetch_travel(fetch, rows, speed, travel_room);
    memset(total, 0, rows->width * sizeof *total);
    for (uint32_t g = 0; g < fetch->brain->goal_count; g++) {
        outlook.now = ut_column_for_rows(
            rows, ut_varying(goal_column(fetch, scorer->goals->now, g)), now_room);
        outlook.rate = ut_column_for_rows(rows, scorer->goals->rates[g], rate_room);
        outlook.effect = effects[g];
        fetch->kernels->predict(&outlook, predicted, rows->count);
        add_discontent(fetch, rows, &fetch->brain->goals[g], predicted, total);
        if (scorer->report)
            scorer->report->goals[g] =
                (ut_goal_report){fetch->brain->goals[g].name, outlook.now.at[0], predicted[0]};
    }
    if (scorer->report && ut_any_live(fetch, rows)) {
        scorer->report->notes.has_forecast = true;
        scorer->report->notes.time = outlook.duration.at[0] + outlook.travel.at[0];
        scorer->report->notes.discontentment = total[0];
    }
}

static void weigh_effects(ut_scorer *scorer, ut_rows *rows, const ut_lanes *effects,
                          float *factor) {
    ut_fetcher *fetch = &scorer->fetch;
    float present_room[UT_BLOCK];
    const float *present =
        ut_column_for_rows(rows, ut_varying(scorer->goals->present), present_room).at;
    if (fetch->brain->strategy == UT_OVERALL) {
        forecast(scorer, rows, effects, factor);
        fetch->kernels->overall(present, factor, factor, rows->count);
        return;
    }
    if (scorer->report) {
        /* The report wants a forecast that the decision does not, so its failure is no veto. */
        ut_rows copy = *rows;
        forecast(scorer, &copy, effects, factor);
    }
    UT_EACH_ROW (i, rows->live)
        factor[i] = ut_lane(effects[scorer->goals->urgent[ut_agent_row(rows, i)]], i);
    fetch->kernels->urgent(present, factor, factor, rows->count);
}

/* Either strategy's factor is a share of a sum that it is part of, so it is at most 1. */
ut_lanes ut_goal_factor(ut_scorer *scorer, ut_rows *rows) {
    ut_fetcher *fetch = &scorer->fetch;
    float *factor = scorer->room->factor;
    const ut_mark mark = ut_arena_mark(fetch->arena);
    const ut_lanes *effects = fetch_effects(scorer, rows);
    const bool weighed = effects && scorer->goals && ut_any_live(fetch, rows);
    if (weighed)
        weigh_effects(scorer, rows, effects, factor);
    ut_arena_rewind(fetch->arena, mark);
    UT_EACH_ROW (i, rows->live)
        UT_ASSERT(!weighed || factor[i] <= UT_MOST_GOAL_FACTOR);
    return weighed ? ut_varying(factor) : ut_one();
}
