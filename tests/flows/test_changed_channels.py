"""Channels that are renamed, turned off or respelled, and shares that are called off, after an approval."""

import json
import os
from unittest import mock

import pytest
import yaml

from copydesk import Workspace
from support.git import git
from support.networks import pushed_to, serving_networks
from support.social import states

pytestmark = pytest.mark.ci


def set_channels(blog, **channels):
    settings = yaml.safe_load(blog.read("copydesk.yaml")) | {"channels": channels}
    blog.commit({"copydesk.yaml": yaml.safe_dump(settings)})
    blog.git("push", "--no-verify")


def approve_and_push(blog, *flags):
    said = blog.ok("approve", "tides", "--yes", *flags)
    blog.git("push", "--no-verify")
    return said


def test_a_share_that_is_put_off_or_called_off_asks_for_a_push_and_stays_off(public):
    blog = public.blog
    with serving_networks(public, ["buttondown"]) as networks:
        set_channels(blog, buttondown={"account": "ada", "delay": "2h"})
        pushed_to(public, networks)
        blog.ok("publish")
        blog.ok("schedule", "tides", "+1d", "--channel", "buttondown")
        assert blog.status()["next"].startswith("git push")
        assert "Next: git push" in approve_and_push(blog, "--no-share")
        assert (blog.stage(), blog.status()["next"]) == ("published", "")

        # An article has no text, so asking for it changes no approved byte.
        blog.ok("share", "tides", "--channel", "buttondown")
        assert blog.status()["next"] == "copydesk approve tides"
        approve_and_push(blog, "--no-share")
        blog.write({"content/posts/tides.md": blog.read("content/posts/tides.md").replace("boots", "waders")})
        approve_and_push(blog)
        blog.ok("publish")
        assert "waders" in public.page() and states(blog) == {} and not networks["buttondown"].writes()


def test_a_renamed_channel_settles_its_doubt_and_knows_what_it_has_had(public):
    blog = public.blog
    with serving_networks(public, ["slack"]) as networks:
        slack = networks["slack"]
        pushed_to(public, networks)
        slack.server.fail("post", 504, stored=True)
        assert blog.run("publish").exit_code == 1
        set_channels(blog, chat={"kind": "slack", "account": "ada"})

        assert "--channel chat --posted URL" in blog.run("reconcile", "tides", "--channel", "chat").output
        assert "not settled yet" in blog.run("share", "tides", "--channel", "chat").output
        blog.ok("reconcile", "tides", "--channel", "chat", "--posted", "yes")
        assert "Not on chat: it has had its share there" in blog.ok("approve", "tides", "--yes")

        assert "share 2 on chat" in blog.ok("share", "tides", "--channel", "chat")
        blog.write({"content/shares/chat/tides.again-2.txt": "Once more."})
        approve_and_push(blog)
        with mock.patch.dict(os.environ, slack.variables("chat")):
            blog.ok("publish")
        assert slack.seen() == ["On tides.", "Once more."]


def test_what_was_pasted_is_not_sent_once_the_account_is_spelled_another_way(public):
    blog = public.blog
    with serving_networks(public, ["mastodon"]) as networks:
        mastodon = networks["mastodon"]
        set_channels(blog, mastodon={"account": f"@{mastodon.account.upper()}", "mode": "paste"})
        pushed_to(public, networks)
        blog.run("publish")
        blog.ok("reconcile", "tides", "--channel", "mastodon", "--posted", "https://social.example/@you/1")
        set_channels(blog, mastodon={"account": mastodon.account})
        approve_and_push(blog, "--channel", "mastodon")
        blog.ok("publish")
        assert not mastodon.writes() and states(blog) == {"mastodon": "sent"}


def test_status_tells_a_share_that_will_never_go_from_one_that_will(public):
    blog = public.blog
    with serving_networks(public, ["bluesky", "slack"]) as networks:
        real = {name: {"account": network.account} for name, network in networks.items()}
        set_channels(blog, **{name: {"mode": "local", "delay": "1h"} for name in networks})
        pushed_to(public, networks)
        blog.ok("schedule", "tides", "now", "--channel", "slack")
        blog.git("push", "--no-verify")
        blog.ok("publish")
        events = json.loads(blog.ok("calendar", "--json"))["events"]
        assert [event["state"] for event in events if event["channel"] == "slack"] == ["rehearsed"]

        set_channels(blog, **real)
        blog.ok("publish")
        assert "bluesky" not in states(blog)
        assert blog.status()["reason"].endswith("; not shared on bluesky, as it was approved for `local`")
        assert "as a rehearsal, so nothing is sent" in str(Workspace(blog.root).propose("tides").plan)
        refused = blog.run("schedule", "tides", "+1h", "--channel", "bluesky")
        assert refused.exit_code == 1 and "copydesk share tides --channel bluesky" in refused.output

        blog.ok("share", "tides", "--channel", "bluesky")
        assert "Next: git push" in approve_and_push(blog)
        assert blog.status()["next"] == "copydesk publish"
        set_channels(blog, bluesky=real["bluesky"] | {"mode": "off"})
        blog.ok("publish")
        assert "the settings no longer send there" in blog.status()["reason"]


def test_a_thread_whose_next_part_is_always_refused_can_be_finished_by_hand(public):
    blog = public.blog
    with serving_networks(public, ["mastodon"]) as networks:
        mastodon = networks["mastodon"]

        def refuse_the_reply(request):
            if b"More on" in request.body:
                mastodon.server.fail("post", 422)

        mastodon.meanwhile = refuse_the_reply
        pushed_to(public, networks)
        assert "copydesk reconcile tides --channel mastodon --posted URL" in blog.run("publish").output
        blog.ok("reconcile", "tides", "--channel", "mastodon", "--posted", "https://social.example/@you/2")
        assert blog.stage() == "published" and mastodon.seen() == ["On tides."]


def test_after_a_lost_ledger_reconcile_does_not_say_that_a_sent_newsletter_is_missing(public):
    with serving_networks(public, ["buttondown"]) as networks:
        pushed_to(public, networks)
        public.blog.ok("publish")
        git(public.remote, "branch", "-D", "copydesk-ledger")
        other = public.clone("other")
        other.ok("ledger", "init")
        said = other.run("reconcile", "tides").output
        assert networks["buttondown"].seen() == ["About tides"]
        assert "did not look" in said and "does not list it" not in said


def test_reconcile_names_the_safe_way_for_a_kind_that_settles_itself(public):
    blog = public.blog
    with serving_networks(public, ["bluesky"]) as networks:
        pushed_to(public, networks)
        networks["bluesky"].server.fail("post", 500, times=3)
        assert blog.run("publish").exit_code == 1
        assert "`copydesk publish` looks again" in blog.run("reconcile", "tides").output
        assert "Next: git push" in approve_and_push(blog, "--no-share")
        blog.ok("publish")
        assert networks["bluesky"].seen() == networks["bluesky"].expected()
