#!/usr/bin/env bash
# Usage: install.sh CMAKE BUILD_DIRECTORY NUMBERS_PLUGIN
set -euo pipefail

scratch=$(mktemp -d "$PWD/install.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
"$1" --install "$2" --prefix "$scratch/original"
mv "$scratch/original" "$scratch/prefix"

modules=$scratch/prefix/lib/lua/5.4
libraries=$(ldd "$modules/laneway.so")
echo "$libraries"
[[ $libraries == *"liblaneway.so."*" => $scratch/prefix/"* && $libraries != *liblua* ]]
[[ $(LUA_CPATH_5_4="$modules/?.so" lua5.4 - "$3" <<<'print(require"laneway".load(...).gcd(84, 126))') == 42 ]]
