/* The slots of a C game's brain, as lua/utility/files/trace/slots.lua finds those of a plan. */
#include "base/strict.h"

#include "trace/definition.h"

#include "base/hash.h"
#include "base/sort.h"
#include "define/groups.h"

typedef struct slot_finder {
    const ut_brain *brain;
    const ut_brain_def *def;
    ut_arena *arena;
    ut_slot *slots;
    uint32_t count, capacity;
    ut_memo known;
    uint32_t action; /* In hand, as the layout numbers it. */
    bool targeted, is_any_advert;
} slot_finder;

static void add_slot(slot_finder *f, ut_slot slot) {
    const uint32_t number = ut_memo_number(&f->known, f->arena, 1 + (uint64_t)slot.per_target,
                                           (uint64_t)slot.input << 32 | slot.action);
    if (number > f->count &&
        ut_arena_reserve(f->arena, (void *)&f->slots, &f->capacity, number, sizeof slot))
        f->slots[f->count++] = slot;
}

static void use_input(slot_finder *f, uint32_t index) {
    if (index == UT_NONE || f->brain->inputs[index].kind == UT_INPUT_PLAN_COST)
        return;
    const ut_brain_input *input = &f->brain->inputs[index];
    const bool asks_action = ut_asks_action(input);
    if (!asks_action || !f->is_any_advert)
        add_slot(f, (ut_slot){index, asks_action ? f->action : UT_NONE,
                              ut_is_per_target(input) && f->targeted});
}

static void use_with_range(slot_finder *f, uint32_t index, const ut_term_def *term) {
    const bool own = term && term->own_range;
    use_input(f, index);
    use_input(f, own ? term->lo.input : f->def->inputs[index].lo.input);
    use_input(f, own ? term->hi.input : f->def->inputs[index].hi.input);
}

static void use_terms(slot_finder *f, const ut_term_def *terms, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (ut_is_leaf(&terms[i]))
            use_with_range(f, terms[i].input, &terms[i]);
        use_terms(f, terms[i].terms, terms[i].term_count);
    }
}

static void use_travel(slot_finder *f) {
    if (f->targeted)
        use_input(f, f->def->travel == UT_NONE ? f->def->speed.input : f->def->travel);
}

static void use_goals(slot_finder *f, const ut_action_def *action) {
    const ut_brain_def *def = f->def;
    const uint32_t goals = def->offered ? 0 : def->goal_count;
    for (uint32_t i = 0; i < goals; i++) {
        use_input(f, def->goals[i].input);
        use_input(f, def->goals[i].rate.input);
    }
    use_input(f, action->duration.input);
    for (uint32_t i = 0; i < action->effect_count; i++)
        use_input(f, action->effects[i].amount.input);
    if (goals > 0)
        use_travel(f);
}

static void use_time_of_step(slot_finder *f, const ut_action_def *action) {
    if (action->give_count == 0)
        return;
    if (!action->has_cost)
        use_input(f, action->duration.input);
    if (!f->def->offered)
        use_travel(f);
}

static void use_numbers(slot_finder *f, const ut_action_def *declared,
                        const ut_action_def *action) {
    const ut_action_def *nesting[UT_DEEPEST_NESTING];
    const uint32_t length = ut_nesting_of(declared, nesting);
    const bool has_cutoff = action->cutoff >= 0 || ut_refers(action->cutoff_input);
    for (uint32_t i = 0; i < length; i++)
        use_input(f, nesting[i]->weight.input);
    use_input(f, ut_referred(action->rank_input));
    use_input(f, ut_referred(has_cutoff ? action->cutoff_input : f->def->cutoff_input));
    for (uint32_t i = 0; i < length; i++)
        use_input(f, ut_referred(nesting[i]->momentum_input));
    if (action->momentum < 0 && !ut_refers(action->momentum_input))
        use_input(f, ut_referred(f->def->momentum_input));
}

static void use_action(slot_finder *f, const ut_action_def *declared) {
    const ut_action_def flat = ut_flat_action(declared, f->arena), *action = &flat;
    f->targeted = action->targets || f->def->offered;
    for (uint32_t i = 0; i < action->when_count; i++)
        use_with_range(f, action->when[i], NULL);
    for (uint32_t i = 0; i < action->filter_count; i++)
        use_with_range(f, action->filter[i], NULL);
    if (action->fallback) {
        use_input(f, ut_referred(action->rank_input)); /* For a commitment to it. */
    } else {
        use_terms(f, action->terms, action->term_count);
        use_numbers(f, declared, action);
    }
    if (!action->fallback && (f->def->goal_count > 0 || f->def->offered))
        use_goals(f, action);
    use_time_of_step(f, action);
    use_input(f, ut_referred(action->within_input));
    use_input(f, action->has_cost ? action->cost.input : UT_NONE);
}

static bool is_named_sooner(const void *left, const void *right) {
    const ut_fact_def *a = left, *b = right;
    return strcmp(a->name, b->name) < 0;
}

const ut_fact_def *ut_subject_facts(ut_subject subject, ut_arena *arena, uint32_t *count) {
    const ut_brain *brain = subject.sources->brain;
    const ut_brain_def *def = brain->origin->def;
    uint32_t action_count, listed = subject.action == UT_NONE ? def->fact_count : 0;
    const ut_action_def *actions = ut_subject_actions(subject, &action_count);
    size_t most = listed;
    for (uint32_t i = 0; i < action_count; i++)
        most += actions[i].need_count;
    ut_fact_def *facts = ut_take(arena, most, sizeof *facts);
    *count = 0;
    if (!facts)
        return NULL;
    for (uint32_t i = 0; i < listed; i++)
        facts[i].name = def->facts[i].name;
    for (uint32_t i = 0; i < action_count; i++)
        for (uint32_t n = 0; n < actions[i].need_count; n++)
            facts[listed++].name = actions[i].needs[n].fact;
    if (!ut_sort(arena, facts, listed, sizeof *facts, is_named_sooner))
        return NULL;
    for (uint32_t i = 0; i < listed; i++) {
        const char *name = facts[i].name;
        const uint32_t axis = ut_brain_find(brain, UT_NAME_FACT, ut_name_key(name));
        if (*count == 0 || strcmp(facts[*count - 1].name, name) != 0)
            facts[(*count)++] = (ut_fact_def){name, brain->axes[axis].input};
    }
    return facts;
}

static void use_facts(slot_finder *f, ut_subject subject) {
    uint32_t count;
    const ut_fact_def *facts = ut_subject_facts(subject, f->arena, &count);
    f->targeted = false;
    for (uint32_t i = 0; i < count; i++)
        use_with_range(f, facts[i].input, NULL);
}

bool ut_find_slots(ut_subject subject, ut_arena *arena, ut_layout_def *layout) {
    const ut_brain *brain = subject.sources->brain;
    slot_finder f = {.brain = brain, .def = brain->origin->def, .arena = arena};
    uint32_t count;
    const ut_action_def *actions = ut_subject_actions(subject, &count);
    for (; f.action < count; f.action++)
        use_action(&f, &actions[f.action]);
    if (brain->adverts) { /* What the brain adds to any advert. */
        ut_action_def any = ut_default_action_def("advert");
        any.targets = "advertisers";
        f.is_any_advert = true;
        use_action(&f, &any);
    }
    if (!brain->offered)
        use_facts(&f, subject);
    for (uint32_t i = brain->declared_inputs; !brain->offered && i < ut_end_of_coordinates(brain);
         i++)
        add_slot(&f, (ut_slot){i, UT_NONE, brain->inputs[i].of == UT_OF_TARGET});
    *layout = (ut_layout_def){0, brain->input_count, count, f.slots, f.count};
    return !arena->failed;
}
