#!/usr/bin/env bash
# Usage: example.sh HOST SCRIPT MODULE_DIRECTORY
set -euo pipefail

output=$(LUA_CPATH_5_4="$3/?.so;;" "$1" "$2" 'One, Two' 'Three: Four' 'Five Six!')
echo "$output"
[[ $(cut -d, -f1 <<<"$output" | sort | paste -s -d ' ') == '[1 [2 [3' ]]
[[ $(cut -d'"' -f2 <<<"$output" | sort | paste -s -d ' ') == 'five-six one-two three-four' ]]
