# shellcheck shell=bash
# Runs each test file as a process of its own, and adds up what Check, busted and Node report.
# A skipped test, a crash, a leak and a file without tests all count as failures.

source "$root/scripts/lib/jobs.sh"

busted_options=()
seconds_per_file=600
[[ -z ${UTILITY_GC:-}${UTILITY_FUZZ:-} ]] || seconds_per_file=0 # No limit.

# Slow files, and those of many random cases, come first, so that none is left running alone at the end.
# Given the relative path `tests`, it leaves out tests/engines.
find_tests() {
    local file
    find "$@" \( -name node_modules -o -path tests/engines \) -prune -o \
        \( -name '*_test.c' -o -name '*_spec.lua' -o -name '*_test.js' \) -print |
        while read -r file; do
            if [[ $file == *.js || $file == */random_* ]] || grep -q '#slow' "$file"; then echo "1 $file"; else echo "2 $file"; fi
        done | sort -u | cut -d ' ' -f 2-
}

start_test_file() {
    local limit=()
    if has timeout >/dev/null; then limit=(timeout --foreground "$seconds_per_file"); fi
    case $1 in
    *.c) "${limit[@]}" "$build/${1%.c}" ;;
    *.js) "${limit[@]}" node --test-reporter=tap "$1" ;;
    *) "${limit[@]}" "$build/bin/lua" tests/lua/support/busted.lua "${busted_options[@]}" "$1" ;;
    esac
}

# Reads a runner's output and prints "PASSED FAILED", or nothing if it never reached its summary.
read_summary() {
    awk '/^[0-9]+%: Checks: [0-9]+, Failures/ { bad = $5 + $7; summary = ($3 - bad) " " bad }
         /^[0-9]+ success(es)? \/ [0-9]+ failure/ { summary = $1 " " ($4 + $7 + $10) }
         /^# pass [0-9]+$/ { good = $3 }
         /^# (fail|cancelled|skipped|todo) [0-9]+$/ { bad += $3; summary = good " " bad }
         END { print summary }'
}

run_test_file() {
    local output passed failed status=0
    output=$(start_test_file "$1" 2>&1) || status=$?
    read -r passed failed < <(read_summary <<<"$output")
    if [[ -z $passed ]]; then
        passed=0 failed=1
    elif ((failed == 0 && (status != 0 || passed + ${#busted_options[@]} == 0))); then
        failed=1
    fi
    echo "$passed $failed" >>"$tally"
    if ((failed == 0)); then
        printf 'ok    %-56s %4d  ' "$1" "$passed" && print_cpu_time
    else
        printf 'FAIL  %s (exit status %d)\n%s\n' "$1" "$status" "$output"
    fi
}

# Prints the sum of a file of "PASSED FAILED" lines. Succeeds if something passed and nothing failed.
print_total() {
    awk '{ passed += $1; failed += $2 }
         END { printf "%d passed, %d failed\n", passed, failed; exit failed > 0 || passed == 0 }' "$1"
}

# The counts are also added to the file that TALLY names, for a caller that sums several runs.
run_tests() {
    local grand_tally=${TALLY:-/dev/null}
    unset TALLY
    tally=$(mktemp) XDG_STATE_HOME=$(mktemp -d) # No studio may find the drafts of a real one.
    trap 'rm -rf "$tally" "$XDG_STATE_HOME"' EXIT
    export UTILITY_ROOT=$root UTILITY_BUILD=$build LUA SANITIZE XDG_STATE_HOME
    export UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1
    # The leak checker can misread, and crash on, the thread-local memory of a loaded module.
    export ASAN_OPTIONS=allocator_may_return_null=1:intercept_tls_get_addr=0
    in_parallel run_test_file "$@" || true
    (($(wc -l <"$tally") == $#)) || echo "0 1" >>"$tally"
    cat "$tally" >>"$grand_tally"
    print_total "$tally"
}
