"""Reading the text of a page."""

from copydesk.site.verify.html_text import read_html


def test_a_minified_page_that_leaves_out_its_optional_tags_is_read():
    page = read_html("<!doctype html><title>Tides</title><style>p{}</style><main><p>Low water.</main>")
    assert (page.titles, page.text.strip()) == (["Tides"], "Low water.")
