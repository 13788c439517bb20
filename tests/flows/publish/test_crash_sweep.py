"""SIGKILL before and after each side effect, crossed with each fault; then a fresh clone takes over.

A case's fault meets both the first share and the first comment. Runs follow one another, with a person
settling what is held, so the kill always comes, however early the fault stops the first run.
"""

import random
from itertools import product

import pytest

from copydesk.ledger.progress import Share, progress_of
from copydesk.ledger.record import outcome_of
from copydesk.net.loopback import Response
from support.git import git
from support.ledgers import LEDGER, records, use_site_branch
from support.publishers import Publisher

SITE = ["posts/tides/tides.png", "posts/tides/index.html", "index.html", "tags/index.html", "feed.xml"]
SITE += [
    "sitemap.xml",
    "404.html",
    "style.css",
    ".nojekyll",
    ".copydesk-site.json",
    ".copydesk-site.json again",
]
EFFECTS = [
    *(f"write {path}" for path in SITE),
    *("record page", "fetch the page", "fetch the cover", "record verified"),
    *("send upload", "send image", "send image_status"),
    *("record share attempt", "send share", "record share outcome"),
    *("record comment attempt", "send comment", "record comment outcome"),
]
DOUBTFUL = ("500", "502", "503", "504", "hang", "drop")
FAULTS = ["none", "401", "429", "no-id", "no cover", "no page", *DOUBTFUL, *(f"{f} stored" for f in DOUBTFUL)]
MOMENTS = ("before", "after")
CASES = [
    *product(MOMENTS, [*EFFECTS, "push gh-pages"], FAULTS),
    *product(MOMENTS, ["record note"], ["no-id", "no cover"]),
]
# With no outcome on record, only the attempt stands between these and a second post.
CRUCIAL = [("after", "send share", "none"), ("after", "send comment", "none")]
OTHERS = random.Random(3).sample(CASES, 3)
SAMPLE = [*CRUCIAL, *(pytest.param(*case, marks=pytest.mark.ci) for case in OTHERS)]


def spoil(public, fault):
    kind = fault.removesuffix(" stored")
    if fault == "no cover":
        for endpoint in ("upload", "image", "image_status"):
            public.linkedin.fail(endpoint, 500)
    elif fault == "no page":
        answers, host = [Response(404)], public.host.instead
        public.host.instead = lambda request: answers.pop() if answers else host and host(request)
    elif fault != "none":
        for endpoint in ("share", "comment"):
            public.linkedin.fail(endpoint, int(kind) if kind.isdigit() else kind, stored=kind != fault)


def watch(public):
    """What was wrong at the moment that a share or a comment reached LinkedIn."""
    wrong = []

    def look(request):
        step = {"posts": "share", "comments": "comment"}.get(request.path.rpartition("/")[2])
        if step is None:
            return
        record = records(public)["tides"]
        if not {("/posts/tides/", 200), ("/posts/tides/tides.png", 200)} <= set(public.host.log):
            wrong.append(f"a {step} from a run that had not verified the page")
        last = record.attempts[-1] if record.attempts else None
        if last is None or last.step != step or outcome_of(record, last):
            wrong.append(f"a {step} that was not on record")
        if (
            step == "comment"
            and not progress_of(record, Share("linkedin", "linkedin", public.linkedin.author)).confirmed
        ):
            wrong.append("a comment before the share was confirmed")

    public.linkedin.meanwhile = look
    return wrong


def posted(public):
    shares = public.linkedin.shares()
    return {"share": len(shares), "comment": sum(len(share.comments) for share in shares)}


def settle(public, clone, run):
    """Do what the output asks for, as a person who looks at LinkedIn and tells the truth."""
    stage = clone.stage()
    assert run.exit_code == 1 and f"tides: {stage}" in run.output and "Next: " in run.output, run.output
    if "copydesk reconcile tides" not in run.output.partition("Next: ")[2]:
        assert stage in ("blog-only", "comment-owed")
        return
    step = "comment" if "A comment to" in clone.run("reconcile", "tides").output else "share"
    answer = (
        ["--posted", public.linkedin.shares()[0].urn] if posted(public)[step] else ["--not-posted", "--force"]
    )
    clone.ok("reconcile", "tides", *answer)


def crash_and_recover(public, moment, effect, fault):
    if effect == "push gh-pages":
        use_site_branch(public)
    public.pushed()
    spoil(public, fault)
    wrong, clone, kill = watch(public), public.clone("first"), f"{moment} {effect}"
    for _ in range(8):
        public.host.log.clear()
        run = Publisher(clone, kill=kill, patience=1 if "hang" in fault else None).wait()
        assert max(posted(public).values()) <= 1, "posted twice"
        assert wrong == []
        if run.killed:
            clone, kill = public.clone("fresh"), None
        elif run.exit_code:
            settle(public, clone, run)
        else:
            break
    assert kill is None, "the publisher never got that far"
    assert clone.stage() == "published" and posted(public) == {"share": 1, "comment": 1}
    assert not list(public.host.folder.rglob("*.copydesk-partial"))
    if effect != "push gh-pages":
        assert all((public.host.folder / path.removesuffix(" again")).is_file() for path in SITE)


@pytest.mark.slow
@pytest.mark.parametrize(("moment", "effect", "fault"), CASES)
def test_every_crash(public, moment, effect, fault):
    crash_and_recover(public, moment, effect, fault)


@pytest.mark.parametrize(("moment", "effect", "fault"), SAMPLE)
def test_a_sample_of_crashes(public, moment, effect, fault):
    crash_and_recover(public, moment, effect, fault)


def test_the_sweep_names_every_side_effect_that_can_be_seen_from_outside(public):
    public.pushed()
    before = git(public.remote, "rev-parse", LEDGER)

    effects = Publisher(public.blog).wait().effects

    assert sorted(effects) == sorted(EFFECTS)
    seen = {
        "record": len(git(public.remote, "rev-list", f"{before}..{LEDGER}").split()),
        "write": sum(path.is_file() for path in public.host.folder.rglob("*")) + 1,  # the stamp, twice
        "fetch": len(public.host.log),
        "send": len(public.linkedin.log),
    }
    assert seen == {verb: sum(effect.startswith(verb) for effect in effects) for verb in seen}
