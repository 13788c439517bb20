"""Times for pages and shares, further shares, the calendar and the deploy hook."""

import json
import subprocess
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
import yaml

from copydesk.errors import BadInput
from copydesk.flows.schedule import parse_time
from copydesk.net import loopback
from copydesk.util import clock
from support.blog import post_text
from support.existing import HUGO, live_site, refused
from support.social import network, push_texts, states

ENTRY = "content/manifest/tides.yaml"
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on, in this process."""

    def move(**delta):
        moment = clock.now() + timedelta(**delta)
        monkeypatch.setattr(clock, "now", lambda: moment)

    return move


@pytest.fixture
def bluesky(public, tmp_path):
    with network("bluesky", tmp_path) as standin:
        yield standin


def calendar(blog):
    events = json.loads(blog.ok("calendar", "--json"))["events"]
    return {(e["channel"], e["state"]): e["at"] and datetime.fromisoformat(e["at"]) for e in events}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2027-03-01 09:00", "2027-03-01T09:00+01:00"),
        ("2027-03-01T09:00Z", "2027-03-01T09:00+00:00"),
        ("1 July 2027 9pm", "2027-07-01T21:00+02:00"),
        ("Tomorrow at 9am", "2027-01-02T09:00+01:00"),
        ("fri 14:30", "2027-01-08T14:30+01:00"),
        ("+1d 2h", "2027-01-02T15:00+01:00"),
        ("in 45 minutes", "2027-01-01T13:45+01:00"),
        ("now", "2027-01-01T13:00+01:00"),
        ("01/02/2027 09:00", None),
        ("2027-03-28 02:30", None),
        ("2027-10-31 02:30", None),
        ("tomorrow", None),
        ("+2", None),
        ("soon", None),
    ],
)
def test_a_time_is_read_in_the_workspaces_zone_and_never_guessed(monkeypatch, written, meant):
    monkeypatch.setattr(clock, "now", lambda: datetime(2027, 1, 1, 12, tzinfo=UTC))
    if meant:
        assert parse_time(written, BERLIN) == datetime.fromisoformat(meant)
    else:
        with pytest.raises(BadInput):
            parse_time(written, BERLIN)


def test_the_page_and_each_share_go_at_their_times_which_survive_a_correction(public, bluesky, later):
    blog = public.blog
    blog.configure(channels={"bluesky": {"account": bluesky.account, "delay": "2h"}})
    blog.draft()
    assert "counts once it is approved" in blog.ok("schedule", "tides", "+1d")
    assert ("page", "unapproved") in calendar(blog)
    push_texts(public, bluesky="Low water at noon.")
    blog.ok("schedule", "tides", "+3d", "--channel", "linkedin")
    blog.write({"content/posts/tides.md": blog.read("content/posts/tides.md").replace("boots", "waders")})
    blog.ok("approve", "tides", "--yes")
    blog.git("push")

    planned = calendar(blog)
    assert planned["bluesky", "waiting"] - planned["page", "waiting"] == timedelta(hours=2)
    assert planned["linkedin", "waiting"] - planned["page", "waiting"] >= timedelta(days=2)
    exported = icalendar.Calendar.from_ical(blog.ok("calendar", "--ics")).events
    assert [event.start for event in exported] == sorted(planned.values())
    assert "is scheduled for" in blog.ok("publish") and public.page() is None

    later(days=1, minutes=1)
    assert "the share on bluesky waits until" in blog.ok("publish")
    assert "waders" in public.page() and not bluesky.posts() and public.sent() == (0, 0)
    assert blog.run("schedule", "tides", "+1d").exit_code == 1
    later(hours=2)
    blog.ok("publish")
    assert states(blog) == {"linkedin": "waiting", "bluesky": "sent"} and public.sent() == (0, 0)
    assert (
        "copydesk share tides --channel bluesky"
        in blog.run("schedule", "tides", "now", "--channel", "bluesky").output
    )
    later(days=2)
    blog.ok("publish")
    assert blog.stage() == "published" and len(bluesky.posts()) == 1 and public.sent() == (1, 1)


@pytest.mark.ci
def test_an_old_post_gets_a_new_channel_and_a_further_share_only_by_asking(public, bluesky):
    blog = public.blog
    public.pushed()
    blog.ok("publish")
    blog.configure(channels={"bluesky": {"account": bluesky.account}})
    assert blog.run("schedule", "tides", "+1h", "--channel", "bluesky").exit_code == 1

    for number, name in enumerate(["tides.txt", "tides.again-2.txt"], 1):
        for _ in range(2):
            assert f"edit content/shares/bluesky/{name}" in blog.ok("share", "tides", "--channel", "bluesky")
        blog.write({f"content/shares/bluesky/{name}": f"Reminder {number}: bring boots."})
        blog.ok("approve", "tides", "--yes")
        assert "has not gone out yet" in blog.run("share", "tides", "--channel", "bluesky").output
        blog.git("push", "--no-verify")
        blog.ok("publish")
        assert len(bluesky.posts()) == number
    assert "Nothing is due" in blog.ok("publish") and public.sent() == (1, 1)

    blog.ok("share", "tides", "--channel", "linkedin")
    blog.write({"content/shares/linkedin/tides.again-2.txt": "Once more: {url}"})
    blog.ok("approve", "tides", "--yes")
    blog.git("push", "--no-verify")
    public.linkedin.fail("share", 504, stored=True)
    assert blog.run("publish").exit_code == 1
    assert public.linkedin.shares()[-1].text == f"Once more: {public.host.url}/posts/tides/"
    unsettled = blog.run("share", "tides", "--channel", "linkedin")
    assert unsettled.exit_code == 1 and "copydesk reconcile tides" in unsettled.output


@pytest.mark.ci
def test_a_signed_time_cannot_be_edited_or_reverted_away(public, later):
    blog, key = public.blog, public.remote.parent / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    blog.git("config", "copydesk.signingKey", key)
    blog.commit({"signers": f"writer@blog.example {key.with_suffix('.pub').read_text()}"})
    blog.configure(approvers="signers")
    blog.git("push", "--no-verify")
    blog.approved()
    blog.ok("schedule", "tides", "+1d")
    blog.git("push")
    scheduled = blog.git("rev-parse", "HEAD")

    entry = yaml.safe_load(blog.read(ENTRY))
    del entry["approval"]["times"]
    for undo in (
        lambda: blog.commit({ENTRY: yaml.safe_dump(entry)}),
        lambda: blog.git("revert", "--no-edit", scheduled),
    ):
        blog.git("reset", "--hard", scheduled)
        undo()
        assert blog.push().returncode != 0
    blog.git("push", "--no-verify")
    assert blog.run("publish").exit_code == 1 and public.page() is None


@pytest.mark.ci
def test_a_host_is_never_sent_a_page_that_it_would_show_early_and_builds_when_it_is_due(
    tmp_path, later, monkeypatch
):
    calls, path = [], "content/posts/tides.md"

    def host(request):
        calls.append(request.path) if request.method == "POST" else None
        return loopback.Response(200 if request.method == "POST" and calls[1:] else 404)

    with loopback.serving(host) as url:
        site = live_site(tmp_path, HUGO, url=f"{url}/")
        site.ok("init")
        site.configure(site={"verify_timeout": 0}, linkedin={"mode": "off"})
        site.git("push", "--no-verify")
        site.ok("ledger", "init")
        site.write({path: post_text(date="2021-01-01")})
        site.ok("approve", "tides", "--yes")
        advice = site.ok("schedule", "tides", "+1d")
        assert "the gate will refuse it" in advice and refused(site, "origin/main") == {"tides"}

        site.write({path: post_text(date=advice.partition("date to ")[2].partition(",")[0])})
        site.ok("approve", "tides", "--yes")
        assert "your host must build again" in site.ok("gate", "origin/main")
        site.git("push", "--no-verify")
        monkeypatch.setenv("COPYDESK_DEPLOY_URL", f"{url}/hooks/a1b2c3d4e5f6a7b8")
        site.ok("publish")
        assert calls == []

        later(days=1, minutes=1)
        failed = site.run("publish").output
        assert "The deploy hook failed" in failed and "a1b2c3" not in failed
        for _ in range(2):
            site.run("publish")
        assert calls == ["/hooks/a1b2c3d4e5f6a7b8"] * 2
