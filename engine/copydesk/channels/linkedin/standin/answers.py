"""Answers in LinkedIn's shapes."""

from copydesk.channels.standin_server import json_response


class Refusal(Exception):
    def __init__(self, status: int, message: str, code: str | None = None, **more: object) -> None:
        named = {"code": code} if code else {}
        self.response = json_response({"status": status, "message": message, **named, **more}, status)


def denied(resource: str) -> Refusal:
    message = f"Not enough permissions to access: {resource}"
    return Refusal(403, message, "ACCESS_DENIED", serviceErrorCode=100)


def bad_input(status: int, message: str, code: str) -> Refusal:
    kind = "com.linkedin.common.error.BadRequest"
    return Refusal(status, message, errorDetailType=kind, errorDetails={"inputErrors": [{"code": code}]})
