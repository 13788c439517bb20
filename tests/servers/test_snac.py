"""Against a real server with Mastodon's API, which ignores `Idempotency-Key`."""

import json
import subprocess
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest

from copydesk.channels.credentials import stored_login
from support import servers
from support.social import push_texts, states, use_channels

pytestmark = pytest.mark.ci


def sign_in(blog, snac, server):
    """As a person does: open the address that is shown, give the password there, and paste the code."""
    with blog.spawn("login", "mastodon", "--server", server, stdin=subprocess.PIPE) as login:
        address = next(line.strip() for line in login.stdout if "/oauth/authorize" in line)
        assert "x-snac-login" in httpx2.get(address).text
        asked = parse_qs(urlsplit(address).query)
        form = {
            "login": snac.user,
            "passwd": snac.password,
            "redir": asked["redirect_uri"],
            "cid": asked["client_id"],
        }
        login.stdin.write(httpx2.post(f"{snac.url}/oauth/x-snac-login", data=form).text)
        login.stdin.close()
        said = login.stdout.read()
    assert login.returncode == 0 and f"account: {snac.account}" in said, said
    # snac hangs up after each answer, and a request on the old connection could race with that.
    return httpx2.Client(
        limits=httpx2.Limits(max_keepalive_connections=0),
        base_url=f"{snac.url}/api/v1",
        headers={"Authorization": f"Bearer {stored_login('mastodon').secret}"},
    )


def test_a_stored_status_settles_itself_and_one_that_is_not_found_stays_unknown(
    public, tmp_path, monkeypatch
):
    blog = public.blog
    with servers.snac(tmp_path) as snac, servers.faulty_proxy(snac.url, monkeypatch) as proxy:
        api = sign_in(blog, snac, proxy.url)
        use_channels(public, mastodon=snac.account)
        checks = json.loads(blog.run("doctor", "--json").stdout)["checks"]
        assert [check["state"] for check in checks if check["topic"] == "mastodon"] == ["ok"]

        def statuses():
            listed = api.get(
                f"accounts/{api.get('accounts/verify_credentials').json()['id']}/statuses"
            ).json()
            return [(status["text"].split()[0], status) for status in listed]

        stored = [f"stored-{error}" for error in servers.ERRORS]
        proxy.faults = {word: (word.partition("-")[2], "before") for word in stored}
        proxy.faults |= {"lost": ("drop", "never"), "held-up": ("502", "late")}
        push_texts(
            public, "stored", mastodon="\n---\n".join(f"{word} *with* <marks> & #tags" for word in stored)
        )
        push_texts(public, "lost", mastodon="lost\n---\nafter-lost {url}")
        push_texts(public, "held-up", mastodon="before-held-up\n---\nheld-up\n---\nafter-held-up")
        api.post("statuses", json={"status": "lost"})  # the same words, from before the attempt

        assert blog.run("publish").exit_code == 1 and not proxy.faults
        assert [states(blog, slug)["mastodon"] for slug in ("stored", "lost", "held-up")] == [
            "sent",
            "unknown",
            "unknown",
        ]
        assert proxy.deliver_late() == [200]
        assert blog.run("publish").exit_code == 1
        assert [states(blog, slug)["mastodon"] for slug in ("lost", "held-up")] == ["unknown", "sent"]

        once = sorted([*stored, "lost", "before-held-up", "held-up", "after-held-up"])
        assert sorted(proxy.sent) == sorted(word for word, _ in statuses()) == once
        found = dict(statuses())
        assert [found[word]["in_reply_to_id"] for word in stored] == [
            None,
            *(found[word]["id"] for word in stored[:-1]),
        ]
        assert [image["description"] for image in found[stored[0]]["media_attachments"]] == ["About stored"]

        blog.ok("reconcile", "lost", "--channel", "mastodon", "--posted", found["lost"]["url"])
        blog.ok("publish")
        assert dict(statuses())["after-lost"]["in_reply_to_id"] == found["lost"]["id"]
