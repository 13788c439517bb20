import os
import socket
import webbrowser
from datetime import timedelta

import httpx2
import pytest
from click.testing import CliRunner

from copydesk.channels.linkedin import oauth, token
from copydesk.errors import BadInput, Held
from copydesk.util import clock
from copydesk_cli.commands.login import login
from support.linkedin import MEMBER, PAGE, SECRET, running


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr(oauth, "CONSENT_SECONDS", 10)
    monkeypatch.setattr(webbrowser, "open", browse)
    with running(tmp_path) as standin:
        del os.environ[token.VARIABLE]
        yield standin


def browse(address):
    back = httpx2.get(address).headers["Location"]
    assert httpx2.get(back.split("?")[0] + "?code=stray&state=wröng").status_code == 400
    httpx2.get(back)


def sign_in(site, *flags, secret=None):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    env = {"LINKEDIN_CLIENT_SECRET": secret or site.behaviour.client_secret}
    return CliRunner().invoke(
        login, ["--client-id", site.behaviour.client_id, "--port", port, *flags], env=env
    )


def test_the_browser_flow_outlasts_a_wrong_state_and_a_slow_token(site):
    site.change(new_token_refusals=2)
    result = sign_in(site)
    saved = token.require()
    assert f"author: {MEMBER}" in result.output
    assert saved.value not in result.output + repr(saved)
    assert saved.scopes == oauth.MEMBER_SCOPES
    assert token.path().stat().st_mode & 0o777 == 0o600


def test_a_page_signs_in_by_its_number(site):
    site.change(page=PAGE)
    assert "does not work" in str(sign_in(site, "--page", "1").exception)
    assert f"author: {PAGE}" in sign_in(site, "--page", "4242").output


def test_a_failed_sign_in_says_why_and_saves_nothing(site):
    assert "client ID and secret" in str(sign_in(site, secret="wrong").exception)
    assert "Community Management" in str(sign_in(site, "--page", "4242").exception)
    site.change(consent_error="user_cancelled_authorize")
    assert "cancelled" in str(sign_in(site).exception)
    with pytest.raises(Held, match="copydesk login"):
        token.require()


def test_a_token_is_piped_and_never_an_argument(site):
    refused = CliRunner().invoke(login, ["--token", SECRET])
    assert isinstance(refused.exception, BadInput)
    assert SECRET not in refused.output + str(refused.exception)
    assert CliRunner().invoke(login, ["--token"], input=SECRET + "\r\n").exit_code == 0
    assert (token.require().value, token.require().author) == (SECRET, MEMBER)


@pytest.mark.parametrize(("days", "word"), [(8, "None"), (6, "expires"), (-1, "expired")])
def test_expiry_is_announced_a_week_ahead(monkeypatch, days, word):
    token.save(token.Token(SECRET, MEMBER, clock.now() + timedelta(days=days)))
    assert word in str(token.expiry_warning())
    monkeypatch.setenv(token.VARIABLE, " other\n")
    assert token.load() == token.Token("other")


@pytest.mark.parametrize(
    ("text", "mode", "said"),
    [("[", 0o600, "damaged"), ('{"version": 2}', 0o600, "Upgrade"), ("", 0o644, "chmod")],
)
def test_an_unusable_token_file_names_its_cause(text, mode, said):
    file = token.save(token.Token(SECRET))
    file.write_text(text)
    file.chmod(mode)
    with pytest.raises(BadInput, match=said):
        token.load()
    assert said in token.expiry_warning()
