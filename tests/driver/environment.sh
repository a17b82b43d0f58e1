#!/usr/bin/env bash
# The locale, line ends and the spelling of paths change nothing.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
need localedef
"$CC" -c "$include" "$inputs/scale_main.c"

# compile_in FOLDER [VARIABLE=VALUE...]: compiles what is on stdin.
compile_in() {
    mkdir "$1"
    cat >"$1/mixed.sk"
    env -C "$1" "${@:2}" "$STREAMCC" mixed.sk "$every_target"
    rm "$1/mixed.sk"
}

compile_in plain <"$inputs/mixed.sk"
compile_in again <"$inputs/mixed.sk"
diff -r plain again
sed -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/' "$inputs/mixed.sk" | compile_in windows
diff -r plain windows

# shellcheck disable=SC2016
for name in "it's a \"kernel\"" 'back\slash %s%n ??) *' $'line\nend' $'caf\xe9 \xc3\xa9' '-dash $HOME'; do
    mkdir -- "$name"
    cp "$inputs/scale.sk" "./$name/$name.sk"
    streamcc "./$name/$name.sk" -target=scalar,sse,opencl -o "$name/out"
    link program -std=c99 "${warnings[@]}" "$include" scale_main.o "./$name/out/$name.sk.c"
    expect 0 '25 50 75' env SK_TARGET=scalar ./program
done

localedef -i de_DE -f ISO-8859-1 "$scratch/de_DE" || skip 'the sources of locales are not installed'
german=(LOCPATH="$scratch" LC_ALL=de_DE)
same 'the decimal point' , "$(env "${german[@]}" locale decimal_point)"
compile_in german "${german[@]}" <"$inputs/mixed.sk"
diff -r plain german
streamcc "$inputs/scale.sk" "$every_target"
link program "$include" scale_main.o scale.sk.c
for target in $(targets_here); do
    expect 0 '25 50 75' env "${german[@]}" SK_TARGET="$target" ./program
done
