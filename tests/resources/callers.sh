#!/usr/bin/env bash
# callers.sh NM ARCHIVE: of the library's files, only memory.c uses libc's heap, directly or through
# a function that allocates its result.
set -euo pipefail

heap='(m|c|re|aligned_|v)alloc|reallocarray|(posix_)?memalign|free|strn?dup|(__)?v?asprintf(_chk)?'
heap+='|open_memstream|fopen(64)?|getline|getdelim|qsort(_r)?|scandir|canonicalize_file_name'
callers=$("$1" --undefined-only --print-file-name "$2" | grep -E " U ($heap)\$" |
    awk -F: '{ print $(NF - 1) }' | sort -u)
echo "$callers"
[[ $callers == memory.c.o ]]
