# Copies a template to `output`, filling its @MARKS@ from what "$LANEWAY" says under --help.

BEGIN {
    help = "$EMULATOR \"$LANEWAY\" --help"
    while ((help | getline line) > 0)
        if (line ~ /^  [a-z]/ && split(line, words))
            read_command(commands[++count] = words[1])
    if (count == 0)
        refuse("lists no command")
}

function refuse(complaint) {
    print "fill.awk: " ENVIRON["LANEWAY"] " " complaint > "/dev/stderr"
    exit 1
}

function read_command(name,    help, line, listing, n) {
    help = "$EMULATOR \"$LANEWAY\" " name " --help"
    help | getline line
    if (!sub("^Usage: laneway " name " \\[OPTION\\.\\.\\.\\] ?", "", line))
        refuse(name " has no usage line")
    operands[name] = line
    while ((help | getline line) > 0) {
        if (line == "Options:") {
            listing = 1
        } else if (!listing) {
            description[name] = description[name] line "\n"
        } else if (match(line, /^  -[^ ]+( [^ ]+)*/)) {
            n = ++options[name]
            form[name, n] = substr(line, 3, RLENGTH - 2)
            meaning[name, n] = substr(line, RLENGTH + 1)
            sub(/^ +/, "", meaning[name, n])
        } else {
            refuse(name " lists what is not an option: " line)
        }
    }
}

# Text as roff must have it, with no line that starts like a request.
function roff(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/`/, "\\(ga", text)
    gsub(/\n\./, "\n\\&.", text)
    sub(/^\./, "\\\\&.", text)
    return text
}

# The same, with options in bold and placeholders in italics.
function roff_syntax(text,    result, font) {
    while (match(text, /--?[a-zA-Z][a-z-]*|[A-Z]+/)) {
        font = substr(text, RSTART, 1) == "-" ? "\\fB" : "\\fI"
        result = result substr(text, 1, RSTART - 1) font roff(substr(text, RSTART, RLENGTH)) "\\fR"
        text = substr(text, RSTART + RLENGTH)
    }
    return result text
}

function synopsis(name) {
    return ".B laneway " name "\n" roff_syntax("[OPTION...] " operands[name]) "\n.br\n"
}

function section(name,    text, n) {
    text = roff(description[name])
    sub(/\n+$/, "\n", text)
    gsub(/\n\n+/, "\n.PP\n", text)
    text = ".SS " name "\n" text
    for (n = 1; n <= options[name]; n++)
        text = text ".TP\n" roff_syntax(form[name, n]) "\n" roff(meaning[name, n]) "\n"
    return text
}

# An arm of _laneway_syntax's `case`.
function arm(name,    text, n, option, letter, value) {
    for (n = 1; n <= options[name]; n++) {
        option = form[name, n]
        letter = sub(/^-[^-], /, "", option) ? substr(form[name, n], 1, 2) : ""
        sub(/ /, "=", option)
        sub(/\[=/, "?", option)
        gsub(/[^-=?A-Za-z]/, "", option)
        value = match(option, /=.*/) ? substr(option, RSTART) : ""
        text = text " " option (letter ? " " letter value : "")
    }
    return "    " name ") operands='" operands[name] "' options='" substr(text, 2) "' ;;\n"
}

/^@[A-Z]+@$/ {
    for (i = 1; i <= count; i++) {
        name = commands[i]
        printf "%s", /SYNOPSES/ ? synopsis(name) : /SECTIONS/ ? section(name) : arm(name) > output
    }
    next
}

{
    names = ""
    for (i = 1; i <= count; i++)
        names = names (i > 1 ? " " : "") commands[i]
    gsub(/@NAMES@/, names)
    gsub(/@DATE@/, date)
    gsub(/@VERSION@/, version)
    print > output
}
