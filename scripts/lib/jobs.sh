# shellcheck shell=bash
# in_parallel FUNCTION ITEM... calls FUNCTION on each item, JOBS at a time, and shows the output of
# each call in one piece. It fails if any call does.
in_parallel() {
    local action=$1 item job status=0 children=()
    shift
    for item; do
        while (($(jobs -pr | wc -l) >= JOBS)); do sleep 0.02; done
        in_one_piece "$action" "$item" </dev/null &
        children+=($!)
    done
    for job in "${children[@]}"; do
        wait "$job" || status=1
    done
    return "$status"
}

in_one_piece() {
    local output status=0
    output=$("$@" 2>&1) || status=1
    [[ -z $output ]] || echo "$output"
    return "$status"
}
