"""What is wrong with a set-up, and what mends it. It only reads."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

from copydesk import config, forges
from copydesk.approval.approvers_lock import require_signed, trusted_chain
from copydesk.approval.signing import committed_approvers
from copydesk.channels.connection import identify, login_of, require_public_page
from copydesk.channels.linkedin import api, oauth, token
from copydesk.channels.linkedin.calls import is_page
from copydesk.channels.registry import make_channel
from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import require_destination
from copydesk.forges import rest
from copydesk.ledger.store import Ledger
from copydesk.models.local import require_extra
from copydesk.models.matrix import matrix
from copydesk.repo.commits import identity
from copydesk.repo.git import Repo, open_git_dir
from copydesk.repo.lfs_upload import not_uploaded
from copydesk.repo.local_target import bare_folder, publishing_remote
from copydesk.repo.remote import push_command
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import Committed, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.setup import git_hooks
from copydesk.setup.sections import unguarded_folders
from copydesk.util import clock
from copydesk.util.text import command, count

VERSION_LIFE = 12  # months that LinkedIn promises


class Diagnosis(NamedTuple):
    topic: str
    state: Literal["ok", "warning", "problem"]
    said: str  # the message; `doctor --json` prints it under this key
    fix: str | None = None


def diagnose(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    checks = {
        "identity": _identity,
        "hooks": _hooks,
        "remote": _remote,
        "lfs": _lfs,
        "site": _site,
        "sections": _sections,
        "token": _token,
        "version": _version,
        "channels": _settings_version,
        "claims": _claims,
        "forge": _forge,
    }
    # A list, since a channel may have the name of a topic.
    listed: list[tuple[str, Callable[[Repo, Settings], Iterator[Diagnosis]]]] = [*checks.items()]
    listed += [(name, partial(_channel, name)) for name in settings.channels]
    for topic, check in [*listed, ("roles", _roles)]:
        try:
            yield from check(repo, settings)
        except CopydeskError as error:
            yield Diagnosis(topic, "problem", error.summary, error.fix)


def _identity(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    yield Diagnosis("identity", "ok", identity(repo))
    approvers = committed_approvers(repo, settings)
    if approvers and not approvers.listing.strip():
        fix = "Commit it, with a line for each approver: an e-mail address, then an SSH public key."
        raise Held(f"{approvers.path} is empty or not committed, so nobody can approve", fix=fix)
    head = snapshot_at(repo)
    require_signed(head, settings_in(head), trusted_chain(repo, [head.commit]))


def _hooks(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    if not git_hooks.is_installed(repo):
        raise Held("the gate does not run before a push", fix="copydesk hooks install")
    if settings.remote == config.LOCAL and not git_hooks.is_installed(open_git_dir(bare_folder(repo))):
        raise Held("the local target has no receive hooks", fix="copydesk init")
    is_linked = repo.git_dir != repo.common_dir
    if is_linked and settings.remote == config.LOCAL and not repo.setting("remote.local.receivepack"):
        raise Held("a linked worktree cannot push to the local target yet", fix="copydesk init")
    yield Diagnosis("hooks", "ok", "the gate runs before each push")


def _lfs(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    files = Worktree(repo)
    attributes = (path for path in files.under(".") if path.endswith(".gitattributes") and files.has(path))
    if not any(b"filter=lfs" in files.read(path) for path in attributes):
        return
    if repo.ask("lfs", "version") is None or repo.setting("filter.lfs.clean") is None:
        fix = "Install Git LFS, then run: git lfs install --skip-repo"
        raise Held("files are kept in Git LFS, which is not set up here", fix=fix)
    remote = publishing_remote(repo, settings)
    there, pushed = remote.on_this_machine(), repo.resolve(remote.tracking_ref(settings.branch))
    has_own_store = repo.setting("lfs.url") or files.has(".lfsconfig")
    if there and pushed and not has_own_store and (missing := not_uploaded(repo, pushed, there)):
        cause = f"`{remote.name}` lacks {count(len(missing), 'file')} of Git LFS, such as {missing[0]}"
        raise Held(cause, fix=f"git lfs push --all {remote.name} {settings.branch}")
    if git_hooks.is_installed(repo):
        yield Diagnosis("lfs", "ok", "Copydesk's hook uploads the files of Git LFS with each push")


def _remote(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    remote, branch = publishing_remote(repo, settings), settings.branch
    tip, ledger_tip = remote.fetch(branch, LEDGER_BRANCH)
    pushed, push = Committed(remote.repo, tip).blob(config.FILE), push_command(repo, remote.name, branch)
    if pushed is None:
        yield Diagnosis("remote", "problem", f"`{branch}` on `{remote.name}` has no {config.FILE}", push)
    elif pushed != snapshot_at(repo).blob(config.FILE):
        said = "the publisher goes by the remote's settings, which are not yours"
        yield Diagnosis("remote", "warning", said, push)
    else:
        yield Diagnosis("remote", "ok", f"`{branch}` on `{remote.name}` publishes")
    try:
        view = Ledger(remote, ledger_tip).view
        yield Diagnosis("ledger", "ok", count(len(view.records), "record"))
        for slug in view.held:
            yield Diagnosis("ledger", "problem", f"`{slug}` is unconfirmed", command("reconcile", slug))
    except CopydeskError as error:
        yield Diagnosis("ledger", "problem", error.summary, error.fix)


def _site(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    require_destination(settings, settings.branch)
    for name in settings.active_channels:
        require_public_page(settings, name)
    yield Diagnosis("site", "ok", f"{settings.site.kind}, at {settings.site.url or 'the local target'}")


def _sections(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    for unguarded in unguarded_folders(Worktree(repo), settings):
        yield Diagnosis("sections", "warning", unguarded.message, unguarded.fix)


def _token(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    mode, author = settings.linkedin.mode, settings.linkedin.author or ""
    if mode != "api":
        yield Diagnosis("token", "ok", f"none is needed, as `linkedin.mode` is {mode}")
        return
    saved = token.require()
    if warning := token.expiry_warning():
        expired = saved.expires is not None and saved.expires <= clock.now()
        yield Diagnosis("token", "problem" if expired else "warning", warning, "copydesk login")
    # A Page's token lacks the scope to ask LinkedIn who it belongs to.
    owner = saved.author if is_page(author) else oauth.whoami(api.api_url(), saved.value)
    if owner not in (None, author):
        fix = f"Set `linkedin.author: {owner}`, or sign in as the author: copydesk login"
        raise Held(f"the token belongs to {owner}, and `linkedin.author` is {author}", fix=fix)
    until = clock.format_time(saved.expires) if saved.expires else None
    expiry = f"it lasts until {until}" if until else "its expiry is not known here"
    yield Diagnosis("token", "ok", f"{'present' if is_page(author) else f'accepted for {owner}'}; {expiry}")


def _version(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    if settings.linkedin.mode != "api":
        return
    version = settings.linkedin.version
    age = api.version_age(version, clock.now().date())
    said = f"LinkedIn's API version {version} is {count(age, 'month')} old"
    fix = f"Set `linkedin.version` in {config.FILE} to a recent month, as YYYYMM, then commit and push."
    if age < 0:
        yield Diagnosis("version", "problem", f"LinkedIn's API version {version} lies in the future", fix)
    elif age >= VERSION_LIFE - 2:
        state: Literal["problem", "warning"] = "problem" if age >= VERSION_LIFE else "warning"
        yield Diagnosis("version", state, f"{said}, and one may be retired after {VERSION_LIFE}", fix)
    else:
        yield Diagnosis("version", "ok", said)


def _settings_version(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    if settings.channels and settings.version < 2:
        yield _too_old("channels")


def _claims(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    if settings.check.claims:
        if settings.version < 2:
            yield _too_old("check.claims")
        require_extra()
        yield Diagnosis("claims", "ok", f"the extra is installed, for {settings.check.claims_model}")


def _too_old(key: str) -> Diagnosis:
    said = f"the settings use `{key}` but say `version: 1`, so an older Copydesk takes them for a mistake"
    return Diagnosis(key, "warning", said, f"Upgrade CI, then set `version: 2` in {config.FILE}.")


def _forge(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    if settings.forge is None:
        return
    if settings.version < 2:
        yield _too_old("forge")
    if not settings.approvers:
        said = "with no `approvers`, whoever can push can also approve without a review"
        yield Diagnosis("forge", "warning", said, "Set `approvers`, and list the key that CI signs with.")
    if not rest.has_token():
        said = "the reviewers were not looked up, as there is no token"
        yield Diagnosis("forge", "warning", said, f"Set {rest.TOKEN} and {rest.URL}.")
        return
    forge = forges.connect(settings)
    if not settings.forge.reviewers:
        raise Held("`forge.reviewers` is empty, so no review approves", fix="Add `NAME:` there, with no id.")
    for name, listed in settings.forge.reviewers.items():
        yield _reviewer(name, listed, forge.user_id(name))


def _reviewer(name: str, listed: int | None, found: int | None) -> Diagnosis:
    if found is None:
        fix = "Correct the name under `forge.reviewers`, or remove it."
        return Diagnosis("forge", "problem", f"the forge has no account named `{name}`", fix)
    if found == listed:
        return Diagnosis("forge", "ok", f"the reviewer `{name}` is account {found}")
    line = f"write `{name}: {found}` under `forge.reviewers`"
    if listed is None:
        said = f"the reviewer `{name}` has no id, so no review of theirs counts"
        return Diagnosis("forge", "problem", said, f"In {config.FILE}, {line}.")
    said = f"the name `{name}` now belongs to another account, {found}; only the reviews of {listed} count"
    return Diagnosis("forge", "problem", said, f"Correct the name. Only if that is the same person, {line}.")


def _channel(name: str, repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    given = settings.all_channels[name]
    if given.mode == "off":
        yield Diagnosis(name, "ok", "it is off")
        return
    channel = make_channel(name, given)
    if given.mode != "api" or not channel.can_send:
        how = "a rehearsal" if given.mode == "local" else "pasted by a person"
        yield Diagnosis(name, "ok", f"it is {how}, and needs no secret")
        return
    channel, account = identify(name, given, login_of(name, given))
    if channel.server_is_secret:
        yield Diagnosis(
            name, "ok", f"{channel.title} has its address; only a first share shows that it arrives"
        )
    else:
        yield Diagnosis(name, "ok", f"{channel.title} at {channel.server}, as {account.names[0]}")
    if (most := channel.server_limit()) and channel.limit and most < channel.limit:
        said = f"its server takes {most} characters, and `check` allows {channel.limit}"
        yield Diagnosis(name, "warning", said, f"Set `limit: {most}` under `channels.{name}`.")


def _roles(repo: Repo, settings: Settings) -> Iterator[Diagnosis]:
    roles = matrix(settings)
    for row in roles.rows:
        said = "; ".join(filter(None, [row.what, row.detail]))
        yield Diagnosis(row.role, "problem" if row.ready is False else "ok", said, row.fix)
    for warning in roles.warnings:
        yield Diagnosis("roles", "warning", warning, "Give one of them another model, from another provider.")
