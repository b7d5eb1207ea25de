-- The tools must see in a rewound game's trace what they see in that of one that never was.
local Follower = require "utility.tune.studio.game.follower"
local folder = require "support.folder"(teardown)
local load_trace = require "utility.tune.trace.load"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

local health = u.input("health")
local brain = u.brain {
  u.action("flee", { u.consider(health, u.linear {}:invert()) }),
  u.action("rest", { u.consider(health) }),
  u.action("wave", { weight = 0.01 }),
}

-- With `mispredicts`, each frame is first played wrongly, and twice.
local function record(mispredicts)
  local path, world, snapshot = folder:fresh("trace"), u.world(), nil
  local orc, elf, imp = { id = "orc" }, { id = "elf" }, { id = "imp", health = 1 }
  world:add(orc, brain)
  world:add(elf, brain)
  local recorder = assert(world:record(path))
  for frame = 1, 9 do
    if frame == 3 then
      world:force(orc, "wave")
    elseif frame == 5 then
      orc.health = 0
      world:decide(orc)
      world:set(elf, { paused = true })
    elseif frame == 7 then
      world:set(elf, { paused = false })
    elseif frame == 8 then
      world:remove(elf)
    end
    snapshot = world:snapshot(snapshot)
    for _ = 1, mispredicts and 2 or 0 do
      orc.health, elf.health = frame % 2, 0
      world:decide(orc)
      world:set(orc, { paused = frame % 3 == 0 })
      if world:has(elf) then
        world:set(elf, { paused = false })
      end
      world:add(imp, brain)
      world:remove(frame % 2 == 0 and orc or imp)
      world:tick(1)
      world:remove(elf)
      world:tick(1)
      if frame % 4 == 0 then
        world:remove(imp)
        world:add(orc, brain)
        world:swap(brain, brain:with { ["wave.weight"] = 5 })
        world:tick(1)
      end
      world:rewind(snapshot)
    end
    orc.health, elf.health = frame / 10, 1 - frame / 10
    if frame % 2 == 0 then
      world:decide(orc)
    end
    world:tick(1)
  end
  recorder:stop()
  return path
end

describe("the trace of a world that was rewound", function()
  local straight, rewound
  setup(function()
    straight, rewound = record(false), record(true)
  end)

  it("replays as if it had not been, and says how much was undone", function()
    local other = brain:with { ["flee.weight"] = 2 }
    local wanted, got = tune.replay(other, straight), tune.replay(other, rewound)
    assert.is_true(wanted.changed > 0 and got.undone > 20)
    assert.matches("Left out as undone by a rewind: %d+ decisions", tostring(got))
    got.undone = nil
    assert.same(wanted, got)
  end)

  it("has the same decisions under `every`", function()
    for every = 2, 4 do
      local path, world = folder:fresh("trace"), u.world()
      world:add({ health = 1 }, brain)
      local recorder = assert(world:record(path, { every = every }))
      for _ = 1, 24 do
        local snapshot = world:snapshot()
        for _ = 1, 7 do
          world:tick(1)
        end
        world:rewind(snapshot)
        world:tick(1)
      end
      recorder:stop()
      assert.equal(24 / every, tune.replay(brain, path).decisions)
    end
  end)

  it("stands for the brain that the game went on with", function()
    assert.same(brain:params(), assert(load_trace(rewound)):params())
  end)

  it("gives the studio the same timelines", function()
    local function timelines(path)
      local follower, found = Follower.new(path), {}
      follower:look()
      follower:work(os.time)
      for _, track in ipairs(follower.tracks) do
        found[track.name] = { track.times, track.switch_times, track.switch_actions }
      end
      assert.is_nil(follower.problem)
      return found
    end
    assert.same(timelines(straight), timelines(rewound))
  end)

  it("is refused if a rewind has no time", function()
    local path = folder:write("damaged", shell.read(straight) .. '{"type":"rewound"}\n')
    assert.matches("it needs a time", select(2, tune.replay(brain, path)))
  end)
end)
