"""One run of `ideas`: write the best of what has been scanned and was never offered."""

from collections.abc import Callable
from typing import NamedTuple

from copydesk.config import Role, Settings
from copydesk.errors import Held
from copydesk.ideas import addresses
from copydesk.ideas.grouping import group
from copydesk.ideas.idea import SOURCES, Idea, find_ideas, free_name, idea_path, idea_text, read_idea
from copydesk.ideas.ranking import Candidate, OwnPosts, rank, reason
from copydesk.ideas.sanitize import model_trailers, shortened, without_secrets
from copydesk.ideas.seen import Item, SeenRecord, items_of, key, read_records, record_file
from copydesk.ideas.style import Topic, read_style, topics_in
from copydesk.models.answer import Answer
from copydesk.models.prompts import prompt, tagged
from copydesk.models.roles import ask
from copydesk.posts.brief import find_briefs
from copydesk.posts.markdown import plain
from copydesk.posts.paths import find_posts
from copydesk.repo.commits import Message, commit_files
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.util import clock
from copydesk.util.text import count

AT_A_TIME = 10


class Proposed(NamedTuple):
    open: list[Idea]  # those without a brief: the latest run's first, and its best first
    new: list[str]
    scanned: int
    has_topics: bool
    held: Held | None  # why some ideas have no angle


def propose(repo: Repo, settings: Settings, tell: Callable[[str], None], *, more: bool) -> Proposed:
    worktree = Worktree(repo)
    records = read_records(worktree, settings)
    items, topics = items_of(records), topics_in(read_style(worktree, settings))
    phrases = (sorted(phrase.stems) for topic in topics for phrase in topic.phrases)
    basis = key(*sorted(item.id for item in items), *phrases)
    is_due = more or all(record.basis != basis for record in records.values())
    chosen = _best(worktree, settings, records, items, topics) if is_due else []
    answers, held = _angles(worktree, settings, chosen, tell)
    new = _write(worktree, settings, chosen, answers, basis) if chosen else []
    return Proposed(_open(Worktree(repo), settings, new), new, len(items), bool(topics), held)


def _best(
    snapshot: Snapshot,
    settings: Settings,
    records: dict[str, SeenRecord],
    items: list[Item],
    topics: list[Topic],
) -> list[Candidate]:
    """A subject that was offered once is not offered again, even when new items tell of it."""
    offered = {one for record in records.values() for one in record.offered.split()}
    groups = group([item for item in items if addresses.is_web(item.link)])
    fresh = [stories for stories in groups if offered.isdisjoint(story.item.id for story in stories)]
    return rank(fresh, topics, OwnPosts(snapshot, settings), AT_A_TIME)


def _angles(
    snapshot: Snapshot, settings: Settings, chosen: list[Candidate], tell: Callable[[str], None]
) -> tuple[list[Answer], Held | None]:
    answers: list[Answer] = []
    if writer := settings.roles.writer:
        for number, candidate in enumerate(chosen, 1):
            tell(f"Asking the writer for angle {number} of {len(chosen)}")
            try:
                answers.append(_angle(snapshot, settings, writer, candidate))
            except Held as error:
                return answers, error
    return answers, None


def _angle(snapshot: Snapshot, settings: Settings, writer: Role, candidate: Candidate) -> Answer:
    parts = [tagged("style", read_style(snapshot, settings)), tagged("why", reason(candidate))]
    parts += [
        tagged("item", f"{item.title}\n{item.summary}", feed=item.feed) for item in candidate.items[:SOURCES]
    ]
    system = {"role": "system", "content": prompt(snapshot, settings, "angle")}
    return ask("writer", writer, [system, {"role": "user", "content": "\n\n".join(parts)}])


def _write(
    snapshot: Snapshot, settings: Settings, chosen: list[Candidate], answers: list[Answer], basis: str
) -> list[str]:
    finders = (find_ideas, find_briefs, find_posts)
    # The writer may have taken minutes, so the names are looked up afresh.
    latest = Worktree(snapshot.repo)
    taken = {slug.lower() for find in finders for slug in find(latest, settings)}
    now, files = clock.now(), {}
    names: list[str] = []
    for place, candidate in enumerate(chosen):
        names.append(free_name(candidate.title, {*taken, *names}))
        angle = _as_angle(answers[place].text) if place < len(answers) else ""
        text = idea_text(candidate, angle, now, place + 1)
        files[idea_path(settings, names[-1])] = text.encode()
    offered = " ".join(item.id for candidate in chosen for item in candidate.items)
    files |= record_file(settings, SeenRecord(version=1, at=now, offered=offered, basis=basis))
    spent = (sum(one.tokens_in for one in answers), sum(one.tokens_out for one in answers))
    trailers = model_trailers(answers[0].model, *spent) if answers else {}
    commit_files(
        snapshot.repo, files, Message(f"Add {count(len(names), 'idea')}", "ideas", trailers=trailers)
    )
    return names


def _as_angle(reply: str) -> str:
    # `brief` takes each address in an idea for a source, and a model's may be made up.
    return shortened(addresses.IN_TEXT.sub("…", plain(without_secrets(reply))), 600)


def _open(snapshot: Snapshot, settings: Settings, new: list[str]) -> list[Idea]:
    begun = {*find_briefs(snapshot, settings), *find_posts(snapshot, settings)}
    found = [
        read_idea(snapshot, slug, path)
        for slug, path in find_ideas(snapshot, settings).items()
        if slug not in begun
    ]
    return sorted(found, key=lambda idea: (idea.slug in new, idea.made, -idea.rank), reverse=True)
