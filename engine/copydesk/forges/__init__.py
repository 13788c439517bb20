"""Where a team's pull requests live: GitHub, GitLab or Gitea, behind one protocol."""

from importlib import import_module

from copydesk import config
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.forges.protocol import Forge

_CLASSES = {"github": "GitHub", "gitlab": "GitLab", "gitea": "Gitea"}


def connect(settings: Settings) -> Forge:
    """The forge of these settings, with the token from the environment. Nothing is sent yet."""
    if not (settings.forge and settings.forge.kind):
        raise BadInput(
            "`forge` is not set on the publishing branch",
            file=config.FILE,
            fix="Add it there, as in: forge: {kind: github, repo: owner/blog, reviewers: {editor: 3}}",
        )
    kind = settings.forge.kind
    forge: Forge = getattr(import_module(f"copydesk.forges.{kind}"), _CLASSES[kind])(settings.forge.repo)
    return forge
