#!/bin/sh
# Both libraries export what the headers declare and nothing else, and the manual names all that programs call.
# usage: exports.sh NM SOURCE_FOLDER SHARED_LIBRARY STATIC_LIBRARY
set -eu
nm=$1 root=$2

functions_of() {
    sed -n 's/^SK_API [^(]*[ *]\(sk_[a-z_]*\)(.*/\1/p' "$@" | sort
}
declared=$(functions_of "$root"/runtime/include/streamrt.h "$root"/runtime/include/streamrt/*.h \
    "$root"/runtime/include/streamrt/spu/*.h)

check() {
    exported=$("$nm" --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort)
    [ "$exported" = "$declared" ] && return
    printf '%s exports:\n%s\nbut the headers declare:\n%s\n' "$*" "$exported" "$declared"
    exit 1
}
check --dynamic "$3"
check "$4"

for name in $(functions_of "$root/runtime/include/streamrt.h"); do
    grep -qw "$name" "$root/docs/c-api.md" || { echo "docs/c-api.md lacks $name" && exit 1; }
done
