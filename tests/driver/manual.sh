#!/usr/bin/env bash
# Completion offers what the command takes, and the man page describes all of it.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"

# What bash would offer for `streamcc TEXT`, on one line.
offers() {
    # shellcheck disable=SC2016
    bash -c 'source "$1/share/completion.bash"
             COMP_WORDS=("$STREAMCC") COMP_LINE="streamcc $2" COMP_POINT=${#COMP_LINE}
             _streamcc
             printf "%s\n" "${COMPREPLY[@]}"' - "$SOURCE_DIR" "$1" | LC_ALL=C sort -u | paste -s -d ' '
}

mkdir results
touch old.br rest.txt
cat >'two words.sk' <<'END'
kernel float helper(float v) { return v; }
// kernel void unused(float x<>) {}
kernel void blur(unsigned int radius, float image[][4] : (clamp, wrap),
                 out float4 result<>) { result = helper(image[0][radius]); }
reduce void bound(float a<>, reduce float most) { most = max(most, a); }
END

same 'files' 'old.br' "$(offers 'o')"
same 'commands' 'targets tune two words.sk' "$(offers 't')"
same 'folders' 'results' "$(offers 'a.sk -o re')"
same 'options' '-strict' "$(offers 'a.sk -s')"
same 'options with two dashes' '--target=' "$(offers '--t')"
same 'a list of targets' 'cpu,avx2 cpu,avx512' "$(offers 'a.sk -target=cpu,a')"
same 'kernels' 'blur bound' "$(offers 'run two\ words.sk ')"
same 'parameters' 'image= radius= result=' "$(offers 'run two\ words.sk -strict blur ')"
same 'values' 'rest.txt results' "$(offers 'run two\ words.sk blur image=re')"

page=$(sed 's/\\-/-/g' "$BUILD_DIR/streamcc.1")
for command in '' $(streamcc -help | sed -nE 's/^ +streamcc ([a-z|]+).*/\1/p' | tr '|' ' '); do
    for word in $command $(offers "$command -"); do
        [[ $page == *" ${word%=}"* ]] || fail "the man page lacks $word"
    done
done
