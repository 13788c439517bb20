"""A colleague's branch, read and added to with no checkout. What counts as policy never comes from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from copydesk import config
from copydesk.approval.signing import Approvers, approvers_in
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.repo.commits import Message, identity
from copydesk.repo.git import Repo
from copydesk.repo.plumbing import make_commit
from copydesk.repo.remote import Remote, named_or_origin
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import Committed
from copydesk.util.text import argument, one_line


@dataclass(frozen=True)
class ReviewBranch:
    remote: Remote
    name: str  # anybody's text
    files: Committed  # the commit that is shown
    base: Committed  # the publishing branch, as it was fetched with it
    settings: Settings  # of `base`

    @property
    def approvers(self) -> Approvers | None:
        return approvers_in(self.base, self.settings)

    @cached_property
    def with_policy(self) -> Committed:
        """`files`, but with the publishing branch's signers, prompts, style guide and accepted words."""
        return _WithPolicy(self)

    @property
    def flag(self) -> str:
        """`--branch NAME`, safe to paste."""
        return f"--branch{'=' if self.name.startswith('-') else ' '}{argument(self.name)}"


class _WithPolicy(Committed):
    def __init__(self, branch: ReviewBranch) -> None:
        super().__init__(branch.files.repo, branch.files.commit)
        settings, self._base = branch.settings, branch.base
        self._policy = (settings.approvers, settings.words_path, settings.on_desk("style.md"))
        self._prompts = settings.on_desk("prompts/")

    def blob(self, path: str) -> str | None:
        is_policy = path in self._policy or path.startswith(self._prompts)
        return self._base.blob(path) if is_policy else super().blob(path)


def open_branch(repo: Repo, settings: Settings, name: str) -> ReviewBranch:
    """Fetch a branch. Of `settings`, which are this clone's, only `remote` and `branch` are used."""
    branches = open_branches(repo, settings)
    found = branches.get(name) or branches.get(name.removeprefix(f"{settings.remote}/"))
    if found:
        return found
    if name in _own_branches(settings):
        raise BadInput(f"`{name}` is not a branch under review", fix="Leave out --branch.")
    raise BadInput(f"the remote has no branch `{one_line(name)}`", fix="List those that wait: copydesk queue")


def open_branches(repo: Repo, settings: Settings, *, fetch: bool = True) -> dict[str, ReviewBranch]:
    """Every branch but the publishing one, the ledger and the built site."""
    remote = named_or_origin(repo, settings.remote)
    if remote is None:
        fix = f"git remote add {settings.remote} URL"
        raise BadInput(f"this clone has no remote `{settings.remote}`", fix=fix)
    tips = (
        remote.fetch_all(but=_own_branches(settings) - {settings.branch})
        if fetch
        else remote.known_branches()
    )
    base = Committed(repo, tips.pop(settings.branch, None))
    if not tips:
        return {}
    trusted = settings_in(base)
    if trusted is None:
        raise Held(
            f"`{settings.branch}` of the remote has no {config.FILE}, and no other branch's is trusted",
            fix=f"git push {remote.name} {argument(settings.branch)}",
        )
    names = sorted(tips.keys() - _own_branches(trusted))
    return {name: ReviewBranch(remote, name, Committed(repo, tips[name]), base, trusted) for name in names}


def commit_to_branch(
    branch: ReviewBranch, files: Mapping[str, bytes | None], message: Message, by: str | None = None
) -> ReviewBranch:
    """Commit files (None removes one) on the commit that was shown, and push that, unless the branch moved.

    `by` is the author, as `Name <address>`; by default the person here. Returns the branch as it then is.
    """
    repo, shown = branch.files.repo, branch.files.commit
    assert shown is not None
    commit = make_commit(repo, [shown], files, str(message), by or identity(repo))
    pushed = branch.remote.push(commit, branch.name, shown, remember=False)
    if pushed.moved:
        return replace(branch, files=Committed(repo, commit))
    name = one_line(branch.name)
    if "(stale info)" in pushed.output:
        look = f"copydesk status {branch.flag}"
        raise Held(f"`{name}` has moved since it was shown, so nothing was pushed", fix=f"Look again: {look}")
    raise Held(f"the remote did not take the commit on `{name}`:\n{pushed.output}")


def _own_branches(settings: Settings) -> set[str]:
    return {settings.branch, config.LEDGER_BRANCH, settings.site.branch or settings.branch}
