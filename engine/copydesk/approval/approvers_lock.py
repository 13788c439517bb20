"""With `lock_approvers`, the approvers change only with the signature of a present one.

A file lists each signed change, and each change names the one before it. So it is checked with no commit id,
which lets it survive a squash or a rebase, and an old change is of no use a second time.
"""

import re
from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from copydesk import config
from copydesk.approval.signing import approvers_in, is_signed, sign
from copydesk.config import Settings
from copydesk.config.parse import refuse_newer
from copydesk.errors import BadInput, Held, NewerFormat
from copydesk.repo import history
from copydesk.repo.commits import Message, commit_edits, commit_files, identity
from copydesk.repo.git import Repo, is_zero
from copydesk.repo.snapshot import Committed, Snapshot
from copydesk.util import clock, text, yamlfile

LOCK_FILE = ".copydesk-approvers.yaml"  # at the root, since a setting that moved it would escape the lock
SIGN = "copydesk approvers sign"


class Policy(Struct, frozen=True, forbid_unknown_fields=True):
    approvers: str | None = None
    locked: bool = False
    signers: tuple[str, ...] = ()  # the lines of the list


class SignedPolicy(Struct, frozen=True, forbid_unknown_fields=True):
    policy: Policy
    by: str
    at: Annotated[datetime, Meta(tz=True)]
    signature: str = ""


Chain = tuple[SignedPolicy, ...]


class _LockFile(Struct, forbid_unknown_fields=True):
    version: Literal[1]
    changes: Chain


class PendingChange(NamedTuple):
    chain: Chain
    policy: Policy


def policy_in(snapshot: Snapshot, settings: Settings | None) -> Policy:
    if settings is None or (approvers := approvers_in(snapshot, settings)) is None:
        return Policy()
    lines = tuple(filter(None, map(str.strip, approvers.listing.split("\n"))))
    return Policy(approvers.path, settings.lock_approvers, lines)


def chain_in(snapshot: Snapshot) -> Chain:
    """The changes that the file lists, if each is signed as it must be; otherwise none."""
    if not snapshot.has(LOCK_FILE):
        return ()
    return snapshot.remember("approvers lock", LOCK_FILE, Chain, _verified)


def _verified(data: bytes) -> Chain:
    try:
        given, _ = yamlfile.load(text.decode(data, LOCK_FILE), LOCK_FILE)
        refuse_newer(given, 1, LOCK_FILE)
        chain = msgspec.convert(given, _LockFile, strict=False).changes
    except NewerFormat:
        raise
    except (BadInput, msgspec.ValidationError):
        return ()
    is_valid = (_is_signed_by(_signers(chain[:n], one), chain[:n], one) for n, one in enumerate(chain))
    return chain if all(is_valid) else ()


def _signers(before: Chain, change: SignedPolicy) -> Policy:
    """Who may sign a change: the locked list or, where there is none, the list that it locks."""
    return before[-1].policy if is_locked(before) else change.policy


def _is_signed_by(signers: Policy, before: Chain, change: SignedPolicy) -> bool:
    return is_signed(
        _statement(before, change), change.signature, change.at, "\n".join([*signers.signers, ""])
    )


def _statement(before: Chain, change: SignedPolicy) -> bytes:
    earlier = sha256(msgspec.json.encode(before)).hexdigest()
    return msgspec.json.encode({"after": earlier, "change": replace(change, signature="")}, order="sorted")


def is_locked(chain: Chain) -> bool:
    return bool(chain) and chain[-1].policy.locked


def trusted_chain(repo: Repo, tips: Iterable[str | None], settled: Chain = ()) -> Chain:
    """The longest chain in history that goes on from `settled`. One put in its place is ignored."""
    commits = list(filter(None, tips))
    trusted, since = settled, None
    for change in reversed(history.file_changes(repo, [LOCK_FILE], commits) if commits else []):
        chain = () if is_zero(change.new) else chain_in(Committed(repo, change.commit))
        if _starts_with(trusted, chain) or not _starts_with(chain, settled):
            continue
        if _starts_with(chain, trusted):
            trusted, since = chain, change.commit
        elif since and not repo.is_ancestor(since, change.commit):
            raise Held(
                f"the commits {since[:12]} and {change.commit[:12]} each sign a change to the approvers, and"
                " neither knew of the other",
                file=LOCK_FILE,
                fix=f"Drop the one that is not pushed from your branch, then sign it anew: {SIGN}",
            )
    return trusted


def _starts_with(chain: Chain, start: Chain) -> bool:
    return chain[: len(start)] == start


def require_signed(snapshot: Snapshot, settings: Settings | None, trusted: Chain) -> None:
    policy = policy_in(snapshot, settings)
    if chain_in(snapshot) != trusted:
        cause = f"{LOCK_FILE} was removed, rewound or replaced"
    elif is_locked(trusted) and policy != trusted[-1].policy:
        cause = (
            "the approvers are locked, and they or their settings changed with no present signer's signature"
        )
    elif policy.locked and not is_locked(trusted):
        cause = "`lock_approvers` is set, and no present signer has signed that"
    else:
        return
    raise Held(cause, fix=f"Revert that change, or have a present signer run `{SIGN}`; then push.")


def require_signed_push(
    base: Committed, head: Committed, before: Settings | None, after: Settings | None
) -> None:
    """The gate's part. It reads no history unless the push changes the approvers or their file."""
    was, now = base.blob(LOCK_FILE), head.blob(LOCK_FILE)
    if not (was or now or (after and after.lock_approvers)):
        return
    present = policy_in(base, before)
    if was == now and present == policy_in(head, after):
        return
    settled = trusted_chain(base.repo, [base.commit])
    trusted = trusted_chain(head.repo, [head.commit], settled)
    require_signed(head, after, trusted)
    first = trusted[len(settled) :][:1]
    if first and present.approvers and not is_locked(settled) and not _is_signed_by(present, settled, *first):
        raise Held("the lock is signed by someone who is not yet among the remote's approvers")


def pending_change(files: Snapshot, head: Committed, settings: Settings) -> PendingChange | None:
    """What a signer would sign for these files, if they need a signature."""
    trusted, policy = trusted_chain(head.repo, [head.commit]), policy_in(files, settings)
    try:
        require_signed(files, settings, trusted)
    except Held:
        if policy.locked and not any(
            re.match(r"[^#].*\s(ssh|ecdsa|sk)-\S+\s+AAAA", s) for s in policy.signers
        ):
            cause = "it lists no key, so nobody could ever change it again"
            raise BadInput(cause, file=policy.approvers, fix="Add a signer's line first.") from None
        return PendingChange(trusted, policy)
    return None


def sign_change(repo: Repo, pending: PendingChange) -> None:
    before, policy = pending
    change = SignedPolicy(policy, identity(repo), clock.now())
    change = replace(change, signature=sign(repo, _statement(before, change)))
    if not _is_signed_by(_signers(before, change), before, change):
        raise Held("your key is not among the present approvers", fix=f"Ask one of them to run: {SIGN}")
    stored = msgspec.json.decode(msgspec.json.encode(_LockFile(1, (*before, change))))
    commit_edits(repo, filter(None, [config.FILE, policy.approvers]), Message("Change the approvers", "edit"))
    commit_files(repo, {LOCK_FILE: yamlfile.dump(stored).encode()}, Message("Sign the approvers", "sign"))
