"""An approval covers the text that a post takes in."""

import pytest

from copydesk.net.loopback import serving
from copydesk.posts.covered import covered_files
from support.blog import Host, post_text
from support.existing import HUGO, build, live_site, refused
from support.git import snapshot_of
from support.linkedin import picture
from support.posts import external, post_of

BARE = {"date": "2024-01-02", "cover": "false", "share": "false"}


@pytest.mark.parametrize(
    ("generator", "body", "files"),
    [
        (
            "hugo",
            '{{< include "a.md" >}} {{% readfile\n file="/code/b.go" %}} {{% insert "/notes/c" %}}'
            ' {{< table src="d.csv" />}}',
            ["content/a.md", "code/b.go", "content/notes/c/index.md", "assets/d.csv"],
        ),
        (
            "jekyll",
            "{% include a.html %}\n```\n{%- include_relative _parts/b.md -%}\n```",
            ["_includes/a.html", "_posts/_parts/b.md"],
        ),
        ("hexo", "{% include_code A title lang:js a.js %}", ["source/downloads/code/a.js"]),
        ("eleventy", "{% include 'a' %} {% renderFile \"./b.md\" %}", ["_includes/a.liquid", "b.md"]),
        ("zola", '{{ remote_text(src="a.js") }} {{ include(path="@/b.md") }}', ["a.js", "content/b.md"]),
        (
            "astro",
            "import A from '~/a.mdx';\nimport b from './b.js?raw';",
            ["src/a.mdx", "src/content/blog/b.js"],
        ),
        (
            "docusaurus",
            "import A from '@site/docs/a.md';\nimport B from '!!raw-loader!./b.js';",
            ["docs/a.md", "blog/b.js"],
        ),
        (
            "mkdocs",
            '--8<-- "a.md:1:3"\n\n--8<--\nb.md\n--8<--\n\n{% include-markdown "../c.md" %}',
            ["a.md", "b.md", "docs/blog/c.md"],
        ),
        ("pelican", "{% notebook a.ipynb cells[2:] %}\n\n{!b.md!}", ["content/notebooks/a.ipynb", "b.md"]),
    ],
)
def test_each_generators_way_to_include(tmp_path, generator, body, files):
    settings = external(generator)
    post = post_of(body, settings)
    snapshot = snapshot_of(tmp_path, dict.fromkeys(files, "x") | {post.path: body})
    assert covered_files(snapshot, settings, post) == sorted([post.path, *files])


@pytest.mark.parametrize(
    ("generator", "body"),
    [
        (
            "hugo",
            '{{< ref "a.md" >}} {{</* include "a.md" */>}} {{< card link="a.md" >}} {{< tab "a.toml" >}}',
        ),
        ("hugo", '{{< include "../../../../../a.md" >}} {{< include "/.git/HEAD" >}}'),
        ("jekyll", "{% raw %}{% include a.md %}{% endraw %} {% link a.md %}"),
    ],
)
def test_a_link_or_a_sample_includes_nothing(tmp_path, generator, body):
    (tmp_path / "a.md").write_text("x")
    settings = external(generator)
    post = post_of(body, settings)
    snapshot = snapshot_of(tmp_path / "site", {"a.md": "x", "a.toml": "x", post.path: body})
    assert covered_files(snapshot, settings, post) == [post.path]


def test_a_shared_text_is_covered_for_each_post_with_all_that_it_takes_in(tmp_path):
    include = '{{% include "parts/safety.md" %}}'
    files = {
        "parts/safety.md": 'Keep back. {{% include "parts/tides.md" %}}',
        "parts/tides.md": f"Mind the tide. ![A chart](/chart.png) {include}",
        "static/chart.png": "A chart.",
        "content/posts/cliffs.md": post_text("Cliffs", include, **BARE),
    }
    site = live_site(tmp_path, HUGO | files)
    site.ok("init")
    site.write({"content/posts/caves.md": post_text("Caves", include, **BARE)})
    said = site.ok("approve", "caves", "--yes")

    for path in ("parts/tides.md", "static/chart.png"):
        site.commit({path: "Something else."})
        assert refused(site) == {"caves", "cliffs"}
        assert site.stage("caves") == "drafted"
        site.git("reset", "--hard", "HEAD^")
    assert "Mind the tide." in said
    assert site.read("_desk/manifest/caves.yaml").count("covers: 2") == 2
    assert site.read("_desk/manifest/kelp.yaml").startswith("version: 1")


def test_a_draft_that_an_approved_page_includes_cannot_change_unseen(tmp_path):
    site = live_site(tmp_path, HUGO)
    site.ok("init")
    site.commit({"content/posts/caves.md": post_text("Caves", '{{% include "someday" %}}', **BARE)})
    site.ok("approve", "caves", "--yes")
    site.commit({"content/posts/someday.md": post_text("Someday", "A rumour.", draft="true")})
    assert refused(site) == {"caves"}


def test_a_second_text_in_a_hugo_bundle_belongs_to_the_bundles_post(tmp_path):
    site = live_site(tmp_path, HUGO)
    site.ok("init")
    site.commit(
        {
            "content/posts/eels/elvers.md": post_text(
                "Elvers", '![Young eels](young.png) {{% include "someday" %}}'
            )
        }
    )
    assert refused(site) == {"eels"}
    site.write({"content/posts/eels/young.png": picture()})
    said = site.ok("approve", "eels", "--yes")
    assert "eels/elvers.md" in said and "eels/young.png" in said
    assert refused(site, "origin/main") == set() and "eels/elvers" not in site.ok("status")
    site.commit({"content/posts/someday.md": post_text("Someday", "A rumour.", draft="true")})
    assert refused(site) == {"eels"}


@pytest.mark.ci
def test_a_page_with_the_earlier_included_text_is_not_verified(tmp_path):
    host, part = Host(tmp_path / "www"), "parts/safety.md"
    files = {"layouts/shortcodes/include.html": "{{ readFile (.Get 0) }}", part: "Keep back from the edge.\n"}
    with serving(host) as url:
        site = live_site(tmp_path, HUGO | files, url)
        site.ok("init")
        site.configure(site={"verify_timeout": 0})
        site.ok("ledger", "init")
        site.write({"content/posts/caves.md": post_text("Caves", f'{{{{% include "{part}" %}}}}', **BARE)})
        for number, text in enumerate([files[part], files[part] + "\nAnd mind the tide too.\n", files[part]]):
            site.write({part: text})
            site.ok("approve", "caves", "--yes")
            site.git("push", "--no-verify")
            if number:
                assert "earlier version of an included text" in site.run("publish").output
            build(tmp_path, ["hugo"], host.folder)
            site.ok("publish")
            assert site.stage("caves") == "published"
