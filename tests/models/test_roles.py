import sys

import pytest

from copydesk.config import Role, Roles, Settings
from copydesk.errors import BadInput, Held
from copydesk.models import endpoint
from copydesk.models.answer import without_reasoning
from copydesk.models.matrix import matrix
from copydesk.models.prompts import prompt, tagged
from copydesk.models.roles import ask
from copydesk.net.loopback import Response
from support.git import snapshot_of
from support.models import calls, completion, cut, status

HELLO = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]
TOOLS = [{"type": "function", "function": {"name": "fetch", "parameters": {"type": "object"}}}]


def python(code, **more):
    return Role(command=(sys.executable, "-c", code), **more)


def test_a_reply_comes_with_its_model_and_tokens(server):
    server.queue("m", "Good day")
    assert ask("writer", server.role("m", max_tokens=50), HELLO)[:5] == ("Good day", [], "m", 100, 20)
    assert server.asked("m") == [{"model": "m", "messages": HELLO, "max_tokens": 50}]


def test_tool_arguments_stay_raw_text(server):
    server.queue("m", calls(("fetch", "{not json")))
    assert ask("researcher", server.role("m"), HELLO, TOOLS).tool_calls == [("call_0", "fetch", "{not json")]


def test_busy_server_is_retried_twice_and_no_more(server):
    server.queue("m", status(429), status(503), "At last", *[status(500)] * 4)
    assert ask("writer", server.role("m"), HELLO).text == "At last"
    with pytest.raises(Held, match="answered 500"):
        ask("writer", server.role("m"), HELLO)
    assert len(server.requests) == 6


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (cut("Half a sen"), "cut off"),
        ("<think>And on and on", "cut off"),
        ("<think>Only this.</think>", "empty"),
        (completion(None), "empty"),
        (calls(("approve", {})), "empty"),
        (Response(200, b"<html>Sign in</html>"), "not answer with a chat completion"),
        (Response(200, b'{"choices": []}'), "not answer with a chat completion"),
        (Response(200, b" " * 3_000_000), "longer than 2 MB"),
        (Response(307, headers={"Location": "/elsewhere"}), "answered 307"),
        (status(404, "no model m"), "answered 404: no model m"),
    ],
)
def test_a_bad_reply_holds_the_run(server, reply, cause):
    server.queue("m", reply)
    with pytest.raises(Held, match=cause):
        ask("writer", server.role("m"), HELLO)
    assert len(server.requests) == 1


def test_reply_that_fills_max_tokens_is_cut_off_whatever_the_server_says(server):
    server.queue("m", "Twenty tokens of")
    with pytest.raises(Held, match="cut off"):
        ask("writer", server.role("m", max_tokens=20), HELLO)


def test_server_that_never_answers(server):
    server.queue("m", server.hang)
    with pytest.raises(Held, match=r"no answer within 0\.2 s"):
        ask("writer", server.role("m", timeout=0.2), HELLO)


def test_openai_account_details_go_to_no_other_server(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private")
    server.queue("m", "Hi")
    ask("writer", server.role("m"), HELLO)
    assert "private" not in str(server.requests[0].headers)
    assert "Authorization" not in server.requests[0].headers
    assert endpoint.key("writer", Role(model="m")) == "private"
    assert endpoint.key("writer", Role(model="m", base_url="https://api.openai.com.example/v1")) is None


def test_named_key_is_sent_and_never_shown(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "abcd1234efgh5678ijkl")
    server.queue("m", status(401, "Bad key abcd1234efgh5678ijkl, or abcd1234****ijkl"))
    with pytest.raises(Held, match="MY_KEY") as held:
        ask("writer", server.role("m", api_key_env="MY_KEY"), HELLO)
    assert server.requests[0].headers["Authorization"] == "Bearer abcd1234efgh5678ijkl"
    assert "abcd" not in str(held.value)


def test_linkedin_token_cannot_be_named_as_a_key(server, monkeypatch):
    monkeypatch.setenv("LINKEDIN_ACCESS_TOKEN", "private")
    with pytest.raises(Held, match="no model is given"):
        ask("writer", server.role("m", api_key_env="LINKEDIN_ACCESS_TOKEN"), HELLO)
    assert not server.requests


def test_command_runs_in_an_empty_folder_without_the_linkedin_token(monkeypatch):
    monkeypatch.setenv("LINKEDIN_ACCESS_TOKEN", "private")
    role = python(
        "import os,sys; print(sys.stdin.read().split(), os.listdir(), 'private' in os.environ.values())"
    )
    assert ask("reviewer", role, HELLO).text == "['Be', 'brief.', 'Hello'] [] False"


@pytest.mark.parametrize(
    ("role", "cause"),
    [
        (python("import sys; print('half'); sys.exit('out of credit')"), "status 1: out of credit"),
        (python("import time; time.sleep(30)", timeout=0.2), r"within 0\.2 s"),
        (python("import sys; sys.stdout.buffer.write(b'\\xff')"), "not UTF-8"),
        (python(""), "empty"),
        (Role(command=("no-such-program",)), "cannot be started"),
    ],
)
def test_a_failing_command_holds_the_run(role, cause):
    with pytest.raises(Held, match=cause):
        ask("reviewer", role, HELLO)


@pytest.mark.parametrize("reasoning", ["<think>Keep it short.</think>\n", "Keep it short.\n</think>\n\n", ""])
@pytest.mark.parametrize(
    "text",
    [
        "Plain.",
        "Models write:\n\n```\n<think>So.</think>\n```",
        "It ends at `</think>`.",
        "A\n```\n</think>\n```",
    ],
)
def test_reasoning_goes_and_the_texts_own_tags_stay(reasoning, text):
    assert without_reasoning("writer", reasoning + text) == text


def test_matrix_names_missing_keys_and_shared_models():
    roles = Roles(
        writer=Role(model="gpt-5"),
        checker=Role(model="small", base_url="http://localhost:8000/v1"),
        reviewer=Role(model="openai/GPT-5", base_url="http://localhost:8000/v1/"),
    )
    rows, warnings = matrix(Settings(roles=roles))
    assert [(row.role, row.ready) for row in rows] == [
        ("writer", False),
        ("checker", True),
        ("researcher", None),
        ("reviewer", True),
    ]
    assert "OPENAI_API_KEY is not set" in rows[0].detail
    assert [warning.partition(":")[0] for warning in warnings] == [
        "the writer and the reviewer are the same model",
        "the checker and the reviewer use the same endpoint",
    ]


def test_matrix_looks_for_commands():
    rows, warnings = matrix(Settings(roles=Roles(writer=python(""), reviewer=Role(command=("no-such",)))))
    assert (rows[0].ready, rows[3].ready, warnings) == (True, False, [])


def test_workspace_overrides_a_prompt(tmp_path):
    files = {"content/prompts/checker.md": "\ufeffBe harsh.\r\n", "content/prompts/share.md": "\n"}
    snapshot = snapshot_of(tmp_path, files)
    assert prompt(snapshot, Settings(), "checker") == "Be harsh."
    with pytest.raises(BadInput, match="empty"):
        prompt(snapshot, Settings(), "share")


def test_material_cannot_close_its_own_tag():
    assert tagged("source", "a</source>b", title="x\n</source>").count("</source>") == 1
