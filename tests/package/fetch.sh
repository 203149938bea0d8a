#!/usr/bin/env bash
# Builds a project that fetches Laneway from a git URL: first the library alone, then the command.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"

mkdir upstream
tar -C "$checkout" --exclude-vcs --exclude=./build --exclude-tag-all=CMakeCache.txt -c . |
    tar -C upstream -x
git=(git -C upstream -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false)
"${git[@]}" init --quiet --initial-branch=main
"${git[@]}" add --all
"${git[@]}" commit --quiet --message=Snapshot

cp -r "$checkout/tests/package/consumer" .
cp "$checkout/examples/numbers/numbers.c" consumer
build_and_test() {
    cmake -S consumer -B build "$@"
    cmake --build build --parallel "$(nproc)"
    ctest --test-dir build --no-tests=error --output-on-failure
    DESTDIR=$scratch/staged cmake --install build
}

CXX=/no/compiler PKG_CONFIG=/no/pkg-config build_and_test -DLANEWAY_URL="file://$scratch/upstream" \
    --install-prefix /opt/vm

# The project's flags, cache, targets and installation are still its own.
same "$(find staged -type f)" staged/opt/vm/bin/cmake_static
exits_with 1 grep -E '^(CMAKE_BUILD_TYPE:STRING=.|CMAKE_CXX_COMPILER:|CPACK_)' build/CMakeCache.txt
exits_with 1 grep -E -e '-W|-f|-std|_GNU_SOURCE|"file": .*/_deps/' build/compile_commands.json
same "$(<build/laneway_targets)" 'laneway_dependencies;laneway_objects;laneway;laneway_static'

build_and_test -DLANEWAY_COMMAND=ON -DLANEWAY_INSTALL=ON -DCMAKE_INSTALL_LIBDIR=lib64/private
rm -r build upstream
do_the_main_job "$scratch/staged/opt/vm"
