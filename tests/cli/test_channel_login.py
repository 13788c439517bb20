import json
import os
import sys

import httpx2
import pytest
import yaml
from click.testing import _NamedTextIOWrapper

from copydesk.channels.credentials import login_path, stored_login
from copydesk.channels.registry import kind_named
from copydesk.config.parse import parse_settings
from copydesk_cli import channel_login
from support.blog import run_in
from support.social import network, use_channels


@pytest.fixture
def unsigned(tmp_path):
    """Both stand-ins, with no variable set."""
    with network("bluesky", tmp_path) as bluesky, network("mastodon", tmp_path) as mastodon:
        for variable in ("BLUESKY_URL", "BLUESKY_TOKEN", "MASTODON_URL", "MASTODON_TOKEN"):
            del os.environ[f"COPYDESK_{variable}"]
        yield bluesky, mastodon


def printed_settings(result):
    return result.stdout.split("\n\n")[-2]


def test_a_piped_app_password_is_checked_then_stored_and_the_lines_to_add_are_printed(tmp_path, unsigned):
    bluesky, _ = unsigned
    login = ("login", "sky", "--kind", "bluesky", "--server", bluesky.url)
    assert "--account" in run_in(tmp_path, *login, stdin=bluesky.secret).output
    wrong = run_in(tmp_path, *login, "--account", "you.test", stdin="zzzz-zzzz-zzzz-zzzz")
    assert wrong.exit_code == 1 and "`copydesk login sky`" in wrong.output and not login_path("sky").exists()
    done = run_in(tmp_path, *login, "--account", "you.test", stdin=f"\ufeff{bluesky.secret}\r\n")
    assert f"Bluesky at {bluesky.url}" in done.output and bluesky.secret not in done.output
    settings = parse_settings(printed_settings(done).encode())
    assert (settings.version, settings.channels["sky"].kind, settings.channels["sky"].account) == (
        2,
        "bluesky",
        "you.test",
    )
    assert (stored_login("sky").secret, login_path("sky").stat().st_mode & 0o777) == (bluesky.secret, 0o600)


def test_mastodons_app_registers_itself_on_the_server_that_the_person_confirms(blog, unsigned, monkeypatch):
    _, mastodon = unsigned
    blog.configure(channels={"mastodon": {"account": mastodon.account}})
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda stream: stream is sys.stdin)
    codes = []
    monkeypatch.setattr(
        "copydesk_cli.commands.login._open_browser", lambda url: codes.append(httpx2.get(url).text)
    )
    monkeypatch.setattr(channel_login, "_ask_secret", lambda what: codes.pop())
    done = blog.run("login", "mastodon", stdin=f"{mastodon.url}\n")
    assert "[https://mastodon.test]" in done.output and f"Signed in as {mastodon.account}" in done.output
    assert stored_login("mastodon").server == mastodon.url
    assert yaml.safe_load(printed_settings(done))["version"] == 2


def test_with_no_terminal_the_settings_choose_neither_the_server_nor_the_service(blog, unsigned, monkeypatch):
    _, mastodon = unsigned
    monkeypatch.setattr(kind_named("devto"), "default_server", mastodon.url)
    host = mastodon.url.removeprefix("http://")
    blog.configure(
        channels={
            "toots": {"kind": "mastodon", "account": f"ada@{host}"},
            "letter": {"kind": "devto", "account": "ada"},
        }
    )
    for name in ("toots", "letter"):
        refused = blog.run("login", name, "--token", stdin=mastodon.secret)
        assert refused.exit_code == 2 and "--server" in refused.output
    assert not mastodon.log
    other = blog.run("login", "toots", "--token", "--server", mastodon.url, stdin=mastodon.secret)
    assert f"belongs to {mastodon.account}" in other.output and not login_path("toots").exists()


def test_a_secret_that_is_given_as_an_argument_is_never_repeated(tmp_path):
    for secret in ("abcd-efgh-ijkl-mnop", "a3f9c2e17b6d4058aa41e0c97d2b6f83", "Zk3v9Qx7/Lw0x"):
        for arguments in (
            [secret],
            ["bluesky", secret],
            [secret, "--kind", "bluesky"],
            ["slack", "--server", secret],
        ):
            refused = run_in(tmp_path, "login", *arguments)
            assert refused.exit_code == 2 and "history" in refused.output
            assert secret.lower() not in refused.output.lower()


def test_a_webhook_takes_its_address_and_its_secret_as_two_lines(tmp_path, unsigned):
    address = f"{unsigned[0].url}/hooks/Zk3v9Qx7"
    done = run_in(tmp_path, "login", "hook", "--kind", "webhook", stdin=f"{address}\nsigning-words\n")
    assert done.exit_code == 0 and "Zk3v9Qx7" not in done.output
    assert (stored_login("hook").server, stored_login("hook").secret) == (address, "signing-words")
    assert parse_settings(printed_settings(done).encode()).channels["hook"].account == "hook"


def test_doctor_examines_each_channel_apart_and_posts_nothing(public, tmp_path):
    with network("bluesky", tmp_path) as bluesky, network("mastodon", tmp_path) as mastodon:
        use_channels(public, bluesky="else.test", mastodon=mastodon.account, paste="ada", nonesuch="ada")
        public.blog.configure(version=1)
        mastodon.limit = 300
        checks = json.loads(public.blog.run("doctor", "--json").stdout)["checks"]
    found = {(check["topic"], check["state"]): check for check in checks}
    assert "could not sign in" in found["bluesky", "problem"]["said"]
    assert mastodon.account in found["mastodon", "ok"]["said"]
    assert "limit: 300" in found["mastodon", "warning"]["fix"]
    assert "version: 2" in found["channels", "warning"]["fix"]
    assert {("paste", "ok"), ("nonesuch", "problem")} <= found.keys()
    assert not bluesky.requests("post") and not mastodon.requests("post")
