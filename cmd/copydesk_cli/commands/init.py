"""`copydesk init`."""

import os
from pathlib import Path

import click

from copydesk.repo.remote import default_branch, push_command, remote_names
from copydesk.repo.worktree import Worktree
from copydesk.setup import init as setup
from copydesk.setup.adoption import Adoption
from copydesk.setup.init import Initialised
from copydesk.setup.resigning import sign_again
from copydesk.setup.sections import AddedSection, add_section, unguarded_folders
from copydesk.setup.workflows import GITLAB_FILE, GITLAB_INCLUDE
from copydesk.util.text import argument, count, one_line
from copydesk.workspace import Workspace
from copydesk_cli.render.output import indented, next_step, say

LISTED = 5  # posts that were not adopted; the rest are counted
FORGES = {"github": "GitHub", "gitlab": "GitLab", "gitea": "Gitea"}


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option(
    "--ci",
    type=click.Choice(list(FORGES), case_sensitive=False),
    help="Also write workflows that gate, report, approve from a review and publish.",
)
@click.option("--sign", metavar="REV", help="After `approvers` changed, sign what counted at this commit.")
@click.option(
    "--section",
    "sections",
    metavar="FOLDER",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Guard one more folder of posts, and adopt those that are live.",
)
def init(folder: Path, ci: str | None, sign: str | None, sections: tuple[Path, ...]) -> None:
    """Start a blog, adopt an existing site, or set up a fresh clone.

    It asks nothing, approves nothing new and pushes to no outside remote. It changes no existing file, but
    for copydesk.yaml with --section.
    """
    if sign is not None:
        if ci or sections:
            other = "--ci" if ci else "--section"
            raise click.UsageError(f"--sign and {other} are two steps: run one after the other.")
        _sign_again(folder, sign)
        return
    done = setup.init(folder, ci=ci)
    if done.adoption:
        _show_detected(done)
        _show_adoption(done.adoption)
    elif done.is_new:
        say(f"Set up a blog in {done.repo.root}", bold=True)
        say(f"  settings  copydesk.yaml\n  posts     {done.settings.posts}/")
        say("  A push publishes to a rehearsal on this machine, so nothing is public yet.")
    else:
        say(f"{done.repo.root} has its settings already. The hooks are installed.")
    if done.is_new and done.settings.check.linters:
        say("Your linters run in each check; see `check.linters` in copydesk.yaml.")
    for hook in done.chained:
        say(f"Your own hook still runs: {os.path.relpath(hook)}")
    for path in done.ci.new if done.ci else []:
        say(f"Wrote {path}")
    for path in done.ci.kept if done.ci else []:
        say(f"Left {path} as it is; remove it to get a new one.")
    if done.ci and done.ci.lacking:
        say("Its step `Publish` needs these lines under `env`, for your channels:", colour="yellow")
        say(indented("\n".join(done.ci.lacking)))
    for section in sections:
        if added := add_section(done.repo, section):
            done.settings = added.settings
            _show_section(added)
        else:
            say(f"{one_line(str(section))} is guarded already.")
    for unguarded in unguarded_folders(Worktree(done.repo), done.settings):
        say(f"{one_line(unguarded.message)}. To guard it: {unguarded.fix}", colour="yellow")
    steps = _steps(done, has_commits=bool(sections))
    if len(steps) == 1:
        next_step(steps[0])
    else:
        next_step("these steps are yours\n" + "\n".join(f"  {n}. {step}" for n, step in enumerate(steps, 1)))


def _sign_again(folder: Path, revision: str) -> None:
    blog = Workspace(folder)
    signed = sign_again(blog.repo, revision)
    say(f"Signed {count(signed, 'decision')} that counted at {revision} and had ceased to.")
    next_step(blog.push_command() if signed else "copydesk status")


def _show_detected(done: Initialised) -> None:
    found, settings = done.detected, done.settings
    if found is None:
        say("Committed your copydesk.yaml", bold=True)
        return
    say(f"Found a site built with {type(settings.generator).__name__}, and wrote copydesk.yaml", bold=True)
    posts, site, timezone = found.settings.posts, found.settings.site, found.settings.timezone
    facts = {"posts": posts, "remote": settings.remote, "branch": settings.branch, "url": site.url}
    facts |= {"permalink": site.permalink, "cover_field": site.cover_field, "timezone": timezone}
    guessed = set(found.guessed)
    if settings.remote == "local" or remote_names(done.repo) != [settings.remote]:
        guessed.add("remote")
    if default_branch(done.repo, settings.remote) != settings.branch:
        guessed.add("branch")
    for name, value in facts.items():
        how = "not found" if value is None else "guessed" if name in guessed else "found"
        say(f"  {name.replace('_', ' '):12} {how:9}  {value or ''}".rstrip())


def _show_section(added: AddedSection) -> None:
    name, settings = added.name, added.settings
    say(f"Guarding {one_line(settings.post_folders[name])}/ as the section `{name}`", bold=True)
    say(f"  slugs      {name}/...\n  permalink  {one_line(settings.permalink_of(name))}")
    say("  Check the permalink in copydesk.yaml. Sections need this Copydesk in CI too, so upgrade it first.")
    if added.adoption:
        _show_adoption(added.adoption)


def _show_adoption(adoption: Adoption) -> None:
    adopted = count(len(adoption.entries), "post")
    say(f"Adopted {adopted} on {adoption.source} as published. An adopted post is never shared.")
    if adoption.left:
        say("The gate will not let these change the site until they are approved:")
    for slug, why in list(adoption.left.items())[:LISTED]:
        say(f"  {one_line(slug)}: {why}")
    if len(adoption.left) > LISTED:
        say(f"  and {count(len(adoption.left) - LISTED, 'more post')}")


def _steps(done: Initialised, *, has_commits: bool) -> list[str]:
    settings, steps = done.settings, list(done.detected.notes if done.detected else ())
    goes_public = bool(done.adoption or done.ci)
    is_rehearsal = goes_public and settings.remote == "local"
    if is_rehearsal:
        steps.append("No host sees the remote `local`. Add yours: git remote add origin URL")
    unset = {
        "`remote: origin`": is_rehearsal,
        "`site.url`": goes_public and not settings.site.url,
        "`site.branch: gh-pages`": done.ci and settings.site.kind == "builtin" and not settings.site.branch,
    }
    if missing := " and ".join(setting for setting, is_unset in unset.items() if is_unset):
        steps.append(f"In copydesk.yaml, set {missing}; check the rest, and commit")
    elif done.detected:
        steps.append("Check copydesk.yaml, and commit any change")
    if is_rehearsal or not done.has_ledger:
        steps.append("copydesk ledger init")
    if done.ci and not done.ci.source:
        steps.append(
            "This copy of Copydesk came from a place that a runner cannot reach. Set the repository"
            " variable COPYDESK_SOURCE to a Git URL or a wheel's URL that pip can install"
        )
    if done.ci and GITLAB_INCLUDE in done.ci.new:
        steps.append(f"Add `include: {GITLAB_INCLUDE}` to {GITLAB_FILE}, and commit")
    if goes_public:
        remote = "origin" if is_rehearsal else settings.remote
        push = push_command(done.repo, remote, settings.branch)
        # Or the next bare `git push` would go to the rehearsal again.
        if done.repo.setting(f"branch.{settings.branch}.remote") == "local":
            push = push.replace("git push ", "git push --set-upstream ")
        steps.append(push)
        steps += _hosting_steps(done)
    elif has_commits:
        steps.append(push_command(done.repo, settings.remote, settings.branch))
    return _with_cd(done, steps or ['copydesk new "A title"' if done.is_new else "copydesk status"])


def _hosting_steps(done: Initialised) -> list[str]:
    login = "To share in public, sign in to each channel with `copydesk login NAME`"
    if not done.ci:
        gate = "Your host builds whatever is pushed, so run the gate in CI too"
        return [f"{gate}: copydesk init --ci github (or gitlab, or gitea)", login]
    forge, site = FORGES[done.ci.forge], done.settings.site
    host = "GitHub Pages" if done.ci.forge == "github" else "your host"
    # GitHub offers only a branch that exists.
    serve = f"Once the workflow has pushed `{site.branch or 'gh-pages'}`, have {host} serve that branch"
    steps = [
        *([serve] if site.kind == "builtin" else []),
        f"On {forge}, make the gate a required check, and protect `copydesk-ledger` from force pushes",
        f"{login}, and store its secret on {forge} under the name that the publish workflow gives it",
    ]
    if not done.settings.forge:
        setting = f"forge: {{kind: {done.ci.forge}, repo: OWNER/NAME, reviewers: {{NAME: }}}}"
        steps.append(
            f"For an editor to approve on {forge}, add `{setting}` to copydesk.yaml. `copydesk doctor`"
            " finds the editor's id. Then store a bot's token there as COPYDESK_FORGE_TOKEN"
        )
    else:
        key = ", and an approver's private key as COPYDESK_SIGNING_KEY" if done.settings.approvers else ""
        steps.append(f"For reviews to count, store a bot's token on {forge} as COPYDESK_FORGE_TOKEN{key}")
    return steps


def _with_cd(done: Initialised, steps: list[str]) -> list[str]:
    if Path.cwd().is_relative_to(done.repo.root):
        return steps
    go = f"cd {argument(os.path.relpath(done.repo.root))}"
    return [f"{go} && {steps[0]}"] if len(steps) == 1 else [go, *steps]
