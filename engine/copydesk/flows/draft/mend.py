"""The node that makes each certain fix, as a revision that asks no model and spends none of the budget."""

from collections.abc import Collection

from copydesk.approval.finding import Finding
from copydesk.approval.left_alone import is_left_alone, last_pushed
from copydesk.checks.fixes import with_fixes
from copydesk.checks.run import run_rules
from copydesk.flows.draft.commit_text import commit_step
from copydesk.flows.draft.context import Config, DraftRun, DraftState, Update, listed, run_of
from copydesk.flows.draft.cover_and_share import add_cover_and_share
from copydesk.posts.share_texts import text_paths
from copydesk.repo.commits import Message
from copydesk.util.text import count, decode, one_line


def mend(state: DraftState, config: Config) -> Update:
    run = run_of(config)
    found = fixable(run)
    # The post goes first, since a generated cover or share text follows it by itself.
    if _commit_fixes(run, [run.post.path], found, run.slug):
        add_cover_and_share(run)
        found = fixable(run)
    texts = text_paths(run.snapshot, run.settings, run.slug)
    _commit_fixes(run, texts, found, f"the share text of {run.slug}")
    return {"files": run.hashes}


def fixable(run: DraftRun) -> list[Finding]:
    """The findings that `mend` would fix. A file that is as it was approved or adopted has none."""
    snapshot, settings, entry = run.snapshot, run.settings, run.entry
    approved = entry.approval.files if entry and entry.approval else {}
    found = [
        one for one in run_rules(snapshot, settings, run.post, run.chosen) if one.replacement is not None
    ]
    if not found or is_left_alone(snapshot, last_pushed(run.repo, settings), settings, run.subject):
        return []
    found = [
        one
        for one in found
        if approved.get(one.file) != run.hashes.get(one.file) and not _echoes_post(run, one)
    ]
    files = sorted({one.file for one in found})
    return [one for path in files for one in with_fixes(settings, path, snapshot.read(path), found)[1]]


def _echoes_post(run: DraftRun, finding: Finding) -> bool:
    """Whether a share text only repeats words that stay in the post, such as a quotation."""
    if finding.file == run.post.path or not (finding.column and finding.end_column):
        return False
    text, post = (decode(run.snapshot.read(path), path) for path in (finding.file, run.post.path))
    around = text.split("\n")[finding.line - 1][max(finding.column - 10, 0) : finding.end_column + 8]
    return one_line(around) in one_line(post)


def _commit_fixes(run: DraftRun, paths: Collection[str], found: list[Finding], what: str) -> bool:
    made = [one for one in found if one.file in paths]
    if made:
        files = {one.file: run.snapshot.read(one.file) for one in made}
        files = {path: with_fixes(run.settings, path, data, made)[0] for path, data in files.items()}
        subject = f"Mend {count(len(made), 'slip')} in {what}"
        commit_step(run, files, Message(subject, "mend", run.slug, listed(made)))
        run.notes += (f"mended {one.place}: {one.message}" for one in made)
    return bool(made)
