"""Running the publish route, from a hook, from CI or by hand, and saying how each post ended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import cast

from copydesk import config
from copydesk.approval.advice import PUBLISH, advise
from copydesk.approval.stage import Stage
from copydesk.approval.status import PostState
from copydesk.channels.linkedin.urns import post_url
from copydesk.errors import CopydeskError, Held
from copydesk.flows.publish.context import Job, PublishRun
from copydesk.flows.publish.route import PublishState, publish_route
from copydesk.flows.publish.share import text_of
from copydesk.graph import GraphRecursionError
from copydesk.ledger.record import confirmation, unsettled
from copydesk.posts.covered import cover_path
from copydesk.repo.locks import locked
from copydesk.repo.remote import Remote

STEP_LIMIT = 100  # the route's only cycle is starting again because the remote moved


@dataclass(frozen=True)
class PublishResult:
    slug: str
    stage: Stage
    reason: str
    next: str = ""
    held: bool = False  # it was due or named, and ended short of `published`
    url: str | None = None
    share: str | None = None  # the share's link, or `local` for the stand-in
    paste: str | None = None  # the text for a person to paste
    cover: str | None = None  # the file to attach to it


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
    gone = "its page is down" if run.settings.site.kind == "builtin" else "its page is your host's to remove"
    for state in selected.withdrawn:
        stage = state.stage
        yield PublishResult(state.slug, stage, f"withdrawn: {gone}", held=stage is Stage.UNCONFIRMED)
    # A named post is reported even when there was nothing to do for it.
    for job in selected.jobs if run.named else ended:
        yield _job_result(run, job)


def _job_result(run: PublishRun, job: Job) -> PublishResult:
    state = run.state(job)
    result = _result(run, state, job.error, held=state.stage is not Stage.PUBLISHED or bool(job.error))
    record, audience = run.record(job), job.approval.audience
    share = confirmation(record, "share", audience) if audience else None
    link = config.LOCAL if share and audience == config.LOCAL else share and share.urn and post_url(share.urn)
    offered = any(attempt.step == "share" for attempt in unsettled(record, "offered"))
    paste = text_of(run, job) if offered and not job.error and state.stage is Stage.BLOG_ONLY else None
    cover = cover_path(run.source, run.settings, job.post) if paste else None
    url = record.page.url if record.page else None
    return replace(result, url=url, share=link or None, paste=paste, cover=cover)


def _result(run: PublishRun, state: PostState, error: CopydeskError | None, *, held: bool) -> PublishResult:
    reason, step = (error.summary, error.fix or PUBLISH) if error else advise(state, run.settings)
    return PublishResult(state.slug, state.stage, reason, step, held)
