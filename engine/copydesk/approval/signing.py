"""Signed entries, for teams: with `approvers` set, only a listed key can approve or withdraw."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from copydesk import text
from copydesk.approval.entry import Approval, Entry, Withdrawal, read_entry
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot

NAMESPACE = "copydesk"

Decision = TypeVar("Decision", Approval, Withdrawal)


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


def trusted_entry(
    snapshot: Snapshot, settings: Settings, slug: str, approvers: Approvers | None
) -> tuple[Entry | None, BadInput | None]:
    """As much of an entry as counts, and why the rest does not."""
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
    verb = "approve" if entry.approval else "withdraw"
    doubt = BadInput(
        f"its {type(decision).__name__.lower()} {flaw} by anyone in {approvers.path}",
        file=path,
        fix=f"Someone listed there runs: {text.command(verb, slug)}",
    )
    return replace(entry, approval=None, withdrawal=None), doubt


def signed(repo: Repo, slug: str, entry: Entry, decision: Decision, approvers: Approvers | None) -> Decision:
    """The decision with this person's signature, where the settings ask for one."""
    if approvers is None:
        return decision
    statement = _statement(slug, entry, decision)
    key = _signing_key(repo)
    if key.startswith("ssh-"):
        done = _ssh_keygen("sign", "-n", NAMESPACE, "-U", "-f", "{key}", stdin=statement, key=key)
    else:
        done = _ssh_keygen("sign", "-n", NAMESPACE, "-f", key, stdin=statement)
    if done.returncode:
        raise Held(f"ssh-keygen could not sign: {done.stderr.decode(errors='replace').strip()}", fix=_SET_KEY)
    decision = replace(decision, signature=done.stdout.decode())
    if not _is_valid(statement, decision, approvers):
        raise Held(
            f"your key is not in the committed {approvers.path}, so your signature would not count",
            fix="Have a line with your e-mail address and your public key added there, in a push of its own.",
        )
    return decision


def _statement(slug: str, entry: Entry, decision: Approval | Withdrawal) -> bytes:
    """What is signed. It names the post, so a signature is of no use on another."""
    said = {type(decision).__name__.lower(): replace(decision, signature=None)}
    facts = {"slug": slug, "id": entry.id, "never_share": entry.never_share}
    return msgspec.json.encode(facts | said, order="sorted")


def _is_valid(statement: bytes, decision: Approval | Withdrawal, approvers: Approvers) -> bool:
    if not decision.signature:
        return False
    # As in Git, a key's validity is judged at the time of signing, so the answer never changes by itself.
    common = ("-f", "{signers}", "-s", "{signature}", f"-Overify-time={decision.at:%Y%m%d%H%M%S}Z")
    files = {"signers": approvers.listing, "signature": decision.signature}
    principals = _ssh_keygen("find-principals", *common, stdin=b"", **files).stdout.decode().splitlines()
    return any(
        _ssh_keygen("verify", "-n", NAMESPACE, "-I", name, *common, stdin=statement, **files).returncode == 0
        for name in principals
    )


_SET_KEY = "Name your SSH key: git config copydesk.signingKey ~/.ssh/id_ed25519"


def _signing_key(repo: Repo) -> str:
    """A key file, or a public key whose private half is in the agent."""
    named = [repo.setting("copydesk.signingKey"), repo.setting("user.signingKey")]
    for key in filter(None, [*named, "~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa"]):
        if key.removeprefix("key::").startswith("ssh-"):
            return key.removeprefix("key::")
        if (file := repo.root / Path(key).expanduser()).is_file():
            return str(file)
    raise BadInput("`approvers` is set, and you have no SSH key to sign with", fix=_SET_KEY)


def _ssh_keygen(*args: str, stdin: bytes, **files: str) -> "subprocess.CompletedProcess[bytes]":
    """Run `ssh-keygen -Y`. An argument `{name}` stands for a file that holds `files[name]`."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        places = {f"{{{name}}}": str(Path(folder, name)) for name in files}
        for name, content in files.items():
            Path(folder, name).write_text(content.rstrip() + "\n", encoding="utf-8")
        command = ["ssh-keygen", "-Y", *(places.get(arg, arg) for arg in args)]
        try:
            return subprocess.run(command, input=stdin, capture_output=True, check=False)
        except FileNotFoundError:
            raise Held(
                "`approvers` is set, and ssh-keygen is missing", fix="Install OpenSSH 9.1 or later."
            ) from None
