#!/usr/bin/env bash
# Builds the code in the docs against an installation, as a reader would.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/../package/user.sh"

cmake --install "$BUILD" --prefix prefix >/dev/null
use_installation "$scratch/prefix"
cp "$BUILD"/examples/*.rxplugin .
awk -f "$checkout/tests/docs/blocks.awk" "$checkout"/{README.md,docs/*.md}

printf '#include <%s.h>\n' laneway/laneway rxpa/crexxpa inttypes math pthread setjmp stdio stdlib \
    string >prelude.h
echo 'extern lw_vm *vm;' >>prelude.h

build_c() {
    local compile=("$CC" -Wall -Wextra -Werror "$1" -o built)
    [[ $1 != *.cpp ]] || compile+=(-lstdc++)
    if grep -q 'int main(' "$1"; then
        with_flags laneway "${compile[@]}" -pthread -lm -Wl,-rpath,"$(dirname "$PKG_CONFIG_PATH")"
        ./built
    elif grep -q LOADFUNCS "$1"; then
        with_flags laneway-plugin "${compile[@]}"
        laneway inspect ./built
    else
        # What a fragment makes is for the code around it to use.
        with_flags laneway-plugin "${compile[@]}" -c -Wno-unused -Wno-unused-parameter
    fi
}

# One project serves every block, so that the compilers are found once.
mkdir project
cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(Reader C CXX)
enable_testing()
set(FETCHCONTENT_SOURCE_DIR_LANEWAY [[$checkout]])
add_subdirectory(\${block})
END

configure_cmake() {
    local folder=project/${1%.cmake}
    mkdir "$folder"
    ln -s "$checkout" "$folder/laneway"
    cp "$1" "$folder/CMakeLists.txt"
    (grep -oE '\b\w+\.(c|cc|cpp|h)\b' "$1" || true) | (cd "$folder" && xargs -r touch)
    cmake -S project -B project/build -Werror=dev --log-level=WARNING -Dblock="${1%.cmake}"
}

shopt -s nullglob
blocks=(*.c *.cpp *.cmake)
((${#blocks[@]} > 0))
for block in "${blocks[@]}"; do
    echo "== $block"
    if [[ $block == *.cmake ]]; then configure_cmake "$block"; else build_c "$block"; fi
done
