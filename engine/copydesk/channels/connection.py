"""Signing in to a channel, or to its stand-in, and making sure that it is the approved account."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from copydesk import config
from copydesk.channels.credentials import Login, find_login
from copydesk.channels.protocol import Account, Channel, Content, Delivery, Reply
from copydesk.channels.registry import kind_named, make_channel
from copydesk.config import LINKEDIN, LOCAL, ChannelSettings, Settings
from copydesk.errors import CopydeskError, Held
from copydesk.ledger.record import Part
from copydesk.net.guard import is_loopback
from copydesk.util import log
from copydesk.util.redact import hidden, redacted
from copydesk.util.threads import within

R = TypeVar("R")
LONGEST_CALL = 300  # seconds; an upload may have to wait for the network to process it


class Connection(NamedTuple):
    channel: Channel
    account_id: str
    names: tuple[str, ...] = ()

    def is_called(self, name: str) -> bool:
        return _handle(name) in map(_handle, self.names)


def connect(name: str, settings: ChannelSettings) -> Connection:
    channel, account = identify(name, settings, login_of(name, settings))
    return Connection(channel, account.id, account.names)


def identify(name: str, settings: ChannelSettings, login: Login) -> tuple[Channel, Account]:
    """Only a first `login` has no account for the secret to match."""
    channel = make_channel(name, settings, login.server, login.secret)
    log.hide(*secrets_of(channel))
    with channel_errors(channel):
        account = in_time(channel.connect)
    if settings.account and _handle(settings.account) not in map(_handle, account.names):
        owner = redacted(account.names[0])
        raise Held(
            f"the secret of `{name}` belongs to {owner}, and its `account` is {settings.account}",
            fix=f"Sign in as {settings.account}: copydesk login {name}",
        )
    return channel, account


def rehearse(name: str, settings: ChannelSettings, folder: Path, servers: ExitStack) -> Connection:
    """Nothing leaves this machine. Each channel's stand-in keeps its posts in a folder below `folder`."""
    from copydesk.net.loopback import serving

    # Two channels of one kind must not be taken for one account.
    account_id = LOCAL if name == LINKEDIN else f"{LOCAL} {name}"
    stand_in = kind_named(settings.kind).rehearsal(
        folder / (name if name == LINKEDIN else f"channels/{name}")
    )
    if stand_in is None:
        return Connection(_TextsOnly(make_channel(name, settings)), account_id)
    server = servers.enter_context(serving(stand_in.app))
    channel = make_channel(name, replace(settings, account=stand_in.account), server, stand_in.secret)
    channel.connect()
    return Connection(channel, account_id)


def login_of(name: str, settings: ChannelSettings) -> Login:
    if name != LINKEDIN:
        return find_login(name, settings.kind, kind_named(settings.kind))
    from copydesk.channels.linkedin import api, token

    return Login(LINKEDIN, api.api_url(), token.require().value)


def require_public_page(settings: Settings, name: str) -> None:
    """A page on this machine may be shared only to a server on this machine."""
    url, channel = settings.site.url, settings.active_channels[name]
    if channel.mode == "local":
        return
    if url is None or (channel.mode == "api" and is_loopback(url) and not _is_on_this_machine(name, channel)):
        raise Held(
            "its page is only on this machine, and is never shared to a real audience",
            fix=f"Set `site.url` in {config.FILE} to the public site, then commit and push.",
        )


def secrets_of(channel: Channel) -> list[str]:
    return [channel.secret, *([channel.server] if channel.server_is_secret else [])]


def shown_fix(channel: Channel, fix: str | None) -> str | None:
    """A kind does not know what the settings call its channel, and a bare `login` is LinkedIn's."""
    return fix and hidden(fix.replace("login NAME", f"login {channel.name}"), *secrets_of(channel))


@contextmanager
def channel_errors(channel: Channel) -> Iterator[None]:
    """Whatever a channel raises holds only that channel, and shows no secret."""
    try:
        yield
    except CopydeskError as error:
        error.cause = redacted(error.cause, *secrets_of(channel))
        error.fix = shown_fix(channel, error.fix)
        raise
    except Exception as error:
        cause = redacted(f"{type(error).__name__}: {error}", *secrets_of(channel))
        raise Held(f"the channel for {channel.title} failed: {cause}") from None


def in_time(call: Callable[[], R]) -> R:
    """A plug-in that never returns must not keep the run from ending."""
    try:
        return within(LONGEST_CALL, call)
    except TimeoutError:
        raise TimeoutError("it did not finish in time") from None


def _is_on_this_machine(name: str, settings: ChannelSettings) -> bool:
    from copydesk.channels.linkedin.api import api_url

    if not kind_named(settings.kind).can_send:
        return True
    return is_loopback(api_url() if name == LINKEDIN else login_of(name, settings).server)


def _handle(account: str) -> str:
    return account.removeprefix("@").casefold()


class _TextsOnly(Channel):
    """Rehearses a kind that has no stand-in: its texts go into the ledger, where the feed finds them."""

    title = "the rehearsal"

    def __init__(self, real: Channel) -> None:
        super().__init__(real.account, real.options)
        self.real = real

    def prepare(self, content: Content) -> list[Part]:
        return [Part(text) for text in self.real.texts(content)]

    def send(self, delivery: Delivery) -> Reply:
        return Reply("confirmed", delivery.nonce, "rehearsed")
