"""Settings, posts and pictures for the tests of posts and rules."""

import io

from PIL import Image

from copydesk.config import Settings, Site
from copydesk.generators import load
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import parse_post

BUILTIN = Settings()
PATH = "content/posts/tides.md"


def external(generator, timezone="UTC", **site):
    known = load(generator)
    dialect = "python-markdown" if known.uses_python_markdown else "commonmark"
    usual = {"permalink": known.permalink, "cover_field": known.cover_field, "markdown": dialect}
    site = Site(kind="external", generator=generator, **(usual | site))
    return Settings(posts=known.posts, desk="_desk", timezone=timezone, site=site)


def post_of(text, settings=BUILTIN, name="tides.md"):
    return parse_post(settings, f"{settings.posts}/{name}", text.encode() if isinstance(text, str) else text)


def picture(format="PNG", size=(40, 30)):
    data = io.BytesIO()
    Image.effect_noise(size, 60).convert("RGB").save(data, format)
    return data.getvalue()


def corpus_posts(corpus):
    """The settings, path and bytes of each corpus post, on an outside site with its blog's dialect."""
    for file in sorted((corpus / "posts").rglob("*")):
        if is_markdown(file.name):
            below = file.relative_to(corpus / "posts")
            dialect = "python-markdown" if below.parts[0] in ("jakevdp", "mkdocs-material") else "commonmark"
            settings = Settings(site=Site(kind="external", markdown=dialect))
            yield settings, f"{settings.posts}/{below.as_posix()}", file.read_bytes()
