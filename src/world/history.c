/* What a world tells the scorer of a job's agents: their timers and their claims. */
#include "base/strict.h"

#include "world/state.h"

static double time_since(const ut_job *job, ut_relation_key key) {
    const ut_world *world = job->world;
    const ut_relation *relation =
        world->agents[key.slot].relations ? ut_relations_find(&world->relations, key) : NULL;
    if (!relation || ut_is_spent(world, relation))
        return UT_INFINITY;
    return ut_timer_age(world, relation);
}

static double history_since(const void *job, uint32_t row, uint64_t action) {
    ut_relation_key key = {UT_RELATION_STOPPED, ut_job_slot(job, row), action, UT_NONE};
    return time_since(job, key);
}

static double history_failure(const void *job, uint32_t row, uint64_t action, ut_entity target) {
    ut_relation_key key = {UT_RELATION_FAILED, ut_job_slot(job, row), action, target};
    return time_since(job, key);
}

static uint32_t history_holders(const void *job, uint64_t claim, ut_entity target) {
    return ut_relations_holders(&((const ut_job *)job)->world->relations, claim, target);
}

static uint32_t history_rivals(const void *job, uint32_t row, uint64_t claim, ut_entity target) {
    return ut_rivals(((const ut_job *)job)->world, ut_job_slot(job, row), claim, target);
}

static bool history_next_link(const void *job, uint32_t row, ut_link *link) {
    const ut_relation_kind kind =
        link->kind == UT_LINK_CLAIM ? UT_RELATION_CLAIM : UT_RELATION_FAILED;
    const ut_world *world = ((const ut_job *)job)->world;
    ut_cursor cursor = ut_agent_relations(world, ut_job_slot(job, row));
    if (link->cursor) {
        cursor.next = link->cursor;
        ut_next_relation(&cursor);
    }
    while ((link->cursor = cursor.next) != 0) {
        const ut_relation *relation = ut_next_relation(&cursor);
        if (relation->key.kind != kind || ut_is_spent(world, relation))
            continue;
        link->name = relation->key.name;
        link->target = relation->key.object;
        link->age = kind == UT_RELATION_FAILED ? ut_timer_age(world, relation) : 0;
        return true;
    }
    return false;
}

static double history_running(const void *job, uint32_t row) {
    const ut_world *world = ((const ut_job *)job)->world;
    const uint32_t slot = ut_job_slot(job, row);
    const ut_running *running = &world->agents[slot].running;
    return running->sources ? ut_agent_time(world, slot) - running->started : 0;
}

static bool history_cooling(const void *job, uint32_t row, uint64_t name, double span) {
    return ut_cooldown_left(((const ut_job *)job)->world, ut_job_slot(job, row), name, span) > 0;
}

const ut_history ut_world_history = {history_since,  history_failure,   history_holders,
                                     history_rivals, history_next_link, history_running,
                                     history_cooling};
