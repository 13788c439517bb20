"""An entailment model on this machine: does a passage bear a claim out, or contradict it?"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from copydesk.errors import Held
from copydesk.models import local

Pair = tuple[str, str]  # a passage and a claim

_SETTING = "check.claims_model"
_BATCH = 6
_TOKENS = 512


class Odds(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel(local.LocalModel[Odds]):
    setting, answer_type = _SETTING, Odds

    def read(self, pairs: Sequence[Pair]) -> list[Odds]:
        return self._answer(pairs, self._batches)

    def _batches(self, folder: Path, pairs: set[Pair]) -> Iterator[dict[Pair, Odds]]:
        # A batch costs as much as if all its pairs were as long as its longest.
        new = sorted(pairs, key=lambda pair: (len("".join(pair)), pair))
        for done in range(0, len(new), _BATCH):
            self._tell(f"comparing sentences with their sources: {done} of {len(new)}")
            batch = new[done : done + _BATCH]
            yield {pair: Odds(*row) for pair, row in zip(batch, _run(folder, batch), strict=True)}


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
