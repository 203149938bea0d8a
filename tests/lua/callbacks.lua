local laneway = require "laneway"
local p = laneway.load(PROBE)
local apply = p["probe.apply"]
local every_policy = {apply, p["lane.apply"], p["own.apply"]}

local function assert_nothing_is_stranded()
    same({host.depth(), p.in_session()}, {0, false})
    same(host.threads("return require 'laneway'.load(PROBE).total()", ""), "0")
end

test("tables, userdata and functions receive methods", function()
    local function of(self, n) return self.factor * n end
    same(apply({factor = 3, of = of}, 5), 20)
    same(apply(setmetatable({factor = 2}, {__index = {of = of}}), 5), 15)
    same(apply(host.userdata {__index = {factor = 4, of = of}}, 5), 25)
    same(apply(function(n) return -n end, 5), 0)
end)

test("arguments and results convert by the descriptor", function()
    local receiver = {join = function(_, ...) return table.concat({...}, "+") end}
    same(p.send(receiver, "rxsig1|join|.string|a=.int,b=.float", 1, 2.5)[1], "1+2.5")
    same(p.send(receiver, "rxsig1|join|.string|a=.string", "x")[1], "x")
    same(p.send(receiver, "rxsig1|join|.string|...=.int", 1, 2, 3)[1], "1+2+3")
    same(p.send(function(list) return {#list, 9} end, "rxsig1|f|.int[]|l=.int[]", {4, 5})[1], {2, 9})
    fails("bad result #1 from 'of' (number expected, got nil)", apply, function() end, 1)
end)

test("a method changes exposed arguments as a procedure does", function()
    local function change(n, list, _)
        list[#list + 1] = "b"
        return "done", n + 1
    end
    same(p.send(change, "rxsig1|f|.string|expose n=.int,expose l=.string[],expose m=.int", 1, {"a"}, 7),
         {"done", 2, {"a", "b"}, 7})
end)

test("a Lua object comes back as itself, and is not kept", function()
    local weak = setmetatable({{name = "guest"}}, {__mode = "v"})
    assert(p.object(weak[1]) == weak[1])
    assert(p.send(function(x) return x end, "rxsig1|f|.object|x=.object", weak[1])[1] == weak[1])
    collectgarbage()
    same(weak[1], nil)
end)

test("a receiver that a plugin has kept refers to nothing", function()
    local keeper = p.object(0)
    p.listen(keeper, {listener = function() return print end})
    same(fails("lent to a call that has ended", apply, keeper, 1).name, "REFERENCE_INVALID")
end)

test("a nested call may use an outer call's receiver", function()
    local function in_coroutine(n) return coroutine.wrap(p.emit)(n) end
    for _, emit in ipairs {p.emit, p.emit_object, in_coroutine} do
        local receiver = {run = function() return emit(21) end, on = function(_, n) return 2 * n end}
        same(p.subscribe(receiver), 42)
        local thrown = {}
        function receiver.on() error(thrown) end
        assert(select(2, pcall(p.subscribe, receiver)) == thrown)
    end
end)

test("the plugin gets a signal, and may deal with it", function()
    same(p.attempt_code(function() error("oops") end), 3)
    same(p.attempt(function() error("oops", 0) end):read(), "oops")
    same(p.attempt_code(function() error(laneway.signal("NOTREADY", "soon")) end), 15)
    same(p.attempt_code(function() p.raise(8, "far") end), 8)
    same(p.attempt_code {other = print}, 11)
    same(p.attempt_code(5), 11)
    local problem = fails("my own words", p.attempt, function() error("oops", 0) end, 2)
    same({problem.name, problem.cause}, {"FAILURE", "oops"})
    fails("invalid option 'NOPE'", laneway.signal, "NOPE")
    fails("not a signal", laneway.signal, 0)
end)

test("an error that the plugin passes on is raised as it was", function()
    local unprintable = setmetatable({}, {__tostring = error})
    for _, call in ipairs(every_policy) do
        for _, thrown in ipairs {{}, "text\0more", 42, false, unprintable} do
            local ok, caught = pcall(call, function() error(thrown, 0) end, 1)
            assert(not ok and rawequal(caught, thrown))
        end
        assert_nothing_is_stranded()
    end
end)

test("a yield cannot cross a plugin", function()
    for _, call in ipairs(every_policy) do
        fails("attempt to yield across a C-call boundary", coroutine.wrap(call), coroutine.yield, 1)
        assert_nothing_is_stranded()
    end
end)

test("coroutines work around a call and inside a callback", function()
    local source = coroutine.wrap(function()
        for i = 1, 3 do
            local me = coroutine.running()
            coroutine.yield(p["own.apply"](function(n) return coroutine.running() == me and n end, i))
        end
    end)
    same({source(), p["lane.apply"](source, 100), source()}, {2, 104, 6})
end)

test("recursion through callbacks keeps every level's values", function()
    local function sum(n)
        if n == 0 then return 0 end
        return every_policy[n % 3 + 1](function() return sum(n - 1) end, n)
    end
    same(sum(50), 50 * 51 // 2)
    fails("stack overflow", sum, 5000)
    assert_nothing_is_stranded()
    same(sum(3), 6)
end)

test("a finaliser may call while a call is converting", function()
    local armed, finalised = true, 0
    local function arm()
        setmetatable({}, {__gc = function()
            finalised = finalised + 1
            assert(p.strings {"other"}[1] == "other" and p.text_as_int("x") == "x")
            pcall(p.raise, 2, "another")
            if armed then arm() end
        end})
    end
    arm()
    collectgarbage("generational", 1)
    for i = 1, 2000 do
        same({p.strings {i, i + 1}, p.text_as_int("n" .. i)}, {{"" .. i, "" .. i + 1}, "n" .. i})
        same(fails("mine", p.raise, 8, "mine").text, "mine")
    end
    armed = false
    assert(finalised > 10)
end)
