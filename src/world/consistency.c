/* Checks a whole idle world against itself, in time linear in its agents and relations. */
#include "base/strict.h"

#include "world/state.h"

#ifdef UT_ASSERTIONS

typedef struct relation_counts {
    uint32_t of[UT_RELATION_OBJECT + 1];
} relation_counts;

static relation_counts count_ring(const ut_world *world, uint32_t slot, uint32_t first) {
    relation_counts counts = {{0}};
    UT_EACH_RELATION (each, ut_relations_owned(&world->relations, first)) {
        UT_ASSERT(each->key.slot == slot &&
                  ut_relations_find(&world->relations, each->key) == each);
        UT_ASSERT(each->key.object == UT_NONE || ut_world_refers_to(world, each->key.object));
        counts.of[each->key.kind]++;
    }
    return counts;
}

static void assert_action_consistent(const ut_world *world, uint32_t slot) {
    const ut_running *running = &world->agents[slot].running;
    const ut_action *action = ut_running_action(running);
    ut_activity advert =
        ut_find_advertised(world, world->agents[slot].sources, action->key, running->target);
    ut_relation_key target = {UT_RELATION_TARGET, slot, 0, running->target};
    UT_ASSERT(running->sources ==
              (ut_runs_advert(running) ? advert.sources : world->agents[slot].sources));
    UT_ASSERT(world->agents[slot].group == action->group);
    UT_ASSERT(running->target == UT_NONE || ut_relations_find(&world->relations, target));
    UT_ASSERT(!action->claim || ut_find_claim(world, slot, action->claim_key, running->target));
}

/* Returns how many claims it has. */
static uint32_t assert_purpose_consistent(const ut_world *world, uint32_t slot) {
    const ut_relation *purpose = ut_find_purpose(world, slot);
    if (!purpose)
        return 0;
    const ut_activity activity = ut_purpose_activity(world, purpose);
    const uint64_t claim = purpose->as.purpose.claim;
    UT_ASSERT(activity.sources &&
              activity.sources->brain->actions[activity.action]->claim_key == claim);
    UT_ASSERT(!claim || ut_find_claim(world, slot, claim, activity.target));
    return claim != 0;
}

/* Returns how many claims it holds. */
static uint32_t assert_agent_consistent(const ut_world *world, uint32_t slot) {
    const ut_agent_state *agent = &world->agents[slot];
    const ut_schedule *schedule = &world->schedules[slot];
    const relation_counts counts = count_ring(world, slot, agent->relations);
    UT_ASSERT(ut_is_removed(world, slot)
                  ? !agent->running.sources && !agent->relations && agent->group == UT_NONE
                  : ut_slot_of(world, agent->entity) == slot);
    UT_ASSERT(ut_is_removed(world, slot) ||
              (world->agents[agent->next_alike].previous_alike == slot &&
               world->agents[agent->next_alike].sources == agent->sources &&
               ut_world_next_of_brain(world, agent->sources, 0)));
    UT_ASSERT(counts.of[UT_RELATION_FORCED] == !!(schedule->flags & UT_AGENT_FORCE_PENDING));
    UT_ASSERT(counts.of[UT_RELATION_FORCED] == 0 || world->forcing || ut_is_paused(world, slot));
    UT_ASSERT(counts.of[UT_RELATION_PAUSED] == ut_is_paused(world, slot));
    UT_ASSERT(!ut_is_paused(world, slot) ||
              (schedule->next_update == UT_INFINITY && !(schedule->flags & UT_AGENT_QUEUED)));
    UT_ASSERT(counts.of[UT_RELATION_TARGET] == (agent->running.target != UT_NONE));
    UT_ASSERT(counts.of[UT_RELATION_PURPOSE] == !!(schedule->flags & UT_AGENT_HAS_PURPOSE));
    const uint32_t purpose_claims = assert_purpose_consistent(world, slot);
    if (agent->running.sources)
        assert_action_consistent(world, slot);
    else
        UT_ASSERT(counts.of[UT_RELATION_CLAIM] + counts.of[UT_RELATION_COMMIT] == purpose_claims &&
                  schedule->next_update == UT_INFINITY &&
                  !(schedule->flags & UT_AGENT_RUNS_FORCED));
    return counts.of[UT_RELATION_CLAIM];
}

/* This takes much longer than a tick in which few decide, so large worlds are spared. */
void ut_assert_consistent(const ut_world *world) {
    if (world->order_count + world->relations.index.count > 4096)
        return;
    uint32_t removed = 0, flagged = 0, queued = 0, claims = 0, holders = 0;
    for (uint32_t i = 0; i < world->order_count; i++) {
        const ut_schedule *schedule = &world->schedules[world->order[i]];
        UT_ASSERT(schedule->place == i);
        removed += ut_is_removed(world, world->order[i]);
        flagged += (schedule->flags & UT_AGENT_QUEUED) != 0;
        claims += assert_agent_consistent(world, world->order[i]);
    }
    for (uint32_t i = 0; i < world->queue_count; i++) {
        UT_ASSERT(world->schedules[world->queue[i]].flags & (UT_AGENT_QUEUED | UT_AGENT_REMOVED));
        queued += !ut_is_removed(world, world->queue[i]);
    }
    for (uint32_t i = 0; i < world->relations.index.capacity; i++) {
        uint32_t item = world->relations.index.entries[i].item;
        if (item && world->relations.items[item].key.kind == UT_RELATION_HOLDERS)
            holders += world->relations.items[item].number;
    }
    count_ring(world, 0, world->advert_ring);
    UT_ASSERT(removed == world->removed_count);
    UT_ASSERT(world->by_entity.count == world->order_count - removed);
    UT_ASSERT(queued == flagged && holders == claims);
}

#endif
