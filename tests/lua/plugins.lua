local laneway = require "laneway"

test("a load that fails says why", function()
    same(fails("no-such.rxplugin", laneway.load, "no-such.rxplugin").status, "LW_UNREADABLE")
    fails("no NUL", laneway.load, PROBE .. "\0x")
    fails("string expected", laneway.load)
    fails("unknown option 'polcy'", laneway.load, PROBE, {polcy = "probe=legacy"})
    same(fails("sideways", laneway.load, PROBE, {policy = "probe=sideways"}).status, "LW_BAD_POLICY")
    fails('"tikets" names nothing', laneway.load, example "tickets", {policy = "tikets=legacy"})
end)

test("functions have their full names, and their short ones where those are unique", function()
    local p = laneway.load(PROBE)
    assert(p == laneway.load(PROBE) and p.add == p["probe.add"])
    assert(p.apply == nil and p["lane.apply"] ~= p["own.apply"])
end)

test("an override changes the policy", function()
    local numbers = laneway.load(example "numbers", {policy = "numbers.gcd=legacy"})
    local gcd = laneway.describe(numbers.gcd)
    same({gcd.name, gcd.arguments, gcd.declared, gcd.policy, laneway.describe(numbers.mean).policy},
         {"numbers.gcd", "a=.int,b=.int", "reentrant", "legacy", "reentrant"})
    fails("plugin's function expected", laneway.describe, print)
end)

test("a policy is shown as an override spells it", function()
    local slug = laneway.load(example "slug", {policy = "slug=lane:text"})
    same(laneway.describe(slug.make).policy, "lane:text")
end)

test("a load can expect an id and a version, or declare C functions", function()
    same(fails("not other", laneway.load, PROBE, {id = "other"}).status, "LW_WRONG_PLUGIN")
    fails("version 2, not 1", laneway.load, PROBE, {id = "probe", manifest_version = 1})
    fails("positive integer", laneway.load, PROBE, {manifest_version = "two"})
    fails("unknown option 'paths'", laneway.load, PROBE, {paths = "/"})
    local libm = laneway.load("libm.so.6", {declarations = "double pow(double x, double y);"})
    same(libm.pow(2, 10), 1024.0)
end)

test("a provider is found by its id, and its objects have methods", function()
    local paths = "/absent;" .. host.build .. "/tests/plugins"
    same(fails("/absent/none.rxplugin", laneway.provider, "none", {paths = paths}).status, "LW_NO_PROVIDER")
    fails("has no procedure a.b", laneway.provider, "shapes", {paths = paths, procedure = "a.b"})
    local shapes = laneway.provider("shapes", {paths = paths})
    assert(shapes == laneway.provider "shapes")

    local square = shapes["square.§factory"](4, 2)
    square:grow(3)
    same({square:area(), square:describe()}, {36, "area 36"})
    assert(square.absent == nil and square[1] == nil)
    laneway.unload(shapes)
    assert(square.area == nil)
    square:close()
end)

test("functions and objects may outlive an unload", function()
    local p = laneway.load(PROBE)
    local add, ints, text, token = p.add, p.ints, p.string, p.token(1)
    same({p.next(), p.next()}, {1, 2})
    laneway.unload(p)
    laneway.unload(p)
    p = nil
    collectgarbage()
    for _, call in ipairs {{add, 1, 2}, {ints, {1}}, {text, "a"}} do
        fails("has been unloaded", table.unpack(call))
    end
    fails("has been unloaded", laneway.describe, add)

    p = laneway.load(PROBE)
    same({p.next(), p.advance(token), p.sessions()}, {1, 2, 2})
    token:close()
    same(p.sessions(), 1)
    fails("plugin expected", laneway.unload, {})
end)

test("a plugin cannot be unloaded from its own callback", function()
    local p = laneway.load(PROBE)
    same(fails("in a call", p["probe.apply"], function() laneway.unload(p) end, 1).status, "LW_BUSY")
    same(p.add(1, 2), 3)
end)

test("closing a state ends its payloads and sessions, under finalisers that still call", function()
    host.threads([[
        local laneway, p, token
        older = setmetatable({}, {__gc = function()
            fails("has been unloaded", p.add, 1, 2)
            fails("has been unloaded", p.advance, token)
            fails("the object is closed", token.read, token)
            fails("is closing", laneway.load, PROBE)
            laneway.unload(p)
        end})
        laneway = require "laneway"
        p = laneway.load(PROBE)
        newer = setmetatable({}, {__gc = function() token = p.token(2) end})
        kept = p.token(1)
    ]], "")
    local p = laneway.load(PROBE)
    same({p.tokens(), p.sessions()}, {0, 1})
end)

test("requiring the module again gives the same VM", function()
    package.loaded.laneway = nil
    assert(require "laneway".load(PROBE) == laneway.load(PROBE))
end)
