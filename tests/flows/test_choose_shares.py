from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from copydesk.approval.entry import Approval, Entry, Pending, Withdrawal, encode
from copydesk.approval.shares import approved_shares
from copydesk.approval.status import PostState
from copydesk.approval.subject import Subject
from copydesk.config.parse import parse_settings
from copydesk.errors import CopydeskError
from copydesk.flows.choose_shares import choose_shares
from copydesk.ledger.attempts import new_attempt
from copydesk.ledger.progress import Share
from copydesk.ledger.record import Record
from copydesk.posts.post import Post
from support.git import repo_of

SETTINGS = parse_settings(
    b"version: 2\nremote: origin\nlinkedin: {mode: api, author: 'urn:li:person:A1'}\nchannels:\n"
    b"  bluesky: {account: ada.example}\n  mastodon: {account: ada@social.example}\n"
    b"  devto: {account: ada}\n  slack: {account: news, mode: 'off'}\n"
)
NOW = datetime(2026, 5, 4, tzinfo=UTC)
LINKEDIN = Share("linkedin", "linkedin", "urn:li:person:A1")
BLUESKY = Share("bluesky", "bluesky", "ada.example")
MASTODON = Share("mastodon", "mastodon", "ada@social.example")
DEVTO = Share("devto", "devto", "ada")
AGAIN, REHEARSED = replace(BLUESKY, number=2), replace(BLUESKY, account="local")
TEXTS = (LINKEDIN, BLUESKY, MASTODON, AGAIN, Share("slack", "slack", "news"))
BLANK = Entry(version=2, id="0" * 16)
WITHDRAWN = replace(BLANK, withdrawal=Withdrawal(by="A", at=NOW))


def approved(*shares, audience=LINKEDIN.account, **fields):
    files = {"post.md": "0" * 64}
    return replace(
        BLANK, approval=Approval(by="A", at=NOW, audience=audience, shares=shares, files=files, **fields)
    )


def asking(entry, *shares):
    return replace(entry, pending=Pending(shares=shares))


ADOPTED = replace(approved(audience=None, adopted=True), never_share=True)


@pytest.fixture
def choose(tmp_path):
    def choice(entry=None, named=(), texts=TEXTS, begun=(), before=None, share=True):
        repo = repo_of(tmp_path, {SETTINGS.entry_path("tides"): encode(before or BLANK)})
        hashes = {SETTINGS.share_path("tides", one.channel, one.number): "" for one in texts}
        subject = Subject("tides", "post.md", Post("post.md", "tides", share=share), hashes)
        attempts = tuple(new_attempt(one, one.account, 0, "Text.", ()) for one in begun)
        record = Record(id=BLANK.id, slug="tides", attempts=attempts) if begun else None
        return choose_shares(repo, SETTINGS, PostState("tides", subject, entry, record), named)

    return choice


CASES = {
    "a new post gets all that are on": ({}, [LINKEDIN, BLUESKY, DEVTO, MASTODON]),
    "only an article needs no text": ({"texts": ()}, [DEVTO]),
    "share: false": ({"share": False}, []),
    "an old post gets no new channel": ({"entry": approved()}, [LINKEDIN]),
    "an old post keeps its set": ({"entry": approved(BLUESKY)}, [LINKEDIN, BLUESKY]),
    "a deleted text leaves the set": ({"entry": approved(BLUESKY), "texts": [LINKEDIN]}, [LINKEDIN]),
    "a rehearsal stays one": ({"entry": approved(REHEARSED)}, [LINKEDIN, REHEARSED]),
    "adopted": ({"entry": ADOPTED}, []),
    "withdrawn": ({"entry": WITHDRAWN, "before": approved(MASTODON)}, [LINKEDIN, MASTODON]),
    "withdrawn, in a shallow clone": ({"entry": WITHDRAWN}, [LINKEDIN]),
    "its entry was deleted": ({"before": approved()}, [LINKEDIN]),
    "only the ledger knows it": ({"entry": BLANK, "begun": [LINKEDIN]}, [LINKEDIN]),
    "a further share": ({"entry": asking(approved(BLUESKY), AGAIN)}, [LINKEDIN, BLUESKY, AGAIN]),
    "a rehearsal is asked for in earnest": (
        {"entry": asking(approved(REHEARSED), BLUESKY)},
        [LINKEDIN, BLUESKY],
    ),
    "adopted, and asked for": ({"entry": asking(ADOPTED, LINKEDIN, DEVTO)}, [LINKEDIN, DEVTO]),
    "naming limits": ({"named": ["mastodon"]}, [MASTODON]),
    "naming widens": ({"entry": approved(), "named": ["linkedin", "devto"]}, [LINKEDIN, DEVTO]),
    "naming keeps what has begun": (
        {"entry": approved(BLUESKY, MASTODON), "named": ["devto"], "begun": [LINKEDIN, BLUESKY]},
        [LINKEDIN, BLUESKY, DEVTO],
    ),
    "what was left out stays out": (
        {"entry": approved(DEVTO, audience=None, left_out=("linkedin",))},
        [DEVTO],
    ),
}


@pytest.mark.parametrize(("situation", "shares"), CASES.values(), ids=CASES)
def test_the_shares_that_an_approval_names(choose, situation, shares):
    assert approved_shares(choose(**situation)) == shares


def test_times_outlive_an_approval_and_add_no_channel(choose):
    entry = replace(approved(times={"page": NOW}), pending=Pending(times={"bluesky": NOW}))
    choice = choose(entry)
    assert (choice.times, choice.shares) == ({"page": NOW, "bluesky": NOW}, ())


@pytest.mark.parametrize(
    ("situation", "said"),
    [
        ({"named": ["slack"]}, "The channels that are on: linkedin, bluesky, mastodon, devto"),
        ({"named": ["bluesky"], "texts": ()}, "copydesk share tides --channel bluesky"),
        ({"named": ["devto"], "share": False}, "`share: false`"),
    ],
)
def test_a_named_channel_that_cannot_go_is_refused(choose, situation, said):
    with pytest.raises(CopydeskError, match=said):
        choose(**situation)
