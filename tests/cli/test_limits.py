"""Input past a limit is refused by a process that is killed if it takes much memory or CPU time."""

import json
import os
import resource
import struct
import zlib

import pytest

from copydesk.util import limits
from support.blog import post_text
from support.linkedin import picture

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
DEEP = 100_000

POSTS = {
    "aliases": (f"---\ntitle: T\n{ALIASES}---\nText", "aliases"),
    "yaml": (f"---\ntitle: T\na: {'[' * DEEP}\n---\nText", "nest"),
    "toml": (f"+++\ntitle = 'T'\na = {'[' * DEEP}{']' * DEEP}\n+++\nText", "nested"),
    "json": (f'{{\n"title": "T", "a": {"[" * DEEP}{"]" * DEEP}\n}}\nText', "nested"),
    "quotes": (post_text(body=">" * DEEP + " deep"), "nested"),
    "lists": (post_text(body="".join(f"{'  ' * n}- a\n" for n in range(1000))), "nested"),
    "brackets": (post_text(body="[" * DEEP + "a" + "](b)" * DEEP), "nested"),
    "marks": (post_text(body="*a **b " * DEEP), "marks"),
    "long": (post_text(body="word " * limits.TEXT_BYTES), "the limit is 2 MB"),
    "pixels": (post_text(cover="pixels.png"), "pixels"),
    "heavy": (post_text(cover="heavy.png"), "the limit is 100 MB"),
    "vast": ("", "the limit is"),
}


def capped(blog, *args):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (500 * limits.MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    with blog.spawn(*args, preexec_fn=cap) as process:
        said = process.stdout.read()
    assert "Traceback" not in said, said
    return process.returncode, said


def png_that_claims(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return picture()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture()[33:]


@pytest.mark.parametrize("dialect", ["commonmark", pytest.param("python-markdown", marks=pytest.mark.slow)])
@pytest.mark.ci
def test_each_post_past_a_limit_is_refused_and_the_others_pass(blog, dialect):
    blog.configure(site={"markdown": dialect})
    blog.draft()
    folder = blog.root / "content/posts"
    blog.write({f"content/posts/{slug}.md": text for slug, (text, _) in POSTS.items()})
    (folder / "pixels.png").write_bytes(png_that_claims(60_000, 60_000))
    (folder / "heavy.png").write_bytes(picture())
    for name in ("heavy.png", "vast.md"):
        os.truncate(folder / name, 4096 * limits.MB)

    code, said = capped(blog, "check", "--json")
    posts = {post["slug"]: post for post in json.loads(said.splitlines()[-1])["posts"]}
    assert code == 1 and [slug for slug in posts if posts[slug]["passed"]] == ["tides"]
    for slug, (_, cause) in POSTS.items():
        assert any(cause in finding["message"] for finding in posts[slug]["findings"]), posts[slug]
    code, said = capped(blog, "status")
    assert code == 0 and f"{len(POSTS)} drafted, 1 checked" in said


def test_settings_and_entries_past_a_limit_are_refused(blog):
    blog.draft()
    blog.commit({"content/manifest/tides.yaml": ALIASES})
    code, said = capped(blog, "approve", "tides", "--yes")
    assert code == 2 and "content/manifest/tides.yaml:" in said and "aliases" in said
    blog.write({"copydesk.yaml": ALIASES})
    code, said = capped(blog, "status")
    assert code == 2 and "copydesk.yaml:" in said and "aliases" in said
    os.truncate(blog.root / "copydesk.yaml", 4096 * limits.MB)
    code, said = capped(blog, "status")
    assert code == 2 and "the limit is 2 MB" in said


def test_a_vast_feed_is_refused_and_entities_are_not_spelt_out(blog):
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    outline = '<opml><body><outline xmlUrl="&e11;"/></body></opml>'
    blog.write({"vast.xml": "<rss>", "list.opml": f'<!DOCTYPE opml [<!ENTITY e0 "x">{entities}]>{outline}'})
    os.truncate(blog.root / "vast.xml", 4096 * limits.MB)
    blog.configure(feeds=["vast.xml", "list.opml"])
    _, said = capped(blog, "scan", "--json")
    errors = {error["feed"]: error["message"] for error in json.loads(said.splitlines()[0])["errors"]}
    assert "20 MB" in errors["vast.xml"] and list(errors) == ["vast.xml", "&e11;"]
