# shellcheck shell=bash
# Sourced by tests that act as a user does. They run in a temporary folder, outside the checkout.
# BUILD is the build directory.
set -Eeuo pipefail
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
unset LD_LIBRARY_PATH LANEWAY_POLICY DESTDIR

# exits_with STATUS COMMAND...
exits_with() {
    local status=0
    "${@:2}" || status=$?
    ((status == $1))
}

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] && return
    printf 'line %s: expected\n%s\nbut got\n%s\n' "${BASH_LINENO[0]}" "$2" "$1" >&2
    return 1
}

# Makes the installation under a prefix the one that commands, CMake and pkg-config find.
use_installation() {
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name laneway.pc)")
    export PATH=$1/bin:$PATH CMAKE_PREFIX_PATH=$1 PKG_CONFIG_PATH
}

# with_flags PKG_CONFIG_ARGUMENTS COMMAND... adds pkg-config's flags, which escape any blanks.
with_flags() {
    # shellcheck disable=SC2086
    pkg-config --cflags --libs $1 | xargs "${@:2}"
}

# Builds two plugins with the installation under a prefix, and stresses and checks them with it.
do_the_main_job() {
    use_installation "$1"
    same "$(command -v laneway)" "$1/bin/laneway"
    [[ $(ldd "$1/lib/laneway/command.so") == *"liblaneway.so."[0-9]*" => $1/"* ]]

    cp "$checkout"/examples/{numbers/numbers,money/money}.c .
    with_flags laneway-plugin "$CC" -g -O2 numbers.c -o numbers.rxplugin
    with_flags laneway-plugin "$CC" -g -O2 money.c -o money.rxplugin
    same "$(laneway call numbers.rxplugin numbers.gcd 84 126)" 42
    laneway stress numbers.rxplugin --vms 8 --seconds 0.05
    laneway check numbers.rxplugin
    exits_with 1 laneway check money.rxplugin --only money.format | tee report
    # The recorder, which names the variable, is for x86-64.
    [[ $(uname -m) != x86_64 ]] || grep -q 'race:amount' report
}

# Prints the subcommands that --help lists.
subcommands() {
    "$BUILD/bin/laneway" --help | sed -nE '/^Commands:/,/^$/ s/^  ([a-z]+) .*/\1/p'
}

# Prints the options that a subcommand's --help lists.
options_of() {
    "$BUILD/bin/laneway" "$1" --help | sed -nE '/^Options:/,$ s/^  ((-.), )?(--[a-z-]+).*/\2 \3/p' |
        grep -oe '-[^ ]*'
}
