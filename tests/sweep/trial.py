"""One trial: publish, meet the mishap, and recover as a person would who does what the output says."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from support.publishers import Publisher
from sweep.cases import FULL_DISKS, HEALING, KILLS, PLAIN, SITE
from sweep.disks import free
from sweep.saboteur import Saboteur

MOST_RUNS = 12


@dataclass
class Result:
    runs: int = 0
    kills: int = 0  # of the publisher
    other_mishaps: int = 0
    wrong: dict[str, list[str]] = field(default_factory=dict)  # by kind
    output: str = ""  # of the last run, if anything is wrong


def play(world, trial, bug=None):
    result = Result()
    with world.afresh(trial):
        try:
            _publish_until_done(world, trial, bug, result)
        except AssertionError as error:
            for kind in trial.kinds:
                world.audiences[kind].wrong.append(str(error))
        result.wrong = {kind: one.wrong for kind, one in world.audiences.items() if one.wrong}
    result.output = result.output if result.wrong else ""
    return result


def _publish_until_done(world, trial, bug, result):
    clone, spared, audiences = world.clone(), set(trial.kinds), world.audiences.values()
    while True:
        result.runs += 1
        assert result.runs <= MOST_RUNS, "it is still not published"
        world.public.host.log.clear()
        run = Publisher(clone, watcher=Saboteur(trial, spared, world.folder, world.ports, bug))
        try:
            run.wait()
        finally:
            for disk in FULL_DISKS.values():
                free(world.folder / disk)
        result.output = run.output
        struck = {line.removeprefix("struck ") for line in run.effects if line.startswith("struck ")}
        assert run.killed == bool(struck and trial.mishap in KILLS), "the kill and its trace disagree"
        _check_struck(world, trial, struck)
        spared -= struck
        result.kills += run.killed
        result.other_mishaps += bool(struck) and not run.killed
        for audience in audiences:
            audience.check_no_repeat()
        if any(audience.wrong for audience in audiences):
            return
        if run.killed:
            clone = world.clone()
        elif run.exit_code:
            _do_as_told(
                world, trial, clone, run.output, is_broken=bool(struck) and trial.mishap not in HEALING
            )
        else:
            break
    for kind in spared:
        world.audiences[kind].wrong.append("the publisher never came to the point of failure")
    for audience in audiences:
        audience.check_complete()
    assert not world.page_is_missing, "the host never got to misbehave"
    assert clone.stage() == "published", "the publisher is content, and the post is not published"
    site = world.public.host.folder
    assert not list(site.rglob("*.copydesk-partial")), "half a file is left in the site"
    assert trial.effect == "push the site" or all((site / path).is_file() for path in SITE), "a file is lost"


def _check_struck(world, trial, struck):
    """The servers must agree with the publisher about how far it got."""
    if trial.effect.startswith("send part"):
        for kind in struck:
            has_arrived = int(trial.effect[-1]) - 1 in world.audiences[kind].asked_for
            assert has_arrived == (trial.mishap == "killed after"), f"{kind} was killed somewhere else"


def _do_as_told(world, trial, clone, output, *, is_broken):
    assert "Next: " in output or is_broken, "a post is held, with no next step"
    if is_broken and trial.mishap == "git killed holding the lock":
        named = re.search(r"'(/\S+\.lock)'", output)
        assert named, "the stale lock is not named"
        Path(named[1]).unlink()
    assert "you may push" not in output, "the advice blames a right that nobody lacks"
    if "paste this for paste" in output:
        world.audiences["paste"].paste()
    asked = re.findall(r"copydesk reconcile tides(?: --channel (\w+))?", output.partition("Next: ")[2])
    for kind in dict.fromkeys(name or "linkedin" for name in asked):
        audience = world.audiences[kind]
        if audience.network.settles_itself or (is_broken and kind != "paste"):
            continue  # It gets no help, or the next run will say what is still in doubt.
        if kind != "paste" and trial.mishap in HEALING and audience.behaviour in PLAIN:
            audience.wrong.append("a person was asked, though nothing was in doubt")
        clone.ok("reconcile", "tides", "--channel", kind, *audience.truthful_answer())
