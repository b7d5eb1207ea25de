/* An agent's purpose. It has one from the first step of a chain until the purpose itself starts or
 * is given up, and holds the purpose's claim all that time. */
#include "base/strict.h"

#include "world/state.h"

ut_relation *ut_find_purpose(const ut_world *world, uint32_t slot) {
    return world->schedules[slot].flags & UT_AGENT_HAS_PURPOSE
               ? ut_find_kind(world, UT_RELATION_PURPOSE, slot)
               : NULL;
}

ut_activity ut_find_purpose_activity(const ut_world *world, const ut_sources *sources,
                                     ut_relation_key key, bool is_advert) {
    const ut_activity none = ut_activity_of(NULL, UT_NONE, UT_NONE);
    const uint32_t own = ut_brain_find(sources->brain, UT_NAME_ACTION, key.name);
    const ut_activity found = is_advert ? ut_find_advertised(world, sources, key.name, key.object)
                              : own == UT_NONE ? none
                                               : ut_activity_of(sources, own, key.object);
    const ut_action *action = found.sources ? found.sources->brain->actions[found.action] : NULL;
    return action && action->is_purpose && action->targeted == (key.object != UT_NONE) ? found
                                                                                       : none;
}

ut_activity ut_purpose_activity(const ut_world *world, const ut_relation *purpose) {
    return ut_find_purpose_activity(world, world->agents[purpose->key.slot].sources, purpose->key,
                                    purpose->number);
}

bool ut_is_purpose_claim(const ut_world *world, ut_relation_key claim) {
    const ut_relation *purpose = ut_find_purpose(world, claim.slot);
    return purpose && purpose->as.purpose.claim == claim.name &&
           purpose->key.object == claim.object;
}

bool ut_is_action_claim(const ut_world *world, ut_relation_key claim) {
    const ut_running *running = &world->agents[claim.slot].running;
    return running->sources && running->target == claim.object &&
           ut_running_action(running)->claim_key == claim.name;
}

void ut_take_purpose(ut_world *world, uint32_t slot, ut_activity activity, float score,
                     double committed_until) {
    const ut_action *action = activity.sources->brain->actions[activity.action];
    ut_relation *purpose = ut_relate(
        world, (ut_relation_key){UT_RELATION_PURPOSE, slot, action->key, activity.target});
    purpose->number = activity.sources->brain->offered;
    purpose->score = score;
    purpose->as.purpose.committed_until = committed_until;
    purpose->as.purpose.claim = action->claim_key;
    world->has_purposes = true;
}

void ut_drop_purpose(ut_world *world, uint32_t slot) {
    ut_relation *purpose = ut_find_purpose(world, slot);
    if (!purpose)
        return;
    ut_relation *claim = ut_find_claim(world, slot, purpose->as.purpose.claim, purpose->key.object);
    ut_unrelate(world, purpose);
    if (claim && !ut_is_action_claim(world, claim->key))
        ut_unrelate(world, claim);
}

void ut_lose_purpose(ut_world *world, uint32_t slot) {
    ut_drop_purpose(world, slot);
    world->schedules[slot].flags |= UT_AGENT_WOKEN;
}

static bool can_move(const ut_relation *purpose, ut_activity from, ut_activity to) {
    UT_ASSERT(purpose->number || from.sources); /* Only an advert can have gone. */
    return to.sources &&
           to.sources->brain->actions[to.action]->claim_key == purpose->as.purpose.claim &&
           (purpose->number || ut_targets_points(from.sources, from.action) ==
                                   ut_targets_points(to.sources, to.action));
}

void ut_move_purpose(ut_world *world, uint32_t slot, const ut_sources *to) {
    const ut_relation *purpose = ut_find_purpose(world, slot);
    if (purpose && !can_move(purpose, ut_purpose_activity(world, purpose),
                             ut_find_purpose_activity(world, to, purpose->key, purpose->number)))
        ut_lose_purpose(world, slot);
}

bool ut_show_purposes(const ut_job *job, ut_block *block) {
    const ut_world *world = job->world;
    if (!world->has_purposes || !ut_block_plans(block))
        return true;
    block->purposes = ut_take(&block->scratch->block_arena, job->count, sizeof *block->purposes);
    for (uint32_t row = 0; block->purposes && row < job->count; row++) {
        const uint32_t slot = ut_job_slot(job, row);
        const ut_relation *purpose = ut_find_purpose(world, slot);
        const ut_running *running = &world->agents[slot].running;
        block->purposes[row] =
            (ut_pursued){UT_NO_CHOICE, .holds_step = ut_mask_has(&block->committed, row)};
        if (!purpose)
            continue;
        block->purposes[row].choice = (ut_choice){
            ut_activity_number(world, job->sources->brain, ut_purpose_activity(world, purpose)),
            purpose->key.object, running->sources ? running->score : purpose->score};
        block->purposes[row].is_committed =
            !ut_expired(ut_agent_time(world, slot), purpose->as.purpose.committed_until);
    }
    return block->purposes != NULL;
}
