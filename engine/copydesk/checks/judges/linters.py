"""The team's own Vale, and any program that prints `file:line:col: message`, as findings."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from copydesk import config
from copydesk.approval.finding import Finding
from copydesk.checks.rule import Rule
from copydesk.checks.rules.judged import LINTER, VALE
from copydesk.config import Linter, Settings
from copydesk.errors import Held
from copydesk.models import program
from copydesk.posts.post import Post
from copydesk.posts.share_texts import text_paths
from copydesk.repo.snapshot import Snapshot
from copydesk.util.files import write_whole
from copydesk.util.secret_patterns import secrets_in
from copydesk.util.text import one_line

_TIMEOUT = 120
_MOST_FINDINGS = 100  # of one linter
_REPORTED = re.compile(r"(?P<file>.+?):(?P<line>\d{1,7})(?::(?P<column>\d{1,7}))?(?::\s*|\s+)(?P<said>\S.*)")
_MILD = re.compile(r"\W*(warn(ing)?|info|note|hint|suggestion)\b", re.IGNORECASE)


class _Alert(msgspec.Struct, rename="pascal"):
    check: str
    message: str
    severity: str
    line: int
    span: tuple[int, int]


class _Texts(NamedTuple):
    root: Path
    paths: dict[str, str]  # in the repository, by the name that a linter is given


def linter_findings(snapshot: Snapshot, settings: Settings, post: Post) -> list[Finding]:
    """Vale's settings say which files it reads, so it gets the share texts too. A command gets the post."""
    root, found = snapshot.repo.root, []
    shares = filter(snapshot.has, text_paths(snapshot, settings, post.slug) if post.share else ())
    with tempfile.TemporaryDirectory(prefix="copydesk-") as spare:
        paths = {_on_disk(snapshot, path, Path(spare)): path for path in (post.path, *shares)}
        texts = _Texts(root, paths)
        for linter in settings.check.linters:
            reported = _command(linter, texts) if linter.command else _vale(settings, texts)
            found += sorted(reported, key=lambda finding: finding.severity)[:_MOST_FINDINGS]
    return found


def vale_settings(root: Path, settings: Settings) -> list[Path]:
    names = (".vale.ini", "_vale.ini", "vale.ini")
    places = (root / folder / name for folder in (".", settings.site.root) for name in names)
    return [place for place in places if place.is_file()]


def _on_disk(snapshot: Snapshot, path: str, spare: Path) -> str:
    """A linter's settings go by a file's path, so only bytes that are not in their place are copied."""
    file, data = snapshot.repo.root / path, snapshot.read(path)
    if file.is_file() and file.read_bytes().splitlines() == data.splitlines():
        return f"./{path}" if path.startswith("-") else path
    write_whole(spare / path, data)
    return str(spare / path)


def _vale(settings: Settings, texts: _Texts) -> Iterator[Finding]:
    if not shutil.which("vale"):
        raise Held(
            "`check.linters` names vale, which is not installed",
            fix=f"Install it from https://vale.sh, or take it out of {config.FILE}.",
        )
    own = [f"--config={file}" for file in vale_settings(texts.root, settings)[:1]]
    command = ["vale", "--output=JSON", "--no-exit", *own, *texts.paths]
    ran = program.run("the linter", command, texts.root, b"", _TIMEOUT)
    try:
        alerts = msgspec.json.decode(ran.out, type=dict[str, list[_Alert]])
    except ValueError:
        said = re.search(rb'"Text": ("(?:[^"\\]|\\.)*")', ran.err + ran.out)
        words = msgspec.json.decode(said[1]) if said else ran.output
        raise _failed("vale", words, "Check .vale.ini. If it names packages, run: vale sync") from None
    for name, listed in alerts.items():
        path = _path_of(name, texts)
        for one in listed if path else ():
            first, last = one.span
            yield _finding(
                VALE, path, one.line, first, last + 1, f"{one.message} ({one.check})", one.severity != "error"
            )


def _command(linter: Linter, texts: _Texts) -> list[Finding]:
    """What it prints is an error if it also ends in failure, and does not itself call it less."""
    name, found = Path(linter.command[0]).name, []
    ran = program.run("the linter", [*linter.command, next(iter(texts.paths))], texts.root, b"", _TIMEOUT)
    for reported in map(_REPORTED.fullmatch, ran.output.splitlines()):
        if reported and (path := _path_of(reported["file"].strip(), texts)):
            is_mild = ran.status == 0 or bool(_MILD.match(reported["said"]))
            column, said = int(reported["column"] or 0), f"{reported['said']} ({name})"
            found.append(_finding(LINTER, path, int(reported["line"]), column, column + 1, said, is_mild))
    if ran.status and not found:
        said = f"it ended with status {ran.status}, and printed no `file:line:col: message`. {ran.output}"
        raise _failed(name, said, f"Run it by hand on the post, or mend `check.linters` in {config.FILE}.")
    return found


def _path_of(name: str, texts: _Texts) -> str:
    """A linter may spell a path in its own way. Empty for a file that it was not given."""

    def real(spelt: str) -> str:
        return os.path.realpath(texts.root / spelt.replace("\0", ""))

    return next((path for given, path in texts.paths.items() if real(given) == real(name)), "")


def _finding(rule: Rule, path: str, line: int, column: int, end: int, said: str, is_mild: bool) -> Finding:
    found = rule.finding(path, max(line, 1), _shown(said), warn_only=is_mild)
    return msgspec.structs.replace(found, column=column, end_column=end) if column > 0 else found


def _failed(name: str, said: str, fix: str) -> Held:
    return Held(f"the linter `{name}` failed: {_shown(said)}", fix=fix)


def _shown(said: str) -> str:
    return "[its words quote a secret]" if secrets_in(said) else one_line(said)[:400]
