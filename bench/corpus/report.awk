# Sums up compare.sh's results. Exits with 1 if a goal is missed.

$1 == "scaling" {
    sizes[++size_count] = $2
    size_ms[$2] = $4 / 1000
    wide_refused += $3 != 0
    next
}

{
    if (!($1 in made))
        tools[++tool_count] = $1
    if (!($2 in label)) {
        plugins[++plugin_count] = $2
        label[$2] = $3
        labelled[$3]++
    }
    ms[$1, ++made[$1]] = $5 / 1000
    if ($5 / 1000 > slowest[$1])
        slowest[$1] = $5 / 1000
    runs[$1, $2]++
    said[$1, $2, $4]++
    if (!(($1, $2, $6) in answered))
        answers[$1, $2]++
    answered[$1, $2, $6] = 1
}

function median(tool,    sorted, i, j) {
    for (i = 1; i <= made[tool]; i++) {
        for (j = i; j > 1 && sorted[j - 1] > ms[tool, i]; j--)
            sorted[j] = sorted[j - 1]
        sorted[j] = ms[tool, i]
    }
    return sorted[int((made[tool] + 1) / 2)]
}

function count(tool, outcome, plugin) {
    total[tool, outcome]++
    names[tool, outcome] = names[tool, outcome] " " plugin
}

# One run that accuses a plugin is enough, for a catch as for a false alarm.
function judge(tool, plugin,    accused) {
    accused = said[tool, plugin, "unsafe"] > 0
    if (label[plugin] == "unsafe")
        count(tool, accused ? "caught" : "missed", plugin)
    else if (accused)
        count(tool, "false alarms", plugin)
    else if (said[tool, plugin, "inconclusive"] > 0)
        count(tool, "inconclusive", plugin)
    if (answers[tool, plugin] > 1)
        count(tool, "runs differ", plugin)
}

function goal(met, text) {
    printf "%-7s%s\n", met ? "met" : "MISSED", text
    failed += !met
}

function print_tools(    outcomes, outcome_count, t, o) {
    outcome_count = split("caught,missed,false alarms,inconclusive,runs differ", outcomes, ",")
    printf "%d unsafe and %d safe plugins\n\n%-10s%5s", labelled["unsafe"], labelled["safe"], "", "runs"
    for (o = 1; o <= outcome_count; o++)
        printf "%14s", outcomes[o]
    printf "%11s%12s\n", "median ms", "slowest ms"
    for (t = 1; t <= tool_count; t++) {
        printf "%-10s%5d", tools[t], runs[tools[t], plugins[1]]
        for (o = 1; o <= outcome_count; o++)
            printf "%14d", total[tools[t], outcomes[o]]
        printf "%11.1f%12.0f\n", median(tools[t]), slowest[tools[t]]
    }
    print ""
    for (t = 1; t <= tool_count; t++)
        for (o = 2; o <= outcome_count; o++)
            if (total[tools[t], outcomes[o]])
                print tools[t] ", " outcomes[o] ":" names[tools[t], outcomes[o]]
}

function print_scaling(    s) {
    printf "\n%10s%10s%16s\n", "procedures", "ms", "ms a procedure"
    for (s = 1; s <= size_count; s++)
        printf "%10d%10.0f%16.2f\n", sizes[s], size_ms[sizes[s]], size_ms[sizes[s]] / sizes[s]
}

function print_goals(    peer, speed, growth) {
    peer = total["helgrind", "missed"] + 0
    if (total["tsan", "missed"] < peer)
        peer = total["tsan", "missed"] + 0
    speed = median("helgrind") / median("laneway")
    growth = size_ms[500] / size_ms[50]
    print ""
    goal(total["laneway", "caught"] >= 0.95 * labelled["unsafe"], "at least 95% of the unsafe caught")
    goal(2 * total["laneway", "missed"] <= peer, "at most half the better peer's " peer " misses")
    goal(!total["laneway", "false alarms"], "no safe plugin called unsafe")
    goal(total["laneway", "inconclusive"] <= 0.15 * labelled["safe"], "at most 15% of the safe inconclusive")
    goal(runs["laneway", plugins[1]] >= 10 && !total["laneway", "runs differ"], "ten runs give the same report")
    goal(speed >= 10, sprintf("median time 10 times less than Helgrind's: %.1f times", speed))
    goal(slowest["laneway"] <= 5000, "no plugin, and so no procedure, takes over 5 s")
    goal(!wide_refused && growth <= 15, sprintf("500 procedures are clean in at most 15 times the time of 50: %.1f times", growth))
    growth = size_ms[5000] / size_ms[500]
    goal(!wide_refused && growth <= 15, sprintf("5,000 in at most 15 times the time of 500: %.1f times", growth))
}

END {
    for (t = 1; t <= tool_count; t++)
        for (p = 1; p <= plugin_count; p++)
            judge(tools[t], plugins[p])
    print_tools()
    print_scaling()
    print_goals()
    exit failed > 0
}
