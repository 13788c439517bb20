"""The generator's settings, from the same commit or working tree as the posts that they apply to."""

from weakref import WeakKeyDictionary

from copydesk.config import Settings
from copydesk.generators.base import Generator
from copydesk.generators.site_config import BuildOptions, SiteFolder
from copydesk.repo.snapshot import Snapshot

_READ: WeakKeyDictionary[Snapshot, dict[tuple[Generator, str], BuildOptions]] = WeakKeyDictionary()


def build_options(snapshot: Snapshot, settings: Settings) -> BuildOptions:
    known, generator, root = _READ.setdefault(snapshot, {}), settings.generator, settings.site.root
    if (generator, root) not in known:
        known[generator, root] = generator.build_options(SiteFolder(snapshot, root))
    return known[generator, root]
