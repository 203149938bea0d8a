#!/usr/bin/env bash
# Usage: exports.sh INCLUDE_DIRECTORY SHARED_LIBRARY STATIC_LIBRARY
set -euo pipefail

declared=$(sed -nE 's/^LW_API [^(]*\b((lw|rxpa)_\w+)\(.*/\1/p' "$1"/*/*.h | sort)
exported=$(nm --dynamic --defined-only "$2" | awk '{ print $3 }' | sort)
diff <(echo "$declared") <(echo "$exported")

# A static library cannot hide its names, so they must all have a prefix, but for the unwinder's.
nm --extern-only --defined-only "$3" |
    awk 'NF == 3 && $3 !~ /^(lw|rxpa_|DW\.ref\.)/ { print "no prefix: " $3; found = 1 } END { exit found }'
