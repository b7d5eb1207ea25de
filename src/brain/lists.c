/* Lists of targets, each asked for at most once. */
#include "base/hash.h"
#include "brain/pass.h"

static uint32_t flaw_in(const ut_entity *entities, uint32_t count) {
    if (count > UT_MAX_TARGETS || (count > 0 && !entities))
        return UT_CODE_BAD_ANSWER;
    bool none = false;
    for (uint32_t i = 0; i < count; i++)
        none |= entities[i] == UT_NONE;
    return none ? UT_CODE_BAD_ANSWER : 0;
}

static const ut_entity *count_from(ut_arena *arena, ut_entity first, uint32_t count) {
    ut_entity *entities = ut_take(arena, count, sizeof *entities);
    for (uint32_t i = 0; entities && i < count; i++)
        entities[i] = first + i;
    return entities;
}

/* A binding may build its answer in the pass's arena. */
static ut_list ask(ut_pass *pass, ut_entity agent, ut_arena *arena) {
    const ut_sources *sources = pass->turn.sources;
    uint32_t index = pass->turn.action->list;
    const ut_targets *targets = &sources->lists[index].targets;
    ut_listing listing = {sources->brain->lists[index], agent, pass->block->scratch->context, NULL,
                          0};
    ut_list list = {targets->entities, targets->count, 0, 0};
    if (targets->list) {
        list.code = targets->list(targets->user, &listing);
        list.code = list.code ? list.code : flaw_in(listing.entities, listing.count);
        list.count = list.code ? 0 : listing.count;
        list.entities = ut_take_copy(arena, listing.entities, list.count, sizeof *list.entities);
    } else if (targets->entities) {
        list.code = flaw_in(list.entities, list.count);
    } else {
        list.entities = count_from(arena, targets->first, list.count);
    }
    pass->halted = pass->halted || ut_call_starved(pass->block->scratch);
    list.count = list.code || pass->halted ? 0 : list.count;
    return list;
}

static ut_list ask_once(ut_pass *pass, ut_memo *memo, ut_arena *arena, uint64_t key,
                        ut_entity agent) {
    ut_memo_value *entry = ut_memo_at(memo, arena, key, agent);
    if (entry && entry->pointer)
        return *(const ut_list *)entry->pointer;
    ut_list *list = ut_or_halt(pass, entry ? ut_take(arena, 1, sizeof *list) : NULL);
    if (!list)
        return (ut_list){0};
    entry->pointer = list;
    ut_mark mark = ut_arena_mark(pass->arena);
    *list = ask(pass, agent, arena);
    ut_arena_rewind(pass->arena, mark);
    return *list;
}

bool ut_shared_list(ut_pass *pass, ut_list *list) {
    ut_scratch *scratch = pass->block->scratch;
    const ut_turn *turn = &pass->turn;
    if (turn->number >= pass->brain->action_count) {
        const ut_advert *advert = &scratch->adverts[turn->number - pass->brain->action_count];
        *list = (ut_list){advert->objects, advert->count, 0, ut_address_key(advert)};
        return true;
    }
    const ut_list_binding *binding = &turn->sources->lists[turn->action->list];
    if (!binding->targets.shared)
        return false;
    *list = ask_once(pass, &scratch->memo, &scratch->call_arena, binding->key, UT_NONE);
    list->key = binding->key;
    return true;
}

static bool scan_lacks(const ut_list *list, ut_entity entity) {
    bool found = false;
    for (uint32_t i = 0; i < list->count; i++)
        found |= list->entities[i] == entity;
    return !found && !list->code;
}

ut_list ut_own_list(ut_pass *pass, uint32_t agent) {
    ut_block *block = pass->block;
    ut_workspace *work = block->work;
    const ut_turn *turn = &pass->turn;
    uint32_t index = turn->action->list, row = ut_block_row(&turn->agents, agent);
    ut_list list = block->retain || pass->brain->list_uses[index] > 1
                       ? ask_once(pass, &work->memo, &block->scratch->block_arena,
                                  turn->sources->lists[index].key, block->agents[row])
                       : ask(pass, block->agents[row], pass->arena);
    if (ut_mask_has(&turn->holding, agent)) {
        ut_mask_add(&work->listed, row);
        if (scan_lacks(&list, block->current_target[row]))
            ut_mask_add(&work->lost, row);
    }
    return list;
}

bool ut_list_lacks(ut_pass *pass, const ut_list *list, ut_entity entity) {
    enum { SHORT_LIST = 64 };
    if (list->count <= SHORT_LIST)
        return scan_lacks(list, entity);
    /* UT_NONE is a member from when the others are. */
    ut_scratch *scratch = pass->block->scratch;
    uint64_t topic = ut_hash_in(list->key, 1) | 1;
    bool known = ut_memo_has(&scratch->memo, topic, UT_NONE);
    for (uint32_t i = 0; !known && i <= list->count; i++)
        if (!ut_memo_at(&scratch->memo, &scratch->call_arena, topic,
                        i < list->count ? list->entities[i] : UT_NONE))
            return false;
    return !ut_memo_has(&scratch->memo, topic, entity);
}

void ut_fail_list(ut_pass *pass, uint32_t agent, const ut_list *list) {
    ut_fail_row(pass, &pass->turn.agents, agent, UT_FAULT_LIST,
                pass->brain->lists[pass->turn.action->list], ut_failed_value(list->code));
}
