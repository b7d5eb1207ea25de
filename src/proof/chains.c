/*
 * No chain gets costlier as more conditions hold, more steps are usable or costs fall. So a search
 * in the best case of a box and one in its worst case bound all the others. In the best case a fact
 * that is in doubt is both true and false, and in the worst it is neither.
 */
#include "base/strict.h"

#include "proof/chains.h"

#include "base/doubles.h"
#include "chain/search.h"
#include "proof/claim.h"

enum {
    MOST_WORK = 1 << 19, /* For one first step over one box, after which the box is cut instead. */
    SEARCH_WORK = 24,
    CHAIN_WORK_IN_A_UNIT = 5
};

typedef enum step_argument { USABLE, COST, RUNNING, STEP_ARGUMENTS } step_argument;

/* What is supposed of a step whose cost varies: that the best chain takes it, or does not. */
typedef struct supposition {
    enum { UNSETTLED, TAKEN, NOT_TAKEN } use;
    double cost; /* If it is taken, to that chain and to a rival alike. */
} supposition;

/* Steps have the numbers of their rules, and the purpose's is `step_count`. */
struct ut_chains {
    ut_circuit *circuit;
    uint32_t fact_count, step_count;
    const ut_chain_rules *rules;
    ut_relevant relevant;
    bool *is_marked;

    ut_range *given; /* By argument, like `blamed`. */
    bool *blamed;
    bool has_blamed, has_result;
    ut_range result;

    uint64_t *starts[2]; /* In the worst case and in the best. */
    uint32_t running;    /* The step that is supposed to be; or UT_NONE. */
    supposition *supposed;
    uint64_t until; /* The circuit's work, at which to stop supposing. */
    uint64_t *state;
    float *costs;
};

static uint32_t argument_of(const ut_chains *chains, uint32_t step, step_argument which) {
    return chains->fact_count + STEP_ARGUMENTS * step + which;
}

static ut_range given_for(const ut_chains *chains, uint32_t step, step_argument which) {
    return chains->given[argument_of(chains, step, which)];
}

static uint32_t fact_of(const ut_chains *chains, uint32_t condition) {
    return (uint32_t)chains->rules->needed[condition].need->key - 1;
}

/* ---- Reading a cell ---- */

typedef struct number_reader {
    const double *next, *end;
    bool failed;
} number_reader;

static int32_t read_whole(number_reader *reader, double least, double most) {
    const double number = reader->next < reader->end ? *reader->next++ : UT_INFINITY;
    reader->failed |= !(number >= least && number <= most);
    return reader->failed ? 0 : (int32_t)number;
}

static const ut_keyed_condition *read_conditions(const ut_chains *chains, number_reader *reader,
                                                 uint32_t *count) {
    *count = (uint32_t)read_whole(reader, 0, chains->fact_count);
    ut_keyed_condition *list = ut_circuit_take(chains->circuit, *count, sizeof *list);
    for (uint32_t i = 0; list && i < *count; i++) {
        const int32_t fact = read_whole(reader, -(double)chains->fact_count, chains->fact_count);
        reader->failed |= fact == 0;
        list[i] = (ut_keyed_condition){{NULL, fact > 0}, (uint32_t)(fact > 0 ? fact : -fact)};
    }
    return list;
}

static ut_status read_rules(ut_chains *chains, number_reader *reader) {
    ut_arena *arena = &chains->circuit->arena;
    const uint32_t count = chains->step_count + 1;
    ut_conditions *actions = ut_take(arena, count, sizeof *actions);
    const ut_conditions **all = ut_take(arena, count, sizeof(void *));
    for (uint32_t i = 0; i < count && !arena->failed; i++) {
        chains->is_marked[i] = read_whole(reader, 0, 1);
        actions[i].needs = read_conditions(chains, reader, &actions[i].need_count);
        actions[i].gives = read_conditions(chains, reader, &actions[i].give_count);
        all[i] = &actions[i];
    }
    if (reader->failed)
        return UT_BAD_DEFINITION;
    chains->rules = arena->failed ? NULL : ut_make_rules(all, count, arena, arena);
    if (!chains->rules || !ut_find_relevant(chains->rules, &chains->rules->items[count - 1], arena,
                                            &chains->relevant))
        return UT_NO_MEMORY;
    return chains->relevant.step_count == chains->step_count ? UT_OK : UT_BAD_DEFINITION;
}

ut_status ut_chains_admit(ut_circuit *circuit, ut_circuit_cell *cell) {
    number_reader reader = {cell->numbers, cell->numbers + cell->number_count, false};
    const uint32_t facts = (uint32_t)read_whole(&reader, 0, cell->arg_count);
    const uint32_t steps = (cell->arg_count - facts) / STEP_ARGUMENTS, words = facts / 32 + 1;
    ut_chains *chains = cell->chains = ut_circuit_take(circuit, 1, sizeof *chains);
    if (!chains)
        return UT_NO_MEMORY;
    *chains = (ut_chains){.circuit = circuit, .fact_count = facts, .step_count = steps};
    chains->is_marked = ut_circuit_take(circuit, steps + 1, sizeof *chains->is_marked);
    chains->given = ut_circuit_take(circuit, cell->arg_count, sizeof *chains->given);
    chains->blamed = ut_circuit_take(circuit, cell->arg_count, sizeof *chains->blamed);
    chains->starts[0] = ut_circuit_take(circuit, words, sizeof(uint64_t));
    chains->starts[1] = ut_circuit_take(circuit, words, sizeof(uint64_t));
    chains->supposed = ut_circuit_take(circuit, steps, sizeof *chains->supposed);
    chains->state = ut_circuit_take(circuit, words, sizeof *chains->state);
    chains->costs = ut_circuit_take(circuit, steps, sizeof *chains->costs);
    return read_rules(chains, &reader);
}

/* ---- Searches. Their results are in the circuit's arena. ---- */

static const ut_chain impossible = {.outcome = UT_CHAIN_IMPOSSIBLE};
static const ut_chain unknown = {.outcome = UT_CHAIN_OVER_BUDGET};

static bool is_found(const ut_chain *chain) {
    return chain->outcome == UT_CHAIN_FOUND;
}

static void set_starts(ut_chains *chains) {
    for (uint32_t bit = 0; bit < chains->rules->needed_count; bit++) {
        const ut_range fact = chains->given[fact_of(chains, bit)];
        const bool value = chains->rules->needed[bit].need->condition.value;
        ut_set_bit(chains->starts[false], bit, value ? fact.lo > 0 : fact.hi <= 0);
        ut_set_bit(chains->starts[true], bit, value ? fact.hi > 0 : fact.lo <= 0);
    }
}

static float cost_of_step(const ut_chains *chains, uint32_t s, bool at_best) {
    const ut_range usable = given_for(chains, s, USABLE), cost = given_for(chains, s, COST);
    const supposition supposed = chains->supposed[s];
    if ((at_best ? usable.hi : usable.lo) <= 0 || (at_best && supposed.use == NOT_TAKEN))
        return UT_UNUSABLE;
    if (s == chains->running)
        return 0;
    return (float)(supposed.use == TAKEN ? supposed.cost : at_best ? cost.lo : cost.hi);
}

static const ut_chain *search_from(ut_chains *chains, const uint64_t *start, bool at_best) {
    ut_circuit *circuit = chains->circuit;
    for (uint32_t s = 0; s < chains->step_count; s++)
        chains->costs[s] = cost_of_step(chains, s, at_best);
    const bool is_running =
        chains->running != UT_NONE && chains->costs[chains->running] != UT_UNUSABLE;
    const ut_chain_problem problem = {&chains->relevant, start, chains->costs,
                                      is_running ? chains->running : UT_NONE};
    const ut_chain *chain = ut_search_chain(&problem, &circuit->arena, &circuit->spare);
    circuit->arena.failed |= !chain;
    circuit->work += SEARCH_WORK + (chain ? chain->work / CHAIN_WORK_IN_A_UNIT : 0);
    return chain ? chain : &unknown;
}

static const ut_chain *best_chain(ut_chains *chains, bool at_best) {
    return search_from(chains, chains->starts[at_best], at_best);
}

/* In the best case, of those that begin with an action. A step that changes nothing begins none. */
static const ut_chain *best_chain_by(ut_chains *chains, uint32_t first) {
    static const ut_chain no_steps = {.outcome = UT_CHAIN_FOUND};
    const ut_chain_rule *rule = &chains->rules->items[first];
    const uint32_t words = chains->rules->words;
    if (!ut_is_subset(rule->needs, chains->starts[true], words))
        return &impossible;
    if (first == chains->step_count)
        return &no_steps;
    const float cost = cost_of_step(chains, first, true);
    if (cost == UT_UNUSABLE || !ut_gains(&chains->relevant, rule, chains->starts[false], words))
        return &impossible;
    ut_take_chain_step(&chains->relevant, rule, chains->starts[true], chains->state, words);
    const ut_chain *rest = search_from(chains, chains->state, true);
    if (!is_found(rest))
        return rest;
    const ut_chain *whole = ut_prepend_step(first, cost, rest, &chains->circuit->arena);
    return whole ? whole : &unknown;
}

/* Goes through the steps that may be running, and last of all none, unless one is sure to be. Begin
 * with `*next` at 0. */
static bool suppose_running(ut_chains *chains, uint32_t *next) {
    while (*next < chains->step_count && given_for(chains, *next, RUNNING).hi <= 0)
        ++*next;
    if (*next > chains->step_count)
        return false;
    chains->running = *next < chains->step_count ? *next : UT_NONE;
    const bool is_sure = chains->running == UT_NONE || given_for(chains, *next, RUNNING).lo > 0;
    *next = is_sure ? chains->step_count + 1 : *next + 1;
    return true;
}

/* ---- What is to blame ---- */

static bool blame_if_open(ut_chains *chains, uint32_t argument) {
    const bool is_open = !ut_is_point(chains->given[argument]);
    chains->blamed[argument] |= is_open && !chains->has_blamed;
    chains->has_blamed |= is_open;
    return is_open;
}

/* Whether a chain of the best case relies on a fact or a step that is in doubt. */
static bool blame_reliance(ut_chains *chains, const ut_chain *chain) {
    const uint64_t *state = chains->starts[false];
    for (uint32_t i = 0; i <= chain->length; i++, state = chains->state) {
        const uint32_t s = i < chain->length ? chain->steps[i] : chains->step_count;
        const ut_chain_rule *rule = &chains->rules->items[s];
        UT_EACH_BIT (bit, rule->needs, chains->rules->words) {
            if (!ut_has_bit(state, bit))
                return blame_if_open(chains, fact_of(chains, bit));
        }
        if (i < chain->length && blame_if_open(chains, argument_of(chains, s, USABLE)))
            return true;
        ut_take_chain_step(&chains->relevant, rule, state, chains->state, chains->rules->words);
    }
    return false;
}

/* ---- The cost ---- */

static void suspect_costs(ut_chains *chains, const ut_chain *chain) {
    for (uint32_t i = 0; i < chain->length; i++) {
        chains->blamed[argument_of(chains, chain->steps[i], COST)] = true;
        chains->blamed[argument_of(chains, chain->steps[i], RUNNING)] = true;
    }
}

static ut_range cost_interval(ut_chains *chains, bool is_point) {
    ut_range range = {UT_HUGE, 0};
    for (uint32_t next = 0; suppose_running(chains, &next);) {
        const ut_chain *best = best_chain(chains, true);
        const bool is_exact = is_point || best->outcome == UT_CHAIN_IMPOSSIBLE;
        const ut_chain *worst = is_exact ? best : best_chain(chains, false);
        range.lo = ut_lesser(range.lo, is_found(best) ? best->cost : is_exact ? UT_HUGE : 0);
        range.hi = ut_greater(range.hi, is_found(worst) ? worst->cost : UT_HUGE);
        if (is_found(best) && !blame_reliance(chains, best))
            suspect_costs(chains, best);
    }
    chains->has_blamed = true;
    return range;
}

/* ---- The first step ---- */

static uint32_t order_in_ties(const ut_chains *chains, uint32_t s) {
    return s == chains->running ? 0 : s + 1;
}

/* Whether a rival in the worst case is better than a chain in the best. */
static bool beats_chain(const ut_chains *chains, const ut_chain *rival, const ut_chain *own) {
    double cost = 0;
    for (uint32_t i = 0; i < rival->length; i++)
        cost += cost_of_step(chains, rival->steps[i], false);
    if (cost != own->cost || rival->length != own->length)
        return cost != own->cost ? cost < own->cost : rival->length < own->length;
    for (uint32_t i = 0; i < own->length; i++)
        if (rival->steps[i] != own->steps[i])
            return order_in_ties(chains, rival->steps[i]) < order_in_ties(chains, own->steps[i]);
    return false;
}

static uint32_t times_taken(const ut_chain *chain, uint32_t step) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < chain->length; i++)
        count += chain->steps[i] == step;
    return count;
}

/* A chain that begins so, and that the rival may not beat. The least cost of a step that both take
 * suits it best, unless the rival takes that more often. Then either end of its range may. */
static const ut_chain *find_unbeaten(ut_chains *chains, uint32_t first, const ut_chain *rival,
                                     uint32_t from_step) {
    for (uint32_t s = from_step; s < chains->step_count; s++) {
        if (chains->supposed[s].use == TAKEN && times_taken(rival, s) > 1) {
            const ut_chain *own = find_unbeaten(chains, first, rival, s + 1);
            chains->supposed[s].cost = given_for(chains, s, COST).hi;
            own = own == &impossible ? find_unbeaten(chains, first, rival, s + 1) : own;
            chains->supposed[s].cost = given_for(chains, s, COST).lo;
            return own;
        }
    }
    const ut_chain *own = best_chain_by(chains, first);
    if (chains->circuit->work > chains->until)
        return &unknown;
    const bool is_beaten = is_found(rival) && is_found(own) && beats_chain(chains, rival, own);
    return is_beaten || own->outcome == UT_CHAIN_IMPOSSIBLE ? &impossible : own;
}

/* False if the best chain begins with that action nowhere in the box. A cost that varies cancels
 * between chains that share it, so this supposes in turn that the best takes such a step, and that
 * it does not. No cut could part two chains that differ only in their order. */
static bool may_begin(ut_chains *chains, uint32_t first, const ut_chain *rival) {
    const ut_chain *own = find_unbeaten(chains, first, rival, 0);
    if (!is_found(own) || blame_reliance(chains, own))
        return own != &impossible;
    for (uint32_t i = 0; i < own->length; i++) {
        const uint32_t s = own->steps[i];
        const ut_range cost = given_for(chains, s, COST);
        if (chains->supposed[s].use == UNSETTLED && !ut_is_point(cost) && s != chains->running) {
            chains->supposed[s] = (supposition){TAKEN, cost.lo};
            bool may = may_begin(chains, first, best_chain(chains, false));
            chains->supposed[s].use = NOT_TAKEN;
            may = may || may_begin(chains, first, rival);
            chains->supposed[s].use = UNSETTLED;
            return may;
        }
    }
    return true;
}

/* Whether the chain may begin with an action that is marked. If not `is_marked`, whether it may do
 * anything else. */
static bool may_lead(ut_chains *chains, bool is_marked) {
    for (uint32_t next = 0; suppose_running(chains, &next);) {
        const ut_chain *rival = best_chain(chains, false);
        for (uint32_t first = 0; first <= chains->step_count; first++) {
            chains->until = chains->circuit->work + MOST_WORK;
            if (chains->is_marked[first] == is_marked && may_begin(chains, first, rival))
                return true;
        }
        if (!is_marked && !is_found(rival))
            return true;
    }
    return false;
}

static ut_range lead_interval(ut_chains *chains) {
    if (!may_lead(chains, true))
        return (ut_range){0, 1};
    const bool is_sure = !chains->has_blamed && !may_lead(chains, false);
    return (ut_range){is_sure ? UT_TIE_THREAT : 0, UT_MOST_THREAT};
}

/* A tie that goes the right way counts as safe, since no cost parts two orders of the same steps.
 */
static double lead_at_point(ut_chains *chains) {
    suppose_running(chains, &(uint32_t){0});
    const ut_chain *best = best_chain(chains, true);
    if (!is_found(best) || best->length == 0)
        return is_found(best) && chains->is_marked[chains->step_count] ? UT_MOST_THREAT : 0;
    const bool leads = chains->is_marked[best->steps[0]];
    double other = UT_HUGE;
    for (uint32_t first = 0; first < chains->step_count && other > best->cost; first++) {
        const ut_chain *chain =
            chains->is_marked[first] == leads ? &impossible : best_chain_by(chains, first);
        other = is_found(chain) ? ut_lesser(other, chain->cost) : other;
    }
    if (other <= best->cost)
        return leads ? UT_TIE_THREAT : 0.5;
    return leads ? ut_greater(ut_lesser(other / best->cost, UT_MOST_THREAT), UT_TIE_THREAT)
                 : best->cost / other;
}

void ut_chains_set(const ut_circuit_cell *cell, uint32_t argument, ut_range range) {
    ut_range *given = &cell->chains->given[argument];
    cell->chains->has_result &= given->lo == range.lo && given->hi == range.hi;
    *given = range;
}

ut_range ut_chains_interval(const ut_circuit_cell *cell) {
    ut_chains *chains = cell->chains;
    if (chains->has_result)
        return chains->result;
    const ut_mark mark = ut_arena_mark(&chains->circuit->arena);
    bool is_point = true;
    for (uint32_t i = 0; i < cell->arg_count; i++) {
        is_point = is_point && ut_is_point(chains->given[i]);
        chains->blamed[i] = false;
    }
    chains->has_blamed = false;
    set_starts(chains);
    if (cell->operation == UT_CELL_COST)
        chains->result = cost_interval(chains, is_point);
    else if (is_point)
        chains->result.lo = chains->result.hi = lead_at_point(chains);
    else
        chains->result = lead_interval(chains);
    chains->has_result = true;
    ut_arena_rewind(&chains->circuit->arena, mark);
    return chains->result;
}

bool ut_chains_blame(const ut_circuit_cell *cell, uint32_t argument) {
    return cell->chains->blamed[argument] || !cell->chains->has_blamed;
}
