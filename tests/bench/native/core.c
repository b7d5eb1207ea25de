/* A workload decided through utility.h, as any C host would. */
#include "workload.h"

static ut_action_def define_action(const bench_action *action, ut_term_def *terms) {
    for (uint32_t i = 0; i < action->axis_count; i++) {
        const bench_axis *axis = &action->axes[i];
        ut_curve curve = ut_default_curve(axis->kind);
        curve.m = axis->m;
        curve.k = axis->k;
        curve.c = axis->c;
        curve.b = axis->b;
        terms[i] = ut_consider(axis->input, curve);
    }
    ut_action_def def = ut_default_action_def(action->name);
    def.weight = ut_number(action->weight);
    def.terms = terms;
    def.term_count = action->axis_count;
    return def;
}

static ut_status create_brain(const bench_workload *workload, ut_brain **brain, ut_error *error) {
    ut_input_def inputs[MAX_INPUTS];
    ut_action_def actions[MAX_ACTIONS];
    ut_term_def terms[MAX_ACTIONS][MAX_AXES];
    for (uint32_t i = 0; i < workload->input_count; i++) {
        const bench_input *input = &workload->inputs[i];
        inputs[i] = ut_input(input->name, 0, input->hi);
        inputs[i].of = input->of;
        inputs[i].kind = input->of == UT_OF_PAIR ? UT_INPUT_DISTANCE : UT_INPUT_HOST;
    }
    for (uint32_t i = 0; i < workload->action_count; i++) {
        actions[i] = define_action(&workload->actions[i], terms[i]);
        actions[i].targets = workload->targets.count > 0 ? "targets" : NULL;
    }
    ut_brain_def def = ut_default_brain_def();
    def.inputs = inputs;
    def.input_count = workload->input_count;
    def.actions = actions;
    def.action_count = workload->action_count;
    def.momentum = workload->momentum;
    return ut_brain_create(&def, NULL, brain, error);
}

static ut_source column(const bench_workload *workload, ut_domain of, size_t field,
                        bool from_structs) {
    const bench_crowd *crowd = of == UT_OF_AGENT ? &workload->agents : &workload->targets;
    const float *base =
        from_structs ? crowd->structs + field : crowd->columns + field * crowd->count;
    size_t stride = (from_structs ? crowd->fields : 1) * sizeof(float);
    ut_source source = ut_column(UT_FLOAT, base, stride, crowd->count);
    source.first = of == UT_OF_AGENT ? 0 : workload->agents.count;
    return source;
}

static ut_status bind_targets(ut_sources *sources, const bench_workload *workload,
                              bool from_structs, ut_error *error) {
    ut_targets targets = ut_target_array(NULL, workload->targets.count);
    targets.first = workload->agents.count;
    ut_status status = ut_bind_targets(sources, "targets", targets, error);
    for (uint32_t i = 0; i < 4 && status == UT_OK; i++) {
        ut_domain of = i < 2 ? UT_OF_AGENT : UT_OF_TARGET;
        ut_source source = column(workload, of, workload->input_count + i % 2, from_structs);
        status = ut_bind(sources, i % 2 ? "y" : "x", source, error);
    }
    return status;
}

ut_status bench_core_open(bench_core *core, const bench_workload *workload, bool from_structs,
                          ut_error *error) {
    ut_status status = create_brain(workload, &core->brain, error);
    if (status == UT_OK)
        status = ut_sources_create(core->brain, &core->sources, error);
    for (uint32_t i = 0; i < workload->input_count && status == UT_OK; i++) {
        const bench_input *input = &workload->inputs[i];
        if (input->of != UT_OF_PAIR)
            status = ut_bind(core->sources, input->name,
                             column(workload, input->of, i, from_structs), error);
    }
    if (status == UT_OK && workload->targets.count > 0)
        status = bind_targets(core->sources, workload, from_structs, error);
    return status == UT_OK ? ut_scratch_create(NULL, &core->scratch, error) : status;
}

ut_status bench_core_decide(bench_core *core, const bench_workload *workload, ut_error *error) {
    ut_query query = ut_agents(0, workload->agents.count);
    query.current = workload->current;
    return ut_decide(core->sources, core->scratch, &query, workload->choices, error);
}

void bench_core_close(bench_core *core) {
    ut_world_destroy(core->world);
    ut_scratch_destroy(core->scratch);
    ut_sources_destroy(core->sources);
    ut_brain_destroy(core->brain);
    *core = (bench_core){0};
}
