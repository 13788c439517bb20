"""Answers in LinkedIn's shapes."""

import json

from copydesk.net.loopback import Response


def as_json(status: int, body: object, headers: dict[str, str] | None = None) -> Response:
    return Response(status, json.dumps(body).encode(), {"Content-Type": "application/json"} | (headers or {}))


class Refusal(Exception):
    def __init__(self, status: int, message: str, code: str | None = None, **more: object) -> None:
        named = {"code": code} if code else {}
        self.response = as_json(status, {"status": status, "message": message, **named, **more})


def denied(resource: str) -> Refusal:
    message = f"Not enough permissions to access: {resource}"
    return Refusal(403, message, "ACCESS_DENIED", serviceErrorCode=100)


def bad_input(status: int, message: str, code: str) -> Refusal:
    kind = "com.linkedin.common.error.BadRequest"
    return Refusal(status, message, errorDetailType=kind, errorDetails={"inputErrors": [{"code": code}]})
