/* Purposes in a world. village_test.c has long runs of one that plans. */
#include "support/kitchen.h"

#include <stdio.h>

static kitchen k;
static test_brain self, stall;
static ut_world *world;
static ut_error error;

/* Here a cook eats at a place, and only one can at each. */
static void set_up(void) {
    kitchen_define(&k);
    k.actions[EAT].targets = "places";
    k.actions[EAT].claim = "seat";
}

static void tear_down(void) {
    ut_world_destroy(world);
    test_brain_close(&self);
    test_brain_close(&stall);
    stall = (test_brain){0};
}

static ut_world *new_world(uint32_t cooks) {
    const ut_world_def def = ut_default_world_def();
    ut_world *made;
    ASSERT_OK(ut_world_create(&def, NULL, &made, &error));
    for (ut_entity i = 0; i < cooks; i++) {
        const ut_agent_def agent = ut_default_agent_def(self.sources, i);
        ASSERT_OK(ut_world_add(made, &agent, NULL, &error));
    }
    return made;
}

static void open_world(uint32_t cooks) {
    self = kitchen_open(&k);
    world = new_world(cooks);
}

static ut_agent cook(ut_entity entity) {
    return ut_world_find(world, entity);
}

/* The unread events, such as "0-pick:done 0+cook ". */
static const char *events(void) {
    static char words[1024];
    char *end = words;
    *end = '\0';
    for (ut_event event; end < words + 900 && ut_world_events(world, &event, 1) > 0;)
        end += event.type == UT_START  ? sprintf(end, "%u+%s ", event.entity, event.activity.name)
               : event.type == UT_STOP ? sprintf(end, "%u-%s:%s ", event.entity,
                                                 event.activity.name, ut_reason_name(event.reason))
                                       : sprintf(end, "%u! ", event.entity);
    return words;
}

static const char *tick(void) {
    ASSERT_OK(ut_world_tick(world, 1, NULL, &error));
    return events();
}

/* Ends the first cook's step, and makes a fact true. */
static void achieve(uint32_t fact) {
    k.values[fact][0] = 1;
    ASSERT_OK(ut_world_finish(world, cook(0), UT_DONE, &error));
}

static const char *plan_of(ut_entity entity) {
    ut_plan plan;
    ASSERT_OK(ut_world_plan(world, cook(entity), NULL, &plan, &error));
    return plan_in_words(plan);
}

static ut_verdict verdict_of(ut_entity entity, const char *name) {
    ut_report report;
    ASSERT_OK(ut_world_explain(world, cook(entity), NULL, &report, &error));
    return candidate_named(report, name)->verdict;
}

static ut_entity holder_of(ut_entity place) {
    ut_entity holder = UT_NONE;
    ck_assert_uint_le(ut_world_holders(world, place, "seat", &holder, 1), 1);
    return holder;
}

/* An action that wins once the first cook's price is above 0. */
static ut_action_def *add_rival(void) {
    static ut_term_def price;
    price = make_term(PRICE);
    ut_action_def *rival = kitchen_add(&k, "haggle");
    *rival = make_action("haggle", &price, 1);
    rival->weight = ut_number(5);
    return rival;
}

/* Has the farthest place offer that action, which may use the kitchen's inputs. */
static void advertise(const ut_action_def *action) {
    ut_brain_def def = make_brain_def(k.inputs, KITCHEN_INPUTS, action, 1);
    def.offered = true;
    stall = test_brain_open(&def);
    kitchen_bind(&k, stall.sources);
    ASSERT_OK(ut_world_advertise(world, FAR, stall.sources, 0, &error));
}

START_TEST(each_step_starts_and_stops_and_the_purpose_s_claim_is_held_throughout) {
    open_world(1);
    ck_assert_str_eq(plan_of(0), "pick@0 cook eat@0 = 5");
    ck_assert_uint_eq(holder_of(NEAR), UT_NONE);
    ck_assert_str_eq(tick(), "0+pick ");
    ut_activity activity;
    float score;
    ASSERT_OK(ut_world_current(world, cook(0), &activity, &score, &error));
    ck_assert(activity.action == PICK && activity.target == NEAR && score == 0.75F);
    ck_assert_str_eq(plan_of(0), "pick@0 cook eat@0 = 4");
    ck_assert_str_eq(tick(), "");
    achieve(HAS_FOOD);
    ck_assert_uint_eq(holder_of(NEAR), 0);
    ck_assert_str_eq(tick(), "0-pick:done 0+cook ");
    achieve(HAS_MEAL);
    ck_assert_str_eq(tick(), "0-cook:done 0+eat ");
    ck_assert_uint_eq(holder_of(NEAR), 0);
    achieve(HAS_MEAL);
    ck_assert_uint_eq(holder_of(NEAR), UT_NONE);
}
END_TEST

START_TEST(a_step_is_repeated_until_its_fact_is_so) {
    open_world(1);
    tick();
    achieve(HUNGER);
    ck_assert_str_eq(tick(), "0-pick:done 0+pick ");
}
END_TEST

START_TEST(a_cook_plans_again_as_the_world_changes) {
    open_world(1);
    tick();
    k.values[HAS_COIN][0] = 1;
    ck_assert_str_eq(tick(), "0-pick:replaced 0+buy ");
    ck_assert_uint_eq(holder_of(NEAR), 0);
    k.values[HUNGER][0] = 0;
    ck_assert_str_eq(tick(), "0-buy:replaced 0+idle ");
    ck_assert_uint_eq(holder_of(NEAR), UT_NONE);
}
END_TEST

START_TEST(a_step_that_fails_is_planned_around) {
    k.actions[BUY].cooldown = k.actions[PICK].retry_after = 100;
    k.values[HAS_COIN][0] = 1;
    open_world(1);
    static const char *const plans[] = {"pick@0 cook eat@0 = 5", "pick@1 cook eat@0 = 5",
                                        "pick@2 cook eat@0 = 5", "idle = 0"};
    for (uint32_t i = 0; i < COUNT(plans); i++) {
        tick();
        ASSERT_OK(ut_world_finish(world, cook(0), UT_FAILED, &error));
        ck_assert_str_eq(plan_of(0), plans[i]);
    }
    ck_assert_int_eq(verdict_of(0, "eat"), UT_NO_PLAN);
}
END_TEST

START_TEST(cooks_who_race_for_a_purpose_s_claim_each_get_another_or_none) {
    open_world(4);
    ck_assert_str_eq(tick(), "0+pick 1+pick 2+pick 3+idle ");
    for (ut_entity i = 0; i < 3; i++)
        ck_assert_uint_eq(holder_of(NEAR + i), i);
    ck_assert_int_eq(verdict_of(3, "eat"), UT_CAPACITY);
}
END_TEST

START_TEST(a_cook_who_loses_the_race_for_a_step_holds_no_claim_for_its_purpose) {
    k.actions[PICK].claim = "bush";
    k.actions[PICK].within = 15;
    open_world(2);
    ck_assert_str_eq(tick(), "0+pick 1+idle ");
    ck_assert(holder_of(NEAR) == 0 && holder_of(MIDWAY) == UT_NONE);
    ck_assert_str_eq(plan_of(1), "idle = 0");
}
END_TEST

START_TEST(a_step_and_its_purpose_can_have_one_claim) {
    k.actions[PICK].claim = "seat";
    open_world(1);
    ck_assert_str_eq(tick(), "0+pick ");
    ck_assert_str_eq(tick(), "");
    ck_assert_uint_eq(holder_of(NEAR), 0);
    achieve(HAS_FOOD);
    ck_assert_uint_eq(holder_of(NEAR), 0);
}
END_TEST

START_TEST(a_purpose_keeps_its_momentum_between_steps) {
    k.actions[EAT].momentum = 0.5;
    add_rival()->weight = ut_number(1);
    open_world(1);
    tick();
    achieve(HAS_FOOD);
    k.values[PRICE][0] = 1;
    ck_assert_str_eq(tick(), "0-pick:done 0+cook ");
}
END_TEST

START_TEST(a_purpose_s_commit_covers_its_chain_against_all_but_a_higher_rank) {
    k.actions[EAT].commit = 2.5;
    add_rival()->rank = _i;
    open_world(1);
    tick();
    achieve(HAS_FOOD);
    k.values[PRICE][0] = 1;
    ck_assert_str_eq(tick(), _i == 0 ? "0-pick:done 0+cook " : "0-pick:done 0+haggle ");
    ck_assert_str_eq(tick(), "");
    ck_assert_str_eq(tick(), _i == 0 ? "0-cook:replaced 0+haggle " : "");
}
END_TEST

START_TEST(a_purpose_that_never_ran_frees_its_claim_and_starts_no_cooldown) {
    k.actions[EAT].cooldown = 9;
    k.values[HAS_FOOD][0] = 1;
    open_world(1);
    tick();
    ASSERT_OK(_i == 0   ? ut_world_finish(world, cook(0), UT_CANCELLED, &error)
              : _i == 1 ? ut_world_finish(world, cook(0), UT_ERROR, &error)
              : _i == 2 ? ut_world_force(world, cook(0), "idle", UT_NONE, &error)
                        : ut_world_remove(world, NEAR, &error));
    if (_i == 2)
        tick();
    double left;
    ASSERT_OK(ut_world_cooldown(world, cook(0), "eat", &left, &error));
    ck_assert(holder_of(NEAR) == UT_NONE && left == 0);
}
END_TEST

START_TEST(a_cook_who_is_removed_between_steps_frees_its_claim_and_has_no_plan) {
    open_world(1);
    tick();
    achieve(HAS_FOOD);
    const ut_agent gone = cook(0);
    ut_plan plan;
    ASSERT_REFUSED(ut_world_plan(world, gone, NULL, NULL, &error), UT_BAD_ARGUMENT,
                   "ut_world_plan");
    ASSERT_OK(ut_world_remove(world, 0, &error));
    ck_assert_uint_eq(holder_of(NEAR), UT_NONE);
    ck_assert_int_eq(ut_world_plan(world, gone, NULL, &plan, &error), UT_STALE);
}
END_TEST

START_TEST(an_advert_can_be_a_step) {
    k.def.adverts = true;
    open_world(1);
    ut_action_def beg = ut_default_action_def("beg");
    GIVES(beg, {"has_coin", true});
    beg.means = true;
    advertise(&beg);
    ck_assert_str_eq(plan_of(0), "beg@2 buy eat@0 = 3");
    ck_assert_str_eq(tick(), "0+beg ");
    ASSERT_OK(ut_world_withdraw(world, FAR, NULL, &error));
    ck_assert_uint_eq(holder_of(NEAR), 0);
    ck_assert_str_eq(tick(), "0-beg:target_lost 0+pick ");
}
END_TEST

START_TEST(an_advert_can_be_a_purpose_whose_facts_are_those_of_the_brain_that_decides) {
    k.def.adverts = true;
    k.def.facts = &(ut_fact_def){"has_food", PRICE};
    k.def.fact_count = 1;
    k.values[HAS_FOOD][0] = 1;
    open_world(1);
    ut_action_def feed = ut_default_action_def("feed");
    NEEDS(feed, {"has_food", true});
    feed.claim = "seat";
    advertise(&feed);
    ck_assert_str_eq(plan_of(0), "pick@0 feed@2 = 1");
    ck_assert_str_eq(tick(), "0+pick ");
    ck_assert_uint_eq(holder_of(FAR), 0);
    ASSERT_OK(ut_world_withdraw(world, FAR, NULL, &error));
    ck_assert_uint_eq(holder_of(FAR), UT_NONE);
}
END_TEST

START_TEST(a_swap_keeps_a_purpose_only_if_it_still_has_needs) {
    open_world(1);
    tick();
    k.actions[EAT].need_count = (uint32_t)_i;
    stall = kitchen_open(&k);
    ASSERT_OK(ut_world_swap(world, self.sources, stall.sources, &error));
    ck_assert_uint_eq(holder_of(NEAR), _i == 1 ? 0 : UT_NONE);
    ck_assert_str_eq(tick(), _i == 1 ? "" : "0-pick:replaced 0+eat ");
}
END_TEST

/* The world is moved between two steps, by a save and then by a copy. */
START_TEST(a_purpose_and_its_commitment_and_claim_survive_a_save_or_a_copy) {
    k.actions[EAT].commit = 1.5;
    add_rival();
    open_world(1);
    tick();
    achieve(HAS_FOOD);
    events();
    ut_world *first = world;
    const char *text;
    size_t length;
    world = new_world(1);
    ASSERT_OK(ut_world_save(first, &text, &length, &error));
    ck_assert_ptr_nonnull(strstr(text, "\npurpose "));
    ASSERT_OK(_i == 0 ? ut_world_restore(world, text, length, NULL, NULL, &error)
                      : ut_world_copy(world, first, &error));
    ut_world_destroy(first);
    ck_assert_uint_eq(holder_of(NEAR), 0);
    k.values[PRICE][0] = 1;
    ck_assert_str_eq(tick(), "0+cook ");
    ck_assert_str_eq(tick(), "0-cook:replaced 0+haggle ");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, each_step_starts_and_stops_and_the_purpose_s_claim_is_held_throughout);
    tcase_add_test(tests, a_step_is_repeated_until_its_fact_is_so);
    tcase_add_test(tests, a_cook_plans_again_as_the_world_changes);
    tcase_add_test(tests, a_step_that_fails_is_planned_around);
    tcase_add_test(tests, cooks_who_race_for_a_purpose_s_claim_each_get_another_or_none);
    tcase_add_test(tests, a_cook_who_loses_the_race_for_a_step_holds_no_claim_for_its_purpose);
    tcase_add_test(tests, a_step_and_its_purpose_can_have_one_claim);
    tcase_add_test(tests, a_purpose_keeps_its_momentum_between_steps);
    tcase_add_loop_test(tests, a_purpose_s_commit_covers_its_chain_against_all_but_a_higher_rank, 0,
                        2);
    tcase_add_loop_test(tests, a_purpose_that_never_ran_frees_its_claim_and_starts_no_cooldown, 0,
                        4);
    tcase_add_test(tests, a_cook_who_is_removed_between_steps_frees_its_claim_and_has_no_plan);
    tcase_add_test(tests, an_advert_can_be_a_step);
    tcase_add_test(tests,
                   an_advert_can_be_a_purpose_whose_facts_are_those_of_the_brain_that_decides);
    tcase_add_loop_test(tests, a_swap_keeps_a_purpose_only_if_it_still_has_needs, 0, 2);
    tcase_add_loop_test(tests, a_purpose_and_its_commitment_and_claim_survive_a_save_or_a_copy, 0,
                        2);
}
