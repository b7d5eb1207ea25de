-- What makes a report's plain data print as a table.

local report_text = require "utility.decide.report_text"

local metatable = { __name = "utility.report", __tostring = report_text.render }

local report = {}

---@param data table
---@return utility.Report
function report.wrap(data)
  return setmetatable(data, metatable)
end

return report
