#!/usr/bin/env bash
# Follows each relative link and source path in the docs, and requires a link from the README to
# each page.
# shellcheck source=tests/package/user.sh
source "$(dirname "$0")/../package/user.sh"

# Prints a page without its code.
prose() {
    # shellcheck disable=SC2016
    sed '/^```/,/^```/d' "$1"
}

# Prints the anchors that GitHub gives a page's headings.
anchors() {
    prose "$1" | sed -nE '/^#+ / { s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p }'
}

cd "$checkout"
broken=()
folders='adapters|bench|bindings|cli|platform|runtime|scripts|sessions|stress|tests'
for page in *.md docs/*.md; do
    while IFS='#' read -r path anchor; do
        target=$(dirname "$page")/${path:-${page##*/}}
        if [[ ! -e $target ]] || { [[ $anchor ]] && ! grep -qxF "$anchor" < <(anchors "$target"); }; then
            broken+=("$page: no $path${anchor:+#$anchor}")
        fi
    done < <(prose "$page" | grep -oP '\]\(\K(?!https?:)[^) ]+(?=\))' || true)
    while read -r path; do
        [[ -e $path ]] || broken+=("$page: no $path")
    done < <(prose "$page" | grep -oP "\x60\K($folders)/[\w./-]*(?=\x60)" || true)
done
for page in docs/*.md; do
    grep -qF "]($page" README.md || broken+=("README.md: no link to $page")
done
same "$(printf '%s\n' "${broken[@]}")" ''
