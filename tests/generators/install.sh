#!/usr/bin/env bash
# Installs the site generators that `make test-generators` builds with, one folder for each.
# Name some to install only those. One that is there already is kept: delete its folder to renew it.
set -uo pipefail
home="${COPYDESK_TEST_GENERATORS:-$HOME/.cache/copydesk-generators}"

from_conda() { micromamba create --quiet --yes --prefix "$PWD/env" --channel conda-forge "$@"; }

from_pypi() {
    python3 -m venv env && env/bin/python -m pip install --quiet --disable-pip-version-check "$@"
}

from_npm() {
    echo '{"private": true}' >package.json
    PATH="$home/node/env/bin:$PATH" npm install --no-package-lock --no-audit --no-fund --loglevel=error "$@"
}

from_debian() {
    local root=()
    [ "$(id -u)" = 0 ] || root=(sudo)
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

install_one() {
    case "$1" in
    # Astro needs Node 22. A machine that has it needs no other.
    node) node -e 'process.exit(parseInt(process.versions.node) < 22)' 2>/dev/null || from_conda 'nodejs=22' ;;
    jekyll) command -v jekyll >/dev/null || from_debian jekyll ruby-jekyll-{feed,sitemap} ;;
    jekyll3) from_conda 'rb-jekyll=3.8' ;;
    lychee) from_conda lychee ;; # no generator, but the link checker that Copydesk is compared with
    mkdocs) from_pypi mkdocs-material ;;
    pelican) from_pypi 'pelican[markdown]' ;;
    eleventy) from_npm @11ty/eleventy ;;
    hexo) from_npm hexo hexo-renderer-marked hexo-renderer-ejs hexo-theme-landscape hexo-renderer-stylus \
        hexo-generator-{index,archive,category,tag,feed,sitemap,searchdb} ;;
    astro) from_npm astro @astrojs/{rss,sitemap,mdx} ;;
    docusaurus) from_npm @docusaurus/{core,preset-classic} react react-dom ;;
    *) return 1 ;;
    esac
}

[ $# != 0 ] || set -- node jekyll jekyll3 mkdocs pelican eleventy hexo astro docusaurus lychee
for name in "$@"; do
    [ ! -e "$home/$name/ready" ] || continue
    mkdir -p "$home/$name"
    if (cd "$home/$name" && install_one "$name"); then
        touch "$home/$name/ready"
    else
        echo "$name could not be installed here, so its tests will be skipped." >&2
    fi
done
