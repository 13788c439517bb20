"""The nodes that commit: a draft, a revision, a verdict, a rejection."""

from collections.abc import Mapping

from msgspec import convert, to_builtins
from msgspec.structs import replace

from copydesk import config as settings_file
from copydesk.approval.entry import Check
from copydesk.approval.finding import Finding
from copydesk.approval.manifest import commit_check
from copydesk.checks.catalogue import RULES
from copydesk.checks.run import errors
from copydesk.errors import BadInput, Held
from copydesk.flows.draft import check_nodes, writer
from copydesk.flows.draft.commit_text import rules_broken
from copydesk.flows.draft.context import (
    Config,
    DraftRun,
    DraftState,
    Update,
    for_channel,
    listed,
    run_of,
    trailers,
)
from copydesk.flows.draft.cover_and_share import add_cover_and_share
from copydesk.flows.draft.from_brief import save_evidence
from copydesk.flows.draft.requested_changes import requested_changes
from copydesk.posts.brief import read_brief
from copydesk.posts.paths import is_markdown
from copydesk.repo.commits import Message, commit_edits
from copydesk.util.text import command, count, one_line

_MODELS = ("checker", "reviewer")


def draft(state: DraftState, config: Config) -> Update:
    run = run_of(config)
    role, brief = run.settings.roles.writer, read_brief(run.snapshot, run.settings, run.slug)
    if role and brief and (not run.hashes or "body" in rules_broken(run)):
        save_evidence(run)
        writer.write_draft(run, role, brief)
    if not run.hashes:
        raise BadInput(
            f"{run.slug} is a brief, and there is no writer to draft it",
            fix=f"Name a model under `roles.writer` in {settings_file.FILE}, "
            f"or start it yourself: {command('new', run.slug)}",
        )
    add_cover_and_share(run)
    return {"files": run.hashes}


def verdict(state: DraftState, config: Config) -> Update:
    run, update = run_of(config), check_nodes.tally(state, config)
    faults = errors(convert(update["findings"], list[Finding]))
    can_revise = run.settings.roles.writer and is_markdown(run.post.path)
    if faults and not (can_revise and all(RULES[fault.rule].revisable for fault in faults)):
        update["verdict"] = "stuck"
    # Only a person can tell whether a request was met, so the writer gets it once in a run.
    elif state["left"] == state["budget"] > 0 and (asked := requested_changes(run)):
        update = {"verdict": "failed", "findings": [*update["findings"], *to_builtins(asked)]}
    if update["verdict"] != "failed":
        commit_verdict(run, {**state, "verdict": update["verdict"], "findings": update["findings"]})
    return {**update, "rounds": [update["findings"]]}


def revise(state: DraftState, config: Config) -> Update:
    run, faults = run_of(config), errors(convert(state["findings"], list[Finding]))
    role = run.settings.roles.writer
    texts = {run.settings.share_path(run.slug, share.channel, share.number): share for share in run.shares}
    assert role is not None
    progress = f"{state['budget'] - state['left'] + 1} of {state['budget']}"
    if found := [fault for fault in faults if fault.file not in texts]:
        message = Message(f"Revise {run.slug} ({progress})", "revise", run.slug, listed(found))
        writer.revise_post(run, role, found, message)
    for path, share in texts.items():
        if found := [fault for fault in faults if fault.file == path]:
            place = for_channel(share)
            subject = f"Revise the share text of {run.slug}{place} ({progress})"
            writer.write_share_text(
                run, role, share, found, Message(subject, "revise", run.slug, listed(found))
            )
    add_cover_and_share(run)
    return {"files": run.hashes, "left": state["left"] - 1}


def reject(state: DraftState, config: Config) -> None:
    run = run_of(config)
    path, check = run.settings.report_path(run.slug), replace(check_nodes.check_of(state), verdict="rejected")
    if run.snapshot.has(path):
        commit_edits(run.repo, [path], Message(f"Edit the report on {run.slug}", "edit", run.slug))
    subject = f"Reject {run.slug} after {count(state['budget'], 'revision')}"
    _commit(run, state, check, subject, "reject", {path: _report(run, state).encode()})


def approve(state: DraftState, config: Config) -> None:
    """The route pauses before this node, and no program can take it further."""
    raise Held("only a person approves a post", fix=command("approve", run_of(config).slug))


def commit_verdict(run: DraftRun, state: DraftState) -> None:
    check, entry = check_nodes.check_of(state), run.entry
    earlier = entry.check if entry and entry.check and entry.check.files == check.files else None
    if earlier and _is_same_verdict(earlier, check):
        run.require_unchanged()
    else:
        _commit(run, state, check, f"Check {run.slug}: {check.verdict}", "check", {})


def _is_same_verdict(earlier: Check, check: Check) -> bool:
    """Models' findings are ignored, as their wording varies. A failure must not replace a rejection."""

    def comparable(one: Check) -> tuple[object, ...]:
        return one.verdict, one.by, [finding for finding in one.findings if finding.rule not in _MODELS]

    return (earlier.verdict, check.verdict) == ("rejected", "failed") or comparable(earlier) == comparable(
        check
    )


def _commit(
    run: DraftRun, state: DraftState, check: Check, subject: str, step: str, also: Mapping[str, bytes]
) -> None:
    asked = [opinion for opinion in check_nodes.opinions(state).values() if opinion["model"]]
    spent = trailers(
        [opinion["model"] for opinion in asked],
        sum(opinion["tokens_in"] for opinion in asked),
        sum(opinion["tokens_out"] for opinion in asked),
    )
    message = Message(subject, step, run.slug, listed(errors(list(check.findings))), spent)
    with run.committing():
        if commit_check(run.repo, run.settings, run.slug, check, message, also):
            run.commits.append(subject)


def _report(run: DraftRun, state: DraftState) -> str:
    parts = [
        f"# Rejected: {one_line(run.slug)}",
        f"The draft still failed after {count(state['budget'], 'revision')}, and is kept. "
        f"Edit it, or start a run with a full budget: `{command('advance', run.slug)}`",
    ]
    for number, findings in enumerate(state["rounds"]):
        heading = f"## Round {number + 1}: {f'after revision {number}' if number else 'the draft'}"
        # Indented as code, so that a model's words stay text wherever the report is rendered.
        lines = ("    {file}:{line} {severity} {rule}: {message}".format_map(one) for one in findings)
        parts += [heading, "\n".join(lines)]
    return "\n\n".join(parts) + "\n"
