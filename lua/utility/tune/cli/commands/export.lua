local csv = require "utility.files.sheet.csv"
local encoding = require "utility.files.encoding"
local export = require "utility.tune.tools.export"
local text = require "utility.text"

-- Under these names CSV would replace a source, or a workbook that could then not be opened.
local NOT_CSV = { lua = true, numbers = true, ods = true, xls = true, xlsm = true, xlsx = true }

---The sheet that a file holds, which may be none. Unless its name says that it is CSV, it must be an
---earlier export.
---@param path string
---@param call utility.tune.Call
---@return string
local function old_sheet(path, call)
  local extension = path:lower():match("%.(%w+)$")
  local is_free = not NOT_CSV[extension] and path ~= call.args.tuning
  local old = is_free and encoding.decode(call.old_content(path))
  if not old or not (extension == "csv" or old:find("^action,") or not old:find("%S")) then
    call.fail("%s is no place for CSV; choose a name that ends in .csv", path)
  end
  return old --[[@as string]]
end

---Each line of an old sheet that the new one lacks, as a row that is a comment.
---@param new string
---@param old string
---@return string rows
---@return integer count Of those that were not comments already.
local function as_comments(new, old)
  local present, rows, count = {}, {}, 0
  for line in encoding.decode(new):gmatch("[^\r\n]+") do
    present[line] = true
  end
  for line in old:gmatch("[^\r\n]+") do
    local cells = csv.row(line, 1, ",")
    local is_comment = #cells == 1 and cells[1]:find("^# ")
    if not present[line] then
      rows[#rows + 1] = csv.line { is_comment and cells[1] or "# " .. line }
      count = count + (is_comment and 0 or 1)
    end
  end
  return table.concat(rows), count
end

---@param path string
---@param content string
---@param call utility.tune.Call
local function write(path, content, call)
  local comments, count = as_comments(content, old_sheet(path, call))
  call.write(path, csv.marked(content .. comments))
  if count > 0 then
    local format = "%s: its old lines that no longer apply (%d) are now comments at its end"
    call:note(format:format(path, count))
  end
end

---@type utility.tune.Command
return {
  summary = "Write the brain as a spreadsheet, and name what a sheet cannot hold",

  configure = function(parser)
    parser:option("-o --output", "Write the CSV here, not to standard output."):argname("FILE")
  end,

  run = function(args, call)
    local sheet, status = export.run(call:brain()), 0
    if args.output then
      write(args.output, sheet.csv, call)
    end
    if args.json or not args.output then
      call:show(sheet, tostring)
    end
    for _, omission in ipairs(sheet.omitted) do
      call:note(text.printable(export.describe(omission)))
      status = omission.changes_choices and 1 or status
    end
    return status
  end,
}
