#!/usr/bin/env bash
# Configures where no library can be found, and then follows the advice given.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"

export CXX=/no/compiler PKG_CONFIG_LIBDIR=/nowhere PKG_CONFIG_PATH=
exits_with 1 cmake -S "$checkout" -B build -DCMAKE_FIND_ROOT_PATH=/nowhere \
    -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY 2>message
cat message
same "$(grep -c 'CMake \(Error\|Warning\)' message)" 1

# The scripts install the same packages, and those that build and find the rest.
named=$(sed -n 's/.*apt-get install //p' message)
# shellcheck source=scripts/toolchain.sh
installed=$(source "$checkout/scripts/toolchain.sh" && echo "${build_packages[@]}" libcmocka-dev)
same "$(xargs -n 1 <<<"$named cmake ninja-build pkg-config liblua5.4-dev" | sort)" \
    "$(xargs -n 1 <<<"$installed" | sort)"

grep -e -DLANEWAY message | xargs cmake -S "$checkout" -B build
