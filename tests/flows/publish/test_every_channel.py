"""The publisher's guarantees, held against every kind of channel at once, a plug-in among them."""

import json
import sys
import threading
import time
from pathlib import Path

import pytest
import yaml

from copydesk.channels.credentials import Login, save_login
from copydesk.channels.registry import kind_named
from copydesk.config import channel_variable
from copydesk.flows.publish import share
from copydesk.net.loopback import Response
from copydesk.util import clock
from support.git import git
from support.ledgers import LEDGER
from support.networks import (
    ARTICLES,
    BUILT_IN,
    EVERY_KIND,
    PLUGIN,
    THREADS,
    once_each,
    pushed_to,
    seen_on,
    serving_networks,
    write_texts,
)
from support.publishers import PROCESSES, Publisher
from support.social import states

pytestmark = pytest.mark.ci


@pytest.fixture
def networks(public):
    with serving_networks(public, EVERY_KIND) as served:
        yield served


def set_channels(blog, channels):
    settings = yaml.safe_load(blog.read("copydesk.yaml")) | {"channels": channels}
    blog.commit({"copydesk.yaml": yaml.safe_dump(settings)})


@pytest.mark.parametrize(("clones", "posts"), [(3, 1), pytest.param(6, 4, marks=pytest.mark.slow)])
def test_racing_clones_send_each_part_once_and_the_losers_wait_and_succeed(
    public, networks, monkeypatch, clones, posts
):
    slugs = [public.blog.draft(f"post-{number}") for number in range(posts)]
    for slug in slugs:
        write_texts(public.blog, networks, slug)
    public.blog.ok("approve", *slugs, "--yes")
    public.blog.git("push", "--no-verify")
    frozen, barrier = clock.now(), PROCESSES.Barrier(clones)
    for variable in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(variable, frozen.isoformat())
    racing = []

    def keep_the_winner_waiting(request):
        give_up = time.monotonic() + 30
        while time.monotonic() < give_up and not any(
            "Waiting for `" in one.log.read_text() for one in racing
        ):
            time.sleep(0.1)

    networks["slack"].meanwhile = keep_the_winner_waiting
    folders = [public.clone(f"clone-{number}") for number in range(clones)]
    racing += [Publisher(folder, frozen=frozen, barrier=barrier) for folder in folders]
    runs = [publisher.wait() for publisher in racing]

    assert [run.exit_code for run in runs] == [0] * clones, [run.output for run in runs]
    assert any("Waiting for `" in run.output for run in runs), "there was no race"
    for network in networks.values():
        assert sorted(network.seen()) == sorted(text for slug in slugs for text in network.expected(slug))
        assert len(network.writes()) == posts * len(network.steps)


def test_a_channel_that_hangs_or_fails_holds_no_other(public, networks, monkeypatch):
    """The hang lasts until the others have sent every part of both posts."""
    monkeypatch.setattr(share, "STRAGGLER_SECONDS", 0.5)
    broken = {"slack": "unknown", "devto": "waiting", "listmonk": "refused", "noticeboard": "unknown"}
    for slug in ("kelp", "tides"):
        pushed_to(public, networks, slug)
    networks["devto"].server.fail("me", 500)
    networks["listmonk"].server.fail("draft", 400, times=2)
    networks["noticeboard"].server.fail("post", 500, times=2)
    networks["slack"].server.fail("post", "drop", times=2)
    others, during_the_hang = [n for kind, n in networks.items() if kind not in broken], []

    def hang(request):
        give_up = time.monotonic() + 40
        while not during_the_hang and time.monotonic() < give_up:
            time.sleep(0.1)
            during_the_hang.extend([True] * all(len(n.seen()) == 2 * len(n.expected()) for n in others))
        during_the_hang.append(False)

    networks["slack"].meanwhile = hang
    result = public.blog.run("publish")

    assert during_the_hang[0] and result.exit_code == 1
    assert states(public.blog) == dict.fromkeys(networks, "sent") | broken


@pytest.mark.parametrize(
    ("method", "state"), [("send", "unknown"), ("connect", "waiting"), ("prepare", "waiting")]
)
def test_a_plug_in_that_never_returns_does_not_keep_the_run_alive(public, monkeypatch, method, state):
    with serving_networks(public, ["noticeboard"]) as networks:
        pushed_to(public, networks)
        over = threading.Event()
        monkeypatch.setattr(
            sys.modules["copydesk_noticeboard"].Noticeboard, method, lambda *_: over.wait(120)
        )
        monkeypatch.setattr("copydesk.channels.connection.LONGEST_CALL", 0.2)
        result = public.blog.run("publish")
        over.set()
        assert result.exit_code == 1 and "did not finish in time" in result.output
        assert states(public.blog) == {"noticeboard": state}


def test_a_withdrawal_stops_what_is_half_sent_and_it_resumes_from_the_recorded_parts(public):
    with serving_networks(public, (*THREADS, *ARTICLES)) as networks:
        blog = public.blog
        pushed_to(public, networks)
        editor, all_begun = public.clone("editor"), threading.Barrier(len(networks), timeout=50)
        withdrawn = threading.Event()
        for network in networks.values():

            def withdraw(request, network=network):
                if network.server.route(request)[0] in network.steps and not withdrawn.is_set():
                    if all_begun.wait() == 0:
                        assert editor.spawn("withdraw", "tides").wait() == 0
                        editor.git("push", "--no-verify")
                        withdrawn.set()
                    withdrawn.wait(50)

            network.meanwhile = withdraw
        assert blog.run("publish").exit_code == 1
        blog.run("publish")
        assert seen_on(networks) == {kind: ["On tides."] * (kind in THREADS) for kind in networks}

        blog.git("pull", "--quiet")
        blog.write({f"content/shares/{kind}/tides.txt": "New.\n---\nOther.\n---\nThird." for kind in THREADS})
        public.pushed()
        blog.ok("publish")
        assert seen_on(networks) == once_each(networks)


def test_a_draft_of_words_that_were_corrected_since_is_never_sent(public):
    with serving_networks(public, ["buttondown"]) as networks:
        blog, network = public.blog, networks["buttondown"]
        pushed_to(public, networks)
        network.server.fail(network.steps[-1], Response(403, b'{"detail": "Not now."}'))
        assert blog.run("publish").exit_code == 1 and seen_on(networks) == {"buttondown": []}

        public.pushed(body="Low water is at one, and not at noon.")
        held = blog.run("publish")
        assert "holds an earlier text" in held.output and seen_on(networks) == {"buttondown": []}
        blog.ok("reconcile", "tides", "--channel", "buttondown", "--posted", "https://letter.example/tides")
        assert blog.stage() == "published"


def test_a_lost_ledger_holds_every_channel(public, networks):
    blog = public.blog
    blog.configure(channels={name: {"kind": "paste", "account": "ada"} for name in ("x", "threads")})
    blog.write({f"content/shares/{name}/tides.txt": "Low water." for name in ("x", "threads")})
    pushed_to(public, networks)
    blog.run("publish")
    git(public.remote, "update-ref", "-d", LEDGER)

    fresh = public.clone("fresh")
    fresh.run("ledger", "init")
    result = fresh.run("publish")

    assert result.exit_code == 1 and "intent/post" not in result.output
    assert states(fresh) == dict.fromkeys([*networks, "x", "threads"], "unknown")
    fresh.ok("reconcile", "tides", "--channel", "x", "--not-posted")
    fresh.ok("reconcile", "tides", "--channel", "slack", "--posted", "yes")
    assert states(fresh)["threads"] == "unknown" and "x.com/intent/post" in fresh.run("publish").output
    assert seen_on(networks) == once_each(networks)
    assert all(len(network.writes()) == len(network.steps) for network in networks.values())


def test_a_renamed_channel_with_a_changed_handle_does_not_share_again(public, networks, monkeypatch):
    blog = public.blog
    pushed_to(public, networks)
    blog.ok("publish")

    # Where the service has no id for an account, as here for the plug-in, its name is its id.
    accounts = dict.fromkeys(networks, "grace") | {
        "bluesky": "grace.test",
        "mastodon": "you",
        "noticeboard": "ada",
    }
    networks["bluesky"].server.handle = accounts["bluesky"]
    renamed = {f"new-{kind}": network for kind, network in networks.items()}
    for name, network in renamed.items():
        network.server.username = "grace"
        for variable, value in network.variables(name).items():
            monkeypatch.setenv(variable, value)
    set_channels(blog, {f"new-{kind}": {"kind": kind, "account": accounts[kind]} for kind in networks})
    blog.write(
        {
            f"content/shares/{name}/tides.txt": "Other words."
            for name, n in renamed.items()
            if n.kind not in ARTICLES
        }
    )
    blog.ok("approve", "tides", "--yes", *(f"--channel={name}" for name in renamed))
    blog.git("push", "--no-verify")
    blog.ok("publish")

    assert states(blog).items() >= dict.fromkeys(renamed, "sent").items()
    assert all(len(network.writes()) == len(network.steps) for network in networks.values())


def test_a_changed_kind_sends_a_secret_to_no_other_service(public, networks, monkeypatch):
    """Each channel takes the kind of the next. Some have a stored secret, and some only a variable."""
    blog, kinds = public.blog, dict(zip(BUILT_IN, (*BUILT_IN[1:], BUILT_IN[0]), strict=True))
    for number, name in enumerate(kinds):
        address = networks[name].variables(name)[channel_variable(name, "URL")]
        monkeypatch.delenv(channel_variable(name, "URL"))
        if number % 2 or not networks[name].secret:
            monkeypatch.delenv(channel_variable(name, "TOKEN"))
            save_login(name, Login(name, address, networks[name].secret))
    for kind in kinds.values():
        # In place of the service's real address, which a changed kind would otherwise choose.
        monkeypatch.setattr(kind_named(kind), "default_server", networks[kind].url)
    set_channels(
        blog, {name: {"kind": kind, "account": networks[kind].account} for name, kind in kinds.items()}
    )
    pushed_to(public, {name: networks[kind] for name, kind in kinds.items()})

    result = blog.run("publish")

    assert result.exit_code == 1 and states(blog) == dict.fromkeys(kinds, "waiting")
    assert "stored for another service" in result.output and "which server it is for" in result.output
    assert [network.server.log for network in networks.values()] == [[]] * len(networks)


def test_no_role_or_build_sees_a_channels_variables(public, networks, tmp_path):
    blog, seen = public.blog, tmp_path / "seen"
    seen.mkdir()

    def spy(name, answer=""):
        return ["sh", "-c", f"cat >/dev/null; env >\"{seen}/{name}\"; echo '{answer}'"]

    passing = json.dumps({"verdict": "pass", "findings": []})
    blog.configure(roles={"checker": {"command": spy("role", passing)}}, check={"build": spy("build")})
    write_texts(blog, networks)
    blog.run("check", blog.draft())

    assert {file.name for file in seen.iterdir()} == {"role", "build"}
    for environment in (file.read_text() for file in seen.iterdir()):
        assert "PATH=" in environment
        assert not [name for kind, n in networks.items() for name in n.variables(kind) if name in environment]


def test_the_manual_shows_the_plug_in_that_is_tested_here():
    source = (PLUGIN / "copydesk_noticeboard.py").read_text()
    assert source in (Path(__file__).parents[3] / "docs/channels.md").read_text()
    assert len((source + (PLUGIN / "pyproject.toml").read_text()).splitlines()) < 60
