#!/usr/bin/env bash
# Makes the tarball, and unpacks it.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"

cpack --config "$BUILD/CPackConfig.cmake" -G TGZ -B "$scratch/packages"
tar -xf packages/laneway-*.tar.gz
do_the_main_job "$scratch"/laneway-*
