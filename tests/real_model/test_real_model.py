"""The commands against a real model server. So small a model writes badly: the point is a proper ending."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx2
import pytest

from support.drafts import BODY, BRIEFED, POST, Desk, bare

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BRIEFLY = "Provide a concise, objective summary of the input text in up to three sentences."


@pytest.fixture(scope="module")
def model_url(tmp_path_factory):
    """It starts before the home is sealed, and so finds a model that was downloaded earlier."""
    program = os.environ.get("COPYDESK_TEST_TRANSFORMERS")
    if not program:
        pytest.fail("COPYDESK_TEST_TRANSFORMERS must name the `transformers` program: run `make test-model`")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("model") / "server.log"
    flags = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with (
        log.open("w") as out,
        subprocess.Popen([program, "serve", MODEL, *flags], stdout=out, stderr=out) as server,
    ):
        try:
            while not is_up(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_up(port):
    with suppress(httpx2.HTTPError):
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


def desk_with(root, files, url, **max_tokens):
    roles = {name: {"model": MODEL, "base_url": url, "max_tokens": most} for name, most in max_tokens.items()}
    return Desk(root, files, json.dumps({"roles": roles, "check": {"budget": 1}}))


def copydesk(desk, *args):
    done = subprocess.run(
        [sys.executable, "-m", "copydesk_cli", *args, "--json"], cwd=desk.root, capture_output=True, text=True
    )
    print(done.stderr, done.stdout)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr
    return json.loads(done.stdout), done.returncode


def test_brief_reaches_a_verdict(tmp_path, model_url):
    """The built-in prompts make this model ramble until it is cut off, so the workspace has its own."""
    files = {
        **BRIEFED,
        "content/briefs/kilns.md": "---\ntitle: Kilns\nshare: false\n---\nWhy does a kiln cool slowly?\n",
        "content/prompts/writer.md": BRIEFLY,
        "content/prompts/revise.md": BRIEFLY,
    }
    desk = desk_with(tmp_path, files, model_url, writer=400)
    report, status = copydesk(desk, "advance", "kilns")
    assert (desk.stage(), status) in (("checked", 0), ("rejected", 1))
    assert report["posts"][0]["stage"] == desk.stage()
    assert desk.commits()[0].trailers["Model"] == MODEL
    assert desk.read(POST).startswith("---\ntitle: ")
    assert desk.git("status", "--porcelain") == ""


def test_checker_gives_a_verdict_or_holds_by_name(tmp_path, model_url):
    desk = desk_with(tmp_path, {**BRIEFED, POST: bare()}, model_url, checker=96)
    report, status = copydesk(desk, "check", "kilns")
    held = [one["message"] for one in report["posts"][0]["findings"] if one["rule"] == "held"]
    if held:
        assert held[0].startswith("the checker's reply")
        assert (desk.stage(), status, desk.steps()) == ("drafted", 1, [])
    else:
        assert desk.commits()[-1].trailers["Model"] == MODEL
        assert desk.stage() == ("drafted" if status else "checked")
    assert desk.read(POST) == bare()


def test_eval_accounts_for_every_case(tmp_path, model_url):
    cases = [{"source": BODY, "text": f"A kiln cools for {n} hours.", "supported": n == 14} for n in (14, 41)]
    desk = desk_with(tmp_path, {"cases.jsonl": "\n".join(map(json.dumps, cases))}, model_url, checker=64)
    report, status = copydesk(desk, "eval", "cases.jsonl")
    rules, model = report["scores"]
    wrong = len(model["misses"] + model["false_alarms"] + model["unreadable"])
    assert (status, rules["balanced_accuracy"], model["balanced_accuracy"]) == (0, 1, 1 - wrong / 2)
