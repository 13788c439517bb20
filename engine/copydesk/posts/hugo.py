"""Asking Hugo itself where a post's page will be."""

import csv
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote

from copydesk.config import Settings
from copydesk.posts.generators import in_site
from copydesk.posts.post import Post

TIMEOUT = 60


def listed_path(root: Path, settings: Settings, post: Post) -> str | None:
    """As `url_path`, by the files in the checkout at `root`. None if Hugo is missing or fails."""
    program, base = shutil.which("hugo"), settings.site.url
    if program is None or base is None:
        return None
    with tempfile.TemporaryDirectory() as scratch:
        # Hugo gets none of the publisher's secrets, fetches no module, and writes only to the scratch folder.
        environment = {
            name: os.environ[name] for name in ("PATH", "HOME", "SYSTEMROOT") if name in os.environ
        }
        environment |= {"HUGO_NOBUILDLOCK": "true", "HUGO_MODULE_PROXY": "off", "GOPROXY": "off"}
        environment |= {f"HUGO_{name}DIR": f"{scratch}/{name}" for name in ("RESOURCE", "CACHE", "PUBLISH")}
        environment |= {"HUGO_BASEURL": base}
        try:
            listing = subprocess.run(
                [program, "list", "all"],
                cwd=root / settings.site.root,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT,
                check=True,
            ).stdout.decode(errors="replace")
        except (OSError, subprocess.SubprocessError):
            return None
    # A launcher or a warning may print before the table.
    _, header, rows = listing.partition("path,slug,")
    for row in csv.DictReader((header + rows).splitlines(keepends=True)):
        address = unquote(row.get("permalink") or "")
        if in_site(settings, row["path"]) == post.path and address.startswith(unquote(base)):
            return "/" + address.removeprefix(unquote(base))
    return None
