local laneway = require "laneway"
local p = laneway.load(PROBE)

test("a finaliser that calls the same function does not change its result", function()
    local meddler = {__gc = function() p.int_as_text(-1) end}
    for i = 1, 20000 do
        setmetatable({}, meddler)
        -- At some depth, the call has to grow the new coroutine's stack, which collects.
        same(coroutine.wrap(function(...) return (p.int_as_text(i)) end)(table.unpack({}, 1, i % 40)), i)
    end
    collectgarbage()
end)

test("a finaliser may load and unload a plugin that is being loaded or described", function()
    local path = example "numbers"
    local meddlers = {{__gc = function() laneway.load(path) end},
                      {__gc = function() laneway.unload(laneway.load(path)) end}}
    for i = 1, 600 do
        setmetatable({}, meddlers[i % 2 + 1])
        local numbers = laneway.load(path)
        local ok, description = pcall(laneway.describe, numbers.gcd)
        assert(ok and description.name == "numbers.gcd" or description:find "has been unloaded")
        laneway.unload(numbers)
    end
    collectgarbage()
    same({laneway.load(path).gcd(12, 18), collectgarbage "isrunning"}, {6, true})
end)

-- One thread holds the lane while the other runs `during`.
local function around_a_hold(before, during, after)
    return (select(2, host.threads(([[
        local laneway = require "laneway"
        if ... == "holder" then
            host.meet()
            laneway.hold(function() host.meet() host.meet() end)
            return host.meet()
        end
        local p = laneway.load(PROBE)
        %s host.meet() host.meet() %s host.meet() host.meet() %s
    ]]):format(before, during, after), "holder", "other")))
end

test("collecting an object does not wait for the lane", function()
    same(around_a_hold("local token = p.token(1)", "token = nil collectgarbage()", "return p.tokens()"),
         "0")
end)

test("finalisers that run out of time run later", function()
    same(around_a_hold([[
        local object, token = laneway.gate "counter".object(), p.token(1)
        function witness(entry) seen = entry end
        laneway.deadline(0.01)
    ]], [[
        object = nil
        collectgarbage()
        token:close()
        same(seen, nil)
        laneway.deadline(0)
    ]], "collectgarbage() return seen .. p.tokens()"), "__gc0")
end)

test("the collector keeps up with objects' memory, unless it is stopped", function()
    local heap = {}
    for i = 1, 20000 do heap[i] = {} end
    local text, alive = ("x"):rep(100000), setmetatable({}, {__mode = "v"})
    local function survivors(count)
        collectgarbage()
        for i = 1, count do alive[i] = p.object(text) end
        count = 0
        for _ in pairs(alive) do count = count + 1 end
        return count
    end
    assert(survivors(1000) < 300)
    collectgarbage "stop"
    same(survivors(100), 100)
    collectgarbage "restart"
end)
