import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

import pytest

from copydesk.channels.linkedin.api import Client
from copydesk.channels.linkedin.calls import comment_call, share_call
from copydesk.channels.linkedin.standin.answers import Refusal
from copydesk.net.loopback import Response
from support.linkedin import MEMBER, SECRET, VERSION, running

SHARE = share_call(MEMBER, VERSION, "Low water at noon.", None, "")
ROWS = [
    *[(status, "refused") for status in (400, 401, 403, 404, 405, 411, 413, 415, 422, 426, 429)],
    *[(status, "unknown") for status in (301, 302, 307, 408, 409, 418, 500, 502, 503, 504)],
    (Response(307, headers={"Location": "/rest/posts"}), "unknown"),
    (Response(429, b"<h1>Slow down</h1>"), "unknown"),
    (Response(403, b'{"message": "Blocked by policy"}'), "unknown"),
    (Refusal(422, "Content is a duplicate").response, "unknown"),
    ("drop", "unknown"),
    ("hang", "unknown"),
    ("no-id", "confirmed"),
]


@pytest.fixture
def site(tmp_path):
    with running(tmp_path) as standin:
        yield standin


def call_for(endpoint, site):
    if endpoint == "share":
        return SHARE
    return comment_call(MEMBER, VERSION, site.client.send(SHARE, 5).id, "https://blog.example/a_(b)/")


@pytest.mark.parametrize("endpoint", ["share", "comment"])
@pytest.mark.parametrize(("fault", "verdict"), ROWS)
def test_each_fault_gets_its_verdict_from_one_request(site, endpoint, fault, verdict):
    call = call_for(endpoint, site)
    site.fail(endpoint, fault)
    before = len(site.log)
    reply = site.client.send(call, 0.7 if fault == "hang" else 5)
    assert (reply.verdict, reply.id, reply.retry_after) == (verdict, None, None)
    assert len(site.log) == before + 1


def test_a_share_and_its_comment_are_confirmed_with_their_ids(site):
    reply = site.client.send(call_for("comment", site), 5)
    [share] = site.shares()
    [comment] = share.comments
    assert (reply.verdict, reply.id) == ("confirmed", f"urn:li:comment:({share.activity},{comment.id})")
    assert comment.text == "https://blog.example/a_(b)/"


@pytest.mark.parametrize("call", [SHARE, comment_call(MEMBER, VERSION, "urn:li:share:1", "Hi")])
def test_a_failure_to_connect_or_of_tls_posts_nothing(site, call):
    assert replace(site.client, url=site.url.replace("http", "https")).send(call, 0.5).verdict == "refused"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        client = replace(site.client, url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert client.send(call, 0.5).verdict == "refused"


def test_a_duplicate_names_a_candidate(site):
    first, second = site.client.send(SHARE, 5), site.client.send(SHARE, 5)
    assert (first.verdict, second.verdict, second.id) == ("confirmed", "unknown", first.id)


def test_a_comment_that_comes_too_soon_is_worth_another_attempt(site):
    site.change(comment_delay=60)
    reply = site.client.send(call_for("comment", site), 5)
    assert (reply.verdict, reply.retry_after) == ("refused", 1)


def test_refusals_name_their_fix(site):
    site.change(retired_versions=(VERSION,))
    assert "linkedin.version" in site.client.send(SHARE, 5).fix
    site.change(token_state="expired")
    assert "copydesk login" in site.client.send(SHARE, 5).fix


@pytest.mark.parametrize(
    ("start", "verdict"),
    [
        (b"HTTP/1.1 201 Created\r\nX-Slow: ", "unknown"),
        (b"HTTP/1.1 201 Created\r\nx-restli-id: urn:li:share:7\r\nContent-Length: 9999\r\n\r\n", "confirmed"),
    ],
)
def test_a_trickling_server_is_cut_off(start, verdict):
    cut = threading.Event()

    def trickle(server):
        with server.accept()[0] as peer:
            peer.recv(65536)
            peer.sendall(start)
            with suppress(OSError):
                for _ in range(500):
                    time.sleep(0.02)
                    peer.sendall(b"x")
                return
            cut.set()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=trickle, args=(server,), daemon=True).start()
        client = Client(f"http://127.0.0.1:{server.getsockname()[1]}", SECRET, MEMBER, VERSION)
        assert client.send(SHARE, 0.7).verdict == verdict
        assert cut.wait(5)


@pytest.mark.parametrize("token", [SECRET, SECRET + '/+"\\=', SECRET + "\nX: y", SECRET + "é"])
def test_an_echoed_token_is_never_shown(site, token):
    site.fail("share", Refusal(401, f"Bad {token} {quote(token)} {token[:20]}...\x1b[2J").response)
    client = replace(site.client, token=token)
    reply = client.send(SHARE, 5)
    assert reply.verdict == "refused"
    assert SECRET[:12] not in repr((reply, client))
    assert "\x1b" not in reply.detail


def test_loopback_ignores_a_proxy(site, tmp_path, monkeypatch):
    with running(tmp_path / "proxy") as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert site.client.send(SHARE, 5).verdict == "confirmed"
        assert proxy.log == []
