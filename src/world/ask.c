/* What is asked about one agent apart from its decisions: an input, a report or a plan. */
#include "base/strict.h"

#include "world/state.h"

static bool read_in_job(ut_world *world, const ut_job *job, const char *group, uint32_t input,
                        ut_fault_kind rule, double *raw) {
    ut_scratch *scratch = ut_world_scratch(world);
    ut_block *block = ut_memory_ran_out(scratch) ? NULL : ut_open_job_block(job, scratch, false);
    /* A group's input is the same for any action. */
    const bool read =
        block && ut_block_number(block, 0, group ? 0 : block->current_action[0],
                                 block->current_target[0], ut_from_input(input), rule, raw);
    if (!block || ut_memory_ran_out(scratch)) {
        world->tick.result.out_of_memory = true;
    } else if (!read) {
        block->faults[0].action = group ? group : block->faults[0].action;
        block->faults[0].is_group = group != NULL;
        ut_note_fault(world, ut_job_slot(job, 0), &block->faults[0]);
    }
    if (block)
        ut_block_close(block);
    return read && !ut_memory_ran_out(scratch);
}

/* Outside a tick the list of adverts may be out of date, and only the agent's own matters. */
bool ut_read_now(ut_world *world, uint32_t slot, const char *group, uint32_t input,
                 ut_fault_kind rule, double *raw) {
    const uint32_t position = 0;
    const ut_running *running = &world->agents[slot].running;
    const ut_advert advert = {running->sources, running->action, &running->target, 1};
    ut_job job = {world,      world->agents[slot].sources,    &slot, &position,
                  .count = 1, .ignores_action = group != NULL};
    ut_scratch *scratch = ut_world_scratch(world);
    if (scratch->busy)
        return read_in_job(world, &job, group, input, rule, raw);
    const ut_phase phase = world->phase;
    world->phase = UT_PHASE_CALLBACKS;
    ut_call_begin(scratch, world->tick.context);
    job.has_own_advert = ut_runs_advert(running);
    scratch->adverts = &advert;
    scratch->advert_count = job.has_own_advert;
    const bool read = read_in_job(world, &job, group, input, rule, raw);
    scratch->adverts = NULL;
    ut_call_end(scratch);
    world->phase = phase;
    return read;
}

ut_status ut_world_read_input(ut_world *world, ut_agent agent, uint32_t input, double *raw,
                              ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    const ut_sources *sources = world->agents[agent.slot].running.sources;
    if (!sources || input >= sources->brain->declared_inputs)
        return ut_fail(error, UT_BAD_ARGUMENT, "no running action has that input");
    if (!ut_make_room(world, 1, 0))
        return ut_out_of_memory(error);
    ut_begin_stops(world);
    ut_read_now(world, agent.slot, NULL, input, UT_FAULT_VALUE, raw);
    return ut_status_of_result(world, error);
}

/* It gives the report or else the plan. */
static ut_status preview_job(const ut_job *job, ut_scratch *scratch, ut_report *report,
                             ut_plan *plan, ut_error *error) {
    ut_block *block = ut_open_for_decision(job, scratch, true);
    if (block)
        ut_block_decide(block, ut_mask_first(1));
    if (!block || ut_memory_ran_out(scratch))
        return ut_out_of_memory(error);
    if (ut_mask_any(&block->failed)) {
        scratch->fault = block->faults[0];
        return ut_fault_describe(&scratch->fault, true, error);
    }
    ut_keep_commitment(job, block, 0);
    if (report)
        return ut_block_explain(block, false, report) ? UT_OK : ut_out_of_memory(error);
    *plan = ut_block_plan(block);
    return ut_memory_ran_out(scratch) ? ut_out_of_memory(error) : UT_OK;
}

static ut_status preview(ut_world *world, ut_agent agent, void *context, ut_report *report,
                         ut_plan *plan, ut_error *error) {
    if (!ut_refresh_adverts(world))
        return ut_out_of_memory(error);
    const uint32_t position = 0;
    ut_job job = {world, world->agents[agent.slot].sources, &agent.slot, &position, .count = 1};
    ut_scratch *scratch = ut_world_scratch(world);
    world->phase = UT_PHASE_CALLBACKS;
    ut_begin_world_call(world, scratch, context);
    ut_status status = preview_job(&job, scratch, report, plan, error);
    ut_call_end(scratch);
    world->phase = UT_PHASE_IDLE;
    return status;
}

ut_status ut_world_explain(ut_world *world, ut_agent agent, void *context, ut_report *report,
                           ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    return report ? preview(world, agent, context, report, NULL, error)
                  : ut_fail(error, UT_BAD_ARGUMENT, "ut_world_explain: report must not be NULL");
}

ut_status ut_world_plan(ut_world *world, ut_agent agent, void *context, ut_plan *plan,
                        ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_agent_ready(world, agent, error));
    return plan ? preview(world, agent, context, NULL, plan, error)
                : ut_fail(error, UT_BAD_ARGUMENT, "ut_world_plan: plan must not be NULL");
}
