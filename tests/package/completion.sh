#!/usr/bin/env bash
# Usage: completion.sh MEDDLER_PLUGIN
# Calls the completion function as bash does.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"

PATH=$BUILD/bin:$PATH
# shellcheck source=/dev/null
source "$BUILD/cli/manual/laneway.bash"
[[ $(complete -p laneway) == *_laneway* ]]

in_order() {
    LC_ALL=C sort | paste -sd " "
}

# offers WORD... prints the completions of the last word, sorted.
offers() {
    local COMP_WORDS=(laneway "$@") COMP_CWORD=$# COMPREPLY
    trap - ERR
    set +e
    _laneway
    printf '%s\n' "${COMPREPLY[@]}" | in_order
}

same "$(offers '')" "$({ subcommands && printf '%s\n' --help --version; } | in_order)"
same "$(offers st)" stress
for command in $(subcommands); do
    same "$(offers "$command" -)" "$(options_of "$command" | in_order)"
done
same "$(offers check --no-s)" --no-sandbox
same "$(offers check -- --no-s)" ''
same "$(offers nonsense '')" ''

mkdir folder 'two words'
touch calls.txt libz.so.1
cp "$BUILD/examples/numbers.rxplugin" .
cp numbers.rxplugin 'two words'
same "$(offers check '')" 'folder libz.so.1 numbers.rxplugin two words'
same "$(offers check numbers.rxplugin --seed 1 n)" numbers.rxplugin
same "$(offers check --seed '')" ''
same "$(offers check --calls c)" calls.txt
same "$(offers check --sarif = c)" calls.txt
same "$(offers check --sarif=c)" --sarif=calls.txt
same "$(offers check --sarif n)" numbers.rxplugin

same "$(offers call numbers.rxplugin '')" 'numbers.gcd numbers.mean'
same "$(offers call --json 'two\ words/numbers.rxplugin' numbers.g)" numbers.gcd
# shellcheck disable=SC2088
same "$(HOME=$scratch offers call "~/'two words'/numbers.rxplugin" numbers.m)" numbers.mean
same "$(offers call numbers.rxplugin numbers.gcd '')" ''
same "$(offers call calls.txt '')" ''
same "$(offers check numbers.rxplugin --only numbers.m)" numbers.mean
same "$(offers check numbers.rxplugin --call "'numbers.m")" numbers.mean
same "$(offers call --declare "'double cos(double)'" libm.so.6 '')" cos
same "$(offers shell -P '')" 'folder numbers.rxplugin two words'
same "$(offers shell -P folder : 'two\ words' numbers.g)" numbers.gcd

same "$(offers stress numbers.rxplugin --policy '')" 'numbers.gcd= numbers.mean= numbers='
same "$(offers stress --policy numbers =)" 'lane: legacy private reentrant'
same "$(offers stress --policy = a = lane : x,b = r)" reentrant
same "$(offers stress numbers.rxplugin --policy a = legacy,numbers.g)" legacy,numbers.gcd=

# Neither the command line nor a plugin can make it run anything with the user's rights.
# shellcheck disable=SC2016
same "$(offers call '$(touch ran)' '')" ''
cp "$1" meddler.rxplugin
export MARK=$scratch/ran
same "$(offers check --no-sandbox meddler.rxplugin --only '')" meddler.plain
[[ ! -e ran ]]
laneway inspect --no-sandbox meddler.rxplugin
[[ -e ran ]]
