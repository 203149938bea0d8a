#!/usr/bin/env bash
# check.sh FOLDER EXPECTED DEFINE... searches every state of lane.pml, working in FOLDER, and
# succeeds if the verifier's report has the EXPECTED words.
set -euo pipefail
model=$(dirname "$(realpath "$0")") folder=$1 expected=$2
shift 2

if ! command -v spin >/dev/null; then
    echo "Spin is not installed"
    exit 77
fi
mkdir -p "$folder"
cd "$folder"
cp "$model"/*.pml .
spin "${@/#/-D}" -a lane.pml

# Safety is assertions and deadlocks. Progress is the search for a cycle, with weak fairness.
compile=(-DSAFETY) search=()
[[ $* != *PROGRESS* ]] || compile=(-DNFAIR=3) search=(-a -f)
# A broken protocol may deadlock too, and the search stops at the first error.
[[ $expected != assertion* ]] || search=(-E)
"${CC:-cc}" -O1 -w -DCOLLAPSE "${compile[@]}" -o pan pan.c

# With -b, a search that is cut short by its depth limit is an error.
./pan -b -n -m2000000 -w23 "${search[@]}" | tee report
grep -qF "$expected" report
[[ $expected != "errors: 0" ]] || ! grep -q "Search not completed" report
