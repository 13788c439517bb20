import json
import signal
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner

from copydesk_cli.main import main
from support.drafts import BODY, BRIEFED, POST, Desk, bare, post
from support.models import verdict


@pytest.fixture
def copydesk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(main, args)


def test_advance_says_who_decided_and_what_comes_next(tmp_path, copydesk):
    Desk(tmp_path, {POST: post()})
    done = copydesk("advance", POST)
    assert done.exit_code == 0
    assert "only the rules decided" in done.stdout
    assert done.stdout.endswith("`copydesk approve kilns`\n")


def test_check_reports_every_post_as_json(tmp_path, copydesk):
    Desk(tmp_path, {POST: bare(), "content/posts/broken.md": post(fields="title: [\n")})
    done = copydesk("check", "--json")
    broken, sound = json.loads(done.stdout)["posts"]
    assert (done.exit_code, broken["passed"], sound["passed"]) == (1, False, True)
    assert list(broken) == ["slug", "passed", "findings", "url"]
    keys = [
        "rule",
        "severity",
        "file",
        "line",
        "message",
        "column",
        "end_column",
        "replacement",
        "suggestions",
    ]
    assert list(broken["findings"][0]) == keys


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("advance kilns", "writer"),
        ("check kilns", "brief"),
        ("check nope", "`nope`"),
        ("advance --budget -1", "not in the range"),
        ("eval", "either a file of cases or --seeded"),
    ],
)
def test_bad_usage_exits_2_and_changes_nothing(tmp_path, copydesk, command, cause):
    desk = Desk(tmp_path, BRIEFED)
    done = copydesk(*command.split())
    assert done.exit_code == 2 and cause in done.output
    assert desk.git("rev-parse", "HEAD") == desk.start


def test_held_check_says_why_in_its_json(tmp_path, copydesk, server):
    Desk(tmp_path, {POST: bare()}, server.roles_yaml("checker"))
    server.queue("checker", "Fine by me.")
    done = copydesk("check", "--json")
    (report,) = json.loads(done.stdout)["posts"]
    assert (done.exit_code, report["passed"], report["findings"][0]["rule"]) == (1, False, "held")
    assert "no JSON verdict" in done.stderr


@pytest.mark.ci
def test_ctrl_c_does_not_wait_for_a_model_and_the_next_run_resumes(tmp_path, copydesk, server):
    desk = Desk(tmp_path, {POST: bare("It takes 41 hours.\n")}, server.roles_yaml("writer", "checker"))
    asked = threading.Event()
    server.queue("checker", verdict(("41 hours", "It is 14.")), verdict())
    server.queue("writer", lambda body: (asked.set(), server.hang(body))[1], bare())
    with subprocess.Popen(
        [sys.executable, "-m", "copydesk_cli", "advance"],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert asked.wait(25)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    done = copydesk("advance")
    assert (desk.stage(), len(server.asked("checker"))) == ("checked", 2)
    assert "interrupted run" in done.stdout and "240 tokens" in done.stdout


def test_eval_measures_the_rules_and_the_checker(tmp_path, copydesk, server):
    cases = [
        {"id": n, "source": BODY, "text": f"It takes {n} hours.", "supported": n == 14} for n in (14, 41)
    ]
    Desk(tmp_path, {"cases.jsonl": "\n".join(map(json.dumps, cases))}, server.roles_yaml("checker"))
    server.queue("checker", verdict(), verdict())
    shown = copydesk("eval", "cases.jsonl").stdout
    assert "rules: balanced accuracy 100.0%" in shown and "checker: balanced accuracy 50.0%" in shown
    assert "misses: 1 of 1 unsupported; 41" in shown


def test_seeded_eval_names_what_was_missed_and_writes_nothing(tmp_path, copydesk):
    desk = Desk(tmp_path, {**BRIEFED, POST: post()})
    shown = " ".join(copydesk("eval", "--seeded").stdout.split())
    assert "1 of 1 an invented number" in shown and "0 of 1 an unsupported claim; missed in kilns" in shown
    assert desk.git("status", "--porcelain") == ""
