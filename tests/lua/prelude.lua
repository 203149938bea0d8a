-- Runs first in every state.
package.cpath = host.build .. "/lib/lua/5.4/?.so;" .. host.build .. "/tests/lua/?.so;" .. package.cpath

PROBE = host.build .. "/tests/lua/probe.rxplugin"

function example(name)
    return host.build .. "/examples/" .. name .. ".rxplugin"
end

-- Sequences by their elements, integers apart from floats, and the rest as tostring has them.
local function show(value)
    if type(value) == "table" and not getmetatable(value) then
        local parts = {}
        for i, element in ipairs(value) do parts[i] = show(element) end
        return "{" .. table.concat(parts, ",") .. "}"
    end
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
end

function same(actual, expected)
    if show(actual) ~= show(expected) then
        error(("expected %s, got %s"):format(show(expected), show(actual)), 2)
    end
end

-- Gives the error, which must contain the text.
function fails(text, ...)
    local ok, problem = pcall(...)
    if ok or not tostring(problem):find(text, 1, true) then
        error(("expected an error with %q, got %s"):format(text, ok and "none" or problem), 2)
    end
    return problem
end

function test(name, body)
    print(name)
    body()
    same(host.depth(), 0)
end
