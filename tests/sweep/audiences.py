"""Each channel's far end in one trial: it misbehaves as told, and notes whatever breaks a promise."""

import threading

from copydesk.channels.linkedin.standin import Behaviour, StandIn
from copydesk.ledger.record import outcome_of, verdict_of
from copydesk.net.loopback import Response
from support.linkedin import MEMBER, SECRET
from support.networks import THREADS, Network


class LinkedIn:
    """With the face of a Network. Its own guard against duplicates is off, so that only ours is tested."""

    steps, settles_itself = ("share", "comment"), False

    def __init__(self, folder):
        self.server = StandIn(folder, Behaviour(token=SECRET, member=MEMBER, duplicate_window=0))

    def __call__(self, request):
        return self.server(request)

    def variables(self, name):
        return {"COPYDESK_LINKEDIN_URL": self.url, "LINKEDIN_ACCESS_TOKEN": SECRET}

    def seen(self):
        return [text for one in self.server.shares() for text in (one.text, *["a link"] * len(one.comments))]

    def expected(self):
        return ["A few words on tides.", "a link"]

    def let_arrive(self):
        """Nothing is ever on its way."""


class Pasted:
    """What a person has pasted, who does so each time that the text is handed out."""

    steps, settles_itself = (), False

    def __init__(self):
        self.pasted = []

    def seen(self):
        return self.pasted

    def expected(self):
        return ["On tides."]

    def let_arrive(self):
        """Nothing is ever on its way."""


def network_of(kind, folder):
    return Pasted() if kind == "paste" else LinkedIn(folder) if kind == "linkedin" else Network(kind, folder)


class Audience:
    """The behaviour meets the first request for each part. `world` knows the ledger and the site's host."""

    def __init__(self, kind, behaviour, world):
        self.kind, self.behaviour, self.world = kind, behaviour, world
        self.network = network_of(kind, world.scratch / kind)
        self.wrong, self.asked_for, self.spoiled = [], set(), set()
        self.over, self._used_attempts = threading.Event(), set()

    def __call__(self, request):
        server, steps = self.network.server, self.network.steps
        endpoint = server.route(request)[0]
        if endpoint == "upload" and self.behaviour == "no upload" and not self.spoiled:
            self.spoiled.add(endpoint)
            server.fail(endpoint, 500)
        if endpoint not in steps:
            return self.network(request)
        index = int(b"More on" in request.body) if self.kind in THREADS else steps.index(endpoint)
        self.asked_for.add(index)
        self.check_request(index)
        if index in self.spoiled or self.behaviour in ("none", "no page", "no upload"):
            return self.network(request)
        self.spoiled.add(index)
        return self.misbehave(request, endpoint)

    def misbehave(self, request, endpoint):
        name = self.behaviour.removesuffix(" stored")
        if name == "late":
            self.network.delay(endpoint)
        else:
            faults = {"garbled": Response(200, b"<html>"), "hang": "drop", "drop": "drop"}
            self.network.server.fail(endpoint, faults.get(name) or int(name), stored=name != self.behaviour)
        response = self.network(request)
        if name == "hang":
            # The publisher's wait runs out when it sees this file, so no real time need pass.
            (self.world.scratch / f"hanging-{request.headers['Host'].rpartition(':')[2]}").touch()
            self.over.wait()
        return response

    def attempts(self, record):
        return [attempt for attempt in record.attempts if attempt.channel == self.kind] if record else []

    def check_verified(self, record):
        if not (self.world.has_served_the_post() and record and record.page and record.page.verified):
            self.wrong.append("it went out before its page was verified")

    def check_request(self, index):
        record = self.world.record()
        self.check_verified(record)
        attempts = self.attempts(record)
        last = attempts[-1] if attempts else None
        if not last or last.index != index or outcome_of(record, last) or last.nonce in self._used_attempts:
            self.wrong.append(f"part {index + 1} was sent with no attempt of its own on record")
        else:
            self._used_attempts.add(last.nonce)
        if index and not any(a.index == 0 and verdict_of(record, a) == "confirmed" for a in attempts):
            self.wrong.append("part 2 was sent before part 1 was confirmed")

    def paste(self):
        record = self.world.record()
        self.check_verified(record)
        if not self.attempts(record):
            self.wrong.append("its text was handed out, and that is not on record")
        self.network.pasted += self.network.expected()

    def check_no_repeat(self):
        seen = self.network.seen()
        if seen != self.network.expected()[: len(seen)]:
            self.wrong.append(f"it was repeated: readers got {seen}")

    def check_complete(self):
        self.network.let_arrive()
        if (seen := self.network.seen()) != self.network.expected():
            self.wrong.append(f"in the end readers have {seen}")
        due = {"none": (), "no page": (), "no upload": ["upload"]}
        if self.spoiled != set(due.get(self.behaviour, range(len(self.network.steps)))):
            self.wrong.append("its server never got to misbehave")

    def truthful_answer(self):
        """For `reconcile`, from a person who looks at the network."""
        record = self.world.record()
        if len(self.network.seen()) <= self.attempts(record)[-1].index:
            return ["--not-posted", "--force"]
        if self.kind == "linkedin":
            return ["--posted", self.network.server.shares()[0].urn]
        return ["--posted", "https://board.test/1" if self.kind in ("noticeboard", "paste") else "yes"]
