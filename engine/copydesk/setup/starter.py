"""The first `copydesk.yaml`, and what goes with it."""

import json

import msgspec

from copydesk.config import Settings
from copydesk.util import yamlfile
from copydesk.util.bundled import fill_template


def for_a_new_blog(title: str, author: str, branch: str) -> bytes:
    quoted = {"TITLE": title, "AUTHOR": author, "BRANCH": branch}
    values = {name: json.dumps(value, ensure_ascii=False) for name, value in quoted.items()}
    return fill_template("content/copydesk.yaml", **values).encode()


def for_an_existing_site(settings: Settings) -> bytes:
    """What was detected, and nothing that only the builtin site reads."""
    given = msgspec.json.decode(msgspec.json.encode(settings))
    site = ("kind", "generator", "root", "url", "permalink", "markdown", "language", "cover_field", "static")
    shown = {key: given[key] for key in ("version", "posts", "desk", "remote", "branch", "timezone")}
    shown["site"] = {key: given["site"][key] for key in site if given["site"][key] not in (None, [], ".")}
    shown["linkedin"] = {"mode": settings.linkedin.mode}
    note = "# `local` rehearses each share on this machine. For LinkedIn itself: copydesk login\nlinkedin:"
    return yamlfile.dump(shown).replace("\nlinkedin:", f"\n{note}").encode()
