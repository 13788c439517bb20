"""Known defects, planted in a post to measure what the rules catch. Nothing is written to disk."""

import random
import string
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from copydesk.approval.finding import Finding
from copydesk.channels.linkedin import text_format
from copydesk.checks.run import run_rules
from copydesk.config import LINKEDIN, LOCAL, Settings
from copydesk.errors import BadInput
from copydesk.ledger.progress import Share
from copydesk.posts import frontmatter, markdown
from copydesk.posts.post import Post, body_of, parse_post
from copydesk.repo.overlay import Overlay
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode

_NOTES = (
    "TODO",
    "TODO: add the numbers.",
    "(TODO check this)",
    "[TODO]",
    "FIXME: wrong since May.",
    "The launch date is TBD.",
    "**TODO** finish this part",
    "[insert link here]",
    "[citation needed]",
    "TKTK",
    "Lorem ipsum dolor sit amet.",
)
_IMAGES = (
    "![A chart](gone-chart.png)",
    "![A chart](./pictures/gone%20chart.jpg 'Sales')",
    "![A chart](/images/gone-chart.webp)",
    '<img src="gone-chart.png" alt="A chart">',
    '{{< figure src="gone-chart.png" alt="A chart" >}}',
    '<video src="gone-film.mp4"></video>',
)
_LINKS = (
    "See [the slides](gone-slides.pdf).",
    "See [part one](gone-part-one.md#start).",
    "See [this](www.gone.example/page).",
    'See <a href="files/gone-data.csv">the data</a>.',
)
_CONFLICT = "<<<<<<< HEAD\nIt took a week.\n=======\nIt took a day.\n>>>>>>> edits"
_KEYS = (
    ("ghp_", 36),
    ("sk-proj-", 64),
    ("AIza", 35),
    ("xoxb-", 40),
    ("sk_live_", 24),
    ("AQV", 350),
    ("hf_", 34),
    ("Authorization: Bearer ", 48),
    ("api_key = ", 40),
)


class Defect(Struct, frozen=True):
    rule: str  # the rule that should catch it
    what: str  # in words
    files: dict[str, bytes]  # the new bytes of each changed path


def plant(settings: Settings, post: Post, data: bytes, seed: int = 0) -> list[Defect]:
    """One defect of each kind that fits the post. The same seed plants the same ones."""
    if post.problem or not body_of(post, data).strip():
        return []
    rng = random.Random(f"{seed} {post.slug}")
    try:
        return [
            *_in_body(settings, post, data, rng),
            *_in_fields(settings, post, data),
            *_in_share(settings, post, rng),
        ]
    except BadInput:
        return []


def trial(snapshot: Snapshot, settings: Settings, post: Post, seed: int = 0) -> list[tuple[Defect, bool]]:
    """Each defect, and whether its rule found an error that the unchanged post does not have."""
    # The text is judged as if it were still to be sent, also for a post that has had its share.
    shares = [Share(LINKEDIN, LINKEDIN, LOCAL)] if post.share else []
    before = _errors(run_rules(snapshot, settings, post, shares))
    results = []
    for defect in plant(settings, post, snapshot.read(post.path), seed):
        edited = Overlay(snapshot, defect.files)
        after = _errors(
            run_rules(edited, settings, parse_post(settings, post.path, edited.read(post.path)), shares)
        )
        results.append((defect, any(rule == defect.rule for rule, _ in after - before)))
    return results


def paragraph_ends(settings: Settings, body: str) -> list[int]:
    tokens = (token for _, token in markdown.blocks(body, settings.site.markdown) if not token.level)
    return [token.map[1] for token in tokens if token.type == "paragraph_open" and token.map]


def _errors(findings: list[Finding]) -> Counter[tuple[str, str]]:
    return Counter((finding.rule, finding.message) for finding in findings if finding.severity == "error")


def _in_body(settings: Settings, post: Post, data: bytes, rng: random.Random) -> Iterator[Defect]:
    body = frontmatter.split(decode(data, post.path), post.path).body
    lines, ends = body.split("\n"), paragraph_ends(settings, body)
    prefix, length = rng.choice(_KEYS)
    key = prefix + "".join(rng.choices(string.ascii_letters + string.digits, k=length))
    for rule, what, words in (
        ("placeholder", "a placeholder", rng.choice(_NOTES)),
        ("missing-image", "an image that is missing", rng.choice(_IMAGES)),
        ("broken-link", "a link to a missing file", rng.choice(_LINKS)),
        ("outside-repository", "an image outside the repository", f"![A chart]({'../' * 30}chart.png)"),
        ("conflict", "conflict markers", _CONFLICT),
        ("secret", "a pasted key", rng.choice(["{}", "Use `{}` for this.", "```\n{}\n```"]).format(key)),
    ):
        at = rng.choice(ends or [len(lines)])
        runs_on = ends and "\n" not in words and rng.random() < 0.5
        planted = f" {words}" if runs_on else f"\n\n{words}\n"
        edited = "\n".join(lines[:at]) + planted + "\n" + "\n".join(lines[at:])
        yield Defect(rule, what, {post.path: frontmatter.with_body(data, post.path, edited)})


def _in_fields(settings: Settings, post: Post, data: bytes) -> Iterator[Defect]:
    path, text = post.path, decode(data, post.path)
    document = frontmatter.split(text, path)
    yield Defect("body", "no text", {path: frontmatter.with_body(data, path, "\n")})
    untitled = frontmatter.with_body(data, path, f"\nText.\n\n{document.body}")
    yield Defect("title", "no title", {path: frontmatter.with_field(untitled, path, "title", "")})
    if not isinstance(document.get("date"), dict):
        vague = frontmatter.with_field(data, path, "date", "03/04/2026")
        yield Defect("front-matter", "a date that reads two ways", {path: vague})
    if document.format in ("yaml", "toml", "json"):
        start = document.span[0] + (document.format == "json")
        broken = f'{text[:start]}"unclosed: [\n{text[start:]}'
        yield Defect("front-matter", "front matter that does not parse", {path: broken.encode()})
    if not isinstance(document.get(settings.site.cover_field), dict | list):
        covered = frontmatter.with_field(data, path, settings.site.cover_field, "not-a-picture.png")
        cover = f"{path.rpartition('/')[0]}/not-a-picture.png".lstrip("/")
        yield Defect("cover", "a cover that is no image", {path: covered, cover: b"<html>Not found</html>"})


def _in_share(settings: Settings, post: Post, rng: random.Random) -> Iterator[Defect]:
    if post.share:
        long = "x" * (text_format.LIMIT - 1)
        what, text = rng.choice(
            [("an empty", " \n"), ("an overlong", f"{long}yz"), ("an overlong", f"{long}🚀")]
        )
        yield Defect("share-text", f"{what} share text", {settings.share_path(post.slug): text.encode()})
