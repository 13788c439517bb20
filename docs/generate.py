"""Rewrites the parts of the manual that come from the code: `make docs`."""

import re
from collections.abc import Iterator
from pathlib import Path

import click

from copydesk.checks.catalogue import RULES
from copydesk.flows.routes import route
from copydesk.posts import markdown, python_markdown, urls
from copydesk.util import limits
from copydesk_cli.main import SECTIONS, main

DOCS = Path(__file__).parent
BLOCK = re.compile(r"(<!-- generated: (\w+) ?(\w*) -->\n).*?(?=<!-- end -->)", re.DOTALL)


def table(*rows):
    head, *rest = ("| " + " | ".join(row) + " |\n" for row in rows)
    return head + "|---" * len(rows[0]) + "|\n" + "".join(rest)


def diagram(name):
    return f"```mermaid\n{route(name).get_graph().draw_mermaid().rstrip()}\n```\n"


def commands(_):
    top = click.Context(main)
    parts = []
    for section, names in SECTIONS.items():
        rows = (row for name in names for row in command_rows(name, main.get_command(top, name)))
        parts.append(f"## {section}\n\n" + table(("Command", "Does", "Flags"), *rows))
    return "\n".join(parts)


def command_rows(name, command) -> Iterator[tuple[str, str, str]]:
    if isinstance(command, click.Group):
        for below in command.commands.values():
            if not below.hidden:
                yield from command_rows(f"{name} {below.name}", below)
        return
    _, *arguments = command.collect_usage_pieces(click.Context(command))
    options = (one for one in command.params if isinstance(one, click.Option) and not one.hidden)
    flags = " ".join(f"`{max(one.opts, key=len)}`" for one in options)
    yield f"`{' '.join([name, *arguments])}`", command.get_short_help_str(200), flags


def rules(_):
    rows = (
        (f"`{rule.name}`", rule.weight, rule.description + " Cannot be waived." * (not rule.waivable))
        for rule in sorted(RULES.values(), key=lambda rule: (rule.weight, rule.name))
    )
    return table(("Rule", "Weight", "Finds"), *rows)


def permalink(_):
    rows = [(f"`{{{name}}}`", re.sub(r"(\{\w+\})", r"`\1`", said)) for name, said in urls.FIELDS.items()]
    dates = ", ".join(f"`{{{name}}}`" for name in urls.DATE_FIELDS)
    return table(("Field", "Stands for"), *rows, (dates, "parts of the post's date; `i_` drops the zero"))


def input_limits(_):
    return table(
        ("Input", "Limit"),
        (
            "A post, share text, brief, source, entry or `copydesk.yaml`",
            f"{limits.TEXT_BYTES // limits.MB} MB",
        ),
        ("An image, or another file that a post covers", f"{limits.FILE_BYTES // limits.MB} MB"),
        ("Pixels of an image", f"{limits.IMAGE_PIXELS:,}"),
        ("A feed, an OPML list, or a page that is read", f"{limits.FEED_BYTES // limits.MB} MB"),
        ("A model's reply", f"{limits.REPLY_BYTES // limits.MB} MB"),
        ("Levels of nesting in YAML, TOML, JSON or Markdown", f"{limits.NESTING}"),
        ("Values in YAML, with each alias spelt out", f"{limits.YAML_VALUES:,}"),
        ("Markdown marks in one paragraph", f"{markdown.MARKS_IN_PARAGRAPH:,}"),
        ("Paragraphs, items and table cells in a post", f"{markdown.BLOCKS:,}"),
        ("The same under `python-markdown`", f"{python_markdown.BLOCKS:,}"),
        ("Footnotes under `python-markdown`", f"{python_markdown.FOOTNOTES:,}"),
        ("Links in one paragraph under `python-markdown`", f"{python_markdown.LINKS_IN_PARAGRAPH:,}"),
    )


MAKERS = {maker.__name__: maker for maker in (diagram, commands, rules, permalink, input_limits)}


def fresh(page: str) -> str:
    return BLOCK.sub(lambda block: block[1] + MAKERS[block[2]](block[3]), page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(fresh(path.read_text("utf-8")), "utf-8")
