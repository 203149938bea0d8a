#!/usr/bin/env bash
# Holds the man page to --help, and to the variables that the code reads.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"

groff -man -ww -Tascii -P-cbou -rLL=500n "$BUILD/cli/manual/laneway.1" >page 2>warnings
same "$(<warnings)" ''
exits_with 1 grep '@[A-Z]*@' page

missing=()
for command in $(subcommands); do
    grep -q "^ *laneway $command " page
    sed -n "/^   $command\$/,/^ \{0,3\}[A-Za-z]/p" page >section
    for option in $(options_of "$command"); do
        grep -qE -e "^ +(-., )?$option\b" section || missing+=("the man page lacks $command $option")
    done
done

variables=$(cd "$checkout" && grep -rhoE '"(LANEWAY|CREXX)_[A-Z_]+"' adapters runtime platform cli)
for variable in ${variables//\"/}; do
    grep -q "^ *$variable\b" page || missing+=("the man page lacks $variable")
done
same "$(printf '%s\n' "${missing[@]}")" ''
