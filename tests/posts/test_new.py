"""Where `new` puts a post and `advance` its cover, on a site that has its own ways."""

import pytest

from support.blog import post_text
from support.existing import live_site

JEKYLL = {"_config.yml": 'url: "URL"\n'}


def new_post(site):
    path = site.ok("new", "Sea legs").split()[1]
    return path, site.read(path)


@pytest.mark.parametrize(("earlier", "author"), [("Ada", "Test Writer"), ("writer", "writer")])
def test_a_new_post_bears_its_own_writers_name(tmp_path, earlier, author):
    posts = {
        "_posts/2020-01-02-a.md": post_text(author=earlier),
        "_posts/2021-01-02-b.md": post_text(author="Dana"),
    }
    site = live_site(tmp_path, JEKYLL | posts)
    site.ok("init")
    assert f"\nauthor: {author}\n" in new_post(site)[1]


@pytest.mark.parametrize(
    ("folders", "usual"),
    [(["en", "fr", "fr"], "_posts/en"), (["sea", "sea"], "_posts/sea"), (["sea", "land"], "_posts")],
)
def test_a_new_post_goes_into_the_usual_folder_with_its_language(tmp_path, folders, usual):
    posts = {
        f"_posts/{folder}/202{year}-01-02-a.md": post_text(lang="fr" if folder == "fr" else "en")
        for year, folder in enumerate(folders)
    }
    site = live_site(tmp_path, JEKYLL | posts)
    site.ok("init")
    path, text = new_post(site)
    assert path.rpartition("/")[0] == usual and "\nlang: en\n" in text


@pytest.mark.parametrize(
    ("copied", "file", "address"),
    [
        ('"src/_img"', "src/_img/tides-cover.png", "/_img/tides-cover.png"),
        ('{"src/css": "css", "./src/_img/": "/i"}', "src/_img/tides-cover.png", "/i/tides-cover.png"),
        ('"src/**/*.css"', None, None),
    ],
)
def test_a_cover_goes_only_where_eleventy_serves_it(tmp_path, copied, file, address):
    config = f'export default c => {{ c.addPassthroughCopy({copied}); return {{dir: {{input: "src"}}}} }}'
    site = live_site(tmp_path, {"eleventy.config.mjs": config, "src/posts/kelp.md": post_text("Kelp")})
    site.ok("init")
    site.write({"src/posts/tides.md": post_text()})
    said = site.ok("advance", "tides")
    assert site.git("ls-files", "*.png") == (file or "")
    if file:
        assert f"image: {address}\n" in site.read("src/posts/tides.md") and "[cover]" not in said
        assert file in site.read("_desk/manifest/tides.yaml")
    else:
        assert "no folder that it would serve a cover from" in said and "[no-cover]" in said


def test_titles_of_only_emoji_or_signs_get_names_of_their_own(blog):
    paths = [blog.ok("new", title).split()[1] for title in ("🚀", "🌊🌊⛵", "?", "🚀 Go")]
    names = ["rocket", "water-wave-sailboat", "question-mark", "go"]
    assert paths == [f"content/posts/{name}.md" for name in names]
