---@meta
-- The types of grids, spatial inputs and points, for editors. docs/reference/ says what they mean.

---@class utility.GridOptions
---@field width integer In cells.
---@field height integer In cells.
---@field cell? number The side of a cell, in the game's units; default 1.
---@field origin? number[] The corner of lowest x and y; default `{ 0, 0 }`.
---@field position? utility.Field[] Where objects keep their two coordinates; default `{ "x", "y" }`.

---@class utility.StampOptions
---@field radius number
---@field strength? number Default 1.
---@field curve? utility.Curve Of distance / radius; default 1 - x.
---@field walls? utility.Grid The stamp spreads round them, by path distance.

---@class utility.StampAllOptions
---@field radius number|utility.Field A field is each object's.
---@field strength? number|utility.Field Default 1.
---@field curve? utility.Curve Of distance / radius; default 1 - x.
---@field walls? utility.Grid The stamps spread round them, by path distance.

---@class utility.FloodOptions
---@field walls? utility.Grid
---@field cost? utility.Grid Multiplies the length of a step into each cell.
---@field limit? number Cells further than this are infinite.

---A number for each cell of a map. Every call takes the game's coordinates.
---@class utility.Grid: userdata
---@field width integer In cells.
---@field height integer In cells.
---@field cell number The side of a cell.
---@field origin number[] The corner of lowest x and y.
local Grid = {}

---The cell at a place; nil off the grid.
---@param x number
---@param y number
---@return number?
function Grid:get(x, y) end

---Sets the cell at a place; off the grid it does nothing.
---@param x number
---@param y number
---@param value number|boolean
---@return utility.Grid self
function Grid:set(x, y, value) end

---Sets every cell: to one value, to a function of its centre, or from another grid or a list of rows.
---@param value number|boolean|utility.Grid|(number|boolean)[][]|fun(x: number, y: number): number|boolean
---@return utility.Grid self
function Grid:fill(value) end

---A copy of every cell, as `fill` takes them. The first row is that of lowest y.
---@return number[][]
function Grid:rows() end

---Adds influence that fades with the distance from a place.
---@param x number
---@param y number
---@param options utility.StampOptions
---@return utility.Grid self
function Grid:stamp(x, y, options) end

---Stamps at each object of a list.
---@param objects utility.List
---@param options utility.StampAllOptions
---@return utility.Grid self
function Grid:stamp_all(objects, options) end

---Multiplies every cell by k.
---@param k number
---@return utility.Grid self
function Grid:scale(k) end

---Adds k times another grid of the same shape.
---@param other utility.Grid
---@param k? number Default 1.
---@return utility.Grid self
function Grid:add(other, k) end

---Multiplies each cell by that of another grid of the same shape.
---@param other utility.Grid
---@return utility.Grid self
function Grid:multiply(other) end

---Stretches the finite cells so that the lowest is 0 and the highest 1.
---@return utility.Grid self
function Grid:normalise() end

---Mixes each cell with its eight neighbours.
---@return utility.Grid self
function Grid:blur() end

---Sets each cell to its path distance from the nearest object; infinite if there is no path.
---@param objects utility.List
---@param options? utility.FloodOptions
---@return utility.Grid self
function Grid:flood(objects, options) end

---Whether one place can be seen from another, with this grid as the walls.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return boolean
function Grid:sight(x1, y1, x2, y2) end

---The centre and value of the highest cell within a radius; nil if no cell is that near.
---@param x number
---@param y number
---@param radius number
---@return number? x
---@return number? y
---@return number? value
function Grid:highest(x, y, radius) end

---The centre and value of the lowest cell within a radius; nil if no cell is that near.
---@param x number
---@param y number
---@param radius number
---@return number? x
---@return number? y
---@return number? value
function Grid:lowest(x, y, radius) end

---The centre and value of the lowest neighbour that a path may step to; nil if none is lower.
---@param x number
---@param y number
---@return number? x
---@return number? y
---@return number? value
function Grid:downhill(x, y) end

---A grid, or the name of one in the context.
---@alias utility.GridOrName utility.Grid|string

---"agent", "target", or a field of the agent that holds an object.
---@alias utility.Place "agent"|"target"|utility.Field

---@class utility.SampleOptions
---@field grid utility.GridOrName
---@field at? "agent"|"target" Default "agent".
---@field default? number|boolean The raw number off the grid.
---@field range? utility.Range Default `{ 0, 1 }`.
---@field cost? number Orders it among callbacks; default 0.1.

---@class utility.BetweenOptions
---@field from? utility.Place Default "agent".
---@field to? utility.Place Default "target".
---@field default? number|boolean The raw number when the field of `from` or `to` holds nothing.

---@class utility.SightOptions: utility.BetweenOptions
---@field walls utility.GridOrName
---@field range? utility.Range Default `{ 0, 1 }`.
---@field cost? number Orders it among callbacks; default 0.5.

---@class utility.DistanceOptions: utility.BetweenOptions
---@field range utility.Range
---@field walls? utility.GridOrName Measures along a path round them.
---@field cost? utility.GridOrName|number A grid multiplies each step of a path. A number orders it among callbacks.

---@class utility.AngleOptions: utility.BetweenOptions
---@field facing utility.Field|utility.Field[] A field of `from` that holds radians, or those of a vector.
---@field range? utility.Range Default `{ 0, math.pi }`.
---@field cost? number Orders it among callbacks; default 0.1.

---@class utility.CountOptions
---@field list utility.Objects
---@field within number
---@field at? "agent"|"target" Default "agent".
---@field range? utility.Range Default `{ 0, 1 }`.
---@field cost? number Orders it among callbacks; default 0.25.

---@class utility.AroundOptions
---@field radius number
---@field grid? utility.GridOrName Whose cells they are; default `walls`.
---@field walls? utility.GridOrName Its walls are left out.
---@field inner? number Nearer points are left out; default 0.
---@field step? integer Only every so many columns and rows; default 1.
---@field from? utility.Place Their middle; default "agent".

---Points about an agent, made by `u.around`.
---@class utility.Around: userdata

---The centre of a cell, as a target. It also has its grid's `position` fields.
---@class utility.Point: userdata
---@field x number
---@field y number
