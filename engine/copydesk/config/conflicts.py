"""Settings that are well formed, but wrong for their key or beside another."""

import re
from collections.abc import Iterator

import msgspec

from copydesk import config
from copydesk.config import Settings
from copydesk.config.values import Problem, normalized_key


def conflicts(settings: Settings) -> Iterator[Problem]:
    site, linkedin = settings.site, settings.linkedin
    if settings.version < 1:
        yield ("version",), f"must be 1 or {config.VERSION}"
    if settings.posts == settings.desk:
        yield ("desk",), "must not be the posts folder itself"
    for name, section in settings.sections.items():
        key = ("sections", normalized_key(name))
        if not re.fullmatch(r"\w[\w-]*", name):
            yield key, "must be a name of letters, digits and dashes, since it starts each of its slugs"
        elif not section.posts:
            yield key, "needs `posts`, the folder that holds them"
        elif [settings.desk, *settings.post_folders.values()].count(section.posts) > 1:
            yield (*key, "posts"), "must not be the desk, the posts folder or another section's"
    if settings.lock_approvers and not settings.approvers:
        yield ("lock_approvers",), "needs `approvers`"
    if forge := settings.forge:
        yield from _forge_conflicts(forge)
    if site.output and site.branch:
        yield ("site", "branch"), "and `site.output` are both set; a site goes to one of them"
    if site.branch == settings.branch:
        yield ("site", "branch"), "must not be the branch that holds the posts"
    if not re.fullmatch(r"20\d\d(0[1-9]|1[0-2])(\.\d\d)?", linkedin.version):
        yield ("linkedin", "version"), "must be a year and a month, such as 202611"
    if linkedin.author and not re.fullmatch(r"urn:li:(person:[\w-]+|organization:\d+)", linkedin.author):
        yield ("linkedin", "author"), "must be urn:li:person:ID or urn:li:organization:NUMBER"
    if linkedin.mode == "api" and not linkedin.author:
        yield ("linkedin", "mode"), "is api, which needs `linkedin.author`; `copydesk login` finds yours"
    for name, role in msgspec.structs.asdict(settings.roles).items():
        if role and bool(role.model) == bool(role.command):
            yield ("roles", name), "needs either `model` or `command`"
        elif role and role.options and role.command:
            yield ("roles", name, "options"), "are for a model; give a command its own arguments"
        elif role and (own := role.options.keys() & {"model", "messages", "tools", "stream"}):
            yield ("roles", name, "options"), f"cannot hold `{min(own)}`, which Copydesk sets itself"


def _forge_conflicts(forge: config.ForgeSettings) -> Iterator[Problem]:
    parts = forge.repo.split("/")
    is_plain = all(re.fullmatch(r"(?!\.+\Z)[\w.-]+", part, re.ASCII) for part in parts)
    if not forge.kind:
        yield ("forge",), "needs `kind`: github, gitlab or gitea"
    if not is_plain or not (len(parts) == 2 or (parts[2:] and forge.kind == "gitlab")):
        key = ("forge", "repo") if forge.repo else ("forge",)
        yield key, "must name the repository as `repo: owner/blog`; its server goes in COPYDESK_FORGE_URL"
    ids = [number for number in forge.reviewers.values() if number]
    if len(set(ids)) < len(ids):
        yield ("forge", "reviewers"), "gives two names the same id"
