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
  "src/brain/block.c",
  "src/brain/bound.c",
  "src/brain/check.c",
  "src/brain/columns.c",
  "src/brain/compile.c",
  "src/brain/compile_steps.c",
  "src/brain/compile_sweep.c",
  "src/brain/compile_terms.c",
  "src/brain/decide.c",
  "src/brain/defaults.c",
  "src/brain/distance.c",
  "src/brain/explain.c",
  "src/brain/fault.c",
  "src/brain/fetch.c",
  "src/brain/fetch_targets.c",
  "src/brain/goals.c",
  "src/brain/lists.c",
  "src/brain/pass.c",
  "src/brain/ranks.c",
  "src/brain/select.c",
  "src/brain/solo.c",
  "src/brain/sources.c",
  "src/brain/spatial.c",
  "src/brain/targets.c",
  "src/brain/terms.c",
  "src/brain/turn.c",
  "src/brain/walk.c",
  "src/brain/walk_targets.c",
  "src/world/adverts.c",
  "src/world/agents.c",
  "src/world/index.c",
  "src/world/lifecycle.c",
  "src/world/propose.c",
  "src/world/records.c",
  "src/world/restore.c",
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
  "src/proof/enclose.c",
  "src/proof/expand.c",
  "src/proof/probe.c",
  "src/proof/samples.c",
  "src/proof/search.c",
  "src/proof/split.c",
  "src/proof/sum.c",
  "src/binding/box.c",
  "src/binding/call.c",
  "src/binding/callbacks.c",
  "src/binding/curve.c",
  "src/binding/decide.c",
  "src/binding/decide_all.c",
  "src/binding/decide_one.c",
  "src/binding/fields.c",
  "src/binding/frame.c",
  "src/binding/interruption.c",
  "src/binding/link.c",
  "src/binding/lists.c",
  "src/binding/module.c",
  "src/binding/numbering.c",
  "src/binding/plan.c",
  "src/binding/program.c",
  "src/binding/proof.c",
  "src/binding/report.c",
  "src/binding/select.c",
  "src/binding/table_layout.c",
  "src/binding/world.c",
  "src/binding/world_save.c",
  "src/binding/world_tick.c",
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
