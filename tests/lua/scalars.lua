local p = require "laneway".load(PROBE)

test("numbers convert as Lua's own functions convert them", function()
    same({p.add(20, 22), p.add(2.0, "3"), p.add(5, -5), p.add(1, 2, "extra")}, {42, 5, 0, 3})
    same({p.int(math.maxinteger), p.int(math.mininteger)}, {math.maxinteger, math.mininteger})
    same({p.float(2), p.float("0.5"), p.float(0), p.float(-0.0)}, {2.0, 0.5, 0.0, -0.0})
    same({p.decimal("123456789012345678901234567890.5"), p.decimal(7)},
         {"123456789012345678901234567890.5", "7"})
end)

test("a bad argument is named, where it was written", function()
    local problem = fails("bad argument #2 to 'probe.add' (b: number has no integer representation)",
                          function() p.add(1, 1.5) end)
    assert(problem:find("scalars.lua:%d+: bad argument"), problem)
    fails("(n: number has no integer representation)", p.int, 2 ^ 63)
    fails("(n: number has no integer representation)", p.int, 0 / 0)
    fails("#1 to 'probe.add' (a: number expected, got string)", p.add, "one", 2)
    fails("(b: number expected, got nil)", p.add, 1, nil)
    fails("(b: value expected)", p.add, 1)
    fails("(x: number expected, got boolean)", p.float, true)
    fails("(text: string expected, got FILE*)", p.string, io.stdout)
    fails("(flag: boolean expected, got number)", p.boolean, 1)
    fails("(amount: number expected, got string)", p.decimal, "ten")
end)

test("strings and bytes keep their NULs at any length", function()
    for _, text in ipairs {"", "a\0b\0", "é", ("x"):rep(4095), ("y"):rep(1 << 20), "z"} do
        assert(p.string(text) == text and p.binary(text) == text)
    end
    same({p.binary("\255\0\254"), p.string(12)}, {"\255\0\254", "12"})
end)

test("booleans are booleans", function()
    same({p.boolean(true), p.boolean(false)}, {true, false})
end)

test("nil or nothing stands for an optional argument", function()
    same({p.add_default(1), p.add_default(1, nil), p.add_default(1, 2)}, {11, 11, 3})
    same(p.defaults("one", nil, 4, "five"), {"one", "two", 4, "five"})
    same(p.defaults("one"), {"one", "two", 3, ""})
end)

test("... takes any number", function()
    same(p.list("a"), {"a"})
    same(#p.list("a", string.byte(("x"):rep(300), 1, -1)), 301)
    fails("#3 to 'probe.list' (...: number expected, got table)", p.list, "a", 1, {})
end)

test("exposed scalars are further results", function()
    same({p.increment(10, 20, 30)}, {3, 11, 31})
    same({p.increment(10, 20)}, {3, 11, 6})
    same({p.increment_all(1, 2, 3)}, {2, 3, 4})
    same(select("#", p.increment_all(string.byte(("x"):rep(300), 1, -1))), 300)
end)

test("a result in another slot than the declared one still arrives", function()
    same({p.text_as_int("word"), p.text_as_int(""), p.int_as_text(7), p.int_as_text(0)},
         {"word", 0, 7, ""})
    same({p.float_as_void(1.5), p.anything_as_int(2.5), p.anything_as_int {1, "a"}},
         {1.5, 2.5, {1, "a"}})
    same(select("#", p.nothing()), 0)
end)

test("a signal is an error with its code, name and text", function()
    for _, text in ipairs {"too far", "", ("long"):rep(2000)} do
        local problem = fails("probe.raise raised signal OUT_OF_RANGE (8)",
                              function() p.raise(8, text) end)
        same({problem.status, problem.code, problem.name, problem.text},
             {"LW_SIGNAL", 8, "OUT_OF_RANGE", text})
        assert(("> " .. problem):find("^> .*scalars.lua:%d+: probe.raise"), problem.message)
    end
end)

test("a procedure with a bad declaration says so, and the others work", function()
    same(fails("a=.int;b=.int", p.broken, 1, 2).status, "LW_BAD_SIGNATURE")
end)

test("what a plugin leaves in an argument is gone by the next call", function()
    for soil, blank in pairs {[p.soil_int] = 0, [p.soil_float] = 0, [p.soil_boolean] = false,
                              [p.soil_string] = "a"} do
        same({soil(blank, 0), soil(blank, 0), soil(blank, 1), soil(blank, 0)}, {0, 0, 0, 0})
    end
end)

test("a decimal is finite, in base ten, and loses no digit", function()
    same({p.decimal(123456789012345.6), p.decimal(0.1), p.decimal(2 ^ 53), p.decimal "-1.5E+400"},
         {"123456789012345.6", "0.1", "9007199254740992", "-1.5E+400"})
    same(p.decimal(-2.2250738585072014e-308), "-2.2250738585072014e-308")
    fails("(amount: number has no decimal representation)", p.decimal, 1 / 0)
    fails("(amount: number has no decimal representation)", p.decimal, 0 / 0)
    fails("(amount: the string is not a decimal number)", p.decimal, "0x10")
end)
