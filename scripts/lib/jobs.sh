# shellcheck shell=bash
# in_parallel FUNCTION ITEM... calls FUNCTION on each item, JOBS at a time, and shows the output of
# each call in one piece. It fails if any call does.
# Each call reports its status through a pipe: `wait` forgets a child whose number is used again.
in_parallel() {
    local action=$1 pipe result running=0 status=0
    shift
    pipe=$(mktemp -d)/finished
    mkfifo "$pipe"
    exec 8<>"$pipe"
    rm -r "${pipe%/*}"
    while (($# > 0 || running > 0)); do
        if (($# > 0 && running < JOBS)); then
            if in_one_piece "$action" "$1" </dev/null 8>&-; then echo 0 >&8; else echo 1 >&8; fi &
            running=$((running + 1))
            shift
        else
            read -r result <&8
            running=$((running - 1)) status=$((status | result))
        fi
    done
    exec 8>&-
    return "$status"
}

in_one_piece() {
    local output status=0
    output=$("$@" 2>&1) || status=1
    [[ -z $output ]] || echo "$output"
    return "$status"
}

# Prints the CPU time of the programs that this call of `in_parallel` has run. Unlike the time on the
# clock, it does not depend on what ran beside them.
print_cpu_time() {
    times > >(tr ms, '  .' | LC_ALL=C awk 'END { printf "%5.1f s of CPU\n", 60 * ($1 + $3) + $2 + $4 }')
}
