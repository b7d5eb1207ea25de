/* Utility AI as a careful C programmer writes it: one agent at a time, in floats, with libm. */
#include "workload.h"

#include <math.h>

static float unit(float x) {
    return x < 0 ? 0 : x > 1 ? 1 : x;
}

static float shape(const bench_axis *axis, float x) {
    float t = x - axis->c;
    switch (axis->kind) {
    case UT_LINEAR:
        return axis->m * t;
    case UT_QUADRATIC:
        return axis->m * (axis->k == 2 ? t * t : powf(t, axis->k));
    case UT_LOGISTIC:
        return axis->k / (1 + expf(-axis->m * t));
    case UT_GAUSSIAN:
        return axis->k * expf(-t * t / (2 * axis->m * axis->m));
    case UT_LOGIT:
        return axis->k * logf((unit(t) + 1e-6f) / (1 - unit(t) + 1e-6f)) / axis->m;
    default:
        return t >= 0 ? axis->k : 0;
    }
}

static float raw_value(const bench_workload *workload, uint32_t input, const float *agent,
                       const float *target) {
    ut_domain of = workload->inputs[input].of;
    if (of != UT_OF_PAIR)
        return (of == UT_OF_AGENT ? agent : target)[input];
    uint32_t x = workload->input_count;
    float dx = agent[x] - target[x], dy = agent[x + 1] - target[x + 1];
    return sqrtf(dx * dx + dy * dy);
}

static float score(const bench_workload *workload, const bench_action *action, const float *agent,
                   const float *target) {
    float product = 1;
    for (uint32_t i = 0; i < action->axis_count; i++) {
        const bench_axis *axis = &action->axes[i];
        float raw = raw_value(workload, axis->input, agent, target);
        float y = shape(axis, unit(raw / workload->inputs[axis->input].hi)) + axis->b;
        if (y < 1e-6f)
            return 0;
        product *= y > 1 ? 1 : y;
    }
    return action->weight * powf(product, 1.0f / (float)action->axis_count);
}

static ut_choice decide(const bench_workload *workload, const uint32_t *order, uint32_t index) {
    const bench_crowd *targets = &workload->targets;
    const float *agent = workload->agents.structs + (size_t)index * workload->agents.fields;
    uint32_t current = workload->current ? workload->current[index].action : UT_NONE;
    ut_choice best = {UT_NONE, UT_NONE, 0};
    for (uint32_t i = 0; i < workload->action_count; i++) {
        const bench_action *action = &workload->actions[order[i]];
        if (action->weight + workload->momentum <= best.score)
            break;
        float bonus = order[i] == current ? workload->momentum : 0;
        if (action->weight + bonus <= best.score)
            continue;
        if (targets->count == 0) {
            float s = score(workload, action, agent, agent);
            if (s > 0 && s + bonus > best.score)
                best = (ut_choice){order[i], UT_NONE, s + bonus};
        }
        for (uint32_t t = 0; t < targets->count; t++) {
            const float *target = targets->structs + (size_t)t * targets->fields;
            float s = score(workload, action, agent, target);
            if (s > best.score)
                best = (ut_choice){order[i], workload->agents.count + t, s};
        }
    }
    return best;
}

void bench_scalar(const bench_workload *workload) {
    const bench_action *actions = workload->actions;
    uint32_t order[MAX_ACTIONS] = {0};
    for (uint32_t i = 0; i < workload->action_count; i++) {
        uint32_t place = i;
        for (; place > 0 && actions[order[place - 1]].weight < actions[i].weight; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    for (uint32_t i = 0; i < workload->agents.count; i++)
        workload->choices[i] = decide(workload, order, i);
}
