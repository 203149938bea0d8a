test("without a gate, two threads are inside at once and an update is lost", function()
    local counter = require "counter"
    host.threads("require 'counter'.add(host.meet)", "", "")
    same(counter.add() - 1, 1)
end)
