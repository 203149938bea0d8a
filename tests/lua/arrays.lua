local p = require "laneway".load(PROBE)

local function nest(depth)
    local value = 7
    for _ = 1, depth do value = {value} end
    return value
end

test("tables are arrays, of arrays too", function()
    same({p.ints {1, 0, 3.0}, p.ints {}, p.strings {"a", "", 3}}, {{1, 0, 3}, {}, {"a", "", "3"}})
    same(p.grid {{1, 2}, {}, {0}}, {{1.0, 2.0}, {}, {0.0}})
    local many = {}
    for i = 1, 20000 do many[i] = i end
    assert(table.concat(p.ints(many), ",") == table.concat(many, ","))
end)

test("nothing of one call's arguments shows in the next", function()
    p.strings {"a", "b", "c"}
    same(p.ints {0, 0}, {0, 0})
    p.grid {{1}, {2}}
    same(p.strings {"", ""}, {"", ""})
    p.string(("x"):rep(5000))
    same(p.ints {}, {})
    p.ints {1, 2}
    same(p.anything_as_int(0), 0)
end)

test("a bad element is named", function()
    fails("#1 to 'probe.ints' (numbers[2]: number has no integer representation)", p.ints, {1, 2.5})
    fails("(rows[2][3]: number expected, got string)", p.grid, {{}, {1, 2, "x"}})
    fails("(rows[1]: table expected, got number)", p.grid, {1})
    fails("(numbers[2]: number expected, got nil)", p.ints, {1, nil, 3})
    fails("(numbers: table expected, got string)", p.ints, "1,2")
end)

test("a cycle is refused, and a table that merely appears twice is not", function()
    local ring = {1, {2}}
    ring[2][2] = ring
    fails("(thing[2][2]: the table contains itself)", p.object, ring)
    local shared = {1}
    same(p.object {shared, shared}:read(), {{1}, {1}})
end)

test("tables may be nested 1000 deep and no more", function()
    local value = p.object(nest(1000)):read()
    for _ = 1, 1000 do value = value[1] end
    same(value, 7)
    fails("[1][1]...: tables are nested more than 1000 deep)", p.object, nest(1001))
    fails("nested more than 1000 deep", p.object, nest(20000))
end)

test("an exposed array is written back, if the call succeeds", function()
    local words = {"a", "b", "c"}
    p.resize_copy(words, 1)
    fails("unlucky", p.resize, words, 13)
    same(words, {"a", "b", "c"})
    same(select("#", p.resize(words, 4)), 0)
    same(words, {"first", "b", "c", ""})
    p.resize(words, 0)
    same(next(words), nil)
end)

test("a sparse table is refused at its first hole", function()
    local entries = {}
    for power = 40, 0, -1 do entries[#entries + 1] = ("[%d] = 1"):format(1 << power) end
    local sparse = load("return {" .. table.concat(entries, ",") .. "}")()
    same(#sparse, 1 << 40)
    fails("(thing[3]: an array cannot have a hole)", p.object, sparse)
    fails("(things[3]: an array cannot have a hole)", p.objects, sparse)
    fails("(numbers[3]: number expected, got nil)", p.ints, sparse)
end)

test("random arrays come back as they went, whatever their length and whatever went before", function()
    math.randomseed(7)
    for round = 1, 400 do
        local numbers, words, given, expected = {}, {}, {}, {}
        for i = 1, math.random(0, round < 300 and 20 or 90) do
            numbers[i] = math.random(-2, 2)
            words[i] = ("w"):rep(math.random(50) == 1 and 5000 or math.random(0, 30))
            given[i] = math.random(30) == 1 and i or words[i]
            expected[i] = tostring(given[i])
        end
        same(p.ints(numbers), numbers)
        same(p.strings(given), expected)
    end
end)

test("a finaliser may call a procedure while its array is being returned", function()
    local q, armed = require "laneway".load(PROBE), true
    local function arm()
        setmetatable({}, {__gc = function()
            if armed then q.ints {9}; arm() end
        end})
    end
    arm()
    for i = 1, 5000 do same(q.ints {i, 2, 3}, {i, 2, 3}) end
    armed = false
end)
