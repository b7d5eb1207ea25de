#include "village.h"

#include "base/hash.h"

#include <check.h>
#include <stdlib.h>

static float noise(uint64_t a, uint64_t b) {
    return (float)(ut_hash_in(a, b) >> 40) / (float)(1 << 24);
}

static void bind(ut_sources *sources, const char *name, const float *values) {
    ut_source column = ut_column(UT_FLOAT, values, sizeof *values, VILLAGE);
    ck_assert_int_eq(ut_bind(sources, name, column, NULL), UT_OK);
}

static void compile(const ut_brain_def *def, ut_brain **brain, ut_sources **sources) {
    ut_error error = {UT_OK, ""};
    ck_assert_msg(ut_brain_create(def, NULL, brain, &error) == UT_OK, "%s", error.message);
    ck_assert_int_eq(ut_sources_create(*brain, sources, NULL), UT_OK);
}

static const ut_condition seed_and_tool[] = {{"has_seed", true}, {"has_tool", true}};

/* The brain's arrays have room for two more actions, three more inputs and another term. */
static void add_planning(ut_brain_def *def, ut_action_def *actions, ut_input_def *inputs,
                         ut_term_def *terms) {
    static const ut_condition traded[] = {{"has_tool", true}, {"has_seed", false}};
    static const ut_fact_def has_tool = {"has_tool", 4};
    inputs[3] = ut_input("has_seed", 0.4, 1);
    inputs[4] = ut_input("parched", 0.5, 1);
    inputs[5] = ut_input("effort", 9, 0);
    inputs[5].kind = UT_INPUT_PLAN_COST;
    terms[2] = ut_consider(5, ut_default_curve(UT_LINEAR));
    ut_action_def *farm = &actions[0], *glean = &actions[3], *trade = &actions[4];
    *glean = ut_default_action_def("glean");
    *trade = ut_default_action_def("trade");
    farm->term_count = 3;
    farm->needs = glean->gives = trade->needs = seed_and_tool;
    trade->gives = traded;
    farm->need_count = trade->give_count = 2;
    glean->give_count = trade->need_count = 1;
    glean->means = trade->means = glean->timed = trade->has_cost = true;
    glean->targets = "fields";
    glean->terms = &terms[1];
    glean->term_count = 1;
    glean->claim = "plot";
    glean->capacity = ut_number(FIELD_CAPACITY);
    glean->duration = ut_number(0.5);
    glean->retry_after = 1;
    trade->cost = ut_from_input(1);
    trade->commit = trade->cooldown = 0.3;
    def->input_count = 6;
    def->action_count = 5;
    def->facts = &has_tool;
    def->fact_count = 1;
}

static void make_brain(village *self) {
    ut_input_def inputs[6] = {ut_input("thirst", 0, 1), ut_input("zeal", 0, 1),
                              ut_input("distance", 150, 0)};
    inputs[2].kind = UT_INPUT_DISTANCE;
    ut_term_def terms[3] = {ut_consider(1, ut_default_curve(UT_LINEAR)),
                            ut_consider(2, ut_default_curve(UT_QUADRATIC))};
    ut_action_def actions[5] = {ut_default_action_def("farm"), ut_default_action_def("sing"),
                                ut_default_action_def("idle")};
    actions[0].terms = actions[1].terms = terms;
    actions[0].term_count = 2;
    actions[0].targets = "fields";
    actions[0].claim = "plot";
    actions[0].capacity = ut_number(FIELD_CAPACITY);
    actions[0].retry_after = 2;
    actions[0].commit = 0.5;
    actions[1].term_count = 1;
    actions[1].timed = true;
    actions[1].duration = ut_number(0.75);
    actions[1].cooldown = 1;
    actions[2].fallback = true;
    ut_goal_def goal = ut_default_goal_def("thirst", 0);
    ut_brain_def def = ut_default_brain_def();
    def.inputs = inputs;
    def.input_count = 3;
    def.actions = actions;
    def.action_count = 3;
    def.goals = &goal;
    def.goal_count = 1;
    def.adverts = true;
    def.momentum = 0.02;
    def.select = UT_WEIGHTED;
    def.reroll = 1.5;
    ut_group_def groups[] = {ut_default_group_def("busy"), ut_default_group_def("outdoors")};
    if (self->kind >= RULED_VILLAGE) {
        groups[0].cooldown = 0.5;
        groups[1].group = actions[1].group = &groups[0];
        groups[1].cooldown_input = actions[1].cooldown_input = ut_refer_to(0);
        actions[0].group = &groups[1];
        actions[0].commit_input = actions[0].retry_after_input = ut_refer_to(1);
        actions[0].resume = true;
        def.groups = groups;
        def.group_count = 2;
    }
    if (self->kind == PLANNING_VILLAGE)
        add_planning(&def, actions, inputs, terms);
    compile(&def, &self->brain, &self->sources);
    if (self->kind == PLANNING_VILLAGE) {
        bind(self->sources, "has_seed", self->zeal);
        bind(self->sources, "parched", self->thirst);
    }
    bind(self->sources, "thirst", self->thirst);
    bind(self->sources, "zeal", self->zeal);
    bind(self->sources, "x", self->x);
    bind(self->sources, "y", self->y);
    ut_targets fields = ut_target_array(self->fields, FIELDS);
    ck_assert_int_eq(ut_bind_targets(self->sources, "fields", fields, NULL), UT_OK);
}

static void make_offer(village *self) {
    ut_effect effect = {"thirst", ut_number(-1)};
    ut_action_def drink = ut_default_action_def("drink");
    drink.effects = &effect;
    drink.effect_count = 1;
    drink.timed = true;
    drink.duration = ut_number(0.5);
    drink.claim = "bucket";
    ut_brain_def def = ut_default_brain_def();
    def.actions = &drink;
    def.action_count = 1;
    def.offered = true;
    const ut_input_def has_seed = ut_input("has_seed", 0.4, 1);
    drink.needs = &seed_and_tool[0];
    drink.gives = &seed_and_tool[1];
    def.inputs = &has_seed;
    def.input_count = drink.need_count = drink.give_count = self->kind == PLANNING_VILLAGE;
    compile(&def, &self->offer, &self->offered);
    if (self->kind == PLANNING_VILLAGE)
        bind(self->offered, "has_seed", self->zeal);
}

village *village_create(village_kind kind, uint32_t villagers) {
    village *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->villagers = villagers;
    self->kind = kind;
    for (uint32_t i = 0; i < VILLAGE; i++) {
        self->x[i] = 100 * noise(1, i);
        self->y[i] = 100 * noise(2, i);
        self->thirst[i] = noise(3, i);
        self->zeal[i] = noise(4, i);
    }
    for (uint32_t i = 0; i < FIELDS; i++)
        self->fields[i] = VILLAGERS + i;
    make_brain(self);
    make_offer(self);
    return self;
}

void village_destroy(village *self) {
    ut_world_destroy(self->world);
    ut_sources_destroy(self->sources);
    ut_sources_destroy(self->offered);
    ut_brain_destroy(self->brain);
    ut_brain_destroy(self->offer);
    free(self);
}

ut_status village_populate(village *self, ut_world_def def, const ut_allocator *allocator) {
    ut_status status = self->world ? UT_OK : ut_world_create(&def, allocator, &self->world, NULL);
    for (uint32_t i = 0; status == UT_OK && i < self->villagers; i++) {
        ut_agent_def agent = ut_default_agent_def(self->sources, i);
        agent.interval = i % 3 == 0 ? 0.6 : 0;
        if (!ut_world_find(self->world, i).slot)
            status = ut_world_add(self->world, &agent, NULL, NULL);
    }
    for (uint32_t i = VILLAGERS + FIELDS; status == UT_OK && i < VILLAGE; i++)
        status = ut_world_advertise(self->world, i, self->offered, 0, NULL);
    return status;
}

static ut_status rule(village *self, uint32_t tick, ut_entity entity) {
    const ut_agent agent = ut_world_find(self->world, entity);
    const float luck = noise(tick + 3000, entity);
    ut_activity activity;
    ut_entity holders[FIELD_CAPACITY];
    if (ut_world_current(self->world, agent, &activity, NULL, NULL) != UT_OK)
        return UT_OK;
    const uint32_t count = ut_world_holders(self->world, activity.target, NULL, holders, 1);
    const uint32_t step = ut_world_progress(self->world, agent);
    self->hash = ut_hash_in(ut_hash_in(self->hash, step), count > 0 ? holders[0] : 0);
    if (luck < 0.3F)
        return ut_world_set_paused(self->world, agent, luck < 0.1F, NULL);
    if (luck < 0.4F)
        return ut_world_set_cooldown(self->world, agent, tick % 2 ? "sing" : "busy", 3 * luck,
                                     NULL);
    if (luck < 0.6F)
        return ut_world_decide(self->world, agent, NULL, NULL);
    return ut_world_set_progress(self->world, agent, step + 1, NULL);
}

ut_status village_react(village *self, uint32_t tick) {
    ut_status status = UT_OK;
    for (uint32_t i = self->kind >= RULED_VILLAGE ? self->villagers : 0; i-- > 0;)
        status = rule(self, tick, i) == UT_OK ? status : UT_NO_MEMORY;
    for (ut_event event; ut_world_events(self->world, &event, 1) > 0;) {
        uint64_t what = (uint64_t)event.type << 8 | (uint64_t)event.reason;
        self->hash = ut_hash_in(ut_hash_in(self->hash, what), ut_name_key(event.activity.name));
        self->hash = ut_hash_in(ut_hash_in(self->hash, event.entity), event.activity.target);
        if (event.type == UT_START && noise(tick, event.entity) < 0.2F &&
            ut_world_finish(self->world, event.agent, UT_FAILED, NULL) != UT_OK)
            status = UT_NO_MEMORY;
    }
    for (uint32_t i = tick % 4; i < self->villagers; i += 4) {
        self->thirst[i] = noise(tick + 1000, i);
        self->zeal[i] = noise(tick + 2000, i);
    }
    return status;
}
