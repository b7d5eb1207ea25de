local encoding = require "utility.files.encoding"
local numeral = require "utility.files.numeral"

describe("decoding", function()
  for name, bytes in pairs {
    ["UTF-8"] = "a,é€\n",
    ["UTF-8 with a BOM"] = "\239\187\191a,é€\n",
    ["Windows-1252"] = "a,\233\128\n",
    ["UTF-16LE"] = "\255\254a\0,\0\233\0\172\32\n\0",
    ["UTF-16BE"] = "\254\255\0a\0,\0\233\32\172\0\n",
    ["UTF-16LE without a BOM"] = "a\0,\0\233\0\172\32\n\0",
    ["UTF-16BE without a BOM"] = "\0a\0,\0\233\32\172\0\n",
    ["a DOS end mark"] = "a,é€\n\26",
  } do
    it("reads " .. name, function()
      assert.equal("a,é€\n", encoding.decode(bytes))
    end)
  end

  it("joins surrogates, and marks one that is alone", function()
    assert.equal("😀\239\191\189a", encoding.decode("\255\254\61\216\0\222\61\216a\0"))
  end)

  it("says what to do with a workbook or a binary file", function()
    assert.matches("save it as CSV", select(2, encoding.decode("PK\3\4...")))
    assert.matches("not text", select(2, encoding.decode("\127ELF\0\0\0\0")))
  end)
end)

describe("a typed number", function()
  it("may have either decimal mark, grouped thousands, a percent sign or a true minus", function()
    -- stylua: ignore
    for typed, wanted in pairs {
      ["1.5"] = 1.5, ["-1,5"] = -1.5, [" +3 "] = 3, [".5"] = 0.5, ["5."] = 5, ["0,125"] = 0.125,
      ["1,5E-03"] = 0.0015, ["1.250E+03"] = 1250, ["1 000"] = 1000, ["1\194\160000,5"] = 1000.5,
      ["1,234.5"] = 1234.5, ["1.234,5"] = 1234.5, ["1,234,567"] = 1234567, ["1'000"] = 1000,
      ["30%"] = 0.3, ["7,5 %"] = 0.075, ["−14"] = -14, ["–14"] = -14, ["(14)"] = -14, ["010"] = 10,
    } do
      local number = assert(numeral.read(typed), typed)
      assert.same({ typed, wanted }, { typed, number.value, number.grouped })
    end
  end)

  it("has two meanings with exactly three digits after its only mark", function()
    assert.same({ value = 1.25, grouped = 1250, mark = "," }, numeral.read("1,250"))
    assert.same({ value = -12.5, grouped = -12500, mark = "." }, numeral.read("-12.500"))
  end)

  it("is nothing else", function()
    local wrong = "|.|-|1.2.3|1,2,3|1 2|12,34.5|0x10|nan|inf|1e999|1e|--1|3 m|1/2|"
    for typed in wrong:gmatch("(.-)|") do
      assert.is_nil(numeral.read(typed), typed)
    end
  end)
end)
