from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image, ImageDraw

from copydesk.net.loopback import serving
from copydesk.site.build.builder import outputs, render
from copydesk.site.deploy.static_server import site_app
from support.browser import browser, overflows, violations  # noqa: F401
from support.site import BASE, Blog, image, post

RICH = f"""A [link](https://x.example/{"long" * 40}), https://x.example/{"long" * 40} and `{"code" * 30}`.[^1]

### Starts deep

> Quoted.

- [x] Done

1. [ ] Numbered

> [!WARNING]
> Mind the tide.

![Black](black.png) ![White](white.png)

| |{" heading |" * 12}
|-|{"-|" * 12}
|a|{" 1 |" * 11} The ferry waits for the flood |

```python
@cache
def depth(a=1):  # {"wide " * 40}
    return len("a")
```

![A chart](wide.png)

<img src="wide.png" alt="Set in" style="width: 800px; margin: 0 2rem">

<iframe title="A map" width="560" style="margin-left: 3rem"></iframe>

[^1]: A note.
"""


ARABIC = "يأتي المد مرتين في اليوم `a.b()`. " * 30 + f"\n\n{RICH}"
PAGES = ["posts/a/", "posts/b/", "", "page/2/", "tags/", "tags/sail/", "missing"]


def drawing(colour):
    sheet, out = Image.new("RGBA", (90, 40)), BytesIO()
    ImageDraw.Draw(sheet).rectangle((10, 10, 80, 30), outline=colour, width=4)
    sheet.save(out, "PNG")
    return out.getvalue()


@pytest.fixture
def address(tmp_path):
    files = {
        "posts/a.md": post(body=RICH, tags="[sail]", cover="wide.png", date="2026-05-04"),
        "posts/b.md": post("المد والجزر", ARABIC, tags="[sail]"),
        "posts/wide.png": image(size=(2000, 300)),
        **{f"posts/{colour}.png": drawing(colour) for colour in ("black", "white")},
    }
    blog = Blog(tmp_path, files, page_size=1, author="Ada", description="Notes")
    posts = [replace(one, former=(f"/old/{slug}/",)) for slug, one in blog.posts().items()]
    with serving(site_app(dict(render(outputs(blog.settings, BASE, posts, blog.snapshot))).get)) as served:
        yield served


@pytest.mark.parametrize("width", [320, pytest.param(1280, marks=pytest.mark.ci)])
def test_every_page_is_accessible_and_fits_the_screen(address, browser, width):  # noqa: F811
    with browser.new_page(viewport={"width": width, "height": 800}) as page:
        for path in PAGES:
            page.goto(f"{address}/{path}")
            assert page.evaluate("getComputedStyle(document.body).display") == "flex"
            assert page.evaluate("document.dir") == ("rtl" if path == "posts/b/" else "ltr")
            assert not overflows(page), path
            # axe does not judge the contrast of text on a gradient.
            page.add_style_tag(content="pre, .scrolls { background-image: none !important }")
            assert violations(page) == [], path


@pytest.mark.ci
def test_a_moved_post_opens_at_its_section_with_readable_tables_and_drawings(address, browser):  # noqa: F811
    with browser.new_page(viewport={"width": 320, "height": 800}) as page:
        page.goto(f"{address}/old/a/#starts-deep", wait_until="commit")
        page.wait_for_url(f"{address}/posts/a/#starts-deep")
        cells = page.locator("tbody td")
        assert cells.last.bounding_box()["width"] > 150 > 2 * cells.first.bounding_box()["width"]
        assert (
            page.locator("ol > .task-list-item").evaluate("e => getComputedStyle(e).listStyleType")
            == "decimal"
        )
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            for name in ("Black", "White"):
                shot = Image.open(BytesIO(page.get_by_alt_text(name).screenshot())).convert("L")
                assert abs(shot.getpixel((45, 12)) - shot.getpixel((45, 20))) > 150, (scheme, name)
