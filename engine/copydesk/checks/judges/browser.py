"""Looking at a post in a real browser, at the width of a phone and of a desktop."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from copydesk.approval.finding import Finding
from copydesk.checks.rule import Rule
from copydesk.checks.rules.judged import BROKEN_IMAGE, CONSOLE_ERROR, OVERFLOW
from copydesk.config import Settings
from copydesk.errors import BadInput, Held
from copydesk.net import loopback
from copydesk.posts import markdown
from copydesk.posts.post import body_of, read_post
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build.assets import assets_of
from copydesk.site.build.builder import preview
from copydesk.site.deploy.static_server import site_app
from copydesk.util.files import write_whole
from copydesk.util.text import decode, one_line

if TYPE_CHECKING:
    from playwright.sync_api import Browser, ConsoleMessage, Page, Response

SCREENS = {"phone": (375, 740), "desktop": (1280, 800)}
PAGE_SECONDS = 30

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "/snap/bin/chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# No name or address resolves but this machine's, which also stops sockets and the browser's own calls home.
_FLAGS = (
    "--disable-quic",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {loopback.HOST}",
)
_OR_OFF = "Or set `check.browser: false`."
_TALLEST_SHOT = 12_000
_MOST_ERRORS = 10
_LAID_OUT = re.compile(
    r"<(pre|table|script|style|svg)\b.*?</\1>"
    r"|<(?!/|!--|(?:p|a|em|strong|s|del|code|li|[ou]l|h[1-6]|blockquote|br|hr|sup|section)\b)[^<>]*>"
    r"|<[^<>]*\sstyle=[^<>]*>",
    re.DOTALL | re.IGNORECASE,
)
_FIND_BROKEN_IMAGES = """async () => {
  const images = [...document.images];
  images.forEach(image => image.loading = "eager");
  const loaded = await Promise.all(images.map(image => image.decode().then(() => true, () => false)));
  return images.filter((image, at) => !loaded[at]).map(image => image.currentSrc || image.src);
}"""
_FIND_OVERFLOW = """() => {
  const {clientWidth: width, scrollWidth} = document.documentElement, body = document.body;
  if (scrollWidth <= width + 1) return null;
  const scrolls = e => e !== body && (getComputedStyle(e).overflowX != "visible" || scrolls(e.parentElement));
  const outside = box => box.right > width + 1 || box.left < -1;
  const all = [...body.querySelectorAll("*")].filter(e => !scrolls(e.parentElement));
  const e = all.find(e => outside(e.getBoundingClientRect()))
    || all.findLast(e => !scrolls(e) && e.scrollWidth > e.clientWidth + 1) || body;
  const clues = [e.getAttribute("style"), e.getAttribute("src"), e.textContent.trim().slice(0, 30)];
  return [scrollWidth - width, e.localName, clues];
}"""


class _Fault(NamedTuple):
    rule: Rule
    message: str
    clues: tuple[str | None, ...] = ()  # text to search the post for, to find the line


def layout_changed(settings: Settings, snapshot: Snapshot, before: Snapshot | None, path: str) -> bool:
    """Whether the post is new, or its images, tables, code or HTML changed. A reworded sentence is not."""
    if before is None or not before.has(path):
        return True
    try:
        return _layout(settings, snapshot, path) != _layout(settings, before, path)
    except BadInput:
        return True


def browser_findings(settings: Settings, snapshot: Snapshot, path: str, shots: Path) -> list[Finding]:
    """Load the post's preview on each screen. Leaves `phone.png` and `desktop.png` in `shots`."""
    files = preview(settings, snapshot, path, "/")
    lines = decode(snapshot.read(path), path).split("\n")
    faults: dict[str, _Fault] = {}
    with chromium() as browser, loopback.serving(site_app(files.get)) as address:
        for screen in SCREENS:
            for fault in _visit(browser, f"{address}/", screen, shots / f"{screen}.png"):
                faults.setdefault(fault.rule.name if fault.rule is OVERFLOW else fault.message, fault)
    # An external site has a theme and shortcodes of its own, so its page may well differ from the preview.
    external = settings.site.kind != "builtin"
    return [
        fault.rule.finding(path, _line(lines, fault), one_line(fault.message), warn_only=external)
        for fault in faults.values()
    ]


def find_chromium() -> str:
    """The user's own browser. Held if it, or Playwright, is missing."""
    if find_spec("playwright") is None:
        fix = f"Install Copydesk again with its `browser` extra. {_OR_OFF}"
        raise Held("the browser check needs Playwright, which is not installed", fix=fix)
    given = os.environ.get("COPYDESK_CHROMIUM")
    if found := next(filter(None, map(shutil.which, [given] if given else _NAMES + _PLACES)), None):
        return found
    cause = f"COPYDESK_CHROMIUM names {given}, which is no program" if given else "none was found"
    fix = f"Install Chromium, Chrome or Edge, or set COPYDESK_CHROMIUM to its path. {_OR_OFF}"
    raise Held(f"the browser check needs Chromium, and {cause}", fix=fix)


@contextmanager
def chromium() -> Iterator["Browser"]:
    """A headless browser that reaches only this machine, for the thread that opens it."""
    program = find_chromium()
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        except Error as error:
            fix = f"Set COPYDESK_CHROMIUM to a browser that works. {_OR_OFF}"
            raise Held(f"{program} does not start: {_first_line(error.message)}", fix=fix) from None
        with browser:
            yield browser


def _layout(settings: Settings, snapshot: Snapshot, path: str) -> object:
    post = read_post(snapshot, settings, path)
    page = markdown.render(body_of(post, snapshot.read(path)), settings.site.markdown)
    files = [(file, snapshot.blob(file)) for file in assets_of(settings, snapshot, post)]
    return post.cover, files, [found[0] for found in _LAID_OUT.finditer(page)]


def _visit(browser: "Browser", url: str, screen: str, shot: Path) -> list[_Fault]:
    from playwright.sync_api import Error, TimeoutError

    width, height = SCREENS[screen]
    errors: list[str] = []
    outside_scripts: list[str] = []

    def on_console(message: "ConsoleMessage") -> None:
        # A file that fails to load is reported as what it is, or was blocked here.
        if message.type == "error" and not re.search("Failed to load resource|net::ERR_", message.text):
            errors.append(message.text)

    def on_response(answer: "Response") -> None:
        if answer.status >= 400 and answer.request.resource_type not in ("image", "other"):
            errors.append(f"{unquote(answer.url.removeprefix(url))} does not load")

    with browser.new_context(viewport={"width": width, "height": height}, service_workers="block") as context:
        context.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page = context.new_page()
        page.set_default_timeout(PAGE_SECONDS * 1000)
        page.on("console", on_console)
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on(
            "requestfailed", lambda r: outside_scripts.append(r.url) if r.resource_type == "script" else None
        )
        page.on("response", on_response)
        try:
            page.goto(url)
            faults = list(_faults(page, url, screen))
            tall = min(int(page.evaluate("document.documentElement.scrollHeight")), _TALLEST_SHOT)
            write_whole(
                shot, page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": 4000, "height": tall})
            )
        except TimeoutError:
            message = f"the page does not finish loading within {PAGE_SECONDS} s"
            return [_Fault(CONSOLE_ERROR, message, ("<script",))]
        except Error as error:
            cause = f"the browser failed on the page: {_first_line(error.message)}"
            raise Held(cause, fix=f"Try again. {_OR_OFF}") from None
    if any(not script.startswith(url) for script in outside_scripts):
        # The post's own script cannot find a library that was blocked here.
        errors = [error for error in errors if not re.search("is not defined|Failed to fetch", error)]
    said = [
        _first_line(error.replace(url, "")) for error in dict.fromkeys(errors) if error != "Failed to fetch"
    ]
    return faults + [
        _Fault(CONSOLE_ERROR, f"the browser reports an error: {error}", (error.split(" ")[0], "<script"))
        for error in said[:_MOST_ERRORS]
    ]


def _faults(page: "Page", url: str, screen: str) -> Iterator[_Fault]:
    # Unlike `evaluate`, this gives up on a page whose script never ends.
    broken = page.wait_for_function(f"async () => [await ({_FIND_BROKEN_IMAGES})()]").json_value()[0]
    for source in broken:
        if source.startswith((url, "data:")):
            name = unquote(source.removeprefix(url))[:80]
            yield _Fault(BROKEN_IMAGE, f"the image {name} does not load", (name, name.rpartition("/")[2]))
    if overflow := page.evaluate(_FIND_OVERFLOW):
        extra, tag, clues = overflow
        message = f"at {screen} width the page scrolls sideways by {extra} px, because of a <{tag}>"
        yield _Fault(OVERFLOW, message, (*clues, f"<{tag}"))


def _first_line(message: str) -> str:
    return one_line(message.strip().partition("\n")[0])[:200]


def _line(lines: list[str], fault: _Fault) -> int:
    return next((n for clue in fault.clues if clue for n, line in enumerate(lines, 1) if clue in line), 1)
