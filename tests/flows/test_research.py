import json
import threading

import pytest

from copydesk.config import Research, Role, Roles
from copydesk.errors import BadInput, Held
from copydesk.flows.ideas import scan
from copydesk.flows.research import research, research_route
from copydesk.posts.brief import read_sources
from copydesk.repo.snapshot import snapshot_at
from support.feeds import TOKEN, article, item, rss, served, settings_for
from support.git import git, repo_of, write
from support.models import calls, completion, scripted, status

BRIEF = "content/briefs/kilns.md"
FACT = "The new elements last for 400 firings, which is twice as long as the old ones did in the same test."


class Desk:
    def __init__(self, folder, site, server):
        self.site, self.server = site, server
        self.page = site.put("/elements", article("Elements", FACT, f"Sign in with {TOKEN} as shown here."))
        self.repo = repo_of(folder, {BRIEF: f"# Kilns\r\n\r\nStart from {self.page}."})

    def run(self, *replies, **more):
        self.server.queue("researcher", *replies)
        roles = Roles(researcher=self.server.role("researcher"))
        settings = settings_for(roles=roles, research=Research(**{"allow_private": True, **more}))
        return research(self.repo, settings, "kilns")

    @property
    def answers(self):
        """What the tools told the model."""
        messages = self.server.asked("researcher")[-1]["messages"]
        return [message["content"] for message in messages if message["role"] == "tool"]

    @property
    def sources(self):
        return {
            source.url: source for source in read_sources(snapshot_at(self.repo), settings_for(), "kilns")
        }

    @property
    def brief(self):
        return snapshot_at(self.repo).read(BRIEF).decode()


@pytest.fixture
def desk(tmp_path):
    with served() as site, scripted() as server:
        yield Desk(tmp_path, site, server)


def test_the_route_is_a_cycle_of_two_nodes():
    edges = {(edge.source, edge.target) for edge in research_route().get_graph().edges}
    ends = {("__start__", "model"), ("model", "__end__"), ("tools", "__end__")}
    assert edges == {("model", "tools"), ("tools", "model"), *ends}


def test_parallel_calls_and_only_returned_sources_enter_the_brief(desk):
    meeting = threading.Barrier(2, timeout=10)
    page, other = desk.site["/elements"], desk.site.put("/other", article("Other", "Relays fail first. " * 9))
    hits = [{"url": other, "title": "Other"}, {"url": f"{other}/2", "title": "Uncited"}, {"url": "file:///x"}]
    desk.site.put("/elements", lambda _: (meeting.wait(), page)[1])
    desk.site.put("/search", lambda _: (meeting.wait(), json.dumps({"results": hits}).encode())[1])
    found = desk.run(
        calls(("read_page", {"url": desk.page}), ("web_search", {"query": "kiln relays"})),
        calls(("read_page", {"url": other})),
        f"- They last 400 firings. {desk.page}\n- They cost nothing. https://made.example/up\n- Smith too.",
        searxng=desk.site.url,
    )
    assert (found.notes, found.dropped, found.at_limit) == (1, 2, False)
    assert desk.sources.keys() == {desk.page, other}
    assert FACT in desk.sources[desk.page].text and desk.sources[desk.page].date == "2026-03-04"
    assert desk.brief.startswith(f"# Kilns\r\n\r\nStart from {desk.page}.\r\n\r\n## Findings\r\n")
    assert "400 firings" in desk.brief and other in desk.brief
    history = git(desk.repo.root, "log", "--patch")
    assert not [word for word in ("made.example", "Smith", "Uncited", TOKEN) if word in history]
    assert "Copydesk-Step: research" in history and "Copydesk-Model: researcher" in history


def test_the_models_message_goes_back_as_it_came_and_its_reasoning_reaches_no_file(desk):
    call = {"id": "a", "type": "function", "extra_content": {"google": {"thought_signature": "c2ln"}}}
    call["function"] = {"name": "read_page", "arguments": json.dumps({"url": desk.page})}
    said = {"tool_calls": [call], "reasoning_content": "Hm."}
    last = f"<thought>Hm, {desk.page}</thought>- They last 400 firings. {desk.page}"
    assert desk.run(completion(None, "tool_calls", **said), last).notes == 1
    assert desk.server.asked("researcher")[1]["messages"][2] == {"role": "assistant", "content": None, **said}
    assert "Hm" not in desk.brief


def test_bad_calls_go_back_to_the_model(desk):
    unlisted = desk.site.put("/unlisted", b"Never asked for")
    bad = [
        ("read_page", '{"url": '),
        ("read_page", {"url": 7}),
        ("search_notes", "[]"),
        ("web_search", {"query": "kilns"}),
        ("read_page", {"url": unlisted}),
        ("read_page", {"url": BRIEF}),
    ]
    head = desk.repo.resolve("HEAD")
    desk.run(calls(*bad), f"- It is so. {unlisted}")
    causes = ["JSON object"] * 3 + ["no such tool"] + ["only a web address from"] * 2
    assert [cause in said for cause, said in zip(causes, desk.answers, strict=True)] == [True] * 6
    offered = [tool["function"]["name"] for tool in desk.server.asked("researcher")[0]["tools"]]
    assert offered == ["search_notes", "read_page"]
    assert (desk.site.requests, desk.repo.resolve("HEAD")) == ([], head)


def test_nothing_is_carried_out_in_an_address(desk):
    desk.run(calls(("read_page", {"url": f"{desk.page}?utm_note=private"})), "Done.")
    assert [request.query for request in desk.site.requests] == [{}]


def test_a_private_page_is_refused_unless_allowed(desk):
    desk.run(calls(("read_page", {"url": desk.page})), "Done.", allow_private=False)
    assert "private address" in desk.answers[0] and desk.site.requests == []


def test_a_model_that_never_stops_keeps_what_it_found(desk):
    found = desk.run(*[calls(("read_page", {"url": desk.page}))] * 9, steps=3)
    assert found.at_limit and len(desk.server.requests) == 3
    assert "one reply left" in desk.answers[-1]
    assert list(desk.sources) == [desk.page]
    assert "step limit" in git(desk.repo.root, "log", "-1")


def test_notes_posts_and_items_are_searched_best_first(desk):
    files = {
        "content/notes/relay.txt": "Shopping list.\n\nThe kiln relay failed after 90 firings. Relays wear.",
        "content/notes/photo.jpg": b"\xff\xd8\xff",
        "content/notes/tides.md": "Low water at noon.",
        "content/posts/first.md": "# A first firing\n\nThe kiln took nine hours to cool down again.",
        "feed.xml": rss(item("Solid state relays", desk.site.put("/relays", article("Relays", FACT)))),
    }
    write(desk.repo.root, files)
    scan(desk.repo, settings_for("feed.xml"))
    desk.run(
        calls(
            ("search_notes", {"query": "kiln relay failures"}),
            ("read_page", {"url": f"{desk.site.url}/relays"}),
        ),
        "- Mine lasted 90 firings. content/notes/relay.txt",
    )
    said = desk.answers[0]
    assert said.index("notes/relay.txt") < said.index("/relays") < said.index("posts/first.md")
    assert "tides" not in said
    assert desk.sources.keys() == {"content/notes/relay.txt", f"{desk.site.url}/relays"}


def test_a_failed_run_goes_on_from_its_checkpoint(desk):
    with pytest.raises(Held, match="401"):
        desk.run(calls(("read_page", {"url": desk.page})), status(401))
    assert desk.sources == {}
    desk.run(f"- They last. {desk.page}")
    assert (list(desk.sources), desk.site.paths) == ([desk.page], ["/elements"])
    desk.run("Nothing more.")
    assert desk.answers == []


def test_an_edited_brief_starts_anew_and_the_edit_is_committed_on_its_own(desk):
    with pytest.raises(Held, match="401"):
        desk.run(calls(("search_notes", {"query": "kilns"})), status(401))
    write(desk.repo.root, {BRIEF: f"Another angle: {desk.page}\n"})
    desk.run(calls(("read_page", {"url": desk.page})), "Done.")
    assert len(desk.answers) == 1
    assert git(desk.repo.root, "show", f"HEAD~:{BRIEF}") == f"Another angle: {desk.page}"


@pytest.mark.parametrize("role", [None, Role(command=("cat",))])
def test_without_a_model_it_says_how_to_name_one(desk, role):
    with pytest.raises(BadInput, match=r"researcher: \{model: NAME"):
        research(desk.repo, settings_for(roles=Roles(researcher=role)), "kilns")
