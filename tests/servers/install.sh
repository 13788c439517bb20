#!/usr/bin/env bash
# Installs real servers for the tests, each once, below $COPYDESK_SERVERS. Nothing else on the system changes.
# Usage: install.sh [snac] [pds] [gitea]
set -euo pipefail
servers=${COPYDESK_SERVERS:-$HOME/.cache/copydesk-servers}

# A small server with Mastodon's API, unpacked from its Debian package.
snac() {
    [ ! -x "$servers/snac/usr/bin/snac" ] || return 0
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"
    mkdir -p lists/partial "$servers/snac"
    local private=(-qq -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch" -o APT::Sandbox::User="$(id -un)")
    if grep -qx VERSION_CODENAME=bookworm /etc/os-release; then
        # Debian 12's own version is too old, so this takes the backport, from the system's mirror.
        local mirrors
        mirrors=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm')
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirrors%%$'\n'*} bookworm-backports main" >backports.list
        private+=(-o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$scratch")
    fi
    apt-get "${private[@]}" update
    apt-get "${private[@]}" download snac2
    dpkg-deb --extract snac2_*.deb "$servers/snac"
}

# Bluesky's own server. It needs micromamba, make and a C++ compiler, 600 MB and about six minutes.
pds() {
    local home=$servers/pds
    [ ! -e "$home/installed" ] || return 0
    mkdir -p "$home/app"
    cd "$home/app"
    [ -x "$home/node/bin/node" ] || micromamba create --quiet --yes --prefix "$home/node" --channel conda-forge nodejs=22
    export PATH=$home/node/bin:$PATH npm_config_update_notifier=false
    npm install --prefix . --ignore-scripts --no-audit --no-fund @atproto/pds@0.5.35 @did-plc/server@0.0.1
    # The package's own script would fetch a binary from GitHub. Without optimisation it compiles far sooner.
    npm_config_nodedir=$home/node CFLAGS=-O0 CXXFLAGS=-O0 \
        npm --prefix node_modules/better-sqlite3 run build-release >"$home/build.log" 2>&1
    touch "$home/installed"
}

# A forge with pull requests and reviews. It needs micromamba, 370 MB and about a minute.
gitea() {
    [ -x "$servers/gitea/bin/gitea" ] ||
        micromamba create --quiet --yes --prefix "$servers/gitea" --channel conda-forge gitea=1.25.5
}

for server; do
    case $server in
    snac | pds | gitea) ("$server") ;;
    *) echo "usage: $0 [snac] [pds] [gitea]" >&2 && exit 2 ;;
    esac
done
