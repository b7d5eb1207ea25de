/*
 * A target of a shared list is closed to an action once a stage has dropped it for a reason that is
 * the target's own: its claim is full, or it fails a gate that depends on nothing else. The agents
 * that come after pass over it. Otherwise each would search the whole list when few are left.
 *
 * This only saves work. The stages still judge each target that is open, so opening one is always
 * safe. Nothing closes a target behind a step that could ask or fail for an agent, since what is
 * asked would then depend on who came first.
 */
#include "base/hash.h"
#include "fetch/private.h"

/* A shorter list costs less to go through than to keep track of. */
enum { SHORTEST_TRACKED = 32 };

struct ut_tracked_targets {
    ut_closed_places closed;
    uint64_t *have_room; /* A bit for each place whose claim was not full when it was last asked. */
};

/* The call's memo has these by target: the places of which something is known from its claims. */
#define CLAIMED_PLACES UINT64_C(0xC1A1C1A1C1A1C1A1)

typedef struct claimed_place {
    struct claimed_place *next;
    ut_tracked_targets *tracked;
    uint32_t place;
} claimed_place;

/* Whether a target that is full is so for every agent. */
static bool has_claims(const ut_fetcher *fetch) {
    const uint32_t capacity = fetch->action->capacity.input;
    return fetch->action->claim && fetch->block->history &&
           (capacity == UT_NONE || !(fetch->sources->brain->inputs[capacity].of & UT_OF_AGENT));
}

static uint64_t hash_capacity(uint64_t rule, const ut_fetcher *fetch) {
    const ut_operand capacity = fetch->action->capacity;
    rule = ut_hash_in(rule, fetch->action->claim_key);
    if (ut_is_constant(capacity))
        return ut_hash_in(rule, ut_bits_of(capacity.value));
    rule = ut_hash_in(rule, fetch->sources->inputs[capacity.input].key);
    return ut_hash_in(rule, fetch->closing.gates == fetch->action->filter.count);
}

/* Whether a gate can neither ask nor fail. A search has already measured distances. */
static bool is_unnoticed(ut_fetcher *fetch, const ut_step *gate) {
    double raw;
    if (gate->source != UT_FROM_AGENT)
        return gate->source == UT_FROM_DISTANCE && ut_searches(fetch->action);
    return fetch->sources->brain->inputs[gate->input].of == UT_OF_CONTEXT
               ? ut_peek_one(fetch, gate->input, NULL, &raw)
               : ut_peek_axis(fetch, gate->index) != NULL;
}

/* Sets `closing`, and returns a hash of what it goes by, or 0 if that is nothing. So actions of any
 * brains that close the same targets keep track of them together. */
static uint64_t find_closing_rule(ut_fetcher *fetch) {
    const ut_action *action = fetch->action;
    uint64_t rule = 0;
    uint32_t gates = 0;
    for (; gates < action->filter.count; gates++) {
        const ut_step *gate = &action->filter.items[gates];
        if (gate->source == UT_FROM_TARGET) {
            rule = ut_hash_in(rule, fetch->sources->inputs[gate->input].key);
            rule = ut_hash_in(ut_hash_in(rule, ut_bits_of(gate->lo)), ut_bits_of(gate->scale));
        } else if (!is_unnoticed(fetch, gate)) {
            break;
        }
    }
    fetch->closing.gates = gates;
    return has_claims(fetch) ? hash_capacity(rule, fetch) : rule;
}

void ut_track_closed_targets(ut_fetcher *fetch) {
    const uint64_t rule = fetch->list.count < SHORTEST_TRACKED ? 0 : find_closing_rule(fetch);
    if (rule == 0)
        return;
    ut_arena *arena = &fetch->block->scratch->call_arena;
    const uint64_t list =
        ut_searches(fetch->action) ? ut_tree_key(fetch, &fetch->list) : fetch->list.key;
    ut_memo_value *entry = ut_memo_at(&fetch->block->scratch->memo, arena, rule | 1, list);
    if (entry && !entry->pointer) {
        const uint32_t words = fetch->list.count / 64 + 1;
        uint64_t *bits = ut_take_zeroed(arena, words, 2 * sizeof *bits);
        if (bits)
            entry->pointer =
                ut_take_copy(arena, &(ut_tracked_targets){{.places = bits}, bits + words}, 1,
                             sizeof(ut_tracked_targets));
    }
    fetch->closing.targets = ut_or_halt(fetch, entry ? entry->pointer : NULL);
}

ut_closed_places *ut_closed_places_of(const ut_fetcher *fetch) {
    return fetch->closing.targets ? &fetch->closing.targets->closed : NULL;
}

void ut_close_filtered(ut_fetcher *fetch, const ut_rows *rows, ut_mask dropped, uint32_t gate) {
    if (!fetch->closing.targets || gate >= fetch->closing.gates ||
        fetch->action->filter.items[gate].source != UT_FROM_TARGET)
        return;
    /* An agent that has failed loses all its rows, whatever their targets are like. */
    UT_EACH_ROW (i, dropped)
        if (ut_mask_has(&fetch->eligible.live, rows->from[i]))
            ut_set_closed(ut_closed_places_of(fetch), rows->places[i], true);
    ut_halt_if_no_memory(fetch);
}

ut_mask ut_rows_that_may_be_full(const ut_fetcher *fetch, const ut_rows *rows, ut_mask among) {
    if (!fetch->closing.targets || !has_claims(fetch))
        return among;
    const uint64_t *have_room = fetch->closing.targets->have_room;
    ut_mask doubtful = UT_NO_ROWS;
    UT_EACH_ROW (i, among)
        if (!ut_has_bit(have_room, rows->places[i]))
            ut_mask_add(&doubtful, i);
    return doubtful;
}

static void note_claim(ut_fetcher *fetch, ut_entity target, uint32_t place, bool is_full) {
    ut_tracked_targets *tracked = fetch->closing.targets;
    ut_scratch *scratch = fetch->block->scratch;
    if (ut_has_bit(tracked->closed.places, place) || ut_has_bit(tracked->have_room, place))
        return;
    ut_memo_value *entry = ut_memo_at(&scratch->memo, &scratch->call_arena, CLAIMED_PLACES, target);
    claimed_place *noted = entry ? ut_take(&scratch->call_arena, 1, sizeof *noted) : NULL;
    if (!noted)
        return;
    *noted = (claimed_place){entry->pointer, tracked, place};
    entry->pointer = noted;
    if (is_full)
        ut_set_closed(&tracked->closed, place, true);
    else
        ut_set_bit(tracked->have_room, place, true);
}

void ut_close_full(ut_fetcher *fetch, const ut_rows *rows, ut_mask asked, ut_mask full,
                   uint32_t gates) {
    if (!fetch->closing.targets || !has_claims(fetch) || gates > fetch->closing.gates)
        return;
    UT_EACH_ROW (i, asked)
        note_claim(fetch, rows->targets[i], rows->places[i], ut_mask_has(&full, i));
    ut_halt_if_no_memory(fetch);
}

void ut_forget_claims(ut_scratch *scratch, ut_entity target) {
    if (!ut_memo_has(&scratch->memo, CLAIMED_PLACES, target))
        return;
    ut_memo_value *entry = &ut_memo_slot(&scratch->memo, CLAIMED_PLACES, target)->value;
    for (const claimed_place *noted = entry->pointer; noted; noted = noted->next) {
        ut_set_closed(&noted->tracked->closed, noted->place, false);
        ut_set_bit(noted->tracked->have_room, noted->place, false);
    }
    entry->pointer = NULL;
}

void ut_reopen_held_targets(ut_fetcher *fetch, uint32_t agent) {
    const ut_block *block = fetch->block;
    const uint32_t row = ut_block_row(&fetch->eligible, agent);
    if (!fetch->closing.targets || !has_claims(fetch))
        return;
    for (ut_link held = {.kind = UT_LINK_CLAIM};
         block->history->next_link(block->history_user, row, &held);)
        ut_forget_claims(block->scratch, held.target);
}

const uint32_t *ut_open_places(ut_fetcher *fetch, uint32_t *count) {
    const ut_closed_places *closed = ut_closed_places_of(fetch);
    const uint32_t open = fetch->list.count - closed->count;
    uint32_t *places = ut_or_halt(fetch, ut_take(fetch->arena, open, sizeof *places)), found = 0;
    for (uint32_t word = 0; places && found < open; word++)
        for (uint64_t bits = ~closed->places[word]; bits && found < open; bits &= bits - 1)
            places[found++] = word * 64 + ut_lowest_bit(bits);
    *count = found;
    return places;
}
