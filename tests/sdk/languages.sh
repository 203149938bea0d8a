#!/usr/bin/env bash
# Compiles a plugin that uses every macro, with only the header's own folder on the path.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/../package/user.sh"

printf '#include "%s"\n' "$checkout"/tests/sdk/plugin/{macros,claim}.c >plugin
for compiler in $(type -p gcc clang); do
    for language in 'c c99' 'c c11' 'c++ c++11' 'c++ c++17'; do
        for form in -DBUILD_DLL -UBUILD_DLL -DDECL_ONLY; do
            echo "$compiler $language $form"
            "$compiler" -x "${language% *}" -std="${language#* }" "$form" -S plugin -o plugin.s \
                -I"$checkout/include/rxpa" -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
        done
    done
done
[[ -s plugin.s ]]
