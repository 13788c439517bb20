"""A post's entry in the manifest. It needs no commit id, so it survives rebase, squash and cherry-pick."""

import json
import re
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from copydesk.approval.finding import Finding
from copydesk.config import Settings
from copydesk.config.parse import refuse_newer
from copydesk.errors import BadInput
from copydesk.ledger.progress import Share
from copydesk.repo.snapshot import Snapshot
from copydesk.util import text, yamlfile
from copydesk.util.format_version import with_version

VERSION: Final = 2
PAGE = "page"  # in `times`, beside the names of shares
_VERSION_1 = {
    "": "version id never_share check approval withdrawal",
    "check": "verdict by files findings",
    "approval": "by at audience adopted waived files signature",
    "withdrawal": "by at signature",
}

# It is stored as a comment, since the first release calls an entry with an unknown key corrupt.
_GENERATED = re.compile(rb"^# generated: (\{.*\})\r?$", re.MULTILINE)

_Files = Annotated[dict[str, Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]], Meta(min_length=1)]
_Times = dict[str, Annotated[datetime, Meta(tz=True)]]  # by a share's name, or `page`


class _Strict(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Check(_Strict, frozen=True, kw_only=True):
    verdict: Literal["passed", "failed", "rejected"]
    by: tuple[str, ...] = ()  # `rules`, and each other judge that ran
    covers: Literal[1, 2] = 1  # the rule for covered files, where the second gives more than the first
    files: _Files
    findings: tuple[Finding, ...] = ()
    # By its hash, each of `files` that Copydesk made and could not make again: a title card, with its
    # title, and a text of the writer's. A squash merge loses the commits that say so.
    generated: dict[str, str] = {}

    @property
    def failed_rules(self) -> list[str]:
        return sorted({finding.rule for finding in self.findings if finding.severity == "error"})


class ReviewEvidence(_Strict, frozen=True, kw_only=True):
    """The review that a decision stands for. The forge may forget it, and nothing looks up its commit."""

    forge: str
    repo: str
    pull_request: int
    id: int | None = None  # GitLab gives none
    reviewer: str
    reviewer_id: int
    commit: str


class Approval(_Strict, frozen=True, kw_only=True):
    by: str
    at: Annotated[datetime, Meta(tz=True)]
    audience: str | None  # the account of LinkedIn's first share
    shares: tuple[Share, ...] = ()  # every other share
    left_out: tuple[str, ...] = ()  # `linkedin`, if a person chose other channels
    times: _Times = field(default_factory=dict)
    adopted: bool = False
    waived: tuple[str, ...] = ()
    covers: Literal[1, 2] = 1
    files: _Files
    review: ReviewEvidence | None = None
    signature: str | None = None


class Withdrawal(_Strict, frozen=True, kw_only=True):
    by: str
    at: Annotated[datetime, Meta(tz=True)]
    review: ReviewEvidence | None = None
    signature: str | None = None


class Pending(_Strict, frozen=True, kw_only=True):
    """What was asked for and waits for the next approval. Until then it counts for nothing."""

    shares: tuple[Share, ...] = ()
    times: _Times = field(default_factory=dict)
    waived: tuple[str, ...] = ()  # for a review on the forge, which has no --waive
    submitted: Annotated[datetime, Meta(tz=True)] | None = None  # a review of a text that is merged already
    withdrawal: Annotated[datetime, Meta(tz=True)] | None = None  # asked for by someone who cannot sign one


class Entry(_Strict, frozen=True, kw_only=True):
    version: Literal[1, 2]
    id: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]  # never changes: it is the ledger's key
    never_share: bool = False  # the post was live before Copydesk came
    check: Check | None = None
    pending: Pending | None = None
    approval: Approval | None = None
    withdrawal: Withdrawal | None = None


def read_entry(snapshot: Snapshot, settings: Settings, slug: str) -> Entry | None:
    """The entry as written, whoever signed it. A corrupt one raises BadInput."""
    path = settings.entry_path(slug)
    if not snapshot.has(path):
        return None
    return snapshot.remember("entry", path, Entry, lambda data: decode(data, path))


def entry_slug(settings: Settings, path: str) -> str | None:
    before, after = settings.entry_path("\0").split("\0")
    return path[len(before) : -len(after)] if path.startswith(before) and path.endswith(after) else None


def entry_slugs(snapshot: Snapshot, settings: Settings) -> list[str]:
    before, after = settings.entry_path("\0").split("\0")
    paths = (path for path in snapshot.under(settings.on_desk("manifest")) if path.endswith(after))
    return [slug for path in paths if (slug := path[len(before) : -len(after)])]


def encode(entry: Entry) -> bytes:
    data = msgspec.json.decode(msgspec.json.encode(entry))
    for finding in data.get("check", {}).get("findings", ()):
        del finding["column"], finding["end_column"], finding["replacement"], finding["suggestions"]
    generated = data.get("check", {}).pop("generated", None)
    comment = f"# generated: {json.dumps(generated, sort_keys=True)}\n" if generated else ""
    return (yamlfile.dump(with_version(data, _VERSION_1)) + comment).encode()


def decode(data: bytes, path: str) -> Entry:
    try:
        given, _ = yamlfile.load(text.decode(data, path), path)
    except BadInput as error:
        raise _corrupt(path, error.cause, error.line) from None
    refuse_newer(given, VERSION, path)
    try:
        entry = msgspec.convert(given, Entry, strict=False)
    except msgspec.ValidationError as error:
        raise _corrupt(path, str(error)) from None
    if entry.approval and entry.withdrawal:
        raise _corrupt(path, "it holds both an approval and a withdrawal")
    if entry.check and (comment := _GENERATED.search(data)):
        with suppress(ValueError):  # the files then count as a person's own
            generated = msgspec.json.decode(comment[1], type=dict[str, str])
            return replace(entry, check=replace(entry.check, generated=generated))
    return entry


def _corrupt(path: str, cause: str, line: int | None = None) -> BadInput:
    return BadInput(
        f"the entry is corrupt, and approves nothing: {cause}",
        file=path,
        line=line,
        fix=f"Restore it from Git, or remove it and approve again: git rm -f -- {text.argument(path)}",
    )
