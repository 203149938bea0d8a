#!/usr/bin/env bash
# Makes the Debian package, and unpacks it without installing it.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/user.sh"

cpack --config "$BUILD/CPackConfig.cmake" -G DEB -B "$scratch/packages"
dpkg-deb --raw-extract packages/laneway_*.deb root

same "$(echo root/*)" 'root/DEBIAN root/usr'
grep -qx 'activate-noawait ldconfig' root/DEBIAN/triggers
grep -q '^liblaneway [0-9]' root/DEBIAN/shlibs
ls root/usr/share/{doc/laneway/{copyright,changelog.gz},man/man1/laneway.1.gz} \
    root/usr/share/bash-completion/completions/laneway

# Each library that a file needs is in the package, or in one that it depends on.
depends=$(sed -n 's/^Depends: //p' root/DEBIAN/control | tr , '\n' | awk '{ print $1 }')
provided=$(xargs dpkg-query --listfiles <<<"$depends" && find root)
needed=$(find root/usr/{bin,lib} -type f -exec readelf --dynamic {} + 2>/dev/null |
    sed -nE 's/.*\(NEEDED\).*\[(.*)\]/\1/p' | sort -u || true)
[[ $needed == *libseccomp* ]]
for library in $needed; do
    grep -F "/$library" <<<"$provided"
done

do_the_main_job "$scratch/root/usr"
