"""Where model servers differ: in what they take, how they end a reply, and how they fail."""

import json

import pytest

from copydesk.config.parse import parse_settings
from copydesk.errors import BadInput, Held
from copydesk.models.replies import unwrapped
from copydesk.models.roles import ask
from copydesk.net.loopback import Response
from support.models import calls, completion, status

HELLO = [{"role": "user", "content": "Hello"}]
TOOLS = [{"type": "function", "function": {"name": "fetch", "parameters": {"type": "object"}}}]


def answering(code, body):
    return Response(
        code, json.dumps(body).encode(), {"Content-Type": "application/json", "retry-after-ms": "1"}
    )


def having_read(tokens):
    body = json.loads(completion("Fine").body)
    return answering(200, body | {"usage": {"prompt_tokens": tokens, "completion_tokens": 1}})


def test_options_reach_the_server_with_their_types_and_spelling(server):
    settings = parse_settings(
        f"""roles:
  Writer:
    model: m
    base_url: {server.url}
    options: {{temperature: .2, seed: 7, reasoning_effort: none, stop: ["12", off], safePrompt: False,
              chat_template_kwargs: {{enable_thinking: false}}, user: null}}
""".encode()
    )
    server.queue("m", "Hi")
    ask("writer", settings.roles.writer, HELLO)
    assert server.asked("m")[0] == {
        **{"model": "m", "messages": HELLO, "temperature": 0.2, "seed": 7, "reasoning_effort": "none"},
        **{"stop": ["12", "off"], "safePrompt": False, "user": None},
        "chat_template_kwargs": {"enable_thinking": False},
    }


@pytest.mark.parametrize("role", ["model: m, options: {stream: true}", "command: x, options: {seed: 1}"])
def test_options_that_cannot_work_are_refused_at_their_line(role):
    with pytest.raises(BadInput, match=r"roles\.writer\.options") as refused:
        parse_settings(f"roles:\n  writer: {{{role}}}\n".encode())
    assert refused.value.line == 2


def test_a_server_that_wants_other_parameters_gets_them_with_no_options(server):
    def strict(body):
        if "max_tokens" in body:
            return status(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        if body.get("reasoning_effort") != "none":
            return status(400, "To use function tools, set reasoning_effort to 'none'.")
        return calls(("fetch", {}))

    server.queue("m", *[strict] * 4)
    assert ask("researcher", server.role("m", max_tokens=50), HELLO, TOOLS).tool_calls
    assert server.asked("m")[-1]["max_completion_tokens"] == 50
    with pytest.raises(Held) as held:  # the user's own choice is never overruled
        ask("researcher", server.role("m", options={"reasoning_effort": "high"}), HELLO, TOOLS)
    assert "roles.researcher.options.reasoning_effort" in held.value.fix


@pytest.mark.parametrize(
    "reply",
    [
        "<thought>Hm.</thought>\nThe text.",
        "<seed:think>Hm.</seed:think>The text.",
        "[THINK]Hm.[/THINK]The text.",
        "◁think▷Hm.◁/think▷The text.",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>The text.",
        "<|channel>thought\nHm.<channel|>The text.",
        "<think>Hm.</think><answer>The text.</answer>",
        "Thinking...\nHm.\n...done thinking.\n\nThe text.",
        "```thinking\nHm.\n```\nThe text.",
        '<details type="reasoning" done="true">\n<summary>Thought</summary>Hm.</details>\nThe text.',
        "<Thought>Hm.</Thought>\n<output>The text.</output>",
        "Here is the text:\n<think>Hm.</think>\nThe text.",
        "The text.\n\n<thinking>Hm.</thinking>",
        "```text\n<think>Hm.</think>\nThe text.\n```",
        [{"type": "reasoning", "text": "Hm."}, {"text": "Hm.", "thought": True}, {"text": "The text."}],
    ],
)
def test_reasoning_is_dropped_however_it_is_marked(server, reply):
    server.queue("m", completion(reply, reasoning_content="Hm."))
    assert unwrapped(ask("writer", server.role("m"), HELLO).text) == "The text."


def test_only_a_known_good_ending_is_accepted(server):
    for ending in ("insufficient_system_resource", "aborted", "error", "something_new", "", None):
        server.queue("m", completion("Half a", ending))
        with pytest.raises(Held, match="did not finish"):
            ask("writer", server.role("m"), HELLO)
    for ending in ("stop", "STOP", "end_turn", "eos"):
        server.queue("m", completion("Whole", ending))
        assert ask("writer", server.role("m"), HELLO).text == "Whole"


def test_a_server_that_never_names_an_ending_is_believed_only_if_the_reply_looks_whole(server):
    for text in ("It is “whole.”", '{"verdict": "pass"}', "Read it #tides", "Half a"):
        server.queue("m", answering(200, {"choices": [{"message": {"content": text}}]}))
        if text != "Half a":
            assert ask("writer", server.role("m"), HELLO).text == text
    server.queue("m", completion("It is whole.", None))
    for _ in range(2):
        with pytest.raises(Held, match="did not finish"):
            ask("writer", server.role("m"), HELLO)


def test_a_reply_to_a_prompt_that_was_cut_is_dropped(server):
    prompt = [{"role": "user", "content": "The tide turns at noon. " * 1000}]  # about 6,000 tokens
    for read in (2050, 3000, 4096):
        server.queue("m", having_read(read))
        with pytest.raises(Held, match=f"read only {read:,} of") as held:
            ask("checker", server.role("m"), prompt)
        assert "OLLAMA_CONTEXT_LENGTH" in held.value.fix
    for read in (0, 12, 5000, 8192):
        server.queue("m", having_read(read))
        assert ask("checker", server.role("m"), prompt).text == "Fine"


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        (completion("Some", "content_filter: RECITATION"), "content filter"),
        (completion(None, refusal="I cannot."), "content filter"),
        (answering(400, {"error": {"code": "content_filter", "message": "No."}}), "content filter"),
        (answering(429, {"error": {"code": "insufficient_quota", "message": "No."}}), "quota or credit"),
        (answering(200, {"choices": [], "prompt_feedback": {"block_reason": "OTHER"}}), "content filter"),
        (status(400, "Content Exists Risk"), "content filter"),
        (status(403, "Key limit exceeded"), "quota or credit"),
        (status(429, "Rate limit reached. See https://a.example/settings/billing"), "Try again later"),
        (status(400, "This model's maximum prompt length is 8192"), "do not fit"),
        (answering(200, {"object": "error", "message": "maximum context length is 4096"}), "do not fit"),
        (answering(200, [{"error": {"code": 429, "message": "Quota exceeded"}}]), "quota or credit"),
        (status(402), "quota or credit"),
        (answering(400, {"error": {"code": "context_length_exceeded"}}), "do not fit"),
        (status(400, "prompt is too long: 300000 tokens"), "do not fit"),
        (answering(200, {"error": {"code": 401, "message": "Who?"}}), "api_key_env"),
        (answering(200, {"error": "the upstream is down"}), "Try again later"),
        (answering(200, {"choices": [{"error": {"code": 402}, "message": {"content": "Ha"}}]}), "quota"),
    ],
)
def test_each_failure_has_its_own_remedy(server, reply, remedy):
    server.queue("m", *[reply] * 3)
    with pytest.raises(Held) as held:
        ask("writer", server.role("m"), HELLO)
    assert remedy in held.value.fix
    assert "base_url" not in held.value.fix
