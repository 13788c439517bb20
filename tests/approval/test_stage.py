import hashlib
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from copydesk import Stage, stage_of
from copydesk.approval.entry import Approval, Check, Entry, Withdrawal, decode, encode
from copydesk.ledger.record import Attempt, Outcome, Page, Record, appended

NOON = datetime(2026, 5, 4, 12, tzinfo=UTC)
BEYOND = {Stage.APPROVED, Stage.BLOG_ONLY, Stage.COMMENT_OWED, Stage.PUBLISHED}
BLANK = Entry(version=1, id="0123456789abcdef")


def hashes_of(files):
    return {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}


OURS, OTHERS = hashes_of({"a.md": b"one"}), hashes_of({"a.md": b"two"})


def approved(hashes, audience="local", **more):
    return replace(BLANK, approval=Approval(by="A", at=NOON, audience=audience, files=hashes, **more))


def checked(hashes, verdict):
    return replace(BLANK, check=Check(verdict=verdict, files=hashes))


def written(hashes, *steps, verified=True, audience="local"):
    page = Page("a.md", hashes, {}, NOON, "/a/", "http://127.0.0.1/a/", audience, verified=verified)
    record = Record(id=BLANK.id, slug="a", page=page)
    for nonce, (step, *verdicts) in enumerate(map(str.split, steps)):
        attempt = Attempt(str(nonce), step, "local", "", NOON, NOON, "here")
        record = appended(record, attempt, *(Outcome(str(nonce), verdict, NOON) for verdict in verdicts))
    return record


@pytest.mark.parametrize(
    ("hashes", "entry", "record", "stage"),
    [
        ({}, None, None, "briefed"),
        (OURS, None, None, "drafted"),
        (OURS, checked(OURS, "failed"), None, "drafted"),
        (OURS, checked(OURS, "passed"), None, "checked"),
        (OURS, checked(OURS, "rejected"), None, "rejected"),
        (OURS, checked(OTHERS, "passed"), None, "drafted"),
        (OURS, checked(OTHERS, "rejected"), None, "drafted"),
        (OURS, approved(OTHERS), written(OURS), "drafted"),
        (OURS, approved(OURS, None, adopted=True), None, "published"),
        (OURS, approved(OURS), None, "approved"),
        (OURS, approved(OURS), written(OTHERS, "share confirmed", "comment confirmed"), "approved"),
        (OURS, approved(OURS, None), written(OURS, verified=False), "blog-only"),
        (OURS, approved(OURS, None), written(OURS), "published"),
        (OURS, approved(OURS), written(OURS), "blog-only"),
        (OURS, approved(OURS), written(OURS, audience="urn:li:person:A"), "published"),
        (OURS, approved(OURS), written(OURS, "share refused"), "blog-only"),
        (OURS, approved(OURS), written(OURS, "share offered", "comment offered"), "blog-only"),
        (OURS, approved(OURS), written(OURS, "share"), "unconfirmed"),
        (OURS, approved(OURS), written(OURS, "share unknown not-posted"), "blog-only"),
        (OURS, approved(OURS), written(OURS, "share not-posted unknown"), "unconfirmed"),
        (OURS, approved(OURS), written(OURS, "share confirmed not-posted"), "comment-owed"),
        (OURS, approved(OURS), written(OURS, "share confirmed", "comment unknown"), "unconfirmed"),
        (OURS, approved(OURS), written(OURS, "share confirmed", "comment confirmed"), "published"),
        (OTHERS, approved(OURS), written(OURS, "share unknown"), "unconfirmed"),
        ({}, None, written(OURS, "share unknown"), "unconfirmed"),
    ],
)
def test_the_first_row_that_fits_wins(hashes, entry, record, stage):
    assert stage_of(hashes, entry, record) == stage


ACTIONS = st.one_of(
    st.tuples(st.just("edit"), st.sampled_from(["a.md", "a.txt", "a.png"]), st.sampled_from([b"x", b"y"])),
    st.tuples(st.just("remove"), st.sampled_from(["a.txt", "a.png"])),
    st.tuples(st.just("check"), st.sampled_from(["passed", "failed", "rejected"])),
    st.tuples(st.sampled_from(["approve", "adopt", "withdraw", "publish"])),
)


@given(st.lists(ACTIONS, max_size=30))
def test_no_sequence_takes_unapproved_bytes_to_approved_or_beyond(actions):
    files, entry, record, approved_bytes = {"a.md": b"x"}, BLANK, None, None
    for action, *arguments in actions:
        if action == "edit":
            files[arguments[0]] = arguments[1]
        elif action == "remove":
            files.pop(arguments[0], None)
        elif action == "check":
            entry = replace(entry, check=Check(verdict=arguments[0], files=hashes_of(files)))
        elif action == "withdraw":
            entry, approved_bytes = (
                replace(entry, approval=None, withdrawal=Withdrawal(by="A", at=NOON)),
                None,
            )
        elif action == "publish":
            # Even a ledger that claims these very bytes went out must not lift them.
            record = written(hashes_of(files), "share confirmed", "comment confirmed")
        else:
            entry = replace(approved(hashes_of(files), adopted=action == "adopt"), check=entry.check)
            approved_bytes = dict(files)
        entry = decode(encode(entry), "entry.yaml")
        assert (stage_of(hashes_of(files), entry, record) in BEYOND) == (files == approved_bytes)


@given(st.text(min_size=1), st.text())
def test_an_entry_reads_back_as_it_was_written(path, name):
    entry = replace(BLANK, approval=Approval(by=name, at=NOON, audience=None, files={path: "1" * 64}))
    assert decode(encode(entry), "entry.yaml") == entry
