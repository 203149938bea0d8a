-- For host.c, in the directory that has slug.rxplugin. Each thread runs this with one title.
local title = ...
local laneway = require "laneway"
local slug = laneway.load "slug.rxplugin" -- legacy: it has a static buffer, and uses strtok
local cjson = laneway.gate "cjson"

-- No other thread's call can come between these two, so each title gets a number of its own.
local text, number = laneway.hold(function()
    return slug.make(title), slug.count()
end)
io.write(cjson.encode {number, text} .. "\n")
