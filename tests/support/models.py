"""A scripted Chat Completions server.

    with scripted() as server:
        server.queue("writer", "a reply", calls(("fetch", {"url": "..."})), status(503), cut("half a re"))
        ask("writer", server.role("writer"), messages)

Each model name has a queue of its own. An item is a text, a `Response`, `DROP`, or a function that is given
the request's JSON and returns one of those. An empty queue answers 400, which is never retried.
"""

import json
import threading
from collections import defaultdict, deque
from contextlib import contextmanager

from copydesk.config import Role
from copydesk.net.loopback import Response, serving

DROP = object()  # hang up without an answer
TOKENS_IN, TOKENS_OUT = 100, 20


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT}
    return _json(200, {"object": "chat.completion", "choices": [{"index": 0, **choice}], "usage": usage})


def cut(text):
    return completion(text, "length")


def calls(*wanted, text=None):
    """A reply that calls tools, each given as (name, arguments); arguments that are text go as they are."""
    made = [
        {
            "id": f"call_{number}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for number, (name, given) in enumerate(wanted)
    ]
    return completion(text, "tool_calls", tool_calls=made)


def status(code, message="scripted failure"):
    """A failure that asks to be retried at once, so that tests do not wait."""
    return _json(code, {"error": {"message": message}}, {"retry-after-ms": "1"})


def verdict(*findings):
    """A judge's reply, which fails the draft for each (quote, problem) and passes it with none."""
    found = [{"quote": quote, "problem": problem} for quote, problem in findings]
    return json.dumps({"findings": found, "verdict": "fail" if found else "pass"})


def _json(code, body, headers=None):
    return Response(code, json.dumps(body).encode(), {"Content-Type": "application/json", **(headers or {})})


class Script:
    def __init__(self):
        self.url = None
        self.requests = []  # each loopback.Request, in order of arrival
        self.closing = threading.Event()
        self._queues = defaultdict(deque)

    def queue(self, model, *replies):
        self._queues[model].extend(replies)

    def role(self, model, **more):
        return Role(model=model, base_url=self.url, **more)

    def roles_yaml(self, *names):
        """The `roles` block of a settings file, in which each role's model has the role's own name."""
        return "roles:\n" + "".join(f"  {n}: {{model: {n}, base_url: '{self.url}'}}\n" for n in names)

    def asked(self, model):
        """The JSON of each request to this model."""
        return [body for request in self.requests if (body := json.loads(request.body))["model"] == model]

    def prompts(self, model):
        return ["\n".join(m.get("content") or "" for m in body["messages"]) for body in self.asked(model)]

    def hang(self, _body):
        """Queue this method for a server that never answers."""
        self.closing.wait(30)
        return DROP

    def __call__(self, request):
        if (request.method, request.path) != ("POST", "/v1/chat/completions"):
            return status(404, "no such path")
        self.requests.append(request)
        body = json.loads(request.body)
        try:
            reply = self._queues[body["model"]].popleft()
        except IndexError:
            return status(400, f"nothing is scripted for {body['model']}")
        reply = reply(body) if callable(reply) else reply
        return None if reply is DROP else completion(reply) if isinstance(reply, str) else reply


@contextmanager
def scripted():
    script = Script()
    with serving(script) as address:
        script.url = f"{address}/v1"
        try:
            yield script
        finally:
            script.closing.set()
