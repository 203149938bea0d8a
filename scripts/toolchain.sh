# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts: moves to the project's root, installs packages, and builds.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# What the library and the command are built with.
build_packages=(cmake ninja-build g++ pkg-config libjansson-dev libbenchmark-dev libnsync-dev
    libseccomp-dev libelf-dev libdw-dev libzydis-dev libxml2-dev liblua5.4-dev libffi-dev
    libedit-dev libsqlite3-dev)
with_clang=(-DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++)

is_installed() {
    command -v "$1" >/dev/null ||
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# On Debian and Ubuntu, installs those of the packages that are missing. Elsewhere, lists them.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalent of these Debian packages: $*"
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing missing packages: ${missing[*]}"
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install --no-install-recommends "${missing[@]}"
}

# configure NAME [CMAKE_OPTION...] prepares build/NAME. WERROR=ON makes warnings errors.
configure() {
    cmake -S . -B "build/$1" -G Ninja --log-level=WARNING -DLANEWAY_WERROR="${WERROR:-OFF}" "${@:2}"
}

# The same, and then builds there.
build() {
    configure "$@"
    cmake --build "build/$1" --parallel "$(nproc)"
}
