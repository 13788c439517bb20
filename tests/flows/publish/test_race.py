"""Clones that cannot be told apart, with one identity and one frozen date, all publish at once."""

import pytest

from copydesk.util import clock
from support.ledgers import records
from support.publishers import PROCESSES, CountClaims, Publisher


@pytest.mark.parametrize(("clones", "posts"), [(8, 3), pytest.param(8, 20, marks=pytest.mark.slow)])
def test_each_post_gets_one_share_and_one_comment(public, monkeypatch, clones, posts):
    slugs = [public.blog.draft(f"post-{number:02}") for number in range(posts)]
    public.blog.ok("approve", *slugs, "--yes")
    public.blog.git("push", "--no-verify")
    frozen, barrier = clock.now(), PROCESSES.Barrier(clones)
    for variable in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(variable, frozen.isoformat())

    racing = [
        Publisher(public.clone(f"clone-{n}"), frozen=frozen, barrier=barrier, watcher=CountClaims())
        for n in range(clones)
    ]
    runs = [publisher.wait() for publisher in racing]

    assert public.sent() == (posts, posts)
    feed = sorted((share.text, [c.text for c in share.comments]) for share in public.linkedin.shares())
    assert feed == [(f"A few words on {slug}.", [f"{public.host.url}/posts/{slug}/"]) for slug in slugs]
    assert f"{posts} published" in public.clone("fresh").ok("status")
    recorded = [(len(record.attempts), len(record.outcomes)) for record in records(public).values()]
    assert recorded == [(2, 2)] * posts
    claims = sum(len(run.effects) for run in runs)
    assert claims > 2 * posts, "no claim was lost, so there was no race"
