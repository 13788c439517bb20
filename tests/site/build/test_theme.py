import pytest

from copydesk.net.loopback import serving
from copydesk.site.deploy.static_server import site_app
from support.browser import browser, new_page, overflows, violations  # noqa: F401
from support.site import Blog, image, post

RICH = f"""A [link](https://x.example/{"long" * 40}), https://x.example/{"long" * 40} and `{"code" * 30}`.[^1]

### Starts deep

> Quoted.

- [x] Done

| |{" heading |" * 12}
|-|{"-|" * 12}
|a|{" 1 |" * 12}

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


@pytest.mark.parametrize("path", ["posts/a/", "posts/b/", "", "tags/", "tags/sail/", "missing"])
def test_a_page_is_accessible_and_fits_a_phone(tmp_path, browser, path):  # noqa: F811
    files = {
        "posts/a.md": post(body=RICH, tags="[sail]", cover="wide.png", date="2026-05-04"),
        "posts/b.md": post("المد والجزر", "يأتي المد مرتين في اليوم `a.b()`.", tags="[sail]"),
        "posts/wide.png": image(size=(2000, 300)),
    }
    site = Blog(tmp_path, files, page_size=1, author="Ada", description="Notes").files()
    with serving(site_app(site.get)) as address, new_page(browser, "phone") as page:
        page.goto(f"{address}/{path}")
        assert page.evaluate("getComputedStyle(document.body).display") == "flex"
        assert page.evaluate("document.dir") == ("rtl" if path == "posts/b/" else "ltr")
        assert not overflows(page)
        assert violations(page) == []
