"""Winning the right to send, on a remote that others write to and that can fail."""

import socket
from datetime import timedelta

import pytest

from copydesk.config import LEDGER_BRANCH
from copydesk.errors import Held
from copydesk.flows.reconcile import open_ledger
from copydesk.ledger import store
from copydesk.ledger.attempts import claim, new_attempt, new_nonce, settle
from copydesk.ledger.progress import Share, progress_of
from copydesk.ledger.record import Outcome, Part, Record, appended, unsettled
from copydesk.ledger.store import Ledger, LedgerView, commit_records
from copydesk.repo.git import open_repo
from copydesk.repo.remote import Pushed, Remote
from copydesk.util import clock
from support.git import git
from support.ledgers import LEDGER, at_push, before_push, once, records

POST, AUDIENCE = Record(id="0123456789abcdef", slug="tides"), "urn:li:person:a"
SHARE = Share("linkedin", "linkedin", AUDIENCE)


@pytest.fixture
def bare(tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "--template=", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def pair(tmp_path, bare, monkeypatch):
    """Two machines that have read the same ledger, at one frozen time."""
    now, remotes = clock.now(), []
    monkeypatch.setattr(clock, "now", lambda: now)
    for name in ("ours", "theirs"):
        git(tmp_path, "init", "--quiet", "--template=", name)
        remotes.append(Remote(open_repo(tmp_path / name), "origin", str(bare)))
    remotes[0].push(commit_records(LedgerView(remotes[0].repo, None), [POST], "Start"), LEDGER_BRANCH, None)
    return [open_ledger(remote) for remote in remotes]


def claim_share(ledger):
    return claim(
        ledger,
        progress_of(POST, SHARE),
        AUDIENCE,
        (Part("Words"), Part("Link")),
        new_nonce(),
    )


def other(number):
    return Record(id=f"{number:016x}", slug=f"post-{number}")


def test_pushing_the_very_commit_that_a_rival_pushed_is_not_a_win(pair):
    commits = [commit_records(ledger.view, [other(1)], "Same") for ledger in pair]
    assert commits[0] == commits[1]
    pushes = [ledger.remote.push(commits[0], LEDGER_BRANCH, ledger.view.tip) for ledger in pair]
    assert [pushed.moved for pushed in pushes] == [True, False]


def test_of_two_claims_on_one_tip_one_wins_and_no_later_run_adopts_it(pair):
    ours, theirs = pair
    won = claim_share(ours)
    assert won and claim_share(theirs) is None and claim_share(open_ledger(ours.remote)) is None
    assert theirs.view.record(POST.id).attempts == (won,)


def test_a_push_that_lands_and_reports_failure_is_known_by_its_nonce(pair):
    with at_push("Attempt", lambda push: Pushed(not push().moved, "the connection was lost")):
        won = claim_share(pair[0])
    assert won and open_ledger(pair[1].remote).view.record(POST.id).attempts == (won,)


@pytest.mark.parametrize("accident", ["rewound", "deleted"])
def test_a_claim_does_not_land_on_a_ledger_that_was_lost_after_it_was_read(pair, bare, accident):
    ours, start = pair[0], pair[0].view.tip
    ours.update(lambda view: [other(1)], "Another")
    git(bare, "update-ref", *([LEDGER, start] if accident == "rewound" else ["-d", LEDGER]))
    with pytest.raises(Held, match="copydesk ledger init"):
        claim_share(ours)
    assert git(bare, "for-each-ref", "--format=%(objectname)") == (start if accident == "rewound" else "")


@pytest.mark.slow
def test_a_write_outlasts_many_lost_races(pair, monkeypatch):
    ours, theirs = pair
    monkeypatch.setattr(store.random, "uniform", lambda least, most: 0)
    rivals = [other(number) for number in range(1, 2 * store.REFUSED_TRIES)]

    def decide(view):
        if rivals:
            rival = rivals.pop()
            theirs.update(lambda view: [rival], "Rival")
        return [other(99)]

    ours.update(decide, "Ours")
    assert len(open_ledger(theirs.remote).view.records) == 2 * store.REFUSED_TRIES + 1


def test_a_stale_lock_file_is_not_taken_for_a_lost_race(pair, bare, monkeypatch):
    monkeypatch.setattr(store.random, "uniform", lambda least, most: 0)
    (bare / f"{LEDGER}.lock").touch()
    with pytest.raises(Held, match=r"copydesk-ledger\.lock") as held:
        claim_share(pair[0])
    assert "remove the `.lock` file" in held.value.fix


def test_a_late_refusal_is_kept_and_hides_no_confirmation(pair):
    ours, theirs = pair
    slow, now = claim_share(theirs), clock.now()
    settle(ours := open_ledger(ours.remote), POST.id, SHARE, Outcome(slow.nonce, "not-posted", now))
    second = claim_share(ours)
    settle(ours, POST.id, SHARE, Outcome(second.nonce, "confirmed", now, "urn:li:share:1"))

    settle(
        theirs, POST.id, SHARE, Outcome(slow.nonce, "refused", now), Outcome(second.nonce, "not-posted", now)
    )

    record = theirs.view.record(POST.id)
    assert len(record.outcomes) == 4 and progress_of(record, SHARE).confirmed[0].urn == "urn:li:share:1"
    assert claim_share(Ledger(theirs.remote, theirs.view.tip)) is None


def test_a_late_confirmation_overrules_a_persons_no():
    attempt = new_attempt(SHARE, AUDIENCE, 0, "Words")
    verdicts = [Outcome(attempt.nonce, verdict, attempt.at) for verdict in ("not-posted", "confirmed")]
    record = appended(POST, attempt, *verdicts)
    assert progress_of(record, SHARE).confirmed and not unsettled(record)


def shift_clock(monkeypatch, seconds):
    later = clock.now() + timedelta(seconds=seconds)
    monkeypatch.setattr(clock, "now", lambda: later)


@pytest.mark.ci
def test_an_attempt_that_is_recorded_too_late_is_not_sent(public, monkeypatch):
    public.pushed()
    with before_push("Attempt a share", lambda: shift_clock(monkeypatch, 61)):
        result = public.blog.run("publish")
    assert result.exit_code == 1 and "it was not sent" in result.output
    assert public.blog.stage() == "blog-only" and public.sent() == (0, 0)


@pytest.mark.ci
def test_an_outcome_that_cannot_be_recorded_is_printed_and_not_posted_must_wait(public, monkeypatch):
    blog, lock = public.blog, public.remote / f"{LEDGER}.lock"
    monkeypatch.setattr(store.random, "uniform", lambda least, most: 0)
    public.pushed()
    public.linkedin.meanwhile = once("/rest/posts", lock.touch)
    shift_clock(monkeypatch, 0)

    result = blog.run("publish")

    link = f"https://www.linkedin.com/feed/update/{public.linkedin.shares()[0].urn}/"
    assert result.exit_code == 1 and f"copydesk reconcile tides --posted {link}" in result.output
    assert public.sent() == (1, 0) and "may still be sending" in blog.status()["reason"]
    lock.unlink()
    shift_clock(monkeypatch, 89)
    early = blog.run("reconcile", "tides", "--not-posted")
    assert early.exit_code == 1 and socket.gethostname() in early.output
    assert records(public)["tides"].outcomes == ()
    shift_clock(monkeypatch, 1)
    blog.ok("reconcile", "tides", "--not-posted")
