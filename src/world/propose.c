/* Puts agents before the scorer. A job reads the world and writes only its own turns, so jobs can
 * run in any order and at once. */
#include "base/strict.h"

#include "world/world.h"

static uint32_t slot_at(const ut_job *job, uint32_t row) {
    return job->slots[job->turns[row]];
}

static double time_since(const ut_job *job, ut_record_key key) {
    const ut_world *world = job->world;
    const ut_record *record =
        world->members[key.slot].records ? ut_records_find(&world->records, key) : NULL;
    if (!record)
        return UT_INFINITY;
    double elapsed = world->now - record->as.timer.at;
    /* A failure that has run out is as good as dropped, even if a new brain would bar it longer. */
    bool spent = key.kind == UT_RECORD_FAILED && ut_expired(elapsed, record->as.timer.span);
    return spent ? UT_INFINITY : elapsed;
}

static double since(const void *job, uint32_t row, uint64_t action) {
    return time_since(job, (ut_record_key){UT_RECORD_STOPPED, slot_at(job, row), action, UT_NONE});
}

static double since_failure(const void *job, uint32_t row, uint64_t action, ut_entity target) {
    return time_since(job, (ut_record_key){UT_RECORD_FAILED, slot_at(job, row), action, target});
}

static uint32_t holders(const void *job, uint32_t row, uint64_t claim, ut_entity target) {
    return ut_rivals(((const ut_job *)job)->world, slot_at(job, row), claim, target);
}

static double running(const void *job, uint32_t row) {
    const ut_world *world = ((const ut_job *)job)->world;
    const ut_member *member = &world->members[slot_at(job, row)];
    return member->doing ? world->now - member->started : 0;
}

static const ut_history history = {since, since_failure, holders, running};

void ut_world_call(const ut_world *world, ut_scratch *scratch, void *context) {
    ut_call_begin(scratch, context);
    scratch->adverts = world->adverts;
    scratch->advert_count = world->advert_count;
}

static bool is_committed(const ut_world *world, uint32_t slot) {
    const ut_member *member = &world->members[slot];
    double commit = ut_running(member)->commit;
    return world->agendas[slot].flags & UT_AGENT_PINNED ||
           (commit > 0 && !ut_expired(world->now - member->started, commit));
}

static bool wants_reroll(const ut_world *world, const ut_member *member) {
    return ut_expired(world->now - member->drawn_at, member->sources->brain->reroll);
}

static uint64_t draw_of(const ut_world *world, const ut_member *member) {
    uint32_t epoch = member->epoch + (wants_reroll(world, member) ? 1 : 0);
    return ut_hash_in(ut_hash_in(ut_mix(world->seed), member->id), epoch);
}

static void keep_draw(const ut_world *world, ut_member *member) {
    bool reroll = wants_reroll(world, member);
    member->epoch += reroll ? 1 : 0;
    if (reroll || !ut_is_finite(member->drawn_at))
        member->drawn_at = world->now;
}

static ut_block *open_block(const ut_job *job, ut_scratch *scratch, bool retain) {
    const ut_world *world = job->world;
    ut_entity entities[UT_BLOCK];
    for (uint32_t row = 0; row < job->count; row++)
        entities[row] = world->members[slot_at(job, row)].entity;
    ut_block *block = ut_block_open(scratch, job->sources, entities, job->count);
    if (!block)
        return NULL;
    block->history = &history;
    block->history_user = job;
    block->retain = retain;
    for (uint32_t row = 0; row < job->count; row++) {
        uint32_t slot = slot_at(job, row);
        const ut_member *member = &world->members[slot];
        if (block->draw)
            block->draw[row] = draw_of(world, member);
        if (!member->doing)
            continue;
        block->current_action[row] =
            member->doing == job->sources
                ? member->action
                : ut_activity_number(world, job->sources->brain,
                                     ut_activity_of(member->doing, member->action, member->target));
        block->current_target[row] = member->target;
        if (is_committed(world, slot))
            ut_mask_add(&block->committed, row);
    }
    return block;
}

static void propose_fault(ut_block *block, uint32_t row, ut_turn *turn) {
    turn->as.fault =
        ut_take_copy(&block->scratch->call_arena, &block->faults[row], 1, sizeof(ut_fault));
    turn->outcome = UT_TURN_FAULT;
}

static void propose_start(ut_block *block, uint32_t row, ut_turn *turn, ut_outcome outcome) {
    ut_choice choice = turn->choice;
    turn->outcome = (uint8_t)outcome;
    turn->as.duration = UT_INFINITY;
    if (choice.action != UT_NONE && ut_block_action(block, choice.action)->timed &&
        !ut_block_duration(block, row, choice.action, choice.target, &turn->as.duration))
        propose_fault(block, row, turn);
}

/* Makes the block's result say what a committed agent goes on with. */
static void carry_on(const ut_job *job, ut_block *block, uint32_t row) {
    if (block->action[row] == UT_NONE && ut_mask_has(&block->committed, row)) {
        block->action[row] = block->current_action[row];
        block->target[row] = block->current_target[row];
        block->score[row] = job->world->members[slot_at(job, row)].score;
    }
}

static inline void read_result(ut_job *job, ut_block *block, uint32_t row, ut_turn *turn) {
    if (ut_mask_has(&block->failed, row)) {
        propose_fault(block, row, turn);
        return;
    }
    carry_on(job, block, row);
    ut_choice choice = turn->choice = ut_block_choice(block, row);
    if (choice.action == block->current_action[row] &&
        choice.target == block->current_target[row]) {
        turn->outcome = UT_TURN_KEEP;
    } else if (choice.action != UT_NONE && ut_block_action(block, choice.action)->claim) {
        turn->outcome = UT_TURN_RACE;
        turn->row = (uint8_t)row;
        turn->as.job = job;
    } else {
        propose_start(block, row, turn, UT_TURN_CHANGE);
    }
}

/* Returns the rows that it has dealt with. A force whose action has gone is an ordinary turn. */
static ut_mask propose_forced(ut_world *world, const ut_job *job, ut_block *block) {
    ut_mask forced = {{0}};
    for (uint32_t row = 0; world->forcing && row < job->count; row++) {
        const ut_record *record = ut_pending_force(world, slot_at(job, row));
        if (!record)
            continue;
        ut_activity activity =
            ut_find_activity(world, job->sources, record->key.name, record->key.object);
        if (!activity.sources)
            continue;
        ut_turn *turn = &world->turns[job->turns[row]];
        turn->choice = (ut_choice){ut_activity_number(world, job->sources->brain, activity),
                                   activity.target, 0};
        turn->lost = false;
        propose_start(block, row, turn, UT_TURN_FORCE);
        ut_mask_add(&forced, row);
    }
    return forced;
}

static void trace(const ut_job *job, ut_block *block, const ut_turn *turn) {
    ut_trace *traced = job->trace;
    if (!traced)
        return;
    const ut_member *member = &job->world->members[slot_at(job, 0)];
    bool made = turn->outcome != UT_TURN_FAULT && ut_block_explain(block, true, &traced->report);
    traced->slot = made ? slot_at(job, 0) : 0;
    traced->current = ut_activity_of(member->doing, member->action, member->target);
    traced->committed = ut_mask_has(&block->committed, 0);
}

/* Returns whether any row races for a claim. */
static bool propose(ut_world *world, ut_job *job, ut_block *block) {
    ut_mask forced = propose_forced(world, job, block);
    ut_mask rows = ut_mask_without(ut_mask_first(job->count), forced);
    if (!ut_mask_any(&rows))
        return false;
    ut_block_decide(block, rows);
    if (ut_call_starved(block->scratch))
        return false;
    bool races = false;
    for (uint32_t row = 0; row < job->count; row++) {
        if (ut_mask_has(&forced, row))
            continue;
        ut_turn *turn = &world->turns[job->turns[row]];
        read_result(job, block, row, turn);
        if (turn->outcome == UT_TURN_KEEP)
            continue;
        races |= turn->outcome == UT_TURN_RACE;
        turn->lost = turn->outcome != UT_TURN_FAULT && block->current_target[row] != UT_NONE &&
                     !ut_mask_has(&block->committed, row) && ut_block_target_lost(block, row);
    }
    for (uint32_t row = 0; block->draw && row < job->count; row++)
        keep_draw(world, &world->members[slot_at(job, row)]);
    trace(job, block, &world->turns[job->turns[0]]);
    return races;
}

void ut_run_job(ut_world *world, ut_job *job, ut_scratch *scratch) {
    const ut_brain *brain = job->sources->brain;
    bool retain = job->trace || brain->claims || (brain->adverts && world->adverts_claim);
    ut_block *block = ut_call_starved(scratch) ? NULL : open_block(job, scratch, retain);
    job->done = true;
    if (block && propose(world, job, block))
        job->block = block;
    else if (block)
        ut_block_close(block);
    if (!ut_call_starved(scratch))
        return;
    for (uint32_t row = 0; row < job->count; row++)
        world->turns[job->turns[row]].outcome = UT_TURN_VOID;
    job->trace = NULL;
}

/* Whether the choice's claim is still to be had. A capacity that fails ends the race too. */
static bool try_claim(const ut_world *world, const ut_job *job, ut_turn *turn, uint32_t *capacity) {
    ut_block *block = job->block;
    ut_choice choice = turn->choice;
    double limit = 0;
    if (!ut_block_capacity(block, turn->row, choice.action, choice.target, &limit)) {
        propose_fault(block, turn->row, turn);
        return true;
    }
    uint64_t claim = ut_block_action(block, choice.action)->claim_key;
    uint32_t rivals = ut_rivals(world, slot_at(job, turn->row), claim, choice.target);
    if ((double)rivals + 1 > limit)
        return false;
    *capacity = limit < UINT32_MAX ? (uint32_t)limit : UINT32_MAX;
    propose_start(block, turn->row, turn, UT_TURN_CHANGE);
    return true;
}

void ut_settle_race(ut_world *world, uint32_t number, uint32_t *capacity) {
    ut_turn *turn = &world->turns[number];
    ut_job *job = turn->as.job;
    ut_block *block = job->block;
    if (!ut_call_starved(block->scratch) && !try_claim(world, job, turn, capacity)) {
        ut_mask row = {{0}};
        ut_mask_add(&row, turn->row);
        ut_block_decide(block, row);
        if (!ut_call_starved(block->scratch)) {
            read_result(job, block, turn->row, turn);
            trace(job, block, turn);
        }
        /* The scorer has just seen the claims as they stand, so this one is granted. */
        if (turn->outcome == UT_TURN_RACE && !ut_call_starved(block->scratch))
            try_claim(world, job, turn, capacity);
    }
    if (ut_call_starved(block->scratch) || turn->outcome == UT_TURN_RACE) {
        turn->outcome = UT_TURN_VOID;
        job->trace = NULL;
    }
}

static ut_status explain(const ut_job *job, ut_scratch *scratch, ut_report *report,
                         ut_fault *fault) {
    ut_block *block = open_block(job, scratch, true);
    if (block)
        ut_block_decide(block, ut_mask_first(1));
    if (!block || ut_call_starved(scratch))
        return UT_NO_MEMORY;
    if (ut_mask_any(&block->failed)) {
        *fault = block->faults[0];
        return UT_BAD_INPUT;
    }
    carry_on(job, block, 0);
    return ut_block_explain(block, false, report) ? UT_OK : UT_NO_MEMORY;
}

ut_status ut_world_report(ut_world *world, ut_agent agent, void *context, ut_report *report,
                          ut_fault *fault, ut_error *error) {
    ut_status status = ut_agent_ready(world, agent, error);
    if (status != UT_OK)
        return status;
    if (!report)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_world_explain: report must not be NULL");
    if (!ut_refresh_adverts(world))
        return ut_out_of_memory(error);
    const uint32_t turn = 0;
    ut_job job = {.world = world,
                  .sources = world->members[agent.slot].sources,
                  .slots = &agent.slot,
                  .turns = &turn,
                  .count = 1};
    world->phase = UT_BUSY_INSIDE;
    ut_world_call(world, world->hands[0].scratch, context);
    status = explain(&job, world->hands[0].scratch, report, fault);
    ut_call_end(world->hands[0].scratch);
    world->phase = UT_IDLE;
    if (status == UT_BAD_INPUT)
        return ut_fault_describe(fault, true, error);
    return status == UT_OK ? UT_OK : ut_out_of_memory(error);
}

ut_status ut_world_explain(ut_world *world, ut_agent agent, void *context, ut_report *report,
                           ut_error *error) {
    ut_fault fault;
    return ut_world_report(world, agent, context, report, &fault, error);
}
