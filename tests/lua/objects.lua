local p = require "laneway".load(PROBE)

local function tokens_after_collection()
    collectgarbage()
    return p.tokens()
end

test("a payload is a userdata, and the plugin works on that very one", function()
    local token = p.token(10)
    same({type(token), p.advance(token), p.advance(token), p.tokens()}, {"userdata", 11, 12, 1})
    assert(tostring(token):find("^laneway.object %(token%)") and token:read() == token)
    token = nil
    same(tokens_after_collection(), 0)
end)

test("a payload with hooks is a userdata whatever it is declared as", function()
    local bytes <close> = p.binary_token(1)
    local number <close> = p.int_token(5)
    same({p.advance_binary(bytes), p.advance(bytes), p.advance(number), p.tokens()}, {2, 3, 6, 2})
    fails("(a: number expected, got laneway.object)", p.add, bytes, 1)
end)

test("it can be closed early", function()
    same(p.tokens(), 0)
    local token = p.token(1)
    token:close()
    token:close()
    same(p.tokens(), 0)
    fails("(token: the object is closed)", p.advance, token)
    fails("(things[1]: the object is closed)", p.objects, {token})
    fails("the object is closed", token.read, token)
end)

test("objects in arrays are copies, and none lingers", function()
    local token = p.token(1)
    local copies = p.objects {token, token}
    same({p.advance(copies[1]), p.advance(copies[1]), p.advance(token), p.tokens()}, {2, 3, 2, 3})
    fails("the table contains itself", function()
        local ring = {token}
        ring[2] = ring
        p.objects(ring)
    end)
    same(p.tokens(), 3)
    token, copies = nil, nil
    same(tokens_after_collection(), 0)
end)

test("a plain object keeps its state between calls, and can be read", function()
    local object = p.object(41)
    assert(p.increment_object(object) == object)
    same({object:read(), p.increment_object(1):read()}, {42, 2})
    same(p.object {1, 2.5, "a", {true}}:read(), {1, 2.5, "a", {1}})
end)

test("an object cannot be closed under the procedure that has it", function()
    local token = p.token(1)
    local problem = fails("cannot be closed", p.send, function() token:close() end,
                          "rxsig1|of|.void|x=.object", token)
    same({problem.status, p.advance(token)}, {"LW_BUSY", 2})
    token = nil
    same(tokens_after_collection(), 0)
end)

test("one that is collected inside a reentrant call is finalised after it", function()
    p.token(1)
    p["probe.apply"](function()
        same(tokens_after_collection(), 1)
        return 0
    end, 0)
    same(p.tokens(), 0)
end)

test("a payload with hooks is kept when the declared slot is set too", function()
    for _, make in ipairs {p.full_int, p.full_float, p.full_string, p.full_optional} do
        local token <close> = make()
        same({p.advance(token), p.tokens()}, {2, 1})
    end
end)
