"""What is wrong with a set-up, and what mends it. It only reads."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from copydesk import config
from copydesk.approval.signing import approvers_in
from copydesk.channels.linkedin import api, oauth, token
from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import require_destination
from copydesk.flows.publish.share import require_public_page
from copydesk.ledger.store import Ledger
from copydesk.models.matrix import matrix
from copydesk.repo.commits import identity
from copydesk.repo.git import Repo, open_git_dir
from copydesk.repo.local_target import bare_folder, publishing_remote
from copydesk.repo.remote import push_command
from copydesk.repo.snapshot import Committed, snapshot_at
from copydesk.setup import git_hooks
from copydesk.util import clock
from copydesk.util.text import command, count

VERSION_LIFE = 12  # months that LinkedIn promises


class Symptom(NamedTuple):
    topic: str
    state: Literal["ok", "warning", "problem"]
    said: str
    fix: str | None = None


Examination = Callable[[Repo, Settings], Iterator[Symptom]]


def diagnose(repo: Repo, settings: Settings) -> Iterator[Symptom]:
    examinations: dict[str, Examination] = {
        "identity": _identity,
        "hooks": _hooks,
        "remote": _remote,
        "site": _site,
        "token": _token,
        "version": _version,
        "roles": _roles,
    }
    for topic, examine in examinations.items():
        try:
            yield from examine(repo, settings)
        except CopydeskError as error:
            yield Symptom(topic, "problem", error.summary, error.fix)


def _identity(repo: Repo, settings: Settings) -> Iterator[Symptom]:
    yield Symptom("identity", "ok", identity(repo))
    approvers = approvers_in(snapshot_at(repo), settings)
    if approvers and not approvers.listing.strip():
        fix = "Commit it, with a line for each approver: an e-mail address, then an SSH public key."
        raise Held(f"{approvers.path} is empty or not committed, so nobody can approve", fix=fix)


def _hooks(repo: Repo, settings: Settings) -> Iterator[Symptom]:
    if not git_hooks.is_installed(repo):
        raise Held("the gate does not run before a push", fix="copydesk hooks install")
    if settings.remote == config.LOCAL and not git_hooks.is_installed(open_git_dir(bare_folder(repo))):
        raise Held("the local target has no receive hooks", fix="copydesk init")
    yield Symptom("hooks", "ok", "the gate runs before each push")


def _remote(repo: Repo, settings: Settings) -> Iterator[Symptom]:
    remote, branch = publishing_remote(repo, settings), settings.branch
    tip, ledger_tip = remote.fetch(branch, LEDGER_BRANCH)
    pushed, push = Committed(remote.repo, tip).blob(config.FILE), push_command(repo, remote.name, branch)
    if pushed is None:
        yield Symptom("remote", "problem", f"`{branch}` on `{remote.name}` has no {config.FILE}", push)
    elif pushed != snapshot_at(repo).blob(config.FILE):
        yield Symptom(
            "remote", "warning", "the publisher goes by the remote's settings, which are not yours", push
        )
    else:
        yield Symptom("remote", "ok", f"`{branch}` on `{remote.name}` publishes")
    try:
        view = Ledger(remote, ledger_tip).view
        yield Symptom("ledger", "ok", count(len(view.records), "record"))
        for slug in view.held:
            yield Symptom("ledger", "problem", f"`{slug}` is unconfirmed", command("reconcile", slug))
    except CopydeskError as error:
        yield Symptom("ledger", "problem", error.summary, error.fix)


def _site(repo: Repo, settings: Settings) -> Iterator[Symptom]:
    require_destination(settings, settings.branch)
    if settings.linkedin.mode != "off":
        require_public_page(settings)
    yield Symptom("site", "ok", f"{settings.site.kind}, at {settings.site.url or 'the local target'}")


def _token(repo: Repo, settings: Settings) -> Iterator[Symptom]:
    mode, author = settings.linkedin.mode, settings.linkedin.author or ""
    if mode != "api":
        yield Symptom("token", "ok", f"none is needed, as `linkedin.mode` is {mode}")
        return
    held = token.require()
    if warning := token.expiry_warning():
        expired = held.expires is not None and held.expires <= clock.now()
        yield Symptom("token", "problem" if expired else "warning", warning, "copydesk login")
    # A Page's token may not ask who it is.
    owner = held.author if api.is_page(author) else oauth.whoami(api.api_url(), held.value)
    if owner not in (None, author):
        fix = f"Set `linkedin.author: {owner}`, or sign in as the author: copydesk login"
        raise Held(f"the token belongs to {owner}, and `linkedin.author` is {author}", fix=fix)
    expiry = (
        f"it lasts until {clock.format_time(held.expires)}"
        if held.expires
        else "its expiry is not known here"
    )
    yield Symptom("token", "ok", f"{'present' if api.is_page(author) else f'accepted for {owner}'}; {expiry}")


def _version(repo: Repo, settings: Settings) -> Iterator[Symptom]:
    if settings.linkedin.mode != "api":
        return
    version = settings.linkedin.version
    age = api.version_age(version, clock.now().date())
    said = f"LinkedIn's API version {version} is {count(age, 'month')} old"
    fix = f"Set `linkedin.version` in {config.FILE} to a recent month, as YYYYMM, then commit and push."
    if age < 0:
        yield Symptom("version", "problem", f"LinkedIn's API version {version} lies in the future", fix)
    elif age >= VERSION_LIFE - 2:
        state: Literal["problem", "warning"] = "problem" if age >= VERSION_LIFE else "warning"
        yield Symptom("version", state, f"{said}, and one may be retired after {VERSION_LIFE}", fix)
    else:
        yield Symptom("version", "ok", said)


def _roles(repo: Repo, settings: Settings) -> Iterator[Symptom]:
    roles = matrix(settings)
    for row in roles.rows:
        said = "; ".join(filter(None, [row.what, row.detail]))
        yield Symptom(row.role, "problem" if row.ready is False else "ok", said, row.fix)
    for warning in roles.warnings:
        yield Symptom("roles", "warning", warning, "Give one of them another model, from another provider.")
