local c = require "laneway".load("libc.so.6", {declarations = [[
    char *strchr(const char *s, int c);
    long strtol(const char *nptr, char **endptr, int base);
    struct tm *gmtime(const time_t *timep);
    size_t strftime(char s[.max], size_t max, const char *format, const struct tm *tm);
    size_t mbstowcs(wchar_t dest[.n], const char *src, size_t n);
]]})

test("a null pointer is nil, in and out", function()
    same(c.strchr("abc", ("b"):byte()), "bc")
    same(c.strchr("abc", ("x"):byte()), nil)
    same(c.mbstowcs(nil, "four", 0), 4)
end)

test("what a function writes comes as further results", function()
    same({c.strtol("12 apples", "", 10)}, {12, " apples"})
    same({c.strftime("", 20, "%Y-%m-%d", c.gmtime(86400))}, {10, "1970-01-02"})
end)
