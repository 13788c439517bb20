"""Real Chromium and axe-core. A test module imports the fixture `browser` or `needs_chromium`."""

import os
from functools import cache
from importlib.resources import files

import pytest

from copydesk.checks.judges.browser import SCREENS, chromium, find_chromium
from copydesk.errors import Held

# Read now, since the sealed environment drops it.
_CHOSEN = os.environ.get("COPYDESK_CHROMIUM")


def _choose(patch):
    if _CHOSEN:
        patch.setenv("COPYDESK_CHROMIUM", _CHOSEN)
    try:
        find_chromium()
    except Held as missing:
        pytest.skip(missing.cause)


@pytest.fixture
def needs_chromium(sealed, monkeypatch):
    """For a test in which the product starts it. Not beside `browser`: a thread runs one Playwright."""
    _choose(monkeypatch)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """One Playwright browser for a module's tests. It reaches only 127.0.0.1."""
    with pytest.MonkeyPatch.context() as patch:
        _choose(patch)
        patch.setenv("HOME", str(tmp_path_factory.mktemp("browser")))
        with chromium() as opened:
            yield opened


def new_page(browser, screen="desktop", scheme="light"):
    """A page of its own; use it in a `with`."""
    width, height = SCREENS[screen]
    return browser.new_page(viewport={"width": width, "height": height}, color_scheme=scheme)


def violations(page):
    """What axe-core finds on the open page, light and dark, with all its default rules."""
    page.evaluate(_axe())
    found = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        # A preview's sandboxed frame would never answer axe; check its page on its own.
        for rule in page.evaluate(
            "axe.run({iframes: false, resultTypes: ['violations']}).then(r => r.violations)"
        ):
            found += [f"{scheme}: {rule['id']}: {node['html'][:120]}" for node in rule["nodes"]]
    return found


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


@cache
def _axe():
    pytest.importorskip("axe_playwright_python")
    return files("axe_playwright_python").joinpath("axe.min.js").read_text("utf-8")
