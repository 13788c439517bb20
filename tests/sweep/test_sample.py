"""A few trials of the fault sweep, and checks that it counts what it says. `make sweep` plays them all."""

import pytest

from copydesk.channels.registry import BUILT_IN
from support.git import git
from support.ledgers import LEDGER
from support.publishers import Publisher
from sweep.cases import COMMON, KINDS, OWN, SENDING, Trial, all_trials
from sweep.saboteur import Saboteur
from sweep.trial import play
from sweep.world import world_in


@pytest.fixture
def world(tmp_path, new_blog):
    with world_in(tmp_path, new_blog()) as made:
        yield made


def assert_passes(world, *trials):
    for trial in trials:
        result = play(world, trial)
        assert not result.wrong, f"{trial}: {result.wrong}\n{result.output}"


def test_a_kill_just_after_a_send(world):
    """With no outcome on record, only the attempt stands between this and a second post."""
    assert_passes(world, *(Trial(f"send part {number}", "killed after", "none") for number in (1, 2)))


@pytest.mark.ci
def test_broken_pushes_and_servers_that_misbehave(world):
    assert_passes(
        world,
        Trial("claim part 1", "git killed and lands late", "no page"),
        Trial("record part 1", "reply lost", "hang stored"),
        Trial("claim part 2", "git killed holding the lock", "late"),
        Trial("push the site", "git killed", "429"),
        Trial("write feed.xml", "killed before", "garbled stored"),
    )


@pytest.mark.ci
def test_a_planted_bug_is_caught(world):
    result = play(world, Trial("send part 1", "killed after", "none"), "open-attempt-taken-for-refused")

    repeated = {kind for kind, wrong in result.wrong.items() if any("repeated" in one for one in wrong)}
    assert repeated >= {"linkedin", "slack", "discord", "webhook", "noticeboard"}


def test_the_sweep_names_every_side_effect_that_can_be_seen_from_outside(world):
    trial, public = Trial("nothing", "killed before", "none"), world.public
    with world.afresh(trial):
        before = git(public.remote, "rev-parse", LEDGER)
        saboteur = Saboteur(trial, (), world.folder, world.ports)
        effects = Publisher(world.clone(), watcher=saboteur).wait().effects

    own = [f"{name} on {kind}" for name, kinds in OWN.items() for kind in kinds if name != "record a note"]
    own += ["fetch the page"] * 4  # the articles and the webhook read it again, for its addresses
    assert sorted(effects) == sorted([*own, *(name for name in COMMON if name != "push the site")])
    logs = [world.audiences[kind].network.server.log for kind in SENDING]
    seen = {
        ("write",): sum(path.is_file() for path in public.host.folder.rglob("*")) + 1,  # the stamp, twice
        ("fetch",): len(public.host.log),
        ("open", "upload", "send"): sum(request.method != "GET" for log in logs for request in log),
    }
    assert seen == {verbs: sum(effect.startswith(verbs) for effect in effects) for verbs in seen}
    # The channels share their commits.
    commits = git(public.remote, "rev-list", f"{before}..{LEDGER}").split()
    assert len(commits) == len(
        {one.partition(" on ")[0] for one in effects if one.startswith(("rec", "claim"))}
    )


def test_there_are_ten_thousand_distinct_cases_over_every_kind():
    cases = [(kind, trial) for trial in all_trials() for kind in trial.kinds]

    assert len(set(cases)) == len(cases) >= 10_000
    assert {kind for kind, _ in cases} == set(KINDS) == {*BUILT_IN, "noticeboard"}
