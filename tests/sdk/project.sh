#!/usr/bin/env bash
# Uses the CMake functions and the examples as a plugin's author does, from an installation.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/../package/user.sh"

cmake --install "$BUILD" --prefix prefix >/dev/null
use_installation "$scratch/prefix"
cp -r "$checkout/tests/sdk/project" "my plugin"
cp -r prefix/share/doc/laneway/examples "my plugin"
cd "my plugin"
rm -r examples/lua

cmake -B build -Werror=dev --log-level=WARNING
cmake --build build
cd build

ls bin/rxdemo.rxplugin rxdemo_{static,decl}.a "other place/money.rxplugin"
same "$(echo bin/providers/*)" "$(echo bin/providers/rxdemo{.a,.rxplugin,_static.a})"
same "$(./plain | sort)" $'2nd-demo.unix demo.unlock reentrant\nrxdemo demo.unlock reentrant'
for host in whole static indirect; do
    same "$("./$host")" "rxdemo demo.unlock reentrant"
done

# The recorder, which names the variable, is for x86-64.
if [[ $(uname -m) == x86_64 ]]; then
    exits_with 3 laneway check bin/rxdemo.rxplugin
    ctest -R '^(demo.check|accepted|chosen)$' --output-on-failure | grep ' 0 tests failed out of 3'
    exits_with 8 ctest -R refuted >shards
    grep ' 1 tests failed out of 2' shards
    grep -q race:amount reports/refuted.[12].xml
    grep -q race:amount reports/refuted.[12].sarif
fi

# refuses CMAKE_CODE MESSAGE
refuses() {
    exits_with 1 cmake . -DMISTAKE="$1" &>said
    tr -s '\n ' ' ' <said | grep -qF "$2"
}
refuses 'add_dynamic_plugin_target(a)' 'needs at least one source file'
refuses 'add_static_plugin_target(a demo.cpp PROVIDER_ID ../a)' "'../a' cannot be a PROVIDER_ID"
refuses 'add_rxpa_provider_package(accounts)' 'add_static_plugin_target(accounts ...)'
refuses 'laneway_add_check(demo_static)' 'needs a target from add_dynamic_plugin_target'
refuses 'laneway_add_check(demo --signals)' 'go after OPTIONS'

# An installation of the library alone has no Laneway::command.
sed -i 's/Laneway::command/Laneway::absent/g' "$(find "$scratch/prefix" -name LanewayTargets.cmake -printf %h)"/LanewayTargets*
cmake . -DMISTAKE= 2>&1 | grep -c 'demo.check cannot run'
exits_with 8 ctest -R demo.check --output-on-failure >said
grep 'built without the laneway command' said
