#!/usr/bin/env bash
# Runs `laneway check`, Helgrind and ThreadSanitizer on the corpus. docs/checker-benchmark.md has
# the method.
set -euo pipefail
# shellcheck source=scripts/toolchain.sh
source "$(dirname "$0")/../../scripts/toolchain.sh"

usage() {
    echo "usage: bench/corpus/compare.sh [build|laneway|helgrind|tsan|scaling|report]..."
    echo "With no step, takes all six. RUNS is how often a tool runs each plugin: by default 10,"
    echo "but 1 for Helgrind."
}

export LC_ALL=C
source=$PWD
release=$source/build/release
sanitized=$source/build/tsan
results=$source/build/corpus
declare -A usual_runs=([laneway]=10 [helgrind]=1 [tsan]=10)
reported=66 # the peers' exit status when they have found something
timed_out=124

build_all() {
    need_packages "${build_packages[@]}" libcmocka-dev clang valgrind
    cmake -S . -B "$release" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release
    cmake --build "$release" --target laneway_command corpus corpus_{calls,threads,wide}
    cmake -S . -B "$sanitized" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug \
        -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DLANEWAY_SANITIZE=thread
    cmake --build "$sanitized" --target corpus corpus_threads
}

# Each run_TOOL takes the plugins' file names, and finds their calls in the file `calls`.
run_laneway() {
    "$release/bin/laneway" check --json "${@/#/$release/tests/corpus/}"
}

run_helgrind() {
    timeout 5 valgrind --quiet --tool=helgrind --fair-sched=yes --error-exitcode=$reported \
        --exit-on-first-error=yes --suppressions="$source/bench/corpus/lane.supp" \
        "$release/bench/corpus/corpus_threads" 400 calls "${@/#/$release/tests/corpus/}"
}

# Its threads really run at once, so more calls give them more chances to meet.
# Before LLVM 18, ThreadSanitizer crashes on kernels that randomise 32 bits of an address.
run_tsan() {
    TSAN_OPTIONS=halt_on_error=1:exitcode=$reported timeout 5 setarch -R \
        "$sanitized/bench/corpus/corpus_threads" 4000 calls "${@/#/$sanitized/tests/corpus/}"
}

# verdict TOOL STATUS. A peer also gets the credit if the plugin hangs or crashes under it.
verdict() {
    case $1:$2 in
    *:0) echo clean ;;
    laneway:1) echo unsafe ;;
    laneway:3) echo inconclusive ;;
    laneway:*) return 1 ;;
    *:"$reported" | *:"$timed_out" | *:134 | *:139) echo unsafe ;;
    *) return 1 ;;
    esac
}

# timed LOG COMMAND... sets `status` and `microseconds`.
timed() {
    local log=$1 began=${EPOCHREALTIME/./}
    shift
    status=0
    "$@" </dev/null >"$log" 2>&1 || status=$?
    microseconds=$((${EPOCHREALTIME/./} - began))
}

# Prints a line for each run: tool, plugin, label, verdict, microseconds, and what must agree between
# runs. That is all of Laneway's report, but only a peer's verdict, since its text holds addresses.
measure() {
    local tool=$1 name label beside plugins run said answer
    local runs=${RUNS:-${usual_runs[$tool]}}
    while read -r name label _ _ _ beside _; do
        plugins=("$name.rxplugin")
        [[ $beside == - ]] || plugins+=("$beside.rxplugin")
        "$release/bench/corpus/corpus_calls" "${plugins[@]/#/$release/tests/corpus/}" >calls
        for ((run = 0; run < runs; run++)); do
            timed "$name.log" "run_$tool" "${plugins[@]}"
            said=$(verdict "$tool" "$status") || {
                echo "$tool failed with status $status: see $PWD/$name.log" >&2
                return 1
            }
            answer=$said
            [[ $tool != laneway ]] || answer=$(cksum <"$name.log")
            echo "$tool $name $label $said $microseconds ${answer%% *}"
            ((status != timed_out)) || break # it is caught, and each further run would take as long
        done
    done < <(grep '^[a-z]' "$source/tests/corpus/plugins.txt")
}

# Prints a line for each size: the word `scaling`, procedures, exit status and microseconds.
measure_scaling() {
    local count
    for count in 1 50 500 5000; do
        timed "wide$count.log" "$release/bin/laneway" check --json \
            "$release/bench/corpus/wide$count.rxplugin"
        echo "scaling $count $status $microseconds"
    done
}

# record STEP COMMAND... runs it in the step's own folder, where its logs and results stay.
record() {
    local folder=$results/$1
    shift
    mkdir -p "$folder"
    (cd "$folder" && "$@" >results)
}

(($# > 0)) || set -- build laneway helgrind tsan scaling report
for step; do
    case $step in
    build) build_all ;;
    laneway | helgrind | tsan) record "$step" measure "$step" ;;
    scaling) record scaling measure_scaling ;;
    report) awk -f bench/corpus/report.awk "$results"/{laneway,helgrind,tsan,scaling}/results ;;
    -h | --help) usage ;;
    *)
        usage >&2
        exit 2
        ;;
    esac
done
