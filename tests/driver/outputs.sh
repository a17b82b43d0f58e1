#!/usr/bin/env bash
# Which files are written, that a failure leaves the earlier ones alone, and the make rule.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
need make
cp "$inputs/scale.sk" .

streamcc scale.sk -o cpu
same 'outputs for the CPU' 'scale.sk.c scale.sk.h' "$(listing cpu)"
streamcc scale.sk "$every_target" -MD -o new/all/
same 'all outputs' 'scale.sk.c scale.sk.cl scale.sk.cu scale.sk.d scale.sk.h' "$(listing new/all)"
cmp cpu/scale.sk.h new/all/scale.sk.h
(umask 027 && streamcc scale.sk -o masked)
same 'mode' 640 "$(stat -c %a masked/scale.sk.c)"

# expect_untouched TEXT COMMAND...
expect_untouched() {
    local before
    before=$(stat -c '%n %i %s %y' new/all/* && listing new/all)
    expect 1 "$@"
    same 'outputs after a failure' "$before" "$(stat -c '%n %i %s %y' new/all/* && listing new/all)"
}

# The file size limit stands in for a full disk.
with_small_files() {
    (ulimit -f 1 && "$@")
}

again=(streamcc scale.sk "$every_target" -o new/all)
expect_untouched 'error: ' "${again[@]}" -D 'FACTOR=)'
expect_untouched '-prefix' "${again[@]}" -D scale=main
expect_untouched 'cannot write' with_small_files "${again[@]}"
expect_untouched 'cannot write' "${again[@]}" -MF scale.sk/rule.d
expect_untouched 'cannot write' "${again[@]}" -MF cpu
expect_untouched 'both called' "${again[@]}" -MF new/all/scale.sk.h
expect_untouched 'would replace an input' "${again[@]}" -MF ./scale.sk
cmp scale.sk "$inputs/scale.sk"
expect 1 'cannot write' streamcc scale.sk -o scale.sk

# An interrupt, while a pipe that nobody reads holds up the last file.
mkfifo stalls.d
before=$(stat -c '%n %i %s %y' new/all/* && listing new/all)
expect 124 '' timeout --signal=TERM 2 "$STREAMCC" scale.sk -o new/all -MF stalls.d
same 'outputs after a signal' "$before" "$(stat -c '%n %i %s %y' new/all/* && listing new/all)"

# The file behind a link is replaced whole, or not at all.
mkdir linked
ln -s ../new/all/scale.sk.c linked/
expect_untouched 'cannot write' with_small_files streamcc scale.sk -o linked
streamcc scale.sk -o linked
[[ -L linked/scale.sk.c ]] || fail 'the link was replaced'
cmp cpu/scale.sk.c new/all/scale.sk.c
ln -s cpu/rule.d link.d
streamcc scale.sk -o cpu -MF link.d
[[ -L link.d && -s cpu/rule.d ]] || fail 'the link was replaced'

# make understands the rule, also for awkward names, and after an included file has gone.
folder='a b#$'
mkdir "$folder"
echo '#define FACTOR 3' >"$folder/factor.h"
cat - scale.sk >made.sk <<<'#include "factor.h"'
streamcc made.sk -I "$folder" -MD
printf 'made.sk.c:\n\t@echo stale\ninclude made.sk.d\n' >Makefile
touch -d '1 hour ago' made.sk "$folder/factor.h"
expect 0 'up to date' env LC_ALL=C make
touch -d '2 hours ago' made.sk made.sk.c
expect 0 'stale' make
rm -r "$folder"
expect 0 'stale' make

# Make has no rule for the kernel file itself, though a newer scale.sk.c lies beside it.
streamcc scale.sk -MD
touch -d '1 hour ago' scale.sk
expect 0 'Nothing to be done' env LC_ALL=C make -f scale.sk.d scale.sk
