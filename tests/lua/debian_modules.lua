local laneway = require "laneway"
local cjson, lpeg = laneway.gate "cjson", laneway.gate "lpeg"

local function gated_calls(module, body)
    collectgarbage()
    laneway.stats.reset()
    laneway.stats.enable(true)
    body()
    laneway.stats.enable(false)
    return laneway.stats.read()[module].calls
end

test("cjson, its later instances and their finalisers are gated", function()
    same(gated_calls("cjson", function()
        local other = cjson.new()
        other.encode_number_precision(3)
        same({other.encode {math.pi}, cjson.encode {0.123456}}, {"[3.14]", "[0.123456]"})
        other = nil
        collectgarbage()
    end), 5)
    assert(cjson.decode("[null]")[1] == cjson.null)
    fails("Expected value", cjson.decode, "[1,]")
    same(laneway.gate "cjson.safe".decode("[1,]"), nil)
end)

test("lpeg's patterns, operators, callbacks and finalisers are gated", function()
    same(gated_calls("lpeg", function()
        same((lpeg.P "a" ^ 1 / host.depth):match "aa", 1)
        collectgarbage()
    end), 7)
    same(require "re".match("a1b22", "{| ({%d+} / .)* |}"), {"1", "22"})
    fails("oops", lpeg.match, lpeg.Cmt(1, function() error("oops") end), "a")
    fails("attempt to yield across", coroutine.wrap(lpeg.match), lpeg.P(1) / coroutine.yield, "a")
end)

test("threads use both at once", function()
    same({host.threads([[
        local laneway, word = require "laneway", ...
        local cjson, lpeg = laneway.gate "cjson", laneway.gate "lpeg"
        local found = 0
        host.meet()
        for i = 1, 300 do
            local text = cjson.new().encode {word, i}
            found = found + (lpeg.P '["' * word * '",' * (lpeg.R "09" ^ 1 / tonumber)):match(text)
        end
        return found
    ]], "a", "b", "c")}, {"45150", "45150", "45150"})
end)
