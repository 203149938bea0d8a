#!/usr/bin/env bash
# Requires the docs to give each option that --help lists, and docs/command.md to give no other.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/../package/user.sh"

listed=$(for command in $(subcommands); do options_of "$command"; done | sort -u)
documented() {
    grep -ohP '(?<![\w-])--?[a-zA-Z][a-z-]*' "$@" | sort -u
}
same "$(comm -23 <(echo "$listed") <(documented "$checkout"/docs/*.md))" ''
# shellcheck disable=SC2016
same "$(comm -13 <(echo "$listed") <(grep -oP '^\| `-[^|]*' "$checkout/docs/command.md" | documented))" ''
