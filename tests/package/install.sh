#!/usr/bin/env bash
# Usage: install.sh CMAKE BUILD_DIRECTORY LIBDIR SUMS_PLUGIN
set -euo pipefail

cmake=$1 build=$2 libdir=$3 plugin=$4
consumer=$(cd "$(dirname "$0")/consumer" && pwd)
scratch=$(mktemp -d "$PWD/install.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# An installation must still work after it has been moved.
"$cmake" --install "$build" --prefix "$scratch/original"
mv original prefix

"$cmake" -S "$consumer" -B . -DCMAKE_PREFIX_PATH="$scratch/prefix"
"$cmake" --build .

export PKG_CONFIG_PATH=prefix/$libdir/pkgconfig
read -ra shared < <(pkg-config --cflags --libs laneway)
read -ra static < <(pkg-config --cflags --libs --static laneway)
"$CC" "$consumer/main.c" -o pkg_config_shared "${shared[@]}" -Wl,-rpath,"$scratch/prefix/$libdir"
"$CC" "$consumer/main.c" -o pkg_config_static "${static[@]/#-llaneway/-l:liblaneway.a}"

check() {
    echo "$1"
    [[ $("./$1" "$plugin") == 42 ]]
}
check cmake_shared
check pkg_config_shared
rm -r prefix
check cmake_static
check pkg_config_static
