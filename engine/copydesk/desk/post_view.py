"""The post that an address names: in the working tree, or on a colleague's branch."""

import hashlib
from dataclasses import replace
from functools import cached_property

from copydesk.approval.advice import Advice, advise
from copydesk.approval.branches import ReviewBranch
from copydesk.approval.hide_post import kept_pictures
from copydesk.approval.slugs import slugs_among
from copydesk.approval.subject import find_subject
from copydesk.desk.render import Missing, image_href, post_href
from copydesk.errors import BadInput, Held
from copydesk.flows.approve_branch import branch_states
from copydesk.flows.queue import advise_on_branch
from copydesk.history.revisions import PostHistory
from copydesk.history.versions import Version, version_of
from copydesk.ledger.store import LedgerView
from copydesk.repo.snapshot import Overlay, Snapshot, snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.workspace import Workspace


class PostView:
    """All of a page is read from `files`, so that no part of it can be newer than `hashes`."""

    def __init__(
        self, blog: Workspace, slug: str, branch: ReviewBranch | None = None, ledger: LedgerView | None = None
    ) -> None:
        self.blog, self.repo, self.branch, self.ledger = blog, blog.repo, branch, ledger or blog.ledger()
        self.settings = branch.settings if branch else blog.settings
        self.files: Snapshot = branch.with_policy if branch else Worktree(blog.repo)
        if not slug or "\0" in slug:
            raise Missing("the address names no post")
        try:
            named = slugs_among(branch.files, self.settings, [slug]) if branch else blog.slugs([slug])
        except BadInput as error:
            raise Missing(error.cause, fix=error.fix) from None
        states = branch_states(branch, named, self.ledger) if branch else blog.standings(named, self.ledger)
        self.state, self.slug = states[0], states[0].slug
        # Approving a withdrawn post brings its pictures back, so its page shows them.
        self.kept_pictures = {} if branch else kept_pictures(self.files, self.settings, self.slug)
        if self.kept_pictures:
            head = snapshot_at(self.repo)
            self.files = Overlay(
                self.files, {path: (head, kept) for path, kept in self.kept_pictures.items()}
            )
            self.state = replace(self.state, subject=find_subject(self.files, self.settings, self.slug))
        subject = self.state.subject
        self.post, self.hashes = self.state.post, dict(subject.hashes if subject else {})
        self.is_readable = subject is not None and not subject.problem
        if self.is_readable and self.hashes != {path: self.files.sha256(path) for path in self.hashes}:
            raise Held("the post changed while it was being read", fix="Reload this page.")

    @property
    def title(self) -> str:
        return self.post.title if self.post and self.post.title else self.slug

    @property
    def name(self) -> str:
        """What the desk remembers it by. No branch has a colon in its name."""
        return f"{self.branch.name if self.branch else ''}:{self.slug}"

    @property
    def digests(self) -> dict[str, str]:
        """What its page shows, in the parts that an action may depend on. Each form sends them back."""
        entry, record = self.state.entry, self.state.record
        return {
            "commit": (self.branch.files.commit or "") if self.branch else "",
            "files": digest_of(self.hashes),
            "decision": digest_of(entry and (entry.approval, entry.withdrawal)),
            "attempts": digest_of(record and (record.attempts, record.outcomes)),
        }

    @cached_property
    def past(self) -> PostHistory:
        past = PostHistory(self.repo, self.settings, self.state, self.ledger, self.branch)
        past.present = version_of("", past.present.label, self.files, self.state.subject)
        return past

    def advice(self) -> Advice:
        """Its reason leaves out whom to ask, which the page says once, in the place of the button."""
        if self.branch:
            return advise_on_branch(self.branch, self.state, None)
        (row,) = self.blog.status_of([self.state], self.ledger)
        return Advice(advise(self.state, self.settings).reason, row.next)

    def href(self, **query: object) -> str:
        return post_href(self.slug, branch=self.branch and self.branch.name, **query)

    def image_href(self, version: Version, path: str) -> str:
        branch = self.branch and self.branch.name
        return image_href(self.slug, path, version.name, hash=version.hashes.get(path), branch=branch)


def digest_of(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
