# shellcheck shell=bash
# Sourced by every script. LUA, ASSERTIONS, SANITIZE and COVERAGE choose a variant, which has its own
# build directory.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
SANITIZE=${SANITIZE:-}
JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

choose_variant() {
    LUA=$1
    build=$root/build/${LUA##*/}${ASSERTIONS:+-assert}${SANITIZE:+-${SANITIZE%%,*}}${COVERAGE:+-coverage}
}
choose_variant "${LUA:-lua5.4}"

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

# sources_of PART... prints those parts of src/sources.txt, as paths from the top of the checkout.
sources_of() { awk -v parts=" $* " 'NF && index(parts, " " $1 " ") { print "src/" $2 }' "$root/src/sources.txt"; }

# Shows a command's output only if it fails or warns.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    if [[ $status != 0 || $output == *warning:* ]]; then echo "$output" >&2; fi
    return "$status"
}

# The words that start Lua. A sanitiser's runtime has to be loaded before the interpreter, and the
# loader's --preload, unlike LD_PRELOAD, leaves alone the programs that Lua starts.
interpreter() {
    local program runtime
    program=$(command -v "$LUA")
    case $SANITIZE in
    *address*) runtime=libasan.so ;;
    *thread*) runtime=libtsan.so ;;
    *) printf '%q' "$program" && return ;;
    esac
    # Named by its path, it gets a second name when a module needs it, which shows as a leak.
    runtime=$(objdump -p "$(cc -print-file-name=$runtime)" | awk '$1 == "SONAME" { print $2 }')
    printf '%q ' "$(ldd "$program" | awk '/ld-linux/ { print $1 }')" --preload "$runtime" "$program"
}

# $build/bin/lua runs Lua against this checkout and this build, from any directory.
write_launcher() {
    mkdir -p "$build/bin"
    cat >"$build/bin/lua.$$" <<END
#!/usr/bin/env bash
unset LUA_{,C}PATH_5_{2,3,4,5}
export LUA_PATH=$(printf %q "$root/lua/?.lua;$root/lua/?/init.lua;")"\${LUA_PATH:-;}"
export LUA_CPATH=$(printf %q "$build/lua/?.so;")"\${LUA_CPATH:-;}"
exec $(interpreter) "\$@"
END
    chmod +x "$build/bin/lua.$$"
    mv "$build/bin/lua.$$" "$build/bin/lua"
}

# A build for tests is optimised only as far as pays. ASan takes twice as long to compile at -O1 as at -Og,
# and runs no faster. -O2 already assumes all that -O3 does, which tests/engines and scripts/cross have.
optimisation() {
    if [[ -n ${COVERAGE:-} || $SANITIZE == *thread* ]]; then
        echo 0
    elif [[ -n $SANITIZE ]]; then
        echo g
    elif [[ -n ${ASSERTIONS:-} ]]; then
        echo 2
    else
        echo 3
    fi
}

configure() {
    # Describing the variables is a third of the compiler's work, and a test's report needs only lines.
    local flags=-g${ASSERTIONS:+1} options=(-Dlua="${LUA##*/}" -Doptimization="$(optimisation)") missing
    [[ -z ${ASSERTIONS:-} ]] || options+=(-Dassertions=true)
    [[ -z $SANITIZE ]] || options+=(-Db_sanitize="$SANITIZE" -Db_lundef=false)
    [[ -z ${COVERAGE:-} ]] || options+=(-Db_coverage=true)
    [[ $SANITIZE != *undefined* ]] || flags+=" -fsanitize=float-cast-overflow -fno-sanitize-recover=all"
    # Meson looks for optional libraries only when it is set up, so that is done again if more have come.
    missing=$(missing_packages studio arena test | xargs)
    case $([[ -f $build/build.ninja ]] && cat "$build/configured" 2>/dev/null) in
    "$root $missing") return ;;
    "$root "*) options+=(--reconfigure) ;;
    *) rm -rf "$build" && { [[ ! -t 2 ]] || echo "Building ${build#"$root"/} for the first time" >&2; } ;;
    esac
    quietly meson setup "${options[@]}" -Dc_args="$flags" "$build" "$root" || return
    echo "$root $missing" >"$build/configured"
}

# The core is the same for every Lua, so a new build for another starts from what Lua 5.4's has
# compiled. Ninja's logs come too, and from them it knows which objects are stale or had other flags.
borrow_objects() {
    local lender=${build%/*}/lua5.4${build##*/"${LUA##*/}"}
    [[ $lender != "$build" && -z ${COVERAGE:-} && ! -f $build/.ninja_log && -f $lender/.ninja_log ]] || return 0
    (lock && cp -pR "$lender"/.ninja_{log,deps} "$build" && cp -pR "$lender"/src/libutility.a.p "$build/src") \
        9>"$lender.lock"
}

# Waits until no other script holds the file that is open as descriptor 9.
lock() { ! has flock >/dev/null || flock 9; }

# compile TARGET... brings the variant's build up to date. `modules` is all that Lua needs.
compile() {
    need build "${LUA##*/}"
    if [[ $LUA == lua5.5 ]]; then need_lua55; fi
    mkdir -p "$root/build"
    (lock && configure && borrow_objects && write_launcher && quietly ninja -j "$JOBS" -C "$build" "$@") \
        9>"$build.lock" || fail "the build failed"
}
