# shellcheck shell=bash
# Completion for streamcc. Commands and options come from its own help, and kernels and their
# parameters from the file that is named on the line.

_streamcc_help() {
    "${COMP_WORDS[0]}" "$@" -help 2>/dev/null
}

# The first column of each row of options, as in "-o DIR" or "-strict, -fast".
_streamcc_options() {
    _streamcc_help "$@" | sed -nE 's/^  (-([^ ]| [^ ])*).*/ \1/p' |
        grep -oE ' -[A-Za-z-]+=?' | tr -d ' '
}

# One line for each exported kernel: its name, and then its parameters as "name=".
_streamcc_kernels() {
    sed 's://.*::' -- "$1" 2>/dev/null | tr '\r\n' '  ' |
        grep -oE '\<(kernel|reduce|scan|pipeline) +void +\w+ *\([^{]*\{' |
        sed -E 's/^\w+ +void +(\w+) *\(/\1 /; s/: *\([^)]*\)|: *\w+|\[[^]]*\]|<[^>]*>//g
                s/(\w+) *[,)]/\1= /g; s/ \w+\>([^=])/ \1/g; s/ \w+\>([^=])/ \1/g; s/\{//'
}

# _streamcc_offer TYPED WORDS [PREFIX]
_streamcc_offer() {
    local word words
    read -r -d '' -a words <<<"$2"
    for word in "${words[@]}"; do
        [[ $word == "$1"* ]] && COMPREPLY+=("${3:-}$word")
    done
    [[ ${COMPREPLY[0]:-} == *= ]] && compopt -o nospace 2>/dev/null
}

# _streamcc_files TYPED COMPGEN_ARG...
_streamcc_files() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "${@:2}" -- "$1")
}

_streamcc_value() {
    local targets='cpu scalar sse avx2 avx512 neon cuda opencl spu'
    case ${1/#--/-} in
    -target) _streamcc_offer "${2##*,}" "$targets" "${2%"${2##*,}"}" ;;
    -emit) _streamcc_offer "$2" 'ast ir llvm' ;;
    -explain) _streamcc_offer "$2" html ;;
    *) _streamcc_files "$2" -f ;;
    esac
}

_streamcc() {
    local line=${COMP_LINE:0:COMP_POINT} words commands
    COMPREPLY=()
    # Without -r, a backslash keeps a space within its word.
    # shellcheck disable=SC2162
    read -a words <<<"$line"
    [[ $line == *[^\\]' ' ]] && words+=('')
    local typed=${words[-1]} command=() operands=() word previous=
    commands=$(_streamcc_help | sed -nE 's/^(usage:)? +streamcc ([a-z|]+).*/\2/p' | tr '|' '\n')
    for word in "${words[@]:1:${#words[@]}-2}"; do
        if [[ -z $previous && $'\n'$commands$'\n' == *$'\n'$word$'\n'* ]]; then
            command=("$word")
        elif [[ $word != -* && ! $previous =~ ^--?(o|I|D|MF)$ ]]; then
            operands+=("$word")
        fi
        previous=$word
    done

    if [[ $typed == *=* ]]; then
        _streamcc_value "${typed%%=*}" "${typed#*=}"
    elif [[ $typed == --* ]]; then
        _streamcc_offer "${typed#-}" "$(_streamcc_options "${command[@]}")" -
    elif [[ $typed == -* ]]; then
        _streamcc_offer "$typed" "$(_streamcc_options "${command[@]}")"
    elif [[ $previous =~ ^--?[oI]$ ]]; then
        _streamcc_files "$typed" -d
    elif ((${#operands[@]} == 0)); then
        [[ -z $previous ]] && _streamcc_offer "$typed" "$commands"
        _streamcc_files "$typed" -o plusdirs -f -X '!*.[sb][kr]'
    elif ((${#command[@]} && ${#operands[@]} == 1)); then
        _streamcc_offer "$typed" "$(_streamcc_kernels "${operands[0]}" | cut -d ' ' -f 1)"
    elif ((${#command[@]})); then
        _streamcc_offer "$typed" "$(_streamcc_kernels "${operands[0]}" |
            kernel=${operands[1]} awk '$1 == ENVIRON["kernel"] { $1 = ""; print }')"
    fi
    return 0
}

complete -F _streamcc streamcc
