import gzip
import socket
import threading
from contextlib import suppress

import pytest

from copydesk.ideas import web
from copydesk.ideas.web import Unavailable, Web
from copydesk.net import guard
from copydesk.net.loopback import Response
from copydesk.util import limits
from support.feeds import served


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_private_address_gets_no_request(site, host):
    url = site.put("/page", b"inside").replace("127.0.0.1", host)
    with pytest.raises(Unavailable, match=r"research\.allow_private"):
        Web(allow_private=False).get(url)
    assert site.requests == []
    assert Web(allow_private=True).get(url).body == b"inside"


def test_a_redirect_to_a_private_address_gets_no_request(site, monkeypatch):
    # Loopback passes for public until the first server has been asked.
    monkeypatch.setattr(guard, "is_public", lambda ip: not site.requests)
    with served() as inner:
        url = site.put("/out", Response(302, headers={"Location": inner.put("/in", b"inside")}))
        with pytest.raises(Unavailable, match="private address"):
            Web(allow_private=False).get(url)
    assert (site.paths, inner.paths) == (["/out"], [])


def test_a_name_that_passes_and_then_connects_to_a_private_address(site, monkeypatch):
    verdicts = iter([True, False])
    monkeypatch.setattr(guard, "is_public", lambda ip: next(verdicts))
    with pytest.raises(Unavailable, match="private address"):
        Web(allow_private=False).get(site.put("/page", b"inside"))
    assert site.requests == []


def test_a_proxy_is_no_way_round_the_guard(site, monkeypatch):
    monkeypatch.setattr(guard, "is_public", lambda ip: True)
    # Another spelling of 127.0.0.1, which is itself never sent to a proxy.
    url = site.put("/page", b"direct").replace("127.0.0.1", "127.1")
    with served() as proxy:
        proxy.put(url, b"by proxy")
        monkeypatch.setenv("http_proxy", proxy.url)
        assert Web(allow_private=False).get(url).body == b"direct"
        assert Web(allow_private=True).get(url).body == b"by proxy"


def test_redirects_that_never_end_or_leave_the_web(site, tmp_path):
    for target, cause in [
        ("/a", "redirects more than"),
        (f"file://{tmp_path}", "web address|cannot be fetched"),
    ]:
        with pytest.raises(Unavailable, match=cause):
            Web(allow_private=True).get(site.put("/a", Response(302, headers={"Location": target})))


def test_the_size_limit_counts_unpacked_bytes(site, monkeypatch):
    monkeypatch.setattr(limits, "FEED_BYTES", limits.MB)
    packed = Response(200, gzip.compress(bytes(3 * limits.MB)), {"Content-Encoding": "gzip"})
    with pytest.raises(Unavailable, match="limit of 1 MB"):
        Web(allow_private=True).get(site.put("/big", packed))


def test_a_server_that_drips_its_answer_meets_the_deadline(monkeypatch):
    monkeypatch.setattr(web, "SECONDS", 0.2)
    done = threading.Event()

    def drip(server):
        with suppress(OSError), server.accept()[0] as line:
            line.sendall(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not done.wait(0.02):
                line.sendall(b"a")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, args=(server,), daemon=True).start()
        with pytest.raises(Unavailable, match=r"within 0\.2 seconds"):
            Web(allow_private=True).get(f"http://127.0.0.1:{server.getsockname()[1]}/")
        done.set()
