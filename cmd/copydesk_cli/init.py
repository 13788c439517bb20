"""`copydesk init`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from copydesk.text import argument, count
from copydesk_cli.output import next_step, say

if TYPE_CHECKING:
    from copydesk.setup.init import Initialised


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--ci", type=click.Choice(["github"]), help="Also write workflows that gate and publish.")
def init(folder: Path, ci: str | None) -> None:
    """Start a blog, adopt an existing site, or set up a fresh clone.

    It asks nothing, changes no existing file, approves nothing new and pushes to no outside remote.
    """
    from copydesk.setup import init as setup

    done = setup.init(folder, ci=ci is not None)
    if done.detected:
        _show_detected(done)
    elif done.is_new:
        say(f"Set up a blog in {done.repo.root}", bold=True)
        say(f"  settings  copydesk.yaml\n  posts     {done.settings.posts}/")
        say("  A push publishes to a rehearsal on this machine, so nothing is public yet.")
    else:
        say(f"{done.repo.root} has its settings already. The hooks are installed.")
    for hook in done.chained:
        say(f"Your own hook still runs: {os.path.relpath(hook)}")
    for path in done.ci.new if done.ci else []:
        say(f"Wrote {path}")
    for path in done.ci.kept if done.ci else []:
        say(f"Left {path} as it is; remove it to get a new one.")
    steps = _steps(done)
    if len(steps) == 1:
        next_step(steps[0])
    else:
        next_step("these steps are yours\n" + "\n".join(f"  {n}. {step}" for n, step in enumerate(steps, 1)))


def _show_detected(done: "Initialised") -> None:
    found, settings = done.detected, done.settings
    assert found is not None
    say(f"Found a site built with {found.generator.capitalize()}, and wrote copydesk.yaml", bold=True)
    facts = {"posts": found.posts, "remote": settings.remote, "branch": settings.branch, "url": found.url}
    facts |= {"permalink": found.permalink, "cover_field": found.cover_field, "timezone": found.timezone}
    guessed = {*found.guessed, *(["remote"] if settings.remote == "local" else [])}
    for name, value in facts.items():
        how = "not found" if value is None else "guessed" if name in guessed else "found"
        say(f"  {name.replace('_', ' '):12} {how:9}  {value or ''}".rstrip())
    say(f"Adopted {count(done.adopted, 'post')} as published. An adopted post is never shared.")


def _steps(done: "Initialised") -> list[str]:
    from copydesk.repo.remote import push_command

    settings, steps = done.settings, list(done.detected.notes if done.detected else ())
    here = os.path.relpath(done.repo.root)
    go = "" if Path.cwd().is_relative_to(done.repo.root) else f"cd {argument(here)} && "
    if done.detected:
        steps.append("Check copydesk.yaml" + ("" if settings.site.url else ", and set `site.url`"))
    if not done.has_ledger:
        steps.append(f"{go}copydesk ledger init")
    if done.ci:
        if not done.ci.source:
            steps.append(
                "This copy of Copydesk came from a local path, which a runner cannot reach. Set the repository"
                " variable COPYDESK_SOURCE to a Git URL or a wheel's URL that pip can install"
            )
        if settings.remote == "local":
            steps.append(
                "Set `remote: origin` and `site.url` in copydesk.yaml, then run `copydesk ledger init`"
            )
        steps.append(
            "On GitHub, make `gate` a required check, and protect `copydesk-ledger` from force pushes"
        )
    if done.detected or done.ci:
        steps.append(push_command(done.repo, settings.remote, settings.branch))
        secret = ", and store the token as the secret LINKEDIN_ACCESS_TOKEN" if done.ci else ""
        steps.append(f"To share on LinkedIn itself, run `copydesk login`{secret}")
    return steps or [go + ('copydesk new "A title"' if done.is_new else "copydesk status")]
