#!/usr/bin/env bash
# manual-pages.sh LANEWAY [FUNCTION...] checks glibc's functions, each alone, and compares the
# verdict with the label in its manual page. The prototypes are the page's synopsis, as it is.
# The status is 1 if a function disagrees that is not expected to, or the other way round.
set -euo pipefail
laneway=$1
shift

functions=(
    # Labelled MT-Unsafe
    asctime ctime gmtime localtime strtok ecvt fcvt l64a drand48 lrand48 mrand48 erand48 nrand48
    jrand48 seed48 srand48 lcong48 getpwent getgrent getprotobyname getprotobynumber getprotoent
    getservent getrpcent getfsent getusershell ether_aton ether_ntoa getopt hcreate localeconv
    mblen mbtowc wctomb strerror strsignal
    # Labelled MT-Safe
    asctime_r ctime_r gmtime_r localtime_r mktime timegm strftime strptime difftime strtok_r strsep
    strerror_r strlen strcmp strncpy strcat strchr strstr strspn strdup strcoll strverscmp
    memcpy memcmp memset memchr strtol strtod atoi toupper abs a64l gcvt ecvt_r rand_r drand48_r
    rand random getenv getprotobyname_r inet_addr inet_aton
    ether_aton_r htonl fnmatch regcomp wcslen basename getcwd sin pow frexp
)
(($#)) && functions=("$@")

# docs/libraries.md says why.
expected_to_differ=" lcong48 mblen mbtowc wctomb strerror strsignal mktime timegm "

declare -A libraries=([sin]=libm.so.6 [pow]=libm.so.6)

section() {
    sed -n "/^$1/,/^[A-Z]/{/^[A-Z]/!p}"
}

# A row of the table of attributes may have several lines, and several functions.
label_of() {
    section ATTRIBUTES | awk -F '│' -v name="$1" '
        /├|└/ { if (names ~ "[ ,]" name "\\(\\)") print value; names = value = "" }
        NF > 3 { names = names " " $2; value = value " " $4 }' | xargs
}

agreed=0 surprises=0
printf '%-18s %-13s %-7s %s\n' FUNCTION VERDICT AGREES LABEL
for name in "${functions[@]}"; do
    page=$(LC_ALL=C.UTF-8 MANWIDTH=200 man --no-hyphenation --no-justification 3 "$name" 2>/dev/null)
    label=$(label_of "$name" <<<"$page")
    declarations=$(section SYNOPSIS <<<"$page" | awk -v RS=';' -v name="$name" '
        $0 ~ "[ *\n]" name "\\(" && !found++ { print $0 ";" }')
    verdict=$("$laneway" check "${libraries[$name]:-libc.so.6}" --declare "$declarations" --json |
        sed -n 's/.*"verdict": "\([a-z]*\)".*/\1/p') || true
    [[ $label == *MT-Unsafe* ]] && wanted=unsafe || wanted=clean
    [[ $verdict == "$wanted" && $label ]] && agrees=yes || agrees=no
    [[ $expected_to_differ == *" $name "* ]] && expected=no || expected=yes
    [[ $agrees == yes ]] && agreed=$((agreed + 1))
    [[ $agrees == "$expected" ]] || surprises=$((surprises + 1))
    printf '%-18s %-13s %-7s %s\n' "$name" "$verdict" "$agrees" "$label"
done
echo "$agreed of ${#functions[@]} agree"
((surprises == 0))
