"""The anchors that Copydesk expects, against those in each real generator's page."""

from importlib import import_module

import pytest
from bs4 import BeautifulSoup

from copydesk.checks.site_index import SiteIndex
from copydesk.repo.git import open_repo
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import snapshot_at
from support.real_sites import RealSite, installed

HEADINGS = [
    "Plain words",
    "Plain words",
    "Plain words",
    "What's new in C++ & Go 1.22?",
    "1. In/out: a_b, `x.y()` and *more*",
    "A [link](https://a.example/) inside",
    "Dashes -- long --- and - short...",
    'Two  spaces and "quotes"',
    "Un été à Straße",
    "Привет, мир",
    "潮の満ち引き",
    "Crabs 🦀 walk",
    "Fish &amp; chips",
    "The <em>tag</em> way",
]
BODY = "".join(f"## {heading}\n\nText.\n\n" for heading in HEADINGS)
BODY += (
    'Underlined\n----------\n\n> ## Quoted\n\n<span id="by-hand">A</span> note.[^tide]\n\n[^tide]: Text.\n'
)
NAMED = "\n## Named {#own-name}\n"


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("hugo", marks=pytest.mark.slow),
        *(
            pytest.param(name, marks=installed(name))
            for name in ("jekyll", "hexo", "mkdocs", "astro", "docusaurus")
        ),
    ],
)
def test_each_id_is_spelt_as_the_generator_spells_it(tmp_path, name):
    recipe = getattr(import_module(f"generators.test_{name}"), name.upper())
    draft = recipe.draft("")
    ((path, text),) = draft.files.items()
    body = BODY + NAMED * (name != "astro")
    site = RealSite(tmp_path, recipe, {path: f"{text}\n{body}"})
    head = snapshot_at(open_repo(site.blog.root))
    index = SiteIndex(head, settings_in(head))
    site.build()
    address = index.page(path).address.strip("/")
    file = next(filter(lambda one: one.is_file(), (site.out / address, site.out / address / "index.html")))
    page, anchors = BeautifulSoup(file.read_text(), "lxml"), index.anchors(path)
    first, every = page.find(id=["plain-words", "Plain-words"]), page.find_all(id=True)
    real = {element["id"] for element in first.parent.find_all(id=True)}
    if name == "docusaurus":  # its footnotes' ids hold a hash, and the rule lets them pass
        real = {one for one in real if not one.startswith(("user-content-fn", "footnote-label"))}
    assert len(real) >= len(HEADINGS) and not [one for one in real if not anchors.has(one)]
    invented = {one for one in anchors.ids if "fn" not in one} - {element["id"] for element in every}
    assert invented <= {"own-name"} and not anchors.has("plain-word")
