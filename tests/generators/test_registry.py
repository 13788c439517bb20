"""A generator is one file: no other code names it, and it is loaded only when the settings do."""

import ast
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

from copydesk import generators

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "engine/copydesk/generators"
NAMES = get_args(generators.GeneratorName)


def names_in(source):
    """Generators' names as words in code or in its strings. Comments and docstrings may give examples."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return set(re.findall("[a-z]+", ast.unparse(tree).lower())) & set(NAMES)


def test_no_code_outside_the_package_names_a_generator():
    assert names_in('"""Zola."""\nis_hexo = name == "Hugo"  # Jekyll') == {"hexo", "hugo"}
    files = [
        path for top in ("engine", "cmd") for path in (ROOT / top).rglob("*.py") if path.parent != FOLDER
    ]
    # Parsing is the slow part, and most files need none.
    suspects = [path for path in files if re.search("|".join(NAMES), path.read_text("utf-8").lower())]
    found = {(path.name, name) for path in suspects for name in names_in(path.read_text("utf-8"))}
    # A file extension and a CSS class, which are looked for on every site, whatever builds it.
    extensions = {(name, "astro") for name in ("post.py", "site_index.py", "site_links.py")}
    assert found == {*extensions, ("html_text.py", "zola")}


def test_every_generator_module_is_registered_and_loads():
    written = {path.stem for path in FOLDER.glob("*.py") if "(Generator):" in path.read_text("utf-8")}
    assert written == {*NAMES, "builtin", "unknown"}
    assert all(isinstance(generators.load(name), generators.Generator) for name in written)


def test_reading_a_post_loads_only_the_generator_that_is_named():
    program = """
import sys, copydesk_cli.hook
from copydesk.config import Settings, Site
from copydesk.posts.post import parse_post
parse_post(Settings(site=Site(kind="external", generator="jekyll")), "content/posts/a.md", b"# A")
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in NAMES if f"copydesk.generators.{name}" in loaded] == ["jekyll"]
