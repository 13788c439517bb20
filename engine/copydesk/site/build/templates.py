"""The theme's templates, and a workspace's own in their place."""

import re
import traceback
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build.direction import text_direction
from copydesk.site.build.language import direction_of
from copydesk.site.build.layout import digest
from copydesk.util.text import decode, one_line

if TYPE_CHECKING:
    from jinja2 import Environment

_HERE = Path(__file__).parent
# XML has no way to hold these.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class SiteInfo(NamedTuple):
    """What every template knows as `site`."""

    title: str
    description: str
    author: str
    language: str
    direction: str
    url: str


class Theme(NamedTuple):
    site: SiteInfo
    folder: str
    overrides: tuple[tuple[str, str], ...]  # name, text


def theme_of(settings: Settings, base_url: str, source: Snapshot) -> Theme:
    folder, given = settings.on_desk("templates"), settings.site
    language = given.language.replace("_", "-")
    url = base_url.rstrip("/") + "/"
    site = SiteInfo(given.title, given.description, given.author, language, direction_of(language), url)
    paths = sorted(path for path in source.under(folder) if path.endswith((".html", ".xml", ".css")))
    return Theme(site, folder, tuple((p[len(folder) + 1 :], decode(source.read(p), p)) for p in paths))


@cache
def code_version() -> str:
    """Changes with anything installed that shapes a page, and is the same on every machine."""
    patterns = ("site/build/*.py", "site/build/theme/*", "posts/*.py", "generators/*.py", "util/slugify.py")
    own = [path for pattern in patterns for path in _HERE.parents[1].glob(pattern)]
    # Each of these files holds its library's version, and reading it is quicker than asking for that.
    specs = map(find_spec, ("markdown_it", "mdit_py_plugins", "pygments"))
    libraries = [Path(spec.origin) for spec in specs if spec and spec.origin]
    return digest([path.read_text("utf-8") for path in (*sorted(own), *libraries)])


def fill(theme: Theme, name: str, **values: object) -> bytes:
    try:
        text = _environment(theme).get_template(name).render(values)
    except Exception as error:  # A template is a program, and can fail as any program can.
        frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        theirs = [
            frame for frame in frames if frame[0] in {f"{theme.folder}/{n}" for n, _ in theme.overrides}
        ]
        if not theme.overrides:
            raise
        file, line = theirs[-1] if theirs else (theme.folder, None)
        cause = f"the template fails: {one_line(str(getattr(error, 'message', None) or error))}"
        fix = "Mend it, or delete it to get the theme's own back."
        raise BadInput(cause, file=file, line=line, fix=fix) from None
    return _FORBIDDEN.sub("\ufffd", text).encode()


@lru_cache(maxsize=4)
def _environment(theme: Theme) -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined, TemplateNotFound
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    own = {path.name: path for path in _HERE.glob("theme/*")}
    overrides = dict(theme.overrides)

    def load(name: str) -> tuple[str, str, None]:
        if name in overrides:
            return overrides[name], f"{theme.folder}/{name}", None
        if path := own.get(name.removeprefix("theme/")):
            return path.read_text("utf-8"), str(path), None
        raise TemplateNotFound(name, f"there is no template named {name}")

    # The sandbox doubles a template's time, and the theme's own need none.
    environment = (ImmutableSandboxedEnvironment if overrides else Environment)(
        loader=FunctionLoader(load),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    # The same input must give the same bytes.
    del environment.filters["random"], environment.globals["lipsum"]
    environment.filters["direction"] = text_direction
    environment.globals["site"] = theme.site
    return environment
