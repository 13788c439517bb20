"""Printing a diff. The marks stay even in colour, so that it reads the same in a pipe or a paste."""

import sys

from copydesk.history.file_diff import Change
from copydesk.history.word_diff import Passage
from copydesk.util.text import one_line
from copydesk_cli.render.output import _print, say

_MARKS = {"same": ("", "", None), "removed": ("[-", "-]", "red"), "added": ("{+", "+}", "green")}
_MARGIN = " " * 4


def show_changes(changes: list[Change]) -> None:
    for change in changes:
        say(f"\n{one_line(change.path)}: {change.role} {change.how}", bold=True)
        for note in change.notes:
            say(f"  {note}", colour="yellow")
        if change.old and not change.is_text:
            say(f"  was  {change.old}", colour="red")
        if change.new and not change.is_text:
            say(f"  now  {change.new}", colour="green")
        for passage in change.passages:
            _show(passage)


def _show(passage: Passage) -> None:
    say(f"  line {passage.line}", colour="cyan")
    _print(sys.stdout, _MARGIN, None, False, end="")
    for kind, text in passage.pieces:
        opening, closing, colour = _MARKS[kind]
        _print(sys.stdout, opening + text.replace("\n", f"\n{_MARGIN}") + closing, colour, False, end="")
    say()
