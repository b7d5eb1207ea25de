-- One brain of the project, as the page shows it, with the adverts that it takes.

local models = require "utility.tune.model.models"
local outline = require "utility.tune.studio.brain.outline"
local project = require "utility.declare.project"

---@class utility.studio.OpenBrain
---@field name? string
---@field outline table
---@field source_model utility.tune.Model
---@field private edits utility.studio.Edits
---@field private edited { project: utility.declare.Project, model: utility.tune.Model }?
local OpenBrain = {}
OpenBrain.__index = OpenBrain

---It lasts until the source changes.
---@param edits utility.studio.Edits
---@param member utility.declare.Member A brain of their source.
---@return utility.studio.OpenBrain
function OpenBrain.new(edits, member)
  local self = { edits = edits, name = member.name, source_model = models.of(edits.source, member) }
  self.outline = outline.of(self.source_model, edits.source, member)
  return setmetatable(self, OpenBrain)
end

---The model of the brain as edited. Holding it keeps its compiled scorer.
---@return utility.tune.Model
function OpenBrain:model()
  local edited = self.edits.project
  if not self.edited or self.edited.project ~= edited then
    local model = models.of(edited, project.brain(edited, "studio", self.name))
    self.edited = { project = edited, model = model }
  end
  return self.edited.model
end

---What the tools take, with `name`, for the brain as edited.
---@return utility.Subject
function OpenBrain:subject()
  return self.edits.subject
end

return OpenBrain
