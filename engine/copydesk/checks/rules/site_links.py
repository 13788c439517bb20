"""Links within the site: to a page that is not there, to one that is not out, or to no place in it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from urllib.parse import unquote

from copydesk.approval.entry import PAGE, read_entry
from copydesk.approval.finding import Finding
from copydesk.approval.left_alone import last_pushed
from copydesk.checks.link_targets import Missing, Target, named_page, target_of
from copydesk.checks.rule import ParsedPost, Rule, did_you_mean, nearest
from copydesk.checks.rules.local_files import file_link_findings
from copydesk.checks.site_index import SiteIndex, SitePage, site_index
from copydesk.errors import BadInput
from copydesk.posts.paths import locate, slug_of
from copydesk.posts.post import Post, read_post
from copydesk.util import clock

MISSING_PAGE = Rule("missing-page", "warning", "A link leads to no page of the site.", revisable=True)
MISSING_ANCHOR = Rule("missing-anchor", "warning", "A link's `#anchor` is not in its page.", revisable=True)
UNPUBLISHED_LINK = Rule(
    "unpublished-link", "warning", "A link leads to a draft, or to a withdrawn or scheduled post."
)

_MOST = 100
# What browsers, scripts and nearly all themes answer to.
_NO_HEADING = re.compile(
    r"(?i)(top|main|(main-)?content|comments?|disqus_thread|toc|table-?of-?contents|footnotes|footer|header)?"
    r"|footnote-label|user-content-fn.*-[0-9a-f]{6}|[!/].*|.*(:~:|=).*"
)
_TEMPLATE = re.compile(
    r"(^|/)_?(layouts?|includes|templates|theme|components|overrides)/.*\.(html|njk|liquid|ejs|astro|[jt]sx?)$"
)


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    # Each near miss takes a look at every page.
    return islice(_findings(parsed), _MOST)


def _findings(parsed: ParsedPost) -> Iterator[Finding]:
    snapshot, settings, post = parsed.snapshot, parsed.settings, parsed.post
    links = {one.target: line for line, one in reversed(parsed.references) if one.kind == "link"}
    tag = settings.generator.page_tag
    tags = list(re.finditer(tag, parsed.without_code)) if tag else []
    if not (links or tags):
        return
    index = site_index(snapshot, settings)
    for link, line in reversed(links.items()):
        if "{" in link or any(file_link_findings(parsed, link, line)):
            continue
        address, _, fragment = link.partition("#")
        address = address.partition("?")[0]
        target = target_of(index, post, address) if address else index.page(post.path)
        for rule, cause, meant in _faults(index, post, target, unquote(fragment)):
            message, instead = f"`{link[:120]}` {cause}", [_corrected(link, meant)]
            placed = [
                rule.at(post.path, parsed.text, span, message, suggestions=instead)
                for span in _spans(parsed, link)
            ]
            yield from placed or [rule.finding(post.path, line, message)]
    for found in tags:
        after = re.match(r"#[^\s)\"']+", parsed.text[found.end() : found.end() + 200])
        link = found["page"] + (after[0] if after else "")
        name, _, fragment = link.partition("#")
        target = named_page(index, post, name) if name else index.page(post.path)
        for rule, cause, meant in _faults(index, post, target, unquote(fragment)):
            span, written = found.span("page"), found["page"]
            if after and rule is MISSING_ANCHOR:
                span, written = (found.end(), found.end() + after.end()), after[0]
            message, instead = f"`{link[:120]}` {cause}", [_corrected(written, meant)]
            yield rule.at(post.path, parsed.text, span, message, suggestions=instead)


def _corrected(link: str, meant: str | None) -> str | None:
    """With another anchor, or with another page before its own anchor."""
    if meant is None:
        return None
    meant = meant.replace(" ", "%20")
    return link.partition("#")[0] + meant if meant.startswith("#") else meant + re.sub(r"^[^?#]*", "", link)


def _spans(parsed: ParsedPost, link: str) -> Iterator[tuple[int, int]]:
    """Wherever a link or a definition gives this address, unless it is spelt with escapes."""
    spelt = re.sub("^/", "(?:/|(?<=link ))", re.escape(link))  # Jekyll's `link` tag needs no slash
    pattern = rf"""(?s)<!--.*?(?:-->|\Z)|(?:\]\(|\]:|[={{}}]|\blink )\s*["'<]?({spelt})(?![^\s)>"'])"""
    return (found.span(1) for found in re.finditer(pattern, parsed.without_code) if found[1])


def _faults(
    index: SiteIndex, post: Post, target: Target, fragment: str
) -> Iterator[tuple[Rule, str, str | None]]:
    """Each with its cause, and the page or anchor that was probably meant."""
    if isinstance(target, Missing):
        yield MISSING_PAGE, f"{target.cause}. {did_you_mean(target.instead)}", target.instead
    if not isinstance(target, SitePage):
        return
    if target.path != post.path and (cause := _why_not_out(index, post, target)):
        yield UNPUBLISHED_LINK, f"leads to {cause}", None
    anchors = None if _NO_HEADING.fullmatch(fragment) else index.anchors(target.path)
    if anchors and not anchors.has(fragment):
        meant = nearest(f"#{fragment}", [f"#{one}" for one in anchors.ids])
        if (anchors.is_complete or meant) and not _in_a_template(index, fragment):
            page = "this post" if target.path == post.path else target.path
            yield MISSING_ANCHOR, f"names no heading or id in {page}. {did_you_mean(meant)}", meant


def _why_not_out(index: SiteIndex, post: Post, page: SitePage) -> str | None:
    snapshot, settings = index.snapshot, index.settings
    slug, is_builtin = slug_of(settings, page.path), settings.site.kind == "builtin"
    if not (slug and page.path in locate(snapshot, settings, slug)):
        return f"{page.path}, which is a draft." if page.hidden else None
    with suppress(BadInput):  # a corrupt entry is reported where its own post is
        entry, other = read_entry(snapshot, settings, slug), read_post(snapshot, settings, page.path)
        if entry and entry.withdrawal:
            return f"{slug}, which is withdrawn. Link elsewhere."
        is_approved = entry and (entry.approval or entry.never_share)
        is_live = is_approved or last_pushed(snapshot.repo, settings).has(page.path)
        if not is_live or (other.hidden and not is_builtin):
            return f"{slug}, which is a draft. Publish it first, or with this post."
        due = _time_out(index, other)
        if due > _time_out(index, post):
            return f"{slug}, which is scheduled for {clock.format_time(due.astimezone(settings.zone))}."
    return None


def _time_out(index: SiteIndex, post: Post) -> datetime:
    """The earliest time from now on at which its page is on the site."""
    entry = read_entry(index.snapshot, index.settings, post.slug)
    times = [part.times.get(PAGE) for part in (entry.pending, entry.approval) if part] if entry else []
    is_held = index.settings.site.kind == "builtin" or post.options.holds_future
    return max(filter(None, [clock.now(), *times, post.due if is_held else None]))


def _in_a_template(index: SiteIndex, fragment: str) -> bool:
    """A layout may put an id on every page."""

    def ids(data: bytes) -> list[str]:
        return re.findall(r"""\bid=["']?([\w:.-]+)""", data.decode(errors="replace"))

    snapshot = index.snapshot
    for path in filter(_TEMPLATE.search, snapshot.under(index.site.root)):
        with suppress(BadInput):
            if fragment in snapshot.remember("ids", path, list[str], ids):
                return True
    return False
