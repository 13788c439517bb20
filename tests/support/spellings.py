"""The ways in which people write, name and file a post. Each sample holds a marker that no other does."""

import json
import random
import re
from itertools import count, product
from typing import NamedTuple

import tomlkit
import yaml

MARKER = re.compile(r"zq\d{4}x")
DAY = "2025-03-04"

_WORDS = """amber anchor barge beacon bell bramble brine cable chalk cliff copper crab dune eel ember ferry
    flint fog gale gorse granite gull harbour heron kelp keel lantern ledge marsh mast mussel net oar otter
    pebble pier quay reed rope salt sand shingle skiff slate spray tern thrift tide wharf whelk"""
_numbers = count()


class Sample(NamedTuple):
    about: str
    marker: str
    files: dict[str, str]


def sample(about, files):
    """In these paths and texts, MARK stands for the marker and PROSE for a sentence that holds it."""
    number = next(_numbers)
    marker, words = f"zq{number:04}x", random.Random(number)

    def filled(text):
        prose = f"The {' '.join(words.sample(_WORDS.split(), 12))} MARK."
        return text.replace("PROSE", prose).replace("MARK", marker)

    return Sample(about, marker, {filled(path): filled(text) for path, text in files.items()})


def page(fields="", opening="---", closing="---"):
    """It gets a title and a date unless `fields` has them. A bare `date:` stands for none."""
    usual = [
        line for line in ("title: About MARK", f"date: {DAY}") if f"\n{line.split()[0]}" not in f"\n{fields}"
    ]
    given = re.sub(r"\Adate:(\n(?! )|\Z)", "", fields)
    return "\n".join(filter(None, [opening, *usual, given])) + f"\n{closing}\n\nPROSE\n"


def fences(fields):
    """A post whose front matter holds these YAML fields, in each format and between each pair of fences."""
    data = {"title": "About MARK", "date": DAY} | yaml.safe_load(fields)
    as_toml, as_json = tomlkit.dumps(data), json.dumps(data, indent=1)
    openings = [
        "---",
        "--- ",
        "---  ",
        "---\t",
        "---yaml",
        "--- yaml",
        "----",
        "------",
        "\n---",
        "\n\n---",
        " ---",
    ]
    closings = ["--- ", "...", "----", "------", " ---", "--- # end"]
    return {
        **{f"opened by {opening!r}": page(fields, opening) for opening in openings},
        **{f"closed by {closing!r}": page(fields, closing=closing) for closing in closings},
        "six dashes twice": page(fields, "------", "------"),
        "below a comment": page(fields, "<!-- a note -->\n---"),
        "below a no-break space": page(fields, "\xa0\n---"),
        "a blank line inside": page(fields, "---\n"),
        "no opening fence": page(fields).removeprefix("---\n"),
        "no fences": page(fields, closing="").removeprefix("---\n"),
        "no body": page(fields).removesuffix("\n\nPROSE\n"),
        "TOML": f"+++\n{as_toml}+++\n\nPROSE\n",
        "TOML with spaces": f"+++ \n{as_toml}+++ \n\nPROSE\n",
        "TOML between dashes": f"---toml\n{as_toml}---\n\nPROSE\n",
        "JSON": f"{as_json}\n\nPROSE\n",
        "JSON between dashes": f"---\n{as_json}\n---\n\nPROSE\n",
        "JSON, named": f"---json\n{as_json}\n---\n\nPROSE\n",
    }


def encodings(text):
    crlf = text.replace("\n", "\r\n")
    return {
        "LF": text,
        "CRLF": crlf,
        "CR": text.replace("\n", "\r"),
        "BOM": f"\ufeff{text}",
        "both": f"\ufeff{crlf}",
    }


def wordings(fields):
    """These YAML fields with the last one written in other ways, or beside others that may undo it."""
    *above, last = fields.split("\n")
    indent, key, value = re.fullmatch(r"( *)(\w+): (.*)", last).groups()
    other = {"true": "false", "false": "true"}.get(value, "published")
    loose = {"true": ["yes", "on", "1"], "false": ["no", "off", "0", "null"]}.get(value, [])
    values = [value.title(), value.upper(), value[0] + value[1:].upper(), f'"{value}"', f"'{value}'", *loose]
    values += [
        f"{value} # soon",
        f"{value}# soon",
        f"{value}  ",
        f"\t{value}",
        f"!!str {value}",
        f"&a {value}",
    ]
    values += [f"\n  {value}", f"{value}\n  soon", f"[{value}]", f"{value}\xa0"]
    lines = [
        *(f"{key}: {one}" for one in values),
        *(f"{one}: {value}" for one in (key.title(), key.upper(), f'"{key}"', f"{key} ", f"# {key}")),
        f"{key}:{value}",
        f"{key}: {value}\n{key}: {other}",
        f"{key}: {other}\n{key}: {value}",
        f"{key}: {value}\n{key.title()}: {other}",
        f"{key.upper()}: {other}\n{key}: {value}",
        f"params:\n  {key}: {value}",
        f"note: |\n  {key}: {value}",
        f"note: |\n  One\n  ---\n  Two\n{key}: {value}",
        f"note: One ---\n{key}: {value}",
        f"note: One --- two\n{key}: {value}",
        f"---note: One\n{key}: {value}",
        f"base: &base\n  {key}: {value}\n<<: *base",
        f"base: &base\n  {key}: {other}\n{key}: {value}\n<<: *base",
        f"note: !mine One\n{key}: {value}",
        f"updated: 2025-13-45\n{key}: {value}",
        f"tags: [MARK]\ndescription: On MARK\n{key}: {value}",
    ]
    return ["\n".join([*above, *(indent + part for part in line.split("\n"))]) for line in lines]


EXTENSIONS = ["md", "MD", "markdown", "mdown", "mkd", "mkdn", "mkdown", "mdwn", "mdtxt", "mdtext", "mdx"]
EXTENSIONS += ["html", "htm", "adoc", "rst", "org"]
PLACES = [
    *(f"NAME.{extension}" for extension in EXTENSIONS),
    *(
        "_NAME.md",
        ".NAME.md",
        "#NAME.md",
        "~NAME.md",
        "NAME.md~",
        "NAME.md.bak",
        "NAME.old.md",
        "NAME.fr.md",
        "MARK-bare.md",
    ),
    *(
        "2025/NAME.md",
        "_old/NAME.md",
        ".old/NAME.md",
        "drafts/NAME.md",
        "_drafts/NAME.md",
        "manifest/NAME.md",
    ),
    *("NAME/index.md", "NAME/Index.md", "NAME/index.fr.md", "NAME/notes.md", "NAME/README.md", "NAME/a/b.md"),
    *("NAME/_index.old.md", "NAME/_index.de.md", "NAME/_index.fr.old.md"),
]


def crossed(folder, name, ways):
    """Each way of hiding in each spelling, and a hidden and a plain post in each place."""
    path = f"{folder}/{name}.md"
    for way in ways:
        for fence, text in fences(way).items():
            for encoding, saved in encodings(text).items():
                if way == ways[0] or encoding == "LF":
                    yield sample(f"{way!r}, {fence}, {encoding}", {path: saved})
        for fields in wordings(way):
            yield sample(repr(fields), {path: page(fields)})
        bundle = {f"{folder}/{name}/index.md": page(way)}
        for inner, text in (("chart.svg", "<svg>MARK</svg>"), ("data/a.csv", "MARK"), ("part.md", page())):
            yield sample(f"{way!r} beside {inner}", bundle | {f"{folder}/{name}/{inner}": text})
    for place, fields in product(PLACES, ["", *ways[:1]]):
        yield sample(f"{place} with {fields!r}", {f"{folder}/{place.replace('NAME', name)}": page(fields)})
