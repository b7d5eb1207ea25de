/* The queue of events that a host reads. */
#include "world/state.h"

const char *ut_reason_name(ut_reason reason) {
    static const char *const names[] = {"done",        "failed",    "replaced", "invalid",
                                        "target_lost", "cancelled", "removed",  "error"};
    return (unsigned)reason < sizeof names / sizeof *names ? names[reason] : NULL;
}

void ut_queue_event(ut_world *world, uint32_t slot, ut_event_type type, ut_reason reason) {
    UT_ASSERT(world->event_count < world->event_capacity);
    const ut_running *running = &world->agents[slot].running;
    const ut_sources *sources = type == UT_FAULT ? NULL : running->sources;
    world->events[world->event_count++] = (ut_queued_event){
        sources, slot, running->action, running->target, (uint8_t)type, (uint8_t)reason};
}

void ut_queue_group_event(ut_world *world, uint32_t slot, ut_event_type type, uint32_t group,
                          ut_reason reason) {
    UT_ASSERT(world->event_count < world->event_capacity);
    world->events[world->event_count++] = (ut_queued_event){
        world->agents[slot].sources, slot, group, UT_NONE, (uint8_t)type, (uint8_t)reason};
}

static ut_activity activity_of_event(const ut_queued_event *event) {
    if (event->type != UT_ENTER && event->type != UT_LEAVE)
        return ut_activity_of(event->sources, event->action, event->target);
    return (ut_activity){event->sources->brain->groups[event->action].name, event->sources,
                         event->action, UT_NONE};
}

uint32_t ut_world_events(ut_world *world, ut_event *events, uint32_t capacity) {
    uint32_t count = 0;
    if (!world || !events || world->phase != UT_PHASE_IDLE)
        return 0;
    while (count < capacity && world->events_read < world->event_count) {
        const ut_queued_event *event = &world->events[world->events_read++];
        const ut_agent_state *agent = &world->agents[event->slot];
        events[count++] = (ut_event){(ut_event_type)event->type, (ut_reason)event->reason,
                                     (ut_agent){event->slot, agent->generation}, agent->entity,
                                     activity_of_event(event)};
    }
    if (world->events_read < world->event_count)
        return count;
    world->events_read = world->event_count = 0;
    /* A host that removes agents after it reads events has some unread as every tick starts. */
    if (world->removed_count > world->order_count / 8)
        ut_reclaim_slots(world);
    return count;
}
