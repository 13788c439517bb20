"""Which reviews stand, and whether one of them is of a post as it is now."""

from functools import cache

from copydesk.approval.stage import differences
from copydesk.errors import Held
from copydesk.flows.review.proposed import ProposedPost, proposed_posts
from copydesk.flows.review.pull import FetchedPull
from copydesk.forges.protocol import FORCE_PUSHED, ForgeReview
from copydesk.repo.snapshot import Committed
from copydesk.util.text import one_line, some_of


class PullReviews:
    def __init__(self, fetched: FetchedPull) -> None:
        self.all = fetched.forge.reviews(fetched.pull)
        self._fetched, forge = fetched, fetched.branch.settings.forge
        self._listed = forge.reviewers if forge else {}
        repo = fetched.branch.files.repo
        self._proposed_at = cache(lambda commit: proposed_posts(fetched, Committed(repo, commit)))

    def approving(self, post: ProposedPost) -> ForgeReview:
        """The latest review that approves this post. If none does, this raises and says why."""
        author = self._fetched.pull.author
        others = [name for name, one in self._listed.items() if one and one != (author and author.id)]
        if not (reviewers := some_of(others)):
            cause = "`forge.reviewers` on the publishing branch has the id of nobody but the author"
            raise Held(cause, fix="List a reviewer there. `copydesk doctor` looks up the id.")
        # A person's last word replaces their earlier ones.
        latest = {one.reviewer.id if one.reviewer else None: one for one in self.all}.values()
        if objectors := [_name(one) for one in latest if one.verdict == "changes"]:
            raise Held(
                f"a request for changes by {some_of(objectors)} is open",
                fix="It ends when they approve, or when a maintainer dismisses it.",
            )
        flaws = []
        for review in reversed(latest):
            flaw = self.unfit(review) or self._lapsed(review) or self.difference(f"{review.commit}", post)
            if flaw is None:
                return review
            flaws.append(f"the review by {_name(review)} {flaw}")
        again = self._fetched.forge.how_to_review_again if flaws else ""
        fix = f"Ask for a review by {reviewers}. {again}".strip()
        raise Held("; ".join(flaws[:5]) or "nobody has approved it", fix=fix)

    def unfit(self, review: ForgeReview) -> str | None:
        """Why this reviewer cannot approve."""
        reviewer, author = review.reviewer, self._fetched.pull.author
        if reviewer and author and reviewer.id == author.id:
            return "is the author's own"
        if reviewer and reviewer.id in self._listed.values():
            return None
        if reviewer and any(name.lower() == reviewer.name.lower() for name in self._listed):
            return f"is from account {reviewer.id}, which is not the one that is listed under that name"
        return "does not count, as `forge.reviewers` on the publishing branch does not list that account"

    def difference(self, commit: str, post: ProposedPost) -> str | None:
        """How the post differs from what a reviewer of this commit saw."""
        if not self._fetched.holds(commit):
            return FORCE_PUSHED
        seen = self._proposed_at(commit).get(post.state.slug)
        if seen is None:
            return "was given before this post was in the pull request"
        hashes = (one.state.subject.hashes if one.state.subject else {} for one in (post, seen))
        changed = [*differences(*hashes)] or [key for key in post.terms if post.terms[key] != seen.terms[key]]
        if changed:
            return f"was given before a change to {some_of(changed)}"
        return f"is of a commit that could not be approved: {seen.problem.summary}" if seen.problem else None

    def _lapsed(self, review: ForgeReview) -> str | None:
        if review.verdict == "dismissed":
            return "was dismissed"
        return review.doubt or (None if review.commit else "is of a commit that the forge no longer knows")


def _name(review: ForgeReview) -> str:
    return one_line(review.reviewer.name) if review.reviewer else "an account that the forge does not name"
