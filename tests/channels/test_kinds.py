"""What the article, chat, webhook and paste kinds send, and what they make of their answers."""

from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest
from slack_sdk.webhook import WebhookClient

from copydesk.channels import Content
from copydesk.channels.connection import connect
from copydesk.channels.registry import make_channel
from copydesk.config import ChannelSettings
from copydesk.errors import BadInput, Held
from copydesk.net import loopback
from copydesk.net.loopback import Response
from support.blog import Host, Public, post_text
from support.existing import HUGO, build, live_site
from support.git import git
from support.ledgers import LEDGER
from support.linkedin import picture
from support.networks import ARTICLES, MESSAGES, Network, serving_networks
from support.social import delivery, states

PAGE = "https://sea.example/posts/tides/"
POST = Content("Tides", PAGE, text="Low water.", article="Low water.\n", article_html="<p>Low water.</p>")
LOUD = "@everyone @here <!channel> <@U024BE7LH> <@80351110224678912> & <b> {url}"


@pytest.fixture
def signed_in(tmp_path, monkeypatch):
    @contextmanager
    def sign_in(kind, account="ada"):
        network = Network(kind, tmp_path)
        with loopback.serving(network) as network.url:
            for variable, value in network.variables(kind).items():
                monkeypatch.setenv(variable, value)
            yield network, lambda: connect(kind, ChannelSettings(kind, account)).channel

    return sign_in


def test_one_publish_reaches_each_service_as_it_expects_and_no_secret_address_is_kept(public):
    with serving_networks(public, (*ARTICLES, *MESSAGES)) as networks:
        blog, page = public.blog, f"{public.host.url}/posts/tides/"
        blog.write({f"content/shares/{kind}/tides.txt": LOUD for kind in MESSAGES})
        tags = "[C++, 'C#', Sea level, sealevel, " + "x" * 31 + ", été, sixth]"
        public.pushed(title='"Tides {{ 1 }}"', tags=tags, body="Low water. ![A chart](tides.png)")
        networks["devto"].server.fail("publish", 429)
        networks["discord"].server.fail("post", 429)
        networks["slack"].server.fail("post", "drop", stored=True)
        networks["webhook"].server.fail("post", 500, stored=True)
        runs = [blog.run("--verbose", "publish"), blog.run("reconcile", "tides")]

        assert states(blog) == dict.fromkeys(networks, "sent") | {"slack": "unknown", "webhook": "unknown"}
        got = {kind: network.server.delivered for kind, network in networks.items()}
        (article,), (email,), (campaign,), (slack,), (discord,), (event,) = got.values()
        assert (article["canonical_url"], article["main_image"]) == (page, f"{page}tides.png")
        assert article["body_markdown"] == f"Low water. ![A chart]({page}tides.png)\n"
        assert (article["title"], article["tags"]) == ("Tides {{ 1 }}", ["cpp", "csharp", "sealevel", "été"])
        for mail in (email, campaign):
            assert mail["subject"] == "Tides {\u2060{ 1 }}" and f'href="{page}"' in mail["body"]
            assert mail["body"].count(f'src="{page}tides.png"') == 1
        assert (email["canonical_url"], campaign["lists"]) == (page, [2])
        assert slack == discord == {"text": LOUD.format(url=page), "pings": []}
        assert (event["url"], event["cover"], event["text"]) == (page, f"{page}tides.png", slack["text"])
        links = {share["channel"]: share["url"] for share in blog.status()["shares"]}
        assert links["devto"] == "https://dev.test/ada/900"
        assert links["discord"] == "https://discord.com/channels/1990/1997/5001"

        assert "or the word yes" in runs[1].output
        for kind in ("slack", "webhook"):
            settle = ("reconcile", "tides", "--channel", kind, "--posted")
            runs.append(blog.run(*settle, networks[kind].url + networks[kind].server.path))
            assert runs[-1].exit_code == 2 and "--posted yes" in runs[-1].output
            blog.ok(*settle, "yes")
        assert blog.stage() == "published"

        ledger = git(public.remote, "log", "--patch", LEDGER)
        assert event["nonce"] in ledger
        kept = ledger + "".join(run.output for run in runs)
        paths = [networks[kind].server.path.strip("/").rpartition("/")[2] for kind in MESSAGES]
        for secret in (*paths, *filter(None, (network.secret for network in networks.values()))):
            assert secret not in kept


@pytest.mark.parametrize("kind", ARTICLES)
def test_a_draft_is_found_again_and_what_has_gone_out_is_never_sent_again(signed_in, kind):
    with signed_in(kind) as (network, new_run):
        server, channel = network.server, new_run()
        other = channel.prepare(replace(POST, article="A draft that a person made."))[0]
        assert channel.send(delivery(other)).verdict == "confirmed"
        draft, release = channel.prepare(POST)
        assert channel.look_up(delivery(draft)) is None and channel.can_repeat(delivery(draft))

        server.fail("draft", "drop", stored=True)
        assert channel.send(delivery(draft)).verdict == "unknown"
        channel = new_run()
        server.fail("find", 500)
        with pytest.raises(Held):
            channel.look_up(delivery(draft))
        assert not channel.can_repeat(delivery(draft))
        found = channel.look_up(delivery(draft))
        assert (found.id, found.url, server.delivered) == (str(server.items[1]["id"]), None, [])

        assert channel.look_up(delivery(release, found)) is None
        server.fail("publish", 502, stored=True)
        assert channel.send(delivery(release, found)).verdict == "unknown"
        server.items[1]["status"] = "paused"  # by a person, half-way
        assert channel.look_up(delivery(release, found)).url
        # As after a wrong `--not-posted`.
        assert new_run().send(delivery(release, found)).verdict == "confirmed"
        assert server.delivered == [server.items[1]] and len(server.requests("publish")) == 1


@pytest.mark.parametrize("kind", ARTICLES)
def test_a_key_of_another_account_is_held_and_a_long_title_is_a_problem(signed_in, kind):
    with signed_in(kind, account="grace") as (_, new_run), pytest.raises(Held, match="grace"):
        new_run()
    channel = make_channel(kind, ChannelSettings(kind, "ada"))
    longest = "é" * channel.title_limit
    assert [len(channel.problems(replace(POST, title=title))) for title in (longest, f"{longest}!")] == [0, 1]


@pytest.mark.parametrize("kind", MESSAGES)
def test_only_the_services_own_refusal_proves_that_a_message_did_not_arrive(signed_in, kind):
    with signed_in(kind) as (network, new_run):
        channel, login_page = new_run(), Response(200, b"<h1>Sign in to the Wi-Fi</h1>")
        verdicts = {404: "refused", 429: "refused", 500: "unknown", 502: "unknown", "drop": "unknown"}
        for fault, verdict in [*verdicts.items(), *([] if kind == "webhook" else [(login_page, "unknown")])]:
            network.server.fail("post", fault)
            reply = channel.send(delivery(*channel.prepare(POST)))
            assert (reply.verdict, reply.retry_after is not None) == (verdict, fault == 429), fault
        assert channel.read_link("Yes").url is None
        with pytest.raises(BadInput):
            channel.read_link("https://hooks.slack.com/services/T0/B0/x")


def test_the_stand_in_for_slack_serves_its_makers_client_and_would_see_a_ping(signed_in):
    with signed_in("slack") as (network, _):
        answer = WebhookClient(network.url + network.server.path).send(text="<!here> &lt;", unfurl_links=True)
        assert (answer.status_code, answer.body) == (200, "ok")
        assert network.server.delivered == [{"text": "<!here> <", "pings": ["<!here>"]}]


def test_a_webhook_signed_with_another_secret_is_refused(signed_in, monkeypatch):
    with signed_in("webhook") as (network, new_run):
        monkeypatch.setenv("COPYDESK_WEBHOOK_TOKEN", "another secret")
        channel = new_run()
        assert channel.send(delivery(*channel.prepare(POST))).verdict == "refused" and not network.seen()


def paste(name, **options):
    return make_channel(name, ChannelSettings("paste", "ada", options=options))


def test_paste_counts_and_fills_in_as_each_network_does():
    post, link = replace(POST, text="Tides & 100% #sea {url}"), "https://sea.example/" + "a" * 50
    filled = {name: urlsplit(paste(name).paste_link(post)) for name in ("x", "threads", "hn")}
    assert {url.netloc: parse_qs(url.query) for url in filled.values()} == {
        "x.com": {"text": [f"Tides & 100% #sea {PAGE}"]},
        "www.threads.com": {"text": [f"Tides & 100% #sea {PAGE}"]},
        "news.ycombinator.com": {"u": [PAGE], "t": ["Tides & 100% #sea"]},
    }
    assert [paste("x").length(text) for text in (f"é {link}.", "満潮", "👩‍👩‍👧🇳🇴❤️")] == [26, 4, 6]
    assert [paste(name).limit for name in ("x", "threads", "hacker-news", "forum")] == [280, 500, 80, None]
    assert paste("x", limit=25_000).limit == 25_000 and paste("forum").paste_link(post) is None
    assert (
        paste("twitter").offline_id()
        == paste("bird", network="X").offline_id()
        != paste("threads").offline_id()
    )


@pytest.mark.ci
def test_two_paste_channels_with_one_account_are_two_shares(public):
    blog = public.blog
    channels = {name: {"kind": "paste", "account": "ada"} for name in ("x", "threads")}
    blog.configure(linkedin={"mode": "off"}, channels=channels)
    blog.write({f"content/shares/{name}/tides.txt": "Low water." for name in channels})
    public.pushed()

    output = blog.run("publish").output
    assert "https://x.com/intent/post?text=Low%20water." in output and "threads.com/intent/post" in output
    blog.ok("reconcile", "tides", "--channel", "x", "--posted", "https://x.com/ada/status/1")
    assert states(blog) == {"x": "sent", "threads": "offered"}


@pytest.mark.ci
def test_on_a_hugo_site_an_article_has_the_addresses_that_hugo_gave(tmp_path):
    hook = (
        '{{ with (.Page.Resources.Get .Destination).Resize "20x" }}<img src="{{ .RelPermalink }}">{{ end }}'
    )
    body = "Low water is at noon. ![A chart](chart.png) See [kelp](../kelp.md) and [the data](/data.csv)."
    host, files = Host(tmp_path / "www"), HUGO | {"layouts/_default/_markup/render-image.html": hook}
    with loopback.serving(host) as host.url:
        blog = live_site(tmp_path, files, host.url)
        blog.ok("init")
        blog.ok("ledger", "init")
        blog.configure(site={"verify_timeout": 0})
        public = Public(blog, tmp_path / "remote.git", host, None)
        with serving_networks(public, ["devto"]) as networks:
            files = {"index.md": post_text(body=body, date="2026-01-02"), "chart.png": picture()}
            blog.write({f"content/posts/tides/{name}": data for name, data in files.items()})
            blog.commit({"static/data.csv": "1,2\n"})
            blog.ok("approve", "tides", "--yes")
            blog.git("push", "--no-verify")
            build(tmp_path, ["hugo"], host.folder)
            blog.ok("publish")

        (resized,) = public.host.folder.rglob("chart_hu*.png")
        image = f"{public.host.url}/{resized.relative_to(public.host.folder)}"
        assert networks["devto"].server.delivered[0]["body_markdown"] == (
            f"Low water is at noon. ![A chart]({image}) See [kelp]({public.host.url}/2021/kelp/)"
            f" and [the data]({public.host.url}/data.csv).\n"
        )
