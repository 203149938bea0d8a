#!/usr/bin/env bash
# Installs the build, moves it, and uses it through CMake and pkg-config, shared and static.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"

prefix="$scratch/moved here"
cmake --install "$BUILD" --prefix "$scratch/original" >/dev/null
mv original "$prefix"
exits_with 1 grep -rlF -e "$checkout" -e "$BUILD" --include='*.cmake' --include='*.pc' "$prefix"

do_the_main_job "$prefix"
laneway bench --suite calls --scale 0.001 --repetitions 1 >/dev/null

cp -r "$checkout/tests/package/consumer" .
cp numbers.c consumer
cmake -S consumer -B .
cmake --build .
ctest --no-tests=error --output-on-failure

libdir=$(dirname "$PKG_CONFIG_PATH")
with_flags laneway "$CC" consumer/main.c -o pkg_config_shared -Wl,-rpath,"$libdir"
[[ $(readelf --dynamic pkg_config_shared) =~ \[liblaneway\.so\.[0-9]+\] ]]
same "$(./pkg_config_shared numbers.rxplugin)" 42

rm "$libdir"/liblaneway.so*
with_flags '--static laneway' "$CC" consumer/main.c -o pkg_config_static
same "$(./pkg_config_static numbers.rxplugin)" 42
same "$(./cmake_static numbers.rxplugin)" 42
