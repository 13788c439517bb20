"""The gate and the addresses, beside what Docusaurus builds."""

from support.real_sites import Recipe, check_every_spelling, installed

pytestmark = installed("docusaurus")

CONFIG = """export default {
  title: 'Sea', url: 'https://sea.example', baseUrl: '/', onBrokenLinks: 'ignore',
  presets: [['classic', {docs: false, pages: false, blog: {feedOptions: {type: 'all'}}}]],
};
"""

DOCUSAURUS = Recipe(
    command=["node_modules/.bin/docusaurus", "build", "--no-minify", "--out-dir", "OUT"],
    packages="docusaurus",
    files={"package.json": "{}", "docusaurus.config.mjs": CONFIG},
    folder="blog",
    name="2025-03-04-MARK",
    posts={
        "2025-03-04-plain.md": "",
        "undated.mdx": "",
        "2025-03-04-Mixed Case_v1.2.md": "",
        "2025-3-4-short.md": "",
        "2025-03-04-slugged.md": "slug: My_Name",
        "2025-03-04-rooted.md": "slug: /sea/rooted",
        "2025-03-04-bundle/index.md": "",
        "2025/03/05/folders.md": "",
        "2025/03-06-half.md": "",
        "news/2025-03-07-filed.md": "",
        "2025-03-08/index.md": "",
    },
    hides=["draft: true"],
    seems_to_hide=["unlisted: true"],
    left_out=("!mine",),  # it fails the build
)


def test_nothing_that_passes_the_gate_is_built(tmp_path):
    check_every_spelling(tmp_path, DOCUSAURUS)
