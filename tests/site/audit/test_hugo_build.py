"""`copydesk audit` on what real Hugo builds, minified, from real posts."""

import json
import os
import re
import shutil
import subprocess
import time

import pytest

from copydesk.config import Settings
from copydesk.posts.post import body_of, parse_post
from support.existing import live_site
from support.git import write
from support.site import corpus_posts, post

SITE = {
    "hugo.toml": 'baseURL = "URL"\n[outputs]\nhome = ["html", "rss", "json"]\n',
    "layouts/single.html": "<title>{{ .Title }}</title><h1>{{ .Title }}</h1>{{ .Content }}<p>Thanks.",
    "layouts/list.html": "{{ range .Pages }}<p>{{ .Summary | plainify | truncate 160 }}{{ end }}",
    "layouts/home.json": '[{{ range site.RegularPages }}{{ .Plain | jsonify }},{{ end }}""]',
}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("hugo"), reason="Hugo is not installed")
def test_a_clean_build_is_silent_and_one_with_drafts_gives_each_away(tmp_path, corpus):
    files, drafts = dict(SITE), set()
    for number, (path, data) in enumerate(corpus_posts(corpus).items()):
        read = parse_post(Settings(), f"content/{path}", data)
        # Hugo stops at shortcodes that it lacks, at MDX's comments in a heading, and at options on a fence.
        body = re.sub(r"(?s:\{\{[<%].*?\}\})| ?\{/\*.*?\*/\}|(```\w*) *[\[{].*", r"\1", body_of(read, data))
        slug, is_draft = f"post-{number}", number % 3 == 0 and len(body) > 500
        drafts |= {slug} if is_draft else set()
        files[f"content/posts/{slug}.md"] = post(json.dumps(read.title), body, draft=str(is_draft).lower())
    site = live_site(tmp_path, files)
    site.ok("init")

    def audited(folder):
        started = time.process_time()
        report = json.loads(site.run("audit", "--json", folder).stdout)
        print(f"{folder.name}: {len(report['leaks'])} leaks, {time.process_time() - started:.1f} s")
        assert report["missing"] == []
        return {(leak["slug"], leak["where"]) for leak in report["leaks"]}

    clean, leaky, env = tmp_path / "clean", tmp_path / "leaky", os.environ | {"HUGO_CACHEDIR": str(tmp_path)}
    for flags in (["-d", clean], ["-d", leaky, "--buildDrafts"]):
        subprocess.run(["hugo", "--minify", "--quiet", *flags], cwd=site.root, env=env, check=True)
    print(f"\n{len(drafts)} drafts among {len(files) - len(SITE)} posts")
    assert audited(clean) == set()
    leaks = audited(leaky)
    for slug in drafts:
        assert {(slug, where) for where in (f"posts/{slug}/index.html", "index.json", "index.xml")} <= leaks
    write(clean, {"posts/index.html": (leaky / "posts/index.html").read_bytes()})
    assert {where for _, where in audited(clean)} == {"posts/index.html"}
