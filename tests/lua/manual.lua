-- Runs the Lua in docs/lua.md, in order. What a block prints must be what follows its `-->` marks.
local file <close> = assert(io.open(host.source .. "/docs/lua.md"))
local printed
local environment = setmetatable({}, {__index = _G})

function environment.print(...)
    local words = table.pack(...)
    for i = 1, words.n do words[i] = tostring(words[i]) end
    printed[#printed + 1] = table.concat(words, " "):gsub("^manual:%d+: ", "")
end

local blocks = 0
for code in file:read "a":gmatch "```lua\n(.-)```" do
    local expected = {}
    for line in code:gmatch "%-%-> ([^\n]*)" do expected[#expected + 1] = line end
    printed, blocks = {}, blocks + 1
    assert(load(code, "=manual", "t", environment))()
    same(printed, expected)
end
assert(blocks > 0)
