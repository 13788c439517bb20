"""Signed entries, for teams: with `approvers` set, only a listed key can approve or withdraw."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from copydesk.approval.entry import Approval, Entry, Withdrawal, read_entry
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot, snapshot_at
from copydesk.util import text

NAMESPACE = "copydesk"

_INSTALL = "Install OpenSSH 8.9 or later."
_UNABLE = rb"(?m)^(?:usage: ssh-keygen|Invalid option|Unsupported operation).*"
_SET_KEY = "Name your SSH key: git config copydesk.signingKey ~/.ssh/id_ed25519"
_SIGN_AGAIN = "If it counted at a commit REV, before the approvers changed: copydesk init --sign REV"


@dataclass(frozen=True)
class Approvers:
    """An SSH allowed-signers file, as one commit has it. If it is missing, it lists nobody."""

    path: str
    blob: str | None
    listing: str


def approvers_in(snapshot: Snapshot, settings: Settings) -> Approvers | None:
    path = settings.approvers
    if path is None:
        return None
    blob = snapshot.blob(path)
    return Approvers(path, blob, text.decode(snapshot.read(path), path) if blob else "")


def committed_approvers(repo: Repo, settings: Settings) -> Approvers | None:
    return approvers_in(snapshot_at(repo), settings)


def trusted_entry(
    snapshot: Snapshot, settings: Settings, slug: str, approvers: Approvers | None
) -> tuple[Entry | None, BadInput | None]:
    """The entry without any decision that lacks a valid signature, and the error if it is not whole."""
    try:
        entry = read_entry(snapshot, settings, slug)
    except BadInput as corrupt:
        return None, corrupt
    decision = (entry.approval or entry.withdrawal) if entry else None
    if entry is None or decision is None or approvers is None:
        return entry, None
    path, statement = settings.entry_path(slug), _statement(slug, entry, decision)
    kind = f"signature {approvers.blob} {settings.desk}"
    if snapshot.remember(kind, path, bool, lambda _: _is_valid(statement, decision, approvers)):
        return entry, None
    flaw = "has no valid signature" if decision.signature else "is not signed"
    step = text.command("approve" if entry.approval else "withdraw", slug)
    entry_error = BadInput(
        f"its {type(decision).__name__.lower()} {flaw} by anyone in {approvers.path}",
        file=path,
        fix=f"Someone listed there runs: {step}\n{_SIGN_AGAIN}",
    )
    return replace(entry, approval=None, withdrawal=None), entry_error


def signed(repo: Repo, slug: str, entry: Entry, approvers: Approvers | None, by: str | None = None) -> Entry:
    """The entry with its decision signed by this person, or unsigned if no approvers are set.

    `by` names the signer of a decision that someone else may have made.
    """
    decision = entry.approval or entry.withdrawal
    if decision is None:
        return entry
    decision = replace(decision, signature=None)
    if approvers:
        decision = replace(decision, by=by or decision.by)
        statement = _statement(slug, entry, decision)
        decision = replace(decision, signature=sign(repo, statement))
        if not _is_valid(statement, decision, approvers):
            raise Held(
                f"your key is not in the committed {approvers.path}, so your signature would not count",
                fix="Have a line with your e-mail address and your public key added there,"
                " in a push of its own.",
            )
    return replace(entry, **{"approval" if entry.approval else "withdrawal": decision})


def _statement(slug: str, entry: Entry, decision: Approval | Withdrawal) -> bytes:
    """What is signed. It names the post, so a signature is of no use on another."""
    unsigned = {type(decision).__name__.lower(): replace(decision, signature=None)}
    facts = {"slug": slug, "id": entry.id, "never_share": entry.never_share}
    return msgspec.json.encode(facts | unsigned, order="sorted")


def _is_valid(statement: bytes, decision: Approval | Withdrawal, approvers: Approvers) -> bool:
    return is_signed(statement, decision.signature, decision.at, approvers.listing)


def is_signed(statement: bytes, signature: str | None, at: datetime, listing: str) -> bool:
    if not signature:
        return False
    # As in Git, a key's validity is judged at the time of signing, so the answer never changes by itself.
    when = f"-Overify-time={at.astimezone(UTC):%Y%m%d%H%M%S}"
    with _temporary_files(signers=listing.encode(), signature=signature.encode()) as folder:
        common = ("-f", folder / "signers", "-s", folder / "signature", when)
        principals = _ssh_keygen("find-principals", *common, stdin=b"").stdout.splitlines()
        return any(
            not _ssh_keygen("verify", "-n", NAMESPACE, "-I", name, *common, stdin=statement).returncode
            for name in principals
        )


def sign(repo: Repo, statement: bytes) -> str:
    key = signing_key(repo)
    with _temporary_files(statement=statement, public=f"{key}\n".encode()) as folder:
        # Signing a file leaves standard input free for a passphrase.
        file = key if isinstance(key, Path) else folder / "public"
        done = _ssh_keygen("sign", "-q", "-n", NAMESPACE, "-f", file, folder / "statement")
        if done.returncode:
            stderr = done.stderr.decode(errors="replace").strip()
            raise Held(f"ssh-keygen could not sign: {stderr}", fix=_SET_KEY)
        return (folder / "statement.sig").read_text(encoding="ascii")


def signing_key(repo: Repo) -> Path | str:
    """A key file, or a public key whose private half is in the agent."""
    own = repo.setting("copydesk.signingKey")
    # Git's own setting may name a GPG key, which is no file and is passed over.
    usual = (repo.setting("user.signingKey"), "~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa")
    for key in filter(None, [own] if own else usual):
        if (file := repo.root / Path(key).expanduser()).is_file():
            return file
        if key.startswith(("key::", "ssh-", "ecdsa-", "sk-")):
            return key.removeprefix("key::")
    cause = f"`copydesk.signingKey` names no file: {own}" if own else "you have no SSH key to sign with"
    raise BadInput(f"`approvers` is set, and {cause}", fix=_SET_KEY)


@contextmanager
def _temporary_files(**files: bytes) -> Iterator[Path]:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        yield Path(folder)


def _ssh_keygen(
    *args: str | bytes | Path, stdin: bytes | None = None
) -> "subprocess.CompletedProcess[bytes]":
    # Dates in the signers file are read in the machine's zone, and every machine must agree.
    environment = os.environ | {"TZ": "UTC"}
    try:
        done = subprocess.run(
            ["ssh-keygen", "-Y", *args], input=stdin, env=environment, capture_output=True, check=False
        )
    except FileNotFoundError:
        raise Held("`approvers` is set, and ssh-keygen is missing", fix=_INSTALL) from None
    # Taken for a bad signature, this would be cached, and the approval would be void long after.
    if done.returncode < 0:
        raise Held("ssh-keygen was stopped before it could answer", fix="Try again.")
    if done.returncode and (unable := re.search(_UNABLE, done.stderr)):
        said = text.one_line(unable[0].decode(errors="replace"))
        raise Held(f"ssh-keygen cannot work with signatures here: {said}", fix=_INSTALL)
    return done
