local export = require "utility.tune.tools.export"
local terminal = require "utility.tune.output.terminal"

-- Under these names CSV would replace a source, or a workbook that could then not be opened.
local NOT_CSV = { lua = true, numbers = true, ods = true, xls = true, xlsm = true, xlsx = true }

---@type utility.tune.Command
return {
  summary = "Write the brain as a spreadsheet, and name what a sheet cannot hold",

  configure = function(parser)
    parser:option("-o --output", "Write the CSV here, not to standard output."):argname("FILE")
  end,

  run = function(args, call)
    local sheet, status = export.run(call:brain()), 0
    local extension = args.output and args.output:lower():match("%.(%w+)$")
    if args.output and (NOT_CSV[extension] or args.output == args.tuning) then
      call.fail("%s is no place for CSV; choose a name that ends in .csv", args.output)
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
