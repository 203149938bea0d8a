-- Lua's allocator fails at each allocation in turn.
local laneway = require "laneway"
local p = laneway.load(PROBE)
local counter = laneway.gate "counter"

local function starve(name, expected, body)
    test(name, function()
        for allowance = 0, math.huge do
            collectgarbage()
            local ok, result = host.starve(allowance, body)
            collectgarbage()
            same({host.depth(), p.in_session(), p.tokens()}, {0, false, 0})
            if ok then
                assert(allowance > 0)
                return same(result, expected)
            end
            assert(tostring(result):find("not enough memory") or result.status == "LW_NO_MEMORY", result)
        end
    end)
end

starve("in conversions", {{"1.5", "2.5"}, 2, "x1"}, function()
    local words = {1.5, 2.5}
    p.resize_copy(words, 3)
    return {p.strings(words), p.advance(p.objects {p.token(1)}[1]), p.text_as_int("x" .. 1)}
end)

starve("in callbacks", 4, function()
    return p["lane.apply"](function(n)
        return p["own.apply"](function()
            return #p.send(function(token) return {token} end, "rxsig1|f|.object[]|t=.object", p.token(n))
        end, n)
    end, 1)
end)

starve("in errors", "far", function()
    local _, problem = pcall(p["own.apply"], function() p.raise(8, "far") end, 1)
    return problem.text or error(problem, 0)
end)

starve("in a load", 6, function()
    return laneway.load(example "numbers").gcd(12, 18)
end)

starve("behind a gate", "result", function()
    return coroutine.wrap(function() return counter.call(counter.scatter, {}, type)() end)()
end)

starve("in statistics", "table", function()
    return laneway.hold(laneway.stats.format) and type(laneway.stats.read())
end)
