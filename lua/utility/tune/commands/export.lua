local export = require "utility.tune.export"
local terminal = require "utility.tune.terminal"

---@type utility.tune.Command
return {
  summary = "Write the brain as a spreadsheet, and name what a sheet cannot hold",

  configure = function(parser)
    parser:option("-o --output", "Write the CSV here, not to standard output."):argname("FILE")
  end,

  run = function(args, call)
    local sheet, status = export.run(call:brain()), 0
    if args.output and (args.output:find("%.lua$") or args.output == args.tuning) then
      call.fail("%s is no place for a spreadsheet; choose a name that ends in .csv", args.output)
    elseif args.output then
      call.write(args.output, sheet.csv)
    end
    if args.json or not args.output then
      call:show(sheet, tostring)
    end
    for _, omission in ipairs(sheet.omitted) do
      io.stderr:write("utility: ", terminal.safe(export.describe(omission)), "\n")
      status = omission.changes_choices and 1 or status
    end
    return status
  end,
}
