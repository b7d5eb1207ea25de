/* What a decision's line says of purposes, facts and steps. */
#include "base/strict.h"

#include "trace/line.h"

enum { COST_DIGITS = 7 };

static void put_target_place(ut_text *text, const ut_trace_line *line, ut_entity target) {
    ut_put_comma(text);
    if (target == UT_NONE)
        ut_put(text, "null");
    else
        ut_put_whole(text, ut_place_of_target(line, target) + 1);
}

/* The steps, without the purpose that ends it. */
static void put_chain(ut_text *text, const ut_trace_line *line, ut_plan plan) {
    uint32_t count = 0;
    for (uint32_t i = 0; i + 1 < plan.count; i++) {
        ut_open_item(text, "chain", &count);
        ut_put_string(text, plan.steps[i].name);
        put_target_place(text, line, plan.steps[i].target);
    }
    ut_close_items(text, count);
    if (count > 0) {
        ut_put_key(text, "cost");
        ut_put_rounded(text, plan.cost, COST_DIGITS);
    }
}

static void put_facts(ut_text *text, const ut_planning *planning) {
    ut_open_member(text, "facts", "{");
    for (uint32_t i = 0; i < planning->fact_count; i++) {
        ut_put_comma(text);
        ut_put_string(text, planning->facts[i].fact);
        ut_put(text, planning->facts[i].value ? ":true" : ":false");
    }
    ut_put(text, "}");
}

static void put_usable_steps(ut_text *text, const ut_trace_line *line, bool adverts) {
    const ut_planning *planning = line->capture->planning;
    uint32_t count = 0;
    for (uint32_t action = 0; action < planning->action_count; action++) {
        const ut_step_outcome *step = &planning->steps[action];
        if (!step->is_usable || (line->advert_numbers[action] > 0) != adverts)
            continue;
        ut_open_item(text, adverts ? "offered_steps" : "steps", &count);
        ut_put_whole(text, adverts ? line->advert_numbers[action] : action + 1);
        put_target_place(text, line, step->target);
        ut_put_comma(text);
        ut_put_rounded(text, step->cost, COST_DIGITS);
    }
    ut_close_items(text, count);
}

static void put_advert_order(ut_text *text, const ut_trace_line *line) {
    uint32_t count = 0;
    for (uint32_t action = 0; action < line->capture->planning->action_count; action++) {
        if (line->advert_numbers[action] == 0)
            continue;
        if (count++ == 0)
            ut_open_member(text, "order", "[");
        ut_put_comma(text);
        ut_put_whole(text, line->advert_numbers[action]);
    }
    if (count > 0)
        ut_put(text, "]");
}

void ut_put_planning(ut_text *text, const ut_trace_line *line) {
    const ut_planning *planning = line->capture->planning;
    ut_put_line_choice(text, &line->purpose, "purpose", "purpose_target", "purpose_advert");
    put_chain(text, line, planning->plan);
    ut_put_line_choice(text, &line->pursued, "pursued", "pursued_target", "pursued_advert");
    ut_put_flag_member(text, "pursued_committed", planning->pursued.is_committed);
    ut_put_flag_member(text, "pursued_cooling", planning->is_cooling);
    put_facts(text, planning);
    put_usable_steps(text, line, false);
    put_usable_steps(text, line, true);
    put_advert_order(text, line);
}
