"""All that can be found in a post with no model, network or build."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from copydesk.approval.finding import Finding
from copydesk.approval.subject import find_subject
from copydesk.channels.wanted_shares import shares_to_come
from copydesk.checks.adopted import relax_if_adopted
from copydesk.checks.catalogue import RULES, UNWAIVABLE, run_checks
from copydesk.checks.rule import ParsedPost
from copydesk.checks.rules.placeholders import conflict_findings
from copydesk.checks.rules.secrets import secret_findings
from copydesk.checks.rules.structure import FRONT_MATTER, MARKDOWN, UNREADABLE
from copydesk.checks.weights import weighed
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ledger.progress import Share
from copydesk.posts import markdown, python_markdown
from copydesk.posts.frontmatter import Document
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import Post, document_of
from copydesk.posts.prose import prose_of, without_code
from copydesk.posts.references import references
from copydesk.posts.share_texts import share_slug
from copydesk.repo.snapshot import Snapshot
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import decode, one_line

NOT_SENT = "In a text that will not be sent:"

_MAX_PER_RULE_AND_FILE = 50  # more would help neither a person nor a model


def rule_findings(
    snapshot: Snapshot, settings: Settings, slug: str, shares: Sequence[Share] | None = None
) -> list[Finding]:
    """Errors first. A slug with no draft has none. `shares` replace those that the post would get."""
    subject = find_subject(snapshot, settings, slug)
    if subject is None:
        return []
    found = run_rules(snapshot, settings, subject.post, shares) if subject.post else []
    broken = {finding.rule for finding in errors(found)}
    if problem := subject.problem:
        unreadable = UNREADABLE.from_error(problem, problem.file or subject.path)
        return found if broken & UNWAIVABLE else [unreadable, *found]
    if subject.post and not broken & {"front-matter", "markdown", "secret"}:
        found += weighed([*run_checks("check_context", snapshot, settings, subject.post)], snapshot, settings)
    return in_order(relax_if_adopted(found, snapshot, settings, subject))


def run_rules(
    snapshot: Snapshot, settings: Settings, post: Post, shares: Sequence[Share] | None = None
) -> list[Finding]:
    """What the post and its own files show. Errors first, then by file and line."""
    found = [*_text_findings(snapshot, settings, post), *run_checks("check_files", snapshot, settings, post)]
    shares = shares_to_come(snapshot, settings, post) if shares is None else shares
    found += run_checks("check_shares", snapshot, settings, post, shares)
    secret_lines = {(finding.file, finding.line) for finding in found if finding.rule == "secret"}
    found = relax_unsent(weighed(found, snapshot, settings), settings, post.slug, shares)
    kept: dict[tuple[str, str, str], list[Finding]] = {}
    for one in dict.fromkeys(found):
        # Other messages quote the post, so near a secret they say only what the rule is.
        unsafe = (one.rule != "secret" and (one.file, one.line) in secret_lines) or secrets_in(one.message)
        if unsafe:
            safe = replace(one, message=RULES[one.rule].description, replacement=None, suggestions=())
        else:
            safe = replace(one, message=one_line(one.message)[:400])
        kept.setdefault((one.rule, one.severity, one.file), []).append(safe)
    shown = (finding for group in kept.values() for finding in group[:_MAX_PER_RULE_AND_FILE])
    return in_order(sorted(shown, key=lambda finding: finding.rule))


def relax_unsent(
    findings: list[Finding], settings: Settings, slug: str, shares: Sequence[Share]
) -> list[Finding]:
    """A text that will not be sent stops no post, unless it is unfit even to be committed."""
    sent = {settings.share_path(slug, share.channel, share.number) for share in shares}

    def is_moot(one: Finding) -> bool:
        rule, is_unsent = RULES[one.rule], share_slug(settings, one.file) and one.file not in sent
        return bool(is_unsent) and one.severity == "error" and rule.revisable and rule.waivable

    return [
        replace(one, severity="warning", message=f"{NOT_SENT} {one.message}") if is_moot(one) else one
        for one in findings
    ]


def errors(findings: list[Finding], waived: Collection[str] = ()) -> list[Finding]:
    """The findings that fail a post."""
    ignored = set(waived) - UNWAIVABLE
    return [finding for finding in findings if finding.severity == "error" and finding.rule not in ignored]


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda one: (one.severity, one.file, one.line, one.column or 0))


def _text_findings(snapshot: Snapshot, settings: Settings, post: Post) -> Iterator[Finding]:
    if not snapshot.has(post.path) and snapshot.is_link(post.path):
        return  # the `symlink` rule reports it
    text = ""
    try:
        text = decode(snapshot.read(post.path), post.path)
        # Secrets and conflict markers matter even in a file that does not parse.
        yield from secret_findings(post.path, text)
        document = document_of(settings, post.path, text)
    except BadInput as error:
        yield FRONT_MATTER.from_error(error, post.path)
        yield from conflict_findings(post.path, text)
        return
    try:
        parsed = _parsed(snapshot, settings, post, text, document)
    except BadInput as error:
        yield MARKDOWN.from_error(error, post.path, document.body_line - 1 + (error.line or 1))
        return
    yield from run_checks("check_text", parsed)


def _parsed(snapshot: Snapshot, settings: Settings, post: Post, text: str, document: Document) -> ParsedPost:
    # Another markup gets no links, prose or blocks, so only the rules that need no parser find anything.
    body = document.body if is_markdown(post.path) else ""
    dialect, above = settings.site.markdown, document.body_line - 1
    if (settings.site.kind, dialect) == ("builtin", "python-markdown"):
        python_markdown.refuse_slow(body, markdown.blocks(body, dialect))
    links = [(above + link.line, link) for link in references(body, dialect, post.path)]
    codeless = without_code(text, document, dialect, post.path)
    passages = [(above + line, said) for line, said in markdown.passages(body, dialect, code_spans=False)]
    blocks = [(above + line, token) for line, token in markdown.blocks(body, dialect)]
    prose = prose_of(text, document, codeless)
    return ParsedPost(snapshot, settings, post, text, document, links, passages, blocks, codeless, prose)
