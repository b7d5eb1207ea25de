/* What a report says of planning: a candidate's plan, or what stands in the way of one. */
#include "base/strict.h"

#include "score/planner.h"

/* How near to being usable a step's candidate with that verdict is. */
static int nearness_to_use(ut_verdict verdict) {
    return verdict == UT_CAPACITY || verdict == UT_RETRY ? 2 : verdict == UT_VETOED ? 1 : 0;
}

/* Why a step is unusable, as its most promising candidate has it. */
static ut_verdict find_step_verdict(ut_scorer *outer, uint32_t action) {
    ut_report_sink sink = {.brief = true};
    ut_scorer scorer;
    if (ut_open_step_scorer(&scorer, outer->fetch.block, outer)) {
        ut_scorer_set_agents(&scorer, ut_mask_first(1));
        ut_report_open(&scorer, &sink);
        ut_score_action(&scorer, action);
    }
    ut_close_step_scorer(&scorer, outer);
    ut_verdict verdict = sink.count > 0 ? sink.candidates[0].verdict : UT_VETOED;
    for (uint32_t i = 1; i < sink.count; i++)
        if (nearness_to_use(sink.candidates[i].verdict) > nearness_to_use(verdict))
            verdict = sink.candidates[i].verdict;
    return verdict == UT_MEANS ? UT_VETOED : verdict; /* Its cost has failed. */
}

typedef struct obstacle_list {
    ut_scorer *scorer;
    const ut_chain_problem *problem;
    const uint64_t *reached;
    uint64_t *seen;
    uint32_t *queue, queued; /* Of conditions. */
    ut_obstacle *items;
    uint32_t count, capacity;
} obstacle_list;

static void queue_missing(obstacle_list *list, const uint64_t *needs, const uint64_t *had) {
    UT_EACH_BIT (bit, needs, list->problem->relevant->words) {
        if (!ut_has_bit(had, bit) && !ut_has_bit(list->seen, bit)) {
            ut_set_bit(list->seen, bit, true);
            list->queue[list->queued++] = bit;
        }
    }
}

static void add_obstacle(obstacle_list *list, ut_obstacle obstacle) {
    if (ut_arena_reserve(&list->scorer->fetch.block->scratch->call_arena, (void *)&list->items,
                         &list->capacity, (size_t)list->count + 1, sizeof obstacle))
        list->items[list->count++] = obstacle;
}

static void list_givers(obstacle_list *list, uint32_t bit) {
    const ut_block *block = list->scorer->fetch.block;
    const ut_relevant *relevant = list->problem->relevant;
    const ut_condition condition = block->planner->rules->needed[bit].need->condition;
    const uint32_t before = list->count;
    for (uint32_t s = 0; s < relevant->step_count; s++) {
        const ut_chain_rule *step = relevant->steps[s];
        if (!ut_has_bit(step->adds, bit))
            continue;
        const ut_verdict verdict =
            list->problem->costs[s] == UT_UNUSABLE ? find_step_verdict(list->scorer, step->action)
            : ut_is_subset(step->needs, list->reached, relevant->words) ? UT_MEANS
                                                                        : UT_NO_PLAN;
        add_obstacle(list,
                     (ut_obstacle){condition, ut_block_action(block, step->action)->name, verdict});
        if (verdict == UT_NO_PLAN)
            queue_missing(list, step->needs, list->reached);
    }
    if (list->count == before)
        add_obstacle(list, (ut_obstacle){condition, NULL, UT_NO_PLAN});
}

/* From the purpose's needs backwards. If each of those could be reached by itself, they are all
 * that can be named. */
static void find_obstacles(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_planner *planner = fetch->block->planner;
    const ut_relevant *relevant = &ut_rows_of_purpose(planner, fetch->action_number)->relevant;
    ut_posed_problem posed;
    obstacle_list list = {.scorer = scorer, .problem = &posed.problem};
    uint64_t *reached = ut_take(fetch->arena, relevant->words, sizeof *reached);
    list.reached = reached;
    list.seen = ut_take_zeroed(fetch->arena, relevant->words, sizeof *list.seen);
    list.queue = ut_take(fetch->arena, planner->rules->needed_count, sizeof *list.queue);
    if (!reached || !list.seen || !list.queue || !ut_open_problem(&posed, fetch->block, relevant))
        return;
    ut_pose_problem(&posed, fetch->block, 0);
    ut_reach_conditions(&posed.problem, reached);
    queue_missing(&list, relevant->purpose->needs, reached);
    if (list.queued == 0)
        queue_missing(&list, relevant->purpose->needs, posed.start);
    for (uint32_t i = 0; i < list.queued && !fetch->halted; i++)
        list_givers(&list, list.queue[i]);
    scorer->report->obstacles = list.items;
    scorer->report->obstacle_count = list.count;
}

/* The search has read them already, but not for the log. */
static void log_needs(ut_fetcher *fetch) {
    const ut_conditions *conditions = fetch->action->conditions;
    for (uint32_t i = 0; i < conditions->need_count; i++) {
        ut_rows row = fetch->agents;
        float room[UT_BLOCK];
        ut_fetch_fact(fetch, &row, fetch->action_number, conditions->needs[i].key, room);
    }
}

float ut_read_for_plans(ut_scorer *scorer, const ut_rows *row) {
    const ut_notes *notes = &scorer->report->notes;
    ut_rows copy = *row;
    float cost[UT_BLOCK];
    log_needs(&scorer->fetch);
    copy.live = ut_mask_first(1);
    cost[0] = (float)ut_failed_value(0);
    if (scorer->fetch.action->is_step && (notes->has_terms || notes->verdict == UT_FALLBACK))
        ut_fetch_step_costs(&scorer->fetch, &copy, cost);
    return cost[0];
}

static bool filters_by_plan_cost(const ut_fetcher *fetch) {
    const ut_brain *brain = fetch->sources->brain;
    const ut_steps gates = fetch->action->filter;
    for (uint32_t i = 0; i < gates.count; i++)
        if (brain->inputs[brain->axes[gates.items[i].index].input].kind == UT_INPUT_PLAN_COST)
            return true;
    return false;
}

/* A `when` that comes after the search is one on its cost. */
static bool has_only_its_score(const ut_scorer *scorer, ut_verdict verdict) {
    return verdict == UT_LOST || verdict == UT_VETOED || verdict == UT_WHEN ||
           verdict == UT_FALLBACK ||
           (verdict == UT_FILTER && !scorer->is_traced && filters_by_plan_cost(&scorer->fetch));
}

void ut_report_plan(ut_scorer *scorer, ut_candidate *candidate) {
    ut_report_sink *report = scorer->report;
    const ut_chain *chain = report->notes.chain;
    if (scorer->is_step) {
        if (candidate->verdict == UT_LOST || candidate->verdict == UT_FALLBACK)
            candidate->verdict = UT_MEANS;
    } else if (chain ? chain->outcome == UT_CHAIN_FOUND : !scorer->fetch.action->is_purpose) {
        candidate->plan = ut_plan_of(scorer->fetch.block, 0, candidate->choice, chain);
    } else if (chain && has_only_its_score(scorer, candidate->verdict)) {
        candidate->verdict = chain->outcome == UT_CHAIN_IMPOSSIBLE ? UT_NO_PLAN : UT_OVER_BUDGET;
        if (candidate->verdict == UT_NO_PLAN && !report->brief && !report->obstacles)
            find_obstacles(scorer);
        candidate->obstacles = report->obstacles;
        candidate->obstacle_count = report->obstacle_count;
    }
    ut_halt_if_no_memory(&scorer->fetch);
}
