"""Make docs/desk.png: the review desk, showing a post that was edited after its approval."""

import os
import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image

from copydesk.checks.judges.browser import chromium
from copydesk.desk.app import create_desk
from copydesk.net.loopback import serving

SLUG = "tide-tables"
POST = """\
---
title: Reading a tide table
description: Four numbers a day tell you when the causeway is dry.
---

A tide table gives four times a day, and a height for each. The causeway is safe for about three hours on \
either side of low water, and the walk takes forty minutes.

The sea does not come back at an even pace. It creeps for the first hour, and then half of the whole tide \
arrives in the middle two.

| Hour | Share of the tide |
|---|---|
| First and sixth | One twelfth each |
| Second and fifth | Two twelfths each |
| Third and fourth | Three twelfths each |
"""
SHARE = """\
Half of a tide arrives in two of its six hours.

That one fact explains most rescues from the causeway, and a tide table will not tell you it. Here is how to \
read one, and when to turn back.
"""
EDITS = {
    "about three hours": "two hours",
    "forty minutes.": "forty minutes, or an hour with children.",
    "It creeps": "It barely moves",
    "whole tide": "the whole tide",
}


def copydesk(blog: Path, *args: str) -> None:
    subprocess.run([sys.executable, "-m", "copydesk_cli", *args], cwd=blog, check=True, capture_output=True)


def write_blog(blog: Path) -> None:
    blog.mkdir()
    copydesk(blog, "init")
    post, share = blog / f"content/posts/{SLUG}.md", blog / f"content/linkedin/{SLUG}.txt"
    for file, text in ((post, POST), (share, SHARE)):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    copydesk(blog, "advance", SLUG)
    copydesk(blog, "approve", SLUG, "--yes")
    text = post.read_text(encoding="utf-8")
    for old, new in EDITS.items():
        text = text.replace(old, new)
    post.write_text(text, encoding="utf-8")
    copydesk(blog, "comment", SLUG, "Is this from the harbour office?", "--quote", "an hour with children")


def main() -> None:
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "Writer", f"GIT_{role}_EMAIL": "writer@blog.example"})
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    with tempfile.TemporaryDirectory() as folder:
        blog = Path(folder, "shore-notes")
        write_blog(blog)
        with serving(create_desk(blog)) as address, chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 1000})
            page.goto(f"{address}/posts/{SLUG}")
            shot = Image.open(BytesIO(page.screenshot())).convert("RGB")
    small = shot.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    small.save(Path(__file__).with_name("desk.png"), optimize=True)


if __name__ == "__main__":
    main()
