/* Puts agents before the scorer. A job reads the world and writes only its own agents' proposals
 * and epochs, so jobs can run in any order and at once. */
#include "base/strict.h"

#include "world/state.h"

static const ut_agent_state *agent_at(const ut_job *job, uint32_t row) {
    return &job->world->agents[ut_job_slot(job, row)];
}

void ut_begin_world_call(const ut_world *world, ut_scratch *scratch, void *context) {
    UT_ASSERT(!scratch->busy);
    ut_call_begin(scratch, context);
    scratch->adverts = world->adverts;
    scratch->advert_count = world->advert_count;
    scratch->adverts_plan = world->adverts_plan;
}

static inline bool is_agent_committed(const ut_world *world, uint32_t slot) {
    const ut_running *running = &world->agents[slot].running;
    const ut_action *action = ut_running_action(running);
    const ut_relation *read =
        action->varies.commit == UT_NONE ? NULL : ut_find_own(world, UT_RELATION_COMMIT, slot, 0);
    const double span = read ? read->as.timer.span : action->commit;
    return world->schedules[slot].flags & UT_AGENT_RUNS_FORCED ||
           (span > 0 && !ut_expired(ut_agent_time(world, slot) - running->started, span));
}

/* The epoch of a decision that is made now. */
static uint32_t epoch_now(const ut_world *world, uint32_t slot) {
    const ut_agent_state *agent = &world->agents[slot];
    const double age = ut_agent_time(world, slot) - agent->epoch_started;
    return agent->epoch + (ut_expired(age, agent->sources->brain->reroll) ? 1 : 0);
}

/* Forced agents enter theirs too, whether or not any other in the job decides. */
static void enter_epochs(ut_world *world, const ut_job *job, const ut_block *block) {
    for (uint32_t row = 0; block->draw && row < job->count; row++) {
        ut_agent_state *agent = &world->agents[ut_job_slot(job, row)];
        uint32_t epoch = epoch_now(world, ut_job_slot(job, row));
        if (epoch != agent->epoch || !ut_is_finite(agent->epoch_started))
            agent->epoch_started = world->now;
        agent->epoch = epoch;
    }
}

static uint32_t advert_number(const ut_job *job, const ut_running *running) {
    const ut_brain *brain = job->sources->brain;
    return job->has_own_advert
               ? brain->action_count
               : ut_activity_number(job->world, brain, ut_running_activity(running));
}

ut_block *ut_open_job_block(const ut_job *job, ut_scratch *scratch, bool retain) {
    const ut_world *world = job->world;
    ut_entity entities[UT_BLOCK];
    for (uint32_t row = 0; row < job->count; row++)
        entities[row] = agent_at(job, row)->entity;
    ut_block *block = ut_block_open(scratch, job->sources, entities, job->count);
    if (!block)
        return NULL;
    block->history = &ut_world_history;
    block->history_user = job;
    block->retain |= retain;
    for (uint32_t row = 0; row < job->count; row++) {
        const uint32_t slot = ut_job_slot(job, row);
        const ut_agent_state *agent = &world->agents[slot];
        const ut_running *running = &agent->running;
        block->has_cooldown_spans |=
            world->has_spans && world->schedules[slot].flags & UT_AGENT_HAS_SPANS;
        if (block->draw)
            block->draw[row] =
                ut_hash_in(ut_hash_in(ut_mix(world->seed), agent->id), epoch_now(world, slot));
        if (block->current_group)
            block->current_group[row] = agent->group;
        if (!running->sources || job->ignores_action)
            continue;
        block->current_action[row] =
            running->sources == job->sources ? running->action : advert_number(job, running);
        block->current_target[row] = running->target;
        if (is_agent_committed(world, slot))
            ut_mask_add(&block->committed, row);
    }
    return block;
}

ut_block *ut_open_for_decision(const ut_job *job, ut_scratch *scratch, bool retain) {
    ut_block *block = ut_open_job_block(job, scratch, retain);
    return block && ut_show_purposes(job, block) ? block : NULL;
}

/* If memory has run out, the row may have no fault, and the caller drops the proposal. */
static void propose_fault(ut_block *block, uint32_t row, ut_proposal *proposal) {
    if (!ut_memory_ran_out(block->scratch))
        proposal->as.fault =
            ut_take_copy(&block->scratch->call_arena, &block->faults[row], 1, sizeof(ut_fault));
    proposal->kind = UT_PROPOSAL_FAULT;
}

static void propose_start(ut_block *block, uint32_t row, ut_proposal *proposal,
                          ut_proposal_kind kind) {
    ut_choice choice = proposal->choice;
    proposal->kind = (uint8_t)kind;
    proposal->as.times.duration = UT_INFINITY;
    if (choice.action == UT_NONE)
        return;
    const ut_action *action = ut_block_action(block, choice.action);
    if ((action->timed && !ut_block_duration(block, row, choice.action, choice.target,
                                             &proposal->as.times.duration)) ||
        (action->varies.commit != UT_NONE &&
         !ut_block_number(block, row, choice.action, choice.target,
                          ut_from_input(action->varies.commit), UT_FAULT_COMMIT,
                          &proposal->as.times.commit)))
        propose_fault(block, row, proposal);
}

static inline bool keeps_action(const ut_block *block, uint32_t row, ut_choice choice) {
    const bool only_leaves =
        choice.action == UT_NONE && block->current_group && block->current_group[row] != UT_NONE;
    return ut_is_current(block, row, choice.action, choice.target) && !only_leaves;
}

static bool changes_purpose(const ut_block *block, uint32_t row) {
    const ut_choice had = block->purposes ? block->purposes[row].choice : UT_NO_CHOICE,
                    has = ut_block_purpose(block, row);
    return had.action != has.action || had.target != has.target;
}

static inline void propose_choice(ut_job *job, ut_block *block, uint32_t row,
                                  ut_proposal *proposal) {
    if (ut_mask_has(&block->failed, row)) {
        propose_fault(block, row, proposal);
        return;
    }
    ut_keep_commitment(job, block, row);
    ut_choice choice = proposal->choice = ut_block_choice(block, row);
    const bool has_new_purpose = block->planner && changes_purpose(block, row);
    if (keeps_action(block, row, choice) && !has_new_purpose) {
        proposal->kind = UT_PROPOSAL_KEEP;
    } else if (has_new_purpose ||
               (choice.action != UT_NONE && ut_block_action(block, choice.action)->claim)) {
        proposal->kind = UT_PROPOSAL_CLAIM;
        proposal->row = (uint8_t)row;
        proposal->as.job = job;
    } else {
        propose_start(block, row, proposal, UT_PROPOSAL_CHANGE);
    }
}

/* Returns the rows that it has dealt with. An agent whose forced action has gone just decides. */
static ut_mask propose_forced(ut_world *world, const ut_job *job, ut_block *block) {
    ut_mask forced = {{0}};
    for (uint32_t row = 0; world->forcing && row < job->count; row++) {
        const ut_relation *force = ut_pending_force(world, ut_job_slot(job, row));
        if (!force)
            continue;
        ut_activity next =
            ut_find_activity(world, job->sources, force->key.name, force->key.object);
        if (!next.sources)
            continue;
        ut_proposal *proposal = &world->tick.proposals[job->positions[row]];
        *proposal = (ut_proposal){
            .choice = {ut_activity_number(world, job->sources->brain, next), next.target, 0}};
        propose_start(block, row, proposal, UT_PROPOSAL_FORCE);
        ut_mask_add(&forced, row);
    }
    return forced;
}

static void trace_decision(const ut_job *job, ut_block *block, const ut_proposal *proposal) {
    ut_capture *traced = job->traced;
    if (!traced)
        return;
    const bool made = proposal->kind != UT_PROPOSAL_FAULT && ut_capture_decision(block, traced);
    traced->slot = made ? ut_job_slot(job, 0) : 0;
    traced->current = ut_running_activity(&agent_at(job, 0)->running);
}

/* Returns whether any row needs a claim. */
static bool propose_all(ut_world *world, ut_job *job, ut_block *block) {
    ut_mask forced = propose_forced(world, job, block);
    ut_mask rows = ut_mask_without(ut_mask_first(job->count), forced);
    if (!ut_mask_any(&rows)) {
        enter_epochs(world, job, block);
        return false;
    }
    ut_block_decide(block, rows);
    if (ut_memory_ran_out(block->scratch))
        return false;
    bool claims = false;
    for (uint32_t row = 0; row < job->count; row++) {
        if (ut_mask_has(&forced, row))
            continue;
        ut_proposal *proposal = &world->tick.proposals[job->positions[row]];
        propose_choice(job, block, row, proposal);
        if (proposal->kind == UT_PROPOSAL_KEEP)
            continue;
        claims |= proposal->kind == UT_PROPOSAL_CLAIM;
        proposal->target_lost =
            proposal->kind != UT_PROPOSAL_FAULT && block->current_target[row] != UT_NONE &&
            !is_agent_committed(world, ut_job_slot(job, row)) && ut_block_target_lost(block, row);
    }
    enter_epochs(world, job, block);
    trace_decision(job, block, &world->tick.proposals[job->positions[0]]);
    return claims;
}

static void propose_no_memory(const ut_job *job, ut_proposal *proposal) {
    proposal->kind = UT_PROPOSAL_NO_MEMORY;
    if (job->traced)
        job->traced->slot = 0;
}

void ut_run_job(ut_world *world, ut_job *job, ut_scratch *scratch) {
    if (job->done)
        return;
    const ut_brain *brain = job->sources->brain;
    bool retain = job->traced || brain->claims || (brain->adverts && world->adverts_claim);
    ut_block *block =
        ut_memory_ran_out(scratch) ? NULL : ut_open_for_decision(job, scratch, retain);
    job->done = true;
    if (block && propose_all(world, job, block))
        job->block = block;
    else if (block)
        ut_block_close(block);
    for (uint32_t row = 0; ut_memory_ran_out(scratch) && row < job->count; row++)
        propose_no_memory(job, &world->tick.proposals[job->positions[row]]);
}

/* Whether a candidate's claim, if it has one, is to be had. If not, the row may have failed. A
 * purpose has its own already, but another action of that claim may have less room. */
static bool can_claim(const ut_job *job, uint32_t row, ut_choice choice, uint32_t *capacity) {
    const uint64_t claim =
        choice.action == UT_NONE ? 0 : ut_block_action(job->block, choice.action)->claim_key;
    const uint32_t slot = ut_job_slot(job, row);
    double limit = 0;
    if (!claim)
        return true;
    const ut_relation_key key = {UT_RELATION_CLAIM, slot, claim, choice.target};
    const bool is_held = ut_is_purpose_claim(job->world, key);
    const bool is_purpose = is_held && ut_find_purpose(job->world, slot)->key.name ==
                                           ut_block_action(job->block, choice.action)->key;
    if (!is_purpose && (!ut_block_capacity(job->block, row, choice.action, choice.target, &limit) ||
                        ut_rivals(job->world, slot, claim, choice.target) + 1.0 > limit))
        return false;
    if (is_purpose || (is_held && !changes_purpose(job->block, row)))
        limit = ut_find_claim(job->world, slot, claim, choice.target)->number;
    *capacity = limit < UINT32_MAX ? (uint32_t)limit : UINT32_MAX;
    return true;
}

static bool can_pursue(const ut_job *job, uint32_t row, ut_grant *grant) {
    const ut_choice purpose = grant->purpose = ut_block_purpose(job->block, row);
    if (purpose.action == UT_NONE)
        return true;
    const ut_action *action = ut_block_action(job->block, purpose.action);
    return can_claim(job, row, purpose, &grant->purpose_capacity) &&
           ut_block_number(job->block, row, purpose.action, purpose.target,
                           (ut_operand){action->commit, action->varies.commit}, UT_FAULT_COMMIT,
                           &grant->purpose_commit);
}

/* Leaves the proposal as it is if a claim has gone. */
static void try_claim(const ut_job *job, ut_proposal *proposal, ut_grant *grant) {
    ut_block *block = job->block;
    const uint32_t row = proposal->row;
    if (proposal->kind != UT_PROPOSAL_CLAIM || ut_memory_ran_out(block->scratch))
        return;
    const bool keeps = keeps_action(block, row, proposal->choice),
               changes = changes_purpose(block, row);
    if ((keeps || can_claim(job, row, proposal->choice, &grant->capacity)) &&
        (!changes || can_pursue(job, row, grant))) {
        grant->changes_purpose = changes;
        if (keeps)
            proposal->kind = UT_PROPOSAL_KEEP;
        else
            propose_start(block, row, proposal, UT_PROPOSAL_CHANGE);
    } else if (ut_mask_has(&block->failed, row)) {
        propose_fault(block, row, proposal);
    }
}

void ut_settle_claim(ut_proposal *proposal, ut_grant *grant) {
    ut_job *job = proposal->as.job;
    ut_block *block = job->block;
    try_claim(job, proposal, grant);
    if (proposal->kind == UT_PROPOSAL_CLAIM && !ut_memory_ran_out(block->scratch)) {
        ut_mask row = {{0}};
        ut_mask_add(&row, proposal->row);
        ut_block_decide(block, row);
        if (!ut_memory_ran_out(block->scratch)) {
            propose_choice(job, block, proposal->row, proposal);
            trace_decision(job, block, proposal);
        }
        /* The scorer has just seen the claims as they stand, so this one is granted. */
        try_claim(job, proposal, grant);
    }
    if (ut_memory_ran_out(block->scratch) || proposal->kind == UT_PROPOSAL_CLAIM)
        propose_no_memory(job, proposal);
}
