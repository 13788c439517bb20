"""`copydesk eval`."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import click

from copydesk.checks.evaluation.accuracy import Score, claims_say, measure, model_says, read_cases, rules_say
from copydesk.checks.evaluation.seeded import Trial, seeded
from copydesk.errors import BadInput
from copydesk.models.entailment import EntailmentModel
from copydesk.models.meaning import MeaningModel
from copydesk.models.prompts import prompt
from copydesk.repo.worktree import Worktree
from copydesk.util import limits
from copydesk.util.text import count, one_line
from copydesk.workspace import Workspace
from copydesk_cli.options import json_option
from copydesk_cli.render.output import next_step, progress, say, say_json

_NAMED = 8  # cases in one line


@click.command("eval")
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--seeded", is_flag=True, help="Plant known defects in your own posts, in memory, instead.")
@click.option("--seed", default=0, show_default=True, help="Chooses the defects of --seeded.")
@click.option("--reviewer", is_flag=True, help="Measure the reviewer, not the checker.")
@json_option
def evaluate(file: Path | None, seeded: bool, seed: int, reviewer: bool, as_json: bool) -> None:
    """Measure the checker on labelled cases.

    FILE holds a JSON object a line, with `source`, `text`, `supported` (true or false) and an optional `id`.
    Each case is one call to the model. With `check.claims` set, that judge is measured too.
    """
    if seeded == (file is not None):
        raise BadInput("eval needs either a file of cases or --seeded", fix="copydesk eval --seeded")
    name = "reviewer" if reviewer else "checker"
    with progress() as tell:
        scores = _scores(file, name, tell) if file else []
        trials = _trials(name, seed, tell) if seeded else []
    if as_json:
        say_json({"scores": scores} if file else {"trials": [trial._asdict() for trial in trials]})
        return
    for score in scores:
        _show_score(score)
    _show_trials(trials)
    if getattr(Workspace().settings.roles, name):
        next_step(f"try another model or prompt for the {name}, and compare")
    elif scores[1:]:
        next_step("try another `check.claims_threshold` in copydesk.yaml, and compare")
    else:
        say(f"\nNo {name} is set, so only the rules were measured.")
        next_step(f"name a model under `roles.{name}` in copydesk.yaml, and run this again")


def _scores(file: Path, name: str, tell: Callable[[str], None]) -> list[Score]:
    blog = Workspace()
    limits.refuse_above(limits.TEXT_BYTES, file.stat().st_size, str(file))
    cases = read_cases(file.read_bytes(), str(file))
    scores = [measure("rules", rules_say, cases, lambda _: None)]
    if blog.settings.check.claims:
        model = EntailmentModel(blog.settings.check.claims_model, blog.root, blog.repo.cache, tell)
        search = MeaningModel(blog.settings.check.claims_search_model, blog.root, blog.repo.cache, tell)
        scores.append(measure("claims", claims_say(blog.settings, model.read, search.compare), cases, tell))
    if role := getattr(blog.settings.roles, name):
        instructions = prompt(Worktree(blog.repo), blog.settings, name)
        scores.append(measure(name, model_says(name, role, instructions), cases, tell))
    return scores


def _trials(name: str, seed: int, tell: Callable[[str], None]) -> list[Trial]:
    blog = Workspace()
    if trials := seeded(Worktree(blog.repo), blog.settings, name, seed, tell):
        return trials
    raise BadInput("there is no post with text to plant defects in", fix='Start one: copydesk new "A title"')


def _show_score(score: Score) -> None:
    low, high = score.interval
    say(f"{score.judge}: balanced accuracy {score.balanced_accuracy:.1%}", bold=True)
    say(f"  95% interval: {low:.1%} to {high:.1%}; guessing gives 50%")
    say(f"  misses: {len(score.misses)} of {score.unsupported} unsupported{_names(score.misses)}")
    alarms = score.false_alarms
    say(f"  false alarms: {len(alarms)} of {score.supported} supported{_names(alarms)}")
    say(f"  unreadable replies, counted as wrong: {len(score.unreadable)}{_names(score.unreadable)}")


def _show_trials(trials: list[Trial]) -> None:
    for judge in dict.fromkeys(trial.judge for trial in trials):
        own = [trial for trial in trials if trial.judge == judge]
        posts = count(len({trial.slug for trial in own}), "post")
        say(f"{judge}: caught {sum(bool(trial.caught) for trial in own)} of {len(own)} in {posts}", bold=True)
        for defect, planted in Counter(trial.defect for trial in own).items():
            missed = [
                trial.slug + (" (unreadable reply)" if trial.caught is None else "")
                for trial in own
                if trial.defect == defect and not trial.caught
            ]
            say(f"  {planted - len(missed):>4} of {planted:<4} {defect}{_names(missed, 'missed in ')}")


def _names(names: list[str], lead: str = "") -> str:
    more = f" and {len(names) - _NAMED} more" if names[_NAMED:] else ""
    return f"; {lead}{one_line(', '.join(names[:_NAMED]))}{more}" if names else ""
