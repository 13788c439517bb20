"""What the nodes of one run share: the post, the files as last seen, and what has been done and spent."""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypedDict

from copydesk.approval.entry import Entry, read_entry
from copydesk.approval.finding import Finding
from copydesk.approval.left_alone import last_pushed
from copydesk.approval.stage import differences
from copydesk.approval.subject import Subject, find_subject
from copydesk.channels.wanted_shares import shares_to_come
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.ledger.progress import Share
from copydesk.models.answer import Answer
from copydesk.posts.brief import read_brief
from copydesk.posts.post import Post
from copydesk.repo.git import Repo
from copydesk.repo.locks import locked
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util.text import command

Tell = Callable[[str], None]
Config = Mapping[str, Any]
Update = dict[str, Any]
Stored = list[dict[str, Any]]  # findings, as a checkpoint can hold them

# `stuck` is a failure that revising cannot fix: there is no writer, or it takes a person.
Verdict = Literal["passed", "failed", "stuck"]


class Opinion(TypedDict):
    findings: Stored
    model: str
    tokens_in: int
    tokens_out: int


class DraftState(TypedDict, total=False):
    basis: str  # a digest of the sources and the judges' names
    files: dict[str, str]
    covers: Literal[1, 2]
    generated: dict[str, str]
    budget: int
    left: int
    may_judge: bool
    ruled: Stored
    linted: Opinion | None
    checked: Opinion | None
    reviewed: Opinion | None
    compared: Opinion | None
    seen: Opinion | None
    built: Opinion | None
    verdict: Verdict
    findings: Stored
    rounds: Annotated[list[Stored], operator.add]


@dataclass
class DraftRun:
    repo: Repo
    settings: Settings
    slug: str
    snapshot: Snapshot
    tell: Tell
    waived: Collection[str] = ()
    chosen: Sequence[Share] | None = None  # the shares that an approver chose
    commits: list[str] = field(default_factory=list)  # their subjects
    notes: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._subject = find_subject(self.snapshot, self.settings, self.slug)

    def refresh(self) -> None:
        self.snapshot = Worktree(self.repo)
        self._subject = find_subject(self.snapshot, self.settings, self.slug)

    @property
    def subject(self) -> Subject:
        if self._subject is None:
            raise self.no_draft()
        return self._subject

    def no_draft(self) -> BadInput:
        entry, cause = self.entry, f"{self.slug} has no draft"
        if entry and entry.approval:
            return BadInput(f"{cause}: it was deleted while approved", fix=command("withdraw", self.slug))
        if read_brief(self.snapshot, self.settings, self.slug) is None:
            return BadInput(f"{cause}: it was deleted or renamed", fix=command("log", self.slug))
        return BadInput(
            f"{cause} yet, only a brief",
            fix=command("advance" if self.settings.roles.writer else "new", self.slug),
        )

    @property
    def post(self) -> Post:
        return self.subject.post or Post(self.subject.path, self.slug)

    @property
    def hashes(self) -> dict[str, str]:
        return dict(self._subject.hashes) if self._subject else {}

    @property
    def entry(self) -> Entry | None:
        return read_entry(self.snapshot, self.settings, self.slug)

    @property
    def shares(self) -> Sequence[Share]:
        """Those that approving the post would send."""
        return shares_to_come(self.snapshot, self.settings, self.post) if self.chosen is None else self.chosen

    def judged_hashes(self, entry: Entry | None) -> dict[str, str]:
        """As `hashes`, or those of a check or an approval that holds under an earlier rule."""
        if self._subject is None:
            return {}
        live = last_pushed(self.repo, self.settings)
        return self._subject.since(live, self.snapshot).judged_hashes(entry)

    def say(self, doing: str) -> None:
        tokens = sum(answer.tokens_in + answer.tokens_out for answer in self.answers)
        self.tell(f"{self.slug}: {doing}" + (f" ({tokens:,} tokens so far)" if tokens else ""))

    def require_unchanged(self) -> None:
        """If the user has saved the post since it was last seen, their edit wins."""
        if changed := differences(hashes_in(Worktree(self.repo), self.settings, self.slug), self.hashes):
            raise Held(
                f"{', '.join(changed)} changed during the run, and your edit wins over its result",
                fix="Run the command again to go on from your edit.",
            )

    @contextmanager
    def committing(self) -> Iterator[None]:
        """Take the lock before the last check for edits, so that no edit slips in while waiting for it."""
        with locked(self.repo, "draft"):
            self.require_unchanged()
            yield


def hashes_in(snapshot: Snapshot, settings: Settings, slug: str) -> dict[str, str]:
    subject = find_subject(snapshot, settings, slug)
    return dict(subject.hashes) if subject else {}


def run_of(config: Config) -> DraftRun:
    run: DraftRun = config["configurable"]["run"]
    return run


def listed(findings: Sequence[Finding]) -> str:
    return "\n".join(f"- {one.file}:{one.line} {one.rule}: {one.message}" for one in findings)


def trailers(models: Sequence[str], tokens_in: int, tokens_out: int) -> dict[str, str]:
    """The commit trailers that credit the models. A role that is a local program reports no tokens."""
    spent = {"Tokens": f"{tokens_in} in, {tokens_out} out"} if tokens_in or tokens_out else {}
    return {"Model": ", ".join(models), **spent} if models else {}


def for_channel(share: Share) -> str:
    """The words that follow "share text" in a message. The first on LinkedIn needs none."""
    return "" if share.is_version_1 else f" for {share.channel}"
