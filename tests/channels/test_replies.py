import json
import os
from datetime import UTC, datetime
from io import BytesIO

import pytest
from PIL import Image

from copydesk.channels.cover import fit_cover
from copydesk.channels.protocol import CoverLimits
from copydesk.channels.replies import ReplyReader
from copydesk.errors import Held
from copydesk.net.client import NoResponse, Response
from copydesk.util import clock

READER = ReplyReader("Chirp", ("s3cret-of-the-session",), {401: "Sign in."})


def answer(status, headers=None, **body):
    return Response(status, headers or {}, json.dumps(body).encode() if body else b"<h1>No</h1>")


def test_only_an_unsent_request_or_the_networks_own_refusal_proves_that_nothing_was_posted():
    refused = [NoResponse(False, "ConnectError", "no route"), answer(401, error="x"), answer(422, error="x")]
    unknown = [NoResponse(True, "ReadError", "reset"), answer(403), answer(429), answer(400, other="x")]
    unknown += [answer(status, error="x") for status in (302, 408, 409, 499, 500, 503)]
    assert {READER.failure(one).verdict for one in refused} == {"refused"}
    assert {READER.failure(one).verdict for one in unknown} == {"unknown"}
    assert READER.failure(answer(201)) is None


def test_a_failure_says_what_mends_it_and_shows_no_secret():
    with pytest.raises(Held) as held:
        READER.require(answer(401, error="Bad", message="s3cret-of-the-session\nis old"), "no upload")
    assert str(held.value) == "no upload: Chirp answered 401: Bad: [hidden] is old\nSign in."


def test_each_spelling_of_a_rate_limits_end_is_read(monkeypatch):
    now = datetime(2026, 12, 1, 10, tzinfo=UTC)
    monkeypatch.setattr(clock, "now", lambda: now)

    def wait(headers, **body):
        return READER.failure(answer(429, headers, error="Slow down", **body)).retry_after

    assert wait({"retry-after": "30"}) == wait({"retry-after": "Tue, 01 Dec 2026 10:00:30 GMT"}) == 30
    assert wait({"ratelimit-reset": str(int(now.timestamp()) + 30)}) == wait({}, retry_after=30.0) == 30
    assert wait({"retry-after": "soon", "x-ratelimit-reset": "2026-12-01T10:00:30.000000Z"}) == 30
    assert wait({"x-ratelimit-reset": "2026-12-01T09:00:00Z"}) == 0
    assert wait({}) is wait({"retry-after": "nan"}) is wait({"retry-after": "inf"}) is None


def test_a_cover_is_kept_if_it_fits_and_else_made_smaller():
    noise = BytesIO()
    Image.frombytes("RGB", (200, 100), os.urandom(60_000)).save(noise, "PNG")
    assert fit_cover(noise.getvalue(), CoverLimits("Chirp", 100_000)) == (noise.getvalue(), "image/png")
    data, media_type = fit_cover(noise.getvalue(), CoverLimits("Chirp", 20_000))
    assert (media_type, Image.open(BytesIO(data)).size) == ("image/jpeg", (100, 50)) and len(data) <= 20_000
