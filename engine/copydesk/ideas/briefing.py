"""From an idea to a brief with its sources."""

from typing import NamedTuple

from copydesk.config import Settings
from copydesk.ideas.addresses import canonical
from copydesk.ideas.articles import Article, links_in, read_page, source_files, unsaved
from copydesk.ideas.idea import Idea, find_ideas, named_idea, read_idea
from copydesk.ideas.sanitize import escaped, link, safe_link
from copydesk.ideas.seen import Item, items_of, read_records
from copydesk.ideas.style import read_style, section
from copydesk.ideas.web import Unavailable, Web
from copydesk.posts.brief import brief_text, find_briefs, read_brief, read_sources
from copydesk.repo.commits import Message, commit_files
from copydesk.repo.git import Repo
from copydesk.repo.worktree import Worktree
from copydesk.util.redact import shown_url
from copydesk.util.threads import parallel_map


class UnreadLink(NamedTuple):
    url: str
    cause: str
    excerpt: bool  # the feed's summary stands in for it


class Briefed(NamedTuple):
    slug: str
    path: str
    is_new: bool
    pages: list[Article]  # newly saved
    missed: list[UnreadLink]


def make_brief(repo: Repo, settings: Settings, name: str) -> Briefed:
    """A brief that exists is left as it is, and only gains the sources that it links to and lacks."""
    worktree = Worktree(repo)
    ideas = find_ideas(worktree, settings)
    slug = named_idea(name, {*ideas, *find_briefs(worktree, settings)})
    origin = read_brief(worktree, settings, slug) or read_idea(worktree, slug, ideas[slug])
    links, sources = links_in(origin.text), read_sources(worktree, settings, slug)
    whole = {canonical(source.url) for source in sources if source.url and not source.excerpt}
    pages, missed = _read_links(
        Web(allow_private=settings.research.allow_private),
        [url for url in links if canonical(safe_link(url)) not in whole],
        items_of(read_records(worktree, settings)),
    )
    fresh = unsaved(pages, sources)
    files = source_files(settings, slug, fresh, worktree.under(settings.sources_folder(slug)))
    path, subject = origin.path, f"Save the sources of {slug}"
    if isinstance(origin, Idea):
        path, subject = settings.brief_path(slug), f"Brief {slug}"
        files[path] = _brief_of(origin, read_style(worktree, settings), links, pages).encode()
    commit_files(repo, files, Message(subject, "brief", slug))
    return Briefed(slug, path, isinstance(origin, Idea), fresh, missed)


def _read_links(web: Web, links: list[str], items: list[Item]) -> tuple[list[Article], list[UnreadLink]]:
    """Each link's page or, failing that, what its feed said of it."""

    def attempt(url: str) -> Article | Unavailable:
        try:
            return read_page(web, url)
        except Unavailable as error:
            return error

    by_link = {canonical(item.link): item for item in items}
    pages, missed = [], []
    for url, page in zip(links, parallel_map(attempt, links), strict=True):
        item = by_link.get(canonical(url))
        excerpt = excerpt_of(item) if item else None
        if isinstance(page, Article):
            pages.append(
                page._replace(title=excerpt.title, date=excerpt.date or page.date) if excerpt else page
            )
        else:
            pages += [excerpt] if excerpt else []
            missed.append(UnreadLink(shown_url(url), page.cause, excerpt is not None))
    return pages, missed


def excerpt_of(item: Item) -> Article:
    date = None if item.undated else f"{item.date:%Y-%m-%d}"
    return Article(item.link, item.headline, date, f"{item.title}\n\n{item.summary}".strip(), excerpt=True)


def _brief_of(idea: Idea, style: str, links: list[str], pages: list[Article]) -> str:
    read = {canonical(page.url): page._replace(url=safe_link(page.url)) for page in pages}
    cited = [
        read[canonical(url)].citation
        if canonical(url) in read
        else f"- {link(shown_url(url), safe_link(url))}"
        for url in links
    ]
    titles = [escaped(page.title) for page in pages]
    outline = [
        f"What happened: {escaped(idea.title)}",
        *(f"What this adds: {title}" for title in dict.fromkeys(titles) if title != escaped(idea.title)),
        "Why it matters to these readers",
        "What they can do about it, and what is still open",
    ]
    own_angle = "Explain what this changes for the readers, and take a side where the sources allow one."
    sections = {
        "Audience": section(style, "(audience|readers)"),
        "Angle": section(idea.text, "angle") or f"{own_angle}\n\n<!-- Put your own point here. -->",
        "Outline": "\n".join(f"{number}. {point}" for number, point in enumerate(outline, 1)),
        "Sources": "\n".join(cited),
    }
    return brief_text(idea.title, sections)
