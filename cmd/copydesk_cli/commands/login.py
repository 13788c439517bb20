"""`copydesk login`."""

import os
import sys
import threading
import webbrowser

import click

from copydesk.channels.linkedin import api, oauth, token
from copydesk.config import LINKEDIN
from copydesk.errors import BadInput
from copydesk.util import clock
from copydesk_cli.channel_login import login_to_channel, stray_argument
from copydesk_cli.render.output import next_step, say, warn


@click.command()
@click.option("--kind", help="The kind of a channel that is not in the settings yet. Left out: its name.")
@click.option("--server", metavar="URL", help="The channel's server, which is to get the secret.")
@click.option("--account", help="The channel's account, if it is not in the settings yet.")
@click.option("--token", "paste", is_flag=True, help="Paste or pipe in a token instead of using a browser.")
@click.option(
    "--page",
    is_flag=False,
    flag_value="",
    metavar="[NUMBER]",
    help="Share as the company Page with this number, not as yourself.",
)
@click.option("--client-id", envvar="LINKEDIN_CLIENT_ID", show_envvar=True, help="Your app's client ID.")
@click.option(
    "--client-secret",
    envvar="LINKEDIN_CLIENT_SECRET",
    show_envvar=True,
    help="Your app's client secret. The prompt keeps it out of your shell's history.",
)
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=oauth.PORT,
    show_default=True,
    help="The port in your app's redirect URL.",
)
# Click would repeat a stray argument in its complaint, and here that is likely to be the token.
@click.argument("names", nargs=-1, metavar="[NAME]")
def login(
    kind: str | None,
    server: str | None,
    account: str | None,
    paste: bool,
    page: str | None,
    client_id: str | None,
    client_secret: str | None,
    port: int,
    names: tuple[str, ...],
) -> None:
    """Sign in to LinkedIn or the channel NAME, and keep the secret outside the repository.

    --page, --client-id, --client-secret and --port are LinkedIn's.
    """
    if names[1:]:
        raise stray_argument()
    name = (names[0] if names else kind or LINKEDIN).lower()
    if name != LINKEDIN:
        if page is not None:
            raise BadInput("--page is for LinkedIn only", fix="Leave it out.")
        login_to_channel(name, kind and kind.lower(), server, account, None if paste else _open_browser)
        return
    if server or account or (kind or LINKEDIN).lower() != LINKEDIN:
        raise BadInput("--kind, --server and --account are not for LinkedIn", fix="Run: copydesk login NAME")
    url = api.api_url()
    if page is not None:
        page = oauth.page_urn(page or _ask("Page number", "--page NUMBER"))
    if paste:
        value = _ask("Access token", "it", hidden=True) if sys.stdin.isatty() else sys.stdin.read()
        signed_in = oauth.pasted(url, value, page)
    else:
        say(f"Your LinkedIn app must list this redirect URL: {oauth.redirect_url(port)}")
        client_id = client_id or _ask("Client ID", "LINKEDIN_CLIENT_ID")
        client_secret = client_secret or _ask("Client secret", "LINKEDIN_CLIENT_SECRET", hidden=True)
        signed_in = oauth.sign_in(
            url, oauth.App(client_id.strip(), client_secret.strip(), port), page, _open_browser
        )
    _save(signed_in, paste)


def _ask(what: str, otherwise: str, *, hidden: bool = False) -> str:
    if not sys.stdin.isatty():
        raise BadInput(
            f"{what} is missing, and there is no terminal to ask on",
            fix=f"Give {otherwise}, or pipe a token to `copydesk login --token`.",
        )
    return str(click.prompt(what, hide_input=hidden))


def _open_browser(address: str) -> None:
    say(f"Allow the app in your browser. If none opens, go to:\n\n{address}\n")
    # Some browsers return only when they are closed.
    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _save(signed_in: token.Token, pasted: bool) -> None:
    file = token.save(signed_in)
    say(f"Signed in as {signed_in.author}. The token is in {file}, which only you can read.")
    if signed_in.expires:
        say(f"{'If it is new, it' if pasted else 'It'} expires on {clock.format_time(signed_in.expires)}.")
    if os.environ.get(token.VARIABLE, "").strip() not in ("", signed_in.value):
        warn(f"{token.VARIABLE} is set, and is used instead of this token until you unset it.")
    say(f"\nlinkedin:\n  mode: api\n  author: {signed_in.author}\n")
    next_step("put these lines in copydesk.yaml and commit it, then run `copydesk doctor`")
