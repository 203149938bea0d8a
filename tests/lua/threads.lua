local laneway = require "laneway"
local p = laneway.load(PROBE)

test("each state has its own session, and legacy calls and finalisers stay apart", function()
    same({host.threads([[
        local laneway, word = require "laneway", ...
        local p, slug = laneway.load(PROBE), laneway.load(example "slug")
        host.meet()
        for _ = 1, 1999 do
            same(slug.make(word .. ", " .. word), word .. "-" .. word)
            p.token(p.next())
        end
        return p.next()
    ]], "a", "bb", "ccc", "dddd")}, {"2000", "2000", "2000", "2000"})
    same({laneway.load(example "slug").count(), p.tokens()}, {4 * 1999, 0})
end)

test("hold keeps several calls together", function()
    host.threads([[
        local laneway = require "laneway"
        local p = laneway.load(PROBE)
        host.meet()
        for _ = 1, 5000 do laneway.hold(function() p.set_total(p.total() + 1) end) end
    ]], "", "", "", "")
    same(p.total(), 20000)
end)

test("hold passes values and errors on, and refuses a yield", function()
    same({laneway.hold(function(a, b) return host.depth(), b, a end, 1, 2)}, {1, 2, 1})
    fails("oops", laneway.hold, error, "oops")
    fails("attempt to yield across", coroutine.wrap(laneway.hold), coroutine.yield)
    same(host.threads("return require 'laneway'.load(PROBE).total()", ""), "20000")
end)

test("a deadline ends a wait, and names the holder", function()
    laneway.deadline(0.01)
    p["lane.apply"](function()
        host.threads([[
            local laneway = require "laneway"
            same(fails("lane.apply", laneway.load(PROBE).total).status, "LW_TIMED_OUT")
            same(fails("lane.apply", laneway.hold, print).status, "LW_TIMED_OUT")
        ]], "")
        return 0
    end, 0)
    laneway.deadline(0)
    fails("out of range", laneway.deadline, -1)
end)

test("statistics count while they are on", function()
    laneway.stats.reset()
    laneway.stats.enable(true)
    for _ = 1, 3 do p.add(p.total(), 1) end
    laneway.stats.enable(false)
    p.total()
    local procedures, lane = laneway.stats.read()
    same({procedures["probe.add"].calls, procedures["lane.total"].calls, lane.calls}, {3, 3, 3})
    assert(laneway.stats.format():find("\n +3 [^\n]* lane%.total\n"), laneway.stats.format())
    laneway.stats.reset()
    same(select(2, laneway.stats.read()).calls, 0)
end)

test("a named lane has a record of its own", function()
    local numbers = laneway.load(example "numbers", {policy = "numbers=lane:sums"})
    laneway.stats.enable(true)
    numbers.gcd(4, 6)
    laneway.stats.enable(false)
    local records, lane = laneway.stats.read()
    same({records["lane:sums"].calls, lane.calls}, {1, 0})
end)

test("a state can be closed after its thread has ended in a callback", function()
    same(host.threads([[
        local p = require "laneway".load(PROBE)
        token = p.token(1)
        p["lane.apply"](host.exit, 1)
    ]], ""), nil)
    same(p.tokens(), 0)
end)
