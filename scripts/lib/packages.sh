# shellcheck shell=bash
# Finds what is missing from packages.txt, and installs it where apt is there to do so.

has() { command -v "$1"; }

has_header() { echo "#include <$1>" | cc -E -; }

# has_file PATTERN
has_file() { [[ -n $(eval "ls -d $1" 2>/dev/null) ]]; }

# Lua 5.5 borrows the modules of 5.4.
has_module() { "${LUA/%lua5.5/lua5.4}" -e "require '$1'"; }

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

need_browser() {
    local name=${UTILITY_BROWSER:-chromium}
    [[ $name == chromium || $name == firefox ]] || fail "UTILITY_BROWSER must be chromium or firefox, not $name"
    need browser "$name" && need_node_modules
}

cache=${XDG_CACHE_HOME:-$HOME/.cache}/utility

# upstream_sources PACKAGE prints a folder with the upstream sources of a Debian package, such as lua5.4, which
# a game would vendor. Apt gets lists of its own for that, so the system's stay as they are.
upstream_sources() {
    local folder=$cache/sources/$1 work
    if [[ ! -d $folder ]]; then
        has apt-get >/dev/null || fail "unpack the sources of $1 into $folder"
        mkdir -p "$cache/sources"
        work=$(mktemp -d "$folder.XXXXXX")
        mkdir -p "$work"/{lists/partial,parts,unpacked}
        # shellcheck disable=SC2016 # Apt fills these in.
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Component: main' |
            grep -E 'debian|ubuntu' | sort -u >"$work/sources.list"
        local apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Cache="$work"
            -o Dir::Etc::SourceParts="$work/parts" -o Dir::State::Lists="$work/lists")
        (cd "$work" && { quietly "${apt[@]}" update || true; } && quietly "${apt[@]}" source --download-only "$1" &&
            tar -xf ./*.orig.tar.* -C unpacked) || fail "apt-get could not fetch the sources of $1"
        [[ -d $folder ]] || mv "$(dirname "$(find "$work/unpacked" -maxdepth 2 -name src)")" "$folder"
        rm -rf "$work"
    fi
    echo "$folder"
}

# Puts StyLua and lua-language-server, which Debian lacks, on the PATH.
need_conda_tools() {
    local packages=(stylua=2.5.2 lua-language-server=3.17.1) prefix
    prefix=$cache/lint-$(cksum <<<"${packages[*]}" | cut -d ' ' -f 1)
    PATH=$prefix/bin:$PATH
    has stylua >/dev/null && has lua-language-server >/dev/null && return
    has micromamba >/dev/null ||
        fail "install stylua and lua-language-server, or micromamba, which can fetch them"
    echo "Installing ${packages[*]} in $prefix"
    quietly micromamba create -y -p "$prefix" -c conda-forge "${packages[@]}"
}

# Debian has no Lua 5.5, so it comes from conda-forge. Busted is copied from 5.4's, with a local for each loop
# variable, as 5.5 makes those constant. Of its C modules, one is compiled and two need only stand-ins.
# shellcheck disable=SC2046 # One word to a file.
install_lua55() {
    local prefix=$1 share=$1/share/lua/5.5 lib=$1/lib/lua/5.5 lfs
    has micromamba >/dev/null || fail "install Lua 5.5 as lua5.5, or micromamba, which can fetch it"
    echo "Installing Lua 5.5 in $prefix" >&2
    need lua5.4 tools test && rm -rf "$prefix" &&
        quietly micromamba create -y -p "$prefix" -c conda-forge lua=5.5.0 &&
        mkdir -p "$share" "$lib" "$prefix/found" && cp -RL /usr/share/lua/5.4/. "$share" &&
        sed -i -E 's/^\s*for (\w+)\b.* do\s*$/& local \1 = \1/' $(find "$share" -name '*.lua') &&
        echo 'return { gettime = os.time, monotime = os.clock }' >"$share/system.lua" &&
        echo 'return { isatty = function() return false end }' >"$share/term.lua" &&
        lfs=$(upstream_sources lua-filesystem)/src && sed 's/<= 504/<= 505/' "$lfs/lfs.c" |
        cc -w -shared -fPIC -I"$prefix/include" -I"$lfs" -x c - -o "$lib/lfs.so" &&
        cp "$prefix/lib/pkgconfig/lua.pc" "$prefix/found/lua5.5.pc" && ln -s ../bin/lua "$prefix/found/lua5.5"
}

# Makes `lua5.5` a command and a package of pkg-config, unless the system has it.
need_lua55() {
    local prefix=$cache/lua5.5
    export PATH=$PATH:$prefix/found PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$prefix/found
    has lua5.5 >/dev/null || install_lua55 "$prefix" || fail "Lua 5.5 could not be installed"
}
