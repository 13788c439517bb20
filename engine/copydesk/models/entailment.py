"""An entailment model on this machine: does a passage bear a claim out, or contradict it?"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from copydesk.errors import Held
from copydesk.models import local
from copydesk.repo.cache import Cache

Pair = tuple[str, str]  # a passage and a claim

_SETTING = "check.claims_model"
_BATCH = 6
_TOKENS = 512


class Odds(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel:
    def __init__(self, name: str, root: Path, answers: Cache, tell: Callable[[str], None]) -> None:
        local.require_extra()
        self._name, self._root, self._answers, self._tell = name, root, answers, tell

    def read(self, pairs: Sequence[Pair]) -> list[Odds]:
        if not pairs:
            return []
        with local.ONE_AT_A_TIME:
            folder = local.model_folder(self._name, _SETTING, self._root, self._tell)
            version = local.model_version(folder)
            odds = {}
            for pair in pairs:
                with suppress(LookupError):
                    odds[pair] = self._answers.get(
                        "claims", local.digest(pair), version, Odds, local.not_kept
                    )
            # A batch costs as much as if all its pairs were as long as its longest.
            new = sorted(set(pairs) - odds.keys(), key=lambda pair: (len("".join(pair)), pair))
            for done in range(0, len(new), _BATCH):
                self._tell(f"comparing sentences with their sources: {done} of {len(new)}")
                batch = new[done : done + _BATCH]
                for pair, row in zip(batch, _run(folder, batch), strict=True):
                    odds[pair] = self._answers.get(
                        "claims", local.digest(pair), version, Odds, partial(Odds, *row)
                    )
                self._answers.save()
        return [odds[pair] for pair in pairs]


def _run(folder: Path, pairs: Sequence[Pair]) -> list[list[float]]:
    import torch

    tokenizer, model = local.load(folder, _SETTING, "AutoModelForSequenceClassification")
    places = {label.lower(): place for place, label in model.config.id2label.items()}
    if set(places) != set(Odds._fields):
        raise Held(
            f"the model in {folder} lacks the labels {', '.join(Odds._fields)}", fix=local.mend(_SETTING)
        )
    order = [places[label] for label in Odds._fields]
    passages, claims = map(list, zip(*pairs, strict=True))
    given = tokenizer(
        passages, claims, padding=True, truncation=True, max_length=_TOKENS, return_tensors="pt"
    )
    with torch.inference_mode():
        return list(model(**given).logits.float().softmax(-1)[:, order].tolist())
