local laneway = require "laneway"

local seen = {}
function witness(entry)
    seen[#seen + 1] = host.depth() > 0 and entry or "UNGATED " .. entry
end

local function saw(...)
    same(seen, {...})
    seen = {}
end

for _, name in ipairs {"counter", "lazy"} do
    test("every way into " .. name .. " is gated", function()
        local module = laneway.gate(name)
        saw("luaopen")
        assert(require(name) == module and laneway.gate(name) == module)
        same({module.named(), module.later}, {"upvalue", false})
        local target, argument = {}, nil
        local result, add = module.scatter(target, function(f) argument = f end)
        result(); argument(); target.field(); from_counter()
        saw("upvalue", "result", "argument", "field", "global")
        assert(add == select(2, module.scatter({}, type)))
        do
            local object <close> = module.object()
            same(#object, "__len")
        end
        collectgarbage()
        saw("__len", "__close", "__gc")
    end)
end

local counter = require "counter"

test("errors pass through, and bad arguments are named as without a gate", function()
    local function check()
        local thrown = {}
        assert(select(2, pcall(counter.check, thrown, 1)) == thrown)
        local problem = fails("bad argument #2 to 'check' (number expected, got string)",
                              function() counter.check(1, "x") end)
        assert(problem:find("gates.lua:%d+: bad"), problem)
        fails("oops", counter.add, function() error("oops") end)
    end
    check()
    coroutine.wrap(check)()
end)

test("a yield leaves the gate, and its continuation enters it again", function()
    local run = coroutine.wrap(function()
        same({counter.yield(1, 2)}, {"a", "b"})
        return counter.call(function() return coroutine.yield(3) + coroutine.yield(4) end)
    end)
    same({run()}, {1, 2})
    same({host.depth(), host.threads("return type(require 'laneway'.gate 'counter')", "")}, {0, "table"})
    same({run("a", "b"), run(10), host.depth(), run(20)}, {3, 4, 0, 30})
    saw("continuation", "continuation")
end)

test("a yield that the module or the caller cannot take is an error", function()
    fails("attempt to yield", counter.yield)
    fails("attempt to yield across", coroutine.wrap(counter.add), coroutine.yield)
    fails("attempt to yield across", coroutine.wrap(laneway.hold), counter.yield)
end)

test("variables are closed on an error, and when a suspended call is closed", function()
    local closed = 0
    local function guarded(action)
        local _ <close> = setmetatable({}, {__close = function() closed = closed + 1 end})
        action("oops")
    end
    fails("oops", coroutine.wrap(counter.call), guarded, error)
    local suspended = coroutine.create(counter.call)
    assert(coroutine.resume(suspended, guarded, coroutine.yield))
    same({closed, coroutine.close(suspended), closed}, {1, true, 2})
end)

test("threads lose no update, from calls or from finalisers", function()
    local added, finalised = counter.add()
    host.threads([[
        local counter = require "laneway".gate "counter"
        local function dawdle() return ("x"):rep(100) end
        local function work()
            for _ = 1, 2000 do
                counter.add(dawdle)
                counter.object()
            end
        end
        host.meet()
        work()
        coroutine.wrap(work)()
    ]], "", "", "", "")
    same({counter.add()}, {added + 4 * 2 * 2000 + 1, finalised + 4 * 2 * 2000})
end)

test("a state that uses plain require afterwards is gated too", function()
    same(host.threads("return (require 'counter'.call(host.depth))", ""), "1")
end)

test("what cannot be gated is refused", function()
    fails("C module 'no.such' not found", laneway.gate, "no.such")
    require "lpeg"
    fails("already been loaded without a gate", laneway.gate, "lpeg")
    package.cpath = "./?.so;" .. host.build .. "/examples/?.rxplugin"
    fails("makes no functions", laneway.gate, "slug")
    assert(io.open("empty.so", "w")):close()
    fails("cannot gate module 'empty'", laneway.gate, "empty")
end)
