# shellcheck shell=bash
# Finds what is missing from packages.txt, and installs it where apt is there to do so.

has() { command -v "$1"; }

has_header() { echo "#include <$1>" | cc -E -; }

# has_file PATTERN
has_file() { [[ -n $(eval "ls -d $1" 2>/dev/null) ]]; }

has_module() {
    "$LUA" -e "os.exit((package.searchpath('$1', package.path .. ';' .. package.cpath)) and 0 or 1)"
}

# missing_packages GROUP...
missing_packages() {
    local group package probe
    while read -r group package probe; do
        [[ -n $group && " $* " == *" $group "* ]] || continue
        eval "$probe" </dev/null >/dev/null 2>&1 || echo "$package"
    done <"$root/scripts/lib/packages.txt" | sort -u
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    if [[ $(id -u) != 0 ]]; then
        has sudo >/dev/null || fail "sudo is missing, so run this as root: apt-get install $*"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing $*"
    local install=("${apt[@]}" install -y --no-install-recommends "$@")
    "${install[@]}" &>/dev/null && return
    # One broken source fails the update, though the others may well have what is needed.
    "${apt[@]}" update || true
    "${install[@]}" >/dev/null || fail "apt-get could not install: $*"
}

# need GROUP...
need() {
    local missing
    missing=$(missing_packages "$@" | xargs)
    [[ -n $missing ]] || return 0
    has apt-get >/dev/null ||
        fail "install these, or your system's equivalents of these Debian packages: $missing"
    # shellcheck disable=SC2086 # One word to a package.
    apt_install $missing >&2
    missing=$(missing_packages "$@" | xargs)
    [[ -z $missing ]] || fail "installed, but still not found: $missing"
}

# Installs what package-lock.json pins, unless that is what node_modules has.
need_node_modules() {
    need node
    (($(node -p 'parseInt(process.versions.node)') >= 18)) ||
        fail "the studio's page is checked with Node.js 18 or later, and this is $(node --version)"
    cmp -s "$root/package-lock.json" "$root/node_modules/.installed" && return
    echo "Installing the packages of package-lock.json" >&2
    quietly npm ci --prefix "$root" --ignore-scripts --no-audit --no-fund || fail "npm ci failed"
    cp "$root/package-lock.json" "$root/node_modules/.installed"
}

# Puts StyLua and lua-language-server, which Debian lacks, on the PATH.
need_conda_tools() {
    local packages=(stylua=2.5.2 lua-language-server=3.17.1) prefix
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/utility/lint-$(cksum <<<"${packages[*]}" | cut -d ' ' -f 1)
    PATH=$prefix/bin:$PATH
    has stylua >/dev/null && has lua-language-server >/dev/null && return
    has micromamba >/dev/null ||
        fail "install stylua and lua-language-server, or micromamba, which can fetch them"
    echo "Installing ${packages[*]} in $prefix"
    quietly micromamba create -y -p "$prefix" -c conda-forge "${packages[@]}"
}
