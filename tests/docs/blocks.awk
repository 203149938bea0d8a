# Writes each fenced block of C, C++ or CMake to PAGE-LINE.LANGUAGE, as a whole source file.
# docs/testing.md gives the rules.

function write_lines(first, last,    i) {
    if (language != "cmake")
        printf "#line %d \"%s\"\n", start + first, FILENAME > file
    for (i = first; i <= last; i++)
        print lines[i] > file
}

# The last line of a fragment that belongs at file scope.
function end_of_definitions(    i, last, in_function) {
    for (i = 1; i <= count; i++) {
        if (lines[i] == "{")
            in_function = 1
        if (in_function || lines[i] ~ /^(#|RXPA_|PROCEDURE\()/)
            last = i
        if (lines[i] == "}")
            in_function = 0
    }
    return last + 0
}

function write_c(    last) {
    # A program or a plugin must stand alone, unless it includes nothing at all.
    if (text !~ /#include/ || text !~ /int main\(|LOADFUNCS/)
        print "#include \"prelude.h\"" > file
    print given > file
    last = text ~ /int main\(|LOADFUNCS/ ? count : end_of_definitions()
    write_lines(1, last)
    if (last < count) {
        print "int fragment(void) {" > file
        write_lines(last + 1, count)
        print "return 0; }" > file
    }
}

function write_cmake() {
    if (text !~ /find_package\(Laneway|FetchContent|add_subdirectory/)
        print "find_package(Laneway REQUIRED)" > file
    print given > file
    write_lines(1, count)
}

/^```(c|cpp|cmake)$/ {
    language = substr($0, 4)
    start = FNR
    count = 0
    text = ""
    given = sub(/^<!-- given: /, "", previous) && sub(/-->$/, "", previous) ? previous : ""
    next
}

language && /^```$/ {
    file = FILENAME
    gsub(/^.*\/|\.md$/, "", file)
    file = file "-" start "." language
    if (language == "cmake")
        write_cmake()
    else
        write_c()
    close(file)
    language = ""
}

language {
    lines[++count] = $0
    text = text $0 "\n"
}

NF { previous = $0 }
