#!/usr/bin/env bash
# Usage: headers.sh INCLUDE_DIRECTORY
set -euo pipefail

cd "$1"
compile() {
    "$CC" -I. -Wall -Wextra -Wconversion -Wpedantic -Werror -fsyntax-only "$@" -
}
for header in */*.h; do
    echo "$header"
    source=$(printf '#include <%s>\n' "$header" "$header"; echo 'extern int not_empty;')
    compile -x c -std=c11 <<<"$source"
    compile -x c++ -std=c++11 <<<"$source"
done
