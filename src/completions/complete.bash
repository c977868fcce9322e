# shellcheck shell=bash
# Needs neither bash-completion nor a bash newer than 3.2. When nothing is offered, bash itself offers files.

# Offers the words that fit or else, by the kind in $2: files, folders, programs or none.
_backpressure_offer() {
    local match
    while IFS= read -r match; do
        COMPREPLY+=("$match")
    done < <(if [[ $2 == programs ]]; then compgen -c -- "$current"; else compgen -W "$1" -- "$current"; fi)
    case $2 in
        none) compopt +o default 2>/dev/null ;;
        folders) compopt +o default -o dirnames 2>/dev/null ;;
    esac
    return 0
}

_backpressure() {
    local command=${1##*/} current=$2 flag=${COMP_WORDS[COMP_CWORD - 1]} first=1 place=0 at
    local flags='' words='' names='' files=none runs='' operands=()
    COMPREPLY=()
    if [[ $command == backpressure ]] && ((COMP_CWORD > 1)); then
        command=${COMP_WORDS[1]} first=2
    fi
    # Bash splits --flag=value into three words.
    [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}
    local describe=_backpressure_describe_${command//-/_}
    declare -F -- "$describe" >/dev/null || return 0
    "$describe" "$flag"
    for ((at = first; at < COMP_CWORD; at++)); do
        if [[ ${COMP_WORDS[at]} == -- ]]; then
            [[ -z $runs ]] || ((at + 1 < COMP_CWORD)) || _backpressure_offer '' programs
            return 0
        fi
        [[ " ${operands[place]-} " != *" ${COMP_WORDS[at]} "* ]] || place=$((place + 1))
    done
    if [[ -n $names ]]; then
        _backpressure_offer "$words" "$names"
    elif [[ $current == -* ]]; then
        _backpressure_offer "$flags" none
    else
        _backpressure_offer "${operands[place]-}" "$files"
    fi
}
