import json
import socket
import threading

import pytest

from copydesk.checks.rules.external_links import outside_links
from copydesk.config import Settings
from copydesk.net import client, guard, loopback
from copydesk.posts.post import read_post
from copydesk.repo.git import open_repo
from copydesk.repo.worktree import Worktree


def test_a_send_carries_json_or_files_once_and_follows_no_redirect():
    asked = []

    def app(request):
        asked.append(request)
        return loopback.Response(307, headers={"Location": "/elsewhere"})

    with loopback.serving(app) as url:
        assert client.send("POST", url, {}, json={"text": "é"}).status == 307
        client.send("POST", url, {}, data={"alt": "A tide"}, files={"file": ("a.png", b"pixels")})
    as_json, multipart = asked
    assert json.loads(as_json.body) == {"text": "é"}
    assert multipart.headers.get_content_type() == "multipart/form-data"
    assert b"A tide" in multipart.body and b"pixels" in multipart.body


def test_a_send_that_meets_its_deadline_while_connecting_never_leaves(monkeypatch):
    connect, late = socket.create_connection, threading.Event()
    monkeypatch.setattr(socket, "create_connection", lambda *a, **k: late.wait(30) and connect(*a, **k))
    with socket.create_server(("127.0.0.1", 0)) as server:
        answer = client.send("POST", f"http://127.0.0.1:{server.getsockname()[1]}/", {}, seconds=0.1)
        assert (answer.sent, answer.kind) == (False, "TimeoutError")
        late.set()
        server.settimeout(30)
        with server.accept()[0] as connection:
            assert connection.recv(1) == b""


def test_a_session_that_keeps_alive_connects_once(monkeypatch):
    connect, made = socket.create_connection, []
    monkeypatch.setattr(socket, "create_connection", lambda *a, **k: made.append(a) or connect(*a, **k))
    session = client.Session({}, redirects=1, keep_alive=True)
    with loopback.serving(lambda _: loopback.Response(200, b"page")) as url:
        assert [session.get(url, 30, 100).body for _ in range(3)] == [b"page"] * 3
        session.close()
    assert len(made) == 1


@pytest.fixture
def check_links(blog):
    def check(*urls):
        path = "content/posts/links.md"
        (blog.root / path).parent.mkdir(parents=True, exist_ok=True)
        (blog.root / path).write_text("\n".join(f"[A]({url})" for url in urls))
        files = Worktree(open_repo(blog.root))
        return [
            found.message for found in outside_links(files, Settings(), read_post(files, Settings(), path))
        ]

    return check


def test_the_link_check_refuses_private_addresses_in_any_form(check_links, monkeypatch):
    addresses = ["224.0.0.1", "ff0e::1", "fec0::1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"]
    resolved = {f"host{number}.example": ip for number, ip in enumerate(addresses)}
    connected = []

    def connect(address, *args, **options):
        connected.append(address)
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *a, **k: [(0, 0, 0, "", (resolved[host], 80))])
    monkeypatch.setattr(socket, "create_connection", connect)
    said = check_links(*(f"http://{host}/" for host in resolved))
    assert ["private network" in message for message in said] == [True] * len(addresses)
    assert connected == []


def test_the_link_check_judges_the_socket_and_uses_no_proxy(check_links, monkeypatch):
    asked = []
    with (
        loopback.serving(lambda _: asked.append("site") or loopback.Response(200)) as url,
        loopback.serving(lambda _: asked.append("proxy") or loopback.Response(200)) as proxy,
    ):
        monkeypatch.setenv("http_proxy", proxy)
        # The name passes for public, and the connection then ends at a private address.
        verdicts = iter([True, False])
        monkeypatch.setattr(guard, "is_public", lambda ip: next(verdicts, True))
        assert "private network" in check_links(url)[0] and asked == []
        assert check_links(url.replace("127.0.0.1", "127.1")) == [] and asked == ["site"]
