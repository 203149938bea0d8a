-- Times calls through Laneway beside hand-written C functions that do the same work.
--
--     lua5.4 bindings/lua/bench/bench.lua BUILD_DIRECTORY [PATTERN]
local build = assert(arg[1], "usage: bench.lua BUILD_DIRECTORY [PATTERN]")
local only = arg[2] or ""
local here = build .. "/bindings/lua/bench/"
package.cpath = build .. "/lib/lua/5.4/?.so;" .. here .. "gated/?.so"

local laneway = require "laneway"
local plugin = laneway.load(here .. "bench.rxplugin")
local by_hand = assert(package.loadlib(here .. "by_hand.so", "luaopen_by_hand"))()
local gated = laneway.gate "by_hand"

local ROUNDS, SECONDS_A_ROUND = 21, 0.02

local loops = {
    function(count, f, a) for _ = 1, count do f(a) end end,
    function(count, f, a, b) for _ = 1, count do f(a, b) end end,
}

local function seconds(count, f, ...)
    local loop = loops[select("#", ...)]
    local start = os.clock()
    loop(count, f, ...)
    return os.clock() - start
end

local function calibrate(f, ...)
    local count = 2
    while seconds(count, f, ...) < SECONDS_A_ROUND do count = count * 2 end
    return count
end

local function median(numbers)
    table.sort(numbers)
    return numbers[(#numbers + 1) // 2]
end

local function essence(result)
    return type(result) == "table" and table.concat(result, ",") or result
end

-- The two take turns, and the ratio is the median over the rounds, so that drift hits both alike.
local function compare(label, module, name, ...)
    if not label:find(only) then return end
    local theirs, ours = by_hand[name], module[name]
    assert(essence(theirs(...)) == essence(ours(...)), "the results differ")
    collectgarbage()
    local their_count, our_count = calibrate(theirs, ...), calibrate(ours, ...)
    local their_times, our_times, ratios = {}, {}, {}
    for round = 1, ROUNDS do
        their_times[round] = seconds(their_count, theirs, ...) / their_count * 1e9
        our_times[round] = seconds(our_count, ours, ...) / our_count * 1e9
        ratios[round] = our_times[round] / their_times[round]
    end
    print(("%-32s %14.1f %14.1f %6.2f"):format(label, median(their_times), median(our_times),
                                               median(ratios)))
end

print(("%-32s %14s %14s %6s"):format("ns a call", "by hand", "Laneway", "ratio"))
compare("two ints", plugin, "add", 20, 22)
compare("two ints, no RESETSIGNAL", {add = plugin.add_only}, "add", 20, 22)
compare("two ints, giving 0", plugin, "add", 20, -20)
compare("two floats", plugin, "hypot2", 3.5, 4.5)
for _, size in ipairs {8, 1 << 10, 1 << 16, 1 << 20, 1 << 24} do
    compare(("string of %d B, in and out"):format(size), plugin, "echo", ("x"):rep(size))
end
for _, count in ipairs {10, 1000, 1000000} do
    compare(("array of %d ints in"):format(count), plugin, "sum", by_hand.range(count))
    compare(("array of %d ints out"):format(count), plugin, "range", count)
end
local words = {}
for i = 1, 1000 do words[i] = "word " .. i end
compare("array of 1000 strings in", plugin, "initials", words)
compare("callback", plugin, "apply", {of = function(_, n) return n + 1 end}, 41)
compare("100 callbacks in a call", plugin, "repeated", {of = function(_, n) return n + 1 end}, 100)
compare("gated module", gated, "add", 20, 22)
coroutine.wrap(compare)("gated module, in a coroutine", gated, "add", 20, 22)
