"""External verification against pages that real Hugo built."""

import json
import os
import random
import re
import shutil
import subprocess

import pytest

from copydesk.config import Settings
from copydesk.net.loopback import serving
from copydesk.posts.markdown import prose
from copydesk.posts.post import body_of, parse_post
from copydesk.site.deploy.static_server import folder_app
from copydesk.site.verify.live_page import Expected, verify
from support.git import write
from support.site import Blog, corpus_posts, image, post

LAYOUT = """<!doctype html><title>{{ .Title }} | Site</title>
<meta name="description" content="{{ .Description }}">
<nav><a href="/">Home</a> <a href="https://elsewhere.example/">About</a></nav>
<h1>{{ .Title }}</h1>
{{ with .Resources.Get "cover.png" }}<img src="{{ (.Resize "30x webp").RelPermalink }}">{{ end }}
{{ .TableOfContents }}<article>{{ .Content }}</article><footer>Thanks for reading.</footer>"""
HEADING = '<h{{ .Level }} id="{{ .Anchor }}">{{ .Text }} <a href="#{{ .Anchor }}">#</a></h{{ .Level }}>'
SETTINGS = """baseURL = "/"
enableEmoji = true
ignoreLogs = ["warning-goldmark-raw-html"]
disableKinds = ["home", "section", "taxonomy", "term", "rss", "sitemap"]
[markup.highlight]
lineNos = true
lineNumbersInTable = %s
[markup.goldmark.renderer]
unsafe = %s
"""


def built_by_hugo(blog, unsafe=False):
    """Each shortcode that the posts use expands to words of its own."""
    if not shutil.which("hugo"):
        pytest.skip("Hugo is not installed")
    root = blog.repo.root
    text = "".join(path.read_text() for path in root.glob("content/**/*.md"))
    paired = set(re.findall(r"\{\{[<%]\s*/(\w[\w/-]*)", text))
    used = set(re.findall(r"\{\{[<%]\s*(\w[\w/-]*)", text))
    write(root, {f"layouts/_shortcodes/{n}.html": "Made up " + "{{ .Inner }}" * (n in paired) for n in used})
    flag = str(unsafe).lower()
    layouts = {"layouts/single.html": LAYOUT, "layouts/_markup/render-heading.html": HEADING}
    write(root, {"hugo.toml": SETTINGS % (flag, flag), **layouts})
    env = os.environ | {"HUGO_CACHEDIR": str(root / ".cache")}
    done = subprocess.run(["hugo", *["--minify"] * unsafe], cwd=root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder_app(root / "public")


def reasons(blog, address, now, before):
    pages = [
        Expected(address + new.address, new.path, new.files, before[slug].files if before else None)
        for slug, new in now.items()
    ]
    problems = [found.problem for found in verify(blog.settings, address, pages, 0, print)]
    return dict(zip(now, problems, strict=True))


BODY = """It's "low" water -- or so they say... :smile: at (c) noon. We sail every day. Bring boots.

## Before you go

See [the chart](https://charts.example/dover) and [the log](../log/), for $x^2 + y$ reasons.[^1]

{{< note >}}Mind the slip.{{< /note >}}

```python
depth = 3 + 4
print(depth)
```

Then wait for the flood to come in

潮は一日に二回満ちます。

<div class="raw">Left out by Hugo.</div>

![A buoy](buoy.png)

*Good* luck out there, all of **you**.

[^1]: Ask the harbour master.
"""
EDITS = {
    "word": ("We sail", "We row"),
    "word-removed": ("every day", "day"),
    "last-word-removed": ("Bring boots.", "Bring."),
    "sentence-removed": (" Bring boots.", ""),
    "first-words-removed": ("Then wait", "wait"),
    "paragraph-removed": ("*Good* luck out there, all of **you**.\n", ""),
    "paragraph-added": ("## Before", "A new thought.\n\n## Before"),
    "comma": ("out there, all", "out there all"),
    "full-stop-added": ("come in\n", "come in.\n"),
    "case": ("the flood", "the Flood"),
    "space": ("every day", "everyday"),
    "heading": ("Before you go", "Before you"),
    "title": ("title: Tides at Dover", "title: Tides"),
    "title-case": ("title: Tides at Dover", "title: Tides At Dover"),
    "description": ("A short guide", "A brief guide"),
    "code": ("3 + 4", "3 - 4"),
    "code-line-removed": ("print(depth)\n", ""),
    "link": ("example/dover", "example/wick"),
    "local-link": ("../log/", "../diary/"),
    "link-removed": ("[the chart](https://charts.example/dover)", "the chart"),
    "link-added": ("the flood", "[the flood](https://flood.example/)"),
    "in-shortcode": ("the slip", "the step"),
    "japanese": ("二回満ちます。", "二回満ち"),
    "footnote": ("harbour master", "harbour"),
    "emphasis-added": ("the flood", "the **flood**"),
    "emphasis-removed": ("*Good* luck", "Good luck"),
    "alt": ("A buoy", "A red buoy"),
}


@pytest.mark.parametrize("unsafe", [False, True])
@pytest.mark.ci
def test_every_kind_of_edit_tells_the_old_page_from_the_new(tmp_path, unsafe):
    text = post("Tides at Dover", BODY, description="A short guide", cover="cover.png")
    slugs = [*EDITS, "cover-bytes", "image-bytes"]
    files = {"index.md": text, "cover.png": image(), "buoy.png": image("red")}
    blog = Blog(
        tmp_path, {f"posts/{s}/{name}": data for s in slugs for name, data in files.items()}, kind="external"
    )
    old = blog.posts()
    with serving(built_by_hugo(blog, unsafe)) as address:
        assert reasons(blog, address, old, None) == dict.fromkeys(slugs)
        blog.change({f"posts/{slug}/index.md": text.replace(*edit) for slug, edit in EDITS.items()})
        blog.change(
            {"posts/cover-bytes/cover.png": image("gold"), "posts/image-bytes/buoy.png": image("pink")}
        )
        new = blog.posts()
        assert [slug for slug, reason in reasons(blog, address, new, old).items() if not reason] == []
        assert reasons(blog, address, old, new) == dict.fromkeys(slugs)
        built_by_hugo(blog, unsafe)
        assert reasons(blog, address, new, old) == dict.fromkeys(slugs)
        assert [slug for slug, reason in reasons(blog, address, old, new).items() if not reason] == []


def failures(found):
    return "\n".join(f"{slug}: {why}" for slug, why in found.items() if why)


def one_word_edited(body, dice, edit):
    """The body with one word of its prose edited, or None if it has no word that stands only once."""
    found = re.findall(r"(?<= )[^\W\d_]{4,}(?= )", " ".join(text for _, text in prose(body, "commonmark")))
    once = sorted(
        {word for word in found if body.count(word) == 1 and f" {word} " in body and edit(word) != word}
    )
    word = dice.choice(once) if once else None
    return word and body.replace(word, edit(word))


@pytest.mark.slow
@pytest.mark.parametrize("unsafe", [False, True])
def test_corpus_posts_verify_and_their_stale_pages_do_not(tmp_path, corpus, unsafe):
    posts = {}
    for path, data in corpus_posts(corpus).items():
        read = parse_post(Settings(), f"content/{path}", data)
        # Hugo stops at MDX's comments in a heading, and at its options on a fence.
        body = re.sub(r" ?\{/\*.*?\*/\}|(```\w*) *[\[{].*", r"\1", body_of(read, data))
        posts[re.sub(r"\W", "-", read.slug).lower()] = read.title, body

    def files(bodies):
        return {f"posts/{slug}.md": post(json.dumps(posts[slug][0]), body) for slug, body in bodies.items()}

    blog = Blog(tmp_path, files({slug: body for slug, (_, body) in posts.items()}), kind="external")
    live = blog.posts()
    with serving(built_by_hugo(blog, unsafe)) as address:
        assert failures(reasons(blog, address, live, None)) == ""
        print(f"\n{len(live)} of {len(live)} verify")
        edits = {"changed": lambda word: "zebra", "removed": lambda word: "", "recased": str.swapcase}
        for name, edit in edits.items():
            dice = random.Random(name)
            bodies = {
                s: text for s, (_, body) in posts.items() if (text := one_word_edited(body, dice, edit))
            }
            blog.change(files(bodies))
            edited = {slug: published for slug, published in blog.posts().items() if slug in bodies}
            missed = [slug for slug, why in reasons(blog, address, edited, live).items() if not why]
            print(f"one word {name}: {len(edited) - len(missed)} of {len(edited)} stale pages caught")
            assert edited and missed == []
            fresh = reasons(blog, address, {slug: live[slug] for slug in edited}, edited)
            assert failures(fresh) == ""
