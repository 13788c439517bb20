"""The one repository whose ledger counts. A fork or a mirror has a copy, which misses later shares."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from copydesk.config import LEDGER_BRANCH, LOCAL
from copydesk.config.parse import refuse_newer
from copydesk.errors import CopydeskError, Held
from copydesk.repo.location import Location, location_of
from copydesk.repo.remote import Remote, SelfRemote, named, remote_names
from copydesk.repo.snapshot import Committed
from copydesk.util.text import argument

FILE = "home.json"  # beside the records, where a Copydesk that knows nothing of it leaves it alone
VERSION = 1

SHOW = "copydesk ledger home"
MOVE = f"{SHOW} --move"
ALIAS = f"{SHOW} --alias"


class Home(Struct, frozen=True, kw_only=True):
    version: int = VERSION
    location: Location
    aliases: tuple[Location, ...] = ()

    def includes(self, address: str) -> bool:
        return any(map(location_of(address).is_same, (self.location, *self.aliases)))


def home_in(ledger: Committed) -> Home | None:
    if not ledger.has(FILE):
        return None
    file = f"{LEDGER_BRANCH}:{FILE}"
    try:
        given = msgspec.json.decode(ledger.read(FILE))
        refuse_newer(given, VERSION, file)
        return msgspec.convert(given, Home)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        fix = f"If this remote is the one that publishes: {MOVE}"
        raise Held(f"the ledger's home is damaged: {error}", file=file, fix=fix) from None


def encode_home(home: Home) -> dict[str, bytes]:
    return {FILE: msgspec.json.format(msgspec.json.encode(home), indent=2) + b"\n"}


def require_home(remote: Remote, ledger: Committed) -> None:
    home = home_in(ledger)
    if home and not is_home(remote, home):
        raise Held(
            f"the ledger on `{remote.name}` ({location_of(remote.url)}) is a copy of the one at"
            f" {home.location}, so nothing is published from it: a post could be shared twice",
            fix=ways_home(remote, home),
        )


def is_home(remote: Remote, home: Home) -> bool:
    """A repository that publishes from its own hook cannot know the host name by which people push to it."""
    folder = location_of(remote.url).path
    is_its_path = home.location.inode is None and f"/{folder}".endswith(f"/{home.location.path}")
    is_server = isinstance(remote, SelfRemote) and not remote.repo.is_local_target
    return home.includes(remote.url) or (is_server and is_its_path)


def step_to_home(remote: Remote, ledger: Committed) -> str | None:
    """What must come before a push or `publish`, if this remote has only a copy."""
    try:
        home = home_in(ledger)
    except CopydeskError:
        return None  # `publish` will say what is wrong
    if home is None or home.includes(remote.url):
        return None
    return switch_command(remote, there) if (there := remote_at(remote, home)) else SHOW


def ways_home(remote: Remote, home: Home) -> str:
    """The safe way comes first."""
    there = remote_at(remote, home)
    return (
        f"To publish from its home: {switch_command(remote, there)}\n"
        if there
        else f"To publish from its home, work in a clone of {home.location}\n"
    ) + (f"If the blog has moved here for good: {MOVE}\nIf both addresses are one repository: {ALIAS}")


def switch_command(remote: Remote, other: Remote) -> str:
    """Gives the other remote the name that the settings publish to."""
    name, spare = argument(remote.name), f"{remote.name}-copy"
    while spare in remote_names(remote.repo):
        spare += "-copy"
    renames = f"git remote rename {name} {argument(spare)} && git remote rename {argument(other.name)} {name}"
    return f"{renames} && git fetch {name}"


def remote_at(remote: Remote, home: Home) -> Remote | None:
    """Another of this clone's remotes that is the home."""
    return next((other for other in other_remotes(remote) if home.includes(other.url)), None)


def other_remotes(remote: Remote) -> list[Remote]:
    """Those that are elsewhere. The local target's ledger is a rehearsal's, and no copy of another."""
    names = (name for name in remote_names(remote.repo) if name not in (remote.name, LOCAL))
    others = filter(None, (named(remote.repo, name) for name in names))
    return [other for other in others if not location_of(other.url).is_same(location_of(remote.url))]


def other_ledgers(remote: Remote) -> list[Remote]:
    """The other remotes that have a ledger, or had one when they could last be reached."""

    def has_ledger(other: Remote) -> bool:
        with suppress(CopydeskError):
            return other.fetch(LEDGER_BRANCH) != [None]
        return other.repo.resolve(other.tracking_ref(LEDGER_BRANCH)) is not None

    return list(filter(has_ledger, other_remotes(remote)))


def require_only_ledger(remote: Remote) -> None:
    """For a ledger that names no home."""
    for other in other_ledgers(remote):
        raise Held(
            f"`{remote.name}` and `{other.name}` each have a ledger, and nothing says which is the copy, so"
            " nothing is published: a post could be shared twice",
            fix=f"If `{other.name}` publishes: {switch_command(remote, other)}\n"
            f"If `{remote.name}` does: {MOVE}",
        )
