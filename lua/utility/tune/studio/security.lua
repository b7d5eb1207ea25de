-- Which requests the studio answers. Any web page that the designer has open can make their
-- browser call a loopback port, directly or through a name that it has pointed there.

local security = {}

---@class utility.studio.Request
---@field method string
---@field path string
---@field headers table<string, string> By name in lower case.
---@field body? string Nil if it is too large.

security.LARGEST_BODY = 1024 * 1024

local OWN_HOSTS = { ["127.0.0.1"] = true, ["[::1]"] = true, localhost = true }
local POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

---@param request utility.studio.Request
---@return integer? status Nil if it may be answered.
---@return string? reason
function security.refusal(request)
  local headers = request.headers
  local host = (headers.host or ""):lower()
  -- Any port will do, since a tunnel may change it, and may listen on IPv6.
  if not OWN_HOSTS[host:match("^(.*):%d+$") or host] then
    return 403, "the studio answers only to 127.0.0.1, [::1] and localhost"
  elseif headers.origin and headers.origin:lower() ~= "http://" .. host then
    return 403, "the studio answers only its own page"
  elseif not request.body then
    return 413, "the request is larger than 1 MB"
  elseif request.method == "GET" or request.method == "HEAD" then
    return nil
  elseif request.method ~= "POST" then
    return 405, "use GET or POST"
  elseif (headers["content-type"] or ""):match("^[^; ]*") ~= "application/json" then
    -- A browser lets another site send this type only with our leave, which is never given.
    return 415, "send application/json"
  end
  return nil
end

---@param content_type string
---@return table<string, string>
function security.headers(content_type)
  return {
    ["Content-Type"] = content_type,
    ["Cache-Control"] = "no-store",
    ["Content-Security-Policy"] = POLICY,
    ["Cross-Origin-Resource-Policy"] = "same-origin",
    ["X-Content-Type-Options"] = "nosniff",
  }
end

return security
