"""Real servers on loopback, from tests/servers/install.sh, and a proxy that spoils their answers."""

import getpass
import json
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest

from copydesk.net import client, loopback
from copydesk.net.loopback import Response

# Read on import, before a test is given a home of its own.
INSTALLED = Path(os.environ.get("COPYDESK_SERVERS") or Path.home() / ".cache/copydesk-servers")
JWT_SECRET = "only-for-tests"

ERRORS = {
    "drop": None,
    "500": Response(500, b'{"error": "InternalServerError"}', {"Content-Type": "application/json"}),
    "502": Response(502, b"<h1>Bad Gateway</h1>"),
    "403": Response(403, b"<h1>Blocked by the firewall</h1>"),
    "cut": Response(200, b'{"id": "1', {"Content-Type": "application/json"}),
    "slow": None,
}
PATIENCE = 3  # seconds that the publisher waits for an answer that is to be slow

_GITEA_SETTINGS = """\
RUN_USER = {user}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
LOCAL_ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 10000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$16
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
[packages]
ENABLED = false
[log]
LEVEL = Warn
"""


class FaultyProxy:
    """`faults` holds, by a post's first word, an error and when the server gets that post.

    That is "before" the error, "never", or "late": only when `deliver_late` is called.
    """

    def __init__(self, target):
        self.target, self.faults, self.late, self.sent, self.blind = target, {}, [], [], False

    def __call__(self, request):
        if self.blind and request.path.endswith("getRecord"):
            return ERRORS["502"]
        word = (
            first_word(json.loads(request.body))
            if request.path.endswith(("putRecord", "v1/statuses"))
            else None
        )
        self.sent += [word] if word else []
        if word not in self.faults:
            return self.forward(request)
        error, stored = self.faults.pop(word)
        if stored == "before":
            assert self.forward(request).status == 200
        elif stored == "late":
            self.late.append(request)
        if error == "slow":
            time.sleep(PATIENCE + 1)
        return ERRORS[error]

    def forward(self, request):
        headers = {name: value for name, value in request.headers.items() if name.lower() != "host"}
        address = self.target + request.path
        answer = client.send(request.method, address, headers, params=request.query, content=request.body)
        return Response(answer.status, answer.body, {"Content-Type": answer.headers.get("content-type", "")})

    def deliver_late(self):
        return [self.forward(self.late.pop()).status for _ in list(self.late)]


def first_word(body):
    return (body.get("status") or body["record"]["text"]).split()[0]


@contextmanager
def faulty_proxy(target, monkeypatch):
    proxy, send = FaultyProxy(target), client.send

    def impatient(method, url, headers, *, seconds=30, **body):
        is_post = url.endswith(("putRecord", "v1/statuses")) and "json" in body
        is_slow = is_post and proxy.faults.get(first_word(body["json"]), [None])[0] == "slow"
        return send(method, url, headers, seconds=PATIENCE if is_slow else seconds, **body)

    monkeypatch.setattr(client, "send", impatient)
    with loopback.serving(proxy) as proxy.url:
        yield proxy


@contextmanager
def snac(folder):
    program, host = _installed("snac", "usr/bin/snac"), f"127.0.0.1:{_free_port()}"
    data, url = folder / "snac", f"http://{host}"
    # It asks for its address, port, name, path prefix and administrator.
    answers = "\n".join([*host.split(":"), host, "", "", ""])
    subprocess.run([program, "init", data], input=answers, text=True, capture_output=True, check=True)
    settings = json.loads((data / "server.json").read_text())
    settings |= {"protocol": "http", "disable_inbox_collection": True, "disable_email_notifications": True}
    (data / "server.json").write_text(json.dumps(settings))
    said = subprocess.check_output([program, "adduser", data, "writer"], text=True)
    password = said.partition("User password is ")[2].split()[0]
    # It would look up an account that a post mentions. As its own proxy, it asks nobody else.
    environment = {"all_proxy": url, "no_proxy": "127.0.0.1"}
    with _running([program, "httpd", data], folder, environment, f"{url}/api/v1/instance"):
        yield SimpleNamespace(url=url, user="writer", account=f"writer@{host}", password=password)


@contextmanager
def pds(folder):
    home, port = _installed("pds", "installed").parent, _free_port()
    url = f"http://127.0.0.1:{port}"
    settings = {
        "HOSTNAME": "localhost",
        "PORT": port,
        "DEV_MODE": "true",
        "DATA_DIRECTORY": folder,
        "BLOBSTORE_DISK_LOCATION": folder / "blobs",
        "BLOBSTORE_DISK_TMP_LOCATION": folder / "uploads",
        "DID_PLC_URL": f"http://127.0.0.1:{_free_port()}",
        "LEXICON_AUTHORITY_DID": f"did:plc:{'a' * 24}",  # so that it looks up no schema in the DNS
        "SERVICE_HANDLE_DOMAINS": ".test",
        "INVITE_REQUIRED": "false",
        "JWT_SECRET": JWT_SECRET,
        "ADMIN_PASSWORD": os.urandom(8).hex(),
        "PLC_ROTATION_KEY_K256_PRIVATE_KEY_HEX": "2" * 64,
    }
    environment = {f"PDS_{name}": str(value) for name, value in settings.items()} | {
        "OTEL_SDK_DISABLED": "true"
    }
    # Given as text, the program finds its packages from the folder that it runs in.
    program = (Path(__file__).parents[1] / "servers/pds.mjs").read_text()
    command = [home / "node/bin/node", "--input-type=module", "--eval", program]
    with _running(command, folder, environment, f"{url}/xrpc/_health", cwd=home / "app"):

        def call(method, body, headers=None):
            address = f"{url}/xrpc/com.atproto.server.{method}"
            answer = httpx2.post(address, json=body, headers=headers, timeout=60, trust_env=False)
            return answer.raise_for_status().json()

        person = {"handle": "writer.test", "email": "writer@blog.example", "password": os.urandom(8).hex()}
        account = call("createAccount", person)
        app = call(
            "createAppPassword", {"name": "Copydesk"}, {"Authorization": f"Bearer {account['accessJwt']}"}
        )
        yield SimpleNamespace(url=url, account=account["handle"], did=account["did"], secret=app["password"])


@contextmanager
def gitea(folder):
    """Gives its address, and the token of `admin`, who can add other users."""
    program, port = _installed("gitea", "bin/gitea"), _free_port()
    url = f"http://127.0.0.1:{port}"
    (folder / "app.ini").write_text(_GITEA_SETTINGS.format(folder=folder, port=port, user=getpass.getuser()))
    command = [program, "--work-path", folder, "--config", folder / "app.ini"]
    environment = {"HOME": str(folder), "PATH": os.environ["PATH"]}
    with _running([*command, "web"], folder, environment, f"{url}/api/healthz"):
        admin = "--username admin --email admin@blog.example --admin --random-password --access-token"
        create = [*command, "admin", "user", "create", *admin.split(), "--must-change-password=false"]
        said = subprocess.check_output(create, env=environment, text=True)
        yield SimpleNamespace(url=url, token=re.search("[0-9a-f]{40}", said)[0], folder=folder)


def _installed(name, file):
    if not (INSTALLED / name / file).exists():
        pytest.skip(f"run: tests/servers/install.sh {name}")
    return INSTALLED / name / file


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _running(command, folder, environment, ready, cwd=None):
    log, deadline = folder / "server.log", time.monotonic() + 300
    with (
        log.open("w") as out,
        subprocess.Popen(command, cwd=cwd, env=environment, stdout=out, stderr=out) as server,
    ):
        try:
            while isinstance(client.send("GET", ready, {}), client.NoResponse):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield
        finally:
            server.kill()
