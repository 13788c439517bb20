"""The crash sweep for every kind but LinkedIn, which has its own, and for a plug-in.

A case kills the publisher around one side effect of one part, and gives one fault to the first request for
each part. Runs follow one another, a fresh clone after each kill, until every channel has been killed there.
"""

import random
from itertools import product

import pytest

from copydesk.ledger.record import outcome_of
from copydesk.net.loopback import Response
from support.channel_crashes import KillAtStep
from support.ledgers import records
from support.networks import BUILT_IN, EVERY_KIND, once_each, pushed_to, seen_on, serving_networks
from support.publishers import Publisher
from support.social import states

FAULTS = ("none", "401", "429", "500", "drop", "late", "502 stored", "hang stored", "garbled stored")
CASES = list(product((0, 1), KillAtStep.MOMENTS, FAULTS))
# Nothing but the attempt on record stands between these and a second post.
CRUCIAL = [(0, "after send", "none"), (1, "after send", "none")]
OTHERS = random.Random(5).sample(CASES, 1)


def spoil(network, fault):
    name = fault.removesuffix(" stored")
    for endpoint in dict.fromkeys(network.steps) if fault != "none" else ():
        times = network.steps.count(endpoint)
        if fault != "late":
            given = Response(200, b"<html>") if name == "garbled" else int(name) if name.isdigit() else name
            network.server.fail(endpoint, given, stored=name != fault, times=times)
        elif network.settles_itself:
            network.delay(endpoint)
        else:
            # Nothing can guard a person's "not posted" against a message that is still on its way.
            network.server.fail(endpoint, "drop", stored=True)


def watch(public, networks):
    """The kinds that got a request for which no attempt was open on the remote."""
    wrong = []
    for kind, network in networks.items():

        def look(request, kind=kind, network=network):
            if network.server.route(request)[0] in network.steps:
                record = records(public)["tides"]
                attempts = [attempt for attempt in record.attempts if attempt.kind == kind]
                if not (record.page.verified and attempts and not outcome_of(record, attempts[-1])):
                    wrong.append(kind)

        network.meanwhile = look
    return wrong


def settle(clone, networks, run):
    """As a person who looks, and tells the truth. The kinds that settle themselves get no help."""
    for name, state in states(clone).items():
        if state == "unknown" and not networks[name].settles_itself:
            assert f"reconcile tides --channel {name}" in run.output
            link = "https://board.test/1" if name == "noticeboard" else "yes"
            answer = ["--posted", link] if networks[name].seen() else ["--not-posted", "--force"]
            clone.ok("reconcile", "tides", "--channel", name, *answer)


def crash_and_recover(public, kinds, part, moment, fault):
    with serving_networks(public, kinds) as networks:
        pushed_to(public, networks)
        for network in networks.values():
            spoil(network, fault)
        wrong, clone, expected = watch(public, networks), public.blog, once_each(networks)
        to_kill = {kind for kind, network in networks.items() if part < len(network.steps)}
        for number in range(10):
            run = Publisher(clone, watcher=KillAtStep(to_kill, part, moment, 2 * ("hang" in fault))).wait()
            assert all(seen == expected[kind][: len(seen)] for kind, seen in seen_on(networks).items()), (
                "twice"
            )
            assert wrong == []
            if run.killed:
                clone, to_kill = public.clone(f"fresh-{number}"), to_kill - set(run.effects)
            elif run.exit_code:
                settle(clone, networks, run)
            else:
                break
        for network in networks.values():
            network.let_arrive()
        assert not to_kill, "the publisher never got that far"
        assert clone.stage() == "published" and seen_on(networks) == expected


@pytest.mark.slow
@pytest.mark.parametrize(("part", "moment", "fault"), CASES)
def test_every_crash(public, part, moment, fault):
    crash_and_recover(public, EVERY_KIND, part, moment, fault)


@pytest.mark.ci
@pytest.mark.parametrize(("part", "moment", "fault"), [CRUCIAL[0], *OTHERS])
def test_a_sample_of_crashes(public, part, moment, fault):
    crash_and_recover(public, EVERY_KIND, part, moment, fault)


def test_a_crash_just_after_the_newsletters_went_out(public):
    crash_and_recover(public, BUILT_IN[:5], *CRUCIAL[1])
