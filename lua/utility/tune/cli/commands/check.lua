local findings = require "utility.tune.tools.check"

---@type utility.tune.Command
return {
  summary = "Look for actions that cannot win, curves that do little, and near ties",

  run = function(args, call)
    local project = call:project()
    local result =
      findings.run(project, { brain = args.brain_name, progress = call:progress("checking") })
    call:show(result, findings.render)
    return result.ok and 0 or 1
  end,
}
