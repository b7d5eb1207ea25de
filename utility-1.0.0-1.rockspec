rockspec_format = "3.0"
package = "utility"
version = "1.0.0-1"

-- `luarocks make` builds the checkout. `scripts/rockspec --pack` puts this archive in a rock.
source = { url = "file://utility-1.0.0.tar.gz" }

description = {
  summary = "Utility AI for games, scored on vector kernels",
  detailed = [[
A script declares what its agents can do and what makes each action attractive. A C core scores
the choices, gives the same bits on every machine, and explains any decision.
Runs on Lua 5.4 and LuaJIT.]],
  license = "MIT",
  labels = { "ai", "game" },
}

-- LuaJIT counts as 5.1.
dependencies = { "lua >= 5.1, < 5.5" }

-- scripts/rockspec writes this list.
local sources = {
  "src/base/error.c",
  "src/base/memo.c",
  "src/base/memory.c",
  "src/base/sort.c",
  "src/kernels/avx2.c",
  "src/kernels/avx512.c",
  "src/kernels/dispatch.c",
  "src/kernels/neon.c",
  "src/kernels/portable.c",
  "src/kernels/shape.c",
  "src/kernels/sse2.c",
  "src/define/amounts.c",
  "src/define/check.c",
  "src/define/defaults.c",
  "src/define/features.c",
  "src/define/kinds.c",
  "src/compile/compile.c",
  "src/compile/eager.c",
  "src/compile/steps.c",
  "src/compile/terms.c",
  "src/fetch/block.c",
  "src/fetch/columns.c",
  "src/fetch/distance.c",
  "src/fetch/fault.c",
  "src/fetch/fetcher.c",
  "src/fetch/inputs.c",
  "src/fetch/kd_tree.c",
  "src/fetch/lists.c",
  "src/fetch/sources.c",
  "src/fetch/values.c",
  "src/score/goals.c",
  "src/score/prune.c",
  "src/score/report.c",
  "src/score/stages.c",
  "src/score/targets.c",
  "src/score/terms.c",
  "src/select/ranks.c",
  "src/select/selectors.c",
  "src/single/eager.c",
  "src/single/lazy.c",
  "src/single/lazy_targets.c",
  "src/decide/decide.c",
  "src/world/adverts.c",
  "src/world/agents.c",
  "src/world/claims.c",
  "src/world/consistency.c",
  "src/world/index.c",
  "src/world/propose.c",
  "src/world/relations.c",
  "src/world/restore.c",
  "src/world/running.c",
  "src/world/save_read.c",
  "src/world/save_write.c",
  "src/world/schedule.c",
  "src/world/swap.c",
  "src/world/tick.c",
  "src/world/world.c",
  "src/proof/bounds.c",
  "src/proof/circuit.c",
  "src/proof/claim.c",
  "src/proof/compare.c",
  "src/proof/expand.c",
  "src/proof/intervals.c",
  "src/proof/probe.c",
  "src/proof/samples.c",
  "src/proof/search.c",
  "src/proof/split.c",
  "src/proof/sum.c",
  "src/binding/compile.c",
  "src/binding/curve.c",
  "src/binding/decide/decide.c",
  "src/binding/decide/decide_all.c",
  "src/binding/decide/decide_one.c",
  "src/binding/decide/method.c",
  "src/binding/decide/replay.c",
  "src/binding/decide/report.c",
  "src/binding/fetch/call.c",
  "src/binding/fetch/callbacks.c",
  "src/binding/fetch/fields.c",
  "src/binding/fetch/lists.c",
  "src/binding/fetch/numbering.c",
  "src/binding/fetch/program.c",
  "src/binding/fetch/selector.c",
  "src/binding/module.c",
  "src/binding/names.c",
  "src/binding/plan.c",
  "src/binding/proof.c",
  "src/binding/values/interruption.c",
  "src/binding/values/opaque.c",
  "src/binding/values/table_layout.c",
  "src/binding/world/save.c",
  "src/binding/world/tick.c",
  "src/binding/world/world.c",
}

-- The sources choose their instruction sets and pin their rounding, so they need no flags.
-- LuaRocks installs the lua folder without being told.
build = {
  type = "builtin",
  modules = {
    ["utility.core"] = { sources = sources, incdirs = { "src", "src/include" } },
  },
  platforms = {
    unix = { modules = { ["utility.core"] = { libraries = { "m" } } } },
  },
  install = { bin = { utility = "scripts/lib/command.lua" } },
  copy_directories = {},
}
