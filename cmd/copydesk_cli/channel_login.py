"""`copydesk login NAME`: which service a secret goes to is the person's choice, never a committed file's."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import replace

from copydesk import config
from copydesk.channels import credentials
from copydesk.channels.connection import channel_errors, identify
from copydesk.channels.protocol import Channel, Prompts
from copydesk.channels.registry import BUILT_IN, kind_named, make_channel
from copydesk.config import ChannelSettings, Settings, channel_variable
from copydesk.errors import BadInput
from copydesk.repo.git import open_repo
from copydesk.repo.settings import working_settings
from copydesk.util import log, yamlfile
from copydesk_cli.render.output import next_step, say, warn

# These would pass for a channel's name: an app password of Bluesky, and a key in lower case.
_LIKE_A_SECRET = re.compile(r"(\w{4}-){3}\w{4}|(?=.*\d.*\d.*\d).{20,}")


def login_to_channel(
    name: str,
    kind_name: str | None,
    server: str | None,
    account: str | None,
    visit: Callable[[str], None] | None,
) -> None:
    """With no `visit`, the secret itself is asked for, and no browser is used."""
    settings = _settings()
    known = settings.channels.get(name)
    channel = _channel_settings(name, known, kind_name, account)
    kind = kind_named(channel.kind)
    if not kind.can_send:
        raise BadInput(f"`{name}` is pasted by a person, and needs no sign-in", fix="copydesk doctor")
    if not channel.account and kind.account_prompt:
        channel = replace(channel, account=_ask(kind.account_prompt, "Give it with --account."))
    if kind.server_is_secret:
        server = _secret_address(name, kind, server)
        channel = replace(channel, account=channel.account or name)
    else:
        server = _server(name, channel, server, is_kind_chosen=bool(kind_name) or channel.kind == name)
        say(f"Signing in to {kind.title} at {server}, for the channel `{name}`.")

    unsigned = make_channel(name, channel, server)
    with channel_errors(unsigned):
        if visit:
            secret = unsigned.sign_in(Prompts(_ask_secret, visit))
        else:
            secret = _ask_secret(kind.secret_name) if kind.secret_name else ""
    login = credentials.Login(channel.kind, server, secret)
    owner = identify(name, channel, login)[1].names[0]
    file = credentials.save_login(name, login)
    done = f"Stored the address for {owner}" if kind.server_is_secret else f"Signed in as {owner}"
    say(f"{done}. The secret is in {file}, which only you can read.")
    for variable, stored in (
        (channel_variable(name, "TOKEN"), secret),
        (channel_variable(name, "URL"), server),
    ):
        if os.environ.get(variable, "").strip().rstrip("/") not in ("", stored.rstrip("/")):
            warn(f"{variable} is set, so this sign-in is not used until you unset it.")
    if settings.version >= 2 and known == channel and known.account and known.mode == "api":
        next_step("copydesk doctor")
        return
    fields = ({} if channel.kind == name else {"kind": channel.kind}) | {"account": channel.account or owner}
    say("\n" + yamlfile.dump({"version": 2, "channels": {name: fields}}).rstrip())
    next_step(f"put these lines in {config.FILE} and commit it, then run `copydesk doctor`")


def stray_argument() -> BadInput:
    """The argument is not repeated: it may be a token."""
    return BadInput(
        "login takes only a channel's name: a token given as an argument stays in your shell's history",
        fix=f"Name a channel of {config.FILE}, or one of: {', '.join(BUILT_IN)}. A new name needs --kind.\n"
        "Paste a token at the prompt; for LinkedIn's, run `copydesk login --token`.",
    )


def _settings() -> Settings:
    """A sign-in needs no workspace, but a mistake in the settings is not passed over."""
    try:
        return working_settings(open_repo(Path.cwd()))
    except BadInput as error:
        if error.line:
            raise
        return Settings()


def _channel_settings(
    name: str, known: ChannelSettings | None, kind_name: str | None, account: str | None
) -> ChannelSettings:
    channel = known or ChannelSettings(name)
    if kind_name and kind_name != channel.kind:
        channel = ChannelSettings(kind_name)
    if known is None:
        if not config.is_channel_name(name) or _LIKE_A_SECRET.fullmatch(name):
            raise stray_argument()
        try:
            kind_named(channel.kind)
        except BadInput as error:
            raise error if kind_name else stray_argument() from None
    if channel.kind == config.LINKEDIN:
        variables = f"{channel_variable(name, 'TOKEN')} and {channel_variable(name, 'URL')}"
        fix = f"Run `copydesk login`. For a second account, set {variables}."
        raise BadInput("only one LinkedIn account can be signed in", fix=fix)
    return replace(channel, account=account or channel.account)


def _server(name: str, channel: ChannelSettings, given: str | None, *, is_kind_chosen: bool) -> str:
    """The settings may suggest a server at the prompt. With no prompt, they have no say."""
    kind = kind_named(channel.kind)
    if given := given or credentials.server_variable(name):
        return _address(given)
    before = None
    with suppress(BadInput):
        stored = credentials.stored_login(name)
        before = stored.server if stored and stored.kind == channel.kind else None
    suggested = before or kind.suggested_server(channel.account)
    if sys.stdin.isatty():
        return _address(
            click.prompt(f"The {kind.title} server that is to get your secret", default=suggested)
        )
    if chosen := before or (is_kind_chosen and kind.default_server):
        return chosen
    raise BadInput(
        f"there is no terminal on which to confirm the {kind.title} server that is to get the secret",
        fix=f"Name it: copydesk login {name} --kind {channel.kind} --server {suggested or 'https://SERVER'}",
    )


def _address(given: str) -> str:
    return credentials.checked_server(
        given.strip() if "://" in given else f"https://{given.strip()}", "the server"
    )


def _secret_address(name: str, kind: type[Channel], given: str | None) -> str:
    if given:
        fix = "Leave out --server, and paste the address at the prompt or pipe it in."
        raise BadInput(
            "this address is a secret, and as an argument it stays in your shell's history", fix=fix
        )
    say(f"Setting up {kind.title}, for the channel `{name}`.")
    return credentials.checked_server(_ask_secret("webhook's address"), "the webhook's address")


def _ask(what: str, otherwise: str) -> str:
    if not sys.stdin.isatty():
        raise BadInput(f"the {what} is missing, and there is no terminal to ask on", fix=otherwise)
    return str(click.prompt(f"The {what}")).strip()


def _ask_secret(what: str) -> str:
    """From a pipe, each secret is one line."""
    given = click.prompt(f"The {what}", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
    secret = str(given).lstrip("\ufeff").strip()
    if not (secret and secret.isascii() and secret.isprintable()):
        cause = f"the {what} holds a character that none has" if secret else f"no {what} was given"
        raise BadInput(cause, fix="Copy it again, and paste it at the prompt or pipe it in.")
    log.hide(secret)
    return secret
