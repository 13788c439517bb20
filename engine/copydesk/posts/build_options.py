"""The generator's settings, from the same commit or working tree as the posts that they apply to."""

from copydesk.config import Settings
from copydesk.generators.site_config import BuildOptions, SiteFolder
from copydesk.repo.snapshot import Snapshot, once_per_snapshot


@once_per_snapshot
def build_options(snapshot: Snapshot, settings: Settings) -> BuildOptions:
    return settings.generator.build_options(SiteFolder(snapshot, settings.site.root))
