"""Running the publish route, from a hook, from CI or by hand, and saying how each post ended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import cast

from copydesk import config
from copydesk.approval.advice import PUBLISH, Advice, advise, advise_share
from copydesk.approval.shares import due_shares, waits_until
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState
from copydesk.channels.content import content_of
from copydesk.channels.registry import channel_of, share_link
from copydesk.channels.share_status import ShareStatus, share_statuses
from copydesk.config import LINKEDIN
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.route import PublishState, publish_route
from copydesk.flows.publish.signers import remember_approvers
from copydesk.graph import GraphRecursionError
from copydesk.ledger.progress import Progress, Share, progress_of
from copydesk.posts.covered import cover_path
from copydesk.repo.locks import locked
from copydesk.repo.remote import Remote

STEP_LIMIT = 100  # the route's only cycle is starting again because the remote moved


@dataclass(frozen=True)
class Offer:
    """A share for a person to paste."""

    channel: str
    texts: list[str]
    link: str | None  # opens the network's editor, filled in


@dataclass(frozen=True)
class PublishResult:
    slug: str
    stage: Stage
    reason: str
    next: str = ""
    held: bool = False  # it was due or named, and ended short of `published`
    url: str | None = None
    share: str | None = None  # LinkedIn's first share: its link, or `local` for the stand-in
    paste: str | None = None  # its text, for a person to paste
    cover: str | None = None  # the file to attach to what is pasted
    shares: list[ShareStatus] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)  # on the other channels
    shared_before: list[ShareStatus] = field(
        default_factory=list
    )  # those of `shares` that an earlier run sent


@dataclass(frozen=True)
class PublishReport:
    posts: list[PublishResult]
    local_site: bool
    local_feed: bool

    @property
    def held(self) -> bool:
        return any(post.held for post in self.posts)


def publish(remote: Remote, branch: str, named: list[str], tell: Callable[[str], None]) -> PublishReport:
    run = PublishRun(remote, branch, named, tell)
    with (
        locked(run.repo, "publish", lambda: tell("Waiting for another publisher in this clone")),
        run.servers,
    ):
        try:
            final = publish_route().invoke({"run": run}, {"recursion_limit": STEP_LIMIT})
        except GraphRecursionError:
            raise Held("the remote kept changing during this run", fix="copydesk publish") from None
        finally:
            run.repo.cache.save()
        remember_approvers(run)
        results = sorted(_results(run, cast(PublishState, final)), key=lambda result: result.slug)
    return PublishReport(results, run.settings.site.url is None, run.settings.linkedin.mode == "local")


def _results(run: PublishRun, final: PublishState) -> Iterator[PublishResult]:
    selected, ended = final["selected"], final["ended"]
    for state, refusal in final["refused"]:
        kept = "; its last published page stays" if state.record and state.record.page else ""
        reason = f"refused: {refusal.summary}{kept}"
        yield PublishResult(state.slug, state.stage, reason, refusal.fix or "", held=True)
    for state in selected.waiting:
        yield _result(run, state, None, held=state.stage is Stage.UNCONFIRMED)
    for state in map(run.reread, selected.withdrawn):
        page = state.record.removing if state.record else None
        held = bool(page) or state.stage is Stage.UNCONFIRMED
        reason = (
            f"withdrawn, but not seen to be down: {page.problem}" if page else "withdrawn: its page is down"
        )
        yield PublishResult(
            state.slug, state.stage, reason, advise(state, run.settings).next if held else "", held
        )
    # A named post is reported even when there was nothing to do for it.
    for job in selected.jobs if run.named else ended:
        yield _job_result(run, job)


def _job_result(run: PublishRun, job: Job) -> PublishResult:
    state, record = run.state(job), run.record(job)
    unfinished = [share for share in due_shares(job.approval, record) if not share.is_done]
    waiting = [share for share in unfinished if waits_until(run.settings, job.approval, share)]
    held = bool(job.error) or state.stage is Stage.UNCONFIRMED or unfinished != waiting
    result = _result(run, state, job.error, held=held or state.stage is Stage.APPROVED)
    if job.error and job.hint:
        result = replace(result, reason=f"{result.reason}\n{job.hint}")
    if (job.holds or len(unfinished) - len(waiting) > 1) and not job.error:
        advice = [_advice(run, job, share) for share in unfinished if share not in waiting] or [Advice("")]
        reasons, steps = (dict.fromkeys(column) for column in zip(*advice, strict=True))
        result = replace(result, reason="\n".join(reasons) or result.reason, next="\n".join(steps))
    offered = (
        one for one in unfinished if one.state == "offered" and not (one.confirmed or one.share in job.holds)
    )
    offers = {} if job.error else {one.share.name: _offer(run, job, one) for one in offered}
    first = progress_of(record, Share(LINKEDIN, LINKEDIN, job.approval.audience or ""))
    return replace(
        result,
        url=record.page.url if record.page else None,
        share=config.LOCAL if first.confirmed and first.share.is_rehearsal else share_link(first),
        cover=cover_path(run.source, run.settings, job.post) if offers else None,
        paste=offers.pop(LINKEDIN).texts[0] if LINKEDIN in offers else None,
        offers=list(offers.values()),
        shared_before=[share for share in share_statuses(job.state) if share.state == "sent"],
    )


def _advice(run: PublishRun, job: Job, progress: Progress) -> Advice:
    """This run's own error says more than the ledger's note of it, which may not have been written."""
    share = progress.share
    if error := job.holds.get(share):
        return Advice(("" if share.is_version_1 else f"{share.name}: ") + error.summary, error.fix or PUBLISH)
    return advise_share(job.state.slug, run.settings, job.approval, progress)


def _offer(run: PublishRun, job: Job, progress: Progress) -> Offer:
    share, channel = progress.share, channel_of(progress.share, run.settings)
    content = content_of(run.source, run.settings, job.post, share, run.page(job).url)
    texts = [content.article] if content.article else channel.texts(content)
    return Offer(share.channel, texts, channel.paste_link(content))


def _result(run: PublishRun, state: PostState, error: CopydeskError | None, *, held: bool) -> PublishResult:
    reason, step = (error.summary, error.fix or PUBLISH) if error else advise(state, run.settings)
    return PublishResult(state.slug, state.stage, reason, step, held, shares=share_statuses(state))
