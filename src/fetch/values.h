/*
 * Asking the host about targets, for any layout of rows. Nothing is asked twice in a call, so a
 * block can be decided one way and then explained or decided again another.
 *
 * Once memory has run out, values are 0 and lists are empty.
 */
#ifndef UT_FETCH_VALUES_H
#define UT_FETCH_VALUES_H

#include "fetch/block.h"

typedef struct ut_list {
    const ut_entity *entities;
    uint32_t count;
    uint32_t code; /* Why it failed, or 0. */
    uint64_t key;  /* The topic of what the call keeps about it; 0 if it is one agent's. */
} ut_list;

/* What a block has fetched. */
struct ut_block_cache {
    ut_mark mark;
    uint32_t width; /* The block's count, padded. */
    double *raw;    /* raw[column * width + row]. */
    ut_mask *have;  /* By column. */
    bool preloaded, columns_shared;
    bool consecutive;              /* Its agents count up by one. */
    ut_memo memo;                  /* Pair inputs, and adverts' agent inputs. */
    ut_memo *links[UT_LINK_KINDS]; /* By name and target, who has such a link; or NULL. */
    ut_list **lists;               /* By list: agents' own that may be needed again; or NULL. */
    ut_mask listed, lost; /* Whose current action has had its own list, and missed its target. */
};

/* Up to UT_BLOCK targets' values, or one of the context if `targets` is NULL. */
void ut_fetch_targets(ut_scratch *scratch, const ut_binding *binding, const char *name,
                      const ut_entity *targets, uint32_t count, double *values);

/* An input of the target or of the pair, for up to UT_BLOCK targets. `rows` has the agent of each,
 * as a row of the block. */
void ut_fetch_pairs(const ut_block *block, const ut_sources *sources, uint32_t input,
                    const uint8_t *rows, const ut_entity *targets, uint32_t count, double *values);

/* Whether all those values could be read without asking. */
static inline bool ut_peek_targets(const ut_block *block, const ut_binding *binding,
                                   const ut_entity *targets, uint32_t count, double *values) {
    return binding->peek &&
           binding->peek(binding->user, block->scratch->context, targets, count, values);
}

/* A list that all agents share. */
void ut_fetch_shared_list(ut_scratch *scratch, const ut_sources *sources, uint32_t index,
                          ut_list *list);

/* Whether such a list lacks an entity. */
bool ut_list_lacks(ut_scratch *scratch, const ut_list *list, ut_entity entity);

/* Asks for one agent's list, and puts its entities in an arena. */
void ut_ask_own_list(const ut_block *block, uint32_t row, uint32_t index, ut_arena *arena,
                     ut_list *list);

/* The list that an input of those sources counts, for one agent. */
ut_list ut_fetch_counted_list(const ut_block *block, const ut_sources *sources, uint32_t index,
                              uint32_t row);

/* An input of one agent that the host gives. */
double ut_fetch_agent_value(const ut_block *block, const ut_sources *sources, uint32_t input,
                            uint32_t row);

/* The agents' answers for a list, by row, if they may be needed again; else NULL, as when memory
 * runs out. One with neither entities nor a code has not been asked for. */
static inline ut_list *ut_kept_lists(const ut_block *block, uint32_t index) {
    ut_arena *arena = &block->scratch->block_arena;
    ut_block_cache *cache = block->cache;
    if (!block->retain && block->sources->brain->list_uses[index] == 1)
        return NULL;
    if (!cache->lists)
        cache->lists = ut_take_zeroed(arena, block->sources->brain->list_count, sizeof(void *));
    if (cache->lists && !cache->lists[index])
        cache->lists[index] = ut_take_zeroed(arena, block->count, sizeof(ut_list));
    return cache->lists ? cache->lists[index] : NULL;
}

/* Notes whether the current target is in its action's list. */
void ut_note_listed(const ut_block *block, uint32_t row, const ut_list *list);

/* One agent's list for one of its brain's actions. `kept` is from ut_kept_lists; if it is NULL the
 * list is in `room`, and its entities are in the scratch's `scoring_arena`. */
static inline const ut_list *ut_fetch_own_list(const ut_block *block, uint32_t row, uint32_t action,
                                               ut_list *kept, ut_list *room) {
    ut_scratch *scratch = block->scratch;
    ut_list *list = kept ? &kept[row] : room;
    if (!kept || !(list->entities || list->code))
        ut_ask_own_list(block, row, block->sources->brain->actions[action]->list,
                        kept ? &scratch->block_arena : &scratch->scoring_arena, list);
    if (block->history && block->current_action[row] == action)
        ut_note_listed(block, row, list);
    return list;
}

/* The value of an input that is a coordinate, as distances take it. Past the limit it fails, but an
 * infinite one is infinitely far from everything. A target's then becomes a number, so that a tree
 * can hold it, whose square is still infinite in single precision. */
static inline double ut_checked_coordinate(const ut_brain *brain, uint32_t input, double value) {
    if (ut_is_within_limit(value) || ut_is_nan(value))
        return value;
    if (ut_is_finite(value))
        return ut_failed_value(UT_CODE_FAR + input - brain->declared_inputs);
    return brain->inputs[input].of == UT_OF_AGENT ? value : value < 0 ? -UT_HUGE : UT_HUGE;
}

/* The same for a column. It returns that if all are within the limit, which it finds out in
 * vectors, and else `room`, which may be the same. */
static inline const double *ut_checked_coordinates(const ut_brain *brain, uint32_t input,
                                                   const double *column, uint32_t count,
                                                   double *room) {
    uint64_t margins = 0;
    for (size_t i = 0; i < count; i++)
        margins |= ut_bits_of(UT_MAX_NUMBER) - (ut_bits_of(column[i]) & INT64_MAX);
    for (size_t i = 0; margins >> 63 && i < count; i++)
        room[i] = ut_checked_coordinate(brain, input, column[i]);
    return margins >> 63 ? room : column;
}

/* The failure of an agent's coordinate, else of its target's, else `otherwise`. Arithmetic need not
 * keep the code that a NaN carries. */
static inline double ut_first_failure(double own, double other, double otherwise) {
    return ut_is_nan(own) ? own : ut_is_nan(other) ? other : otherwise;
}

/* What a distance's failure is blamed on: a coordinate that is too far out, or that lacks a column,
 * as that is what the host must bind; and else `name`. */
const char *ut_distance_culprit(const ut_sources *sources, ut_entity agent, ut_entity target,
                                const char *name, double failure);

#endif
