-- C written for a single brain without targets: no branches, constants folded, and every loop
-- vectorised by the compiler, with exp and log from glibc's vector maths library.
local formula = require "bench.baselines.formula"
local settings = require "bench.settings"
local shell = require "support.shell"

local c = { exp = "expf(%s)", log = "logf(%s)", step = "(%s >= %s ? %s : %s)" }

function c.number(n)
  return ("(%.9ef)"):format(n)
end

local prologue = [[
#include <math.h>
#include <stddef.h>
#include <stdint.h>
enum { BLOCK = 256 };
static inline float unit(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }
static inline float clamp(float y) { return y < 1e-6f ? 0.0f : fminf(y, 1.0f); }
void specialised(const float *restrict columns, size_t count, const int32_t *restrict current,
                 int32_t *restrict action, float *restrict best) {
  for (size_t start = 0; start < count; start += BLOCK, columns += BLOCK, current += BLOCK,
       action += BLOCK, best += BLOCK) {
    size_t n = count - start < BLOCK ? count - start : BLOCK;]]

local function root(count)
  return ({ "p", "sqrtf(p)", [4] = "sqrtf(sqrtf(p))" })[count]
    or ("expf(logf(fmaxf(p, 1e-37f)) * %s)"):format(c.number(1 / count))
end

-- Returns the source, and how many loops in it have to be vectorised.
local function source(workload)
  local lines = { prologue }
  local function emit(format, ...)
    lines[#lines + 1] = format:format(...)
  end
  emit("for (size_t i = 0; i < n; i++) { action[i] = -1; best[i] = 0.0f; }")
  local read, loops = {}, #workload.actions
  local function read_once(index)
    if not read[index] then
      read[index], loops = true, loops + 1
      local hi = c.number(workload.inputs[index].hi)
      emit("_Alignas(64) float x%d[BLOCK];", index)
      emit("for (size_t i = 0; i < n; i++)")
      emit("  x%d[i] = unit(columns[%d * count + i] / %s);", index, index - 1, hi)
    end
  end
  for index, action in ipairs(workload.actions) do
    for _, axis in ipairs(action.axes) do
      read_once(axis.input)
    end
    emit("for (size_t i = 0; i < n; i++) { float p = 1.0f;")
    for _, axis in ipairs(action.axes) do
      emit("  p *= clamp(%s);", formula(axis.curve, ("x%d[i]"):format(axis.input), c))
    end
    emit("  float s = %s * %s;", c.number(action.weight), root(#action.axes))
    emit("  s += current[i] == %d ? %s : 0.0f;", index - 1, c.number(workload.momentum))
    emit("  s = p > 0.0f ? s : 0.0f;")
    emit("  action[i] = s > best[i] ? %d : action[i]; best[i] = fmaxf(s, best[i]); }", index - 1)
  end
  emit("}}")
  return table.concat(lines, "\n"), loops
end

local function count_vectorised(report)
  local seen, count = {}, 0
  for line in report:gmatch(":(%d+):%d+: [^\n]*vectorized") do
    count = count + (seen[line] and 0 or 1)
    seen[line] = true
  end
  return count
end

local built = 0

-- Compiles the brain and returns the path of a shared library, for native.c to load.
return function(workload)
  built = built + 1 -- The loader would answer a path that it has seen with the old library.
  local base = ("%s/tests/bench/specialised%d"):format(shell.build, built)
  local text, loops = source(workload)
  -- Vectorising takes gcc two seconds, so a check does that only for its first brain.
  local optimises = built == 1 or not settings.check
  local flags = (optimises and "-O3" or "-O0")
    .. " -march=native -ffast-math -fPIC -fopt-info-vec-optimized"
  local report = shell.output(
    ("gcc %s -c %s -o %s 2>&1"):format(
      flags,
      shell.quote(shell.write(base .. ".c", text)),
      shell.quote(base .. ".o")
    )
  )
  if optimises and count_vectorised(report) < loops then
    print("  (gcc did not vectorise every loop of the specialised C, so its row flatters the core)")
  end
  -- Linked without -ffast-math, which would make the whole process flush denormals.
  shell.output { "gcc", "-shared", base .. ".o", "-o", base .. ".so", "-lm" }
  return base .. ".so"
end
