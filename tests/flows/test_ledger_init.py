"""A ledger that is missing, rewound or damaged shares nothing until `ledger init` has dealt with it."""

import pytest

from copydesk.ledger.store import record_path
from support.git import git
from support.ledgers import LEDGER, ledger_tip, records


@pytest.fixture
def empty(public):
    """The ledger's tip from before `tides` was shared."""
    tip = ledger_tip(public)
    public.pushed()
    public.blog.ok("publish")
    return tip


def refuses(blog, words):
    for command in (["publish"], ["doctor"]):
        result = blog.run(*command)
        assert result.exit_code == 1 and words in result.output and "copydesk ledger init" in result.output


@pytest.mark.parametrize(("accident", "words"), [("rewound", "gone backwards"), ("deleted", "has no ledger")])
@pytest.mark.ci
def test_a_clone_that_saw_the_lost_records_restores_them(public, empty, accident, words):
    blog, before = public.blog, records(public)
    bystander = public.clone("bystander")
    git(public.remote, "update-ref", *([LEDGER, empty] if accident == "rewound" else ["-d", LEDGER]))
    refuses(blog, words)
    refuses(bystander, words)

    assert "Mended the ledger" in blog.ok("ledger", "init")

    assert records(public) == before and "Nothing is due" in bystander.ok("publish")
    tip = ledger_tip(public)
    assert "in order" in blog.ok("ledger", "init") and ledger_tip(public) == tip and public.sent() == (1, 1)


@pytest.mark.ci
def test_a_shallow_clone_holds_every_share_that_was_ever_approved(public, empty):
    blog = public.blog
    blog.ok("withdraw", "tides")
    public.pushed("private", share="false")
    git(public.remote, "update-ref", "-d", LEDGER)
    fresh = public.clone("fresh", "--depth=1")
    refuses(fresh, "has no ledger")

    assert "Next: copydesk reconcile tides\n" in fresh.ok("ledger", "init")

    assert (fresh.stage(), fresh.stage("private")) == ("unconfirmed", "approved")
    asked = fresh.run("reconcile", "tides").output
    assert "A few words on tides." in asked and "--posted settles both" in asked
    fresh.ok("approve", "tides", "--yes")
    fresh.git("push")
    assert fresh.run("publish").exit_code == 1
    fresh.ok("reconcile", "tides", "--posted", public.linkedin.shares()[0].urn)
    fresh.ok("publish")
    assert fresh.stage() == "published" and public.sent() == (1, 1)


@pytest.mark.ci
def test_a_fresh_clone_cannot_see_a_rewind_and_takes_a_persons_word_for_it(public, empty):
    git(public.remote, "update-ref", LEDGER, empty)
    fresh = public.clone("fresh")
    assert "--rewound" in fresh.ok("ledger", "init")
    fresh.ok("ledger", "init", "--rewound")
    assert "tides: unconfirmed" in fresh.run("publish").output and public.sent() == (1, 1)

    # The clone that saw the confirmation can still bring it back.
    public.blog.ok("ledger", "init")
    fresh.ok("publish")
    assert fresh.stage() == "published" and public.sent() == (1, 1)


@pytest.mark.ci
def test_a_mirror_push_that_loses_both_ledger_and_approval_is_mended_from_history(public):
    stale = public.clone("stale", "--single-branch")
    author = public.clone("author", "--single-branch")
    author.approved()
    author.git("push")
    public.blog.ok("publish")
    stale.git("push", "--mirror")

    assert "copydesk reconcile tides" in author.ok("ledger", "init")

    author.git("push", "origin", "main")
    assert "tides: unconfirmed" in author.run("publish").output and public.sent() == (1, 1)


@pytest.mark.ci
def test_a_damaged_record_holds_the_publisher_and_is_restored(public, empty):
    before, vandal = records(public), public.clone("vandal", "--branch=copydesk-ledger")
    vandal.commit({record_path(before["tides"].id): "<<<<<<< HEAD\n"})
    vandal.git("push")
    refuses(public.blog, "the record is damaged")
    public.blog.ok("ledger", "init")
    assert records(public) == before
