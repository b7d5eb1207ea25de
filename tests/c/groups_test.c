/* Groups and numbers that vary, from C. The specs test their rules at length. */
#include "support/test_brain.h"

enum { ARMED, HEALTH, FEAR, INPUTS };
enum { COMBAT, MELEE, GROUPS };
enum { SHOOT, STAB, KICK, FLEE, ACTIONS };

static ut_error error;

typedef struct design {
    ut_input_def inputs[INPUTS];
    uint32_t gate;
    ut_term_def term;
    ut_group_def groups[GROUPS];
    ut_action_def actions[ACTIONS];
    ut_brain_def def;
} design;

static void draw_up(design *d) {
    *d = (design){
        .inputs = {ut_input("armed", 0, 1), ut_input("health", 0, 1), ut_input("fear", 0, 1)},
        .gate = ARMED,
        .term = make_term(HEALTH),
        .groups = {ut_default_group_def("combat"), ut_default_group_def("melee")},
        .actions = {ut_default_action_def("shoot"), ut_default_action_def("stab"),
                    ut_default_action_def("kick"), ut_default_action_def("flee")},
    };
    ut_group_def *combat = &d->groups[COMBAT], *melee = &d->groups[MELEE];
    combat->when = &d->gate;
    combat->terms = &d->term;
    combat->when_count = combat->term_count = 1;
    combat->weight = ut_number(2);
    combat->rank = 1;
    combat->targets = "enemies";
    melee->group = d->actions[SHOOT].group = combat;
    melee->weight = ut_number(0.75);
    melee->momentum = 1;
    d->actions[STAB].group = d->actions[KICK].group = melee;
    d->actions[KICK].weight = ut_number(4);
    d->actions[KICK].own_rank = true;
    d->actions[FLEE].weight = ut_number(0.25);
    d->actions[FLEE].rank_input = ut_refer_to(FEAR);
    d->def = make_brain_def(d->inputs, INPUTS, d->actions, ACTIONS);
    d->def.groups = d->groups;
    d->def.group_count = GROUPS;
}

/* Agent 0 is armed, 1 is not, and 2 is armed but afraid. */
static void bind_all(const test_brain *self) {
    static const float armed[] = {1, 0, 1}, health[] = {0.5F, 0.5F, 0.5F}, fear[] = {0, 0, 2};
    static const ut_entity enemies[] = {7, 8};
    test_brain_bind(self, "armed", armed, 3);
    test_brain_bind(self, "health", health, 3);
    test_brain_bind(self, "fear", fear, 3);
    ASSERT_OK(ut_bind_targets(self->sources, "enemies", ut_target_array(enemies, 2), &error));
}

static void assert_choice(ut_choice choice, uint32_t action, ut_entity target, float score) {
    ck_assert_uint_eq(choice.action, action);
    ck_assert_uint_eq(choice.target, target);
    ck_assert_float_eq(choice.score, score);
}

static ut_choice decide_with(const ut_brain *brain, ut_entity agent) {
    test_brain self = {.brain = NULL};
    ASSERT_OK(ut_sources_create(brain, &self.sources, &error));
    ASSERT_OK(ut_scratch_create(NULL, &self.scratch, &error));
    bind_all(&self);
    const ut_choice choice = test_brain_decide(&self, agent);
    test_brain_close(&self);
    return choice;
}

START_TEST(actions_have_their_groups_gates_terms_weights_and_options) {
    design d;
    draw_up(&d);
    test_brain self = test_brain_open(&d.def);
    bind_all(&self);
    assert_choice(test_brain_decide(&self, 0), SHOOT, 7, 1);
    assert_choice(test_brain_decide(&self, 1), FLEE, UT_NONE, 0.25F);
    assert_choice(test_brain_decide(&self, 2), FLEE, UT_NONE, 0.25F);

    ut_query query = ut_agents(0, 1);
    ut_report report;
    query.current = &(ut_choice){KICK, 8, 0};
    ASSERT_OK(ut_explain(self.sources, self.scratch, &query, &report, &error));
    assert_choice(report.choice, STAB, 7, 1.75F);
    ck_assert_str_eq(report.candidates->group, "melee");
    ck_assert_str_eq(report.candidates->terms->group, "combat");

    const ut_choice *best;
    uint32_t count;
    query.per_action = true;
    ASSERT_OK(ut_top(self.sources, self.scratch, &query, 0, &best, &count, &error));
    ck_assert_uint_eq(count, 2);
    assert_choice(best[1], SHOOT, 7, 1);
    test_brain_close(&self);
}

START_TEST(a_shared_number_is_tuned_by_the_groups_path_and_overridden_by_an_actions) {
    design d;
    draw_up(&d);
    ut_brain *brain, *shared, *own;
    ASSERT_OK(ut_brain_create(&d.def, NULL, &brain, &error));
    ut_param params[] = {{"combat.health.m", 0.5, false}, {"melee.weight", 3, false}};
    ASSERT_OK(ut_brain_with(brain, params, COUNT(params), &shared, &error));
    ASSERT_REFUSED(ut_brain_with(brain, &(ut_param){"flee.rank", 0, false}, 1, &own, &error),
                   UT_BAD_ARGUMENT, "unknown parameter");
    ut_brain_destroy(brain);
    assert_choice(decide_with(shared, 0), STAB, 7, 1.5F);
    ASSERT_OK(ut_brain_with(shared, &(ut_param){"stab.rank", 0, false}, 1, &own, &error));
    assert_choice(decide_with(own, 0), SHOOT, 7, 0.5F);
    ut_brain_destroy(shared);
    ut_brain_destroy(own);
}

#define REFUSED(change, text)                                                                      \
    draw_up(&d);                                                                                   \
    (change);                                                                                      \
    ASSERT_REFUSED(ut_brain_create(&d.def, NULL, &brain, &error), UT_BAD_DEFINITION, text)

START_TEST(wrong_groups_are_refused) {
    design d;
    ut_brain *brain;
    REFUSED(d.def.groups = NULL, "groups is NULL");
    REFUSED(d.groups[MELEE].name = "stab", "two have this name");
    REFUSED(d.groups[COMBAT].group = &d.groups[MELEE], "group \"combat\": its `group` must point");
    REFUSED(d.actions[FLEE].group = &d.actions[SHOOT], "must point into the brain's `groups`");
    REFUSED(d.groups[MELEE].fallback = true, "belong on its actions");
    REFUSED(d.groups[MELEE].weight = ut_number(-1), "group \"melee\": weight must be");
    REFUSED(d.actions[KICK].weight = ut_number(-1), "action \"kick\": weight must be");
    REFUSED(d.actions[KICK].term_count = 1, "terms is NULL");
    REFUSED(d.term.input = 9, "group \"combat\": a term uses input 9");
    REFUSED(d.actions[STAB].group = d.actions[KICK].group = NULL, "\"melee\": has no actions");
    REFUSED(d.actions[STAB].fallback = true, "a fallback has no terms");
    REFUSED(d.def.offered = true, "an offered brain has no groups");
}

START_TEST(groups_nested_too_deeply_are_refused) {
    char names[40][4];
    ut_group_def groups[COUNT(names)];
    for (uint32_t i = 0; i < COUNT(groups); i++) {
        memcpy(names[i], (char[]){'g', (char)('0' + i / 10), (char)('0' + i % 10), 0}, 4);
        groups[i] = ut_default_group_def(names[i]);
        groups[i].group = i > 0 ? &groups[i - 1] : NULL;
    }
    ut_action_def action = ut_default_action_def("deep");
    ut_brain_def def = make_brain_def(NULL, 0, &action, 1);
    ut_brain *brain;
    def.groups = groups;
    def.group_count = 32;
    action.group = &groups[31];
    ASSERT_OK(ut_brain_create(&def, NULL, &brain, &error));
    ut_brain_destroy(brain);
    def.group_count = COUNT(groups);
    ASSERT_REFUSED(ut_brain_create(&def, NULL, &brain, &error), UT_BAD_DEFINITION,
                   "group \"g32\": groups are nested more than 32 deep");
}

START_TEST(any_request_for_memory_may_be_refused) {
    design d;
    draw_up(&d);
    d.groups[MELEE].weight = ut_from_input(HEALTH);
    d.def.select = UT_WEIGHTED;
    d.def.top = 1;
    d.def.per_action = true;
    test_heap heap = {0};
    const ut_allocator allocator = {test_heap_resize, &heap};
    for (long fail_at = 1; fail_at == 1 || heap.requests >= heap.fail_at; fail_at++) {
        heap = (test_heap){.fail_at = fail_at, .visits = test_sweep_visits()};
        test_brain self = {.brain = NULL};
        ut_brain *brain;
        ut_choice choice;
        const ut_query query = ut_agents(0, 1);
        RETRIED(ut_brain_create(&d.def, &allocator, &brain, &error));
        RETRIED(
            ut_brain_with(brain, &(ut_param){"combat.weight", 4, false}, 1, &self.brain, &error));
        RETRIED(ut_scratch_create(&allocator, &self.scratch, &error));
        const long refusal = heap.fail_at - heap.requests;
        heap.fail_at = 0;
        ASSERT_OK(ut_sources_create(self.brain, &self.sources, &error));
        bind_all(&self);
        heap.fail_at = heap.requests + refusal;
        RETRIED(ut_decide(self.sources, self.scratch, &query, &choice, &error));
        assert_choice(choice, SHOOT, 7, 2);
        test_brain_close(&self);
        ut_brain_destroy(brain);
        ck_assert_int_eq(heap.live, 0);
    }
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, actions_have_their_groups_gates_terms_weights_and_options);
    tcase_add_test(tests, a_shared_number_is_tuned_by_the_groups_path_and_overridden_by_an_actions);
    tcase_add_test(tests, wrong_groups_are_refused);
    tcase_add_test(tests, groups_nested_too_deeply_are_refused);
    tcase_add_test(tests, any_request_for_memory_may_be_refused);
}
