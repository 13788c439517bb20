import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from itertools import combinations
from urllib.parse import quote

import pytest

from copydesk import Stage
from copydesk.desk import board
from copydesk.desk.render import direction
from copydesk.desk.route_diagram import diagrams_for
from copydesk.desk.share_fold import fold
from copydesk.flows.routes import route
from copydesk.net.loopback import Response, serving
from support.blog import post_text
from support.linkedin import picture
from support.models import scripted, status, verdict
from support.review import BUTTON, COVER, POST, SHARE, Served


def linked(page):
    return re.findall('<h3><a href="/posts/(.*?)"', page)


def test_serve_prints_its_address_and_stops_on_ctrl_c(desk):
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with desk.blog.spawn("serve", "--port", "0", preexec_fn=interruptible) as process:
        try:
            url = re.fullmatch(r"Desk  (http://127\.0\.0\.1:\d+)/\n", process.stdout.readline())[1]
            assert "About tides" in Served(desk.blog, url).page("/")
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 0 and "Traceback" not in process.stdout.read()


def test_a_port_that_is_taken_is_said_so(desk):
    with serving(lambda _: Response(200)) as taken:
        result = desk.blog.run("serve", "--port", taken.rpartition(":")[2])
    assert result.exit_code == 1 and "--port" in result.output


def groups(page):
    found = re.findall(r'class="group \S+" id="(\S+)">(.*?)</section>', page, re.DOTALL)
    return [(name, linked(group)) for name, group in found]


def test_the_board_reads_afresh_and_begins_with_her_work(desk):
    blog = desk.blog
    assert linked(desk.page("/")) == ["tides"]
    blog.ok("approve", blog.draft("kelp"), blog.draft("old", date="2001-01-01"), "--yes")
    blog.ok("check", blog.draft("sea/gulls", title="جَدْوَل Marée"))
    blog.draft("old", body="Edited.", date="2001-01-01")
    blog.write({"content/briefs/kilns.md": "# Lime\n", "content/posts/broken.md": "---\na: [\n---\n"})
    page = desk.page("/")
    assert groups(page) == [
        ("blocking", ["old"]),
        ("to-read", ["sea/gulls"]),
        ("failing", ["broken"]),
        ("outgoing", ["kelp"]),
        ("drafts", ["kilns", "tides"]),
    ]
    assert page.count("See what fails") == 1 and "advance broken" not in page
    assert "3 posts wait for you" in page and "do=approve" not in page
    assert all("Next: " in card or 'class="button"' in card for card in page.split('class="about"')[1:])
    for words, slug in {"lime": "kilns", "جدول maree": "sea/gulls", "جُدول": "sea/gulls"}.items():
        assert linked(desk.page(f"/?q={quote(words)}")) == [slug]


def test_a_long_board_is_paged_and_searched(desk):
    desk.blog.write(
        {f"content/posts/p{n}.md": post_text(f"Year {n}", date=f"{n}-01-01") for n in range(1930, 2000)}
    )
    assert len(linked(desk.page("/"))) == board.IN_A_GROUP
    pages = [linked(desk.page(f"/?stage=drafted&page={number}")) for number in ("x", 99)]
    assert pages[0] + pages[1] == ["tides", *(f"p{n}" for n in reversed(range(1930, 2000)))]
    assert linked(desk.page("/?q=1955+YEAR")) == ["p1955"]


def test_requests_read_the_workspace_one_at_a_time(desk, monkeypatch):
    reading, counts = [], []

    def slow_board(*_):
        reading.append(None)
        time.sleep(0.02)
        counts.append(len(reading))
        reading.pop()
        return "The board"

    monkeypatch.setattr("copydesk.desk.app.board", slow_board)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(desk.page, ["/"] * 4))
    assert counts == [1] * 4


def test_a_posts_page_shows_its_change_findings_share_revisions_and_place(desk):
    desk.blog.ok("approve", "tides", "--yes")
    old_cover, new_cover = (desk.blog.root / COVER).read_bytes(), picture(colour="red")
    desk.blog.draft(body="Low water is at one. Bring boots.\n\nTODO: the map.")
    desk.blog.write({COVER: new_cover, SHARE: "One.\nTwo.\nThree.\nFour.\n"})
    page = desk.page()
    assert "<del>noon</del> <ins>one</ins>" in page
    assert re.search(r'id="L8" data-number="8"><mark class="error">TODO</mark>: the map', page)
    assert '<a href="#L8">Line 8</a> · placeholder' in page
    assert 'Three.<span class="below">\nFour.</span>' in page and "Revision 1</strong>" in page
    assert re.search(r'here">\s*<rect[^>]*>\s*<text[^>]*>rules<', page)
    assert BUTTON not in page and "copydesk approve tides --waive placeholder" in page
    assert [desk.ask(unescape(src)).body for src in re.findall('<img src="(.*?)" alt="The image', page)] == [
        old_cover,
        new_cover,
    ]
    assert "Low water is at one." in desk.page(desk.preview())


def test_looking_asks_no_model_and_the_button_obeys_it(desk):
    with scripted() as server:
        desk.blog.ok("check", "tides")
        desk.blog.commit({"copydesk.yaml": server.roles_yaml("checker")})
        form, head = desk.form(), desk.blog.git("rev-parse", "HEAD")
        assert "must first pass the rules, the checker" in desk.page() and server.requests == []
        server.queue("checker", verdict(("at noon", "The table says one.")), status(400))
        for reason in ("The table says one.", "scripted failure"):
            refusal = desk.ask("/posts/tides", form=form)
            assert refusal.status == 409 and reason in refusal.text

        def edits_meanwhile(_):
            desk.blog.draft(body="Unread words.")
            return verdict()

        server.queue("checker", edits_meanwhile)
        assert desk.ask("/posts/tides", form=form).status == 409
    assert desk.blog.git("rev-parse", "HEAD") == head


@pytest.mark.parametrize(
    "change",
    [
        {POST: post_text(cover="tides.png")},
        {SHARE: "Other words.\n"},
        {SHARE: None},
        {COVER: picture(colour="red")},
        {"copydesk.yaml": "linkedin: {mode: api, author: 'urn:li:person:A1'}\n"},
    ],
    ids=["post", "share", "no share", "cover", "audience"],
)
def test_the_button_approves_only_what_its_page_showed(desk, change):
    form, head = desk.form(), desk.blog.git("rev-parse", "HEAD")
    desk.blog.write(change)
    refusal = desk.ask("/posts/tides", form=form)
    assert refusal.status == 409 and "changed since the page was shown" in refusal.text
    assert desk.blog.git("rev-parse", "HEAD") == head


def test_pressing_twice_at_once_commits_once(desk):
    form = desk.form()
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: desk.ask("/posts/tides", form=form).status, "ab")) == [303, 303]
    assert desk.blog.git("log").count("Copydesk-Step: approve") == 1


def test_a_preview_never_shows_newer_bytes_than_its_page(desk):
    preview = desk.preview()
    desk.blog.draft(body="Unread words.")
    assert desk.ask(preview).status == 409


def test_a_previews_links_open_outside_its_frame_and_lead_to_this_desks_site(desk):
    desk.blog.draft(body="A [link](https://other.example/).[^1]\n\n[^1]: A note.")
    links = re.findall("<a [^>]*>", desk.page(desk.preview()))
    assert f'<a target="_blank" href="{desk.url}/site/tags/">' in links
    assert {('href="#' in link, "_blank" in link) for link in links} == {(True, False), (False, True)}


def test_a_passage_runs_the_way_that_most_of_its_letters_do(desk):
    assert [direction(text) for text in ("مثل `sum(range(many))`", "It is called مد.")] == ["rtl", "ltr"]
    line = "[NOAA](https://other.example/a/long/latin/address) يأتي المد {} في كل يوم"
    desk.blog.approved(body=line.format("مرتين"))
    desk.blog.draft(body=line.format("مرة"), title="Tides")
    assert re.findall(r'</span><p class="text" dir="(\w+)"', desk.page()) == ["ltr", "rtl"]


def test_a_broken_post_or_setting_is_explained(desk):
    desk.blog.write({POST: "---\ntitle: [\n---\n"})
    page = desk.page()
    assert "does not parse" in page and BUTTON not in page and "--waive" not in page
    assert "share: false" not in page
    desk.blog.write({"copydesk.yaml": "posts: [\n"})
    answer = desk.ask("/")
    assert answer.status == 422 and "copydesk.yaml" in answer.text and "Traceback" not in answer.text


def test_the_page_for_a_crash_holds_no_secret(desk, monkeypatch):
    token, password = "sea-" * 6, "kelp" * 3

    def crash(*_):
        raise RuntimeError(f"{token} was refused by https://ada:{password}@git.example/blog")

    monkeypatch.setenv("COPYDESK_LINKEDIN_TOKEN", token)
    monkeypatch.setattr("copydesk.desk.app.board", crash)
    answer = desk.ask("/")
    assert answer.status == 500 and "was refused by" in answer.text
    assert token not in answer.text and password not in answer.text


def test_the_site_link_leads_to_a_site_that_is_built_elsewhere(desk):
    assert "Nothing is published yet" in desk.ask("/site/").text
    desk.blog.write({"copydesk.yaml": "site: {kind: external, url: 'https://blog.example/marée/'}\n"})
    assert desk.ask("/site/").getheader("Location") == "https://blog.example/mar%C3%A9e/"


@pytest.mark.parametrize(
    ("text", "above"),
    [
        ("Short.", "Short."),
        ("A\n\nB\nC", "A\n\nB"),
        ("word " * 60, "word " * 41 + "word"),
        ("潮" * 200, "潮" * 105),
    ],
    ids=["short", "lines", "words", "wide letters"],
)
def test_the_share_folds_after_three_lines(text, above):
    assert text[: fold(text)] == above


@pytest.mark.parametrize("stage", Stage)
def test_every_stage_has_a_place_on_the_route_that_runs(stage):
    picture, _ = diagrams_for(stage)
    graph = route(picture.name).get_graph()
    assert picture.here in graph.nodes and {line.edge for line in picture.lines} == set(graph.edges)
    for one, other in combinations(picture.boxes, 2):
        assert one.row != other.row or abs(one.x - other.x) >= (one.width + other.width) / 2
