#!/usr/bin/env bash
# run.sh FUZZER SEEDS [OPTION...] runs a fuzzer on a fresh corpus, which it leaves beside FUZZER.
# SEEDS is a folder of plugins, or a text file with a seed on each line, escaped as for printf's %b.
set -euo pipefail
fuzzer=$1 seeds=$2 corpus=$1.corpus
shift 2

rm -rf "$corpus"
mkdir "$corpus"
if [[ -d $seeds ]]; then
    cp "$seeds"/*.rxplugin "$corpus"
else
    count=0
    while IFS= read -r seed; do
        count=$((count + 1))
        printf '%b' "$seed" >"$corpus/$count"
    done <"$seeds"
fi
exec "$fuzzer" -artifact_prefix="$fuzzer." -timeout=10 -verbosity=0 -print_final_stats=1 "$@" "$corpus"
