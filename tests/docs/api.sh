#!/usr/bin/env bash
# Usage: api.sh SHARED_LIBRARY
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/../package/user.sh"

exported=$(nm --dynamic --defined-only "$1" | awk '$2 == "T" { print $3 }' | sort)
# shellcheck disable=SC2016
listed=$(grep -oP '`\K(lw_\w+(?=\()|rxpa_\w+(?=`))' "$checkout/docs/api.md" | sort -u)
echo '< is not in docs/api.md, and > is not in the library:'
diff <(echo "$exported") <(echo "$listed")

for header in "$checkout"/include/laneway/*.h; do
    grep -qE "[\`/]${header##*/}\b" "$checkout/docs/api.md" || same '' "${header##*/}"
done

# Nor may any page speak of what the headers do not have.
names() {
    grep -ohE '\b(lw|LW)_\w+' "$@" | sort -u
}
same "$(comm -23 <(names "$checkout"/{README.md,docs/*.md}) <(names "$checkout"/include/*/*.h))" ''
